"""Functions on strings."""

import operator
from collections.abc import Callable

from fhir_proposals.fhir.fhirpath.compiler import Builder, Code, Compiler, of_values, wrong_input
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.nodes import Item
from fhir_proposals.fhir.fhirpath.regex import compile_regex
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.values import item_of, value_of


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


def _matches(env: Environment, text: str, pattern: str) -> bool:
    return compile_regex(pattern, env).matches(text, env, whole=False)


def _matches_full(env: Environment, text: str, pattern: str) -> bool:
    return compile_regex(pattern, env).matches(text, env, whole=True)


def _replace_matches(env: Environment, text: str, pattern: str, substitution: str) -> str:
    return compile_regex(pattern, env).replace(text, substitution, env) if pattern else text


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
    "matches": of_values(_matches, with_env=True),
    "matchesFull": of_values(_matches_full, with_env=True),
    "replaceMatches": of_values(_replace_matches, with_env=True),
    **dict.fromkeys(("split", "toChars"), _split),
    "join": _join,
}
