import httpx
import pytest

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.xmlio import from_xml, to_xml
from fhir_proposals.proposal.validation import validate
from fhir_proposals.store.sandbox import Sandbox
from tests.fhir.memory.samples import bundle, entry, resource, store_of

JSON = {"Content-Type": "application/fhir+json"}
XML = {"Content-Type": "application/fhir+xml"}
PATIENT = resource("Patient/p", active=True)


def http_of(sandbox):
    return httpx.Client(base_url=sandbox.BASE_URL, transport=sandbox.transport())


@pytest.fixture
def http():
    return http_of(Sandbox(store_of(PATIENT)))


@pytest.mark.parametrize(
    "path", ["metadata", "Patient", "Patient/p/_history", "Patient/absent", "Goal?_count=0"]
)
def test_what_the_sandbox_says_is_valid_fhir(http, path):
    assert [issue for issue in validate(http.get(path).json()).issues if issue.is_error] == []


def test_a_transactions_response_is_valid_fhir_with_or_without_resources(http):
    sent = dumps(bundle(entry("POST", "Patient", PATIENT), entry("GET", "Patient/p")))
    for prefer, echoed in (("representation", [True, True]), ("minimal", [False, True])):
        answer = http.post("", content=sent, headers={**JSON, "Prefer": f"return={prefer}"}).json()
        assert validate(answer).valid
        assert ["resource" in each for each in answer["entry"]] == echoed


def test_a_write_answers_with_its_location_and_version(http):
    response = http.put("Patient/p", content=dumps(resource("Patient/p")), headers=JSON)
    assert response.headers["location"] == f"{Sandbox.BASE_URL}/Patient/p/_history/2"
    assert response.headers["etag"] == 'W/"2"'


@pytest.mark.parametrize(
    ("query", "accept", "form"),
    [
        ("", "*/*", "json"),
        ("?_format=xml", "application/fhir+json", "xml"),
        ("?_format=application/fhir+xml", "", "xml"),
        ("", "application/fhir+json;q=0.5, application/fhir+xml", "xml"),
        ("", "*/*, application/xml", "xml"),
    ],
)
def test_the_format_of_an_answer_is_negotiated(http, query, accept, form):
    response = http.get(f"Patient/p{query}", headers={"Accept": accept})
    assert response.headers["content-type"].startswith(f"application/fhir+{form}")


def test_xml_goes_in_and_comes_out_with_its_decimals(http):
    text = '<Observation xmlns="http://hl7.org/fhir"><valueQuantity><value value="1.50"/>'
    response = http.post(
        "Observation", content=f"{text}</valueQuantity></Observation>", headers=XML
    )
    assert str(from_xml(response.content)["valueQuantity"]["value"]) == "1.50"


def test_xml_that_would_lose_an_element_is_not_stored(http):
    text = to_xml(PATIENT).replace("<active", "<actve")
    assert http.put("Patient/p", content=text, headers=XML).status_code == 400


def test_a_write_that_xml_cannot_hold_still_reports_its_success(http):
    odd = dumps(resource("Patient", unknown=1))
    response = http.post("Patient?_format=xml", content=odd, headers=JSON)
    assert (response.status_code, response.json()["unknown"]) == (201, 1)


def test_a_search_may_be_posted_and_may_name_the_sandbox_in_a_reference():
    http = http_of(Sandbox(store_of(resource("Goal/g", subject={"reference": "Patient/p"}))))
    found = http.post("Goal/_search", data={"subject": f"{Sandbox.BASE_URL}/Patient/p"})
    assert found.json()["total"] == 1


@pytest.mark.parametrize(
    ("method", "path", "content", "headers", "status", "words"),
    [
        ("POST", "Patient", "{", JSON, 400, "cannot be read"),
        ("POST", "Patient", "[" * 100_000, JSON, 400, "cannot be read"),
        ("POST", "Patient", "", JSON, 400, "cannot be read"),
        ("POST", "Patient", dumps(PATIENT), {"Content-Type": "text/plain"}, 415, "Content-Type"),
        ("PATCH", "Patient/p", "{", {"Content-Type": "application/json-patch+json"}, 400, "read"),
        ("POST", "", dumps(PATIENT), JSON, 400, "transaction or batch"),
        ("GET", "", "", {}, 400, "metadata"),
        ("GET", "Patient/p/$everything", "", {}, 404, "only operation"),
        ("GET", "Patient/p", "", {"Accept": "text/csv"}, 406, "fhir+json"),
        ("GET", "Patient?nmae=x", "", {}, 400, "It supports"),
        ("GET", "http://localhost/Patient", "", {}, 404, "base URL is http://localhost/fhir"),
        ("OPTIONS", "Patient", "", {}, 405, "OPTIONS"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_an_outcome_with_the_cause(
    http, method, path, content, headers, status, words
):
    response = http.request(method, path, content=content, headers=headers)
    assert (response.status_code, response.json()["resourceType"]) == (status, "OperationOutcome")
    assert words in response.text


def test_artifacts_can_be_found_and_cannot_be_changed():
    http = http_of(Sandbox(artifacts=[resource("ValueSet/v", url="http://guide.test/v")]))
    assert http.delete("ValueSet/v").status_code == 405
    assert http.get("ValueSet?url=http://guide.test/v").json()["total"] == 1


def test_a_sandbox_that_validates_writes_judges_a_patch_by_its_result():
    http = http_of(Sandbox(store_of(PATIENT), validate_writes=True))
    headers = {"Content-Type": "application/json-patch+json"}
    for gender, status in (("robot", 422), ("other", 200)):
        patch = dumps([{"op": "add", "path": "/gender", "value": gender}])
        assert http.patch("Patient/p", content=patch, headers=headers).status_code == status


@pytest.mark.parametrize("url", ["http://localhost/", "http://localhost/fhir"])
def test_whoever_opens_the_address_is_pointed_to_validate_and_not_to_a_transaction(http, url):
    page, refusal = http.get(url, headers={"Accept": "text/html,*/*;q=0.8"}), http.get(url)
    assert page.headers["content-type"].startswith("text/html")
    assert "Bundle/$validate" in page.text
    assert "Bundle/$validate" in refusal.text
    assert "transaction" not in refusal.text
