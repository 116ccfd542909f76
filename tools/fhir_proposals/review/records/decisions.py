"""Read, write and store decisions, and the parts that the audit trail shares with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.lookup import extensions, objects, text
from fhir_proposals.fhir.references import reference_to, references_in
from fhir_proposals.guide import Guide
from fhir_proposals.review.host import TRANSIENT, Host, Reviewer
from fhir_proposals.review.records.elements import (
    PAGE,
    code_in,
    compact,
    extension_value,
    inherited_labels,
    instant,
    link,
    pointed_at,
    qualification_coding,
    qualification_name,
    read_instant,
    record_token,
    search_url,
    value_in,
)
from fhir_proposals.review.records.storage import StoredProposal
from fhir_proposals.store.errors import Rejected

HL7_CODES = "http://terminology.hl7.org/CodeSystem/"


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
        activity = code_in(resource["activity"]["coding"], guide.system("proposal-activity"))
        reason = resource.get("reason", [{}])[0]
        groups = extensions(resource, guide.url("approved-group"))
        targets = list(references_in(resource["target"]))
        decided = read_instant(resource["recorded"])
        if decided is None or activity not in ("approve", "reject"):
            return None
        return Decision(
            reference=reference_to(resource),
            approved=activity == "approve",
            reviewer=str(agent["who"]["reference"]),
            qualifications=tuple(_qualifications(agent, guide)),
            on_behalf_of=pointed_at(agent, "onBehalfOf") or None,
            proposal=str(extension_value(snapshot, "proposal")),
            version=str(extension_value(snapshot, "version")),
            digest=str(extension_value(snapshot, "digest")),
            view=str(extension_value(resource, guide.url("view-hash"))),
            entries=frozenset(value_in(part) for g in groups for part in extensions(g, "entry")),
            task=next((target for target in targets if target.startswith("Task/")), None),
            shown=read_instant(resource.get("occurredPeriod", {}).get("start")),
            decided=decided,
            reason=code_in(reason.get("coding", []), guide.system("rejection-reason")),
            comment=str(reason.get("text", "")),
        )
    except (AttributeError, KeyError, IndexError, TypeError, ValueError):
        return None


def _qualifications(agent: Resource, guide: Guide) -> Iterator[str]:
    for role in objects(agent, "role"):
        coded = [qualification_name(coding, guide) for coding in objects(role, "coding")]
        yield from coded or [text(role, "text")]  # Release 0.1 wrote only the text.


def kind_of(resource: Resource, guide: Guide) -> str:
    """The guide's tag on a Provenance: `decision`, `execution`, or nothing."""
    return code_in(objects(resource.get("meta"), "tag"), guide.system("proposal-record"))


def decision_search(guide: Guide, **filters: str) -> str:
    """The search for decisions."""
    tag = record_token(guide, "decision")
    return search_url("Provenance", _tag=tag, _count=PAGE, **filters)


def read_decisions(resources: Iterable[Resource | None], guide: Guide) -> list[Decision]:
    """The well-formed decisions among some resources, oldest first."""
    # A server protects what carries the decision's tag, so nothing else is believed.
    tagged = {reference_to(r): r for r in resources if r and kind_of(r, guide) == "decision"}
    decisions = (read_decision(resource, guide) for resource in tagged.values())
    return sorted(filter(None, decisions), key=lambda decision: decision.decided)


def decision_record(
    host: Host,
    stored: StoredProposal,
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
            "meta": record_meta(stored, guide.coding("proposal-record", "decision")),
            "extension": [
                snapshot_extension(stored, guide),
                {"url": guide.url("view-hash"), "valueString": view},
                *group_extensions(groups or {}, guide),
                {"url": guide.url("risk-tier"), "valueCoding": guide.coding("risk-tier", risk)},
            ],
            "target": [link(target) for target in (stored.reference, task) if target],
            "occurredPeriod": period,
            "recorded": instant(decided),
            "policy": host.policy and [host.policy.canonical],
            "reason": rejection and [rejection],
            "activity": guide.concept("proposal-activity", "reject" if rejection else "approve"),
            "agent": [verifier_of(reviewer, guide)],
        }
    )


def record_meta(stored: StoredProposal, *tags: Resource) -> Resource:
    """The `meta` of a record about a proposal, which is no easier to read than the proposal."""
    return compact({"security": inherited_labels(stored.bundle), "tag": list(tags)})


def snapshot_extension(stored: StoredProposal, guide: Guide) -> Resource:
    """The extension that names one version of a proposal, with its digest."""
    parts = [
        {"url": "proposal", "valueUri": stored.reference},
        {"url": "version", "valueId": stored.version},
        {"url": "digest", "valueString": stored.digest},
    ]
    return {"url": guide.url("proposal-snapshot"), "extension": parts}


def group_extensions(groups: Groups, guide: Guide) -> list[Resource]:
    """An extension for each approved group."""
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


def agent_of(kind: str, who: Resource | None) -> Resource:
    """An agent of a Provenance, in one of HL7's participant types."""
    coding = {"system": HL7_CODES + "provenance-participant-type", "code": kind}
    return {"type": {"coding": [coding]}, "who": who}


def verifier_of(reviewer: Reviewer, guide: Guide) -> Resource:
    """A reviewer as the agent of a Provenance."""
    roles = (qualification_coding(name, guide) for name in reviewer.qualifications)
    return compact(
        {
            **agent_of("verifier", link(reviewer.reference)),
            "role": [{"coding": [coding]} for coding in roles],
            "onBehalfOf": link(reviewer.on_behalf_of),
        }
    )


def store_decision(host: Host, record: Resource, stored: StoredProposal, reviewer: Reviewer) -> str:
    """Store a decision once, even if a reply is lost."""
    sent = False

    def attempt() -> str:
        nonlocal sent
        if sent:
            search = decision_search(host.guide, target=stored.reference)
            for found in host.client.search(search):
                if all(same(found.get(k), record[k]) for k in ("recorded", "agent", "extension")):
                    return reference_to(found)
        try:
            return host.client.create(record).reference
        except TRANSIENT:
            sent = True
            raise

    try:
        return host.with_retries(attempt)
    except Rejected:
        if strangers := host.absent(filter(None, (reviewer.reference, reviewer.on_behalf_of))):
            raise CannotRun(
                f"There is no {strangers[0]} on this server, and it stores no decision by someone "
                "it does not know. Nothing was changed in the chart."
            ) from None
        raise
