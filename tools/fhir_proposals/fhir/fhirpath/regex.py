"""Regular expressions that cannot run away.

Python's `re` backtracks and cannot be interrupted, least of all in a thread or a browser. So it
gets a pattern only when the worst case for that length of text is small. The rest go to the
matcher in `regex_matcher`, which never tries the same thing twice and counts its steps.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import TYPE_CHECKING, Any

from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError, FhirPathLimitError
from fhir_proposals.fhir.limits import MAX_EXPRESSION

if TYPE_CHECKING:
    from fhir_proposals.fhir.fhirpath.regex_matcher import Matcher

# As in Java and JavaScript, `\d` and `\w` are ASCII. FHIRPath asks for single-line mode.
FLAGS = re.DOTALL | re.ASCII

_MOST_NATIVE_STEPS = 100_000
_NATIVE_STEPS_PER_STEP = 100
_PIECE = r"\\[pP]\{\w+\}|\\k<\w+>|\\.|\(\?<(?![=!])|\[\^?\]?|&&|."
_SPELLINGS = {"(?<": "(?P<", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}

Spans = Sequence[tuple[int, int]]
"""Where a match and each of its groups start and end; -1 for a group that took no part."""


class Regex:
    """A pattern, with the choice of how to run it."""

    def __init__(self, pattern: str):
        source = _translate(pattern)
        self.native = re.compile(source, FLAGS)
        self.tree = _parser.parse(source, FLAGS)
        self._costs: dict[int, float] = {}

    @cached_property
    def _matcher(self) -> "Matcher":
        from fhir_proposals.fhir.fhirpath.regex_matcher import Matcher

        return Matcher(self.tree)

    def _goes_native(self, text: str, env: Environment) -> bool:
        """Whether `re` may take this text. If so, its worst case is counted as spent."""
        scale = len(text).bit_length()
        length = 1 << scale
        if scale not in self._costs:
            ways, steps = _worst_case(self.tree, length)
            anchored = self.native.pattern.startswith("^") and "|" not in self.native.pattern
            self._costs[scale] = length + (steps + ways) * (1 if anchored else length)
        cost = self._costs[scale]
        if cost > _MOST_NATIVE_STEPS + 20 * length:
            return False
        # The worst case is far from the usual one, so ordinary short text pays little.
        env.spend(int(cost) // _NATIVE_STEPS_PER_STEP // (10 if scale < 9 else 1))
        return True

    def matches(self, text: str, env: Environment, *, whole: bool) -> bool:
        """Whether the pattern matches some of the text, or the whole of it."""
        if self._goes_native(text, env):
            return (self.native.fullmatch(text) if whole else self.native.search(text)) is not None
        return next(self._matcher.find(text, env, whole=whole), None) is not None

    def replace(self, text: str, substitution: str, env: Environment) -> str:
        """Replace each match. `$1` and `${name}` stand for groups."""
        template = self._template(substitution)
        found: Iterator[Spans]
        if self._goes_native(text, env):
            found = (match.regs for match in self.native.finditer(text))
        else:
            found = self._matcher.find(text, env, whole=False)
        pieces, done = [], 0
        for spans in found:
            pieces.append(text[done : spans[0][0]])
            for part in template:
                pieces.append(part if isinstance(part, str) else text[slice(*spans[part])])
                env.spend_text(len(pieces[-1]) + 16)
            done = spans[0][1]
        return "".join([*pieces, text[done:]])

    def _template(self, substitution: str) -> list[str | int]:
        parts: list[str | int] = []
        pieces = r"\$([0-9])|\$\{(\w+)\}|\\(.)|([^$\\]+|.)"
        for digit, name, escaped, plain in re.findall(pieces, substitution, re.DOTALL):
            group = int(digit) if digit else self.native.groupindex.get(name)
            if (name and group is None) or (group or 0) > self.native.groups:
                raise FhirPathError("The substitution names a group that the pattern lacks.")
            parts.append(escaped + plain if group is None else group)
        return parts


def compile_regex(pattern: str, env: Environment) -> Regex:
    """Compile a pattern, counting the work the first time that an environment meets it."""
    key = ("regex", pattern)
    if key not in env.cache:
        if len(pattern) > MAX_EXPRESSION:
            raise FhirPathLimitError(
                f"The pattern is longer than the limit of {MAX_EXPRESSION:,} characters."
            )
        env.spend(200 + 20 * len(pattern) + 10_000 * pattern.lower().count(r"\p{"))
        env.cache[key] = _compiled(pattern)
    return env.cache[key]  # type: ignore[no-any-return]


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> Regex:
    try:
        return Regex(pattern)
    except (re.error, ValueError, OverflowError) as error:
        reason = error.msg if isinstance(error, re.error) else error
        raise FhirPathError(f"The regular expression is not valid: {reason}.") from None


def _translate(pattern: str) -> str:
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


def _worst_case(sequence: Any, length: int) -> tuple[float, float]:
    """Upper bounds on the ways that a pattern can match at one place, and the steps to try all."""
    ways, steps = 1.0, 0.0
    for operation, argument in sequence:
        own_ways, own_steps = _worst_case_of(str(operation), argument, length)
        ways, steps = ways * own_ways, steps + ways * own_steps
    return ways, steps


def _worst_case_of(operation: str, argument: Any, length: int) -> tuple[float, float]:
    if operation in ("LITERAL", "NOT_LITERAL", "ANY", "AT"):
        return 1, 1
    if operation == "IN":
        return 1, 1 + len(argument) // 16
    if operation == "SUBPATTERN":
        return _worst_case(argument[3], length)
    if operation in ("ASSERT", "ASSERT_NOT"):
        return 1, _worst_case(argument[1], length)[1] + 1
    if operation == "BRANCH":
        cases = [_worst_case(branch, length) for branch in argument[1]]
        return sum(ways for ways, _ in cases), sum(steps + 1 for _, steps in cases)
    if operation in ("MAX_REPEAT", "MIN_REPEAT"):
        least, most, body = argument
        rounds = min(most, least + length)
        ways, steps = _worst_case(body, length)
        if ways == 1:
            return rounds - least + 1, (rounds + 1) * (steps + 1)
        if rounds < 8 and ways < _MOST_NATIVE_STEPS:
            return (rounds + 1) * ways**rounds, (rounds + 1) * ways**rounds * (steps + 1)
    return float("inf"), float("inf")
