"""A hint for a wrong code never proposes one that means something else."""

import pytest

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.validation import Validator
from fhir_proposals.fhir.validation.checks.code_hints import same_code
from tests.fhir.validation.scenarios.making import DEFINED, element, observation, profile, quantity

WEIGHT = {"strength": "required", "valueSet": "http://hl7.org/fhir/ValueSet/ucum-bodyweight"}
WEIGHED = profile("weighed", element("Observation.value[x]", binding=WEIGHT))


@pytest.mark.parametrize(
    ("wrong", "code"),
    [
        ("femail", "female"),
        ("Final", "final"),
        ("entered_in_error", "entered-in-error"),
        ("inProgress", "in-progress"),
        ("canceled", "cancelled"),
        ("actvie", "active"),
    ],
)
def test_the_same_word_is_proposed(wrong, code):
    assert same_code(wrong, [code, "other"]) == f'Did you mean "{code}"?'


@pytest.mark.parametrize(
    ("wrong", "code"),
    [
        ("inactive", "active"),
        ("atypical", "typical"),
        ("female", "male"),
        ("hypotension", "hypertension"),
        ("adduction", "abduction"),
        ("stage-ii", "stage-iii"),
        ("grade", "grade3"),
        ("8480-6", "8480-7"),
        ("L/min", "/min"),
        ("<=", "<"),
    ],
)
def test_a_similar_word_is_not(wrong, code):
    assert same_code(wrong, [code]) == ""


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("mg", 'Convert the value to "[lb_av]", "g" or "kg".'),
        ("kg/m2", "None of its units measures the same thing, so check what was measured."),
        ("lbs", 'Did you mean "[lb_av]"?'),
    ],
)
def test_a_unit_is_converted_or_respelt_and_never_swapped(code, hint):
    validator = Validator(core().extended([DEFINED[WEIGHED]]))
    issues = validator.validate(observation(valueQuantity=quantity(1, code)), [WEIGHED])
    assert [issue.hint for issue in issues if issue.is_error] == [hint]
