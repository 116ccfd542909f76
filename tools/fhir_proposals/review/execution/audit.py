"""The records of what ran: the Provenance of the writes, and the AuditEvents."""

from collections.abc import Iterator, Sequence

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.references import versioned
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.execution.attempt import Approval, Replanned
from fhir_proposals.review.host import Host
from fhir_proposals.review.recording import entries_by_group
from fhir_proposals.review.records.decisions import (
    HL7_CODES,
    agent_of,
    group_extensions,
    record_meta,
    snapshot_extension,
    verifier_of,
)
from fhir_proposals.review.records.elements import (
    by_identifier,
    compact,
    is_by_ai,
    link,
    pointed_at,
)
from fhir_proposals.review.records.task import ReviewTask

_ACTIONS = {"execute": "E", "rebase": "U", "delete": "D"}
_MINOR_FAILURES = ("conflict", "invalid", "forbidden", "unsafe-store")
_AI_ROLE = {
    "system": "http://hl7.org/fhir/uv/aitransparency/CodeSystem/AIdeviceTypeCS",
    "code": "Artificial-Intelligence",
}


def execution_records(
    host: Host, approval: Approval, task: ReviewTask, now: Replanned, *, audited: bool
) -> list[Resource]:
    """The Provenance of a commit and, if it is `audited`, its AuditEvents."""
    entries = sorted(now.entries, key=lambda entry: entry.index)
    agents = list(_agents(host, approval, task.editors, now.review.chart))
    records = [_provenance(host, approval, entries, agents)]
    if audited:
        records.append(attempt_event(host, approval, "applied"))
        for kind, outcome in (("rebase", Outcome.REBASE), ("delete", Outcome.DELETE)):
            if concerned := [entry for entry in entries if entry.outcome is outcome]:
                records.append(_target_event(host, approval, kind, concerned))
    return records


def _provenance(
    host: Host, approval: Approval, entries: Sequence[EntryPlan], agents: list[Resource]
) -> Resource:
    guide, stored, by_ai = host.guide, approval.stored, is_by_ai(approval.stored.bundle)
    groups = entries_by_group(approval.review, approval.chosen)

    def position(entry: EntryPlan) -> list[Resource]:
        return [{"url": guide.url("proposal-entry"), "valueUnsignedInt": entry.index}]

    targets = [
        {"extension": position(entry), "reference": host.in_chart(entry.target or entry.full_url)}
        for entry in entries
        if entry.method != "DELETE"  # HAPI refuses to delete what a Provenance refers to.
    ]
    earlier = [
        {
            "extension": position(entry),
            "role": "removal" if entry.method == "DELETE" else "revision",
            "what": by_identifier(versioned(entry.target, entry.current_version)),
        }
        for entry in entries
        if entry.target
    ]
    sources = [{"role": "source", "what": link(r)} for r in (stored.reference, *approval.verifiers)]
    return compact(
        {
            "resourceType": "Provenance",
            "meta": record_meta(stored, guide.coding("proposal-record", "execution")),
            "extension": [snapshot_extension(stored, guide), *group_extensions(groups, guide)],
            "target": targets or [link(stored.reference)],
            "recorded": host.now(),
            "policy": host.policy and [host.policy.canonical],
            "reason": [{"coding": [{**AI_ASSERTED, "version": "4.0.0"}]}] if by_ai else None,
            "activity": guide.concept("proposal-activity", "apply"),
            "agent": agents,
            "entity": sources + earlier,
        }
    )


def attempt_event(host: Host, approval: Approval, result: str) -> Resource:
    """The AuditEvent of one attempt. `result` is a code of `execution-result`."""
    guide = host.guide
    event = _event(host, approval, "execute")
    coding = guide.coding("execution-result", result)
    event["extension"].append({"url": guide.url("execution-result"), "valueCoding": coding})
    if result not in ("applied", "replayed"):
        event["outcome"] = "4" if result in _MINOR_FAILURES else "8"
    return {**event, "outcomeDesc": coding["display"]}


def _target_event(
    host: Host, approval: Approval, kind: str, entries: Sequence[EntryPlan]
) -> Resource:
    """The AuditEvent of the rebases, or of the deletions, in one execution."""
    event = _event(host, approval, kind)
    for entry in entries:
        versions = {"pinned-version": entry.pinned_version}
        if kind == "rebase":
            versions["rebased-version"] = entry.current_version
        details = [{"type": name, "valueString": value} for name, value in versions.items()]
        # A search by entity-name finds this when nothing can refer to the record any more.
        named = {"what": by_identifier(entry.target), "name": entry.target, "detail": details}
        event["entity"].append(named)
    return event


def _agents(
    host: Host, approval: Approval, editors: Sequence[str], chart: CachedChart
) -> Iterator[Resource]:
    """Who wrote, amended and approved it, with details from any of their records that were read."""
    guide, authors = host.guide, host.authors(approval.review.authors, chart).values()
    agents = [agent_of("author", who) for who in authors or [{"display": "Not stated"}]]
    for agent in agents:
        # Only for those who use AI Transparency: without its package, validators refuse the code.
        kind = member(chart.read.get(pointed_at(agent, "who")), "type")
        if any(_AI_ROLE.items() <= coding.items() for coding in objects(kind, "coding")):
            agent["role"] = [{"coding": [dict(_AI_ROLE)]}]
    editor = guide.concept("proposal-participant", "editor")
    agents += ({"type": editor, "who": link(name)} for name in editors)
    agents += (verifier_of(reviewer, guide) for reviewer in approval.verifiers.values())
    for agent in agents:
        record = chart.read.get(pointed_at(agent, "who")) or {}
        organisation = pointed_at(record, "owner") or pointed_at(record, "organization")
        yield compact({**agent, "onBehalfOf": agent.get("onBehalfOf") or link(organisation)})


def _event(host: Host, approval: Approval, kind: str) -> Resource:
    entities = [{"what": link(approval.stored.reference)}]
    if patient := approval.review.plan.patient:
        entities.append(
            {
                "what": (link if host.link_envelopes else by_identifier)(patient),
                "type": {"system": HL7_CODES + "audit-entity-type", "code": "1"},
                "role": {"system": HL7_CODES + "object-role", "code": "1"},
            }
        )
    return compact(
        {
            "resourceType": "AuditEvent",
            "meta": record_meta(approval.stored),
            "extension": [snapshot_extension(approval.stored, host.guide)],
            "type": {"system": HL7_CODES + "audit-event-type", "code": "rest"},
            "subtype": [host.guide.coding("proposal-event", kind)],
            "action": _ACTIONS[kind],
            "recorded": host.now(),
            "outcome": "0",
            "agent": [{"who": link(approval.reviewer), "requestor": True}],
            "source": {"observer": {"display": "fhir-proposals"}},
            "entity": entities,
        }
    )
