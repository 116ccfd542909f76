"""Builders for literals, variables and runs of element names."""

from decimal import Decimal
from typing import Any, NamedTuple

from fhir_proposals.fhir.fhirpath.compiler import Builder, Closure, Code, Compiler
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError
from fhir_proposals.fhir.fhirpath.items import NOTHING, Item, PathNode
from fhir_proposals.fhir.fhirpath.model import Memo, Model, Slot
from fhir_proposals.fhir.fhirpath.moments import Moment
from fhir_proposals.fhir.fhirpath.quantities import Quantity
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.traversal import resource_item, walk
from fhir_proposals.fhir.fhirpath.values import READY, collapse, item_of
from fhir_proposals.fhir.ucum import UCUM

_CONSTANTS = {"ucum": UCUM, "sct": "http://snomed.info/sct", "loinc": "http://loinc.org"}
_URL_PREFIXES = {"vs": "ValueSet", "ext": "StructureDefinition"}


def constant_named(name: str) -> str | None:
    """The value of a variable that FHIR fixes, such as `%ucum` or ``%`vs-name` ``."""
    prefix, dash, rest = name.partition("-")
    if dash and prefix in _URL_PREFIXES:
        return f"http://hl7.org/fhir/{_URL_PREFIXES[prefix]}/{rest}"
    return _CONSTANTS.get(name)


def _constant(value: Any) -> Code:
    items = [] if value is None else [item_of(value)]
    return Code(lambda this, env: items, lambda this, env: value)


def _special(compiler: Compiler, expr: Expr) -> Code:
    if expr.name == "$index":
        return Code(value=lambda this, env: env.index)
    if expr.name == "$total":
        return Code(lambda this, env: env.total)
    return compiler.code(None)


def _variable(compiler: Compiler, expr: Expr) -> Code:
    name = expr.name
    if constant := constant_named(name):
        return _constant(constant)
    if name == "context":
        return Code(lambda this, env: [] if env.context is NOTHING else [env.context])
    key = f"%{name}"

    def items(this: Item, env: Environment) -> list[Item]:
        if key not in env.cache:
            known = {"resource": env.resource, "rootResource": env.root_resource}
            known.update(env.variables or {})
            if name not in known:
                raise FhirPathError(f"The variable `%{name}` is not defined.", expr.position)
            env.cache[key] = _items_of(known[name], name)
        return env.cache[key]  # type: ignore[no-any-return]

    return Code(items)


def _items_of(given: Any, name: str) -> list[Item]:
    if given is None:
        return []
    if isinstance(given, PathNode):
        return [given]
    if isinstance(given, dict):
        return [resource_item(given)]
    if isinstance(given, list | tuple):
        return [item for each in given for item in _items_of(each, name)]
    if isinstance(given, float):
        return [item_of(Decimal(repr(given)))]
    if isinstance(given, str | int | Decimal | Moment | Quantity):
        return [item_of(given)]
    raise FhirPathError(f"The variable `%{name}` holds a {type(given).__name__}, not a value.")


class NameRun(NamedTuple):
    """A run of element names, and what it starts from."""

    source: Expr | None
    names: tuple[str, ...]
    guard: str
    """The type in front, as in `Patient.name`, which `$this` must have."""


def names_of(expr: Expr | None) -> NameRun:
    """Split the element names off the end of an expression."""
    names: list[str] = []
    while expr is not None and expr.kind == "member":
        if expr.source is None and expr.name[0].isupper():
            return NameRun(None, tuple(names), expr.name)
        names.insert(0, expr.name)
        expr = expr.source
    if expr is not None and expr.kind == "special" and expr.name == "$this":
        expr = None
    return NameRun(expr, tuple(names), "")


def _member(compiler: Compiler, expr: Expr) -> Code:
    model = compiler.model
    path = source, names, guard = names_of(expr)
    route = [model.steps[name] for name in names]
    if source is not None:
        start = compiler.items(source)
        return Code(lambda this, env: walk(start(this, env), route, env))

    def items(this: Item, env: Environment) -> list[Item]:
        if guard and guard not in model.lineage[this[1]]:
            return []
        return walk((this,), route, env) if route else [this]

    return Code(items, _peek(model, path, items))


def _slots_along(model: Model, type_name: str, path: NameRun) -> list[Slot] | None:
    """The slots of a path that plain look-ups can follow: no choice, resource or sibling."""
    if path.guard and path.guard not in model.lineage[type_name]:
        return None
    slots: list[Slot] = []
    for name in path.names:
        slot = model.slots[type_name].get(name)
        if slot is None or type(slot.key) is not str or slot.key != name:
            return None
        if slots and (slots[-1].sibling or slots[-1].type == "Resource"):
            return None
        slots.append(slot)
        type_name = slot.type
    return slots or None


def _peek(model: Model, path: NameRun, items: Closure[list[Item]]) -> Closure[Any]:
    """Read a lone string, Boolean or integer straight from the JSON, or else navigate."""

    def plan(type_name: str) -> tuple[type | None, str | None] | None:
        slots = _slots_along(model, type_name, path)
        return (READY.get(slots[-1].type), slots[-1].sibling) if slots else None

    plans = Memo(plan)
    *through, last = path.names or ("",)

    def value(this: Item, env: Environment) -> Any:
        holder, planned = this[0], plans[this[1]]
        if planned and type(holder) is dict:
            for key in through:
                holder = holder.get(key)
                if holder is None:
                    return None
                if type(holder) is not dict:
                    break
            else:
                found = holder.get(last)
                if type(found) is planned[0] or (found is None and planned[1] not in holder):
                    return found
        return collapse(items(this, env))

    return value


def presence(compiler: Compiler, expr: Expr | None, answer: bool) -> Closure[bool | None]:
    """Test whether an expression has items, giving `answer` if so and its opposite if not."""
    model, items, path = compiler.model, compiler.items(expr), names_of(expr)
    if path.source is not None or not path.names:
        return lambda this, env: bool(items(this, env)) is answer
    first, *rest = path.names
    absent = not answer

    def plan(type_name: str) -> tuple[frozenset[str], bool] | None:
        """The keys that could hold the first name, and whether plain look-ups do the rest."""
        if path.guard and path.guard not in model.lineage[type_name]:
            return None
        step = model.steps[first][type_name]
        if isinstance(step, Slot):
            keys = frozenset({first, step.sibling or first})
            return keys, _slots_along(model, type_name, path) is not None
        return (frozenset(step), False) if isinstance(step, dict) else None

    plans = Memo(plan)

    def present(this: Item, env: Environment) -> bool:
        holder, planned = this[0], plans[this[1]]
        if planned and type(holder) is dict:
            if planned[1] and first in holder:
                found = holder[first]
                for key in rest:
                    found = found.get(key) if type(found) is dict else None
                if found is not None and (not isinstance(found, list) or (found and found[0])):
                    return answer
            elif planned[0].isdisjoint(holder):
                return absent
        return bool(items(this, env)) is answer

    return present


BUILDERS: dict[str, Builder] = {
    "literal": lambda compiler, expr: _constant(expr.value),
    "special": _special,
    "variable": _variable,
    "member": _member,
}
