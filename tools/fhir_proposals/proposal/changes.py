"""The field-by-field difference between two versions of a resource.

Policy judges these changes, the drift classifier compares them, and the view shows them, so the
three cannot disagree about what a proposal does. They come from the data alone, never from the
text of a patch. Any JSON is accepted: what R4 does not define is compared like everything else.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from fhir_proposals.fhir.alignment import align, longest_rise
from fhir_proposals.fhir.definitions import Definitions, Type
from fhir_proposals.fhir.jsonio import Resource, same

Names = tuple[str, ...]
"""An element's path below its resource, without indexes or choice suffixes."""

Holders = tuple[tuple[Resource, Resource], ...]

_ABSENT: Any = object()
SERVER_SET = ("versionId", "lastUpdated", "source")

_LAST = ("id", "meta", "language", "extension", "identifier")
"""R4 puts these first, but a reader should come to the clinical content before them."""

_QUANTITY = frozenset({"value", "comparator", "unit", "system", "code"})
QUANTITY_TYPES = ("Quantity", "Age", "Count", "Distance", "Duration")
_READ_AS_ONE = {
    **dict.fromkeys(QUANTITY_TYPES, (frozenset({"value"}), _QUANTITY)),
    "Coding": (frozenset({"system", "code"}), frozenset({"system", "code", "display"})),
    "Reference": (frozenset({"reference"}), frozenset({"reference", "display"})),
    "Identifier": (frozenset({"system", "value"}),) * 2,
    "Timing.repeat": (frozenset({"frequency", "period", "periodUnit"}),) * 2,
}
"""Values that people read as one fact ("20 mg"), with the keys that each must and may have."""


class Step(NamedTuple):
    """One step from a resource down to a field."""

    key: str
    """The JSON key: `doseQuantity`, `_birthDate`."""
    name: str
    """The element: `dose`, `birthDate`."""
    type: str = ""
    """Its R4 type, or "" where R4 defines no such element."""
    modifier: bool = False
    choice: str = ""
    """The type that a choice element has here, unless the look of the value leaves no doubt."""
    position: int | None = None
    """In the new list, or in the old one for an item that was removed."""
    siblings: bool = False
    """Whether that list has several items, before or after."""
    whole: bool = False
    """Whether this is the outermost element that is added or removed as a whole."""


class Change(NamedTuple):
    """One field that differs."""

    kind: Literal["add", "remove", "change", "move"]
    root: str
    steps: tuple[Step, ...]
    before: Any = None
    after: Any = None
    moved_from: int | None = None
    holders: Holders = ()
    """For each step, the element that holds it, before and after. One that is absent is empty."""
    parts: tuple["Change", ...] = ()
    """The fields of an item that moved."""

    @property
    def names(self) -> Names:
        """The elements from the resource down to this field."""
        return tuple(step.name for step in self.steps)

    @property
    def path(self) -> str:
        """`Observation.component.value`. It holds no patient data."""
        return ".".join((self.root, *self.names))

    @property
    def location(self) -> str:
        """`component[1].valueQuantity`, in JSON keys."""
        return ".".join(
            s.key if s.position is None else f"{s.key}[{s.position}]" for s in self.steps
        )

    def leaves(self) -> list[Names]:
        """The innermost elements affected. Moving an item affects everything in it."""
        names = self.names
        if self.kind == "move":
            return [leaf for part in self.parts for leaf in part.leaves()]
        old = self.before if isinstance(self.before, dict) else {}
        new = self.after if isinstance(self.after, dict) else {}
        keys = [key for key in {**old, **new} if not same(old.get(key), new.get(key))]
        return [(*names, key) for key in keys] or [names]


def compare(
    before: Resource | None, after: Resource | None, definitions: Definitions, type_name: str = ""
) -> tuple[Change, ...]:
    """Every difference, in reading order. None stands for a resource that does not exist."""
    root = type_name or str((before or after or {}).get("resourceType", ""))
    old, new = dict(before or {}), dict(after or {})
    for side in (old, new):
        if side.get("resourceType") == root:
            del side["resourceType"]
    comparison = _Comparison(root, definitions)
    comparison.members(old, new, root, (), ())
    return tuple(comparison.found)


def content(resource: Resource) -> Resource:
    """A stored resource without its id and the parts of `meta` that the server sets."""
    kept = {key: value for key, value in resource.items() if key not in ("id", "meta")}
    meta = resource.get("meta", {})
    if isinstance(meta, dict):
        meta = {key: value for key, value in meta.items() if key not in SERVER_SET}
    return {**kept, "meta": meta} if meta else kept


class _Comparison:
    """Collects the changes between two values. `_ABSENT` stands for a side that has none."""

    def __init__(self, root: str, definitions: Definitions) -> None:
        self.root, self.definitions = root, definitions
        self.found: list[Change] = []

    def values(self, old: Any, new: Any, steps: tuple[Step, ...], holders: Holders) -> None:
        present = [side for side in (old, new) if side is not _ABSENT]
        if len(present) == 1 and not any(step.whole for step in steps):
            steps = (*steps[:-1], steps[-1]._replace(whole=True))
        step = steps[-1]
        is_open = all(isinstance(side, dict) and side for side in present) and not all(
            reads_as_one(side, step.type) for side in present
        )
        types = {step.type}
        if is_open and step.type == "Resource":
            types = {str(side.get("resourceType")) for side in present}
        if all(isinstance(side, list) and side for side in present) and step.position is None:
            self.items(_or(old, []), _or(new, []), steps, holders)
        elif is_open and len(types) == 1:
            self.members(_or(old, {}), _or(new, {}), types.pop(), steps, holders)
        elif len(present) == 1:
            kind: Literal["add", "remove"] = "add" if old is _ABSENT else "remove"
            self.found.append(Change(kind, self.root, steps, _or(old), _or(new), None, holders))
        elif (
            is_open or isinstance(old, dict) != isinstance(new, dict) or list in map(type, present)
        ):
            self.values(old, _ABSENT, steps, holders)
            self.values(_ABSENT, new, steps, holders)
        elif not same(old, new):
            self.found.append(Change("change", self.root, steps, old, new, None, holders))

    def members(
        self, old: Resource, new: Resource, name: str, steps: tuple[Step, ...], holders: Holders
    ) -> None:
        known = _members(name, self.definitions)
        differing = [
            known.get(key) or (len(known), Step(key, key))
            for key in {**old, **new}
            if key not in old or key not in new or not same(old[key], new[key])
        ]
        holders = (*holders, (old, new))
        for _, step in sorted(differing):
            key = step.key
            self.values(old.get(key, _ABSENT), new.get(key, _ABSENT), (*steps, step), holders)

    def items(
        self, old: list[Any], new: list[Any], steps: tuple[Step, ...], holders: Holders
    ) -> None:
        def at(index: int) -> tuple[Step, ...]:
            siblings = max(len(old), len(new)) > 1
            return (*steps[:-1], steps[-1]._replace(position=index, siblings=siblings))

        pairs = align(old, new)
        steady = longest_rise(list(pairs.values()))
        came_from = {now: was for was, now in pairs.items()}
        for index in range(max(len(old), len(new))):
            if index < len(old) and index not in pairs:
                self.values(old[index], _ABSENT, at(index), holders)
            if index >= len(new):
                continue
            if (was := came_from.get(index)) is None:
                self.values(_ABSENT, new[index], at(index), holders)
            elif index not in steady:
                item, here = new[index], at(index)
                parts = _Comparison(self.root, self.definitions)
                parts.values(_ABSENT, item, here, holders)
                move = Change("move", self.root, here, item, item, was, holders, (*parts.found,))
                self.found.append(move)
            elif not same(old[was], new[index]):
                self.values(old[was], new[index], at(index), holders)


def _or(value: Any, empty: Any = None) -> Any:
    return empty if value is _ABSENT else value


def reads_as_one(value: Resource, type_name: str) -> bool:
    """Whether a value is compared and shown whole, as "20 mg" is."""
    if type_name not in _READ_AS_ONE:
        return False
    required, allowed = _READ_AS_ONE[type_name]
    return required <= value.keys() <= allowed and not any(
        isinstance(item, dict | list | None) for item in value.values()
    )


@lru_cache(maxsize=1024)
def _members(type_name: str, definitions: Definitions) -> dict[str, tuple[int, Step]]:
    """A type's JSON keys, each with its place in the order of reading."""
    definition = definitions.type(type_name)
    steps = sorted(_steps(definition) if definition else (), key=lambda step: step.name in _LAST)
    return {step.key: (place, step) for place, step in enumerate(steps)}


def _steps(definition: Type) -> Iterator[Step]:
    if definition.kind == "resource":
        yield Step("resourceType", "resourceType", "code")
    for key, (child, child_type) in definition.keys.items():
        choice = key.removeprefix(child.name)
        alike = [other for other in child.types if _appearance(other) == _appearance(child_type)]
        evident = len(alike) == 1 and _appearance(child_type) != "other"
        yield Step(key, child.name, child_type, child.modifier, "" if evident else choice)
        if child_type[0].islower():
            yield Step(f"_{key}", child.name, "Element", child.modifier, choice)


def _appearance(type_name: str) -> str:
    """What a type's values look like. Two types that share this cannot be told apart on sight."""
    if type_name in ("date", "dateTime", "instant", "time"):
        return "moment"
    if type_name in ("integer", "decimal", "positiveInt", "unsignedInt"):
        return "number"
    if type_name == "boolean":
        return "boolean"
    return "prose" if type_name in ("string", "markdown", "base64Binary") else "other"
