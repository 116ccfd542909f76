import json

import httpx
import pytest

from fhir_proposals import CannotRun, validate
from fhir_proposals.store.terminology import RemoteTerminology

LOINC = "http://loinc.org"


def answer(request):
    """A server that knows one LOINC code, and fails a wrong display as it does a wrong code."""
    assert "authorization" not in request.headers
    if request.url.path != "/tx/CodeSystem/$validate-code":
        found = request.url.path == "/tx/metadata"
        return httpx.Response(200 if found else 404, json={"resourceType": "CapabilityStatement"})
    asked = {p.pop("name"): p.popitem()[1] for p in json.loads(request.content)["parameter"]}
    right = (asked["code"], asked.get("display", "Potassium")) == ("2823-3", "Potassium")
    parameters = [{"name": "result", "valueBoolean": right and asked["url"] == LOINC}]
    if asked["url"] != LOINC:
        parameters.append({"name": "x-unknown-system", "valueCanonical": asked["url"]})
    return httpx.Response(200, json={"resourceType": "Parameters", "parameter": parameters})


def rules(coding, url="http://tx.test/tx"):
    server = RemoteTerminology(url, transport=httpx.MockTransport(answer))
    resource = {"resourceType": "Basic", "code": {"coding": [coding]}}
    return [issue.rule for issue in validate(resource, terminology=server).issues]


@pytest.mark.parametrize(
    ("coding", "expected"),
    [
        ({"system": LOINC, "code": "2823-3", "display": "Potassium"}, []),
        ({"system": LOINC, "code": "2823-3", "display": "Sodium"}, ["code-display"]),
        ({"system": LOINC, "code": "0000-0", "display": "Potassium"}, ["code-unknown"]),
        ({"system": "http://clinic.test/codes", "code": "a"}, ["terminology-unchecked"]),
    ],
)
def test_a_wrong_code_a_wrong_display_and_an_unknown_system_are_told_apart(coding, expected):
    assert rules(coding) == expected


def test_a_mistyped_url_does_not_pass_for_a_server_that_knows_nothing():
    with pytest.raises(CannotRun, match="not a FHIR server"):
        rules({"system": LOINC, "code": "2823-3"}, "http://tx.test/wrong")
