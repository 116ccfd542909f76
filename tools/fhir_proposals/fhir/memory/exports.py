"""Take a chart's records out of the forms in which servers and generators export them."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.memory.messages import StoreError
from fhir_proposals.fhir.memory.rewriting import rewrite_links
from fhir_proposals.fhir.references import parse_reference, reference_elements, reference_to

_EXPORTS = ("collection", "searchset", "history")
_BULK_METADATA = ({"exportId", "eventId"}, {"transactionTime", "output"})
"""The keys of a line of a bulk export's log, and of its manifest."""


def is_bulk_metadata(value: Any) -> bool:
    """Whether this is a bulk export's manifest or a line of its log, which hold no record."""
    return isinstance(value, dict) and any(keys <= value.keys() for keys in _BULK_METADATA)


def records_in(resource: Resource, definitions: Definitions) -> Iterator[tuple[Resource, bool]]:
    """Each record that a resource is or holds, and whether it is only for a chart that lacks it.

    An export is unpacked, and so is a transaction that only loads data. Any other Bundle is a
    record itself.
    """
    if resource["resourceType"] == "OperationOutcome" and "id" not in resource:
        return
    if resource["resourceType"] == "Bundle" and (
        resource.get("type") in _EXPORTS or _loads_data(resource)
    ):
        yield from _unpacked(resource.get("entry", []), definitions)
    elif resource["resourceType"] != "Bundle" or "id" in resource:
        yield resource, False
    else:
        raise StoreError(
            400,
            f"Only a Bundle of type {' or '.join(_EXPORTS)} is unpacked, or a transaction of POSTs"
            " and PUTs that is not a proposal.",
        )


def _loads_data(bundle: Resource) -> bool:
    # A proposal describes itself in extensions, and what it would create is not in the chart.
    methods = {text(entry, "request", "method") for entry in objects(bundle, "entry")}
    return (
        bundle.get("type") in ("transaction", "batch")
        and methods <= {"POST", "PUT"}
        and "extension" not in member(bundle, "meta")
    )


def _unpacked(entries: object, definitions: Definitions) -> Iterator[tuple[Resource, bool]]:
    if not isinstance(entries, list):
        raise StoreError(400, "Bundle.entry must be a list.")
    records, names = [], {}
    for index, entry in enumerate(entries):
        if not (resource := member(entry, "resource")):
            # Passing over a history's deletion would bring the resource back to life.
            raise StoreError(400, f"Entry {index} holds no resource; a chart has no deletions.")
        if resource.get("resourceType") == "OperationOutcome":
            continue
        full_url = text(entry, "fullUrl")
        if "id" not in resource:
            named = parse_reference(text(entry, "request", "url")) or parse_reference(full_url)
            resource["id"] = named.id if named else full_url.rpartition(":")[2] or None
        if full_url.startswith("urn:"):
            names[full_url] = reference_to(resource)
        records.append((resource, bool(text(entry, "request", "ifNoneExist"))))
    for resource, is_conditional in records:
        if names:
            resource = rewrite_links(resource, lambda link, _: names.get(link, link), definitions)
        yield resource, is_conditional


def resolve_conditional_references(records: Sequence[Resource]) -> None:
    """Make each `Type?identifier=system|value` literal, in place, if it finds one record."""
    conditional = [
        element
        for record in records
        # A stored Bundle's references are its own affair.
        if record["resourceType"] != "Bundle"
        for element in reference_elements(record)
        if "?" in element["reference"]
    ]
    types = {element["reference"].partition("?")[0] for element in conditional}
    found: dict[str, set[str]] = {}
    for record in records:
        if (kind := record["resourceType"]) in types:
            for identifier in objects(record, "identifier"):
                system, value = text(identifier, "system"), text(identifier, "value")
                for token in (f"{system}|{value}", value):
                    found.setdefault(f"{kind}?identifier={token}", set()).add(reference_to(record))
    for element in conditional:
        if len(names := found.get(unquote(element["reference"]), set())) == 1:
            (element["reference"],) = names
