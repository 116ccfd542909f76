import httpx
import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.store.errors import Forbidden
from fhir_proposals.store.sandbox import Identity, Sandbox, load_tokens
from tests.fhir.memory.samples import resource, store_of

TOKENS = {
    "for-p": Identity("Practitioner/ann", ("patient/*.cruds", "user/Flag.rs"), "Patient/p"),
    "all": Identity("Practitioner/bob"),
}


def about(reference, patient, **more):
    return resource(reference, subject={"reference": f"Patient/{patient}"}, **more)


@pytest.fixture
def sandbox():
    store = store_of(
        *map(resource, ("Patient/p", "Patient/q", "Practitioner/ann")),
        about("Goal/mine", "p", expressedBy={"reference": "Patient/q"}),
        about("Goal/other", "q", identifier=[{"value": "x"}]),
        about("Flag/other", "q"),
    )
    return Sandbox(store, tokens=TOKENS)


def ids(resources):
    return [each["id"] for each in resources]


def test_a_patient_scope_reaches_that_patient_and_what_is_about_nobody(sandbox):
    client = sandbox.client("for-p")
    assert all(client.read_many(["Patient/p", "Goal/mine", "Practitioner/ann"]).values())
    assert ids(client.search("Goal")) == ids(client.history("Goal")) == ["mine"]
    assert ids(client.search("Patient?_revinclude=Goal:subject")) == ["p", "mine"]
    assert ids(client.search("Flag")) == ["other"]


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.read("Patient/q"),
        lambda client: client.read("Goal/other/_history/1"),
        lambda client: client.create(about("Goal", "q")),
        lambda client: client.create(resource("Patient")),
        lambda client: client.update(about("Goal/other", "p")),
        lambda client: client.update(about("Goal/mine", "q")),
        lambda client: client.update(about("Flag/other", "q", status="inactive")),
        lambda client: client.delete("Goal/other"),
    ],
)
def test_a_patient_scope_does_not_reach_another_patient(sandbox, call):
    with pytest.raises(Forbidden):
        call(sandbox.client("for-p"))


def test_a_conditional_create_does_not_reveal_another_patient_s_record(sandbox):
    assert sandbox.client("for-p").create(about("Goal", "p"), if_none_exist="identifier=x").created


def test_a_patient_scope_needs_its_patient(tmp_path):
    (file := tmp_path / "tokens.yaml").write_text("t: {identity: Device/d, scopes: patient/*.rs}")
    with pytest.raises(CannotRun, match=r"tokens\.yaml:1: .* needs a patient"):
        load_tokens(file)
    file.write_text("t: {identity: Device/d, scopes: patient/*.rs, patient: Patient/p}")
    assert load_tokens(file)["t"].patient == "Patient/p"


def test_a_token_can_be_introspected_at_the_discovered_endpoint(sandbox):
    http = httpx.Client(transport=sandbox.transport())
    found = http.get(f"{Sandbox.BASE_URL}/.well-known/smart-configuration").json()

    def ask(token, caller="all"):
        headers = {"Authorization": f"Bearer {caller}"}
        return http.post(found["introspection_endpoint"], data={"token": token}, headers=headers)

    assert ask("for-p").json() == {
        "active": True,
        "scope": "patient/*.cruds user/Flag.rs",
        "sub": "Practitioner/ann",
        "fhirUser": f"{Sandbox.BASE_URL}/Practitioner/ann",
        "patient": "p",
    }
    assert ask("unknown").json() == {"active": False}
    assert ask("for-p", caller="unknown").status_code == 401
