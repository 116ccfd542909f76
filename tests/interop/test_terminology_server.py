"""`--tx` and a policy's `terminology` against a real server."""

import httpx
import pytest

from fhir_proposals.fhir.validation import Coding
from fhir_proposals.store.terminology import RemoteTerminology
from tests.proposal.clinic import new, order, planned, post

GENDER = "http://hl7.org/fhir/administrative-gender"


@pytest.mark.parametrize(
    ("coding", "valid", "display_ok"),
    [
        (Coding(GENDER, "male", display="Male"), True, True),
        (Coding(GENDER, "male", display="Female"), True, False),
        (Coding(GENDER, "mal"), False, True),
        (Coding("http://loinc.org", "2823-3"), None, True),
    ],
)
def test_hapi_s_answers_are_understood(hapi, coding, valid, display_ok):
    verdict = RemoteTerminology(hapi).validate_code(coding, None)
    assert (verdict.valid, verdict.display_ok) == (valid, display_ok)


@pytest.mark.parametrize(("unit", "status"), [("mg", 0), ("mgg", 1)])
def test_a_unit_is_judged_by_the_server(hapi, run, unit, status):
    resource = (
        '{"resourceType": "Observation", "status": "final", "code": {"text": "Dose"}, '
        f'"valueQuantity": {{"value": 1, "system": "http://unitsofmeasure.org", '
        f'"code": "{unit}"}}}}'
    )
    result = run("validate", "-", "--tx", hapi, input=resource)
    assert result.exit_code == status
    assert "not checked" not in result.stdout


@pytest.mark.parametrize(
    ("display", "label", "rule"),
    [
        ("Metformin", "Metformin", "code-display"),
        ("Methotrexate", "Metformin", "code-name-differs"),
        ("Methotrexate", "Methotrexate", "code-name"),
    ],
)
def test_a_policy_has_hapi_name_a_drugs_code(hapi, display, label, rule):
    formulary = {
        "resourceType": "CodeSystem",
        "id": "formulary",
        "url": "https://clinic.test/formulary",
        "status": "active",
        "content": "complete",
        "concept": [{"code": "mtx", "display": "Methotrexate"}],
    }
    httpx.put(f"{hapi}/CodeSystem/formulary", json=formulary, timeout=60).raise_for_status()
    coding = {"system": formulary["url"], "code": "mtx", "display": display}
    result = planned(
        post(new(order(medicationCodeableConcept={"coding": [coding], "text": label}))),
        policy=f"extends: starter\nterminology: {hapi}",
        terminology=RemoteTerminology(hapi),
    )
    [found] = [issue for issue in result.all_issues if issue.rule == rule]
    assert "Methotrexate" in found.message + found.hint
    assert result.ok is (rule != "code-display")
