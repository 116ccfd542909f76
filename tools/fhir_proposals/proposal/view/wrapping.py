"""Wrap text for a terminal, where a character may take two columns and a line ends an isolate."""

import re
import unicodedata
from collections.abc import Iterator

from fhir_proposals.fhir.text import END_ISOLATE, ISOLATE

_NOT_NARROW = re.compile("[^ -~“”·→\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}]")
_WORD = re.compile(r" *[^ ]+| +")
_RIGHT_TO_LEFT, _LEFT_TO_RIGHT = "\N{RIGHT-TO-LEFT ISOLATE}", "\N{LEFT-TO-RIGHT ISOLATE}"


def columns(text: str) -> int:
    """How wide a text is on a terminal."""
    others = () if text.isascii() else _NOT_NARROW.findall(text)
    return len(text) + sum(map(_columns, others)) - len(others) if others else len(text)


def wrap(line: str, first: int, rest: int) -> list[str]:
    """A line in pieces of at most `first` columns, and then `rest`. Only ASCII words run over."""
    if columns(line) <= first:
        return [line]
    pieces, used, room = [""], 0, first
    for word in _words(line, rest):
        width = columns(word)
        if used and used + width > room:
            word, room = word.removeprefix(" "), rest
            pieces.append("")
            used, width = 0, columns(word)
        pieces[-1] += word
        used += width
    return list(_reopened(pieces, line)) if ISOLATE in line else pieces


def _words(line: str, room: int) -> Iterator[str]:
    for word in _WORD.findall(line):
        # An id or a hash stays whole, so that it can be copied.
        if word.strip("“”").isascii() or columns(word) <= room // 2:
            yield word
        else:
            yield from word


def _reopened(pieces: list[str], line: str) -> Iterator[str]:
    """Close an isolate that a break cuts, and open it again in the same direction."""
    directions = iter(map(_direction, line.split(ISOLATE)[1:]))
    opener = ""
    for piece in pieces:
        carried = opener
        for mark in re.findall(f"[{ISOLATE}{END_ISOLATE}]", piece):
            opener = next(directions) if mark == ISOLATE else ""
        yield carried + piece + (END_ISOLATE if opener else "")


def _direction(text: str) -> str:
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return _LEFT_TO_RIGHT if next(strong, "L") == "L" else _RIGHT_TO_LEFT


def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
