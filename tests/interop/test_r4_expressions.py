"""Every expression in R4 itself, on R4's examples, with fhirpathpy as a second opinion."""

from collections import defaultdict

import fhirpathpy
import pytest
from fhirpathpy.models import models

from fhir_proposals.fhir.definitions import CORE_BASE, core
from fhir_proposals.fhir.fhirpath import Environment, FhirPathError, Hooks, compile_path, evaluate
from fhir_proposals.fhir.jsonio import loads

HOOKS = Hooks(
    resolve=lambda reference, node: {"resourceType": reference.partition("/")[0]},
    html_checks=lambda xhtml: True,
)


@pytest.fixture(scope="module")
def examples(official_examples):
    """Up to eight small examples of each type."""
    by_type = defaultdict(list)
    for path in sorted(official_examples.glob("[A-Z]*.json")):
        if path.stat().st_size < 30_000:
            by_type[path.name.partition("-")[0]].append(path)
    return [loads(path.read_bytes()) for paths in by_type.values() for path in paths[:8]]


def invariants():
    """The element that each invariant is on, and its expression."""
    for url in core().urls("StructureDefinition"):
        if found := core().type(url.removeprefix(CORE_BASE)):
            for element in core().structure(found.name)["snapshot"]["element"]:
                for constraint in element.get("constraint", ()):
                    if constraint["key"] != "ele-1" and "expression" in constraint:
                        yield element["path"].removesuffix("[x]"), constraint["expression"]


def test_every_core_invariant_runs_and_agrees_between_its_two_compiled_forms(examples):
    by_element = defaultdict(list)
    for element, expression in invariants():
        by_element[element].append(compile_path(expression, lenient=True))
    assert len({path.text for paths in by_element.values() for path in paths}) > 180
    runs = 0
    for resource in examples:
        for node in evaluate("$this.combine(descendants())", resource):
            env = Environment(resource, hooks=HOOKS)
            for path in {*by_element[node.type], *by_element[node.element]}:
                truth = path.truth(node, env)
                assert path.values(node, env) == ([] if truth is None else [truth]), path.text
                runs += 1
    assert runs > 9000


def search_expressions(resource_type):
    parameters = core().search_parameters(resource_type).values()
    return [each["expression"] for each in parameters if "expression" in each]


def test_every_search_parameter_passes_the_static_check():
    refused = set()
    for name in core().resource_types:
        for expression in search_expressions(name):
            try:
                compile_path(expression, lenient=True).check(name)
            except FhirPathError as error:
                refused.add(str(error))
    assert refused == set()


def test_every_search_parameter_runs_and_the_plain_ones_match_fhirpathpy(examples):
    compared = 0
    theirs = {}
    for resource in examples:
        name = resource["resourceType"]
        for expression in search_expressions(name):
            compile_path(expression, lenient=True).values(resource, Environment(hooks=HOOKS))
            for part in (each.strip() for each in expression.split(" | ")):
                # fhirpathpy lacks two functions, and lists a primitive's extensions as an item.
                if not part.startswith(f"{name}.") or "resolve" in part or "hasExt" in part:
                    continue
                nodes = compile_path(part, lenient=True).evaluate(resource)
                if not any(node.extra for node in nodes):
                    theirs[part] = theirs.get(part) or fhirpathpy.compile(part, models["r4"])
                    assert [node.value for node in nodes] == theirs[part](resource), part
                    compared += 1
    assert compared > 4000
