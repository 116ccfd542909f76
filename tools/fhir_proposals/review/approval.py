"""Approve a proposal and execute it, in the guide's seven steps. Nothing else writes to a chart.

The transaction updates the Task under a pin, so whether it committed can always be read from the
Task, and sending it again is harmless.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime
from itertools import count

from fhir_proposals.fhir.errors import Error
from fhir_proposals.review.decision.authority import identified
from fhir_proposals.review.decision.counting import progress_message
from fhir_proposals.review.decision.preconditions import approvable, as_it_is_now, check_confirmed
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import NotAllowed
from fhir_proposals.review.execution.attempt import Approval, CannotExecute
from fhir_proposals.review.execution.claim import claim
from fhir_proposals.review.execution.failures import (
    audit_retry,
    check_not_overwritten,
    classify_failure,
    give_up,
    is_worth_retrying,
    may_have_committed,
    overtaken,
)
from fhir_proposals.review.execution.obstacles import check_known
from fhir_proposals.review.execution.probing import confirm_atomic, probe_for_approval
from fhir_proposals.review.execution.replanning import plan_again
from fhir_proposals.review.execution.rivals import check_rivals
from fhir_proposals.review.execution.sending import send
from fhir_proposals.review.execution.verification import verify
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.recording import record_decision, removed_if_unsafe, with_task
from fhir_proposals.review.records.elements import compact
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import read_task
from fhir_proposals.review.records.trail import replaced_reviews
from fhir_proposals.review.result import Result
from fhir_proposals.review.separate.lag import wait_out_lag
from fhir_proposals.review.separate.limits import writes_to_store
from fhir_proposals.review.separate.one_write import write_once
from fhir_proposals.store.errors import Forbidden


def approve(
    host: Host,
    review: Review,
    reviewer: Reviewer,
    *,
    view: str,
    groups: Iterable[str] = (),
    shown_at: datetime | None = None,
    confirmed: Collection[int] | None = None,
    comment: str = "",
) -> Result:
    """Record an approval of the view with this hash and, if it is the last needed, execute.

    The host's token must be the reviewer's own. A review from `prepare` is stored first. An `Error`
    other than `OutcomeUnknown` means that this call changed nothing in the chart.

    `confirmed` holds the indexes of the entries that the reviewer confirmed one by one. If it is
    given, it must have all of `to_confirm`. If not, asking that is the caller's job.
    """
    # 1. Check.
    reviewer = identified(host, reviewer)
    review = as_it_is_now(host, review, view)
    replaced = [] if review.task else replaced_reviews(host, review.plan)
    chosen = approvable(host, review, reviewer, groups)
    if confirmed is not None:
        check_confirmed(chosen, confirmed)
    writes = writes_to_store(host, [entry for entry in chosen.entries if entry.outcome.writes])
    check_known(host, writes)

    try:
        # 2. Probe. It is tried on the Task, which a synchronous review gets only now.
        review = with_task(host, review, replaced)
        assert review.task is not None
        with removed_if_unsafe(host, review.task):
            review = replace(
                review, task=probe_for_approval(host, review.task, writes, reviewer.reference)
            )

        # 3. Record.
        said = compact({"text": comment.strip()})
        decision = record_decision(host, review, reviewer, shown_at, said, chosen)

        # 4. Claim.
        task, others = claim(host, review, reviewer, chosen, decision)
    except Forbidden as error:
        raise NotAllowed(
            f"The server does not let this token record an approval by {reviewer.reference}. "
            f"Nothing was changed in the chart.\n{error}"
        ) from None

    if fault := task.input("canary"):
        message = (
            "This was a canary: a proposal with a planted fault, to test the review. Nothing was "
            f"changed in the chart. The fault: {fault}"
        )
        return Result(task.reference, task.state, message, "canary", decision=decision)
    if task.state is not ProposalState.EXECUTING:
        message = progress_message(review, chosen, reviewer, others)
        return Result(task.reference, task.state, message, decision=decision)
    assert review.stored is not None
    return _execute(
        host, Approval(review, review.stored, chosen, {**others, decision: reviewer}), task
    )


def _execute(host: Host, approval: Approval, task: ReviewTask) -> Result:
    """Steps 5 to 7, under a Task that `approval` has claimed, and again after a passing fault."""
    in_doubt = None  # What was sent, if it may have committed although no answer said so.
    for attempt in count():
        sent = None
        try:
            if attempt:
                task = read_task(host, task.reference)
                if not approval.holds(task):
                    result = overtaken(host, approval, task, in_doubt)
                    break
            confirm_atomic(host, task, check_rivals(host, approval, task))

            # 5. Plan again.
            wait_out_lag(host, approval.review.plan.patient)
            now = plan_again(host, approval, task)

            # 6. Send one transaction.
            is_separate = host.chart_server is not None and bool(now.entries)
            if not is_separate:
                sent = now
                committed = send(host, approval, task, now)
        except (CannotExecute, Error) as error:
            failed = classify_failure(error, sent.entries if sent else ())
            if sent and may_have_committed(error):
                in_doubt = sent
            if not (is_worth_retrying(error) and host.back_off(attempt, error)):
                result = give_up(host, approval, task, failed, in_doubt)
                break
            if sent:
                audit_retry(host, approval, error, failed)
        else:
            if is_separate:  # A chart server takes no transaction, and nothing is sent to it twice.
                return write_once(host, approval, task, now)

            # 7. Verify.
            return verify(host, task.moved(approval.applied_state), now, *committed)
    if in_doubt and not result.applied:
        check_not_overwritten(host, task)
    return result
