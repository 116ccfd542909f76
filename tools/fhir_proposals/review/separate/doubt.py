"""Resolve a write that got no answer: find it in the chart, or record what a person found."""

from collections.abc import Sequence
from dataclasses import replace

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.proposal.groups import select
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.decision.authority import check_authority, identified
from fhir_proposals.review.decision.history import groups_of, with_history
from fhir_proposals.review.decision.preparing import as_it_was
from fhir_proposals.review.decision.rules import rules_for
from fhir_proposals.review.errors import NextStep, WriteInDoubt, WrongState
from fhir_proposals.review.execution.attempt import Approval, Replanned, execution_issue
from fhir_proposals.review.execution.failures import back_to_review
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.task import ABANDONED_AFTER, ReviewTask
from fhir_proposals.review.records.task_store import read_task, update_task
from fhir_proposals.review.result import ACTIONS, ChartWrite, Result
from fhir_proposals.review.separate.aftermath import look_for, record_write
from fhir_proposals.review.separate.recognising import why_not_written


def look_again(host: Host, task: ReviewTask) -> Result:
    """Finish a Task whose write is in doubt, if the chart shows the write. Raises if not."""
    approval = _approval_of(host, task)
    if found := _found(host, approval):
        return _recorded(host, approval, *found)
    raise WriteInDoubt(task.reference, "The write was sent, and cannot be found in the chart.")


def settle(
    host: Host,
    reference: str,
    reviewer: Reviewer,
    *,
    written: bool,
    comment: str,
    target: str | None = None,
) -> Result:
    """Record what a person found in the chart, after a write to a chart server got no answer.

    It takes someone who could have approved the proposal, and sends nothing to the chart. `target`
    is the record, if a new one was written. If nothing was, five minutes after it was sent, the
    proposal goes back to review.
    """
    reviewer, task = identified(host, reviewer), read_task(host, reference)
    if not comment.strip():
        raise CannotRun("Say in a comment what you checked.")
    rules_for(host, task)  # Refuses a host that could not have taken the approval.
    _check_in_doubt(task)
    approval = _approval_of(host, task)
    check_authority(host, approval.review, reviewer, approval.chosen)
    finding = "written" if written else "not written"
    said = f"{reviewer.reference} checked the chart, and found it {finding}: {comment.strip()}"
    found = _found(host, approval)
    if written:
        note = Issue("information", "settled", said, code="informational")
        return _recorded(host, approval, *(found or _as_named(host, task, approval, target)), note)
    if found:
        raise WrongState(
            f"The write is in the chart, as {found[1].reference}. Reconciling records that.",
            NextStep("reconcile", task.reference),
        )
    sent = task.write_sent
    if sent and host.clock() - sent < ABANDONED_AFTER:
        raise WrongState(
            "The write was sent less than five minutes ago, and may still be on its way. Check the "
            "chart again after that."
        )

    def returned(current: ReviewTask) -> ReviewTask:
        # A later approval's write is not the one that this person looked for.
        _check_in_doubt(current, approval.decision)
        return back_to_review(current.with_write_sent(None), [execution_issue("settled", said)])

    task = update_task(host, task, returned)
    return Result(task.reference, task.state, "Settled as not written. It needs a decision again.")


def _check_in_doubt(task: ReviewTask, decision: str | None = None) -> None:
    if not task.is_in_doubt or (decision and task.last_decision != decision):
        raise WrongState(f"{task.reference} is {task.state.words}, and no write of it is in doubt.")


def _approval_of(host: Host, task: ReviewTask) -> Approval:
    """The approval that sent the write, from its records. It is no authority to write again."""
    review = with_history(host, as_it_was(host, task, host.cached_chart()))
    counted = {d.reference: d for d, why_not, _ in review.decisions if d.approved and not why_not}
    ordered = [counted[name] for name in task.decisions if name in counted]
    if not ordered or review.stored is None:
        raise CannotRun(f"The approval under which {task.reference} ran cannot be read.")
    verifiers = {
        d.reference: Reviewer(d.reviewer, d.qualifications, d.on_behalf_of) for d in ordered
    }
    chosen = select(review.plan, groups_of(review, ordered[-1].entries) or None)
    return Approval(review, review.stored, chosen, verifiers)


def _candidates(approval: Approval) -> Sequence[EntryPlan]:
    """The entries of which one was sent. The others had no effect then, which is not on record."""
    entries = approval.chosen.entries
    return [entry for entry in entries if entry.outcome.writes or entry.outcome.blocks] or entries


def _found(host: Host, approval: Approval) -> tuple[EntryPlan, ChartWrite] | None:
    # Among several, what is found could be the one that was already there.
    entry, *others = _candidates(approval)
    write = None if others else host.with_retries(lambda: look_for(host, entry))
    return (entry, write) if write else None


def _as_named(
    host: Host, task: ReviewTask, approval: Approval, target: str | None
) -> tuple[EntryPlan, ChartWrite]:
    candidates, name = _candidates(approval), host.local(target or "") or ""
    if target is None and len(candidates) == 1:
        name = candidates[0].target
    fitting = [
        e for e in candidates if name and name.startswith(f"{e.type}/") and e.target in ("", name)
    ]
    if not fitting:
        example = candidates[0].target or f"{candidates[0].type}/123"
        raise CannotRun(f"Name the record that was written, such as {example}.")
    for entry in [each for each in fitting if each.target] or fitting:
        why_not = why_not_written(host, entry, name, approval.review.plan.patient, task.write_sent)
        if not why_not:
            return entry, ChartWrite(entry.index, ACTIONS[entry.method], name)
    raise CannotRun(
        f"{name} cannot be the write that was sent: {why_not}. Nothing was recorded. Check the "
        "chart again, and if the change is not there, settle it as not written."
    )


def _recorded(
    host: Host, approval: Approval, entry: EntryPlan, write: ChartWrite, *notes: Issue
) -> Result:
    sent = Replanned(approval.review, [replace(entry, outcome=Outcome(write.action))])
    return record_write(host, approval, sent, write, notes)
