"""Build the one transaction that commits an approval."""

from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import versioned
from fhir_proposals.fhir.versions import etag
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.review.execution.attempt import Approval, Replanned
from fhir_proposals.review.execution.audit import execution_records
from fhir_proposals.review.execution.writes import clinical_entries
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.task import AUDIT_ON_TASK, ReviewTask
from fhir_proposals.store.transactions import create_entry, transaction_of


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
    return [Issue("information", AUDIT_ON_TASK, fact, code="informational") for fact in facts]
