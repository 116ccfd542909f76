"""What a server has been seen to do, and the file in which an operator keeps that."""

from collections.abc import Callable, Mapping
from enum import StrEnum

from fhir_proposals.fhir.documents import Source, display_name, read_bytes
from fhir_proposals.fhir.errors import CannotRun, ParseError
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.fhir.lookup import member, text
from fhir_proposals.store import probe
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.scratch import Scratch


class Ability(StrEnum):
    """Something that a probe establishes about a server."""

    INERT_STORAGE = "stores-bundles-without-running-them"
    ATOMIC_TRANSACTIONS = "atomic-transactions"
    PINNED_PUT = "pinned-put"
    PINNED_PATCH = "pinned-patch"
    PINNED_DELETE = "pinned-delete"
    JSON_PATCH = "json-patch"
    EXACT_DECIMALS = "exact-decimals"
    EXACT_EXPONENTS = "exact-exponents"
    EXACT_DECIMALS_IN_JSON_PATCH = "exact-decimals-in-json-patch"
    VERSIONED_REFERENCES = "versioned-references"
    NEW_IDS_IN_JSON_PATCH = "new-ids-in-json-patch"
    CIRCULAR_REFERENCES = "circular-references"
    PROVENANCE = "provenance"
    AUDIT_EVENTS = "audit-events"


SCRATCH_PROBES: Mapping[Ability, Callable[[Scratch], bool]] = {
    Ability.INERT_STORAGE: probe.stores_inertly,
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
    Ability.CIRCULAR_REFERENCES: probe.links_in_a_circle,
}
"""How each is established by someone who may write Basic records."""


def probe_server(client: FhirClient) -> str:
    """Try a server on Basic records, which are deleted again. Gives the text of a probe file."""
    with Scratch(client) as scratch:
        found = {ability.value: run(scratch) for ability, run in SCRATCH_PROBES.items()}
    return dumps({"server": client.base_url, "abilities": found}, indent=2) + "\n"


def read_abilities(path: Source, base_url: str) -> dict[Ability, bool]:
    """What a probe file says. Raises `CannotRun` unless it is about this server."""
    name = display_name(path)
    try:
        written = loads(read_bytes(path))
    except ParseError as error:
        raise CannotRun(f"{name}: {error}") from None
    found = member(written, "abilities")
    if not found or not all(k in set(Ability) and type(v) is bool for k, v in found.items()):
        raise CannotRun(f"{name} is not the output of a probe of a server.")
    if text(written, "server") != base_url:
        raise CannotRun(f"{name} is about {text(written, 'server')}, and not {base_url}.")
    return {Ability(key): value for key, value in found.items()}
