"""Take the right to execute, by moving the commit marker under its pin."""

from fhir_proposals.proposal.groups import Selection
from fhir_proposals.review.decision.counting import standing_approvals
from fhir_proposals.review.decision.preconditions import check_open, check_version
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import Interrupted
from fhir_proposals.review.execution.attempt import Approval
from fhir_proposals.review.host import TRANSIENT, Host, Reviewer
from fhir_proposals.review.records.marker import Marker, make_marker, update_marker
from fhir_proposals.review.records.projection import projected_elements
from fhir_proposals.review.records.states import ProposalState


def claim(
    host: Host,
    review: Review,
    marker: Marker | None,
    reviewer: Reviewer,
    chosen: Selection,
    decision: str,
) -> tuple[Marker, dict[str, Reviewer]]:
    """The marker once it has this decision, and the other approvals that count with it."""
    try:
        if marker is None:
            return make_marker(host, decision), {}
        return _claim(host, review, marker, reviewer, chosen, decision)
    except TRANSIENT as error:
        raise Interrupted(marker.reference if marker else decision, error) from None


def _claim(
    host: Host,
    review: Review,
    marker: Marker,
    reviewer: Reviewer,
    chosen: Selection,
    decision: str,
) -> tuple[Marker, dict[str, Reviewer]]:
    """List the decision on the marker and, if it completes the approval, take the right to run."""
    others: dict[str, Reviewer] = {}

    def claimed(current: Marker) -> Marker:
        nonlocal others
        check_open(host, current)
        check_version(review, current)
        others = standing_approvals(host, review, current, reviewer, chosen)
        decided = listing_decision(as_decided(review, current), decision)
        if current.input("canary"):
            withdrawn = decided.returned(ProposalState.WITHDRAWN)
            return withdrawn.because({"text": "A canary is never executed."})
        if len(others) + 1 < chosen.demands.reviewers:
            return decided
        running = decided.returned(ProposalState.APPROVED, ProposalState.EXECUTING)
        return running.with_contained("outcome", None)

    marker = update_marker(host, marker, claimed)
    return marker, others


def listing_decision(marker: Marker, decision: str) -> Marker:
    return marker.with_outputs("decision", [*marker.outputs("decision"), decision])


def as_decided(review: Review, marker: Marker) -> Marker:
    """Make a Task name the version that was decided on, in case another tool revised it."""
    stored = review.stored
    if stored is None or not marker.is_task or marker.proposal_version == stored.version:
        return marker
    versions = {"proposal-version": [stored.version], "proposal-digest": [stored.digest]}
    projected = projected_elements(stored.bundle, stored.reference, marker.guide)
    # A Task must have one, even while a proposal with no summary is being rejected.
    projected["description"] = projected["description"] or marker.resource.get("description")
    return marker.with_elements(**projected).with_inputs(versions)


def task_of(marker: Marker | None) -> str | None:
    return marker.reference if marker and marker.is_task else None


def is_running(marker: Marker, approval: Approval) -> bool:
    return marker.state is ProposalState.EXECUTING and marker.decisions[-1:] == [approval.decision]
