"""Read, write and store decisions, and the parts that the audit trail shares with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, extensions, objects, text
from fhir_proposals.fhir.references import reference_to, references_in
from fhir_proposals.guide import Guide
from fhir_proposals.review.errors import NO_PROVENANCE, unsafe_server
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.elements import (
    PAGE,
    code_in,
    compact,
    extension_value,
    inherited_labels,
    link,
    pointed_at,
    qualification_name,
    read_instant,
    record_token,
    search_url,
)
from fhir_proposals.review.records.fingerprints import (
    EVIDENCE,
    Fingerprint,
    read_fingerprint,
)
from fhir_proposals.review.records.storage import StoredProposal
from fhir_proposals.store.errors import NotFound, Rejected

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
    """None in a synchronous review of release 0.1."""
    shown: datetime | None
    decided: datetime
    reason: str
    comment: str
    plan_digest: str
    """Empty in a decision of release 0.1."""
    grounds: Fingerprint
    stored_at: datetime
    """By the server's clock."""


def _read_decision(host: Host, resource: Resource) -> Decision | None:
    guide = host.guide

    def local(reference: object) -> str:
        return host.local(str(reference)) or str(reference)

    try:
        (agent,) = resource["agent"]
        (snapshot,) = extensions(resource, guide.url("proposal-snapshot"))
        activity = code_in(resource["activity"]["coding"], guide.system("proposal-activity"))
        reasons = [c for reason in objects(resource, "reason") for c in objects(reason, "coding")]
        roles = [coding for role in objects(agent, "role") for coding in objects(role, "coding")]
        groups = extensions(resource, guide.url("approved-group"))
        targets = map(local, references_in(resource["target"]))
        principal = pointed_at(agent, "onBehalfOf")
        decided = read_instant(resource["recorded"])
        if decided is None or activity not in ("approve", "reject"):
            return None
        return Decision(
            reference=reference_to(resource),
            approved=activity == "approve",
            reviewer=local(agent["who"]["reference"]),
            qualifications=tuple(qualification_name(role, guide) for role in roles),
            on_behalf_of=local(principal) if principal else None,
            proposal=local(extension_value(snapshot, "proposal")),
            version=str(extension_value(snapshot, "version")),
            digest=str(extension_value(snapshot, "digest")),
            view=str(extension_value(resource, guide.url("view-hash"))),
            entries=frozenset(int(i) for group in groups for i in extension_values(group, "entry")),
            task=next((target for target in targets if target.startswith("Task/")), None),
            shown=read_instant(text(resource, "occurredPeriod", "start")),
            decided=decided,
            reason=code_in(reasons, guide.system("rejection-reason")),
            comment=" ".join(filter(None, (text(r, "text") for r in objects(resource, "reason")))),
            plan_digest=str(extension_value(resource, guide.url("plan-digest")) or ""),
            grounds=read_fingerprint(resource, guide) or {EVIDENCE: {}},
            stored_at=read_instant(text(resource, "meta", "lastUpdated")) or decided,
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        return None


def kind_of(resource: Resource, guide: Guide) -> str:
    """The guide's tag on a Provenance: `decision`, `execution`, or nothing."""
    return code_in(objects(resource.get("meta"), "tag"), guide.system("proposal-record"))


def decision_search(guide: Guide, **filters: str) -> str:
    """The search for decisions."""
    tag = record_token(guide, "decision")
    return search_url("Provenance", _tag=tag, _count=PAGE, **filters)


def read_decisions(host: Host, resources: Iterable[Resource | None]) -> list[Decision]:
    """The well-formed decisions among some resources, oldest first."""
    # A server protects what carries the decision's tag, so nothing else is believed.
    tagged = {reference_to(r): r for r in resources if r and kind_of(r, host.guide) == "decision"}
    decisions = (_read_decision(host, resource) for resource in tagged.values())
    return sorted(filter(None, decisions), key=lambda d: (d.decided, d.stored_at))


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
    roles = (guide.qualification(name) for name in reviewer.qualifications)
    return compact(
        {
            **agent_of("verifier", link(reviewer.reference)),
            "role": [{"coding": [coding]} for coding in roles],
            "onBehalfOf": link(reviewer.on_behalf_of),
        }
    )


def store_decision(host: Host, record: Resource, reviewer: Reviewer) -> str:
    """Store a decision once, even if a reply is lost. It is never updated."""
    (ours,) = read_decisions(host, [record])
    sent = False

    def attempt() -> str:
        nonlocal sent
        search = decision_search(host.guide, target=ours.task or "")
        for found in read_decisions(host, host.client.search(search) if sent else ()):
            if replace(found, reference=ours.reference, stored_at=ours.stored_at) == ours:
                return found.reference
        sent = True
        return host.client.create(host.for_store(record)).reference

    try:
        return host.with_retries(attempt)
    except (NotFound, Rejected) as error:
        if error.unsupported:
            raise unsafe_server(NO_PROVENANCE) from None
        if host.chart_server:
            raise
        if strangers := host.absent(filter(None, (reviewer.reference, reviewer.on_behalf_of))):
            raise CannotRun(
                f"There is no {strangers[0]} on this server, and it stores no decision by someone "
                "it does not know. Nothing was changed in the chart."
            ) from None
        raise
