"""Functions that make one collection from another."""

from collections.abc import Callable, Hashable
from functools import cmp_to_key
from itertools import compress
from typing import Any

from fhir_proposals.fhir.fhirpath.comparison import compare, distinct, key_of, unseen
from fhir_proposals.fhir.fhirpath.compiler import Builder, Code, Compiler, single
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.items import NOTHING, Item, PathNode
from fhir_proposals.fhir.fhirpath.model import Slot
from fhir_proposals.fhir.fhirpath.paths import names_of
from fhir_proposals.fhir.fhirpath.signatures import ONE
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.traversal import walk

_FIXED_SLICES = {"first": slice(1), "last": slice(-1, None), "tail": slice(1, None)}
_COUNTED_SLICES: dict[str, Callable[[int], slice]] = {
    "[]": lambda index: slice(index, index + 1) if index >= 0 else slice(0),
    "skip": lambda count: slice(max(count, 0), None),
    "take": lambda count: slice(max(count, 0)),
}


def _where(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    each = compiler.each(call.operands[0], compiler.truth(call.operands[0]))

    def items(this: Item, env: Environment) -> list[Item]:
        found = source(this, env)
        return list(compress(found, each(found, env))) if found else found

    return Code(items)


def _select(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    each = compiler.each(call.operands[0], compiler.items(call.operands[0]))

    def items(this: Item, env: Environment) -> list[Item]:
        found: list[Item] = []
        for some in each(source(this, env), env):
            if len(some) > 1:
                env.spend(len(some))
            found += some
        return found

    return Code(items)


def _repeat(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    each = compiler.each(call.operands[0], compiler.items(call.operands[0]))

    def items(this: Item, env: Environment) -> list[Item]:
        found: list[Item] = []
        seen: set[Hashable] = set()
        level = source(this, env)
        while level:
            known = len(found)
            for some in each(level, env):
                env.spend(4 * len(some))
                found += unseen(some, seen, env)
            level = found[known:]
        return found

    return Code(items)


def _slice(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    count = compiler.typed(call.operands[0], "Integer", call) if call.operands else None

    def items(this: Item, env: Environment) -> list[Item]:
        if count is None:
            found = source(this, env)[_FIXED_SLICES[call.name]]
        elif (number := count(this, env)) is not None:
            found = source(this, env)[_COUNTED_SLICES[call.name](number)]
        else:
            return []
        if len(found) > 1:
            env.spend(len(found) >> 4)
        return found

    return Code(items)


def _index(compiler: Compiler, call: Expr) -> Code:
    """Build `list[n]`, which reads that one item and skips the rest."""
    path, position = names_of(call.source), call.operands[0].value
    if not path.names or type(position) is not int or call.source is None:
        return _slice(compiler, call)
    source = compiler.items(call.source.source)
    route = [compiler.model.steps[path.names[-1]]]

    def items(this: Item, env: Environment) -> list[Item]:
        parents = source(this, env)
        if len(parents) == 1 and isinstance(parents[0][0], dict):
            slot, holder = route[0][parents[0][1]], parents[0][0]
            if isinstance(slot, Slot) and slot.sibling not in holder and slot.type != "Resource":
                array = holder.get(slot.key)
                # A null is no item, and would shift the count.
                if isinstance(array, list) and all(array):
                    env.spend(len(array) >> 5)
                    picked = array[position : position + 1]
                    return [(v, slot.type, None, parents[0], slot.key, position) for v in picked]
        return walk(parents, route, env)[position : position + 1]

    return Code(items)


def _single(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    return Code(lambda this, env: [item] if (item := single(source(this, env), call)) else [])


def _distinct(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    return Code(lambda this, env: distinct(source(this, env), env))


def _by_membership(compiler: Compiler, call: Expr) -> Code:
    source, other = compiler.items(call.source), compiler.keys(call.operands[0])
    inside = call.name == "intersect"

    def items(this: Item, env: Environment) -> list[Item]:
        found, keys = source(this, env), other(this, env)
        env.spend(len(found))
        kept = [item for item in found if (key_of(item, env) in keys) is inside]
        return distinct(kept, env) if inside else kept

    return Code(items)


def _combine(compiler: Compiler, call: Expr) -> Code:
    source, other = compiler.items(call.source), compiler.items(call.operands[0])

    def items(this: Item, env: Environment) -> list[Item]:
        found = source(this, env) + other(this, env)
        env.spend(len(found))
        return distinct(found, env) if call.name == "union" else found

    return Code(items)


def _iif(compiler: Compiler, call: Expr) -> Code:
    source, criterion = compiler.items(call.source), compiler.truth(call.operands[0])
    then, *otherwise = map(compiler.items, call.operands[1:])

    def items(this: Item, env: Environment) -> list[Item]:
        focus = single(source(this, env), call) or NOTHING
        if criterion(focus, env):
            return then(focus, env)
        return otherwise[0](focus, env) if otherwise else []

    return Code(items)


def _aggregate(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    step, *initial = map(compiler.items, call.operands)
    each = compiler.each(call.operands[0], step)

    def items(this: Item, env: Environment) -> list[Item]:
        found, outer = source(this, env), env.total
        env.total = initial[0](this, env) if initial else []
        try:
            for total in each(found, env):
                env.total = total
            return env.total
        finally:
            env.total = outer

    return Code(items)


def _sort(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    criteria = []
    for operand in call.operands or (None,):
        descending = operand is not None and operand.kind == "sign" and operand.name == "-"
        key = operand.operands[0] if operand and descending else operand
        criteria.append((compiler.each(key or call, compiler.typed(key, ONE, call)), descending))

    def items(this: Item, env: Environment) -> list[Item]:
        found = source(this, env)
        for each, descending in reversed(criteria):
            env.spend(2 * len(found) * len(found).bit_length())
            keys = [cmp_to_key(_order)(value) for value in each(found, env)]
            ranked = sorted(range(len(found)), key=keys.__getitem__, reverse=descending)
            found = [found[index] for index in ranked]
        return found

    return Code(items)


def _order(a: Any, b: Any) -> int:
    if a is None or b is None:
        return (a is None) - (b is None)
    return compare(a, b) or 0


def _trace(compiler: Compiler, call: Expr) -> Code:
    source, name = compiler.items(call.source), compiler.typed(call.operands[0], "String", call)
    projections = [compiler.each(shown, compiler.items(shown)) for shown in call.operands[1:]]

    def items(this: Item, env: Environment) -> list[Item]:
        shown = found = source(this, env)
        if env.hooks.trace:
            for each in projections:
                shown = [item for some in each(found, env) for item in some]
            env.hooks.trace(name(this, env) or "", [PathNode.of(item) for item in shown])
        return found

    return Code(items)


BUILDERS: dict[str, Builder] = {
    "where": _where,
    "select": _select,
    "repeat": _repeat,
    **dict.fromkeys(("skip", "take", *_FIXED_SLICES), _slice),
    "[]": _index,
    "single": _single,
    "distinct": _distinct,
    **dict.fromkeys(("intersect", "exclude"), _by_membership),
    **dict.fromkeys(("union", "combine"), _combine),
    "iif": _iif,
    "aggregate": _aggregate,
    "sort": _sort,
    "trace": _trace,
}
