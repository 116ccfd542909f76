"""A view as one self-contained HTML page: no script, and nothing to fetch."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fhir_proposals.proposal.changes import content
from fhir_proposals.proposal.view.build import chart_names
from fhir_proposals.proposal.view.model import EntryView, Row, View
from fhir_proposals.proposal.view.summaries import stable_records
from fhir_proposals.proposal.view.values import fields_of

if TYPE_CHECKING:
    import jinja2


def render_html(view: View) -> str:
    """The whole view. Only records that the proposal does not write are folded away."""
    names = chart_names(view.plan, stable_records(view.plan))

    def current(entry: EntryView) -> tuple[Row, ...]:
        before = entry.plan.before
        return fields_of(content(before), names) if before and entry.plan.method == "PATCH" else ()

    return _template().render(view=view, current=current)


@cache
def _template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html.j2")
