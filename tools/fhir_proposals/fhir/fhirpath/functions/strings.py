"""Functions on strings."""

import operator
from collections.abc import Callable
from functools import partial
from time import process_time
from typing import TypeVar

from fhir_proposals.fhir.fhirpath.compiler import Builder, Code, Compiler, of_values, wrong_input
from fhir_proposals.fhir.fhirpath.environment import BASE_STEPS, Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError, FhirPathLimitError
from fhir_proposals.fhir.fhirpath.items import Item
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.values import item_of, value_of
from fhir_proposals.fhir.limits import MAX_MATCH_SECONDS
from fhir_proposals.fhir.patterns import Pattern, PatternError, PatternLimitError, compile_pattern

T = TypeVar("T")


def _test(function: Callable[[str, str], bool]) -> Builder:
    """A test against another string, with a short cut for the usual literal."""

    def build(compiler: Compiler, call: Expr) -> Code:
        other = call.operands[0].value
        if not isinstance(other, str):
            return of_values(function)(compiler, call)
        subject = compiler.value(call.source)

        def truth(this: Item, env: Environment) -> bool | None:
            text = subject(this, env)
            if text is None:
                return None
            if not isinstance(text, str):
                raise wrong_input(call, "String", text)
            if len(text) > 256:
                env.spend(len(text) >> 8)
            return function(text, other)

        return Code(truth=truth)

    return build


def _substring(text: str, start: int, length: int | None = None) -> str | None:
    if not 0 <= start < len(text):
        return None
    return text[start:] if length is None else text[start : start + max(length, 0)]


def _replace(env: Environment, text: str, old: str, new: str) -> str:
    env.spend_text(len(text) + text.count(old) * len(new))
    return text.replace(old, new)


def _with_pattern(env: Environment, pattern: str, use: Callable[[Pattern], T]) -> T:
    """Use a regular expression, and count the time that it took as work."""
    start = process_time()
    try:
        result = use(compile_pattern(pattern))
    except PatternError as error:
        is_limit = isinstance(error, PatternLimitError)
        raise (FhirPathLimitError if is_limit else FhirPathError)(str(error)) from None
    env.spend(int((process_time() - start) / MAX_MATCH_SECONDS * BASE_STEPS))
    return result


def matches(env: Environment, text: str, pattern: str, whole: bool = False) -> bool:
    """Whether a pattern matches some of a text, or the whole of it."""
    return _with_pattern(env, pattern, lambda compiled: compiled.matches(text, whole=whole))


def _replace_matches(env: Environment, text: str, pattern: str, new: str) -> str:
    def replace(compiled: Pattern) -> str:
        return compiled.replace(text, new, lambda length: env.spend_text(length + 16))

    return _with_pattern(env, pattern, replace) if pattern else text


def _split(compiler: Compiler, call: Expr) -> Code:
    """`split`, and `toChars`, which splits on nothing."""
    subject = compiler.typed(call.source, "String", call)
    separators = [compiler.typed(operand, "String", call) for operand in call.operands]

    def items(this: Item, env: Environment) -> list[Item]:
        text = subject(this, env)
        separator = separators[0](this, env) if separators else ""
        if text is None or separator is None:
            return []
        env.spend(text.count(separator) + (len(text) >> 6))
        return [item_of(piece) for piece in (text.split(separator) if separator else text)]

    return Code(items)


def _join(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    separators = [compiler.typed(operand, "String", call) for operand in call.operands]

    def value(this: Item, env: Environment) -> str | None:
        pieces = [value_of(item) for item in source(this, env) if item[0] is not None]
        separator = (separators[0](this, env) if separators else None) or ""
        for piece in pieces:
            if not isinstance(piece, str):
                raise wrong_input(call, "String", piece)
            env.spend_text(len(piece) + len(separator) + 16)
        return separator.join(pieces) if pieces else None

    return Code(value=value)


BUILDERS: dict[str, Builder] = {
    "startsWith": _test(str.startswith),
    "endsWith": _test(str.endswith),
    "contains": _test(operator.contains),
    "indexOf": of_values(str.find),
    "length": of_values(len),
    "substring": of_values(_substring),
    "upper": of_values(str.upper),
    "lower": of_values(str.lower),
    "trim": of_values(str.strip),
    "replace": of_values(_replace, with_env=True),
    "matches": of_values(matches, with_env=True),
    "matchesFull": of_values(partial(matches, whole=True), with_env=True),
    "replaceMatches": of_values(_replace_matches, with_env=True),
    **dict.fromkeys(("split", "toChars"), _split),
    "join": _join,
}
