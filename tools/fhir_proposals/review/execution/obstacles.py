"""What some writes need of a server, and the refusal for a server that lacks it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.references import references_in, split_version
from fhir_proposals.proposal.model import EntryPlan, Plan
from fhir_proposals.review.errors import UnsafeServer
from fhir_proposals.review.host import Host
from fhir_proposals.review.separate.limits import chart_obstacles
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.errors import Forbidden, NotFound, PartlyApplied, Rejected, ServerError
from fhir_proposals.store.transactions import transaction_of

NO_TRANSACTIONS = (
    "This server takes no transactions, so it cannot apply a proposal together with the records "
    "of its review. Keep those on a second server, with the option Separate records, and propose "
    "one write at a time."
)
RECORDS_IN_A_COMMIT = 5
"""The most that a commit adds to the writes: a Provenance, three AuditEvents and the Task."""

_FOR_EVERY_PROPOSAL = {
    Ability.PINNED_PUT: "This server does not enforce version pins inside a transaction, so a "
    "proposal could run twice or overwrite someone's edit.",
    Ability.ATOMIC_TRANSACTIONS: "This server does not run transactions all or nothing: a test "
    "transaction failed and left some of its writes behind, or was answered as a success. Ask its "
    "administrator to turn on atomic transactions.",
}


def refusal(why: str) -> UnsafeServer:
    """The error for a server that cannot be trusted with some writes."""
    return UnsafeServer(f"{why}\nNothing was changed in the chart.")


def too_large(size: str, error: ServerError) -> UnsafeServer:
    """The error for a proposal that the server would not take in one transaction."""
    return refusal(
        f"This proposal is too large for the server, which refused a test transaction of {size}. "
        f"Split it into several. {error}"
    )


def needs_of(entry: EntryPlan) -> dict[Ability, str]:
    """What one write relies on, each with what to say if the server lacks it."""
    what, needs = entry.target or f"the new {entry.type}", {}
    if entry.method == "DELETE":
        needs[Ability.PINNED_DELETE] = (
            f"This server ignores the version pin on a DELETE, so deleting {what} could destroy "
            "an edit that nobody reviewed. Propose a change of its status instead, for example to "
            "entered-in-error."
        )
    decimals = list(decimals_in(entry.after))
    if fragile := next(filter(_is_fragile, map(str, decimals)), None):
        needs[Ability.EXACT_DECIMALS] = (
            f"This server drops a decimal's precision, so it would not keep {fragile} in {what} "
            "as the reviewer saw it."
        )
    if (rounded := next(filter(_has_unwritten_zeros, decimals), None)) is not None:
        needs[Ability.EXACT_EXPONENTS] = (
            f"This server spells out an exponent, so {rounded} in {what} would become more precise "
            "than the reviewer saw it. Propose the number without an exponent."
        )
    if any(split_version(link)[1] for link in references_in(entry.after)):
        needs[Ability.VERSIONED_REFERENCES] = (
            f"This server strips the version from references, and {what} holds one. Propose a "
            "reference without a version."
        )
    return needs


def check_known(host: Host, entries: Sequence[EntryPlan] = ()) -> None:
    """Refuse a server that is already known to lack something that these writes need."""
    for _, why in _known_obstacles(host, entries):
        raise refusal(why)


def obstacles(host: Host, plan: Plan) -> Iterator[tuple[int | None, str]]:
    """Why the server could not apply a plan, by entry, as far as can be told without writing."""
    if host.chart_server:
        yield from ((None, str(error)) for error in chart_obstacles(host, plan.writes))
        return
    yield from _known_obstacles(host, plan.writes)
    try:
        check_size(host, len(plan.writes), plan.patient)
    except UnsafeServer as error:
        yield None, str(error).partition("\n")[0]


def _known_obstacles(host: Host, entries: Sequence[EntryPlan]) -> Iterator[tuple[int | None, str]]:
    for index, needs in ((None, _FOR_EVERY_PROPOSAL), *((e.index, needs_of(e)) for e in entries)):
        yield from ((index, why) for need, why in needs.items() if host.probed.get(need) is False)


def check_size(host: Host, writes: int, patient: str | None) -> None:
    """Refuse a server that takes no transaction with this many writes. The test only reads."""
    size = writes + RECORDS_IN_A_COMMIT
    if patient is None or size <= host.accepted.entries:
        return

    def refused(count: int) -> ServerError | None:
        reads = transaction_of(*[{"request": {"method": "GET", "url": patient}}] * count)
        try:
            host.with_retries(lambda: host.client.transaction(reads))
        except (Forbidden, NotFound, PartlyApplied, Rejected) as error:
            return error
        return None

    if error := refused(size):
        # A small one tells a limit from a server that will not read in a transaction at all.
        if (small := refused(2)) is None:
            raise too_large(f"{size} entries", error)
        if small.status in (404, 405, 501) and not isinstance(small, PartlyApplied):
            raise refusal(NO_TRANSACTIONS)
    else:
        host.accepted.entries = size


def decimals_in(value: Any) -> Iterator[Decimal | float]:
    """Each decimal in a JSON value."""
    if isinstance(value, Decimal | float):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from decimals_in(item)


def _is_fragile(decimal: str) -> bool:
    """Whether a trip through a binary float would change how a decimal is written."""
    return decimal.endswith("0") or repr(float(decimal)) != decimal


def _has_unwritten_zeros(decimal: Decimal | float) -> bool:
    """As 1.2e6 has, and 1e-5 and 1.25e1 have not."""
    return int(Decimal(str(decimal)).as_tuple().exponent) > 0
