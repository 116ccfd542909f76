"""Check the guide with the Python libraries that implementers will use, which we did not write."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from importlib import import_module

import fhirpathpy
from fhirpathpy.engine.nodes import ResourceNode
from fhirpathpy.models import models

from fhir_proposals.fhir.fhirpath import Environment, compile_path
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import Guide, Rule

_their_compile = cache(partial(fhirpathpy.compile, model=models["r4"]))


def disagreements(guide: Guide, examples: Mapping[str, Resource]) -> list[str]:
    """Each invariant for which fhirpathpy and our engine differ on an example, or give no verdict.

    An invariant is tried on every resource of its type, the patches inside proposals included.
    """
    found = []
    for name, example in examples.items():
        for resource in _with_entries(example):
            for rule in guide.rules.values():
                if rule.expression and _is_about(rule, resource, guide):
                    found += [f"{name}: {rule.id}: {fault}" for fault in _faults(rule, resource)]
    return found


def model_errors(guide: Guide) -> list[str]:
    """What fhir.resources finds wrong with the guide's conformance resources.

    It has R4B's models and not R4's, but R4B changed none of these resources in a way that matters.
    """
    errors = []
    for resource in guide.resources:
        type_name = resource["resourceType"]
        model = getattr(import_module(f"fhir.resources.R4B.{type_name.lower()}"), type_name)
        try:
            model.model_validate(resource)
        except ValueError as error:
            errors.append(f"{type_name}/{resource['id']}: {error}")
    return errors


def _with_entries(example: Resource) -> list[Resource]:
    entries = example.get("entry", ()) if example["resourceType"] == "Bundle" else ()
    return [example, *(entry["resource"] for entry in entries if "resource" in entry)]


def _is_about(rule: Rule, resource: Resource, guide: Guide) -> bool:
    structure = guide.definitions.structure(guide.url(rule.profile)) or {}
    carriers = [context["expression"] for context in structure.get("context", ())]
    return resource["resourceType"] in (structure["type"], *carriers)


def _faults(rule: Rule, resource: Resource) -> Iterator[str]:
    environment = Environment(resource)
    invariant = compile_path(rule.expression)
    for node in compile_path(rule.subjects).evaluate(resource):
        ours = invariant.values(node, environment)
        try:
            focus = ResourceNode.create_node(node.value, rule.context)
            theirs = _their_compile(rule.expression)(focus, {"resource": resource})
        except Exception as error:  # fhirpathpy raises bare exceptions.
            theirs = [repr(error)]
        if ours != theirs or ours not in ([True], [False]):
            yield f"at {node.location} we give {ours}, and fhirpathpy gives {theirs}."
