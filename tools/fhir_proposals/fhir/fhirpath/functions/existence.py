"""Functions that ask a question about a whole collection."""

from fhir_proposals.fhir.fhirpath.comparison import keys_of
from fhir_proposals.fhir.fhirpath.compiler import Builder, Code, Compiler, wrong_input
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.items import Item
from fhir_proposals.fhir.fhirpath.paths import presence
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.values import value_of


def _exists(compiler: Compiler, call: Expr) -> Code:
    answer = call.name == "exists"
    source = call.source
    # `where(c).exists()` is `exists(c)`, which stops at the first match.
    if not call.operands and source and source.kind == "call" and source.name == "where":
        call = source
    if not call.operands:
        return Code(truth=presence(compiler, source, answer))
    items = compiler.items(call.source)
    each = compiler.each(call.operands[0], compiler.truth(call.operands[0]))

    def truth(this: Item, env: Environment) -> bool:
        found = items(this, env)
        return (any(each(found, env)) if found else False) is answer

    return Code(truth=truth)


def _all(compiler: Compiler, call: Expr) -> Code:
    items = compiler.items(call.source)
    each = compiler.each(call.operands[0], compiler.truth(call.operands[0]))

    def truth(this: Item, env: Environment) -> bool:
        found = items(this, env)
        return not found or all(each(found, env))

    return Code(truth=truth)


def _quantifier(compiler: Compiler, call: Expr) -> Code:
    items = compiler.items(call.source)
    quantify = all if call.name.startswith("all") else any
    wanted = call.name.endswith("True")

    def truth(this: Item, env: Environment) -> bool:
        values = [value_of(item) for item in items(this, env)]
        env.spend(len(values))
        for value in values:
            if value is not None and not isinstance(value, bool):
                raise wrong_input(call, "Boolean", value)
        return quantify(value is wanted for value in values)

    return Code(truth=truth)


def _not(compiler: Compiler, call: Expr) -> Code:
    operand = compiler.truth(call.source)

    def truth(this: Item, env: Environment) -> bool | None:
        found = operand(this, env)
        return None if found is None else not found

    return Code(truth=truth)


def _subset(compiler: Compiler, call: Expr) -> Code:
    subject, other = compiler.keys(call.source), compiler.keys(call.operands[0])
    part, whole = (subject, other) if call.name == "subsetOf" else (other, subject)
    return Code(truth=lambda this, env: part(this, env) <= whole(this, env))


def _is_distinct(compiler: Compiler, call: Expr) -> Code:
    items = compiler.items(call.source)

    def truth(this: Item, env: Environment) -> bool:
        found = items(this, env)
        return len(found) < 2 or len(keys_of(found, env)) == len(found)

    return Code(truth=truth)


def _count(compiler: Compiler, call: Expr) -> Code:
    items = compiler.items(call.source)
    return Code(value=lambda this, env: len(items(this, env)))


BUILDERS: dict[str, Builder] = {
    **dict.fromkeys(("exists", "empty"), _exists),
    "all": _all,
    **dict.fromkeys(("allTrue", "anyTrue", "allFalse", "anyFalse"), _quantifier),
    "not": _not,
    **dict.fromkeys(("subsetOf", "supersetOf"), _subset),
    "isDistinct": _is_distinct,
    "count": _count,
}
