"""The guide's prose as the IG Publisher's template wants it: kramdown, and links to `.html`."""

import re
import textwrap
from collections.abc import Mapping
from pathlib import Path

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import Guide
from fhir_proposals.publish.fsh.figures import standalone
from fhir_proposals.publish.fsh.includes import conformance, include
from fhir_proposals.publish.includes import Include, WrittenPages

_CONFORMANCE = "conformance"
_MENUS = {"spec": "Specification", "guidance": "Guidance"}
_STANDING = {
    "spec": "*This page is normative.*\n\n",
    "guidance": "*This page is informative, and adds no requirement.*\n\n",
}

_CODE = r"^ *(?P<fence>`{3,}).*\n(?s:.*?)^ *(?P=fence) *$"
_HEADING = re.compile(_CODE + r"|^(?P<level>#{2,5}) ", re.MULTILINE)
_BOX = re.compile(
    r'^(?:!!!|\?\?\?\+?|===) *(?P<kind>\w*) *(?:"(?P<title>.*)")?\n(?P<body>(?:\n*    .*\n)+)',
    re.MULTILINE,
)
_LINK = re.compile(r"(?<=\]\()(?P<page>[\w./-]+?)\.(?P<suffix>md|html|tgz|zip|json)(?=[#)])")


def page_titles(guide: Guide) -> dict[str, str]:
    """By page name, in reading order."""
    return {page.name: page.title for page in guide.pages} | {_CONFORMANCE: "Conformance"}


def menu(guide: Guide) -> dict[str, object]:
    """The menu, as SUSHI's configuration spells it."""
    sections = {
        title: {p.title: f"{p.name}.html" for p in guide.pages if p.section == section}
        for section, title in _MENUS.items()
    }
    return {
        "Home": "index.html",
        **{title: pages for title, pages in sections.items() if pages},
        "Conformance": f"{_CONFORMANCE}.html",
        "Artifacts": "artifacts.html",
    }


def page_files(guide: Guide, root: Path, examples: Mapping[str, Resource]) -> dict[str, str]:
    """Each page and diagram by its path in `input/`. The template writes the pages' titles."""
    diagrams = {}
    pages = WrittenPages(guide, root, examples)
    # What the Publisher does not make is on our own site, at the canonical.
    made = {*page_titles(guide), "artifacts"}
    made |= {link.href.partition(".html")[0] for link in pages.names.values()}

    def linked(found: re.Match[str]) -> str:
        file = f"{found['page']}.{found['suffix'].replace('md', 'html')}"
        return file if found["page"] in made else f"{guide.canonical}/{file}"

    def converted(name: str) -> str:
        def write(named: Include) -> str:
            if named[0] == "diagram":
                diagrams[f"images/{named[1]}.svg"] = standalone(named[2])
            return include(guide, name, named)

        text = pages.expand(root / "ig/pages" / f"{name}.md", write)
        return _BOX.sub(_quoted, text.partition("\n")[2].strip() + "\n")

    texts = {p.name: _STANDING.get(p.section, "") + converted(p.name) for p in guide.pages}
    texts[_CONFORMANCE] = _STANDING["spec"] + conformance(guide)
    return diagrams | {
        f"pagecontent/{name}.md": _LINK.sub(linked, _HEADING.sub(_lowered, text))
        for name, text in texts.items()
    }


def _quoted(box: re.Match[str]) -> str:
    """An admonition or a tab, which kramdown lacks, as a quotation under its title."""
    body = f"**{box['title'] or box['kind'].title()}**\n\n{textwrap.dedent(box['body']).strip()}"
    return "".join(f"> {line}".rstrip() + "\n" for line in body.split("\n"))


def _lowered(found: re.Match[str]) -> str:
    """The template takes the first two levels of heading for itself."""
    return "#" + found[0] if found["level"] else found[0]
