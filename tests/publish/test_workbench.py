"""What the try-it page is told about a text."""

import json

import pytest

from fhir_proposals.publish.site.workbench import bundled_workbench
from tests.conftest import EXAMPLES


@pytest.fixture(scope="module")
def judge():
    workbench = bundled_workbench(EXAMPLES / "chart")
    return lambda resource: json.loads(workbench.judge(json.dumps(resource, indent=1)))


def test_one_error_comes_before_400_warnings_which_are_said_once(judge):
    unusual = {"type": {"coding": [{"system": "http://loinc.org", "code": "x"}]}, "value": "1"}
    result = judge({"resourceType": "Patient", "identifier": [unusual] * 400, "gender": "none"})
    error, warning, *_ = result["findings"]
    assert result["headline"] == "Invalid against core R4 Patient (1 error, 400 warnings)."
    assert (error["severity"], error["path"]) == ("error", "Patient.gender")
    assert (warning["count"], len(warning["places"])) == (400, 5)
    assert error["places"] == [[4405, 2]]


def test_unchecked_codes_are_named_with_a_hint_that_fits_the_page(judge):
    code = {"coding": [{"system": "http://loinc.org", "code": "2823-3"}]}
    result = judge({"resourceType": "Observation", "status": "final", "code": code})
    [note] = [each for each in result["findings"] if each["rule"] == "terminology-unchecked"]
    assert result["state"] == "valid"
    assert "http://loinc.org" in note["message"]
    assert "This page has only R4 and this guide" in note["hint"]


def test_no_hint_names_an_option(judge):
    result = judge({"resourceType": "Patient", "meta": {"profile": ["https://x.test/Unknown"]}})
    [hint] = [each["hint"] for each in result["findings"]]
    assert "--" not in hint
    assert "`fhir-proposals validate`" in hint
