"""Chart text made safe to show. It stays readable, and cannot hide, reorder or pass for layout.

Each string goes through here once, by itself. A line that is made of such strings is safe as it is.
"""

import re
import unicodedata

from fhir_proposals.fhir.text import (
    END_ISOLATE,
    ISOLATE,
    code_point,
    is_right_to_left,
    isolated,
    readable,
    visible,
)

LONGEST = 70
"""Characters of one string in a summary."""

_AMBIGUOUS = re.compile(r"[\\␣⇥]|<(?=U\+)")
_PAIRED = re.compile(r"[^“”]*(?:“[^“”]*”[^“”]*)*")
_LINE_BREAK = re.compile(r"\r?\n")
_EXTRA_SPACE = re.compile(r"(?<= )(?<![.:!?] ) ")
_INDENTATION = re.compile(r" {0,8}")
_PADDING = re.compile(r"(?<=\s\s\s)[^\S ]")
_ODD_SPACE = re.compile(r"^ | $|(?<= ) |[^\S ]")


def safe(text: str) -> str:
    """Text on one line."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text
    shown = _PADDING.sub(_spelt, readable(text.replace("\t", "⇥")))
    return isolated(_EXTRA_SPACE.sub("␣", shown))


def short(text: str, longest: int = LONGEST) -> str:
    """The start of a text, on one line."""
    text = " ".join(text[: 4 * longest].split())
    return safe(text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…")


def quoted(text: str) -> str:
    """Text on one line between quotation marks, which it cannot close early."""
    return f"“{safe(_escaped(text))}”"


def quoted_short(text: str) -> str:
    """The start of a text, between quotation marks."""
    return f"“{short(_escaped(text))}”"


def quoted_lines(text: str) -> str:
    """Text between quotation marks, with its line breaks and indentation."""
    if "\n" not in text:
        return quoted(text)
    lines = _LINE_BREAK.split(_escaped(text))
    rests = (_INDENTATION.sub("", line, count=1) for line in lines)
    pairs = zip(lines, rests, strict=True)
    return "“" + "\n".join(line.removesuffix(rest) + safe(rest) for line, rest in pairs) + "”"


def quoted_exactly(text: str) -> str:
    """Text between quotation marks, with all that cannot be seen in it spelt out."""
    shown = _ODD_SPACE.sub(_spelt, visible(_escaped(text)))
    if not unicodedata.is_normalized("NFC", shown):
        shown = "".join(c if _is_composed(c) else code_point(c) for c in shown)
    return f"“{isolated(shown)}”"


def look_alike(one: str, other: str) -> bool:
    """Whether two texts differ only in spacing, invisible characters or the coding of accents."""
    return _visible_part(one) == _visible_part(other)


def from_to(before: str, after: str) -> str:
    """ "10 mg → 20 mg". Beside right-to-left text an arrow could be read from either end."""
    if is_right_to_left(before + after):
        return f"from {before} to {after}"
    return f"{before} → {after}"


def without_isolates(text: str) -> str:
    """Text without the marks that `safe` adds."""
    return text.replace(ISOLATE, "").replace(END_ISOLATE, "")


def with_inert_quotes(text: str) -> str:
    """Text that cannot close a quotation around it. Marks that pair up are left as they are."""
    if ("“" not in text and "”" not in text) or _PAIRED.fullmatch(text):
        return text
    return text.replace("“", "\\“").replace("”", "\\”")


def _escaped(text: str) -> str:
    return with_inert_quotes(_AMBIGUOUS.sub(r"\\\g<0>", text) if _AMBIGUOUS.search(text) else text)


def _spelt(match: re.Match[str]) -> str:
    return "␣" if match[0] == " " else code_point(match[0])


def _is_composed(character: str) -> bool:
    return unicodedata.category(character) != "Mn" and unicodedata.is_normalized("NFC", character)


def _visible_part(text: str) -> str:
    drawn = "".join(text.split())
    hidden = {ord(c): None for c in set(drawn) if visible(c) != c}
    return unicodedata.normalize("NFC", drawn.translate(hidden))
