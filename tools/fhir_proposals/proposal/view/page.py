"""A view as HTML, with no script and nothing to fetch: a whole page, or a fragment to embed."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fhir_proposals.fhir.text import END_ISOLATE, ISOLATE, printable
from fhir_proposals.proposal.changes import content
from fhir_proposals.proposal.view.build import chart_wording
from fhir_proposals.proposal.view.model import EntryView, Row, View
from fhir_proposals.proposal.view.rows import fields_of, shown
from fhir_proposals.proposal.view.state import (
    heading,
    history,
    is_void,
    obstacle,
    outcome_of,
    status,
    tally,
    verdict,
)
from fhir_proposals.proposal.view.summaries import ranked, stable_records

if TYPE_CHECKING:
    import jinja2

_FOLDER = Path(__file__).parent
_ISOLATED = re.compile(f"{ISOLATE}([^<{ISOLATE}{END_ISOLATE}]*){END_ISOLATE}")


def render_html(view: View) -> str:
    """The view as one self-contained page."""
    return _template("page.html.j2").render(css=stylesheet(), view=render_fragment(view))


def render_fragment(
    view: View, *, level: int = 1, id_prefix: str = "", evidence: bool = True
) -> str:
    """The view as one `<div class="proposal-view">`, for a page that also has `stylesheet()`.

    Its headings start at `level`. `id_prefix` keeps the ids of several views on one page apart.
    Only records that the proposal does not write are folded away. Without `evidence`, showing
    `view.evidence` is left to the page.
    """
    wording = chart_wording(view.plan, stable_records(view.plan))

    def current(entry: EntryView) -> tuple[Row, ...]:
        before = entry.plan.before
        return (
            fields_of(content(before), wording) if before and entry.plan.method == "PATCH" else ()
        )

    html = _template("view.html.j2").render(
        view=view,
        listed=ranked(view.plan.entries, view.entries),
        current=current,
        level=level,
        id_prefix=id_prefix,
        evidence=evidence,
    )
    return _ISOLATED.sub(r"<bdi>\1</bdi>", html)


@cache
def stylesheet() -> str:
    """The CSS of a fragment. It styles nothing else, and follows the page's `color-scheme`."""
    return (_FOLDER / "page.css").read_text(encoding="utf-8")


@cache
def _template(name: str) -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = (
        heading,
        history,
        is_void,
        obstacle,
        outcome_of,
        printable,
        shown,
        status,
        tally,
        verdict,
    )
    return environment.get_template(name, globals={each.__name__: each for each in helpers})
