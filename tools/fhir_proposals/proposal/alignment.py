"""Decide which item of a list became which item of its next version."""

from collections import defaultdict, deque
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from fhir_proposals.fhir.jsonio import dumps, same

_MOST_COMPARISONS = 250_000
"""Past this, items are paired by position: still a complete diff, only a longer one."""
_MOST_LOOKALIKES = 400


class Pair(NamedTuple):
    """Indexes of one item before and after. None on one side is an addition or a removal."""

    old: int | None
    new: int | None
    moved: bool = False


def align(before: list[Any], after: list[Any]) -> list[Pair]:
    """Pair up every item that was added, removed, changed or moved."""
    if len(before) == len(after) == 1:
        return [Pair(0, 0)]
    if not before or not after:
        return _by_position(list(range(len(before))), list(range(len(after))))
    old_keys = [dumps(item, sort_keys=True) for item in before]
    new_keys = [dumps(item, sort_keys=True) for item in after]
    blocks = _differing_blocks(old_keys, new_keys)

    left_behind: defaultdict[str, deque[int]] = defaultdict(deque)
    for olds, _ in blocks:
        for old in olds:
            left_behind[old_keys[old]].append(old)
    came_from = {
        new: left_behind[new_keys[new]].popleft()
        for _, news in blocks
        for new in news
        if left_behind[new_keys[new]]
    }
    moved = set(came_from.values())

    pairs = []
    for olds, news in blocks:
        pairs += [Pair(came_from[new], new, moved=True) for new in news if new in came_from]
        pairs += _by_likeness(
            {old: before[old] for old in olds if old not in moved},
            {new: after[new] for new in news if new not in came_from},
        )
    return pairs


def _differing_blocks(old: list[str], new: list[str]) -> list[tuple[range, range]]:
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[~i] != new[~i]), shortest - head)
    olds, news = range(head, len(old) - tail), range(head, len(new) - tail)
    if len(olds) * len(news) > _MOST_COMPARISONS:
        return [(olds, news)]
    matcher = SequenceMatcher(None, old[head : olds.stop], new[head : news.stop], autojunk=False)
    return [(olds[i:j], news[k:m]) for tag, i, j, k, m in matcher.get_opcodes() if tag != "equal"]


def _by_position(olds: list[int], news: list[int]) -> list[Pair]:
    return [
        *(Pair(old, new) for old, new in zip(olds, news, strict=False)),
        *(Pair(old, None) for old in olds[len(news) :]),
        *(Pair(None, new) for new in news[len(olds) :]),
    ]


def _by_likeness(olds: dict[int, Any], news: dict[int, Any]) -> list[Pair]:
    """Give each item of the shorter side its likest partner, keeping both sides in order."""
    if len(olds) == len(news) or len(olds) * len(news) > _MOST_LOOKALIKES:
        return _by_position(list(olds), list(news))
    if len(olds) > len(news):
        return [Pair(pair.new, pair.old) for pair in _by_likeness(news, olds)]
    pairs, free = [], list(news)
    for done, (old, item) in enumerate(olds.items()):
        spare = len(free) - (len(olds) - done)
        scores = [_likeness(item, news[new]) for new in free[: spare + 1]]
        best = scores.index(max(scores))
        pairs += [*(Pair(None, new) for new in free[:best]), Pair(old, free[best])]
        del free[: best + 1]
    return pairs + [Pair(None, new) for new in free]


def _likeness(a: Any, b: Any) -> int:
    if not (isinstance(a, dict) and isinstance(b, dict)):
        return 0
    return sum(1 + same(value, b[key]) for key, value in a.items() if key in b)
