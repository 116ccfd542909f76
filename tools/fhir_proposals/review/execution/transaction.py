"""Build the one transaction that commits an approval."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import references_in, versioned
from fhir_proposals.fhir.versions import etag
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.execution.attempt import Approval, Replanned
from fhir_proposals.review.execution.writes import clinical_entries
from fhir_proposals.review.host import Host
from fhir_proposals.review.recording import entries_by_group
from fhir_proposals.review.records.audit import (
    Participants,
    attempt_event,
    provenance_record,
    target_event,
)
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.store.transactions import transaction_of

AUDIT_ON_TASK = "audit-on-task"


def in_sending_order(entries: Sequence[EntryPlan]) -> list[EntryPlan]:
    """Creates, updates, then deletes, none referring forwards: some servers run them as listed."""
    creates = {entry.full_url: entry for entry in entries if entry.method == "POST"}
    needs = {url: [r for r in references_in(e.after) if r in creates] for url, e in creates.items()}
    order = list(creates)
    with suppress(CycleError):
        order = list(TopologicalSorter(needs).static_order())
    others = (
        entry for method in ("PATCH", "DELETE") for entry in entries if entry.method == method
    )
    return [*(creates[url] for url in order), *others]


def build_transaction(
    host: Host,
    approval: Approval,
    task: ReviewTask,
    now: Replanned,
    *,
    audited: bool,
    conditional: bool,
) -> Resource:
    """The clinical writes, the Provenance, the AuditEvents and the pinned Task, in that order."""
    writes = clinical_entries(host, now.entries)
    for write in () if conditional else writes:
        write["request"].pop("ifNoneExist", None)
    done = committed_task(approval, task)
    if not audited:
        done = done.with_contained("outcome", to_outcome(audit_facts(approval, now)))
    return transaction_of(*writes, *record_entries(host, approval, done, now, audited=audited))


def record_entries(
    host: Host, approval: Approval, done: ReviewTask, now: Replanned, *, audited: bool
) -> list[Resource]:
    """The entries that store the Provenance and the AuditEvents, and make the Task `done`."""
    review, chart = approval.review, now.review.chart
    entries = sorted(now.entries, key=lambda entry: entry.index)
    authors = list(host.authors(review.authors, chart).values())
    people = Participants(authors, done.editors, approval.verifiers, chart.read)
    groups = entries_by_group(review, approval.chosen)
    records = [provenance_record(host, approval.stored, entries, groups, people)]
    if audited:
        records.append(attempt_event(host, approval.audited, "applied"))
        for kind, outcome in (("rebase", Outcome.REBASE), ("delete", Outcome.DELETE)):
            if concerned := [entry for entry in entries if entry.outcome is outcome]:
                records.append(target_event(host, approval.audited, kind, concerned))
    creates = [_create(host.for_store(record)) for record in records]
    commit = {
        "fullUrl": f"{host.client.base_url}/{done.reference}",
        "resource": done.with_outputs("provenance", [creates[0]["fullUrl"]]).body(host.now()),
        "request": {"method": "PUT", "url": done.reference, "ifMatch": etag(done.version)},
    }
    return [*creates, commit]


def audit_facts(approval: Approval, now: Replanned) -> list[Issue]:
    """What the AuditEvents would have said, for the Task of a server that refuses them."""
    stored, _, reviewer = approval.audited
    facts = [
        "This server refuses AuditEvents, so their facts are kept on the Task. "
        f"{reviewer} executed {versioned(stored.reference, stored.version)}."
    ]
    for entry in now.entries:
        if entry.outcome is Outcome.DELETE:
            facts.append(f"{entry.target} was deleted at version {entry.pinned_version}.")
        elif entry.outcome is Outcome.REBASE:
            versions = f"from version {entry.pinned_version} to version {entry.current_version}"
            facts.append(f"The change to {entry.target} was rebased {versions}.")
    return [Issue("warning", AUDIT_ON_TASK, fact, code="informational") for fact in facts]


def committed_task(approval: Approval, task: ReviewTask) -> ReviewTask:
    """The Task as the transaction leaves it."""
    partial = approval.chosen.partial
    return task.moved(ProposalState.PARTIALLY_APPLIED if partial else ProposalState.APPLIED)


def _create(resource: Resource) -> Resource:
    request = {"method": "POST", "url": resource["resourceType"]}
    return {"fullUrl": uuid.uuid4().urn, "resource": resource, "request": request}
