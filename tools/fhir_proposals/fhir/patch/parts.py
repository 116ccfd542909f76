"""Turn the `value` part of an operation into the JSON of the element that it is for."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import Child, Definitions, Type
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES
from fhir_proposals.fhir.jsonio import Pointer
from fhir_proposals.fhir.patch.errors import PatchError, issue_at
from fhir_proposals.fhir.patch.targets import children_named

# By the System type of an element: those whose text may be valid for it too.
_RELATED = {
    "String": ("String",),
    "Integer": ("Integer",),
    "Decimal": ("Integer",),
    "Date": ("DateTime",),
    "DateTime": ("Date", "DateTime"),
}


class Content(NamedTuple):
    """An element as it will be written. It may share objects with the patch."""

    child: Child
    type: str
    value: Any
    extra: dict[str, Any] | None
    """A primitive's id and extensions."""
    pointer: Pointer
    """Where the value is in the Parameters."""
    nested: tuple["Content", ...] = ()

    @property
    def key(self) -> str:
        """The JSON key."""
        return self.child.keys[self.child.types.index(self.type) if self.child.choice else 0]

    def with_nested(self) -> Iterator["Content"]:
        """This, and the content of every part inside it."""
        yield self
        for inner in self.nested:
            yield from inner.with_nested()


def part_keys(definitions: Definitions) -> dict[str, str]:
    """The `value[x]` key for each type that a parameter can hold."""
    value = definitions.known_type("Parameters.parameter").children["value"]
    return dict(zip(value.types, value.keys, strict=True))


def content_of(
    part: dict[str, Any], child: Child, pointer: Pointer, definitions: Definitions
) -> Content:
    """Read a part as an instance of an element. Raises `PatchError` if it cannot be one."""
    given = {
        key.removeprefix("_")
        for key in part
        if key.startswith(("value", "_value")) or key in ("part", "resource")
    }
    if len(given) != 1 or "modifierExtension" in part:
        message = "A value is exactly one of `value[x]`, `resource` and nested parts."
        raise value_error(pointer, message, _how_to_give(child, definitions))
    (key,) = given
    if key == "part":
        return _from_parts(part[key], child, pointer, definitions)
    if key != "resource":
        return _from_value(part, key, child, pointer, definitions)
    if child.types != ("Resource",):
        raise _wrong_type("a resource", child, (*pointer, key), definitions)
    return Content(child, "Resource", part[key], None, (*pointer, key))


def _from_value(
    part: dict[str, Any], key: str, child: Child, pointer: Pointer, definitions: Definitions
) -> Content:
    known = definitions.known_type("Parameters.parameter").keys.get(key)
    here = (*pointer, key if key in part else f"_{key}")
    if known is None:
        message = f"A parameter has no `{key[:80]}` in R4."
        raise value_error(here, message, _how_to_give(child, definitions))
    given, value, extra = known[1], part.get(key), part.get(f"_{key}")
    if (value is None and not extra) or (extra is not None and given not in PRIMITIVES):
        raise value_error(here, f"`{key}` has no value.")
    chosen = next((t for t in definitions.known_type(given).lineage if t in child.types), None)
    if chosen is None and given in PRIMITIVES:
        chosen = _related_type(given, value, child, here)
    if chosen is None:
        raise _wrong_type(given, child, here, definitions)
    return Content(child, chosen, value, extra, here)


def _related_type(given: str, value: Any, child: Child, pointer: Pointer) -> str | None:
    """The element's one type of the same family, as a date is of a dateTime's."""
    kin = [t for t in child.types if PRIMITIVES[given] in _RELATED.get(PRIMITIVES.get(t, ""), ())]
    if len(kin) != 1:
        return None
    if value is not None and (fault := primitive_fault(kin[0], value)):
        raise value_error(pointer, f"The value does not fit `{child.name}`. {fault}")
    return kin[0]


def primitive_fault(type_name: str, value: Any) -> str | None:
    """Why a value is not valid for a primitive type, by the validator's rules."""
    from fhir_proposals.fhir.validation import primitives

    return primitives.primitive_fault(type_name, value)


def _from_parts(parts: Any, child: Child, pointer: Pointer, definitions: Definitions) -> Content:
    complex_types = [t for t in child.types if t not in PRIMITIVES and t != "Resource"]
    if len(complex_types) != 1:
        raise _wrong_type("nested parts", child, pointer, definitions)
    if not isinstance(parts, list) or not parts:
        raise value_error(pointer, "Nested parts are an array with at least one part.")
    owner = definitions.known_type(complex_types[0])
    nested, issues = [], []
    for position, inner in enumerate(parts):
        try:
            nested.append(_nested(inner, owner, (*pointer, "part", position), definitions))
        except PatchError as error:
            issues += error.issues
    if issues:
        raise PatchError(issues)
    return Content(child, owner.name, _assembled(nested), None, pointer, tuple(nested))


def _nested(part: Any, owner: Type, pointer: Pointer, definitions: Definitions) -> Content:
    name = part.get("name") if isinstance(part, dict) else None
    if not isinstance(name, str):
        raise value_error(pointer, "A nested part needs the name of an element.")
    (child,) = children_named(name, [owner], (*pointer, "name"))
    return content_of(part, child, pointer, definitions)


def _assembled(nested: list[Content]) -> dict[str, Any]:
    by_name: dict[str, list[Content]] = {}
    for content in nested:
        by_name.setdefault(content.child.name, []).append(content)
    element = {}
    for name, (first, *others) in by_name.items():
        if others and not first.child.repeats:
            raise value_error(others[0].pointer, f"`{name}` does not repeat, but is given twice.")
        values = [content.value for content in (first, *others)]
        extras = [content.extra for content in (first, *others)]
        if first.child.repeats or first.value is not None:
            element[first.key] = values if first.child.repeats else first.value
        if any(extras):
            element[f"_{first.key}"] = extras if first.child.repeats else first.extra
    return element


def _wrong_type(given: str, child: Child, pointer: Pointer, definitions: Definitions) -> PatchError:
    wanted = " or ".join(child.types) if len(child.types) < 12 else "one of FHIR's open types"
    message = f"`{child.name}` is {wanted}, but the value is {given}."
    return value_error(pointer, message, _how_to_give(child, definitions))


def _how_to_give(child: Child, definitions: Definitions) -> str:
    keys = {"xhtml": "valueString", "Resource": "resource", **part_keys(definitions)}
    usable = [f"`{keys[name]}`" for name in child.types if name in keys]
    if not usable:
        return "Give it as nested parts, one for each of its elements."
    return f"Give it as {' or '.join(usable)}." if len(usable) < 12 else "Give it as `value[x]`."


def value_error(pointer: Pointer, message: str, hint: str = "") -> PatchError:
    """The error for a value that cannot be written."""
    return PatchError([issue_at(pointer, "patch-value", message, hint)])
