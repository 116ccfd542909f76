"""Our ways of getting a token, against an authorization server that we did not write."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from joserfc import jwk

from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Unauthorized
from fhir_proposals.store.sandbox import Sandbox, running
from fhir_proposals.store.smart import BackendServices
from tests.conftest import EXAMPLES
from tests.interop.harness import installed, process

KEYS = {"rsa": jwk.RSAKey.generate_key(2048), "ec": jwk.ECKey.generate_key("P-384")}
SERVICE = {"redirect_uris": [], "response_types": [], "grant_types": ["client_credentials"]}
CLIENTS = [
    {
        **SERVICE,
        "client_id": "sweeper",
        "token_endpoint_auth_method": "private_key_jwt",
        "jwks": {"keys": [key.as_dict(False, kid=key.thumbprint()) for key in KEYS.values()]},
    },
    {**SERVICE, "client_id": "store", "client_secret": "the-store's-secret"},
    {
        "client_id": "desk",
        "token_endpoint_auth_method": "none",
        "grant_types": ["authorization_code", "refresh_token"],
        "redirect_uris": ["http://127.0.0.1/unused"],
    },
]


class GuardedStore:
    """The sandbox, for those whose token the authorization server vouches for."""

    def __init__(self, issuer):
        self.sandbox = Sandbox(MemoryStore.from_folder(EXAMPLES / "chart"))
        self.issuer = httpx.Client(base_url=issuer, auth=("store", "the-store's-secret"))
        self.seen, self.revoked, self.revoke_at = [], set(), None

    def respond(self, request):
        if request.url.path.endswith("/smart-configuration"):
            return httpx.Response(200, json={"token_endpoint": f"{self.issuer.base_url}/token"})
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.revoke_at and self.revoke_at(request):
            self.revoked.add(token)
            self.revoke_at = None
        known = self.issuer.post("/token/introspection", data={"token": token}).json()
        if token in self.revoked or not known.get("active"):
            return httpx.Response(401)
        self.seen.append(token)
        return self.sandbox.respond(request)


@pytest.fixture(scope="module")
def provider():
    with process.running(installed.node("authorization-server.js")) as lines:
        yield lines, lines.ask(clients=CLIENTS, scopes=["system/*.cruds"], lifetime=300)["issuer"]


@pytest.fixture
def store(provider):
    guarded = GuardedStore(provider[1])
    with guarded.issuer, running(guarded) as guarded.url:
        yield guarded


@pytest.fixture
def key_file(tmp_path):
    (path := tmp_path / "key.pem").write_bytes(KEYS["rsa"].as_pem(private=True))
    return path


@pytest.mark.parametrize("kind", KEYS)
@pytest.mark.parametrize("form", ["pem", "jwk", "jwks"])
def test_a_backend_service_signs_in_with_its_key(store, tmp_path, kind, form):
    key = KEYS[kind]
    written = {
        "pem": key.as_pem(private=True).decode().replace("\n", "\r\n"),
        "jwk": json.dumps(key.as_dict(True)),
        "jwks": json.dumps({"keys": [key.as_dict(False), key.as_dict(True)]}),
    }
    (path := tmp_path / "key").write_text(written[form], encoding="utf-8-sig")
    with FhirClient(store.url, auth=BackendServices(store.url, "sweeper", path)) as client:
        assert client.read("Patient/amara")["id"] == "amara"


def test_threads_share_a_token_until_it_is_nearly_spent(store, key_file):
    now = [0.0]
    auth = BackendServices(store.url, "sweeper", key_file, clock=lambda: now[0])
    with FhirClient(store.url, auth=auth) as client, ThreadPoolExecutor(4) as pool:
        for now[0], tokens in ((0, 1), (200, 1), (260, 2)):
            list(pool.map(client.read, ["Patient/amara"] * 4))
            assert len(set(store.seen)) == tokens


def test_an_unregistered_key_is_named_as_the_cause(store, tmp_path):
    (path := tmp_path / "key").write_bytes(jwk.ECKey.generate_key("P-384").as_pem(private=True))
    client = FhirClient(store.url, auth=BackendServices(store.url, "sweeper", path))
    with client, pytest.raises(Unauthorized, match="gave no token: invalid_client"):
        client.read("Patient/amara")


def test_commands_sign_in_as_a_backend_service(run, store, key_file):
    env = {"FHIR_CLIENT_ID": "sweeper", "FHIR_CLIENT_KEY_FILE": str(key_file)}
    assert run("sweep", "--server", store.url).exit_code == 2
    assert run("sweep", "--server", store.url, env=env).exit_code == 0


def test_a_token_that_ends_during_an_approval_is_refreshed(run, provider, store, tmp_path):
    first = provider[0].ask(clientId="desk", accountId="dr-lindqvist")["token"]
    (file := tmp_path / "refresh").write_text(first)
    env = {"FHIR_CLIENT_ID": "desk", "FHIR_REFRESH_TOKEN_FILE": str(file)}

    def command(*words):
        result = run(*words, "--server", store.url, "--format", "json", env=env)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    # Each command spends the refresh token, so the next works only if the new one was kept.
    task = command("submit", EXAMPLES / "proposals/dose-titration.json")["task"]
    view = command("show", task)["view"]
    store.revoke_at = lambda r: b'"type":"transaction"' in r.content and b"lisinopril" in r.content
    command("approve", task, "--reviewer", "Practitioner/dr-lindqvist", "--view", view)

    assert store.revoked
    assert store.sandbox.store.read("MedicationRequest/lisinopril")["meta"]["versionId"] == "3"
    assert file.read_text().strip() != first
    assert file.stat().st_mode & 0o077 == 0
