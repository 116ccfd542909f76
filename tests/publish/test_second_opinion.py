from dataclasses import replace

import pytest

from fhir_proposals.guide import bundled, load
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.publish.second_opinion import disagreements, model_errors

GUIDE = bundled()


def test_fhirpathpy_agrees_on_every_invariant_of_every_example():
    assert disagreements(GUIDE, read_examples(GUIDE)) == []


@pytest.mark.parametrize(
    ("rule", "expression", "says"),
    [
        ("cp-pin", "method.hasValue()", "at Bundle.entry[0].request we give [True]"),
        ("cpp-type", "id = 'x'", "we give [], and fhirpathpy gives []"),
    ],
)
def test_an_invariant_that_is_not_portable_or_gives_no_verdict_is_reported(rule, expression, says):
    guide = replace(GUIDE, rules={rule: GUIDE.rules[rule]._replace(expression=expression)})
    [found] = disagreements(guide, {"copilot": read_examples(GUIDE)["proposals/copilot-edit.json"]})
    assert found.startswith(f"copilot: {rule}: ")
    assert says in found


def test_fhir_resources_accepts_what_we_generate_and_would_notice_a_fault():
    guide = load()
    faulty = {**guide.resources[-1], "packageID": "x"}
    [error] = model_errors(replace(guide, resources=(*guide.resources, faulty)))
    assert "packageID" in error
