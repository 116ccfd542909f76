"""Builders for the operators. Boolean ones skip an operand that cannot change the result."""

import operator
from typing import Any

from fhir_proposals.fhir.fhirpath.arithmetic import calculate, negate
from fhir_proposals.fhir.fhirpath.comparison import (
    compare,
    distinct,
    equal,
    equivalent,
    key_of,
)
from fhir_proposals.fhir.fhirpath.compiler import Builder, Code, Compiler, single
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError
from fhir_proposals.fhir.fhirpath.items import Item
from fhir_proposals.fhir.fhirpath.model import Memo
from fhir_proposals.fhir.fhirpath.paths import names_of
from fhir_proposals.fhir.fhirpath.syntax import Expr

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _junction(compiler: Compiler, expr: Expr) -> Code:
    decisive = expr.name == "or"
    otherwise = not decisive
    operands = [compiler.truth(operand) for operand in expr.operands]

    def truth(this: Item, env: Environment) -> bool | None:
        result: bool | None = otherwise
        for operand in operands:
            found = operand(this, env)
            if found is decisive:
                return decisive
            if found is None:
                result = None
        return result

    return Code(truth=truth)


def _implies(compiler: Compiler, expr: Expr) -> Code:
    left, right = map(compiler.truth, expr.operands)

    def truth(this: Item, env: Environment) -> bool | None:
        condition = left(this, env)
        if condition is False:
            return True
        consequence = right(this, env)
        return consequence if condition or consequence else None

    return Code(truth=truth)


def _xor(compiler: Compiler, expr: Expr) -> Code:
    left, right = map(compiler.truth, expr.operands)

    def truth(this: Item, env: Environment) -> bool | None:
        a, b = left(this, env), right(this, env)
        return None if a is None or b is None else a is not b

    return Code(truth=truth)


def _equality(compiler: Compiler, expr: Expr) -> Code:
    wanted = expr.name == "="
    left, right = map(compiler.value, expr.operands)
    text = expr.operands[1].value

    def with_text(this: Item, env: Environment) -> bool | None:
        found = left(this, env)
        if type(found) is str:
            return (found == text) is wanted
        same = None if found is None else equal(found, text)
        return None if same is None else same is wanted

    def truth(this: Item, env: Environment) -> bool | None:
        a, b = left(this, env), right(this, env)
        if type(a) is type(b) and type(a) in (bool, str, int):
            return (a == b) is wanted
        if isinstance(a, list):
            env.spend(len(a))
        same = equal(a, b)
        return None if same is None else same is wanted

    return Code(truth=with_text if isinstance(text, str) else truth)


def _equivalence(compiler: Compiler, expr: Expr) -> Code:
    wanted = expr.name == "~"
    left, right = map(compiler.value, expr.operands)
    return Code(
        truth=lambda this, env: equivalent(left(this, env), right(this, env), env) is wanted
    )


def _order(compiler: Compiler, expr: Expr) -> Code:
    holds = _ORDERS[expr.name]
    left, right = map(compiler.value, expr.operands)

    def truth(this: Item, env: Environment) -> bool | None:
        a, b = left(this, env), right(this, env)
        if a is None or b is None:
            return None
        try:
            order = compare(a, b)
        except FhirPathError as error:
            error.position = expr.position
            raise
        return None if order is None else bool(holds(order, 0))

    return Code(truth=truth)


def _membership(compiler: Compiler, expr: Expr) -> Code:
    member, collection = expr.operands if expr.name == "in" else expr.operands[::-1]
    items, keys = compiler.items(member), compiler.keys(collection)

    def truth(this: Item, env: Environment) -> bool | None:
        item = single(items(this, env), expr)
        if item is None or item[0] is None:
            return None
        return key_of(item, env) in keys(this, env)

    return Code(truth=truth)


def _leading_type(expr: Expr) -> str:
    """The type that `$this` must have for a path such as `Patient.name` to give anything."""
    while expr.source and (expr.kind == "member" or expr.name in ("where", "as", "ofType")):
        expr = expr.source
    return names_of(expr).guard


def _union(compiler: Compiler, expr: Expr) -> Code:
    operands = [(_leading_type(operand), compiler.items(operand)) for operand in expr.operands]
    # A search parameter may list the paths of thirty types, and only one applies.
    applying = Memo(
        lambda of: [run for name, run in operands if name in ("", *compiler.model.lineage[of])]
    )

    def items(this: Item, env: Environment) -> list[Item]:
        found: list[Item] = []
        for operand in applying[this[1]]:
            found += operand(this, env)
            env.require(len(found))
        return distinct(found, env)

    return Code(items)


def _concatenation(compiler: Compiler, expr: Expr) -> Code:
    left, right = (compiler.typed(operand, "String", expr) for operand in expr.operands)
    return Code(value=lambda this, env: _join(left(this, env) or "", right(this, env) or "", env))


def _join(a: str, b: str, env: Environment) -> str:
    env.spend_text(len(a) + len(b))
    return a + b


def _arithmetic(compiler: Compiler, expr: Expr) -> Code:
    name = expr.name
    left, right = map(compiler.value, expr.operands)

    def value(this: Item, env: Environment) -> Any:
        a, b = left(this, env), right(this, env)
        if a is None or b is None:
            return None
        if name == "+" and isinstance(a, str) and isinstance(b, str):
            return _join(a, b, env)
        env.spend(2 if type(b) is int else 10)
        try:
            return calculate(name, a, b)
        except FhirPathError as error:
            error.position = expr.position
            raise

    return Code(value=value)


def _sign(compiler: Compiler, expr: Expr) -> Code:
    operand = compiler.typed(expr.operands[0], "Integer Decimal Quantity", expr)

    def value(this: Item, env: Environment) -> Any:
        found = operand(this, env)
        return found if found is None or expr.name == "+" else negate(found)

    return Code(value=value)


BUILDERS: dict[str, Builder] = {
    **dict.fromkeys(("and", "or"), _junction),
    "implies": _implies,
    "xor": _xor,
    **dict.fromkeys(("=", "!="), _equality),
    **dict.fromkeys(("~", "!~"), _equivalence),
    **dict.fromkeys(_ORDERS, _order),
    **dict.fromkeys(("in", "contains"), _membership),
    "|": _union,
    "&": _concatenation,
    **dict.fromkeys(("+", "-", "*", "/", "div", "mod"), _arithmetic),
    "sign": _sign,
}
