"""fhirpath.js and our engine give the same result for each invariant on each example."""

import pytest

from fhir_proposals.fhir.fhirpath import Environment, compile_path
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.examples import read_examples
from tests.interop.harness.node import fhirpath_js

GUIDE = bundled()
RESOURCES = read_examples(GUIDE)
INVARIANTS = [rule for rule in GUIDE.rules.values() if rule.expression]


@pytest.fixture(scope="module")
def javascript():
    with fhirpath_js() as engine:
        yield engine


@pytest.fixture(scope="module")
def resources():
    """Each example, and each resource of an entry, since a patch is judged as one."""
    found = {}
    for example in GUIDE.examples:
        resource = found[example.path] = RESOURCES[example.path]
        for index, entry in enumerate(resource.get("entry", ())):
            if "resource" in entry:
                found[f"{example.path}, entry {index}"] = entry["resource"]
    return found


def ours(rule, resource):
    invariant, environment = compile_path(rule.expression), Environment(resource)
    subjects = compile_path(rule.subjects).evaluate(resource)
    return [invariant.values(subject, environment) for subject in subjects]


@pytest.mark.parametrize("rule", INVARIANTS, ids=lambda rule: rule.id)
def test_fhirpath_js_agrees_on_every_example(rule, resources, javascript):
    theirs = {
        name: javascript.evaluate_on_each(rule.subjects, rule.expression, resource)
        for name, resource in resources.items()
    }
    assert theirs == {name: ours(rule, resource) for name, resource in resources.items()}
    # The examples show both outcomes, and never an empty one, which validators read differently.
    assert {tuple(result) for results in theirs.values() for result in results} == {
        (True,),
        (False,),
    }
