"""R4's types as tables for navigation, which fill as types are met."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from fhir_proposals.fhir.definitions import Child, Definitions
from fhir_proposals.fhir.fhirpath.errors import FhirPathTypeError
from fhir_proposals.fhir.fhirpath.items import ChoiceKey, Item
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.values import (
    PRIMITIVES,
    SYSTEM_TYPE_OF,
    SYSTEM_TYPES,
    item_of,
    value_of,
)
from fhir_proposals.fhir.spelling import did_you_mean

V = TypeVar("V")

TYPE_INFO = "System.TypeInfo"
"""The type of what `type()` gives."""

_COMMON_TYPES = ("CodeableConcept", "Coding", "Identifier", "Period", "Range", "Ratio", "Reference")
_MOST_MEMOIZED = 5000


class Memo(dict[str, V]):
    """A table that computes a missing entry once. Keys may come from data, so it is bounded."""

    __slots__ = ("compute",)

    def __init__(self, compute: Callable[[str], V]):
        self.compute = compute

    def __missing__(self, key: str) -> V:
        if len(self) > _MOST_MEMOIZED:
            self.clear()
        value = self[key] = self.compute(key)
        return value


class Slot(NamedTuple):
    """Where a child of one type is kept in its parent's JSON."""

    key: str
    sibling: str | None
    """The `_` key, for a primitive."""
    type: str


Step = Slot | dict[str, Slot] | Callable[[Item], list[Item]] | None
"""How to get one name from one type: a slot, a choice's slots by key, a function, or no way."""


class Model:
    """The navigation tables for one set of definitions.

    A lenient model reads expressions as HL7's validator reads invariants.
    """

    def __init__(self, definitions: Definitions, lenient: bool):
        self.definitions = definitions
        self.lenient = lenient
        self.slots: Memo[dict[str, Slot]] = Memo(self._slots)
        """By type, then by JSON key, `_` keys included."""
        self.steps: Memo[Memo[Step]] = Memo(lambda name: Memo(lambda of: self._step(of, name)))
        """By element name, then by the parent's type."""
        self.lineage: Memo[tuple[str, ...]] = Memo(self._lineage)

    def _lineage(self, type_name: str) -> tuple[str, ...]:
        found = self.definitions.type(type_name)
        return found.lineage if found else (type_name,)

    def _slots(self, type_name: str) -> dict[str, Slot]:
        if type_name == TYPE_INFO:
            return {key: Slot(key, None, "System.String") for key in ("namespace", "name")}
        found = self.definitions.type(type_name)
        slots = {}
        for key, (child, selected) in found.keys.items() if found else ():
            sibling = f"_{key}" if selected in PRIMITIVES else None
            named = ChoiceKey.of(key, child.name) if child.choice else key
            slots[key] = slots[sibling or key] = Slot(named, sibling, selected)
        return slots

    def _step(self, type_name: str, name: str) -> Step:
        if name == "value" and type_name in PRIMITIVES:
            return lambda item: [] if item[0] is None else [item_of(value_of(item))]
        slots, found = self.slots[type_name], self.definitions.type(type_name)
        if found is None:
            return slots.get(name)
        if name in found.children and found.children[name].choice:
            keys = found.children[name].keys
            return {key: slot for key, slot in slots.items() if slot.key in keys}
        if name not in found.keys:
            return None
        if name not in found.children and not self.lenient:
            raise suffixed_name(name, *found.keys[name])
        return slots[name]

    def type_named(self, call: Expr) -> frozenset[str]:
        """The types that the name in a call of `is`, `as` or `ofType` stands for."""
        written, position = call.operands[0].name, call.operands[0].position
        namespace, _, name = written.rpartition(".")
        if namespace != "System" and self.definitions.type(name):
            return frozenset({name})
        if namespace == "System":
            return frozenset({written})
        primitive = name[:1].lower() + name[1:]
        known = {f"System.{name}"} & SYSTEM_TYPES if not namespace else set()
        # R4's search parameters write `as(DateTime)` where they mean the FHIR type.
        if self.lenient and call.name != "is" and primitive in PRIMITIVES:
            known = {primitive, *known}
        if not known:
            hint = did_you_mean(
                name, [*SYSTEM_TYPE_OF, *_COMMON_TYPES, *self.definitions.resource_types]
            )
            raise FhirPathTypeError(f"The type `{written}` is not known.", position, hint)
        return frozenset(known)

    def type_info(self, type_name: str) -> dict[str, str]:
        """What `type()` says of a type. A backbone element goes by the type it derives from."""
        if type_name.startswith("System."):
            return {"namespace": "System", "name": type_name.removeprefix("System.")}
        named = (each for each in self.lineage[type_name] if "." not in each)
        return {"namespace": "FHIR", "name": next(named, type_name)}

    def is_a(self, type_name: str, wanted: frozenset[str]) -> bool:
        """The test of `is`: the type, or one that derives from it."""
        return not wanted.isdisjoint(self.lineage[type_name])

    def is_kept_as(self, type_name: str, wanted: frozenset[str]) -> bool:
        """The test of `as` and `ofType`, where FHIR keeps primitives apart: no code is a string."""
        return type_name in wanted if type_name in PRIMITIVES else self.is_a(type_name, wanted)


def suffixed_name(key: str, child: Child, selected: str) -> FhirPathTypeError:
    """The error for naming a choice element by its JSON key."""
    return FhirPathTypeError(
        f"`{key}` is a JSON key, not an element: FHIRPath names a choice without its type.",
        hint=f"Write `{child.name}.ofType({selected})`.",
    )
