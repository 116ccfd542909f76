"""Which words of a long text changed."""

import re
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_IDEOGRAPH = "\u3001-\u30ff\u3400-\u9fff"
# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(rf"\s+|[{_IDEOGRAPH}][\ufe00-\ufe0f\U000e0100-\U000e01ef]?|[^\s{_IDEOGRAPH}]+")
_MOST_COMPARISONS = 1_000_000
"""Past this, all from the first difference to the last counts as changed."""


class Passage(NamedTuple):
    """A run of words that is kept, removed or added."""

    kind: Literal["keep", "remove", "add"]
    text: str


def word_diff(before: str, after: str) -> list[Passage]:
    """Two texts as one series of passages, from which either can be read."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    shorter = min(len(old), len(new))
    head = next((k for k in range(shorter) if old[k] != new[k]), shorter)
    tail = next((k for k in range(shorter - head) if old[~k] != new[~k]), shorter - head)
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    kept = []
    if len(was) * len(now) <= _MOST_COMPARISONS:
        blocks = SequenceMatcher(str.isspace, was, now).get_matching_blocks()
        # A lone space between two changed words would only chop the change up.
        kept = [(i, j, size) for i, j, size in blocks if "".join(was[i : i + size]).strip()]
    passages = [Passage("keep", "".join(old[:head]))]
    at_old = at_new = 0
    for i, j, size in (*kept, (len(was), len(now), 0)):
        passages += (
            Passage("remove", "".join(was[at_old:i])),
            Passage("add", "".join(now[at_new:j])),
            Passage("keep", "".join(was[i : i + size])),
        )
        at_old, at_new = i + size, j + size
    passages.append(Passage("keep", "".join(old[len(old) - tail :])))
    return [passage for passage in passages if passage.text]
