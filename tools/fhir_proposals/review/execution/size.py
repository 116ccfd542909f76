"""Find out, by a transaction that only reads, whether a server takes one as large as a commit."""

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.proposal.groups import select
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import UnsafeServer, unsafe_server
from fhir_proposals.review.execution.attempt import Approval, Replanned
from fhir_proposals.review.execution.obstacles import NO_TRANSACTIONS
from fhir_proposals.review.execution.transaction import record_entries
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.recording import new_task
from fhir_proposals.review.records.storage import StoredProposal
from fhir_proposals.store.errors import (
    Forbidden,
    NotFound,
    PartlyApplied,
    Rejected,
    ServerError,
    TooLarge,
)
from fhir_proposals.store.transactions import transaction_of

RECORDS_IN_A_COMMIT = 5
"""The most that a commit adds to the writes: a Provenance, three AuditEvents and the Task."""

_BYTES_TO_SPARE = 2000
"""For what is not known before the decision: further reviewers, and the record of a rebase."""
_SOME_ID = "0" * 36


def too_large(size: str, error: ServerError) -> UnsafeServer:
    """The error for a proposal that the server would not take in one transaction."""
    return unsafe_server(
        f"This proposal is too large for the server, which refused a test transaction of {size}. "
        f"Split it into several. {error}"
    )


def check_size(host: Host, review: Review) -> None:
    """Refuse a server that takes no transaction of as many entries and bytes as this needs."""
    patient, accepted = review.plan.patient, host.accepted
    if patient is None:
        return
    entries, length = len(review.plan.writes) + RECORDS_IN_A_COMMIT, bytes_in_commit(host, review)
    if entries <= accepted.entries and length <= accepted.bytes:
        return

    def refused(count: int, padded_to: int = 0) -> ServerError | None:
        reads = transaction_of(*[{"request": {"method": "GET", "url": patient}}] * count)
        try:
            host.with_retries(lambda: host.client.transaction(reads, padded_to=padded_to))
        except (Forbidden, NotFound, PartlyApplied, Rejected) as error:
            return error
        return None

    if error := refused(entries, length):
        # A small one tells a limit from a server that will not read in a transaction at all.
        if isinstance(error, TooLarge) or (small := refused(2)) is None:
            raise too_large(f"{entries} entries and {length:,} bytes", error)
        if small.unsupported:
            raise unsafe_server(NO_TRANSACTIONS)
    else:
        accepted.entries = max(accepted.entries, entries)
        accepted.bytes = max(accepted.bytes, length)


def bytes_in_commit(host: Host, review: Review) -> int:
    """About how long the transaction would be, if it were approved with each update as a PUT."""
    stored = StoredProposal(f"DocumentReference/{_SOME_ID}", "1", review.proposal, review.digest)
    task = new_task(host, review, stored, host.clock()).with_elements(id=_SOME_ID)
    verifiers = {f"Provenance/{_SOME_ID}": Reviewer(f"Practitioner/{_SOME_ID}")}
    approval = Approval(review, stored, select(review.plan), verifiers)
    writes = list(review.plan.writes)
    records = record_entries(host, approval, task, Replanned(review, writes), audited=True)
    sent = ({**entry.entry, "extension": None, "resource": entry.after} for entry in writes)
    return len(dumps(transaction_of(*sent, *records)).encode()) + _BYTES_TO_SPARE
