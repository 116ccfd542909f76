import pytest

from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.fhir.xmlio import from_xml, to_xml
from fhir_proposals.guide import bundled
from fhir_proposals.store.errors import Unavailable
from fhir_proposals.store.sandbox import Sandbox, open_sandbox
from tests.conftest import EXAMPLES
from tests.fhir.memory.samples import add, resource, store_of
from tests.store.sandbox.test_rest import JSON, XML, http_of

PATIENT = resource("Patient/p")
PROFILE = bundled().url("ChangeProposalBundle")


@pytest.fixture(scope="module")
def http():
    return http_of(Sandbox(store_of(resource("Patient/stored", gender="robot"))))


def example(path):
    return loads((EXAMPLES / path).read_bytes())


def wrapped(content, **values):
    others = [{"name": name, "valueUri": value} for name, value in values.items()]
    return resource("Parameters", parameter=[*others, {"name": "resource", "resource": content}])


def errors(response):
    assert response.status_code == 200, response.text
    outcome = from_xml(response.content) if response.text.startswith("<") else response.json()
    return [issue for issue in outcome["issue"] if issue["severity"] == "error"]


def rules(response):
    return [issue["details"]["coding"][0]["code"] for issue in errors(response)]


@pytest.mark.parametrize(("write", "headers"), [(dumps, JSON), (to_xml, XML)])
@pytest.mark.parametrize(
    ("path", "broken"), [("proposals/dose-titration.json", []), ("invalid/cp-pin.json", ["cp-pin"])]
)
def test_every_form_of_the_call_gives_the_same_verdict(http, write, headers, path, broken):
    proposal = example(path)
    for url, body in (
        ("Bundle/$validate", proposal),
        ("$validate", proposal),
        (f"Bundle/%24validate?profile={PROFILE}", proposal),
        ("Bundle/$validate", wrapped(proposal, profile=PROFILE)),
    ):
        response = http.post(url, content=write(body), headers=headers)
        assert response.headers["content-type"].startswith(headers["Content-Type"])
        assert rules(response) == broken


def test_the_profile_core_leaves_out_the_guide(http):
    body = dumps(wrapped(example("invalid/cp-pin.json"), profile="core"))
    assert rules(http.post("Bundle/$validate", content=body, headers=JSON)) == []


def test_an_issue_has_the_resources_path_and_the_bodys_line(http):
    body = dumps(wrapped({**PATIENT, "gender": "robot"}), indent=2)
    (issue,) = errors(http.post("Patient/$validate", content=body, headers=JSON))
    assert issue["expression"] == ["Patient.gender"]
    assert "robot" in body.splitlines()[issue["extension"][0]["valueInteger"] - 1]


def test_a_patch_is_validated_whether_bare_or_wrapped(http):
    patch = add("Patient", "active", valueBoolean=True)
    del patch["parameter"][0]["part"][2]
    url = "Parameters/$validate?profile=ChangeProposalPatch"
    for body in (patch, wrapped(patch)):
        assert rules(http.post(url, content=dumps(body), headers=JSON)) == ["cpp-add"]


def test_a_stored_instance_can_be_validated_and_an_update_must_keep_its_id(http):
    assert len(errors(http.get("Patient/stored/$validate"))) == 1
    assert errors(http.post("Patient/stored/$validate?mode=delete")) == []
    url = "Patient/stored/$validate?mode=update"
    assert len(errors(http.post(url, content=dumps(PATIENT), headers=JSON))) == 1


def test_validating_stores_nothing(http):
    http.post("Patient/$validate?mode=create", content=dumps(PATIENT), headers=JSON)
    assert http.get("Patient").json()["total"] == 1


@pytest.mark.parametrize(
    ("url", "body", "words"),
    [
        ("Patient/$validate", "{", "cannot be read"),
        ("Patient/$validate", "", "Send a resource"),
        ("Patient/$validate", dumps(resource("Parameters")), "Send a resource"),
        ("Patient/$validate", dumps(wrapped("text")), "holds one resource"),
        ("Goal/$validate", dumps(PATIENT), "not a Goal"),
        ("Patient/$validate?profile=http://unknown.test", dumps(PATIENT), "unknown.test"),
        ("Patient/$validate?profiel=x", dumps(PATIENT), "not 'profiel'"),
        ("Patient/$validate?mode=profile", dumps(PATIENT), "needs a profile"),
        ("Patient/$validate?mode=update", dumps(PATIENT), "Type/id"),
        ("Patient/$validate?mode=x", dumps(PATIENT), "one of create"),
    ],
)
def test_a_call_that_cannot_be_judged_is_a_400_and_never_a_pass(http, url, body, words):
    response = http.post(url, content=body, headers=JSON)
    assert response.status_code == 400
    assert words in response.text


@pytest.mark.slow
def test_a_users_own_profile_is_loaded_and_declared(tmp_path):
    url = "http://clinic.test/StructureDefinition/named"
    profile = resource(
        "StructureDefinition",
        url=url,
        kind="resource",
        type="Patient",
        derivation="constraint",
        baseDefinition="http://hl7.org/fhir/StructureDefinition/Patient",
        differential={"element": [{"id": "Patient.name", "path": "Patient.name", "min": 1}]},
    )
    (tmp_path / "named.json").write_text(dumps(profile))
    http = http_of(open_sandbox(igs=[str(tmp_path / "named.json")]))
    assert errors(
        http.post(f"Patient/$validate?profile={url}", content=dumps(PATIENT), headers=JSON)
    )
    assert url in http.get("metadata").text


def test_a_terminology_server_that_is_down_is_a_bad_gateway():
    class Down:
        def validate_code(self, coding, value_set):
            raise Unavailable("The terminology server is down.")

    coded = {**PATIENT, "maritalStatus": {"coding": [{"system": "http://loinc.org", "code": "1"}]}}
    http = http_of(Sandbox(terminology=Down()))
    assert http.post("Patient/$validate", content=dumps(coded), headers=JSON).status_code == 502
