"""Which words of a long text changed."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_IDEOGRAPH = "\u3001-\u30ff\u3400-\u9fff"
# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = rf"\s+|[{_IDEOGRAPH}][\ufe00-\ufe0f\U000e0100-\U000e01ef]?|[^\s{_IDEOGRAPH}]+"
_MOST_COMPARISONS = 1_000_000
"""Past this, all from the first difference to the last counts as changed."""


class Passage(NamedTuple):
    """A run of words that is kept, removed or added."""

    kind: Literal["keep", "remove", "add"]
    text: str


def word_diff(before: str, after: str) -> list[Passage]:
    """Two texts as one series of passages, from which either can be read."""
    passages = []
    # Lines go first, or the "No" of one line would be kept as the "No" of another.
    for same, old, new in _runs(before.splitlines(keepends=True), after.splitlines(keepends=True)):
        runs = [(same, old, new)] if same else _runs(re.findall(_WORD, old), re.findall(_WORD, new))
        for kept, was, now in runs:
            passages += (
                [Passage("keep", was)] if kept else [Passage("remove", was), Passage("add", now)]
            )
    return [passage for passage in passages if passage.text]


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    """Whether each stretch is the same, and its text on both sides."""
    shorter = min(len(old), len(new))
    head = next((k for k in range(shorter) if old[k] != new[k]), shorter)
    tail = next((k for k in range(shorter - head) if old[~k] != new[~k]), shorter - head)
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    kept = []
    if len(was) * len(now) <= _MOST_COMPARISONS:
        blocks = SequenceMatcher(str.isspace, was, now).get_matching_blocks()
        # A lone space between two changed words would only chop the change up.
        kept = [(head + i, head + j, n) for i, j, n in blocks if "".join(was[i : i + n]).strip()]
    at_old = at_new = 0
    for i, j, size in ((0, 0, head), *kept, (len(old) - tail, len(new) - tail, tail)):
        yield False, "".join(old[at_old:i]), "".join(new[at_new:j])
        at_old, at_new = i + size, j + size
        yield True, "".join(old[i:at_old]), "".join(new[j:at_new])
