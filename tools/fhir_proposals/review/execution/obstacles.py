"""What some writes need of a server, and the refusal for a server that lacks it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.references import references_in, split_version
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.words import listing
from fhir_proposals.review.errors import NO_PROVENANCE, unsafe_server
from fhir_proposals.review.execution.order import circle_in
from fhir_proposals.review.host import Host
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.errors import ServerError

NO_TRANSACTIONS = (
    "This server takes no transactions, so it cannot apply a proposal together with the records "
    "of its review. Keep those on a second server, with the option Separate records, and propose "
    "one write at a time."
)
NO_CIRCLES = (
    "This server takes no reference to a record that it has yet to create, and some of these new "
    "records refer to one another. Leave out one of those references, and add it by a second "
    "proposal."
)

_FOR_EVERY_PROPOSAL = {
    Ability.PINNED_PUT: "This server does not enforce version pins inside a transaction, so a "
    "proposal could run twice or overwrite someone's edit.",
    Ability.ATOMIC_TRANSACTIONS: "This server does not run transactions all or nothing: a test "
    "transaction failed and left some of its writes behind, or was answered as a success. Ask its "
    "administrator to turn on atomic transactions.",
    Ability.PROVENANCE: NO_PROVENANCE,
}
TESTED_FOR = {
    Ability.PINNED_DELETE: "refuses to delete a record that has been edited meanwhile",
    Ability.EXACT_DECIMALS: "keeps the precision of a decimal",
    Ability.EXACT_EXPONENTS: "keeps the exponent of a number",
    Ability.VERSIONED_REFERENCES: "keeps the version in a reference",
    Ability.CIRCULAR_REFERENCES: "can create records that refer to one another",
}
"""What a server does if it has an ability that some writes need."""
OPERATOR_CAN_PROBE = (
    "An operator can probe the server once, with `fhir-proposals probe`, and give the host the "
    "result."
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


def untested(entry: EntryPlan, abilities: Sequence[Ability]) -> str:
    """Why a write cannot go ahead, if nobody has tested these needs of it and this token cannot."""
    return (
        f"The change to {entry.target or f'the new {entry.type}'} is safe only if the server "
        f"{listing(TESTED_FOR[ability] for ability in abilities)}. Nobody has tested that, and "
        f"this token cannot. {OPERATOR_CAN_PROBE}"
    )


def check_known(host: Host, entries: Sequence[EntryPlan] = ()) -> None:
    """Refuse a server that is already known to lack something that these writes need."""
    for _, why in known_obstacles(host, entries):
        raise unsafe_server(why)


def known_obstacles(host: Host, entries: Sequence[EntryPlan]) -> Iterator[tuple[int | None, str]]:
    """What the server is known to lack for these writes, by entry. None is for all of them."""
    needs = [
        (None, _FOR_EVERY_PROPOSAL),
        *((entry.index, needs_of(entry)) for entry in entries),
        *((e.index, {Ability.CIRCULAR_REFERENCES: NO_CIRCLES}) for e in circle_in(entries)[:1]),
    ]
    for index, words in needs:
        yield from ((index, why) for need, why in words.items() if host.probed.get(need) is False)


def read_capabilities(host: Host) -> None:
    """Believe a server that lists what can be done with Provenance, and leaves out creating it."""
    if Ability.PROVENANCE in host.probed:
        return
    with suppress(ServerError):
        allowed = {
            text(interaction, "code")
            for rest in objects(host.client.capabilities(), "rest")
            for kind in objects(rest, "resource")
            if (rest.get("mode"), kind.get("type")) == ("server", "Provenance")
            for interaction in objects(kind, "interaction")
        }
        if allowed and "create" not in allowed:
            host.probed[Ability.PROVENANCE] = False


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
