"""Run FHIRPath during a validation, with the answers that only a validator can give."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fhir_proposals.fhir.fhirpath import Environment, Hooks, PathNode, compile_path
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.validation.checks.bindings import is_member
from fhir_proposals.fhir.validation.nodes import Node, node_of
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.elements import Element

Errors = Callable[[Node, Element], list[Issue]]


def environment(run: Run) -> Environment:
    """The environment that all expressions on the current resource share."""
    scope = run.scope
    if scope.environment is None:
        # The walk itself reports what is wrong as plain R4, so an invariant need not fail for it.
        run.hooks = run.hooks or hooks(run, run.breaches)
        scope.environment = Environment(scope.node.value, scope.root.value, None, run.hooks)
    return scope.environment


def hooks(run: Run, errors_in: Errors) -> Hooks:
    """The answers to `memberOf()`, `conformsTo()` and `htmlChecks()`."""
    conforms = partial(_conforms, run, errors_in)
    return Hooks(None, partial(_is_member, run), conforms, _is_sound_narrative)


def truth(run: Run, expression: str, node: Node, **variables: Any) -> bool | None:
    """Evaluate a condition that has variables of its own. Raises `FhirPathError`."""
    shared = environment(run)
    own = Environment(shared.resource, shared.root_resource, variables, shared.hooks)
    return compile_path(expression, run.definitions, lenient=True).truth(node, own)


def select(run: Run, expression: str, node: Node) -> list[Node]:
    """Evaluate a path. Raises `FhirPathError`."""
    path = compile_path(expression, run.definitions, lenient=True)
    return [node_of(found, run.definitions) for found in path.evaluate(node, environment(run))]


def _is_member(run: Run, found: PathNode, url: str) -> bool | None:
    return is_member(run, node_of(found, run.definitions), url)


def _conforms(run: Run, errors_in: Errors, found: PathNode, url: str) -> bool | None:
    node = node_of(found, run.definitions)
    profile, kind = run.catalog.profile(url), run.definitions.type(node.type)
    if profile is None:
        return None
    return bool(kind and profile.type in kind.lineage and not errors_in(node, profile.root))


def _is_sound_narrative(xhtml: str) -> bool:
    from fhir_proposals.fhir.validation.checks.xhtml import read_narrative

    return not read_narrative(xhtml).faults
