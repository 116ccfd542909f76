"""Fill a template, and send it with the headers that keep a page private."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
from starlette.responses import HTMLResponse

from fhir_proposals.fhir.text import counted, printable
from fhir_proposals.proposal.view import stylesheet
from fhir_proposals.proposal.view.rows import shown
from fhir_proposals.proposal.view.titles import title
from fhir_proposals.review import Host

_FOLDER = Path(__file__).parent
_SPANS = ((2 * 86400, 86400, "day"), (2 * 3600, 3600, "hour"), (120, 60, "minute"))


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    """One of the templates."""
    return HTMLResponse(_templates().get_template(f"{template}.html").render(values), status)


def private_headers(frame_origins: Sequence[str]) -> dict[str, str]:
    """For every page: nothing from elsewhere, nothing inline, and no copy kept."""
    return {
        "Content-Security-Policy": (
            "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
            "form-action 'self'; base-uri 'none'; "
            f"frame-ancestors {' '.join(frame_origins) or repr('none')}"
        ),
        "Cache-Control": "no-store",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }


@cache
def assets() -> dict[str, str]:
    """The text of each static file by its name. The stylesheet starts with the view's."""
    files = {file.name: file.read_text("utf-8") for file in (_FOLDER / "static").iterdir()}
    return files | {"host.css": stylesheet() + files["host.css"]}


def names_of(host: Host, references: Iterable[str]) -> dict[str, str]:
    """What to call each person or device: its name if this token may read it, safe to show."""
    local = {reference: host.local(reference) or "" for reference in references}
    found = host.readable(sorted(set(filter(None, local.values()))), host.chart)
    titles = {name: title(record, {}) for name, record in found.items()}
    return {ref: titles.get(name) or printable(ref) for ref, name in local.items()}


def span(seconds: float) -> str:
    """A length of time, roughly, such as "3 days"."""
    size, unit = next(((s, u) for least, s, u in _SPANS if seconds >= least), (1, "second"))
    return counted(max(0, round(seconds / size)), unit)


def _from_now(time: datetime, now: datetime) -> str:
    seconds = (time - now).total_seconds()
    return f"in {span(seconds)}" if seconds > 0 else f"{span(-seconds)} ago"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(printable=printable, span=span, from_now=_from_now, counted=counted)
    edition = sha256(repr(sorted(assets().items())).encode()).hexdigest()[:10]
    environment.globals.update(shown=shown, edition=edition)
    return environment
