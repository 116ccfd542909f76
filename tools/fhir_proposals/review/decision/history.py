"""What has happened to a proposal so far."""

from fhir_proposals.proposal.view import describe_revision
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import decisions_on
from fhir_proposals.review.records.marker import Marker
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import load_proposal


def revised_since(
    host: Host, review: Review, reviewer: str | None = None, version: str | None = None
) -> tuple[str, list[str]] | None:
    """An earlier version and what has changed since, or None if there was no revision.

    The version is the one named, else the last that `reviewer` decided on, else the one before.
    """
    stored = review.stored
    if stored is None or (version is None and review.state is not ProposalState.CONTENT_REVISED):
        return None
    earlier = None
    if version is None and reviewer is not None:
        theirs = [d for d in decisions_on(host, stored.reference) if d.reviewer == reviewer]
        version = next((d.version for d in reversed(theirs) if d.digest != stored.digest), None)
    if version is not None:
        earlier = load_proposal(host, stored.reference, version)
    elif review.marker is not None:
        # The Task's history is followed, since a revision can move a proposal into an envelope.
        markers = (
            Marker(item, host.guide) for item in host.client.history(review.marker.reference)
        )
        for marker in markers:
            if marker.digest not in (None, stored.digest):
                earlier = load_proposal(host, marker.focus, marker.proposal_version)
                break
    if earlier is None:
        return None
    return (earlier.version, describe_revision(earlier.bundle, stored.bundle, review.plan.context))
