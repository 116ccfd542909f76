"""Check an expression against the type of its focus, with no data.

The check refuses only what is wrong for all data. Where it cannot know a type, as after
`descendants()`, it lets anything follow.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fhir_proposals.fhir.definitions import Child, Type
from fhir_proposals.fhir.fhirpath.errors import FhirPathTypeError
from fhir_proposals.fhir.fhirpath.model import TYPE_INFO, Model, suffixed_name
from fhir_proposals.fhir.fhirpath.paths import constant_named
from fhir_proposals.fhir.fhirpath.signatures import (
    CLOCK,
    EACH,
    ITEMS,
    ONE,
    ONE_OF,
    OTHER,
    SIGNATURES,
    SOME,
    TYPE,
)
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES, SYSTEM_TYPE_OF, item_of
from fhir_proposals.fhir.patterns import PatternError, compile_pattern
from fhir_proposals.fhir.spelling import did_you_mean

_POSITIONAL = frozenset({"[]", "first", "last", "tail", "skip", "take"})
_ARITHMETIC = frozenset({"+", "-", "*", "/", "div", "mod"})
_TAKE_PATTERNS = frozenset({"matches", "matchesFull", "replaceMatches"})
_NUMBERS = frozenset({"Integer", "Decimal"})
_DATES = frozenset({"Date", "DateTime"})
# These look at their input only through their arguments, or not into it at all.
_SHALLOW = _POSITIONAL | {
    *("where", "select", "all", "exists", "empty", "count", "single", "iif", "combine", "trace"),
    *("ofType", "as", "is", "type", "extension"),
}


class StaticType(NamedTuple):
    """What an expression can give."""

    types: frozenset[str] | None
    """None when they cannot be known."""
    many: bool = False
    elements: tuple[Child, ...] | None = ()
    """The elements that the items are instances of; None when they cannot be known."""
    is_focus: bool = False
    """Whether an item may be the focus itself."""
    ordered: bool = True
    reads: frozenset[str] = frozenset()
    """Of a whole expression: the focus's elements that it looks at."""
    calls: frozenset[str] = frozenset()
    """Of a whole expression: the functions that it calls."""


_UNKNOWN = StaticType(None, many=True, elements=None)


def _system(*kinds: str, many: bool = False) -> StaticType:
    return StaticType(frozenset(f"System.{kind}" for kind in kinds), many)


def check(
    tree: Expr,
    model: Model,
    type_name: str,
    variables: Mapping[str, str | None],
    resource_type: str | None,
) -> StaticType:
    """The static type of a whole expression. Raises `FhirPathTypeError`."""
    focus = model.definitions.type(type_name)
    if focus is None:
        raise FhirPathTypeError(f"The type `{type_name}` is not known.")
    this = StaticType(frozenset({type_name}), is_focus=True)
    is_root = focus.kind == "resource" and resource_type in (None, type_name)
    known = {
        "context": this,
        "resource": this if is_root else _named(resource_type),
        "rootResource": this if is_root else _UNKNOWN,
        **{name: _named(given) for name, given in variables.items()},
    }
    checker = _Checker(model, focus, known)
    result = checker.infer(tree, this)
    return result._replace(reads=frozenset(checker.reads), calls=frozenset(checker.calls))


def _named(type_name: str | None) -> StaticType:
    return _UNKNOWN._replace(types=frozenset({type_name})) if type_name else _UNKNOWN


def _either(options: Iterable[StaticType], *, many: bool) -> StaticType:
    types: frozenset[str] | None = frozenset()
    elements: tuple[Child, ...] | None = ()
    is_focus, ordered = False, True
    for each in options:
        types = None if types is None or each.types is None else types | each.types
        if elements is None or each.elements is None:
            elements = None
        else:
            elements += tuple(child for child in each.elements if child not in elements)
        many, is_focus = many or each.many, is_focus or each.is_focus
        ordered = ordered and each.ordered
    return StaticType(types, many, elements, is_focus, ordered)


def _kinds(found: StaticType) -> set[str] | None:
    """The System types that the items convert to, with "" for none. None: anything may do."""
    if not found.types or "Element" in found.types:
        return None
    return {SYSTEM_TYPE_OF.get(name, "") for name in found.types}


def _describe(found: StaticType) -> str:
    names = sorted(name.removeprefix("System.") for name in found.types or ())
    return " or ".join(names) if len(names) <= 4 else f"any of its {len(names)} types"


def _check_pattern(literal: Expr) -> None:
    try:
        compile_pattern(literal.value)
    except PatternError as error:
        raise FhirPathTypeError(str(error), literal.position) from None


class _Checker:
    def __init__(self, model: Model, focus: Type, variables: Mapping[str, StaticType]):
        self.model = model
        self.focus = focus
        self.variables = variables
        self.reads: set[str] = set()
        self.calls: set[str] = set()

    def infer(self, expr: Expr | None, this: StaticType) -> StaticType:
        if expr is None or (expr.kind, expr.name) == ("special", "$this"):
            return this
        if expr.kind == "member":
            return self.member(expr, self.infer(expr.source, this))
        if expr.kind == "call":
            return self.call(expr, self.infer(expr.source, this), this)
        if expr.kind == "literal":
            return StaticType(frozenset(() if expr.value is None else {item_of(expr.value)[1]}))
        if expr.kind == "variable":
            return self.variable(expr)
        if expr.kind == "special":
            return _system("Integer") if expr.name == "$index" else _UNKNOWN
        return self.operator(expr, [self.whole(self.infer(each, this)) for each in expr.operands])

    def whole(self, found: StaticType) -> StaticType:
        """Record that the expression reads these items whole."""
        if found.is_focus:
            self.reads.update(self.focus.children)
        return found

    def variable(self, expr: Expr) -> StaticType:
        if constant_named(expr.name):
            return _system("String")
        if expr.name not in self.variables:
            hint = did_you_mean(f"%{expr.name}", (f"%{name}" for name in self.variables))
            message = f"The variable `%{expr.name}` is not defined."
            raise FhirPathTypeError(message, expr.position, hint)
        return self.variables[expr.name]

    def member(self, expr: Expr, source: StaticType) -> StaticType:
        name = expr.name
        if expr.source is None and name[0].isupper():
            return self.leading_type(expr, source)
        if source.is_focus and (name in self.focus.children or name in self.focus.keys):
            self.reads.add(self.focus.keys[name][0].name if name in self.focus.keys else name)
        if source.types is None:
            return _UNKNOWN._replace(ordered=source.ordered)
        found = [each for parent in source.types if (each := self.child(parent, name))]
        if source.types and not found:
            raise self.no_such_element(expr, source)
        return _either(found, many=source.many)._replace(ordered=source.ordered)

    def leading_type(self, expr: Expr, this: StaticType) -> StaticType:
        if self.model.definitions.type(expr.name):
            narrowed = self.narrowed(this, frozenset({expr.name}), exact=False)
            # A search parameter lists the paths of several resource types.
            if narrowed.types or self.model.lenient:
                return narrowed
        message = f"The path starts at `{expr.name}`, but it applies to {_describe(this)}."
        known = [name for each in self.known(this) for name in (each.name, *each.children)]
        raise FhirPathTypeError(message, expr.position, did_you_mean(expr.name, known))

    def known(self, found: StaticType) -> list[Type]:
        types = map(self.model.definitions.type, sorted(found.types or ()))
        return [each for each in types if each]

    def child(self, parent: str, name: str) -> StaticType | None:
        if parent == TYPE_INFO:
            return _system("String") if name in ("name", "namespace") else None
        if name == "value" and parent in PRIMITIVES:
            return _system(PRIMITIVES[parent])
        found = self.model.definitions.type(parent)
        if found is None:
            return None
        if child := found.children.get(name):
            return StaticType(frozenset(child.types), child.repeats, (child,))
        if name in found.keys and self.model.lenient:
            child, selected = found.keys[name]
            return StaticType(frozenset({selected}), False, (child,))
        return _UNKNOWN if found.abstract else None

    def no_such_element(self, expr: Expr, source: StaticType) -> FhirPathTypeError:
        name, parents = expr.name, self.known(source)
        for parent in parents:
            if name in parent.keys:
                error = suffixed_name(name, *parent.keys[name])
                error.position = expr.position
                return error
        hint = did_you_mean(name, (child for parent in parents for child in parent.children))
        if name in SIGNATURES:
            hint = hint or f"To call the function, write `{name}()`."
        message = f"`{name}` is not an element of {_describe(source)}."
        return FhirPathTypeError(message, expr.position, hint)

    def narrowed(self, source: StaticType, wanted: frozenset[str], *, exact: bool) -> StaticType:
        if source.types is None:
            return source._replace(types=wanted)
        passes = self.model.is_kept_as if exact else self.model.is_a
        kept = {name for name in source.types if passes(name, wanted)}
        # An element of type Resource holds something more particular.
        general = frozenset(each.name for each in self.known(source) if each.abstract)
        kept.update(name for name in wanted if self.model.is_a(name, general))
        return source._replace(types=frozenset(kept))

    def call(self, expr: Expr, source: StaticType, this: StaticType) -> StaticType:
        name, signature = expr.name, SIGNATURES[expr.name]
        self.calls.add(name)
        if name in _TAKE_PATTERNS and isinstance(expr.operands[0].value, str):
            _check_pattern(expr.operands[0])
        if name not in _SHALLOW and name not in CLOCK and name != "repeat":
            self.whole(source)
        if name in _POSITIONAL and not source.ordered:
            message = f"`{name}` needs an order, and children and descendants have none."
            raise FhirPathTypeError(message, expr.position)
        self.require(source, signature.input, expr)
        if name == "repeat":
            return self.repeat(expr.operands[0], source)
        arguments = []
        for operand, accepted in zip(expr.operands, signature.parameters, strict=False):
            if accepted == TYPE:
                wanted = self.model.type_named(expr)
                return _system("Boolean") if name == "is" else self.of_type(expr, source, wanted)
            if name == "sort" and operand.kind == "sign":
                operand = operand.operands[0]
            inner = source._replace(many=False, ordered=True)
            argument = self.infer(operand, inner if accepted == EACH or name == "iif" else this)
            self.require(argument, accepted, expr)
            arguments.append(argument if name in _SHALLOW else self.whole(argument))
        if signature.result == SOME:
            return source
        if signature.result == ONE_OF:
            return source._replace(many=False)
        if signature.result == OTHER:
            return self.result(expr, source, arguments)
        return _system(signature.result)

    def require(self, found: StaticType, accepted: str, expr: Expr) -> None:
        kinds = _kinds(found)
        if accepted not in (ITEMS, EACH, ONE) and kinds and kinds.isdisjoint(accepted.split()):
            wanted = " or ".join(accepted.split())
            message = f"`{expr.name}` needs {wanted}, but this is {_describe(found)}."
            raise FhirPathTypeError(message, expr.position)

    def of_type(self, expr: Expr, source: StaticType, wanted: frozenset[str]) -> StaticType:
        narrowed = self.narrowed(source, wanted, exact=True)
        if source.types and not narrowed.types and not self.model.lenient:
            written = expr.operands[0]
            message = f"This is {_describe(source)}, never {written.name}."
            raise FhirPathTypeError(
                message, written.position, did_you_mean(written.name, source.types)
            )
        return narrowed

    def repeat(self, projection: Expr, source: StaticType) -> StaticType:
        """Check the projection against any type, since later rounds see other types."""
        self.whole(self.infer(projection, _UNKNOWN._replace(is_focus=source.is_focus)))
        return _UNKNOWN

    def result(self, expr: Expr, source: StaticType, arguments: list[StaticType]) -> StaticType:
        """The result of a function that has a rule of its own."""
        name = expr.name
        if name == "select":
            return _either(arguments, many=source.many)
        if name in ("union", "combine"):
            return _either([source, *arguments], many=True)
        if name == "iif":
            self.require(arguments[0], "Boolean", expr)
            return _either(arguments[1:], many=False)
        if name in ("children", "descendants"):
            return _UNKNOWN._replace(ordered=False)
        if name == "extension":
            return self.member(expr._replace(kind="member"), source)
        if name == "resolve":
            inside = "entry" if self.focus.name == "Bundle" else "contained"
            self.reads.update({inside} & self.focus.children.keys())
            # `#` leads back to the container.
            return StaticType(frozenset({"Resource"}), source.many, None, is_focus=True)
        if name == "type":
            return StaticType(frozenset({TYPE_INFO}), source.many)
        if name in ("toChars", "split"):
            return _system("String", many=True)
        if name == "aggregate":
            return _UNKNOWN
        kinds = (_kinds(source) or set(SYSTEM_TYPE_OF.values())) - {""}
        return _system(*kinds, *(["Decimal"] if "Integer" in kinds else []))

    def operator(self, expr: Expr, operands: list[StaticType]) -> StaticType:
        name = expr.name
        if name == "|":
            return _either(operands, many=True)
        if expr.kind == "sign":
            self.require(operands[0], "Integer Decimal Quantity", expr)
            return _system(*(_kinds(operands[0]) or ()))
        if name == "&":
            for operand in operands:
                self.require(operand, "String", expr)
            return _system("String")
        if name in ("=", "!=", "in", "contains"):
            self.require_comparable(expr, *operands)
        if name not in _ARITHMETIC and name[0] not in "<>":
            return _system("Boolean")
        left, right = (_kinds(each) or set(SYSTEM_TYPE_OF.values()) for each in operands)
        results = {kind for a in left for b in right if (kind := _result_kind(name, a, b))}
        if not results:
            a, b = map(_describe, operands)
            raise FhirPathTypeError(f"`{name}` does not apply to {a} and {b}.", expr.position)
        return _system(*results)

    def require_comparable(self, expr: Expr, a: StaticType, b: StaticType) -> None:
        """Refuse a comparison that is never true, such as `sequence = '1'`."""
        left, right = _kinds(a), _kinds(b)
        if left is None or right is None or self.model.lenient or left & right:
            return
        if not any(_result_kind("<", x, y) for x in left for y in right):
            raise FhirPathTypeError(
                f"{_describe(a)} and {_describe(b)} are never equal.", expr.position
            )


def _result_kind(operator: str, a: str, b: str) -> str | None:
    """The System type that arithmetic or a comparison gives; None when it does not apply."""
    both = {a, b}
    measures = both <= _NUMBERS | {"Quantity"}
    if operator not in _ARITHMETIC:
        ordered = measures or both <= _DATES | {"String"} or both <= {"Time", "String"}
        return "Boolean" if ordered else None
    if both <= _NUMBERS:
        whole = operator == "div" or (both == {"Integer"} and operator != "/")
        return "Integer" if whole else "Decimal"
    if measures:
        return None if operator in ("div", "mod") else "Quantity"
    if operator in ("+", "-") and a in _DATES | {"Time"} and b == "Quantity":
        return a
    return "String" if operator == "+" and both == {"String"} else None
