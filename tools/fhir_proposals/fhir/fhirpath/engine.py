"""Compiled expressions, as callers use them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from fhir_proposals.fhir.fhirpath.compiler import Closure, Compiler
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FAILURES, FhirPathError, FhirPathLimitError, Unusual
from fhir_proposals.fhir.fhirpath.items import NOTHING, Item, PathNode
from fhir_proposals.fhir.fhirpath.model import Model
from fhir_proposals.fhir.fhirpath.syntax import parse
from fhir_proposals.fhir.fhirpath.traversal import resource_item
from fhir_proposals.fhir.jsonio import Resource, as_resource
from fhir_proposals.fhir.opening import Packages, open_definitions

if TYPE_CHECKING:
    from fhir_proposals.fhir.fhirpath.type_check import StaticType

Focus = Resource | Item | None

_MOST_HOT_TYPES = 200
# A run over much data counts as several.
_STEPS_PER_RUN = 20


class _Hot(dict[str, Any]):
    """Translated functions by the type of their focus. A look-up that misses counts as a run.

    Translating takes about as long as it saves in some dozens of runs, so it waits for those.
    """

    def __init__(self, translate: Callable[[ModuleType, str], Any], after: int):
        self.translate = translate
        self.after = after
        self.runs = 0

    def __missing__(self, type_name: str) -> Any:
        self.runs += 1
        if self.runs > self.after and len(self) < _MOST_HOT_TYPES:
            from fhir_proposals.fhir.fhirpath import hot

            self.runs = 0
            self[type_name] = self.translate(hot, type_name)
        return self.get(type_name)


class Path:
    """A parsed expression. It compiles on first use, and threads can share it."""

    def __init__(self, text: str, model: Model):
        self.text = text
        self.model = model
        self._hot = _Hot(lambda hot, type_name: hot.translate(self.tree, model, type_name), 100)
        try:
            self.tree = parse(text)
        except FAILURES as error:
            raise self._explained(error) from None

    def __repr__(self) -> str:
        return f"Path({self.text!r})"

    @cached_property
    def _items(self) -> Closure[list[Item]]:
        return Compiler(self.model).items(self.tree)

    @cached_property
    def _truth(self) -> Closure[bool | None]:
        compiler = Compiler(self.model)
        if not self.model.lenient or self.tree.kind == "operator":
            return compiler.truth(self.tree)
        value = compiler.value(self.tree)
        return lambda this, env: None if (found := value(this, env)) is None else found is not False

    def evaluate(self, focus: Focus, env: Environment | None = None) -> list[PathNode]:
        """The results, each with its type and its place."""
        return list(map(PathNode.of, self._run(focus, env)))

    def values(self, focus: Focus, env: Environment | None = None) -> list[Any]:
        """The values of the results. A primitive that has only extensions is left out."""
        items = self._run(focus, env)
        return [item[0] for item in items if item[0] is not None] if items else []

    def truth(self, focus: Focus, env: Environment | None = None) -> bool | None:
        """The result as a condition: None when empty, an error when there are several items."""
        if isinstance(focus, tuple) and env is not None and env.resource is not None:
            env.context, env.spent = focus, 0
        else:
            env = _prepared(focus, env)
            focus = env.context
        if hot := self._hot[focus[1]]:
            try:
                return hot(focus, env)  # type: ignore[no-any-return]
            except (Unusual, *FAILURES):
                env.spent = 0
        try:
            result = self._truth(focus, env)
        except FAILURES as error:
            raise self._explained(error) from None
        self._hot.runs += env.spent // _STEPS_PER_RUN
        return result

    def check(
        self,
        type_name: str,
        variables: Mapping[str, str | None] | None = None,
        resource_type: str | None = None,
    ) -> "StaticType":
        """Check the expression against the type of its focus, with no data.

        `variables` gives each variable's type, or None for any. `resource_type` is the type of
        `%resource` when the focus is not a resource. Raises `FhirPathTypeError`.
        """
        from fhir_proposals.fhir.fhirpath.type_check import check

        try:
            return check(self.tree, self.model, type_name, variables or {}, resource_type)
        except FAILURES as error:
            raise self._explained(error) from None

    def _run(self, focus: Focus, env: Environment | None) -> list[Item]:
        env = _prepared(focus, env)
        try:
            return self._items(env.context, env)
        except FAILURES as error:
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> FhirPathError:
        if isinstance(error, RecursionError):
            error = FhirPathLimitError("The expression or the data is nested too deeply.")
        elif not isinstance(error, FhirPathError):
            error = FhirPathLimitError("A number is too large to work with.")
        error.expression = error.expression or self.text
        return error


class Screen:
    """Several conditions that are always asked together, as an element's invariants are."""

    def __init__(self, paths: Sequence[Path]):
        """The paths must have been compiled alike: all lenient, or none."""
        trees = [path.tree for path in paths]
        self._all = range(len(paths))
        # Sooner than a single path, so that the paths themselves never need translating.
        self._hot = _Hot(lambda hot, of: trees and hot.translate_all(trees, paths[0].model, of), 50)

    def doubtful(self, focus: Item, env: Environment) -> Sequence[int]:
        """The indexes of the paths that may not be true. Ask each of those for its `truth`.

        At first that is all of them. `env` must have its `resource`, and the validator must have
        found no error under the focus.
        """
        if hot := self._hot[focus[1]]:
            env.context = focus
            try:
                return hot(focus, env)  # type: ignore[no-any-return]
            except Unusual:
                pass
        return self._all


def _prepared(focus: Focus, env: Environment | None) -> Environment:
    """An environment that is ready to evaluate from the focus."""
    if isinstance(focus, tuple):
        item = focus
    elif focus is None:
        item = NOTHING
    else:
        item = resource_item(focus if type(focus) is dict else as_resource(focus))
    # When `%resource` follows the focus, nothing can be cached from one call to the next.
    if env is None or env.resource is None:
        around: tuple[Any, Any] = (focus, focus) if focus is item[0] else _resources_around(item)
        resource, root = around
        if env is None:
            env = Environment(resource, root)
        else:
            root = env.root_resource or root
            env = Environment(resource, root, env.variables, env.hooks, env.now)
    env.context, env.spent = item, 0
    return env


def _resources_around(item: Item) -> tuple[Any, Any]:
    """The resource that an item is in, and the container of that if it is contained."""
    resource = None
    for node in reversed(PathNode.of(item).ancestry):
        is_resource = isinstance(node.value, dict) and node.value.get("resourceType") == node.type
        if is_resource and node.key != "contained":
            return resource or node.value, node.value
        resource = resource or (node.value if is_resource else None)
    return resource, resource


def compile_path(text: str, definitions: Packages = None, *, lenient: bool = False) -> Path:
    """Parse an expression, or find it in the cache. Raises `FhirPathSyntaxError`.

    `lenient` is for invariants and search parameters, which R4 wrote loosely: `as` then filters
    a collection, `valueQuantity` selects that type of `value`, and several items are true.
    """
    if not isinstance(text, str):
        raise TypeError(f"An expression is text, not a {type(text).__name__}.")
    cache = _short_paths if len(text) < 300 else _long_paths
    # An expression needs only the types, so all that is loaded on one release shares it.
    return cache(text, _model(open_definitions(definitions).release, lenient))


# Expressions come from input, and a long one holds much memory.
_short_paths = lru_cache(maxsize=2048)(Path)
_long_paths = lru_cache(maxsize=128)(Path)

_model = lru_cache(maxsize=16)(Model)


def evaluate(
    text: str, focus: Focus, /, definitions: Packages = None, **variables: Any
) -> list[PathNode]:
    """Evaluate an expression once. Each keyword argument defines a `%variable`."""
    return compile_path(text, definitions).evaluate(focus, Environment(variables=variables))
