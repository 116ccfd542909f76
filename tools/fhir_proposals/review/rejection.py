"""Record that a reviewer declines a proposal."""

from dataclasses import replace
from datetime import datetime

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.review.decision.authority import identified
from fhir_proposals.review.decision.preconditions import check_version, check_view, current_task
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.recording import as_decided, record_decision, with_task
from fhir_proposals.review.records.elements import compact
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import update_task
from fhir_proposals.review.result import Result


def reject(
    host: Host,
    review: Review,
    reviewer: Reviewer,
    *,
    reason: str,
    comment: str = "",
    view: str | None = None,
    shown_at: datetime | None = None,
) -> Result:
    """Record a rejection, with a code of `rejection-reason`. The author may then revise."""
    reviewer = identified(host, reviewer)
    if reason not in (reasons := host.guide.codes("rejection-reason")):
        raise CannotRun(f'"{reason}" is not a reason. Choose from: {", ".join(reasons)}.')
    if reason == "other" and not comment.strip():
        raise CannotRun('The reason "other" needs a comment that says what it is.')
    task = current_task(host, review, host.client)
    if view is not None:
        check_view(review, view)
    review = with_task(host, replace(review, task=task, chart=host.cached_chart()))
    assert review.task is not None
    why = compact({**host.guide.concept("rejection-reason", reason), "text": comment.strip()})
    decision = record_decision(host, review, reviewer, shown_at, why)

    def rejected(current: ReviewTask) -> ReviewTask:
        check_version(review, current)
        # A rejection that has been recorded also stops an execution that began meanwhile.
        moved = current.returned(ProposalState.REJECTED).with_elements(statusReason=why)
        return as_decided(review, moved, decision)

    task = update_task(host, review.task, rejected)
    message = "Rejected. Nothing was changed in the chart."
    if fault := task.input("canary"):
        message += f" Well caught: this was a canary. Its planted fault: {fault}"
    return Result(task.reference, task.state, message, decision=decision)
