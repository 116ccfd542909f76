"""The validator's entry points."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.fhirpath import FhirPathLimitError, Hooks
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.fhir.text import visible
from fhir_proposals.fhir.validation.checks import expressions
from fhir_proposals.fhir.validation.nodes import Node, each, root_node
from fhir_proposals.fhir.validation.run import (
    MAX_ERRORS,
    MAX_TRIAL_DEPTH,
    ResourceScope,
    Run,
    TooManyErrors,
)
from fhir_proposals.fhir.validation.schema.catalog import Catalog
from fhir_proposals.fhir.validation.schema.codes import Terminology, TerminologyServer
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.walk.shapes import Shapes
from fhir_proposals.fhir.validation.walk.visit import visit
from fhir_proposals.fhir.validation.wording import quoted

_MALFORMED = ("json-type", "primitive", "empty", "ele-1", "required", "unknown-element")


class Validator:
    """Checks resources against R4 and against profiles.

    Make one and keep it, since it compiles each definition at first use. Threads may share it.

    `terminology` is asked about the codes that the definitions cannot judge. Without
    `allow_example_urls`, a URL at a host such as example.org is an error.
    """

    def __init__(
        self,
        definitions: Packages = None,
        *,
        terminology: TerminologyServer | None = None,
        allow_example_urls: bool = False,
    ) -> None:
        self.definitions = open_definitions(definitions)
        self._catalog = Catalog(
            self.definitions, Terminology(self.definitions, terminology), allow_example_urls
        )
        self._visit = partial(visit, Shapes(self._catalog))

    def validate(self, resource: object, profiles: Sequence[str] = ()) -> list[Issue]:
        """Every problem in a resource, given as parsed JSON.

        It is checked against its type, the canonical URLs in `profiles`, and its `meta.profile`.
        So is each resource inside it, but for `profiles`.
        """
        profiles = profile_names(profiles) if profiles else ()
        node = self._node_of(resource)
        run = Run(self._catalog, ResourceScope(node), self._visit)
        try:
            self._visit(run, node, _fitting(run, node, profiles) if profiles else ())
        except TooManyErrors:
            run.errors = 0
            run.report("limit", node, f"Checking stopped after {MAX_ERRORS} errors.")
        except RecursionError:
            run.errors = 0
            run.report("limit", node, "This is nested too deeply to be checked.")
        except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError):
            self._blame_definitions()
            raise
        # They refer back to the run, which would keep the resource until the next collection.
        run.hooks = None
        if run.gave_up:
            message = f"References were checked against profiles only {MAX_TRIAL_DEPTH} deep."
            run.report("unchecked", run.gave_up, message)
        if run.unchecked:
            names = visible(", ".join(sorted(set(run.unchecked))))
            run.report("terminology-unchecked", node, f"Codes were not checked against: {names}.")
        return list(dict.fromkeys(run.issues))

    def hooks(self, resource: object) -> Hooks:
        """Answers to FHIRPath's `memberOf()`, `conformsTo()` and `htmlChecks()` on one resource."""
        run = Run(self._catalog, ResourceScope(self._node_of(resource)), self._visit)

        def errors_in(node: Node, element: Element) -> list[Issue]:
            try:
                return run.trial(node, element)
            except TooManyErrors:
                raise FhirPathLimitError(f"Checking stopped after {MAX_ERRORS} errors.") from None

        return expressions.hooks(run, errors_in)

    def _node_of(self, resource: object) -> Node:
        name = text(resource, "resourceType")
        known = name in self.definitions.resource_types
        return root_node(resource, name if known else "Resource", self.definitions)

    def _blame_definitions(self) -> None:
        """Raise `CannotRun` for the loaded definitions that are malformed.

        Definitions are taken on trust until something fails, since checking them all would take
        far longer than most validations do.
        """
        plain, faults = Validator(allow_example_urls=True), []
        for kind in ("StructureDefinition", "ValueSet", "CodeSystem", "Questionnaire"):
            for resource in self.definitions.loaded(kind):
                issues = (issue for issue in plain.validate(resource) if issue.rule in _MALFORMED)
                if issue := next(issues, None):
                    name = f"The {kind} {quoted(resource['url'])}"
                    faults.append(f"{name} cannot be used. At {issue.path}: {issue.message}")
        # Some malformed definitions do no harm, so the first need not be the one to blame.
        if faults:
            raise CannotRun(" ".join(faults)) from None


def profile_names(profiles: Sequence[str]) -> list[str]:
    """The `profiles` argument of a public function, which may also be one name."""
    is_several = isinstance(profiles, Iterable) and not isinstance(profiles, str | Mapping)
    names: list[Any] = list(profiles) if is_several else [profiles]
    if not all(isinstance(name, str) for name in names):
        raise TypeError("`profiles` names each one by its URL. Load the profile as `definitions`.")
    return names


def _root_of(run: Run, canonical: str) -> Element:
    profile = run.catalog.profile(canonical)
    if profile is None:
        hint = run.suggest(canonical, run.definitions.urls("StructureDefinition"), 0.9)
        hint = hint or run.definitions.where_to_get()
        raise CannotRun(f"The profile {quoted(canonical)} is not loaded. {hint}")
    return profile.root


def _fitting(run: Run, node: Node, canonicals: Sequence[str]) -> tuple[Element, ...]:
    """The roots of those of the profiles that are for this type of resource.

    Asking for another is an error, but for a profile of the first entry of a document or a message.
    """
    roots = [_root_of(run, canonical) for canonical in canonicals]
    if node.type == "Resource":
        return ()
    lineage = run.definitions.known_type(node.type).lineage
    is_led = node.type == "Bundle" and node.value.get("type") in ("document", "message")
    first = next(iter(each(node, "entry", "resource")), None) if is_led else None
    for profile in (root.profile for root in roots):
        if first and profile.type == first.type != "Bundle":
            run.first_entry = first.value
            run.first_entry_profiles.append(profile.url)
        elif profile.type not in lineage:
            message = f"{profile.url} is a profile of {profile.type}, but this is a {node.type}."
            run.report("profile-type", node, message)
    return tuple(root for root in roots if root.profile.type in lineage)
