"""The files that the site offers besides its pages."""

import csv
import io

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.guide import Guide
from fhir_proposals.publish import registry
from fhir_proposals.publish.archives import zip_bytes
from fhir_proposals.publish.site.content import SiteContent

_COLUMNS = ("id", "level", "strength", "actors", "topic", "title", "requirement", "reason", "link")


def downloads(content: SiteContent) -> dict[str, bytes]:
    """By path in the site."""
    guide = content.guide
    requirements = [r._asdict() | {"link": guide.link(r.id)} for r in guide.requirements.values()]
    texts = {
        "package-list.json": registry.package_list(guide),
        "package-feed.xml": registry.package_feed(guide),
        "requirements.json": dumps({"requirements": requirements}, indent=2) + "\n",
        "requirements.csv": requirements_csv(guide),
        **registry.redirects(guide),
    }
    examples = {f"examples/{path}": data for path, data in content.example_files.items()}
    return {
        **{name: text.encode() for name, text in texts.items()},
        **examples,
        "examples.zip": zip_bytes(examples),
        **{file.name: file.read_bytes() for file in (content.source / "ig").glob("[!.]*.json")},
    }


def requirements_csv(guide: Guide) -> str:
    """The requirements for a spreadsheet. The byte-order mark tells Excel that it is UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(_COLUMNS)
    for r in guide.requirements.values():
        actors = ", ".join(guide.actors[actor].title for actor in r.actors)
        cells = [r.id, r.level, r.verb, actors, r.topic, r.title, r.sentence, r.reason]
        # A spreadsheet would run a cell that starts like a formula.
        writer.writerow(
            "'" + cell if cell[0] in "=+-@" else cell for cell in (*cells, guide.link(r.id))
        )
    return "\ufeff" + sheet.getvalue()
