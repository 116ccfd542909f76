"""Run the regular expressions of profiles and expressions, which may be written for Java.

Some patterns take exponential time, and Python's `re` cannot be interrupted. So they run on the
`regex` package, with a timeout. Importing that adds a tenth to the time of a small `validate`, so
`re` gets a pattern and a text when their form shows that they cannot take long.
"""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.limits import MAX_EXPRESSION, MAX_MATCH_SECONDS, MAX_REPEATS

T = TypeVar("T")

# As in Java and JavaScript, `\d` and `\w` are ASCII. FHIRPath asks for single-line mode.
_FLAGS = "(?sa)"
_MOST_UNTIMED_TRIES = 20_000_000
_PIECE = r"(?s)\[\^?\]?(?:\\.|[^]\\])*+\]|\\[pP]\{\w+\}|\\k<\w+>|\\.|\(\?<?[=!:]?|\{\d*,?\d*\}|."
_SPELLINGS = {"(?<": "(?P<", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}
# Python warns of some doubled marks in a class, which it may one day read as operations on sets.
_IN_CLASS = {r"\d": "0-9", r"\w": "A-Za-z0-9_", "[": r"\[", "|": r"\|", "~": r"\~", "--": r"-\-"}


class PatternError(Refused):
    """A regular expression is not valid."""


class PatternLimitError(PatternError):
    """A regular expression is too large, or took too long."""


class Pattern:
    """A compiled regular expression. Making and running one raise `PatternError`."""

    def __init__(self, pattern: str) -> None:
        if len(pattern) > MAX_EXPRESSION:
            limit = f"{MAX_EXPRESSION:,} characters"
            raise PatternLimitError(f"The regular expression is longer than the limit of {limit}.")
        pieces = re.findall(_PIECE, pattern)
        self._source = _FLAGS + "".join(map(_respelt, pieces))
        _check_repeats(pieces)
        self.short = _short_length(pieces)
        """Any text that is shorter than this may be given straight to `compiled`."""
        self.compiled = _compiled(re, self._source) if self.short else self._timed[0]

    @cached_property
    def _timed(self) -> tuple[Any, dict[str, float]]:
        try:
            import regex
        except ImportError:  # In a browser, where a slow pattern holds up only the reader's tab.
            return _compiled(re, self._source), {}
        return _compiled(regex, self._source), {"timeout": MAX_MATCH_SECONDS}

    def _run(self, text: str, work: Callable[..., T]) -> T:
        compiled, options = (self.compiled, {}) if len(text) < self.short else self._timed
        try:
            return work(compiled, options)
        except (TimeoutError, MemoryError):
            limit = f"the limit of {MAX_MATCH_SECONDS:g} s"
            raise PatternLimitError(f"The regular expression needs more than {limit}.") from None

    def matches(self, text: str, *, whole: bool) -> bool:
        """Whether the pattern matches some of the text, or the whole of it."""
        method = "fullmatch" if whole else "search"
        return self._run(text, lambda it, options: getattr(it, method)(text, **options)) is not None

    def replace(self, text: str, substitution: str, count_work: Callable[[int], None]) -> str:
        """Replace each match. `$1` and `${name}` stand for groups.

        `count_work` is told the length of each piece that is made, and may raise to stop the work.
        """
        parts: list[str | int] = []
        syntax = r"(?s)\$([0-9])|\$\{(\w+)\}|\\(.)|([^$\\]+|.)"
        for digit, name, escaped, plain in re.findall(syntax, substitution):
            group = int(digit) if digit else self.compiled.groupindex.get(name)
            if (name and group is None) or (group or 0) > self.compiled.groups:
                raise PatternError("The substitution names a group that the pattern lacks.")
            parts.append(escaped + plain if group is None else group)

        def expand(match: re.Match[str]) -> str:
            pieces = []
            for part in parts:
                pieces.append(part if isinstance(part, str) else match[part] or "")
                count_work(len(pieces[-1]))
            return "".join(pieces)

        return str(self._run(text, lambda it, options: it.sub(expand, text, **options)))


compile_pattern = lru_cache(maxsize=256)(Pattern)


def _invalid(reason: object) -> PatternError:
    return PatternError(f"The regular expression is not valid: {reason}.")


def _compiled(engine: Any, source: str) -> Any:
    try:
        return engine.compile(source)
    except (engine.error, ValueError, OverflowError) as error:
        raise _invalid(getattr(error, "msg", error)) from None


def _respelt(piece: str) -> str:
    """Python's spelling of what Java spells differently."""
    if piece.startswith("[") and len(piece) > 1:
        members = re.findall(r"(?s)\\.|&&|--|.", piece[1:])
        if "&&" in members:
            raise _invalid("`&&` in a class is not supported")
        piece = "[" + "".join(_IN_CLASS.get(member, member) for member in members)
    elif piece.startswith(r"\k<"):
        return f"(?P={piece[3:-1]})"
    return f"(?u:{piece})" if r"\p{" in piece.lower() else _SPELLINGS.get(piece, piece)


def _counts(piece: str) -> tuple[int, int | None] | None:
    """The fewest and the most times that a piece repeats what is before it, if it does."""
    if found := re.fullmatch(r"\{(\d{0,99})(,?)(\d{0,99})\}", piece):
        least = int(found[1] or 0)
        return least, int(found[3]) if found[3] else None if found[2] else least
    return {"*": (0, None), "+": (1, None), "?": (0, 1)}.get(piece)


def _check_repeats(pieces: list[str]) -> None:
    """`regex` writes a counted repeat out in full as it compiles, and that has no timeout."""
    sizes, last = [0], 0
    for piece in pieces:
        if piece.startswith("("):
            sizes.append(0)
        elif counts := _counts(piece):
            sizes[-1] += last * max(counts[0] - 1, 0)
        else:
            last = sizes.pop() if piece == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    if sum(sizes) > MAX_REPEATS:
        raise PatternLimitError(
            f"The regular expression has more than the limit of {MAX_REPEATS:,} parts, "
            "once its counted repeats are written out."
        )


def _short_length(pieces: list[str]) -> int:
    """The length of text below which there are few ways to try a pattern. Zero if there is none."""
    ways, open_repeats, branches = len(pieces) or 1, 0, [1]
    for before, piece in zip(["", *pieces], pieces, strict=False):
        if re.search(r"\\[1-9kpP]", piece) or piece == "(?":
            return 0  # A reference to a group, a flag, or a Unicode category, which `re` lacks.
        if counts := _counts(piece):
            if before == ")" and piece != "?":
                return 0
            least, most = counts
            open_repeats += most is None
            ways *= 1 if most is None else max(most - least, 0) + 1
        elif piece == "|":
            branches[-1] += 1
        elif piece.startswith("("):
            branches.append(1)
        elif piece == ")" and len(branches) > 1:
            ways *= branches.pop()
    # Each open repeat can end anywhere in the text, and a search can start anywhere.
    is_anchored = pieces[:1] == ["^"] and branches[0] == 1
    choices = max(open_repeats + (not is_anchored), 1)
    return int((_MOST_UNTIMED_TRIES // (ways * branches[0])) ** (1 / choices))
