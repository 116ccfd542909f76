"""Read the operations out of a FHIRPath Patch."""

from typing import Any, NamedTuple

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer, Resource, as_resource
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.patch.errors import PatchError, issue_at
from fhir_proposals.fhir.spelling import did_you_mean

PARTS = {
    "add": ("type", "path", "name", "value"),
    "insert": ("type", "path", "index", "value"),
    "delete": ("type", "path"),
    "replace": ("type", "path", "value"),
    "move": ("type", "path", "source", "destination"),
}
"""The parts of each type of operation."""

_VALUE_KEYS = {
    "type": ("valueCode", "valueString"),
    **dict.fromkeys(("path", "name"), ("valueString",)),
    **dict.fromkeys(("index", "source", "destination"), ("valueInteger",)),
}
_CONTENT = ("value", "part", "resource")


class Operation(NamedTuple):
    """One operation. What its type does not have is None."""

    index: int  # type: ignore[assignment]
    """Its place in `Parameters.parameter`."""
    type: str
    path: str
    name: str | None
    value: dict[str, Any] | None
    """The whole part."""
    at: int | None
    """Where `insert` inserts."""
    source: int | None
    destination: int | None
    pointers: dict[str, Pointer]
    """Where each part is in the Parameters: its value, or for `value` the part itself."""


class _Misshapen(Exception):
    def __init__(self, pointer: Pointer, message: str, hint: str = ""):
        self.issue = issue_at(pointer, "patch-shape", message, hint)


def read_operations(parameters: Resource) -> list[Operation]:
    """The operations in order. Raises `PatchError` unless each has exactly the parts it needs."""
    operations, issues = readable_operations(as_resource(parameters))
    if issues:
        raise PatchError(issues)
    return operations


def readable_operations(parameters: Any) -> tuple[list[Operation], list[Issue]]:
    """The operations that are well formed, and an issue for each of the others."""
    operations, issues = [], []
    try:
        listed = _parameters_of(parameters)
    except _Misshapen as fault:
        return [], [fault.issue]
    for index, parameter in enumerate(listed):
        try:
            operations.append(_operation(index, parameter))
        except _Misshapen as fault:
            issues.append(fault.issue)
    return operations, issues


def _parameters_of(parameters: Any) -> list[Any]:
    if not isinstance(parameters, dict) or parameters.get("resourceType") != "Parameters":
        raise _Misshapen((), "A FHIRPath Patch is a Parameters resource.")
    # A misspelt `parameter` would otherwise be a patch that silently does nothing.
    for key in parameters:
        if key.lstrip("_") not in ("resourceType", "parameter", "id", "meta", "language"):
            hint = did_you_mean(key, ["parameter"])
            raise _Misshapen((key,), f"`{key}` has no meaning in a patch.", hint)
    listed = parameters.get("parameter", [])
    if not isinstance(listed, list):
        raise _Misshapen(("parameter",), "`parameter` must be an array.")
    if len(listed) > MAX_ENTRIES:
        message = f"The patch has more operations than the limit of {MAX_ENTRIES:,}."
        raise _Misshapen(("parameter",), message)
    return listed


def _operation(index: int, parameter: Any) -> Operation:
    here: Pointer = ("parameter", index)
    if not isinstance(parameter, dict) or parameter.get("name") != "operation":
        raise _Misshapen(here, "Each parameter of a patch is named `operation`.")
    parts = parameter.get("part")
    if not isinstance(parts, list):
        raise _Misshapen(here, "An operation needs an array of parts.")
    _refuse_modifiers(parameter, here)
    values: dict[str, Any] = {}
    pointers: dict[str, Pointer] = {}
    for position, part in enumerate(parts):
        there = (*here, "part", position)
        name = part.get("name") if isinstance(part, dict) else None
        if not isinstance(name, str) or (name not in _VALUE_KEYS and name != "value"):
            known = [*_VALUE_KEYS, "value"]
            hint = did_you_mean(str(name), known) or f"The parts are: {', '.join(known)}."
            raise _Misshapen(there, "No operation has a part of this name.", hint)
        if name in values:
            raise _Misshapen(there, f"The part `{name}` appears twice.")
        _refuse_modifiers(part, there)
        values[name], pointers[name] = (part, there) if name == "value" else _value(part, there)
    kind = _type_of(values, pointers, here)
    get = values.get
    return Operation(
        index, kind, values["path"], get("name"), get("value"), get("index"), get("source"),
        get("destination"), pointers,
    )  # fmt: skip


def _refuse_modifiers(element: dict[str, Any], pointer: Pointer) -> None:
    if "modifierExtension" in element:
        raise _Misshapen(pointer, "A modifier extension could change what this operation means.")


def _value(part: dict[str, Any], pointer: Pointer) -> tuple[Any, Pointer]:
    keys = _VALUE_KEYS[part["name"]]
    for key in keys:
        if type(value := part.get(key)) is (int if key == "valueInteger" else str) and (
            len(part) == 2 or sum(other.startswith(_CONTENT) for other in part) == 1
        ):
            return value, (*pointer, key)
    raise _Misshapen(pointer, f"The part `{part['name']}` needs one `{keys[0]}`.")


def _type_of(values: dict[str, Any], pointers: dict[str, Pointer], here: Pointer) -> str:
    kind: str = values.get("type", "")
    if kind not in PARTS:
        message = f"An operation needs a `type`, one of: {', '.join(PARTS)}."
        raise _Misshapen(pointers.get("type", here), message, did_you_mean(kind, PARTS))
    for name in PARTS[kind]:
        if name not in values:
            raise _Misshapen(here, f"`{kind}` needs a part named `{name}`.")
    for name in values:
        if name not in PARTS[kind]:
            raise _Misshapen(pointers[name], f"`{kind}` takes no part named `{name}`.")
    return kind
