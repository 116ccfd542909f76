"""Render the site's Markdown with mkdocs, and check what comes out."""

import os
import subprocess
import sys
from pathlib import Path

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.guide import Guide, SourceError
from fhir_proposals.publish.includes import read_page
from fhir_proposals.publish.registry import published_at
from fhir_proposals.publish.site.content import SiteContent
from fhir_proposals.publish.site.links import BrokenLink, broken_links


def render(project: Path, site: Path, guide: Guide) -> None:
    """Run mkdocs. In a process of its own it leaves the caller's logging and environment alone."""
    # The sitemap would otherwise carry the day of the build.
    epoch = {"SOURCE_DATE_EPOCH": str(int(published_at(guide).timestamp()))}
    done = subprocess.run(
        [sys.executable, "-P", "-m", "mkdocs", "build", "--quiet", "--site-dir", str(site)],
        cwd=project,
        env=os.environ | epoch,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        said = [line for line in done.stderr.splitlines() if line and not line.startswith(" ")]
        raise CannotRun("\n".join(["mkdocs could not render the site.", *said[-4:]]))


def check_links(site: Path, content: SiteContent) -> None:
    """Raise `SourceError` for a link of the site, or of an example's verdict, that is broken."""
    given = {i.link for checked in content.examples.values() for i in checked.verdict.issues}
    if faults := broken_links(site, content.guide.canonical, sorted(given)):
        lines = (
            f"{_written_at(fault, content.source)}: The link to {fault.target} is broken: "
            f"{fault.reason}."
            for fault in faults
        )
        raise SourceError("\n".join(lines))


def _written_at(fault: BrokenLink, source: Path) -> str:
    """The file and line that a link came from, if a person wrote its page."""
    name = fault.page.removesuffix(".html") + ".md"
    file = source / "site" / name if name.startswith("manual/") else source / "ig/pages" / name
    if not file.is_file():
        return fault.page
    forms = (fault.target, fault.target.replace(".html", ".md"))
    lines = enumerate(read_page(file).splitlines(), 1)
    return f"{file}:{next((n for n, line in lines if any(f in line for f in forms)), 1)}"
