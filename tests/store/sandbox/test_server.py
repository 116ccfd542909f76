import http.client
import queue
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from fhirpy import SyncFHIRClient
from fhirpy.base.exceptions import OperationOutcome, ResourceNotFound

from fhir_proposals.fhir.limits import MAX_BYTES
from fhir_proposals.guide import bundled
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Conflict, Rejected, Unavailable
from fhir_proposals.store.sandbox import Sandbox, running, server
from tests.conftest import EXAMPLES
from tests.fhir.memory.samples import resource
from tests.store.test_terminology import LOINC, answer


@pytest.fixture(scope="module")
def base():
    with running(Sandbox()) as base_url:
        yield base_url


def test_a_client_that_we_did_not_write_can_store_search_page_and_validate(base):
    fhirpy = SyncFHIRClient(base)
    for given in "abc":
        fhirpy.resource("Patient", name=[{"family": "Fhirpy", "given": [given]}]).save()
    found = fhirpy.resources("Patient").search(family="fhirpy").sort("-given").limit(2)
    patients = found.fetch_all()
    assert ([p["name"][0]["given"] for p in patients], found.count()) == ([["c"], ["b"], ["a"]], 3)

    patients[0]["gender"] = "other"
    patients[0].save()
    assert patients[0].to_reference().to_resource()["meta"]["versionId"] == "2"
    assert patients[0].is_valid()
    with pytest.raises(OperationOutcome, match="robot"):
        fhirpy.resource("Patient", gender="robot").is_valid(raise_exception=True)
    patients[0].delete()
    with pytest.raises(ResourceNotFound):
        patients[0].refresh()


def test_of_racing_updates_of_one_version_exactly_one_wins(base):
    def update(number):
        try:
            return client.update(resource("Basic/race", code={"text": str(number)}), version="1")
        except Conflict:
            return None

    with FhirClient(base) as client, ThreadPoolExecutor(8) as pool:
        client.update(resource("Basic/race"))
        assert sum(map(bool, pool.map(update, range(16)))) == 1


def test_a_body_past_the_limit_is_refused_before_it_is_sent(base):
    connection = http.client.HTTPConnection("127.0.0.1", httpx.URL(base).port, timeout=10)
    connection.request("POST", "/fhir/Patient", headers={"Content-Length": str(MAX_BYTES + 1)})
    response = connection.getresponse()
    assert (response.status, b"64 MB" in response.read()) == (413, True)
    connection.close()


def test_a_body_of_unstated_length_is_refused_at_the_limit(base, monkeypatch):
    monkeypatch.setattr(server, "MAX_BYTES", 10)
    response = httpx.post(f"{base}/Patient", content=iter([b" " * 11]), trust_env=False)
    assert response.status_code == 413


def test_a_body_that_never_comes_is_given_up_on(base, monkeypatch):
    monkeypatch.setattr(server, "BODY_TIMEOUT", 0.01)
    connection = http.client.HTTPConnection("127.0.0.1", httpx.URL(base).port, timeout=10)
    connection.request("POST", "/fhir/Patient", headers={"Content-Length": "5"})
    assert connection.getresponse().status == 408
    connection.close()


def subscription(criteria="Goal?subject=Patient/p", **channel):
    channel = {"type": "rest-hook", "endpoint": "http://127.0.0.1:1/", **channel}
    return resource("Subscription", status="requested", criteria=criteria, channel=channel)


def test_a_subscription_becomes_active_and_hears_of_a_matching_write():
    heard, client = queue.Queue(), Sandbox().client()
    listener = SimpleNamespace(respond=lambda request: heard.put(request) or httpx.Response(200))
    with running(listener) as hook:
        ended = {**subscription(endpoint=f"{hook}/ended"), "end": "2001-01-01T00:00:00Z"}
        client.create(ended)
        for name in ("other", "p"):
            channel = {"endpoint": f"{hook}/{name}", "header": ["X-Key: k"]}
            wanted = subscription(f"Goal?subject=Patient/{name}", **channel)
            made = client.create({**wanted, "end": "2999-01-01T00:00:00Z"})
        assert client.read(made.reference)["status"] == "active"
        client.create(resource("Goal", subject={"reference": "Patient/p"}))
        notice = heard.get(timeout=10)
    assert (notice.url.path, notice.headers["x-key"], notice.content) == ("/fhir/p", "k", b"")
    assert heard.empty()


@pytest.mark.parametrize(
    "refused",
    [
        subscription(endpoint="http://hook.invalid/"),
        subscription(endpoint="http://127.0.0.1@hook.invalid/"),
        subscription(type="email"),
        subscription(payload="application/fhir+json"),
        subscription(header=["A: b\r\nC: d"]),
        subscription("Goal?nothing=1"),
    ],
)
def test_a_subscription_that_cannot_be_honoured_is_not_stored(refused):
    sandbox = Sandbox()
    with pytest.raises(Rejected):
        sandbox.client().create(refused)
    assert sandbox.store.resources() == []


def test_serve_names_a_port_that_is_taken_and_a_chart_that_is_missing(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1])
    assert (result.exit_code, "Cannot listen on port" in result.stderr) == (2, True)
    result = run("serve", "--chart", tmp_path / "typo")
    assert (result.exit_code, "typo does not exist" in result.stderr) == (2, True)


@pytest.mark.slow
def test_serve_checks_codes_against_the_terminology_server_that_it_is_given():
    def terminology(request):
        url = request.url.copy_with(path=request.url.path.replace("/fhir", "/tx"))
        return answer(httpx.Request(request.method, url, content=request.content))

    def faults(base, code, display):
        coding = {"system": LOINC, "code": code, "display": display}
        outcome = FhirClient(base).validate(resource("Basic", code={"coding": [coding]}))
        return {c["code"] for i in outcome["issue"] for c in i["details"].get("coding", ())}

    command = [sys.executable, "-m", "fhir_proposals", "serve", "--port", "0", "--tx"]
    with ExitStack() as tx_is_up:
        tx = tx_is_up.enter_context(running(SimpleNamespace(respond=terminology)))
        with subprocess.Popen([*command, tx], stdout=subprocess.PIPE, text=True) as process:
            try:
                base = process.stdout.readline().strip()
                usual = faults(base, "2823-3", "Potassium")
                assert "terminology-unchecked" not in usual
                assert faults(base, "2823-3", "Sodium") - usual == {"code-display"}
                assert faults(base, "0000-0", "Potassium") - usual == {"code-unknown"}
                tx_is_up.close()
                with pytest.raises(Unavailable) as down:
                    faults(base, "2951-2", "Sodium")
                assert down.value.status == 502
            finally:
                process.terminate()


@pytest.mark.slow
def test_serve_offers_the_chart_and_the_guide_and_ends_quietly_on_ctrl_c():
    command = [sys.executable, "-m", "fhir_proposals", "serve", "--port", "0"]
    with subprocess.Popen(
        [*command, "--chart", EXAMPLES / "chart"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            with FhirClient(process.stdout.readline()) as client:
                assert len(client.history("MedicationRequest/lisinopril")) > 1
                url = bundled().url("ChangeProposalBundle")
                assert "differential" in client.search(f"StructureDefinition?url={url}")[0]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
        assert process.stderr.read().count("\n") == 1
