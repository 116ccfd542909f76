"""Turn approved entries into requests that this server has been seen to handle safely."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import json_patch_binary
from fhir_proposals.fhir.patch import diff, to_json_patch
from fhir_proposals.fhir.references import references_in, split_version
from fhir_proposals.fhir.versions import etag, is_partial
from fhir_proposals.proposal.groups import Selection
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.errors import NotAllowed, UnsafeServer
from fhir_proposals.review.host import Ability, Host
from fhir_proposals.review.records.elements import compact, without_version
from fhir_proposals.store import probe
from fhir_proposals.store.errors import Forbidden

_PROBES: dict[Ability, Callable[[probe.Scratch], bool]] = {
    Ability.ATOMIC_TRANSACTIONS: probe.is_atomic,
    Ability.PINNED_PUT: lambda scratch: probe.honours_pin(scratch, "PUT"),
    Ability.PINNED_PATCH: lambda scratch: probe.honours_pin(scratch, "PATCH"),
    Ability.PINNED_DELETE: lambda scratch: probe.honours_pin(scratch, "DELETE"),
    Ability.JSON_PATCH: probe.applies_json_patch,
    Ability.EXACT_DECIMALS: probe.keeps_decimals,
    Ability.EXACT_EXPONENTS: probe.keeps_exponents,
    Ability.EXACT_DECIMALS_IN_JSON_PATCH: probe.json_patch_keeps_decimals,
    Ability.VERSIONED_REFERENCES: probe.keeps_versioned_references,
    Ability.NEW_IDS_IN_JSON_PATCH: probe.rewrites_uuid_in_json_patch,
}


_Holds = Callable[[Ability], bool]


def clinical_entries(host: Host, entries: Sequence[EntryPlan]) -> list[Resource]:
    """One entry of a transaction for each of `entries`, which must all be writes.

    The server is probed, once for each host, for what these writes rely on. Raises `UnsafeServer`.
    """

    def attempt() -> list[Resource]:
        with probe.Scratch(host.client) as scratch:

            def holds(ability: Ability) -> bool:
                if ability not in host.probed:
                    host.probed[ability] = _PROBES[ability](scratch)
                return host.probed[ability]

            _check_transactions(holds)
            return [_entry(host, entry, holds) for entry in entries]

    return host.with_retries(attempt)


def _refuse(why: str) -> UnsafeServer:
    return UnsafeServer(f"{why}\nNothing was changed in the chart.")


def _check_transactions(holds: _Holds) -> None:
    if not holds(Ability.PINNED_PUT):
        raise _refuse(
            "This server does not enforce version pins inside a transaction, so a proposal could "
            "run twice or overwrite someone's edit."
        )
    if not holds(Ability.ATOMIC_TRANSACTIONS):
        raise _refuse(
            "This server does not run transactions all or nothing: a test transaction failed and "
            "left some of its writes behind. Ask its administrator to turn on atomic transactions."
        )


def _entry(host: Host, entry: EntryPlan, holds: _Holds) -> Resource:
    if entry.method == "POST":
        assert entry.after is not None
        _check_fidelity(entry, holds)
        asked = entry.entry["request"]
        request = {"method": "POST", "url": entry.type, "ifNoneExist": asked.get("ifNoneExist")}
        resource = {key: item for key, item in entry.after.items() if key != "id"}
        return {
            "fullUrl": entry.full_url,
            "resource": without_version(resource),
            "request": compact(request),
        }
    if not entry.current_version:
        raise _refuse(f"This server gives no version for {entry.target}, so it cannot be pinned.")
    request = {"method": entry.method, "url": entry.target, "ifMatch": etag(entry.current_version)}
    if entry.method == "DELETE":
        if not holds(Ability.PINNED_DELETE):
            raise _refuse(
                f"This server ignores the version pin on a DELETE, so deleting {entry.target} "
                "could destroy an edit that nobody reviewed. Propose a change of its status "
                "instead, for example to entered-in-error."
            )
        return {"request": request}
    _check_fidelity(entry, holds)
    resource, method = _update(host, entry, holds)
    return {"resource": resource, "request": {**request, "method": method}}


def _update(host: Host, entry: EntryPlan, holds: _Holds) -> tuple[Resource, str]:
    """The resolved patch: as JSON Patch where that is exact, and otherwise as a PUT."""
    before, after = entry.before, entry.after
    assert before is not None
    assert after is not None
    links_to_creates = any(link.startswith("urn:uuid:") for link in references_in(after))
    can_patch = (
        holds(Ability.JSON_PATCH)
        and holds(Ability.PINNED_PATCH)
        and (not any(True for _ in _decimals(after)) or holds(Ability.EXACT_DECIMALS_IN_JSON_PATCH))
        and (not links_to_creates or holds(Ability.NEW_IDS_IN_JSON_PATCH))
    )
    incomplete = is_partial(before)
    if can_patch:
        operations = to_json_patch(before, diff(before, after, host.definitions), host.definitions)
        touched = dict.fromkeys(
            operation[key].split("/")[1]
            for operation in operations
            for key in ("from", "path")
            if key in operation
        )
        if not incomplete:
            return json_patch_binary(operations), "PATCH"
        # What is hidden could shift an index or be overwritten. So the server must first find
        # that each element to be changed is all there.
        if all(name in before for name in touched):
            tests = [{"op": "test", "path": f"/{name}", "value": before[name]} for name in touched]
            return json_patch_binary(tests + operations), "PATCH"
    if incomplete:
        raise _refuse(
            f"The server showed you only part of {entry.target}, so this change could erase what "
            "is hidden. Someone who can read all of it must approve this."
        )
    return without_version(after), "PUT"


def _check_fidelity(entry: EntryPlan, holds: _Holds) -> None:
    what = entry.target or f"the new {entry.type}"
    fragile = next((text for text in map(str, _decimals(entry.after)) if _is_fragile(text)), None)
    if fragile and not holds(Ability.EXACT_DECIMALS):
        raise _refuse(
            f"This server drops a decimal's precision, so it would not keep {fragile} in {what} "
            "as the reviewer saw it."
        )
    rounded = next(filter(_has_unwritten_zeros, _decimals(entry.after)), None)
    if rounded is not None and not holds(Ability.EXACT_EXPONENTS):
        raise _refuse(
            f"This server spells out an exponent, so {rounded} in {what} would become more precise "
            "than the reviewer saw it. Propose the number without an exponent."
        )
    versioned = any(split_version(link)[1] for link in references_in(entry.after))
    if versioned and not holds(Ability.VERSIONED_REFERENCES):
        raise _refuse(
            f"This server strips the version from references, and {what} holds one. Propose a "
            "reference without a version."
        )


def _is_fragile(decimal: str) -> bool:
    """Whether a trip through a binary float would change how a decimal is written."""
    return decimal.endswith("0") or repr(float(decimal)) != decimal


def _has_unwritten_zeros(decimal: Decimal | float) -> bool:
    """As 1.2e6 has, and 1e-5 and 1.25e1 have not."""
    return int(Decimal(str(decimal)).as_tuple().exponent) > 0


def _decimals(value: Any) -> Iterator[Decimal | float]:
    if isinstance(value, Decimal | float):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _decimals(item)


def check_server(host: Host, chosen: Selection) -> None:
    """Probe the server, and refuse one that could not apply these entries safely."""
    try:
        clinical_entries(host, [entry for entry in chosen.entries if entry.outcome.writes])
    except Forbidden as error:
        raise NotAllowed(
            "This token may not write the Basic records with which the server is tested before "
            f"any change, so it cannot approve. Nothing was changed in the chart.\n{error}"
        ) from None
