"""Each scenario draws exactly its errors, each once, from a new validator and from a warm one."""

import pytest

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import clone, same
from fhir_proposals.fhir.validation import Validator
from tests.fhir.validation.scenarios import SCENARIOS
from tests.fhir.validation.scenarios.making import DEFINED

VALIDATOR = Validator(core().extended(DEFINED.values()))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.sentence)
def test_it_holds_that(scenario):
    before = clone(scenario.resource)
    issues = VALIDATOR.validate(scenario.resource, scenario.profiles)
    errors = [issue for issue in issues if issue.is_error]
    assert sorted(issue.rule for issue in errors) == scenario.errors, errors
    if scenario.warning:
        assert scenario.warning in [issue.rule for issue in issues if issue.severity == "warning"]
    assert all(issue.message and issue.hint and issue.path for issue in issues)
    assert VALIDATOR.validate(scenario.resource, scenario.profiles) == issues
    assert same(scenario.resource, before)
