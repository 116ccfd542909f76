"""The state of one validation: what was found, and which resource the walk is in."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from fhir_proposals.fhir.fhirpath import Environment, Hooks
from fhir_proposals.fhir.issues import Issue, Severity
from fhir_proposals.fhir.jsonio import Pointer
from fhir_proposals.fhir.spelling import did_you_mean
from fhir_proposals.fhir.validation.nodes import Node, place_of
from fhir_proposals.fhir.validation.rules import RULES
from fhir_proposals.fhir.validation.schema.catalog import Catalog
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.wording import quoted

MAX_ERRORS = 10_000
MAX_TRIAL_DEPTH = 12
_MAX_GUESSES = 200

Check = Callable[["Run", Node], None]
"""One test of a value, which reports what it finds."""

Surroundings = tuple[Node | None, Node | None, Node | None]
"""The Parameters, the entry and the Bundle that a resource is in."""

Table = TypeVar("Table")


class TooManyErrors(Exception):
    """Stops a run that has found `MAX_ERRORS` errors."""


class ResourceScope:
    """What is known of the resource that the walk is in."""

    __slots__ = ("element_ids", "environment", "local_references", "node", "root", "surroundings")

    def __init__(self, node: Node) -> None:
        self.node = node
        self.root: Node = node.parent if node.key == "contained" else node
        """The container of a contained resource, and otherwise the resource itself."""
        self.environment: Environment | None = None
        self.surroundings: Surroundings | None = None
        self.element_ids: dict[str, Pointer] = {}
        self.local_references: set[str] = set()
        """The ids that this resource points at with `#id`."""


class Run:
    """One call of the validator. Everything that it shares with other calls is in `catalog`."""

    def __init__(
        self,
        catalog: Catalog,
        scope: ResourceScope,
        visit: Callable[["Run", Node, tuple[Element, ...]], None],
    ) -> None:
        self.catalog = catalog
        self.definitions = catalog.definitions
        self.scope = scope
        self.issues: list[Issue] = []
        self.errors = 0
        self.unchecked: list[str] = []
        """The code systems and value sets that could not be consulted."""
        self.first_entry: object = None
        """The resource that leads a document or a message, if profiles were asked for it."""
        self.first_entry_profiles: list[str] = []
        self.hooks: Hooks | None = None
        self.contained_references: dict[int, set[str]] = {}
        """The `local_references` of each contained resource, by its identity."""
        self._tables: dict[tuple[object, int], Any] = {}
        self.visit = visit
        self._trials: dict[tuple[int, Element | None], list[Issue]] = {}
        self._trial_depth = 0
        self._guesses = 0
        self.gave_up: Node | None = None
        """A value that was too far down a chain of profiled references to be tried."""

    def report(
        self, rule: str, node: Node, message: str, hint: str = "", severity: Severity | None = None
    ) -> None:
        """Record a breach of one of the validator's own rules."""
        known = RULES[rule]
        self.add(severity or known.severity, rule, node, message, hint or known.hint, known.code)

    def add(
        self, severity: Severity, rule: str, node: Node, message: str, hint: str, code: str
    ) -> None:
        """Record an issue."""
        path, pointer = place_of(node)
        self.issues.append(Issue(severity, rule, message, path, pointer, hint, code))
        if severity == "error":
            self.errors += 1
            if self.errors >= MAX_ERRORS:
                raise TooManyErrors

    def suggest(self, wrong: str, known: Iterable[str], cutoff: float = 0.75) -> str:
        """`Did you mean "x"?` for a run's first mistakes only, since guessing is slow."""
        self._guesses += 1
        return did_you_mean(wrong, known, quoted, cutoff) if self._guesses <= _MAX_GUESSES else ""

    def table(self, build: Callable[[Node], Table], node: Node) -> Table:
        """What a function makes of a node, made once in a run."""
        key = (build, id(node.value))
        if key not in self._tables:
            self._tables[key] = build(node)
        table: Table = self._tables[key]
        return table

    def breaches(self, node: Node, element: Element) -> list[Issue]:
        """The errors that a definition finds in a value, without reporting them.

        What is wrong with the value as plain R4 is left out. The walk reports that where it
        arises, and it says nothing of which profile or slice the value was meant for.
        """
        found = self.trial(node, element)
        if not found:
            return found
        plain = {(issue.pointer, issue.message) for issue in self.trial(node, None)}
        return [issue for issue in found if (issue.pointer, issue.message) not in plain]

    def trial(self, node: Node, element: Element | None) -> list[Issue]:
        """All the errors in a value, under its type and any definition, without reporting them."""
        key = (id(node.value), element)
        if key in self._trials and isinstance(node.value, dict):
            return self._trials[key]
        if self._trial_depth >= MAX_TRIAL_DEPTH:
            self.gave_up = node
            return []
        # A resource that refers back to itself conforms unless something else is wrong with it.
        self._trials[key] = []
        outer = self.issues, self.errors
        self.issues = []
        self._trial_depth += 1
        try:
            self.visit(self, node, (element,) if element else ())
            found = self._trials[key] = [issue for issue in self.issues if issue.is_error]
        finally:
            self.issues, self.errors = outer
            self._trial_depth -= 1
        return found
