"""Compile a tree to closures.

Each closure takes `$this` and the environment. An expression compiles to the form that its
reader needs: its items, its value (see `values`), or its truth. Most invariants then run without
making an item at all. No closure changes a list that it was given, so lists can be shared.
"""

from collections.abc import Callable, Hashable, Iterator
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from fhir_proposals.fhir.fhirpath.comparison import keys_of
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError
from fhir_proposals.fhir.fhirpath.items import NOTHING, Item
from fhir_proposals.fhir.fhirpath.model import Model
from fhir_proposals.fhir.fhirpath.signatures import ONE, SIGNATURES
from fhir_proposals.fhir.fhirpath.syntax import CONTEXT, INDEX, Expr
from fhir_proposals.fhir.fhirpath.values import as_truth, collapse, item_of, kind_of, value_of

T = TypeVar("T")
Closure = Callable[[Item, Environment], T]
Each = Callable[[list[Item], Environment], Iterator[T]]

_PACKAGE = __name__.rpartition(".")[0]
_BUILDER_MODULES = {
    "literal": "paths", "member": "paths", "variable": "paths", "special": "paths",
    "sign": "operators", "operator": "operators",
}  # fmt: skip


class Code(NamedTuple):
    """What a builder makes: the forms that come naturally. The compiler derives the others."""

    items: Closure[list[Item]] | None = None
    value: Closure[Any] | None = None
    truth: Closure[bool | None] | None = None


Builder = Callable[["Compiler", Expr], Code]


def this_items(this: Item, env: Environment) -> list[Item]:
    """`$this` as a collection."""
    return [] if this is NOTHING else [this]


class Compiler:
    """Turns expressions into closures, and offers builders what they have in common."""

    def __init__(self, model: Model):
        self.model = model

    def code(self, expr: Expr | None) -> Code:
        """Compile with the builder that the node's module has for it. None is `$this`."""
        if expr is None:
            return Code(this_items, lambda this, env: value_of(this))
        if expr.kind == "call":
            module, name = f"functions.{SIGNATURES[expr.name].module}", expr.name
        else:
            module = _BUILDER_MODULES[expr.kind]
            name = expr.name if expr.kind == "operator" else expr.kind
        builder: Builder = import_module(f"{_PACKAGE}.{module}").BUILDERS[name]
        return builder(self, expr)

    def items(self, expr: Expr | None) -> Closure[list[Item]]:
        """The expression as a collection."""
        code = self.code(expr)
        single = code.value or code.truth
        if code.items or not single:
            return self.cached(expr, "items", code.items or this_items)

        def items(this: Item, env: Environment) -> list[Item]:
            value = single(this, env)
            return [] if value is None else [item_of(value)]

        return self.cached(expr, "items", items)

    def value(self, expr: Expr | None) -> Closure[Any]:
        """The expression as a value."""
        return self.cached(expr, "value", _as_value(self.code(expr)))

    def truth(self, expr: Expr | None) -> Closure[bool | None]:
        """The expression where a Boolean is needed."""
        code = self.code(expr)
        if code.truth:
            return self.cached(expr, "truth", code.truth)
        value, position = _as_value(code), expr.position if expr else None
        return self.cached(expr, "truth", lambda this, env: as_truth(value(this, env), position))

    def keys(self, expr: Expr | None) -> Closure[set[Hashable]]:
        """The expression as a set, to test membership in."""
        items = self.items(expr)
        if expr and expr.name == "|" and all(each.kind == "literal" for each in expr.operands):
            scratch = Environment()
            constant = keys_of(items(NOTHING, scratch), scratch)
            return lambda this, env: constant
        return self.cached(expr, "keys", lambda this, env: keys_of(items(this, env), env))

    def typed(self, expr: Expr | None, accepted: str, call: Expr) -> Closure[Any]:
        """The value of a call's input or argument, which must be one item of an accepted type."""
        kinds = accepted.split()
        if expr and expr.kind == "literal" and kind_of(expr.value) in kinds:
            return self.value(expr)
        value = self.value(expr)
        usual = {"String": str, "Integer": int}.get(accepted)

        def checked(this: Item, env: Environment) -> Any:
            found = value(this, env)
            if found is None or type(found) is usual or kind_of(found) in kinds:
                return found
            if accepted == ONE and not isinstance(found, list):
                return found
            raise wrong_input(call, accepted, found)

        return checked

    def each(self, expr: Expr, run: Closure[T]) -> Each[T]:
        """Run a compiled argument for each item of a collection, lazily, counting the work."""
        weight = expr.size

        def plain(items: list[Item], env: Environment) -> Iterator[T]:
            env.spend(weight * len(items))
            for item in items:
                yield run(item, env)

        def indexed(items: list[Item], env: Environment) -> Iterator[T]:
            env.spend(weight * len(items))
            outer = env.index
            for index, item in enumerate(items):
                env.index = index
                try:
                    result = run(item, env)
                finally:
                    env.index = outer
                yield result

        return indexed if expr.uses & INDEX else plain

    def cached(self, expr: Expr | None, form: str, run: Closure[T]) -> Closure[T]:
        """Compute once for each environment what does not depend on `$this`.

        The key is the text, so that expressions share what they have in common.
        """
        if expr is None or expr.size == 1:
            return run
        key = f"{form} {id(self.model)} {expr.text}"

        def once(this: Item, env: Environment) -> T:
            cache = env.cache
            if key not in cache:
                cache[key] = run(this, env)
            return cache[key]  # type: ignore[no-any-return]

        def once_per_context(this: Item, env: Environment) -> T:
            entry = env.cache.get(key)
            if entry is None or entry[0] is not env.context:
                entry = env.cache[key] = (env.context, run(this, env))
            return entry[1]

        return {0: once, CONTEXT: once_per_context}.get(expr.uses, run)


def _as_value(code: Code) -> Closure[Any]:
    items = code.items or this_items
    return code.value or code.truth or (lambda this, env: collapse(items(this, env)))


def wrong_input(call: Expr, accepted: str, found: Any) -> FhirPathError:
    """The error for a function that was given the wrong type, or several items."""
    wanted = "item" if accepted == ONE else " or ".join(accepted.split())
    message = f"`{call.name}` needs one {wanted}, but found {kind_of(found)}."
    return FhirPathError(message, call.position)


def single(items: list[Item], call: Expr) -> Item | None:
    """The only item of a function's input, if there is one."""
    if len(items) > 1:
        raise wrong_input(call, ONE, items)
    return items[0] if items else None


def of_values(function: Callable[..., Any], *, with_env: bool = False) -> Builder:
    """The builder for a function of single values, which is empty when any of them is."""

    def build(compiler: Compiler, call: Expr) -> Code:
        signature = SIGNATURES[call.name]
        subject = compiler.typed(call.source, signature.input, call)
        arguments = [
            compiler.typed(argument, accepted, call)
            for argument, accepted in zip(call.operands, signature.parameters, strict=False)
        ]
        # Bounds the loop of a costly function, such as `ln`, as the cheap ones are bounded.
        cost = 40 if signature.module in ("numbers", "boundaries") else 1

        def value(this: Item, env: Environment) -> Any:
            first = subject(this, env)
            if first is None:
                return None
            env.spend(cost + (len(first) >> 6 if type(first) is str else 0))
            rest = []
            for argument in arguments:
                rest.append(argument(this, env))
                if rest[-1] is None and len(rest) <= signature.required:
                    return None
            try:
                return function(env, first, *rest) if with_env else function(first, *rest)
            except FhirPathError as error:
                error.position = call.position
                raise

        return Code(truth=value) if signature.result == "Boolean" else Code(value=value)

    return build
