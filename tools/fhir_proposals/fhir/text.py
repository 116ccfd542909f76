"""Make other people's text safe to show."""

import re
import unicodedata

_UNUSUAL = re.compile(r"[^ -~]")
# Controls, format characters (bidirectional and zero-width ones), surrogates, private use, and
# line and paragraph separators.
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Zl", "Zp"})
_SHORT = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}


def visible(text: str) -> str:
    """Spell out each character that would move the cursor, reorder text or show as nothing."""
    return _UNUSUAL.sub(_spell, text)


def _spell(match: re.Match[str]) -> str:
    character = match[0]
    if unicodedata.category(character) not in _HIDDEN_CATEGORIES:
        return character
    return _SHORT.get(character) or f"<U+{ord(character):04X}>"
