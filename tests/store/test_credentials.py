import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.validation import Coding
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.environment import access_in
from fhir_proposals.store.errors import Forbidden, Unauthorized
from fhir_proposals.store.sandbox import Sandbox, running
from fhir_proposals.store.terminology import RemoteTerminology
from tests.conftest import EXAMPLES

BASE = "http://localhost/fhir"
BASIC = {"resourceType": "Basic", "code": {"text": "x"}}


class Gate:
    """A sandbox that takes one value of `Authorization`, and keeps every request's headers."""

    def __init__(self, wanted=None):
        self.wanted, self.sandbox, self.headers = wanted, Sandbox(), []

    def respond(self, request):
        self.headers.append(dict(request.headers))
        if request.headers.get("authorization") != self.wanted:
            return httpx.Response(401)
        return self.sandbox.respond(request)

    def client(self, *token, **options):
        return FhirClient(BASE, *token, transport=httpx.MockTransport(self.respond), **options)


def test_a_function_is_asked_again_after_a_401_and_the_write_happens_once():
    gate, tokens = Gate("Bearer new"), iter(["old", "new", "new"])
    client = gate.client(lambda: next(tokens))
    client.create(BASIC)
    assert len(client.search("Basic")) == 1


def test_a_token_that_stays_the_same_is_not_sent_twice():
    gate = Gate("Bearer new")
    with pytest.raises(Unauthorized, match="expired"):
        gate.client("old").create(BASIC)
    assert len(gate.headers) == 1


def test_any_httpx_auth_signs_the_request():
    assert Gate("Basic YTpi").client(auth=httpx.BasicAuth("a", "b")).create(BASIC).created


@pytest.mark.parametrize(
    "options",
    [{"token": lambda: "t"}, {"auth": httpx.BasicAuth("a", "b")}, {"headers": {"X-Key": "k"}}],
)
def test_no_kind_of_credential_travels_unencrypted(options):
    with pytest.raises(CannotRun, match="unencrypted"):
        FhirClient("http://fhir.clinic.test", **options)


@pytest.mark.parametrize(
    "options", [{"token": lambda: "a-long-secret"}, {"headers": {"X-Key": "a-long-secret"}}]
)
def test_a_server_cannot_echo_a_secret_into_a_message(options):
    issue = {"severity": "error", "diagnostics": "Bad key a-long-secret."}
    refusal = httpx.Response(403, json={"resourceType": "OperationOutcome", "issue": [issue]})
    client = FhirClient(BASE, transport=httpx.MockTransport(lambda _: refusal), **options)
    with pytest.raises(Forbidden, match="Bad key <token>"):
        client.read("Patient/1")


@pytest.mark.parametrize("headers", [{"X": "a\r\nY: b"}, {"X Y": "a"}, {"X": "é"}])
def test_a_header_stays_one_header(headers):
    with pytest.raises(CannotRun, match="Name: value"):
        FhirClient(BASE, headers=headers)


def test_a_token_of_the_wrong_type_is_named():
    with pytest.raises(TypeError, match="not bytes"):
        FhirClient(BASE, b"token")


def test_a_token_file_is_read_for_each_request(tmp_path):
    gate, file = Gate(), tmp_path / "token"
    client = gate.client(**access_in({"FHIR_TOKEN_FILE": str(file)}, "FHIR_", BASE))
    for token in ("first", "second"):
        file.write_text(f"{token}\r\n", encoding="utf-8-sig")
        gate.wanted = f"Bearer {token}"
        assert client.create(BASIC).created


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("CLIENT_ID", "FHIR_CLIENT_ID needs FHIR_CLIENT_KEY_FILE or"),
        ("CLIENT_KEY_FILE", "FHIR_CLIENT_KEY_FILE needs FHIR_CLIENT_ID"),
        ("TOKEN TOKEN_FILE", "only one of FHIR_TOKEN and FHIR_TOKEN_FILE"),
        ("CLIENT_ID CLIENT_KEY_FILE", "holds no RSA or EC private key"),
    ],
)
def test_a_half_made_setting_is_named(names, message):
    with pytest.raises(CannotRun, match=message):
        access_in({f"FHIR_{name}": __file__ for name in names.split()}, "FHIR_", BASE)


def test_a_terminology_server_takes_a_credential():
    gate = Gate("Bearer tx")
    server = RemoteTerminology(BASE, "tx", transport=httpx.MockTransport(gate.respond))
    assert server.validate_code(Coding("http://loinc.org", "1-8"), None)[0] is None


def test_each_server_gets_only_its_own_token_and_headers(run):
    store, terminology = Gate("Bearer chart"), Gate("Bearer tx")
    env = {"FHIR_TOKEN": "chart", "FHIR_HEADERS": "X-Key: k", "FHIR_TX_TOKEN": "tx"}
    with running(store) as url, running(terminology) as tx:
        assert run("queue", "--server", url, "--header", "X-Tenant: a", env=env).exit_code == 0
        run("validate", EXAMPLES / "proposals/dose-titration.json", "--tx", tx, env=env)
    sent = [
        {(h["authorization"], h.get("x-key"), h.get("x-tenant")) for h in gate.headers}
        for gate in (store, terminology)
    ]
    assert sent == [{("Bearer chart", "k", "a")}, {("Bearer tx", None, None)}]


def test_clients_that_share_a_file_never_spend_the_same_refresh_token(tmp_path):
    spent = []

    class Rotating:
        def respond(self, request):
            spent.append(used := httpx.QueryParams(request.content.decode())["refresh_token"])
            time.sleep(0.1)
            granted = {"access_token": "a", "token_type": "Bearer", "refresh_token": f"{used}+"}
            return httpx.Response(200, json=granted)

    (file := tmp_path / "refresh").write_text("r")
    with running(Rotating()) as url, ThreadPoolExecutor(3) as pool:
        given = {"CLIENT_ID": "desk", "REFRESH_TOKEN_FILE": str(file), "TOKEN_URL": url}
        clients = [Gate("Bearer a").client(access_in(given, "", BASE)["token"]) for _ in range(3)]
        list(pool.map(lambda client: client.create(BASIC), clients))
    assert (spent, file.read_text()) == (["r", "r+", "r++"], "r+++\n")
