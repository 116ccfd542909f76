"""Refuse a value whose JSON is not of its type, which would make the resource unreadable.

This is far less than validation: cardinality, bindings and invariants belong to the result.
"""

from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES
from fhir_proposals.fhir.jsonio import Pointer
from fhir_proposals.fhir.patch.parts import Content, primitive_fault, value_error
from fhir_proposals.fhir.spelling import did_you_mean


def check_form(content: Content, definitions: Definitions) -> None:
    """Check a value's JSON against its type. Raises `PatchError` at the first fault."""
    for each in content.with_nested():
        if not each.nested and (each.value is not None or each.extra is None):
            _check(each.value, each.type, each.pointer, definitions)
        if each.extra is not None:
            _check(each.extra, "Element", each.pointer, definitions)


def _check(value: Any, type_name: str, pointer: Pointer, definitions: Definitions) -> None:
    if type_name in PRIMITIVES:
        if fault := primitive_fault(type_name, value):
            raise value_error(pointer, fault)
        return
    if not isinstance(value, dict) or not value:
        raise value_error(pointer, f"In JSON, {type_name} is an object that is not empty.")
    if type_name == "Resource":
        type_name = value.get("resourceType", "")
        if not isinstance(type_name, str) or type_name not in definitions.resource_types:
            raise value_error(pointer, "The resource needs a `resourceType` that R4 defines.")
    owner = definitions.known_type(type_name)
    for key, member in value.items():
        if key == "resourceType" and owner.kind == "resource":
            continue
        child, selected = owner.keys.get(key.removeprefix("_"), (None, ""))
        if child is None or (key.startswith("_") and selected not in PRIMITIVES):
            message = f"`{key[:80]}` is not an element of {type_name}."
            raise value_error((*pointer, key), message, did_you_mean(key, owner.keys))
        if child.repeats != isinstance(member, list) or member == []:
            wanted = "is an array that is not empty" if child.repeats else "does not repeat"
            raise value_error((*pointer, key), f"`{key}` {wanted}.")
        inner = "Element" if key.startswith("_") else selected
        if not child.repeats:
            _check(member, inner, (*pointer, key), definitions)
        for index, item in enumerate(member if child.repeats else ()):
            if item is not None or selected not in PRIMITIVES:
                _check(item, inner, (*pointer, key, index), definitions)
