"""Record that a reviewer declines a proposal."""

from datetime import datetime

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.review.decision.authority import identified
from fhir_proposals.review.decision.preconditions import (
    check_version,
    check_view,
    current_marker,
    synchronous_reviews,
)
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.execution.claim import as_decided, listing_decision, task_of
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.decisions import decision_record, store_decision
from fhir_proposals.review.records.elements import compact
from fhir_proposals.review.records.marker import Marker, update_marker
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import store_proposal
from fhir_proposals.review.records.trail import supersede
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
    if view is not None:
        check_view(review, view)
    why = compact({**host.guide.concept("rejection-reason", reason), "text": comment.strip()})

    def rejected(marker: Marker) -> Marker:
        check_version(review, marker)
        moved = marker.returned(ProposalState.REJECTED)
        return as_decided(review, moved).because(why)

    marker = current_marker(host, review)
    if marker is None:
        for earlier in synchronous_reviews(host, review):
            supersede(host, earlier)  # Or its interrupted approval could still be resumed.
    else:
        rejected(marker)  # Refuse a closed review before a decision is on record.
    stored = review.stored or store_proposal(host, review.proposal, review.plan.patient)
    record = decision_record(
        host,
        stored,
        reviewer,
        task=task_of(marker),
        view=review.view,
        risk=review.plan.demands.risk,
        shown_at=shown_at,
        rejection=why,
    )
    decision = store_decision(host, record, stored, reviewer)
    message = "Rejected. Nothing was changed in the chart."
    if marker is None:
        return Result(decision, ProposalState.REJECTED, message, decision=decision)
    marker = update_marker(
        host, marker, lambda current: listing_decision(rejected(current), decision)
    )
    if marker.input("canary"):
        message += f" Well caught: this was a canary. Its planted fault: {marker.input('canary')}"
    return Result(marker.reference, marker.state, message, decision=decision)
