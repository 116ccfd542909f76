"""The records of what ran: the Provenance of the writes, and the AuditEvents."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extensions
from fhir_proposals.fhir.references import versioned
from fhir_proposals.guide import Guide
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.decisions import (
    HL7_CODES,
    Groups,
    agent_of,
    group_extensions,
    kind_of,
    record_meta,
    snapshot_extension,
    verifier_of,
)
from fhir_proposals.review.records.elements import (
    by_identifier,
    compact,
    extension_value,
    is_by_ai,
    link,
)
from fhir_proposals.review.records.storage import StoredProposal

if TYPE_CHECKING:
    from fhir_proposals.proposal.model import EntryPlan

_ACTIONS = {"execute": "E", "rebase": "U", "delete": "D"}
_MINOR_FAILURES = ("conflict", "invalid", "forbidden", "unsafe-store")


def executed_proposal(resource: Resource, guide: Guide) -> str | None:
    """The stored proposal whose writes this is the Provenance of, if it is one."""
    snapshots = extensions(resource, guide.url("proposal-snapshot"))
    if not snapshots or kind_of(resource, guide) != "execution":
        return None
    return str(extension_value(snapshots[0], "proposal"))


def provenance_record(
    host: Host,
    stored: StoredProposal,
    *,
    entries: Sequence["EntryPlan"],
    groups: Groups,
    authors: Sequence[str],
    editors: Sequence[str],
    verifiers: Mapping[str, Reviewer],
) -> Resource:
    """The Provenance that travels with `entries`. `verifiers` are keyed by their decisions.

    Each target and earlier version carries its entry's index as an element id. That is how the
    writes are traced to the proposal when the transaction's response has been lost.
    """
    guide = host.guide
    targets = [
        {"id": f"entry-{entry.index}", "reference": entry.target or entry.full_url}
        for entry in entries
        if entry.method != "DELETE"  # HAPI refuses to delete what a Provenance refers to.
    ]
    earlier = [
        {
            "id": f"before-{entry.index}",
            "role": "removal" if entry.method == "DELETE" else "revision",
            "what": by_identifier(versioned(entry.target, entry.current_version)),
        }
        for entry in entries
        if entry.target
    ]
    sources = [{"role": "source", "what": link(item)} for item in (stored.reference, *verifiers)]
    whos = list(host.authors(authors).values())
    editing = guide.concept("proposal-participant", "editor")
    by_ai = {**AI_ASSERTED, "version": "4.0.0"}
    return compact(
        {
            "resourceType": "Provenance",
            "meta": record_meta(stored, guide.coding("proposal-record", "execution")),
            "extension": [snapshot_extension(stored, guide), *group_extensions(groups, guide)],
            "target": targets or [link(stored.reference)],
            "recorded": host.now(),
            "policy": host.policy and [host.policy.canonical],
            "reason": [{"coding": [by_ai]}] if is_by_ai(stored.bundle) else None,
            "activity": guide.concept("proposal-activity", "apply"),
            "agent": [
                *(agent_of("author", who) for who in whos or [{"display": "Not stated"}]),
                *({"type": editing, "who": link(editor)} for editor in editors),
                *(verifier_of(reviewer, guide) for reviewer in verifiers.values()),
            ],
            "entity": sources + earlier,
        }
    )


def attempt_event(host: Host, stored: StoredProposal, who: str, result: str) -> Resource:
    """The AuditEvent of one attempt. `result` is a code of `execution-result`."""
    guide = host.guide
    event = _event(host, stored, who, "execute")
    coding = guide.coding("execution-result", result)
    event["extension"].append({"url": guide.url("execution-result"), "valueCoding": coding})
    if result not in ("applied", "replayed"):
        event["outcome"] = "4" if result in _MINOR_FAILURES else "8"
    return {**event, "outcomeDesc": coding["display"]}


def target_event(
    host: Host, stored: StoredProposal, who: str, kind: str, entries: Sequence["EntryPlan"]
) -> Resource:
    """The AuditEvent of the rebases, or of the deletions, in one execution."""
    event = _event(host, stored, who, kind)
    for entry in entries:
        versions = {"pinned-version": entry.pinned_version}
        if kind == "rebase":
            versions["rebased-version"] = entry.current_version
        details = [{"type": name, "valueString": value} for name, value in versions.items()]
        event["entity"].append({"what": by_identifier(entry.target), "detail": details})
    return event


def _event(host: Host, stored: StoredProposal, who: str, kind: str) -> Resource:
    return compact(
        {
            "resourceType": "AuditEvent",
            "meta": record_meta(stored),
            "extension": [snapshot_extension(stored, host.guide)],
            "type": {"system": HL7_CODES + "audit-event-type", "code": "rest"},
            "subtype": [host.guide.coding("proposal-event", kind)],
            "action": _ACTIONS[kind],
            "recorded": host.now(),
            "outcome": "0",
            "agent": [{"who": link(who), "requestor": True}],
            "source": {"observer": {"display": "fhir-proposals"}},
            "entity": [{"what": link(stored.reference)}],
        }
    )
