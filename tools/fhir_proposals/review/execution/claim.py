"""Take the right to execute, by moving the Task to `executing` under its pin."""

from dataclasses import replace

from fhir_proposals.proposal.groups import Selection, select
from fhir_proposals.review.decision.authority import check_authority
from fhir_proposals.review.decision.counting import other_approvals
from fhir_proposals.review.decision.preconditions import check_open, check_version, check_view
from fhir_proposals.review.decision.preparing import review_of
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.decision.rules import with_rules
from fhir_proposals.review.errors import Interrupted
from fhir_proposals.review.host import TRANSIENT, Host, Reviewer
from fhir_proposals.review.recording import as_decided, with_watches
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import update_task


def claim(
    host: Host, review: Review, reviewer: Reviewer, chosen: Selection, decision: str
) -> tuple[ReviewTask, dict[str, Reviewer]]:
    """List an approval on its Task and, if it is the last needed, take the right to run.

    Gives the Task, and the other approvals that count with this one.
    """
    seen, stored = review.task, review.stored
    assert seen is not None
    assert stored is not None
    others: dict[str, Reviewer] = {}

    def claimed(task: ReviewTask) -> ReviewTask:
        nonlocal others
        if task is not seen:  # Someone else moved it first, and may have added a demand.
            check_open(host, task)
            check_version(review, task)
            again = replace(review_of(host, task, stored, review.chart), history=review.history)
            check_view(again, review.view)
            check_authority(host, again, reviewer, select(again.plan, chosen.groups))
        others = other_approvals(host, replace(review, task=task), reviewer, chosen)
        task = with_rules(host, with_watches(task, review), review.plan)
        task = as_decided(review, task, *others, decision)
        if task.input("canary"):
            withdrawn = task.returned(ProposalState.WITHDRAWN)
            return withdrawn.with_elements(statusReason={"text": "A canary is never executed."})
        if len(others) + 1 < chosen.demands.reviewers:
            return task.returned()
        running = task.returned(ProposalState.APPROVED, ProposalState.EXECUTING)
        return running.with_contained("outcome", None)

    try:
        task = update_task(host, seen, claimed)
    except TRANSIENT as error:
        raise Interrupted(seen.reference, error) from None
    return task, others
