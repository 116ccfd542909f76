"""Functions about the shape of the data: children, types, extensions and values."""

from functools import lru_cache

from fhir_proposals.fhir.fhirpath.compiler import Builder, Closure, Code, Compiler, single
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.items import Item, PathNode
from fhir_proposals.fhir.fhirpath.model import TYPE_INFO, Memo, Model, Slot
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.traversal import ChildSlots, children, walk
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES, SYSTEM_TYPES, item_of, value_of

_SIMPLE = frozenset(PRIMITIVES) | SYSTEM_TYPES - {"System.Quantity"}


@lru_cache(maxsize=256)
def _child_slots(model: Model, wanted: frozenset[str] | None = None) -> Memo[ChildSlots]:
    """How to collect children: all of them, or those on the way to the wanted types."""

    def is_worth_visiting(key: str, slot: Slot) -> bool:
        # A primitive that is not wanted matters only where it has extensions.
        return wanted is None or slot.sibling in (None, key) or slot.type in wanted

    return Memo(
        lambda of: ChildSlots.of(
            {k: s for k, s in model.slots[of].items() if is_worth_visiting(k, s)}
        )
    )


def _children(compiler: Compiler, call: Expr) -> Code:
    source, plans = compiler.items(call.source), _child_slots(compiler.model)
    return Code(lambda this, env: children(source(this, env), plans, [], env))


def _below(source: Closure[list[Item]], plans: Memo[ChildSlots]) -> Closure[list[Item]]:
    def items(this: Item, env: Environment) -> list[Item]:
        found = children(source(this, env), plans, [], env)
        return found and children(found, plans, found, env)

    return items


def _descendants(compiler: Compiler, call: Expr) -> Code:
    return Code(_below(compiler.items(call.source), _child_slots(compiler.model)))


def _of_type(compiler: Compiler, call: Expr) -> Code:
    model = compiler.model
    wanted = model.type_named(call)
    kept = Memo(lambda type_name: model.is_kept_as(type_name, wanted))
    one_only = call.name == "as" and not model.lenient
    below = call.source
    if below and (below.kind, below.name) == ("call", "descendants") and not one_only:
        source = _below(compiler.items(below.source), _child_slots(model, wanted))
    else:
        source = compiler.items(below)

    def items(this: Item, env: Environment) -> list[Item]:
        found = source(this, env)
        if len(found) > 1:
            env.spend(len(found))
            if one_only:
                single(found, call)
        return [item for item in found if kept[item[1]]]

    return Code(items)


def _is(compiler: Compiler, call: Expr) -> Code:
    model, source = compiler.model, compiler.items(call.source)
    wanted = model.type_named(call)

    def truth(this: Item, env: Environment) -> bool | None:
        item = single(source(this, env), call)
        return None if item is None else model.is_a(item[1], wanted)

    return Code(truth=truth)


def _type(compiler: Compiler, call: Expr) -> Code:
    model, source = compiler.model, compiler.items(call.source)
    described: Memo[Item] = Memo(lambda of: PathNode(model.type_info(of), TYPE_INFO))

    def items(this: Item, env: Environment) -> list[Item]:
        found = source(this, env)
        env.spend(len(found))
        return [described[item[1]] for item in found]

    return Code(items)


def _extensions(compiler: Compiler, call: Expr) -> Closure[list[Item]]:
    source, url = compiler.items(call.source), compiler.typed(call.operands[0], "String", call)
    route = [compiler.model.steps["extension"]]

    def items(this: Item, env: Environment) -> list[Item]:
        wanted = url(this, env)
        found = walk(source(this, env), route, env) if wanted is not None else []
        return [
            each for each in found if isinstance(each[0], dict) and each[0].get("url") == wanted
        ]

    return items


def _has_extension(compiler: Compiler, call: Expr) -> Code:
    """No specification defines this, but one of R4's search parameters uses it."""
    items = _extensions(compiler, call)
    return Code(truth=lambda this, env: bool(items(this, env)))


def _has_value(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)
    return Code(truth=lambda this, env: _is_one_value(source(this, env)))


def _get_value(compiler: Compiler, call: Expr) -> Code:
    source = compiler.items(call.source)

    def items(this: Item, env: Environment) -> list[Item]:
        found = source(this, env)
        return [item_of(value_of(found[0]))] if _is_one_value(found) else []

    return Code(items)


def _is_one_value(items: list[Item]) -> bool:
    return len(items) == 1 and items[0][0] is not None and items[0][1] in _SIMPLE


BUILDERS: dict[str, Builder] = {
    "children": _children,
    "descendants": _descendants,
    **dict.fromkeys(("ofType", "as"), _of_type),
    "is": _is,
    "type": _type,
    "extension": lambda compiler, call: Code(_extensions(compiler, call)),
    "hasExtension": _has_extension,
    "hasValue": _has_value,
    "getValue": _get_value,
}
