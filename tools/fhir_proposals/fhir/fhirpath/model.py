"""Navigation: from an item to its children, by tables that fill as types are met."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, TypeVar

from fhir_proposals.fhir.definitions import Child, Definitions
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathTypeError, did_you_mean
from fhir_proposals.fhir.fhirpath.nodes import ChoiceKey, Item
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES, SYSTEM_TYPES, item_of, value_of

V = TypeVar("V")

TYPE_INFO = "System.TypeInfo"
"""The type of what `type()` gives."""

FAN_OUT = 16
"""Navigation to more items than this counts against the limit on work."""

_CHECKPOINT = 100_000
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

    def type_named(self, written: str, position: int) -> frozenset[str]:
        """The types that a name in `is`, `as` or `ofType` stands for."""
        namespace, _, name = written.rpartition(".")
        if namespace != "System" and self.definitions.type(name):
            return frozenset({name})
        if namespace == "System":
            return frozenset({written})
        primitive = name[:1].lower() + name[1:]
        known = {f"System.{name}"} & SYSTEM_TYPES if not namespace else set()
        # R4 itself writes `answer is Boolean` and `as(DateTime)` where it means the FHIR type.
        if self.lenient and primitive in PRIMITIVES:
            known = {primitive, *known}
        if not known:
            hint = did_you_mean(name, self.definitions.type("Extension").children["value"].types)  # type: ignore[union-attr]
            raise FhirPathTypeError(f"The type `{written}` is not known.", position, hint)
        return frozenset(known)

    def type_info(self, type_name: str) -> dict[str, str]:
        """What `type()` says of a type. A backbone element goes by the type that it derives from."""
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


def resource_item(resource: Mapping[str, Any]) -> Item:
    """The item for a resource that has no parent."""
    return (resource, _resource_type(resource), None, None, None, None)


def _resource_type(resource: Mapping[str, Any]) -> str:
    """Data must not pass itself off as a System type, a primitive or a backbone element."""
    name = resource.get("resourceType")
    return name if isinstance(name, str) and name.isalpha() and name[0].isupper() else "Resource"


def _gather_pairs(parent: Item, holder: dict[str, Any], slot: Slot, found: list[Item]) -> None:
    """Append the instances of a primitive that has a sibling, each paired with its part of it."""
    key, sibling, type_name = slot
    values, extras = holder.get(key), holder.get(sibling or "")
    repeats = isinstance(values, list) or isinstance(extras, list)
    values, extras = (each if isinstance(each, list) else [each] for each in (values, extras))
    for index, (value, extra) in enumerate(zip_longest(values, extras)):
        extra = extra if isinstance(extra, dict) else None
        if value is not None or extra is not None:
            found.append((value, type_name, extra, parent, key, index if repeats else None))


def _gather(
    parent: Item,
    holder: dict[str, Any],
    keys: Iterable[str],
    slots: Mapping[str, Slot],
    found: list[Item],
) -> None:
    """Append what an object holds under those of some keys that have a slot."""
    for written in keys:
        if written not in slots:
            continue
        key, sibling, type_name = slot = slots[written]
        if sibling in holder:
            if written != sibling or key not in holder or key not in slots:
                _gather_pairs(parent, holder, slot, found)
            continue
        value = holder[key]
        if isinstance(value, list):
            for index, each in enumerate(value):
                if type_name == "Resource" and isinstance(each, dict):
                    found.append((each, _resource_type(each), None, parent, key, index))
                elif each is not None:
                    found.append((each, type_name, None, parent, key, index))
        elif type_name == "Resource" and isinstance(value, dict):
            found.append((value, _resource_type(value), None, parent, key, None))
        elif value is not None:
            found.append((value, type_name, None, parent, key, None))


def walk(items: Sequence[Item], route: Sequence[Memo[Step]], env: Environment) -> list[Item]:
    """Follow a run of element names from some items."""
    found: list[Item] = []
    for steps in route:
        found = []
        for item in items:
            step = steps[item[1]]
            holder = item[0] if isinstance(item[0], dict) else item[2]
            if type(step) is Slot and holder:
                key, sibling, type_name = step
                if sibling in holder:
                    _gather_pairs(item, holder, step, found)
                elif (value := holder.get(key)) is None:
                    continue
                elif isinstance(value, list) or type_name == "Resource":
                    _gather(item, holder, (key,), {key: step}, found)
                else:
                    found.append((value, type_name, None, item, key, None))
                    continue
            elif type(step) is dict and holder:
                _gather(item, holder, holder, step, found)
            elif callable(step):
                found += step(item)
            if len(found) > _CHECKPOINT:
                env.require(len(found))
        if len(found) > FAN_OUT:
            env.spend(len(found))
        elif not found:
            break
        items = found
    return found


def children(
    items: Iterable[Item], slots: Memo[dict[str, Slot]], found: list[Item], env: Environment
) -> list[Item]:
    """Append the children of some items. When `found` is `items`, that makes all descendants."""
    before = len(found)
    for item in items:
        holder = item[0] if isinstance(item[0], dict) else item[2]
        if holder:
            _gather(item, holder, holder, slots[item[1]], found)
            if len(found) > _CHECKPOINT:
                env.require(len(found))
    env.spend(len(found) - before)
    return found
