"""Text for people: other people's made safe to show, and counts."""

import re
import unicodedata

ISOLATE, END_ISOLATE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
"""Text between these runs in its own direction, and reorders nothing around it."""

_UNUSUAL = re.compile(r"[^ -~]")
# Controls, format characters (bidirectional and zero-width ones), surrogates, private use,
# unassigned code points, and line and paragraph separators.
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp"})
# Letters, marks and symbols that are drawn as nothing, among them the variation selectors.
_BLANK_NAMES = re.compile(
    "VARIATION SELECTOR|HANGUL .*FILLER|GRAPHEME JOINER|KHMER VOWEL INHERENT|BRAILLE PATTERN BLANK"
)
_SHORT = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_EMOJI = "\u2190-\u2bff\U0001f000-\U0001faff"
# Wide ranges are slow to compile, so these patterns wait until some text needs them.
_RIGHT_TO_LEFT_RUN = (
    f"[{_RIGHT_TO_LEFT}](?:[ \u00a0\u200c-\u200f]{{0,3}}[{_RIGHT_TO_LEFT}])*\u200f?"
)
_ISOLATED = re.compile(f"([\u2066-\u2068][^\u2066-\u2069]*{END_ISOLATE})")
# The invisible characters that ordinary writing needs, each only where it needs them.
_PART_OF_WRITING = (
    "(?<=[\u0600-\u17ff])(?<!\\d)[\u200b-\u200d]"  # Persian, Indic and Thai word joints
    f"|(?<=[{_EMOJI}\ufe0f])\u200d(?=[{_EMOJI}])|(?<=[{_EMOJI}©®™])[\ufe0e\ufe0f]"
    "|(?<=[\u3400-\u9fff\U00020000-\U0002ffff])[\ufe00-\ufe02\U000e0100-\U000e01ef]"  # In names
    "|(?<=[^\\W\\d])\u00ad(?=[^\\W\\d])"
    f"|(?<=[{_RIGHT_TO_LEFT}])(?<!\\d)[\u200e\u200f]|[\u200e\u200f](?=[{_RIGHT_TO_LEFT}])(?!\\d)"
)


def visible(text: str) -> str:
    """Spell out each character that would move the cursor, reorder text or show as nothing."""
    return text if text.isascii() and text.isprintable() else _UNUSUAL.sub(_spell, text)


def readable(text: str) -> str:
    """As `visible`, but leave the joiners and selectors that are part of how a word is written."""

    def spell(match: re.Match[str]) -> str:
        spelt = _spell(match)
        needed = spelt != match[0] and re.compile(_PART_OF_WRITING).match(text, match.start())
        return match[0] if needed else spelt

    return _UNUSUAL.sub(spell, text)


def is_right_to_left(text: str) -> bool:
    """Whether any of it is in a script such as Arabic or Hebrew."""
    return not text.isascii() and re.search(f"[{_RIGHT_TO_LEFT}]", text) is not None


def isolated(line: str) -> str:
    """A line that is already safe, kept from reordering the dates and doses beside it."""
    return f"{ISOLATE}{line}{END_ISOLATE}" if is_right_to_left(line) else line


def printable(line: str) -> str:
    """One of our own lines, with other people's text somewhere in it, made safe to print.

    What is isolated stays so, and any other right-to-left words are isolated.
    """
    if not is_right_to_left(line):
        return readable(line)
    return "".join(
        f"{part[0]}{readable(part[1:-1])}{END_ISOLATE}"
        if place % 2
        else re.sub(_RIGHT_TO_LEFT_RUN, f"{ISOLATE}\\g<0>{END_ISOLATE}", readable(part))
        for place, part in enumerate(_ISOLATED.split(line))
    )


def code_point(character: str) -> str:
    """A character as `\\n` or `<U+202E>`."""
    return _SHORT.get(character) or f"<U+{ord(character):04X}>"


def counted(count: int, singular: str) -> str:
    """ "1 change", "2 changes"."""
    return f"{count:,} {singular if count == 1 else singular + 's'}"


def _spell(match: re.Match[str]) -> str:
    character = match[0]
    hidden = unicodedata.category(character) in _HIDDEN_CATEGORIES
    blank = hidden or _BLANK_NAMES.search(unicodedata.name(character, ""))
    return code_point(character) if blank else character
