"""Write the functions and operators that invariants use most."""

from collections.abc import Callable
from typing import NamedTuple

from fhir_proposals.fhir.fhirpath.comparison import compare, equal
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.functions.conversion import to_string
from fhir_proposals.fhir.fhirpath.functions.strings import matches
from fhir_proposals.fhir.fhirpath.hot.loops import Body, Loops, Ref
from fhir_proposals.fhir.fhirpath.items import NOTHING
from fhir_proposals.fhir.fhirpath.model import Model
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES, as_truth
from fhir_proposals.fhir.patterns import PatternError, compile_pattern

_LONGEST_TEXT = 4096
_SYSTEM_TYPES = {str: "System.String", bool: "System.Boolean", int: "System.Integer"}


class Value(NamedTuple):
    """A value in generated code, which is None when empty. It is never a list of items."""

    name: str
    cls: type | None
    """Its class when it is not empty, if that is known."""


def _is_call(expr: Expr | None, name: str) -> bool:
    return expr is not None and (expr.kind, expr.name) == ("call", name)


def _adds_text(expr: Expr) -> bool:
    is_sum = (expr.kind, expr.name) == ("operator", "+")
    return isinstance(expr.value, str) or (is_sum and any(map(_adds_text, expr.operands)))


class Conditions(Loops):
    """Writes conditions on one type of focus. `weight` is the work to count for an item."""

    def __init__(self, model: Model, type_name: str, weight: int, is_sound: bool = False):
        super().__init__(model, is_sound)
        self.focus = self.known("this", type_name)
        self.is_resource = "Resource" in model.lineage[type_name]
        self.weight = weight

    def is_shared(self, expr: Expr) -> bool:
        """Whether other runs in this environment need the same result, which the closures keep."""
        is_own = self.is_resource and expr.text.count("%") == expr.text.count("%resource")
        return expr.uses == 0 and expr.size > 1 and not is_own

    def each(self, expr: Expr | None, this: Ref, body: Body) -> None:
        """Write `body` once, inside whatever visits each item of the expression."""
        if expr is None or (expr.kind, expr.name) == ("special", "$this"):
            body(this)
        elif self.is_hoisted(expr) or self.is_shared(expr) or not self.visit(expr, this, body):
            self.each_listed(self.closure(self.compiler.items(expr), this), self.weight, body)

    def visit(self, expr: Expr, this: Ref, body: Body) -> bool:
        """Do as `each` does, if this is an expression that can be translated."""
        source, name = expr.source, expr.name
        if (expr.kind, name) == ("member", "name") and _is_call(source, "type") and source:
            self.each(source.source, this, lambda ref: body(self.type_name(ref)))
        elif expr.kind == "member" and (source or not name[0].isupper()):
            self.each(source, this, lambda ref: self.member(ref, name, self.weight, body))
        elif expr.kind == "member" and this.type and name in self.model.lineage[this.type]:
            body(this)
        elif (expr.kind, name) == ("variable", "resource") and self.is_resource and not self.loops:
            self.give_up_if(f"env.resource is not {self.focus.name}")
            self.give_up_if("env.variables and 'resource' in env.variables")
            body(self.focus)
        elif _is_call(expr, "where"):
            self.each(source, this, lambda ref: self.where(expr.operands[0], ref, body))
        elif _is_call(expr, "select"):
            self.each(source, this, lambda ref: self.each(expr.operands[0], ref, body))
        elif _is_call(expr, "ofType"):
            # The closure has a quicker way through descendants.
            if _is_call(source, "descendants"):
                found = self.closure(self.compiler.items(expr), this)
                self.each_listed(found, self.weight, lambda ref: self.of_type(expr, ref, body))
            elif source and source.kind == "member" and source.name[0].islower():
                self.each(source.source, this, lambda ref: self.chosen(expr, ref, body))
            else:
                self.each(source, this, lambda ref: self.of_type(expr, ref, body))
        elif _is_call(expr, "repeat") and not source and self.recurs(this, expr.operands[0]):
            self.nested(this, expr.operands[0].name, body)
        elif (rule := self.rule(expr)) and name != "iif":
            value = rule(self, expr, this)
            with self.block(f"if {value.name} is not None"):
                body(Ref(value.name, _SYSTEM_TYPES[value.cls or str]))
        else:
            return False
        return True

    def where(self, condition: Expr, ref: Ref, body: Body) -> None:
        with self.block(f"if {self.holds(condition, ref)}"):
            body(ref)

    def holds(self, condition: Expr, this: Ref) -> str:
        """Code for whether a condition is true, where false and empty need not be told apart."""
        if (condition.kind, condition.name) == ("operator", "="):
            element, literal = condition.operands
            if type(literal.value) is str and (child := self.plain_child(this, element, str)):
                return f"{child[0]} == {self.constant(literal.value)}"
        return self.truth(condition, this)

    def of_type(self, call: Expr, ref: Ref, body: Body) -> None:
        with self.block(f"if {self.type_test(ref, call)}"):
            wanted = self.model.definitions.type(call.operands[0].name)
            is_final = wanted and not wanted.abstract and wanted.name != "Quantity"
            body(self.known(ref.name, wanted.name) if wanted and is_final and not ref.type else ref)

    def chosen(self, call: Expr, parent: Ref, body: Body) -> None:
        """`value.ofType(code)` is one look-up, where only one of a choice's keys can pass."""
        assert call.source
        name, wanted = call.source.name, self.model.type_named(call)
        if slot := self.only_slot(parent, name, wanted):
            self.slot(parent.name, slot, False, body)
        else:
            self.member(parent, name, self.weight, lambda ref: self.of_type(call, ref, body))

    def rule(self, expr: Expr) -> Callable[["Conditions", Expr, Ref], Value] | None:
        """The method that writes an expression which gives at most one value."""
        if expr.kind == "literal":
            return Conditions.literal if type(expr.value) in _SYSTEM_TYPES else None
        if (expr.kind, expr.name) == ("operator", "+"):
            return Conditions.concatenation if _adds_text(expr) else None
        if expr.kind != "call":
            return _OPERATORS.get(expr.name) if expr.kind == "operator" else None
        if expr.name in _TEXT_TESTS:
            return Conditions.text_test if isinstance(expr.operands[0].value, str) else None
        return None if expr.name == "iif" and expr.source else _FUNCTIONS.get(expr.name)

    def value(self, expr: Expr | None, this: Ref) -> Value:
        if expr and self.is_shared(expr):
            found = self.let(self.closure(self.compiler.value(expr), this))
            self.give_up_if(f"isinstance({found}, list)")
            return Value(found, None)
        if expr and self.is_hoisted(expr):
            values = []

            def write() -> str:
                values.append(self.value(expr, this))
                return values[0].name

            return Value(self.once(write), values[0].cls)
        if expr and (rule := self.rule(expr)):
            return rule(self, expr, this)
        if expr and (plain := self.plain_child(this, expr)):
            return Value(self.let(plain[0]), plain[1])
        return self.only(expr, this, self.read)

    def only(
        self, expr: Expr | None, this: Ref, read: Callable[[Ref], tuple[str, type | None]]
    ) -> Value:
        """What `read` makes of an expression's only item."""
        if expr is None or expr.text == "$this":
            code, cls = read(this)
            return Value(code if code.isidentifier() else self.let(code), cls)
        result, loops = self.let("None"), self.loops
        classes: list[type | None] = []

        def keep(ref: Ref) -> None:
            code, cls = read(ref)
            classes.append(cls)
            if self.loops > loops:
                self.give_up_if(f"{result} is not None")
            self.line(f"{result} = {code}")
            if cls is None:
                self.give_up_if(f"{result} is None")

        self.each(expr, this, keep)
        return Value(result, classes[0] if classes else None)

    def truth(self, expr: Expr | None, this: Ref) -> str:
        value = self.value(expr, this)
        if value.cls is bool:
            return value.name
        return self.let(f"{self.constant(as_truth)}({value.name})")

    def typed(self, expr: Expr | None, this: Ref, cls: type) -> str:
        value = self.value(expr, this)
        if value.cls is not cls:
            self.give_up_if(
                f"{value.name} is not None and type({value.name}) is not {cls.__name__}"
            )
        return value.name

    def unless_empty(self, code: str, cls: type, *operands: str) -> Value:
        variables = [name for name in operands if name not in self.never_empty]
        empty = " or ".join(f"{name} is None" for name in variables)
        return Value(self.let(f"None if {empty} else {code}" if empty else code), cls)

    def literal(self, expr: Expr, this: Ref) -> Value:
        return Value(self.constant(expr.value), type(expr.value))

    def exists(self, call: Expr, this: Ref) -> Value:
        result = self.let(str(call.name == "empty"))

        def found(ref: Ref) -> None:
            self.line(f"{result} = {call.name == 'exists'}")

        tested: Body = lambda ref: self.where(call.operands[0], ref, found)  # noqa: E731
        self.each(call.source, this, tested if call.operands else found)
        return Value(result, bool)

    def all(self, call: Expr, this: Ref) -> Value:
        result = self.let("True")

        def test(ref: Ref) -> None:
            self.line(f"if not ({self.holds(call.operands[0], ref)}): {result} = False")

        self.each(call.source, this, test)
        return Value(result, bool)

    def count(self, call: Expr, this: Ref) -> Value:
        result = self.let("0")
        self.never_empty.add(result)
        self.each(call.source, this, lambda ref: self.line(f"{result} += 1"))
        return Value(result, int)

    def texts(self, expr: Expr | None, this: Ref) -> str:
        """A list of an expression's items, which are all strings."""
        texts = self.let("[]")

        def keep(ref: Ref) -> None:
            text = self.typed(None, ref, str)
            self.give_up_if(f"{text} is None")
            self.line(f"{texts}.append({text})")

        self.each(expr, this, keep)
        return texts

    def is_distinct(self, call: Expr, this: Ref) -> Value:
        texts = self.texts(call.source, this)
        return Value(self.let(f"len({texts}) == len(set({texts}))"), bool)

    def has_value(self, call: Expr, this: Ref) -> Value:
        def read(ref: Ref) -> tuple[str, type]:
            self.give_up_if(str(ref.type not in PRIMITIVES))
            return "True", bool

        return Value(self.let(f"{self.only(call.source, this, read).name} or False"), bool)

    def is_type(self, call: Expr, this: Ref) -> Value:
        tested = self.only(call.source, this, lambda ref: (self.type_test(ref, call), bool))
        return Value(self.let(tested.name), bool)

    def negation(self, call: Expr, this: Ref) -> Value:
        operand = self.truth(call.source, this)
        return self.unless_empty(f"not {operand}", bool, operand)

    def choice(self, call: Expr, this: Ref) -> Value:
        criterion, *branches = call.operands
        condition, result = self.truth(criterion, this), self.let("None")
        classes = set()
        for header, branch in zip((f"if {condition}", "else"), branches, strict=False):
            with self.block(header):
                value = self.value(branch, this)
                self.line(f"{result} = {value.name}")
                classes.add(value.cls)
        return Value(result, classes.pop() if len(classes) == 1 else None)

    def length(self, call: Expr, this: Ref) -> Value:
        text = self.typed(call.source, this, str)
        return self.unless_empty(f"len({text})", int, text)

    def as_string(self, call: Expr, this: Ref) -> Value:
        name, cls = value = self.value(call.source, this)
        if cls is str:
            return value
        converted = f"{name} if type({name}) is str else {self.constant(to_string)}({name})"
        return self.unless_empty(converted, str, name)

    def text_test(self, call: Expr, this: Ref) -> Value:
        text, other = self.typed(call.source, this, str), call.operands[0].value
        if call.name == "matches":
            try:
                pattern = compile_pattern(other)
            except PatternError:
                self.give_up_if(f"{text} is not None")
                return Value(text, bool)
            quick = f"{self.constant(pattern.compiled.search)}({text}) is not None"
            careful = f"{self.constant(matches)}(env, {text}, {self.constant(other)})"
            code = f"{quick} if len({text}) < {pattern.short} else {careful}"
        else:
            code = _TEXT_TESTS[call.name].format(text=text, other=self.constant(other))
            if call.name == "contains":
                self.line(f"if {text} and len({text}) > 256: env.spend(len({text}) >> 8)")
        return self.unless_empty(code, bool, text)

    def junction(self, expr: Expr, this: Ref) -> Value:
        decisive = expr.name == "or"
        result = self.let(self.truth(expr.operands[0], this))
        for operand in expr.operands[1:]:
            with self.block(f"if {result} is not {decisive}"):
                found = self.truth(operand, this)
                self.line(f"if {found} is not {not decisive}: {result} = {found}")
        return Value(result, bool)

    def implies(self, expr: Expr, this: Ref) -> Value:
        condition, result = self.truth(expr.operands[0], this), self.let("True")
        with self.block(f"if {condition} is not False"):
            consequence = self.truth(expr.operands[1], this)
            self.line(f"{result} = {consequence} if {condition} or {consequence} else None")
        return Value(result, bool)

    def xor(self, expr: Expr, this: Ref) -> Value:
        a, b = (self.truth(operand, this) for operand in expr.operands)
        return self.unless_empty(f"{a} is not {b}", bool, a, b)

    def equality(self, expr: Expr, this: Ref) -> Value:
        a, b = (self.value(operand, this) for operand in expr.operands)
        if a.cls and a.cls is b.cls:
            symbol = "==" if expr.name == "=" else "!="
            return self.unless_empty(f"{a.name} {symbol} {b.name}", bool, a.name, b.name)
        same = self.let(f"{self.constant(equal)}({a.name}, {b.name})")
        return self.unless_empty(same if expr.name == "=" else f"not {same}", bool, same)

    def membership(self, expr: Expr, this: Ref) -> Value:
        member, collection = expr.operands if expr.name == "in" else expr.operands[::-1]
        text = self.typed(member, this, str)
        if collection.name == "|" and all(each.kind == "literal" for each in collection.operands):
            keys = self.constant(self.compiler.keys(collection)(NOTHING, Environment()))
        elif collection.name == "|" or self.is_shared(collection):
            keys = self.closure(self.compiler.keys(collection), this)
        elif self.is_hoisted(collection):
            keys = self.once(lambda: f"set({self.texts(collection, this)})")
        else:
            keys = self.texts(collection, this)
        return self.unless_empty(f"{text} in {keys}", bool, text)

    def concatenation(self, expr: Expr, this: Ref) -> Value:
        a, b = (self.typed(operand, this, str) for operand in expr.operands)
        if expr.name == "+":
            result = self.unless_empty(f"{a} + {b}", str, a, b).name
        else:
            result = self.let(f"({a} or '') + ({b} or '')")
        self.give_up_if(f"{result} and len({result}) > {_LONGEST_TEXT}")
        return Value(result, str)

    def order(self, expr: Expr, this: Ref) -> Value:
        a, b = (self.value(operand, this).name for operand in expr.operands)
        order = self.unless_empty(f"{self.constant(compare)}({a}, {b})", int, a, b).name
        return self.unless_empty(f"{order} {expr.name} 0", bool, order)


_TEXT_TESTS = {
    "startsWith": "{text}.startswith({other})",
    "endsWith": "{text}.endswith({other})",
    "contains": "{other} in {text}",
    "matches": "",
}
_FUNCTIONS = {
    **dict.fromkeys(("exists", "empty"), Conditions.exists),
    "all": Conditions.all,
    "count": Conditions.count,
    "isDistinct": Conditions.is_distinct,
    "hasValue": Conditions.has_value,
    "is": Conditions.is_type,
    "not": Conditions.negation,
    "iif": Conditions.choice,
    "length": Conditions.length,
    "toString": Conditions.as_string,
}
_OPERATORS = {
    **dict.fromkeys(("and", "or"), Conditions.junction),
    "implies": Conditions.implies,
    "xor": Conditions.xor,
    **dict.fromkeys(("=", "!="), Conditions.equality),
    **dict.fromkeys(("in", "contains"), Conditions.membership),
    **dict.fromkeys(("<", "<=", ">", ">="), Conditions.order),
    "&": Conditions.concatenation,
}
