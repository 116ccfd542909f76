import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import httpx
import pytest

from fhir_proposals.conformance.running import PATIENCE
from fhir_proposals.conformance.store import CRITERIA, check_store
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Identity, Sandbox, running
from tests.fhir.memory.samples import resource, store_of
from tests.store.faulty import FaultyServer
from tests.store.habits import VENDORS, Habits

FAULTS = {
    "ignores_put_pins": "pin-put pin-race lifecycle",
    "ignores_patch_pins": "pin-json-patch pin-fhirpath-patch",
    "ignores_delete_pins": "pin-delete",
    "is_not_atomic": "atomic lifecycle",
    "rounds_decimals": "bundle-kept decimals json-patch fhirpath-patch",
    "strips_versions": "bundle-kept versioned-references",
    "ignores_fhirpath_patch": "pin-fhirpath-patch rewrite-fhirpath-patch fhirpath-patch",
    "leaves_placeholders_in_patches": "rewrite-json-patch rewrite-fhirpath-patch",
    "leaves_placeholders": "rewrite forward-references rewrite-json-patch "
    "rewrite-fhirpath-patch lifecycle",
    "ignores_conditions": "conditional-create",
    "ignores_search_parameters": "searches",
    "caches_searches": "search-catches-up fresh-search",
    "refuses_bundles": "bundle-kept",
    "refuses_proposals": "proposal-kept bundle-kept lifecycle",
    "runs_stored_bundles": "not-executed",
    "keeps_no_history": "history",
    "lacks_json_patch": "",
}


def with_bystanders():
    return Sandbox(store_of(*(resource(f"{name}/theirs") for name in ("Basic", "Task", "Patient"))))


def failed(report):
    return [check.id for check in report.checks if check.status == "fail"]


def test_the_sandbox_passes_and_only_what_needs_a_second_token_is_left_to_attest():
    report = check_store(Sandbox().client(), strict=True)
    assert {check.status for check in report.checks} == {"pass"}
    assert (report.passed, report.not_proved) == (True, ())
    assert {each.id for each in report.attestations} == {
        "audit-5",
        "store-11",
        "store-12",
        "store-13",
        "store-14",
    }


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_fails_its_own_checks_and_other_records_are_untouched(fault):
    sandbox = with_bystanders()
    before = sandbox.store.resources()
    assert failed(check_store(FaultyServer(fault, sandbox).client())) == FAULTS[fault].split()
    assert sandbox.store.resources() == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("vendor", "weaknesses", "words"),
    [
        ("google", "fresh-search", "each approval waits"),
        ("healthlake", "fresh-search", "each approval waits"),
        ("firely", "bundle-kept large-transaction", "has to be split"),
        ("medplum", "", "applied exactly once"),
        ("helios", "audit-events", "kept on each review's Task"),
        ("aidbox", "forward-references", "in a circle"),
    ],
)
def test_a_server_on_which_the_lifecycle_works_passes_and_is_told_its_limits(
    vendor, weaknesses, words
):
    server = Habits(*VENDORS[vendor], sandbox=with_bystanders())
    before = server.store.resources()
    report = check_store(server.client())
    assert (report.passed, failed(report)) == (True, weaknesses.split())
    assert words in report.text().splitlines()[-1]
    assert server.store.resources() == before


def test_a_server_that_takes_only_single_writes_is_pointed_to_separate_records():
    report = check_store(Habits("single_writes").client())
    assert not report.passed
    assert "Separate records" in report.text().splitlines()[-1]


def test_records_that_cannot_be_deleted_fail_the_run_and_are_named_only_on_the_terminal():
    report = check_store(FaultyServer("refuses_deletes").client())
    assert (report.passed, failed(report)[-1]) == (False, "cleanup")
    assert "Basic/" in report.text()
    assert "Basic/" not in report.json()


def test_a_server_that_stops_answering_fails_every_check_within_a_few_time_outs():
    requests = []

    def hang(request):
        requests.append(request)
        raise httpx.ReadTimeout("late")

    report = check_store(
        FhirClient(Sandbox.BASE_URL, transport=httpx.MockTransport(hang), retries=0)
    )
    assert failed(report) == [criterion.id for criterion in CRITERIA]
    assert len(requests) <= 2 * PATIENCE


def test_the_command_needs_the_confirmation_and_a_token_that_works(run):
    sandbox = Sandbox(tokens={"right": Identity("Practitioner/a")})
    with running(sandbox) as base:
        unconfirmed = run("conform", "store", "--server", base, env={"FHIR_TOKEN": "right"})
        refused = run("conform", "store", "--server", base, "--confirm-synthetic")
    assert (unconfirmed.exit_code, "--confirm-synthetic" in unconfirmed.stderr) == (2, True)
    assert (refused.exit_code, "token" in refused.stderr) == (2, True)
    assert sandbox.client("right").history() == []


@pytest.mark.slow
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_cleans_up_even_the_write_that_was_under_way(interruption):
    sandbox, stalled, released = with_bystanders(), threading.Event(), threading.Event()
    before = sandbox.store.resources()

    def respond(request):
        response = sandbox.respond(request)
        if request.method == "POST" and request.url.path.endswith("Provenance"):
            stalled.set()
            released.wait(60)
        return response

    with running(SimpleNamespace(respond=respond)) as base:
        arguments = ["conform", "store", "--server", base, "--confirm-synthetic"]
        with subprocess.Popen([sys.executable, "-m", "fhir_proposals", *arguments]) as process:
            assert stalled.wait(60)
            process.send_signal(interruption)
            assert process.wait(60) != 0
        released.set()
    assert sandbox.store.resources() == before
