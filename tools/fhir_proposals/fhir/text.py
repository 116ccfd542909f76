"""Text for messages: other people's made safe to show, and counts."""

import re
import unicodedata

_UNUSUAL = re.compile(r"[^ -~]")
# Controls, format characters (bidirectional and zero-width ones), surrogates, private use,
# unassigned code points, and line and paragraph separators.
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp"})
# Letters, marks and symbols that are drawn as nothing, among them the variation selectors.
_BLANK_NAMES = re.compile(
    "VARIATION SELECTOR|HANGUL .*FILLER|GRAPHEME JOINER|KHMER VOWEL INHERENT|BRAILLE PATTERN BLANK"
)
_SHORT = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}


def visible(text: str) -> str:
    """Spell out each character that would move the cursor, reorder text or show as nothing."""
    return _UNUSUAL.sub(_spell, text)


def counted(count: int, singular: str, plural: str = "") -> str:
    """ "1 change", "2 changes"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def _spell(match: re.Match[str]) -> str:
    character = match[0]
    hidden = unicodedata.category(character) in _HIDDEN_CATEGORIES
    if not hidden and not _BLANK_NAMES.search(unicodedata.name(character, "")):
        return character
    return _SHORT.get(character) or f"<U+{ord(character):04X}>"
