"""Build the one transaction that commits an approval."""

import uuid
from collections.abc import Sequence

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.versions import etag
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.execution.attempt import Approval
from fhir_proposals.review.execution.writes import clinical_entries
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.audit import attempt_event, provenance_record, target_event
from fhir_proposals.review.records.marker import Marker
from fhir_proposals.review.records.states import ProposalState


def build_transaction(
    host: Host, approval: Approval, marker: Marker, entries: Sequence[EntryPlan]
) -> Resource:
    """The marker, the Provenance, the clinical writes and the AuditEvents, in that order."""
    stored, who = approval.stored, approval.reviewer
    provenance_url = uuid.uuid4().urn
    provenance = provenance_record(
        host,
        stored,
        entries=entries,
        groups=approval.groups,
        authors=approval.review.authors,
        editors=marker.editors,
        verifiers=approval.verifiers,
    )
    done = committed_marker(approval, marker).with_outputs("provenance", [provenance_url])
    commit = {
        "fullUrl": f"{host.client.base_url}/{marker.reference}",
        "resource": done.body(host.now()),
        "request": {"method": "PUT", "url": marker.reference, "ifMatch": etag(marker.version)},
    }
    events = [attempt_event(host, stored, who, "applied")]
    for kind, outcome in (("rebase", Outcome.REBASE), ("delete", Outcome.DELETE)):
        if concerned := [entry for entry in entries if entry.outcome is outcome]:
            events.append(target_event(host, stored, who, kind, concerned))
    return {
        "resourceType": "Bundle",
        "type": "transaction",
        "entry": [
            commit,
            _create(provenance, provenance_url),
            *clinical_entries(host, entries),
            *(_create(event, uuid.uuid4().urn) for event in events),
        ],
    }


def committed_marker(approval: Approval, marker: Marker) -> Marker:
    return marker.moved(
        ProposalState.PARTIALLY_APPLIED if approval.chosen.partial else ProposalState.APPLIED
    )


def _create(resource: Resource, full_url: str) -> Resource:
    request = {"method": "POST", "url": resource["resourceType"]}
    return {"fullUrl": full_url, "resource": resource, "request": request}
