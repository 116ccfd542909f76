"""Read an operation's input, as its OperationDefinition describes that."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import text
from fhir_proposals.guide import Guide
from fhir_proposals.host.refusals import Refusal
from fhir_proposals.review.records.elements import read_instant

Arguments = dict[str, Any]
"""Each parameter by name: its value or None, or a list if it may repeat. A Reference is text."""

_RESOURCES = ("Bundle", "Resource")


def read_arguments(body: Resource | None, wanted: Sequence[Resource], guide: Guide) -> Arguments:
    """The values in a request. An unknown name is refused: a misspelt `group` would approve all."""
    definitions = {definition["name"]: definition for definition in wanted}
    given = defaultdict(list)
    for item in _parameters(body, "proposal" in definitions):
        if (name := text(item, "name")) not in definitions:
            known = ", ".join(definitions) or "none"
            raise _bad(f'There is no parameter "{name[:50]}". This operation takes: {known}.')
        given[name].append(_value(item, definitions[name], guide))
    arguments = {}
    for name, definition in definitions.items():
        values, repeats = given[name], definition["max"] != "1"
        if len(values) < definition["min"]:
            raise _bad(f'The parameter "{name}" is missing.')
        if values[1:] and not repeats:
            raise _bad(f'The parameter "{name}" is given more than once.')
        arguments[name] = values if repeats else next(iter(values), None)
    return arguments


def _parameters(body: Resource | None, takes_proposal: bool) -> list[Any]:
    if body is None:
        return []
    if takes_proposal and body["resourceType"] == "Bundle":
        return [{"name": "proposal", "resource": body}]
    parameters = body.get("parameter", [])
    if body["resourceType"] != "Parameters" or not isinstance(parameters, list):
        bare = ", or the proposal itself" if takes_proposal else ""
        raise _bad(f"The body is a Parameters resource with a list of parameters{bare}.")
    return parameters


def _value(item: Resource, definition: Resource, guide: Guide) -> Any:
    name, kind = definition["name"], definition["type"]
    key = "resource" if kind in _RESOURCES else f"value{kind[0].upper()}{kind[1:]}"
    others = [k for k in item if k != key and k.startswith(("value", "resource", "part"))]
    value = _typed(item.get(key), kind)
    if value is None or others:
        raise _bad(f'The parameter "{name}" takes one {kind}, as "{key}".')
    if value_set := text(definition, "binding", "valueSet"):
        systems = guide.definitions.codes(value_set) or {}
        codes = sorted(code for members in systems.values() for code in members)
        if value not in codes:
            raise _bad(f'The parameter "{name}" is one of: {", ".join(codes)}.')
    return value


def _typed(value: Any, kind: str) -> Any:
    if kind in _RESOURCES:
        found = text(value, "resourceType")
        return value if found and kind in (found, "Resource") else None
    if kind == "boolean":
        return value if isinstance(value, bool) else None
    if kind == "instant":
        return read_instant(value)
    return (text(value, "reference") if kind == "Reference" else text(value)) or None


def _bad(message: str) -> Refusal:
    return Refusal("bad-request", message)
