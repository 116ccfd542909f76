"""From the patterns that FHIR's authors write to Python's."""

import re
from functools import cache

_PIECE = r"\\[pP]\{\w+\}|\\k<\w+>|\\.|\(\?<(?![=!])|\[\^?\]?|&&|."
_SPELLINGS = {"(?<": "(?P<", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}


def respell(pattern: str) -> str:
    """Respell what Java, which most invariants were written against, spells differently."""
    pieces: list[str] = []
    in_class = False
    for piece in re.findall(_PIECE, pattern, re.DOTALL):
        if piece.startswith((r"\p{", r"\P{")):
            ranges = _category(piece[3:-1], piece[1] == "p")
            piece = ranges if in_class else f"[{ranges}]"
        elif not in_class:
            in_class = piece.startswith("[")
            named = piece.startswith(r"\k<")
            piece = f"(?P={piece[3:-1]})" if named else _SPELLINGS.get(piece, piece)
        elif piece == "&&":
            raise ValueError("`&&` in a class is not supported")
        else:
            in_class = piece.startswith("\\") or not piece.endswith("]")
            # Python warns of these, which it may one day read as operations on sets.
            if piece[0] in "[|~" or piece == pieces[-1] == "-":
                piece = f"\\{piece}"
        pieces.append(piece)
    return "".join(pieces)


@cache
def _category(name: str, inside: bool) -> str:
    """The ranges of the characters in a Unicode general category, or of those outside it."""
    runs = _category_runs()
    if not any(category.startswith(name) for category, _, _ in runs):
        raise ValueError(f"`{name}` is not a Unicode general category")
    kept = (run for run in runs if run[0].startswith(name) is inside)
    return "".join(f"\\U{first:08x}-\\U{last:08x}" for _, first, last in kept)


@cache
def _category_runs() -> list[tuple[str, int, int]]:
    import sys
    import unicodedata
    from itertools import groupby

    runs, first = [], 0
    for category, run in groupby(map(unicodedata.category, map(chr, range(sys.maxunicode + 1)))):
        following = first + len(list(run))
        runs.append((category, first, following - 1))
        first = following
    return runs
