"""Decide which item of a list became which item of its next version.

A diff that is shown and a patch that is sent both go by this, so they name the same items.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

from fhir_proposals.fhir.jsonio import dumps

_MOST_COMPARISONS = 10_000
"""Past this, items are paired by position: still a complete diff, only a longer one."""
_IDENTIFYING = frozenset(
    {"id", "url", "linkId", "sequence", "use", "system", "code", "reference", "when", "timeOfDay"}
)
"""These say which item it is. Two doses that swap their amounts are still morning and evening."""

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


def align(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """The index in `new` of each item of `old` that stays. If neither is empty, some item does.

    An item is either edited or moved, never both.
    """
    if not old or not new:
        return {}
    if len(old) == len(new) == 1:
        return {0: 0}
    old_texts, new_texts = ([dumps(item, sort_keys=True) for item in side] for side in (old, new))
    pairs = _identical(old_texts, new_texts)
    left = [index for index in range(len(old)) if index not in pairs]
    right = sorted(set(range(len(new))) - set(pairs.values()))
    if 1 < len(left) * len(right) <= _MOST_COMPARISONS:
        pairs |= _likest({i: old[i] for i in left}, {j: new[j] for j in right})
    else:
        pairs.update(zip(left, right, strict=False))
    steady = longest_rise([pairs[i] for i in sorted(pairs)])
    return {i: j for i, j in sorted(pairs.items()) if j in steady or old_texts[i] == new_texts[j]}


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


def _likest(old: dict[int, Any], new: dict[int, Any]) -> dict[int, int]:
    """Pair the items that have most in common, and of equally like ones the nearest."""
    was, now = ({at: set(leaves(item)) for at, item in side.items()} for side in (old, new))
    ranked = sorted((-_weight(was[i] & now[j]), abs(i - j), i, j) for i in was for j in now)
    pairs: dict[int, int] = {}
    for _, _, i, j in ranked:
        if i not in pairs and now.pop(j, None) is not None:
            pairs[i] = j
    return pairs


def _weight(shared: set[Leaf]) -> int:
    return sum(3 if path and path[-1] in _IDENTIFYING else 1 for path, _ in shared)
