"""A strict Pratt parser: text to a tree of `Expr`, or an error with its position."""

from decimal import Decimal
from typing import Any, Literal, NamedTuple

from fhir_proposals.fhir.fhirpath.errors import FhirPathLimitError, FhirPathSyntaxError
from fhir_proposals.fhir.fhirpath.moments import read_moment
from fhir_proposals.fhir.fhirpath.quantities import Quantity, calendar_unit
from fhir_proposals.fhir.fhirpath.signatures import EACH, SIGNATURES, TYPE
from fhir_proposals.fhir.fhirpath.tokens import Token, tokenize, unquote
from fhir_proposals.fhir.fhirpath.values import MAX_INTEGER
from fhir_proposals.fhir.limits import MAX_DEPTH, MAX_EXPRESSION
from fhir_proposals.fhir.spelling import did_you_mean

Kind = Literal["literal", "member", "call", "variable", "special", "sign", "operator", "type"]

# What an expression depends on, besides the environment. The compiler caches what has none.
THIS, INDEX, TOTAL, CONTEXT = 1, 2, 4, 8
_SPECIALS = {"$this": THIS, "$index": INDEX, "$total": TOTAL}

_LEVELS = (
    "implies", "or xor", "and", "in contains", "= ~ != !~", "< <= > >=", "|", "is as", "+ - &",
    "* / div mod",
)  # fmt: skip
_PRECEDENCE = {name: rank for rank, level in enumerate(_LEVELS, 1) for name in level.split()}
_SIGN = len(_LEVELS) + 1
_RESERVED = frozenset({"and", "or", "xor", "implies", "mod"})
# A run of one of these is one node, so that a long list of alternatives is not deep.
_ASSOCIATIVE = frozenset({"|", "and", "or"})


class Expr(NamedTuple):
    """A node of the tree. `a[0]` is a call of `[]`, and `a is T` a call of `is`."""

    kind: Kind
    name: str
    source: "Expr | None"
    """What precedes the dot. Without one, a member or a call applies to `$this`."""
    operands: tuple["Expr", ...]
    value: Any
    """A literal's value; `None` for `{}`."""
    position: int
    text: str
    depth: int
    size: int
    uses: int


def parse(text: str) -> Expr:
    """Parse one whole expression."""
    if len(text) > MAX_EXPRESSION:
        raise FhirPathLimitError(
            f"The expression is longer than the limit of {MAX_EXPRESSION:,} characters."
        )
    parser = _Parser(text)
    tree = parser.expression(0)
    parser.expect("end", "an operator or the end")
    return tree


class _Parser:
    def __init__(self, text: str):
        self.text = text
        self.tokens = tokenize(text)[::-1]
        self.end = 0
        self.nesting = 0

    def take(self) -> Token:
        token = self.tokens.pop()
        self.end = token[2] + len(token[1])
        return token

    def accept(self, kind: str) -> bool:
        found = self.tokens[-1][0] == kind
        if found:
            self.take()
        return found

    def expect(self, kind: str, wanted: str = "") -> None:
        if not self.accept(kind):
            raise _unexpected(self.tokens[-1], wanted or f"`{kind}`")

    def node(
        self,
        kind: Kind,
        name: str,
        start: int,
        position: int,
        source: Expr | None = None,
        operands: tuple[Expr, ...] = (),
        value: Any = None,
        uses: int = 0,
    ) -> Expr:
        depth, size = (source.depth, source.size) if source else (0, 0)
        for operand in operands:
            depth = max(depth, operand.depth)
            size += operand.size
        if depth >= MAX_DEPTH:
            raise _too_deep(position)
        text = self.text[start : self.end]
        return Expr(kind, name, source, operands, value, position, text, depth + 1, size + 1, uses)

    def expression(self, floor: int) -> Expr:
        """Parse while the operators bind more tightly than `floor`."""
        start = self.tokens[-1][2]
        self.nesting += 1
        if self.nesting > MAX_DEPTH:
            raise _too_deep(start)
        left = self.term()
        while True:
            kind, name, position = self.tokens[-1]
            if kind == ".":
                self.take()
                left = self.invocation(self.take(), left, start)
            elif kind == "[":
                self.take()
                index = self.expression(0)
                self.expect("]")
                left = self.call("[]", start, position, left, (index,))
            elif _PRECEDENCE.get(name, 0) > floor:
                left = self.operation(left, start)
            else:
                self.nesting -= 1
                return left

    def operation(self, left: Expr, start: int) -> Expr:
        _, name, position = self.take()
        if name in ("is", "as"):
            return self.call(name, start, position, left, (self.type_name(),))
        operands = [left, self.expression(_PRECEDENCE[name])]
        while name in _ASSOCIATIVE and self.tokens[-1][1] == name:
            self.take()
            operands.append(self.expression(_PRECEDENCE[name]))
        uses = 0
        for operand in operands:
            uses |= operand.uses
        return self.node("operator", name, start, position, operands=tuple(operands), uses=uses)

    def term(self) -> Expr:
        token = kind, text, at = self.take()
        if kind in ("word", "quoted") and text not in ("true", "false", *_RESERVED):
            return self.invocation(token, None, at)
        if kind == "(":
            inner = self.expression(0)
            self.expect(")")
            return inner
        if kind in ("+", "-"):
            operand = self.expression(_SIGN)
            return self.node("sign", kind, at, at, operands=(operand,), uses=operand.uses)
        if kind == "%":
            named = self.take()
            name = unquote(named) if named[0] == "string" else _name(named)
            return self.node("variable", name, at, at, uses=CONTEXT if name == "context" else 0)
        if text in _SPECIALS:
            return self.node("special", text, at, at, uses=_SPECIALS[text])
        return self.node("literal", "", at, at, value=self.literal(token))

    def literal(self, token: Token) -> Any:
        kind, text, position = token
        if kind == "string":
            return unquote(token)
        if kind == "number":
            return self.number(text, position)
        if text in ("true", "false"):
            return text == "true"
        if kind == "{":
            self.expect("}")
            return None
        if kind != "moment":
            raise _unexpected(token, "an expression")
        if text.startswith("@T"):
            moment = read_moment("Time", text[2:])
        else:
            moment = read_moment("DateTime" if "T" in text else "Date", text[1:].removesuffix("T"))
        if moment is None:
            raise FhirPathSyntaxError(f"There is no such date or time as `{text}`.", position)
        return moment

    def number(self, digits: str, position: int) -> int | Decimal | Quantity:
        kind, text, _ = self.tokens[-1]
        value = Decimal(digits)
        if kind == "string" or (kind == "word" and calendar_unit(text)):
            unit = self.take()
            return Quantity(value, unquote(unit) if kind == "string" else text)
        if "." in digits:
            return value
        if value > MAX_INTEGER:
            message = f"An integer cannot be larger than {MAX_INTEGER}."
            raise FhirPathSyntaxError(message, position, "Add `.0` to make it a decimal.")
        return int(value)

    def invocation(self, token: Token, source: Expr | None, start: int) -> Expr:
        if source and token[1] == "$this":
            return source
        name, position = _name(token), token[2]
        if not self.accept("("):
            uses = source.uses if source else THIS
            return self.node("member", name, start, position, source, uses=uses)
        if name not in SIGNATURES or name == "[]":
            message = f"The function `{name}` is not known."
            raise FhirPathSyntaxError(message, position, did_you_mean(name, SIGNATURES))
        signature = SIGNATURES[name]
        arguments: list[Expr] = []
        while not self.accept(")"):
            if arguments:
                self.expect(",", "`,` or `)`")
            arguments.append(
                self.type_name() if TYPE in signature.parameters else self.expression(0)
            )
        least, most = signature.required, len(signature.parameters)
        if not least <= len(arguments) <= most:
            count = str(most) if least == most else f"{least} to {most}"
            noun = "argument" if count == "1" else "arguments"
            message = f"`{name}` takes {count} {noun}, not {len(arguments)}."
            raise FhirPathSyntaxError(message, position)
        return self.call(name, start, position, source, tuple(arguments))

    def call(
        self, name: str, start: int, position: int, source: Expr | None, arguments: tuple[Expr, ...]
    ) -> Expr:
        uses = source.uses if source else THIS
        for parameter, argument in zip(SIGNATURES[name].parameters, arguments, strict=False):
            if parameter == EACH:
                bound = THIS | INDEX | (TOTAL if name == "aggregate" else 0)
            else:
                bound = THIS if name == "iif" else 0
            uses |= argument.uses & ~bound
        return self.node("call", name, start, position, source, arguments, uses=uses)

    def type_name(self) -> Expr:
        start = self.tokens[-1][2]
        name = _name(self.take(), "the name of a type")
        if name in ("FHIR", "System") and self.accept("."):
            name = f"{name}.{_name(self.take(), 'the name of a type')}"
        return self.node("type", name, start, start)


def _name(token: Token, wanted: str = "a name") -> str:
    if token[0] == "word":
        return token[1]
    if token[0] == "quoted" and token[1] != "``":
        return unquote(token)
    raise _unexpected(token, wanted)


def _unexpected(token: Token, wanted: str) -> FhirPathSyntaxError:
    kind, text, position = token
    found = {"end": "the end", "string": "a string"}.get(kind, f"`{text[:40]}`")
    return FhirPathSyntaxError(f"Expected {wanted}, but found {found}.", position)


def _too_deep(position: int) -> FhirPathLimitError:
    message = f"The expression is nested more deeply than the limit of {MAX_DEPTH} levels."
    return FhirPathLimitError(message, position)
