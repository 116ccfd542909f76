"""The records of who decided and what ran: decisions, the Provenance, and AuditEvents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extensions
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.guide import Guide
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.review.host import Host, Reviewer, instant, moment
from fhir_proposals.review.records import elements
from fhir_proposals.review.records.elements import compact, link

if TYPE_CHECKING:
    from fhir_proposals.proposal.model import EntryPlan
    from fhir_proposals.review.records.storage import Stored

_HL7 = "http://terminology.hl7.org/CodeSystem/"
_ACTIONS = {"execute": "E", "rebase": "U", "delete": "D"}
_MINOR_FAILURES = ("conflict", "invalid", "forbidden", "unsafe-store")

Groups = Mapping[str, Sequence[int]]
"""The indexes of each approved group's entries, by the group's name."""


@dataclass(frozen=True)
class Decision:
    """A stored decision. Anyone who can write a Provenance could have written it."""

    reference: str
    approved: bool
    reviewer: str
    qualifications: tuple[str, ...]
    on_behalf_of: str | None
    proposal: str
    version: str
    digest: str
    view: str
    entries: frozenset[int]
    task: str | None
    """None in synchronous review."""
    shown: datetime | None
    decided: datetime
    reason: str
    comment: str


def read_decision(resource: Resource, guide: Guide) -> Decision | None:
    """A Provenance as a decision, or None if it is not a well-formed one."""
    try:
        (agent,) = resource["agent"]
        (snapshot,) = extensions(resource, guide.url("proposal-snapshot"))
        activity = elements.code_in(
            resource["activity"]["coding"], guide.system("proposal-activity")
        )
        reason = resource.get("reason", [{}])[0]
        groups = extensions(resource, guide.url("approved-group"))
        targets = list(elements.references_in(resource["target"]))
        decided = moment(resource["recorded"])
        if decided is None or activity not in ("approve", "reject"):
            return None
        return Decision(
            reference=reference_to(resource),
            approved=activity == "approve",
            reviewer=str(agent["who"]["reference"]),
            qualifications=tuple(str(role.get("text")) for role in agent.get("role", [])),
            on_behalf_of=elements.pointed_at(agent, "onBehalfOf") or None,
            proposal=str(elements.extension_value(snapshot, "proposal")),
            version=str(elements.extension_value(snapshot, "version")),
            digest=str(elements.extension_value(snapshot, "digest")),
            view=str(elements.extension_value(resource, guide.url("view-hash"))),
            entries=frozenset(
                elements.value_in(part) for g in groups for part in extensions(g, "entry")
            ),
            task=next((target for target in targets if target.startswith("Task/")), None),
            shown=moment(resource.get("occurredPeriod", {}).get("start")),
            decided=decided,
            reason=elements.code_in(reason.get("coding", []), guide.system("rejection-reason")),
            comment=str(reason.get("text", "")),
        )
    except (AttributeError, KeyError, IndexError, TypeError, ValueError):
        return None


def kind_of(resource: Resource, guide: Guide) -> str:
    """The guide's tag on a Provenance: `decision`, `execution`, or nothing."""
    return elements.code_in(
        resource.get("meta", {}).get("tag", []), guide.system("proposal-record")
    )


def executed(resource: Resource, guide: Guide) -> str | None:
    """The stored proposal whose writes this is the Provenance of, if it is one."""
    snapshots = extensions(resource, guide.url("proposal-snapshot"))
    if not snapshots or kind_of(resource, guide) != "execution":
        return None
    return str(elements.extension_value(snapshots[0], "proposal"))


def decision_search(guide: Guide, **filters: str) -> str:
    """The search for decisions."""
    tag = elements.record_token(guide, "decision")
    return elements.query("Provenance", _tag=tag, _count=elements.PAGE, **filters)


def read_decisions(resources: Iterable[Resource | None], guide: Guide) -> list[Decision]:
    """The well-formed decisions among some resources, oldest first."""
    decisions = (read_decision(resource, guide) for resource in resources if resource)
    return sorted(filter(None, decisions), key=lambda decision: decision.decided)


def decisions_on(host: Host, target: str) -> list[Decision]:
    """The decisions on a stored proposal or a Task, oldest first."""
    found = host.client.search(decision_search(host.guide, target=target))
    return read_decisions(found, host.guide)


def decision_record(
    host: Host,
    stored: "Stored",
    reviewer: Reviewer,
    *,
    task: str | None,
    view: str,
    risk: str,
    shown_at: datetime | None,
    groups: Groups | None = None,
    rejection: Resource | None = None,
) -> Resource:
    """An approval of `groups`, or a rejection for a reason."""
    guide, decided = host.guide, host.clock()
    period = shown_at and {"start": instant(min(shown_at, decided)), "end": instant(decided)}
    return compact(
        {
            "resourceType": "Provenance",
            "meta": _meta(stored, guide.coding("proposal-record", "decision")),
            "extension": [
                _snapshot(stored, guide),
                {"url": guide.url("view-hash"), "valueString": view},
                *_groups(groups or {}, guide),
                {"url": guide.url("risk-tier"), "valueCoding": guide.coding("risk-tier", risk)},
            ],
            "target": [link(target) for target in (stored.reference, task) if target],
            "occurredPeriod": period,
            "recorded": instant(decided),
            "reason": rejection and [rejection],
            "activity": guide.concept("proposal-activity", "reject" if rejection else "approve"),
            "agent": [_verifier(reviewer)],
        }
    )


def provenance_record(
    host: Host,
    stored: "Stored",
    *,
    entries: Sequence["EntryPlan"],
    groups: Groups,
    authors: Sequence[str],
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
            "what": elements.naming(f"{entry.target}/_history/{entry.current_version}"),
        }
        for entry in entries
        if entry.target
    ]
    sources = [{"role": "source", "what": link(item)} for item in (stored.reference, *verifiers)]
    whos = list(host.authors(authors).values())
    by_ai = {**AI_ASSERTED, "version": "4.0.0"}
    return compact(
        {
            "resourceType": "Provenance",
            "meta": _meta(stored, guide.coding("proposal-record", "execution")),
            "extension": [_snapshot(stored, guide), *_groups(groups, guide)],
            "target": targets or [link(stored.reference)],
            "recorded": host.now(),
            "reason": [{"coding": [by_ai]}] if elements.is_by_ai(stored.bundle) else None,
            "activity": guide.concept("proposal-activity", "apply"),
            "agent": [
                *(_agent("author", who) for who in whos or [{"display": "Not stated"}]),
                *map(_verifier, verifiers.values()),
            ],
            "entity": sources + earlier,
        }
    )


def attempt_event(host: Host, stored: "Stored", who: str, result: str) -> Resource:
    """The AuditEvent of one attempt. `result` is a code of `execution-result`."""
    guide = host.guide
    event = _event(host, stored, who, "execute")
    coding = guide.coding("execution-result", result)
    event["extension"].append({"url": guide.url("execution-result"), "valueCoding": coding})
    if result not in ("applied", "replayed"):
        event["outcome"] = "4" if result in _MINOR_FAILURES else "8"
    return {**event, "outcomeDesc": coding["display"]}


def target_event(
    host: Host, stored: "Stored", who: str, kind: str, entries: Sequence["EntryPlan"]
) -> Resource:
    """The AuditEvent of the rebases, or of the deletions, in one execution."""
    event = _event(host, stored, who, kind)
    for entry in entries:
        versions = {"pinned-version": entry.pinned_version}
        if kind == "rebase":
            versions["rebased-version"] = entry.current_version
        details = [{"type": name, "valueString": value} for name, value in versions.items()]
        event["entity"].append({"what": elements.naming(entry.target), "detail": details})
    return event


def _event(host: Host, stored: "Stored", who: str, kind: str) -> Resource:
    return compact(
        {
            "resourceType": "AuditEvent",
            "meta": _meta(stored),
            "extension": [_snapshot(stored, host.guide)],
            "type": {"system": _HL7 + "audit-event-type", "code": "rest"},
            "subtype": [host.guide.coding("proposal-event", kind)],
            "action": _ACTIONS[kind],
            "recorded": host.now(),
            "outcome": "0",
            "agent": [{"who": link(who), "requestor": True}],
            "source": {"observer": {"display": "fhir-proposals"}},
            "entity": [{"what": link(stored.reference)}],
        }
    )


def _meta(stored: "Stored", *tags: Resource) -> Resource:
    return compact({"security": elements.inherited_labels(stored.bundle), "tag": list(tags)})


def _snapshot(stored: "Stored", guide: Guide) -> Resource:
    parts = [
        {"url": "proposal", "valueUri": stored.reference},
        {"url": "version", "valueId": stored.version},
        {"url": "digest", "valueString": stored.digest},
    ]
    return {"url": guide.url("proposal-snapshot"), "extension": parts}


def _groups(groups: Groups, guide: Guide) -> list[Resource]:
    return [
        {
            "url": guide.url("approved-group"),
            "extension": [
                {"url": "name", "valueString": name},
                *({"url": "entry", "valueUnsignedInt": index} for index in indexes),
            ],
        }
        for name, indexes in groups.items()
    ]


def _agent(kind: str, who: Resource | None) -> Resource:
    coding = {"system": _HL7 + "provenance-participant-type", "code": kind}
    return {"type": {"coding": [coding]}, "who": who}


def _verifier(reviewer: Reviewer) -> Resource:
    return compact(
        {
            **_agent("verifier", link(reviewer.reference)),
            "role": [{"text": name} for name in reviewer.qualifications],
            "onBehalfOf": link(reviewer.on_behalf_of),
        }
    )
