"""Build the one transaction that commits an approval."""

from collections.abc import Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import references_in, versioned
from fhir_proposals.fhir.versions import etag
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.execution.attempt import Approval, Replanned
from fhir_proposals.review.execution.audit import execution_records
from fhir_proposals.review.execution.writes import clinical_entries
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.store.transactions import create_entry, transaction_of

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
    done = task.moved(approval.applied_state)
    if not audited:
        done = done.with_contained("outcome", to_outcome(audit_facts(approval, now)))
    return transaction_of(*writes, *record_entries(host, approval, done, now, audited=audited))


def record_entries(
    host: Host, approval: Approval, done: ReviewTask, now: Replanned, *, audited: bool
) -> list[Resource]:
    """The entries that store the Provenance and the AuditEvents, and make the Task `done`."""
    records = map(host.for_store, execution_records(host, approval, done, now, audited=audited))
    creates = [create_entry(record) for record in records]
    commit = {
        "fullUrl": f"{host.client.base_url}/{done.reference}",
        "resource": done.with_outputs("provenance", [creates[0]["fullUrl"]]).body(host.now()),
        "request": {"method": "PUT", "url": done.reference, "ifMatch": etag(done.version)},
    }
    return [*creates, commit]


def audit_facts(approval: Approval, now: Replanned) -> list[Issue]:
    """What the AuditEvents would have said, for the Task of a server that refuses them."""
    proposal = versioned(approval.stored.reference, approval.stored.version)
    facts = [
        "This server refuses AuditEvents, so their facts are kept on the Task. "
        f"{approval.reviewer} executed {proposal}."
    ]
    for entry in now.entries:
        if entry.outcome is Outcome.DELETE:
            facts.append(f"{entry.target} was deleted at version {entry.pinned_version}.")
        elif entry.outcome is Outcome.REBASE:
            versions = f"from version {entry.pinned_version} to version {entry.current_version}"
            facts.append(f"The change to {entry.target} was rebased {versions}.")
    return [Issue("warning", AUDIT_ON_TASK, fact, code="informational") for fact in facts]
