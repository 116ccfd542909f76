"""From items to their children. JSON of the wrong shape is read as far as it goes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.items import Item
from fhir_proposals.fhir.fhirpath.model import Memo, Slot, Step

# A step to more items than this counts against the limit on work.
_FAN_OUT = 16
# Past this many items, the limit is checked before the step ends.
_CHECKPOINT = 100_000
# Making an item counts as several steps, so that the limit on work also bounds memory.
_NEW_ITEM = 3


def resource_item(resource: Mapping[str, Any]) -> Item:
    """The item for a resource that has no parent."""
    return (resource, _resource_type(resource), None, None, None, None)


def _resource_type(resource: Mapping[str, Any]) -> str:
    """The type that a resource names, unless that could pass for another kind of type."""
    name = resource.get("resourceType")
    if isinstance(name, str) and len(name) < 64 and name.isalpha() and name[0].isupper():
        return name
    return "Resource"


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
                env.require(_NEW_ITEM * len(found))
        if len(found) > _FAN_OUT:
            env.spend(_NEW_ITEM * len(found))
        elif not found:
            break
        items = found
    return found


class ChildSlots(NamedTuple):
    """Which of a type's children to collect."""

    slots: dict[str, Slot]
    plain: dict[str, tuple[str, str] | tuple[()]]
    """The key and type of each slot, or nothing where it takes `_gather` to read it."""

    @classmethod
    def of(cls, slots: dict[str, Slot]) -> "ChildSlots":
        """The plan that collects these slots."""
        return cls(
            slots,
            {
                written: () if written == sibling or type_name == "Resource" else (key, type_name)
                for written, (key, sibling, type_name) in slots.items()
            },
        )


def children(
    items: Iterable[Item], plans: Memo[ChildSlots], found: list[Item], env: Environment
) -> list[Item]:
    """Append the children of some items. When `found` is `items`, that makes all descendants."""
    before = len(found)
    for item in items:
        holder = item[0] if isinstance(item[0], dict) else item[2]
        if not holder:
            continue
        start, plain = len(found), plans[item[1]][1]
        if start > _CHECKPOINT:
            env.require(_NEW_ITEM * start)
        for written in holder:
            if written in plain:
                slot, value = plain[written], holder[written]
                if not slot:
                    del found[start:]
                    _gather(item, holder, holder, plans[item[1]].slots, found)
                    break
                key, type_name = slot
                if isinstance(value, list):
                    for index, each in enumerate(value):
                        if each is not None:
                            found.append((each, type_name, None, item, key, index))
                elif value is not None:
                    found.append((value, type_name, None, item, key, None))
    env.spend(_NEW_ITEM * (len(found) - before))
    return found
