"""`--tx` against a real server."""

import pytest

from fhir_proposals.fhir.validation import Coding
from fhir_proposals.store.terminology import RemoteTerminology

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
