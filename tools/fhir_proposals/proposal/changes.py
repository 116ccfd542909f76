"""The field-by-field difference between two versions of a resource.

Policy judges these changes, the drift classifier compares them, and the view shows them, so the
three cannot disagree about what a proposal does. They come from the data alone, never from the
text of a patch. Any JSON is accepted: what R4 does not define is compared like everything else.
"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.proposal.alignment import align

Names = tuple[str, ...]
"""An element's path below its resource, without indexes or choice suffixes."""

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
            inner: list[Change] = []
            _compare(_ABSENT, self.after, self.root, self.steps, inner)
            return [leaf for change in inner for leaf in change.leaves()]
        old = self.before if isinstance(self.before, dict) else {}
        new = self.after if isinstance(self.after, dict) else {}
        keys = [key for key in {**old, **new} if not same(old.get(key), new.get(key))]
        return [(*names, key) for key in keys] or [names]


def compare(
    before: Resource | None, after: Resource | None, type_name: str = ""
) -> tuple[Change, ...]:
    """Every difference, in reading order. None stands for a resource that does not exist."""
    root = type_name or str((before or after or {}).get("resourceType", ""))
    old, new = dict(before or {}), dict(after or {})
    for side in (old, new):
        if side.get("resourceType") == root:
            del side["resourceType"]
    found: list[Change] = []
    _compare_members(old, new, root, root, (), found)
    return tuple(found)


def content(resource: Resource) -> Resource:
    """A stored resource without its id and the parts of `meta` that the server sets."""
    kept = {key: value for key, value in resource.items() if key not in ("id", "meta")}
    meta = resource.get("meta", {})
    if isinstance(meta, dict):
        meta = {key: value for key, value in meta.items() if key not in SERVER_SET}
    return {**kept, "meta": meta} if meta else kept


def _compare(old: Any, new: Any, root: str, steps: tuple[Step, ...], found: list[Change]) -> None:
    present = [side for side in (old, new) if side is not _ABSENT]
    if len(present) == 1 and not any(step.whole for step in steps):
        steps = (*steps[:-1], steps[-1]._replace(whole=True))
    step = steps[-1]
    if all(isinstance(side, list) and side for side in present) and step.position is None:
        _compare_items(_or(old, []), _or(new, []), root, steps, found)
    elif all(isinstance(side, dict) and side for side in present) and not all(
        reads_as_one(side, step.type) for side in present
    ):
        type_name = step.type
        if type_name == "Resource":
            type_name = str(present[-1].get("resourceType"))
            if type_name != str(present[0].get("resourceType")):
                return _replace(old, new, root, steps, found)
        _compare_members(_or(old, {}), _or(new, {}), type_name, root, steps, found)
    elif old is _ABSENT:
        found.append(Change("add", root, steps, after=new))
    elif new is _ABSENT:
        found.append(Change("remove", root, steps, before=old))
    elif isinstance(old, dict) != isinstance(new, dict) or list in (type(old), type(new)):
        _replace(old, new, root, steps, found)
    elif not same(old, new):
        found.append(Change("change", root, steps, old, new))
    return None


def _replace(old: Any, new: Any, root: str, steps: tuple[Step, ...], found: list[Change]) -> None:
    _compare(old, _ABSENT, root, steps, found)
    _compare(_ABSENT, new, root, steps, found)


def _compare_members(
    old: Resource,
    new: Resource,
    type_name: str,
    root: str,
    steps: tuple[Step, ...],
    found: list[Change],
) -> None:
    known = _members(type_name)
    differing = [
        known.get(key) or (len(known), Step(key, key))
        for key in {**old, **new}
        if key not in old or key not in new or not same(old[key], new[key])
    ]
    for _, step in sorted(differing):
        key = step.key
        _compare(old.get(key, _ABSENT), new.get(key, _ABSENT), root, (*steps, step), found)


def _compare_items(
    old: list[Any], new: list[Any], root: str, steps: tuple[Step, ...], found: list[Change]
) -> None:
    siblings = max(len(old), len(new)) > 1
    for was, now, moved in align(old, new):
        index = was if now is None else now
        here = (*steps[:-1], steps[-1]._replace(position=index, siblings=siblings))
        before = _ABSENT if was is None else old[was]
        after = _ABSENT if now is None else new[now]
        if moved:
            found.append(Change("move", root, here, before, after, was))
        elif not (before is not _ABSENT and after is not _ABSENT and same(before, after)):
            _compare(before, after, root, here, found)


def _or(value: Any, empty: Any) -> Any:
    return empty if value is _ABSENT else value


def reads_as_one(value: Resource, type_name: str) -> bool:
    """Whether a value is compared and shown whole, as "20 mg" is."""
    if type_name not in _READ_AS_ONE:
        return False
    required, allowed = _READ_AS_ONE[type_name]
    return required <= value.keys() <= allowed and not any(
        isinstance(item, dict | list | None) for item in value.values()
    )


_MEMBERS: dict[str, dict[str, tuple[int, Step]]] = {}


def _members(type_name: str) -> dict[str, tuple[int, Step]]:
    """A type's JSON keys, each with its place in the order of reading."""
    if type_name not in _MEMBERS:
        if core().type(type_name) is None:
            return {}
        steps = sorted(_steps(type_name), key=lambda step: step.name in _LAST)
        _MEMBERS[type_name] = {step.key: (place, step) for place, step in enumerate(steps)}
    return _MEMBERS[type_name]


def _steps(type_name: str) -> Iterator[Step]:
    definition = core().type(type_name)
    assert definition is not None
    if definition.kind == "resource":
        yield Step("resourceType", "resourceType", "code")
    for key, (child, child_type) in definition.keys.items():
        choice = key.removeprefix(child.name)
        alike = [other for other in child.types if _look(other) == _look(child_type)]
        evident = len(alike) == 1 and _look(child_type) != "other"
        yield Step(key, child.name, child_type, child.modifier, "" if evident else choice)
        if child_type[0].islower():
            yield Step(f"_{key}", child.name, "Element", child.modifier, choice)


def _look(type_name: str) -> str:
    """Values of types with one look cannot be told apart on sight."""
    if type_name in ("date", "dateTime", "instant", "time"):
        return "moment"
    if type_name in ("integer", "decimal", "positiveInt", "unsignedInt"):
        return "number"
    if type_name == "boolean":
        return "boolean"
    return "prose" if type_name in ("string", "markdown", "base64Binary") else "other"
