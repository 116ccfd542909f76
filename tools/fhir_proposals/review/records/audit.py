"""The records of what ran: the Provenance of the writes, and the AuditEvents."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.references import references_in, versioned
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
    pointed_at,
)
from fhir_proposals.review.records.storage import StoredProposal

if TYPE_CHECKING:
    from fhir_proposals.proposal.model import EntryPlan

_ACTIONS = {"execute": "E", "rebase": "U", "delete": "D"}
_MINOR_FAILURES = ("conflict", "invalid", "forbidden", "unsafe-store")
_AI_ROLE = {
    "system": "http://hl7.org/fhir/uv/aitransparency/CodeSystem/AIdeviceTypeCS",
    "code": "Artificial-Intelligence",
}


class Participants(NamedTuple):
    """Who wrote, amended and approved a proposal."""

    authors: Sequence[Resource]
    """A Reference to each."""
    editors: Sequence[str]
    verifiers: Mapping[str, Reviewer]
    """By their decisions."""
    records: Mapping[str, Resource | None]
    """Whichever of their records have been read, by reference."""


class Audited(NamedTuple):
    """What each AuditEvent of one approval names."""

    stored: StoredProposal
    patient: str | None
    reviewer: str


def provenance_record(
    host: Host,
    stored: StoredProposal,
    entries: Sequence["EntryPlan"],
    groups: Groups,
    people: Participants,
) -> Resource:
    """The Provenance that travels with `entries`."""
    guide, by_ai = host.guide, is_by_ai(stored.bundle)

    def position(entry: "EntryPlan") -> list[Resource]:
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
    sources = [{"role": "source", "what": link(r)} for r in (stored.reference, *people.verifiers)]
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
            "agent": list(_agents(people, guide)),
            "entity": sources + earlier,
        }
    )


def is_execution_of(host: Host, resource: Resource, copies: Collection[str]) -> bool:
    """Whether this is the Provenance of the writes of one of these stored proposals."""
    if kind_of(resource, host.guide) != "execution":
        return False
    return any(host.local(name) in copies for name in references_in(objects(resource, "entity")))


def entry_index(element: Resource, guide: Guide) -> int | None:
    """The entry that a Provenance's target or entity is marked with, if any."""
    index = extension_value(element, guide.url("proposal-entry"))
    # Release 0.1 put it in the element's id.
    if first := re.fullmatch(r"(?:entry|before)-([0-9]+)", text(element, "id")):
        return int(first[1])
    return index if type(index) is int else None


def attempt_event(host: Host, audited: Audited, result: str) -> Resource:
    """The AuditEvent of one attempt. `result` is a code of `execution-result`."""
    guide = host.guide
    event = _event(host, audited, "execute")
    coding = guide.coding("execution-result", result)
    event["extension"].append({"url": guide.url("execution-result"), "valueCoding": coding})
    if result not in ("applied", "replayed"):
        event["outcome"] = "4" if result in _MINOR_FAILURES else "8"
    return {**event, "outcomeDesc": coding["display"]}


def target_event(
    host: Host, audited: Audited, kind: str, entries: Sequence["EntryPlan"]
) -> Resource:
    """The AuditEvent of the rebases, or of the deletions, in one execution."""
    event = _event(host, audited, kind)
    for entry in entries:
        versions = {"pinned-version": entry.pinned_version}
        if kind == "rebase":
            versions["rebased-version"] = entry.current_version
        details = [{"type": name, "valueString": value} for name, value in versions.items()]
        # A search by entity-name finds this when nothing can refer to the record any more.
        named = {"what": by_identifier(entry.target), "name": entry.target, "detail": details}
        event["entity"].append(named)
    return event


def _agents(people: Participants, guide: Guide) -> Iterator[Resource]:
    agents = [agent_of("author", who) for who in people.authors or [{"display": "Not stated"}]]
    for agent in agents:
        # Only for those who use AI Transparency: without its package, validators refuse the code.
        kind = member(people.records.get(pointed_at(agent, "who")), "type")
        if any(_AI_ROLE.items() <= coding.items() for coding in objects(kind, "coding")):
            agent["role"] = [{"coding": [dict(_AI_ROLE)]}]
    for editor in people.editors:
        agents.append(
            {"type": guide.concept("proposal-participant", "editor"), "who": link(editor)}
        )
    agents += (verifier_of(reviewer, guide) for reviewer in people.verifiers.values())
    for agent in agents:
        record = people.records.get(pointed_at(agent, "who")) or {}
        organisation = pointed_at(record, "owner") or pointed_at(record, "organization")
        yield compact({**agent, "onBehalfOf": agent.get("onBehalfOf") or link(organisation)})


def _event(host: Host, audited: Audited, kind: str) -> Resource:
    entities = [{"what": link(audited.stored.reference)}]
    if audited.patient:
        entities.append(
            {
                "what": (link if host.link_envelopes else by_identifier)(audited.patient),
                "type": {"system": HL7_CODES + "audit-entity-type", "code": "1"},
                "role": {"system": HL7_CODES + "object-role", "code": "1"},
            }
        )
    return compact(
        {
            "resourceType": "AuditEvent",
            "meta": record_meta(audited.stored),
            "extension": [snapshot_extension(audited.stored, host.guide)],
            "type": {"system": HL7_CODES + "audit-event-type", "code": "rest"},
            "subtype": [host.guide.coding("proposal-event", kind)],
            "action": _ACTIONS[kind],
            "recorded": host.now(),
            "outcome": "0",
            "agent": [{"who": link(audited.reviewer), "requestor": True}],
            "source": {"observer": {"display": "fhir-proposals"}},
            "entity": entities,
        }
    )
