"""Bring an interrupted execution to rest. Nothing here writes to the chart."""

from dataclasses import replace

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.execution.failures import back_to_review
from fhir_proposals.review.execution.verification import verify_later
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.marker import Marker, read_marker, update_marker
from fhir_proposals.review.records.trail import trail_of
from fhir_proposals.review.result import Result

_INTERRUPTED = Issue(
    "error",
    "interrupted",
    "An execution was interrupted before it changed anything.",
    code="transient",
)


def reconcile(host: Host, reference: str) -> Result:
    """Find out whether an execution committed, and make the answer final.

    If it did, its records are completed. If not, it can no longer commit, and the proposal is back
    in review: a stored approval is evidence, so running it takes a reviewer's confirmation again.
    """
    marker = read_marker(host, reference)
    result = settle(host, marker)
    if not result.applied and (record := trail_of(host, focus=marker.focus).applied_as):
        message = (
            f"{marker.reference} is {result.state.words}, but {record} records that "
            "its proposal has been applied. It never runs twice."
        )
        return replace(result, message=message)
    return result


def settle(host: Host, marker: Marker) -> Result:
    """`reconcile`, for a marker that has been read."""
    interrupted = _is_interrupted(marker)

    def fenced(current: Marker) -> Marker:
        if not _is_interrupted(current):
            return current.paired()
        return back_to_review(current, current.issues or [_INTERRUPTED])

    marker = update_marker(host, marker, fenced)
    if marker.state.is_applied:
        state = marker.state.words
        return verify_later(host, marker, f"It had been {state}, and was not run again.")
    message = f"{marker.reference} is {marker.state.words}. Nothing has been applied."
    if interrupted and marker.state.is_waiting:
        message = f"{_INTERRUPTED.message} {marker.reference} is back in review."
    return Result(marker.reference, marker.state, message)


def _is_interrupted(marker: Marker) -> bool:
    return marker.state.is_open and not marker.state.is_waiting


def groups_last_approved(review: Review) -> tuple[str, ...]:
    """The groups of the last approval, if it left any out. Resuming must not widen it unasked."""
    last = review.marker.decisions[-1:] if review.marker else []
    return next((line.groups for line in review.history.decisions if line.reference in last), ())
