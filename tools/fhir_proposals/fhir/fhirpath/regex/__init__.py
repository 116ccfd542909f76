"""Regular expressions that cannot run away.

Python's `re` backtracks and cannot be interrupted, least of all in a thread or a browser. So it
gets a pattern only when the worst case for that length of text is small. The rest go to the
matcher in `matcher`, which never tries the same thing twice and counts its steps.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import TYPE_CHECKING

from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError, FhirPathLimitError
from fhir_proposals.fhir.fhirpath.regex.cost import worst_case
from fhir_proposals.fhir.fhirpath.regex.dialect import respell
from fhir_proposals.fhir.limits import MAX_EXPRESSION

if TYPE_CHECKING:
    from fhir_proposals.fhir.fhirpath.regex.matcher import Matcher

# As in Java and JavaScript, `\d` and `\w` are ASCII. FHIRPath asks for single-line mode.
FLAGS = re.DOTALL | re.ASCII

_MOST_NATIVE_STEPS = 100_000

Spans = Sequence[tuple[int, int]]
"""Where a match and each of its groups start and end; -1 for a group that took no part."""


class Regex:
    """A pattern, with the choice of how to run it."""

    def __init__(self, pattern: str):
        source = respell(pattern)
        self.native = re.compile(source, FLAGS)
        self.tree = _parser.parse(source, FLAGS)
        self._costs: dict[int, float] = {}

    @cached_property
    def _matcher(self) -> "Matcher":
        from fhir_proposals.fhir.fhirpath.regex.matcher import Matcher

        return Matcher(self.tree)

    def _cost(self, scale: int) -> float:
        """The most steps that `re` could take on text of up to `2 ** scale` characters."""
        if scale not in self._costs:
            self._costs[scale] = worst_case(self.tree, 1 << scale)
        return self._costs[scale]

    @property
    def cheap_length(self) -> int:
        """On text shorter than this, `re` is so quick that there is no work to count."""
        return max((1 << scale for scale in range(9) if self._cost(scale) < 2000), default=0)

    def _goes_native(self, text: str, env: Environment) -> bool:
        """Whether `re` may take this text. If so, its work is counted."""
        scale = len(text).bit_length()
        cost = self._cost(scale)
        if cost > _MOST_NATIVE_STEPS + (20 << scale):
            return False
        # A step of `re` is far cheaper than one of ours, and short text rarely nears the worst.
        env.spend(int(cost) // (1000 if scale < 9 else 100))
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


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Regex:
    try:
        return Regex(pattern)
    except (re.error, ValueError, OverflowError) as error:
        reason = error.msg if isinstance(error, re.error) else error
        raise FhirPathError(f"The regular expression is not valid: {reason}.") from None
