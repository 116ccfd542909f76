"""Record in a form which view the reviewer was shown, and tell what has changed since."""

from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from fhir_proposals.host.pages.visit import Visit
from fhir_proposals.host.refusals import Refusal
from fhir_proposals.host.sign_in.session import LIFETIME
from fhir_proposals.proposal.view import View
from fhir_proposals.proposal.view.model import Row
from fhir_proposals.review import Review


class Showing(NamedTuple):
    """The view that a form was shown with. It is encrypted, so a browser cannot alter it."""

    view: str
    version: str
    timestamp: float
    seen: list[str]
    """A hash of each thing that the view said."""

    @property
    def time(self) -> datetime:
        """When the view was shown."""
        return datetime.fromtimestamp(self.timestamp, UTC)

    def news(self, review: Review) -> list[str]:
        """What the view says now, and did not say then."""
        seen = set(self.seen)
        return [line for line in dict.fromkeys(_lines(review.shown)) if _hash(line) not in seen]


def sealed_showing(visit: Visit, review: Review) -> str:
    """The value of the hidden field `shown`, for a page that shows this review now."""
    assert review.stored is not None
    seen = [_hash(line) for line in _lines(review.shown)]
    showing = Showing(review.view, review.stored.version, visit.host.clock().timestamp(), seen)
    return visit.sealer.seal(_purpose(visit), showing, LIFETIME)


def showing_in(visit: Visit) -> Showing:
    """The view that was on the page whose form has been sent."""
    if not (kept := visit.sealer.open(_purpose(visit), visit.form.get("shown", ""))):
        raise Refusal("bad-request", "That form is not from this review's page. Open it again.")
    return Showing(*kept)


def _purpose(visit: Visit) -> str:
    return f"shown {visit.task} {visit.session.form_key}"


def _lines(view: View) -> Iterator[str]:
    yield f"The patient: {view.patient}. {view.patient_details}"
    yield from (flag.text for flag in view.warnings)
    for entry in view.entries:
        yield from (f"Edited by someone else. {entry.kind}: {_row(r)}" for r in entry.meanwhile)
        yield f"Change {entry.number}: {entry.line}"
        yield from (f"Change {entry.number}: {flag.text}" for flag in (*entry.flags, *entry.notes))
        yield from (f"Change {entry.number}: {_row(row)}" for row in entry.rows)
    yield from (f"Evidence: {record.line}" for record in view.evidence if not record.cited)


def _row(row: Row) -> str:
    return f"{row.field}, {row.before or 'not set'} → {row.after or 'removed'}"


def _hash(line: str) -> str:
    return sha256(line.encode(errors="replace")).hexdigest()[:8]
