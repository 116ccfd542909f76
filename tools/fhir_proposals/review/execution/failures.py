"""Tell the failures of an attempt apart, and return the proposal to review.

A failure is only reported after a pinned update of the Task, which no transaction that is
still on its way can get past.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.decision.server_rules import issues_of
from fhir_proposals.review.errors import TOO_LARGE, Interrupted, OutcomeUnknown, UnsafeServer
from fhir_proposals.review.execution.attempt import (
    Approval,
    CannotExecute,
    Replanned,
    execution_issue,
)
from fhir_proposals.review.execution.audit import attempt_event
from fhir_proposals.review.execution.order import circle_in
from fhir_proposals.review.execution.verification import verify_later
from fhir_proposals.review.host import TRANSIENT, Host
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import update_task
from fhir_proposals.review.records.trail import DUPLICATE, trail_of
from fhir_proposals.review.result import Failure, Result
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.errors import (
    Conflict,
    Forbidden,
    Gone,
    NotFound,
    PartlyApplied,
    Rejected,
    ServerError,
    TooLarge,
    Unauthorized,
    Unavailable,
    Unreachable,
)

_PASSING = (*TRANSIENT, Conflict, NotFound, Gone)
_SIGNED_OUT = "unauthenticated"

PARTLY_APPLIED = "partly-applied"
"""The rule of the issue that says that the server ran only part of a transaction."""

# For each failure: its code in an AuditEvent, and what the reviewer is told.
_FAILURES: Mapping[Failure, tuple[str, str]] = {
    "drift": ("conflict", "The chart changed after the approval, in a way that matters."),
    "validation": ("invalid", "The changes are not valid for this chart or this server."),
    "access": ("forbidden", "The server does not let this reviewer make these changes."),
    "transient": ("transient", "The server kept failing, so the attempt was given up."),
    "unsafe": ("unsafe-store", "This server cannot apply these changes safely."),
    "moved": ("conflict", "Something else happened to the proposal after the approval."),
}
_SIGN_IN = "The token has expired or been revoked. Sign in again."
_NO_SUCH_WRITE = (
    "The server does not take one of these kinds of write. Leave that change out, "
    "or make it in the chart's own software."
)
_REFUSED = "The server refused the changes."
_CIRCLE = execution_issue(
    "circular-references",
    "Some of the new records refer to one another, which not every server takes. If that is its "
    "objection, leave out one of those references, and add it by a second proposal.",
)


def is_worth_retrying(error: Exception) -> bool:
    """Whether another attempt, planned afresh, could go through."""
    return isinstance(error, _PASSING) and not isinstance(error, PartlyApplied)


def may_have_committed(error: Exception) -> bool:
    """A gateway can answer 503 after the server committed, or resend and pass on the 412."""
    return isinstance(error, _PASSING) and not isinstance(error, Unreachable)


def audit_retry(host: Host, approval: Approval, error: Exception, failed: CannotExecute) -> None:
    """Record an attempt that was sent, and that another will follow."""
    unanswered = isinstance(error, TRANSIENT) and not isinstance(error, Unavailable)
    _audit(host, approval, "unknown" if unanswered else _FAILURES[failed.failure][0])


def check_not_overwritten(host: Host, task: ReviewTask) -> None:
    """Software that writes without a pin can erase our commit from the Task before we look."""
    with suppress(ServerError):
        if executions := trail_of(host, focus=task.focus).executions:
            cause = f"{executions[0]} records an execution, and {task.reference} does not."
            raise OutcomeUnknown(task.reference, cause)


def classify_failure(error: Exception, sent: Sequence[EntryPlan]) -> CannotExecute:
    """The kind of failure that an error is, with its issues placed at the entries `sent`."""
    if isinstance(error, CannotExecute):
        return error
    if isinstance(error, UnsafeServer):
        return CannotExecute("unsafe", [execution_issue("unsafe-store", str(error))])
    if not isinstance(error, ServerError):
        return CannotExecute("validation", [execution_issue("execution", str(error))])
    issues = issues_of(error, sent)
    if isinstance(error, PartlyApplied):
        warning = (
            "The server passed the probe, but then ran only part of the transaction. Check each "
            "change against the chart by hand."
        )
        return CannotExecute("unsafe", [Issue("fatal", PARTLY_APPLIED, warning), *issues])
    if isinstance(error, TRANSIENT):
        return CannotExecute("transient", issues)
    if isinstance(error, Unauthorized):
        signed_out = Issue("error", _SIGNED_OUT, str(error), code="login")
        return CannotExecute("access", [signed_out], _SIGN_IN)
    if isinstance(error, Forbidden):
        return CannotExecute("access", issues)
    if isinstance(error, TooLarge):
        too_large = Issue("error", "too-large", f"{TOO_LARGE} {error}", code="too-long")
        return CannotExecute("unsafe", [too_large], TOO_LARGE)
    if isinstance(error, Rejected) and error.unsupported:
        return CannotExecute("validation", issues, _NO_SUCH_WRITE)
    if isinstance(error, Rejected) and circle_in(sent):
        return CannotExecute("validation", [*issues, _CIRCLE], _REFUSED)
    drifted = isinstance(error, Conflict | NotFound | Gone)
    return CannotExecute("drift" if drifted else "validation", issues)


def give_up(
    host: Host,
    approval: Approval,
    task: ReviewTask,
    failed: CannotExecute,
    in_doubt: Replanned | None,
) -> Result:
    """Return the proposal to review, with a pinned update that stops any late transaction.

    `in_doubt` is what was sent, if that may have committed.
    """
    fenced = False

    def returned(current: ReviewTask) -> ReviewTask:
        nonlocal fenced
        fenced = approval.holds(current)
        # Once its write may have reached a chart server, an approval is never given up.
        return back_to_review(current.with_write_sent(None), failed.issues) if fenced else current

    partly = [issue for issue in failed.issues if issue.rule == PARTLY_APPLIED]
    if partly:
        host.probed[Ability.ATOMIC_TRANSACTIONS] = False
    code, why = _FAILURES[failed.failure]
    why = failed.cause or why
    try:
        task = update_task(host, task, returned)
    except Error as error:
        if in_doubt:
            raise OutcomeUnknown(task.reference, error) from None
        refusal = _SIGNED_OUT if isinstance(error, Unauthorized) else ""
        raise Interrupted(task.reference, f"{why} {error}", refusal) from None
    if not fenced:
        result = overtaken(host, approval, task, in_doubt)
        return replace(result, issues=(*partly, *result.issues))
    _audit(host, approval, code)
    message = why if partly else f"{why} {_unchanged(failed)}"
    return Result(
        task.reference,
        task.state,
        message,
        failed.failure,
        failed.issues,
        decision=approval.decision,
    )


def _unchanged(failed: CannotExecute) -> str:
    if any(issue.rule == DUPLICATE for issue in failed.issues):
        return "Your approval changed nothing in the chart."
    return "Nothing was changed in the chart."


def back_to_review(task: ReviewTask, issues: Sequence[Issue]) -> ReviewTask:
    """A Task whose execution has failed, with the reason. A synchronous one stays `failed`."""
    task = task.in_state(ProposalState.FAILED) if task.is_synchronous else task.returned()
    return task.with_contained("outcome", to_outcome(issues))


def overtaken(host: Host, approval: Approval, task: ReviewTask, sent: Replanned | None) -> Result:
    """The Task has moved on: by our own transaction, whose reply was lost, or by someone else."""
    if task.state.is_applied and task.last_decision == approval.decision:
        _audit(host, approval, "replayed")
        return verify_later(host, task, sent=sent)
    _audit(host, approval, "conflict")
    message = (
        f"Someone else got there first: {task.reference} is now "
        f"{task.state.words}. Your approval changed nothing in the chart."
    )
    return Result(task.reference, task.state, message, "moved", decision=approval.decision)


def _audit(host: Host, approval: Approval, result: str) -> None:
    """Store the AuditEvent of an attempt that did not commit."""
    # The Task already holds the outcome, and a fault here must not hide it from the caller.
    with suppress(ServerError):
        if host.probed.get(Ability.AUDIT_EVENTS, True):
            host.client.create(host.for_store(attempt_event(host, approval, result)))
