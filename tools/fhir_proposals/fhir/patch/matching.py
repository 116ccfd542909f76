"""Decide which items of a list became which, and how to name one without its index."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.fhirpath import PathNode, quote
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES
from fhir_proposals.fhir.jsonio import dumps

# What says which item this is, best first. A status or a free text does not.
_IDENTIFYING = (
    "id", "url", "fullUrl", "linkId", "sequence", "use", "system", "reference", "code",
    "code.coding.code", "type", "type.coding.code", "coding.code", "actor.reference",
    "member.reference", "item.reference", "other.reference", "language.coding.code",
    "relationship.coding.code", "timing.code.coding.code", "path", "key", "name", "value",
)  # fmt: skip
_LONGEST_VALUE = 200
# Past this, comparing each item with each other, and filtering once for each, is too slow.
_LONG_LIST = 100

Leaf = tuple[tuple[str, ...], str]


def leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[Leaf]:
    """Each primitive inside a value, as JSON text, with the keys that lead to it."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from leaves(member, (*path, key))
    elif isinstance(value, list):
        for member in value:
            yield from leaves(member, path)
    elif value is not None:
        yield path, dumps(value)


def match(old: Sequence[PathNode], new: Sequence[PathNode]) -> dict[int, int]:
    """The index in `new` of each item of `old` that stays. If neither is empty, some item does."""
    old_texts, new_texts = (
        [dumps([n.value, n.extra], sort_keys=True) for n in s] for s in (old, new)
    )
    pairs = _identical(old_texts, new_texts)
    left = [index for index in range(len(old)) if index not in pairs]
    right = sorted(set(range(len(new))) - set(pairs.values()))
    if len(left) * len(right) <= _LONG_LIST**2:
        old_leaves = {i: set(leaves([old[i].value, old[i].extra])) for i in left}
        new_leaves = {j: set(leaves([new[j].value, new[j].extra])) for j in right}
        ranked = sorted(
            (-len(old_leaves[i] & new_leaves[j]), abs(i - j), i, j) for i in left for j in right
        )
        taken = set()
        for _, _, i, j in ranked:
            if i not in pairs and j not in taken:
                pairs[i] = j
                taken.add(j)
    else:
        pairs.update(zip(left, right, strict=False))
    # An item that both changed and moved is fewer operations as a delete and an insert.
    steady = longest_rise([pairs[i] for i in sorted(pairs)])
    return {i: j for i, j in sorted(pairs.items()) if j in steady or old_texts[i] == new_texts[j]}


def _identical(old: list[str], new: list[str]) -> dict[int, int]:
    """Pair equal items. The ends go first, so that of two alike the one that stayed is chosen."""
    shorter = min(len(old), len(new))
    head = next((k for k in range(shorter) if old[k] != new[k]), shorter)
    tail = next((k for k in range(shorter - head) if old[~k] != new[~k]), shorter - head)
    pairs = {k: k for k in range(head)} | {len(old) + ~k: len(new) + ~k for k in range(tail)}
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for j in range(head, len(new) - tail):
        waiting[new[j]].append(j)
    for i in range(head, len(old) - tail):
        if waiting[old[i]]:
            pairs[i] = waiting[old[i]].popleft()
    return pairs


def longest_rise(numbers: Sequence[int]) -> set[int]:
    """A longest increasing subsequence: the items that need not move."""
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(ends, number)
        previous[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    kept, last = set(), ends[-1] if ends else None
    while last is not None:
        kept.add(last)
        last = previous[last]
    return kept


class Predicates:
    """Finds a filter that selects one item of a list at every stage from `old` to `new`."""

    def __init__(self, old: Sequence[PathNode], new: Sequence[PathNode], definitions: Definitions):
        self._old, self._new, self._definitions = old, new, definitions
        self._counts: dict[str, tuple[Counter[str], Counter[str]]] = {}

    def select(self, item: PathNode, becomes: PathNode | None) -> str | None:
        """A `.where(...)` for an item that is edited into `becomes`, or else is used once."""
        if max(len(self._old), len(self._new)) > _LONG_LIST:
            return None
        for path in ("$this",) if item.type in PRIMITIVES else _IDENTIFYING:
            literals = self._literals(item, path)
            if len(literals) != 1 or not _is_usable(literals[0], item, path):
                continue
            head = path.partition(".")[0]
            if becomes and not _keeps(item, becomes, head):
                continue
            if path not in self._counts:
                old, new = (
                    Counter(each for node in nodes for each in self._literals(node, path))
                    for nodes in (self._old, self._new)
                )
                self._counts[path] = old, new
            in_old, in_new = (counts[literals[0]] for counts in self._counts[path])
            if in_old == 1 and in_new == (1 if becomes else 0):
                return f".where({path} = {literals[0]})"
        return None

    def _literals(self, node: PathNode, path: str) -> list[str]:
        """What a path gives on an item, as literals; nothing unless it is a string or integer."""
        values, type_name = [node.value], node.type
        for name in path.split(".") if path != "$this" else ():
            owner = self._definitions.type(type_name)
            child = owner.children.get(name) if owner else None
            if child is None or child.choice:
                return []
            holders = [each for each in values if isinstance(each, dict)]
            members = [holder[name] for holder in holders if name in holder]
            values = [each for m in members for each in (m if isinstance(m, list) else [m])]
            type_name = child.types[0]
        if PRIMITIVES.get(type_name) not in ("String", "Integer"):
            return []
        return [quote(each) if isinstance(each, str) else dumps(each) for each in values]


def _is_usable(literal: str, item: PathNode, path: str) -> bool:
    """A primitive that has only extensions is an item too, and would spoil the comparison."""
    has_siblings = any(key.startswith("_") for keys, _ in leaves(item.value) for key in keys[:3])
    is_value = literal.startswith("'") or literal.isdigit()
    return is_value and len(literal) <= _LONGEST_VALUE and not ("." in path and has_siblings)


def _keeps(item: PathNode, becomes: PathNode, head: str) -> bool:
    if head == "$this":
        return bool(item.value == becomes.value)
    return all(item.value.get(key) == becomes.value.get(key) for key in (head, f"_{head}"))
