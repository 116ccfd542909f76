"""Tell a reviewer whose decision came too late who decided first, and what was written."""

from collections.abc import Collection, Iterator
from hashlib import sha256

from fhir_proposals.fhir.text import printable
from fhir_proposals.host.pages.visit import Notice
from fhir_proposals.proposal.view.state import status
from fhir_proposals.review import Decision, ProposalState, Review

_OVERTAKEN = ("stale-view", "wrong-state", "blocked", "duplicate-review", "outcome-unknown")


def fingerprint(
    reviewer: str, view: str, entries: Collection[int] = (), reason: str = "", comment: str = ""
) -> str:
    """The same for two clicks that mean the same decision by the same person."""
    said = (reviewer, view, sorted(entries), reason, comment.strip())
    return sha256(ascii(said).encode()).hexdigest()[:16]


def brought_up_to_date(notice: Notice | None, review: Review, user: str | None) -> Notice | None:
    """Replace a refusal that means that the review was decided first, by anyone."""
    state, task = review.state, review.task
    is_decided = state.is_applied or state.is_under_way or state is ProposalState.REJECTED
    if notice is None or task is None or notice.refusal not in _OVERTAKEN or not is_decided:
        return notice
    taken = [d for d, why_not, _ in review.decisions if not why_not]
    last = next((d for d in taken if d.reference == task.last_decision), None)
    if last is None or not notice.attempt:  # Whose decision it was cannot be said.
        if state.is_applied:
            return Notice("check", "This has been decided", list(_what_was_written(review)))
        return None if notice.refusal == "outcome-unknown" and state.is_under_way else notice
    if notice.attempt in (_fingerprint_of(d) for d in taken if d.approved == last.approved):
        if state.is_applied:
            lines = ["Nothing was saved twice.", *_what_was_written(review)]
            return Notice("done", "This has been saved to the chart", lines)
        if state.is_under_way:
            return None
        return Notice("done", "Rejected", list(_what_was_written(review)))
    lines = [_who_was_first(review, last, user), *_what_was_written(review)]
    return Notice("stop", "Your decision was not taken", lines)


def _fingerprint_of(decision: Decision) -> str:
    if decision.approved:
        return fingerprint(decision.reviewer, decision.view, decision.entries)
    return fingerprint(decision.reviewer, decision.view, (), decision.reason, decision.comment)


def _who_was_first(review: Review, decision: Decision, user: str | None) -> str:
    line = next(each for each in review.history.decisions if each.reference == decision.reference)
    what = "this"
    if review.history.revision and review.history.revision.changes:
        what = "a revised version of this"
    if line.groups:
        what = f"only a part of {what}"
    what = f"{'approved' if decision.approved else 'rejected'} {what}"
    if decision.reviewer == user:
        return f"You had already {what}, from another page."
    return f"{printable(line.name or line.reviewer)} {what} first."


def _what_was_written(review: Review) -> Iterator[str]:
    view = review.shown
    if review.state.is_applied:
        yield "This is what was saved to the chart, and what was not:"
        yield from (
            f"{status(entry, view)}: {entry.number}. {entry.line}" for entry in view.entries
        )
    elif review.state.is_under_way:
        yield "That is being sent to the chart. Do not enter the changes by hand."
    else:
        yield "Nothing was changed in the chart."
