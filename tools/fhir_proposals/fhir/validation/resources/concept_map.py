"""The rules of a ConceptMap's codes."""

from collections.abc import Iterable

from fhir_proposals.fhir.lookup import choice, text
from fhir_proposals.fhir.validation.checks.bindings import is_member
from fhir_proposals.fhir.validation.checks.code_hints import same_code
from fhir_proposals.fhir.validation.nodes import Node, at, each, root_node
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import quoted


def check(run: Run, concept_map: Node) -> None:
    """Check the codes on both sides of a ConceptMap."""
    for side, path in (("source", ("element",)), ("target", ("element", "target"))):
        suffix, scope = choice(concept_map.value, side)
        scope = scope if isinstance(scope, str) else ""
        kind = text(run.definitions.defined_at(scope), "resourceType")
        if kind not in ("", "ValueSet"):
            message = f"The {side} of a ConceptMap is a ValueSet, but this names a {kind}."
            run.report("definition", at(concept_map, side + suffix), message)
        for group in each(concept_map, "group"):
            _check_codes(run, group, side, each(group, *path), scope)


def _check_codes(run: Run, group: Node, side: str, mapped: Iterable[Node], scope: str) -> None:
    url = text(group.value, side)
    system = run.catalog.terminology.system(url)
    if not system.complete or not system.is_version(text(group.value, side + "Version")):
        run.unchecked += filter(None, [url])
        return
    for node in mapped:
        code = text(node.value, "code")
        if code and not system.spelling(code):
            message = f"{url} has no code {quoted(code)}."
            run.report("code-unknown", at(node, "code"), message, same_code(code, system.displays))
        elif code and scope:
            coding = root_node({"system": url, "code": code}, "Coding", run.definitions)
            if is_member(run, coding, scope) is False:
                message = f"{quoted(code)} is not in the map's {side} value set."
                run.report("definition", at(node, "code"), message)
