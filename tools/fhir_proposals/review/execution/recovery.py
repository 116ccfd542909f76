"""Finish or cancel an interrupted execution. Nothing here writes to the chart."""

from dataclasses import replace

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.execution.attempt import execution_issue
from fhir_proposals.review.execution.failures import PARTLY_APPLIED, back_to_review
from fhir_proposals.review.execution.verification import verify_later
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import read_task, update_task
from fhir_proposals.review.records.trail import DUPLICATE, trail_of
from fhir_proposals.review.result import Result
from fhir_proposals.review.separate.doubt import look_again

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
    task = read_task(host, reference)
    result = reconcile_task(host, task)
    if not result.applied and (record := trail_of(host, focus=task.focus).applied_as):
        message = (
            f"{task.reference} is {result.state.words}, but {record} records that "
            "its proposal has been applied. It never runs twice."
        )
        return replace(result, message=message, issues=(execution_issue(DUPLICATE, message),))
    return result


def reconcile_task(host: Host, task: ReviewTask) -> Result:
    """`reconcile`, for a Task that has been read."""
    if task.is_in_doubt:
        return look_again(host, task)
    interrupted = _is_interrupted(task)

    def fenced(current: ReviewTask) -> ReviewTask:
        if not _is_interrupted(current):
            return current.paired()
        return back_to_review(current, current.issues or [_INTERRUPTED])

    task = update_task(host, task, fenced)
    if task.state.is_applied:
        state = task.state.words
        return verify_later(host, task, f"It had been {state}, and was not run again.")
    if partly := tuple(issue for issue in task.issues if issue.rule == PARTLY_APPLIED):
        message = f"{task.reference} is {task.state.words}, but the chart may have changed."
        return Result(task.reference, task.state, message, issues=partly)
    message = f"{task.reference} is {task.state.words}. Nothing has been applied."
    if interrupted and task.awaits_decision:
        message = f"{_INTERRUPTED.message} {task.reference} is back in review."
    return Result(task.reference, task.state, message)


def _is_interrupted(task: ReviewTask) -> bool:
    return task.state.is_under_way or (
        task.state is ProposalState.FAILED and not task.is_synchronous
    )


def groups_last_approved(review: Review) -> tuple[str, ...]:
    """The groups of the last approval, if it left any out. Resuming must not widen it unasked."""
    last = review.task.last_decision if review.task else None
    return next((line.groups for line in review.history.decisions if line.reference == last), ())
