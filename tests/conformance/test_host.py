"""The host suite: what it covers, how it finds a host, and what it reports."""

import shlex
import socket
import sys
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import httpx
import jsonschema
import pytest
from click.testing import CliRunner

from fhir_proposals.cli.servers.conform import command as conform
from fhir_proposals.conformance import check_host, host_command
from fhir_proposals.conformance.coverage import HOST_ACTORS, coverage, host_shalls
from fhir_proposals.fhir.errors import CannotRun, Refused
from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.guide import bundled
from fhir_proposals.review.errors import StaleView
from fhir_proposals.review.records.task_store import check_same_server
from fhir_proposals.store.sandbox import Sandbox, running
from tests.conformance.hosting import POLICY, free_port, reference_host
from tests.conformance.test_validator import REPORT_SCHEMA, ids

GUIDE = bundled()


def test_most_of_what_a_host_shall_do_is_tested_and_not_attested():
    covered = coverage(GUIDE, actors=HOST_ACTORS)
    tested, total = host_shalls(GUIDE, covered)
    assert tested / total >= 0.85
    for name in (f"execution-{n}" for n in range(1, 10)):
        assert any(check.startswith("host/") for check in covered[name].checks)
        assert covered[name].attested == ()


def test_a_shall_counts_only_if_a_host_check_covers_it_and_nobody_has_to_attest_it():
    covered = coverage(GUIDE, actors=HOST_ACTORS)
    tested = {name: host_shalls(GUIDE, {name: covered[name]}) for name in covered}
    assert tested["safety-9"] == (2, 4)
    assert tested["view-4"] == (0, 2)
    assert tested["store-3"] == (0, 0)
    assert host_shalls(GUIDE, {"patch-1": covered["patch-1"]._replace(checks=())}) == (0, 2)


def test_an_attested_clause_that_the_guide_no_longer_has_stops_the_build():
    reworded = GUIDE.requirements["safety-9"]._replace(sentence="Data SHALL be exact.")
    with pytest.raises(Refused, match="which safety-9 does not say"):
        coverage(replace(GUIDE, requirements={**GUIDE.requirements, "safety-9": reworded}))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"host": "localhost:8000"}, "is not a base URL"),
        ({"host": "", "only": ["execute/races"]}, "Did you mean `execute/race`"),
    ],
)
def test_a_mistake_in_the_arguments_is_named(arguments, words):
    with pytest.raises(CannotRun, match=words):
        check_host(**arguments, store_port=0)


def test_the_suite_says_what_it_waits_for_and_gives_up():
    said, port = [], free_port()
    with pytest.raises(CannotRun, match=r"Gave up after 0\.1 s"):
        check_host(
            f"http://127.0.0.1:{free_port()}/fhir", store_port=port, wait=0.1, notify=said.append
        )
    assert len(said) == 1
    assert f"the Store at http://127.0.0.1:{port}/fhir" in said[0]


def test_a_server_that_does_not_use_the_suites_store_is_not_judged():
    with running(Sandbox()) as url, pytest.raises(CannotRun, match="to use the Store at"):
        check_host(url, store_port=0, wait=0.01)


def test_a_command_that_fails_or_whose_url_is_taken_is_not_waited_for():
    with pytest.raises(CannotRun, match="ended with status 3"):
        check_host(host_command("exit 3", f"http://127.0.0.1:{free_port()}/fhir"))
    with running(Sandbox()) as url, pytest.raises(CannotRun, match="already answers"):
        check_host(host_command("exit 0", url))


@pytest.mark.slow
def test_a_host_that_answers_nonsense_fails_every_check_and_crashes_nothing():
    @contextmanager
    def nonsense(store_url):
        class Host:
            def respond(self, request):
                with httpx.Client(verify=False, trust_env=False) as http:
                    http.get(f"{store_url}/metadata")
                odd = [{"name": "entry", "part": 7}, {"name": "task", "valueReference": []}, None]
                return httpx.Response(200, json={"resourceType": "Parameters", "parameter": odd})

        with running(Host()) as url:
            yield url

    report = check_host(
        nonsense, only=["operations", "submit", "plan", "decide", "execute", "failure"]
    )
    passed = {check.id for check in report.checks if check.status == "pass"}
    assert passed == set()


@pytest.mark.slow
def test_a_host_that_was_started_first_passes_again_and_again():
    port, only = free_port(), ["execute/exact", "execute/read-back", "unsafe-store/not-atomic"]
    with reference_host(f"http://127.0.0.1:{port}/fhir") as url:
        reports = [check_host(url, store_port=port, only=only) for _ in range(2)]
    for report in reports:
        assert [check.status for check in report.checks] == ["pass", "pass", "skip"]
        assert "safety-7" in ids(report.not_proved)
        assert "--command" in report.text()


@pytest.mark.slow
def test_what_a_hosts_policy_or_levels_lack_is_skipped_and_said(tmp_path):
    policy = tmp_path / "policy.yaml"
    policy.write_text(
        "version: 1\nallow:\n  - types: [MedicationRequest]\n    actions: [create, update]\n"
    )
    report = check_host(
        lambda store: reference_host(store, policy=policy),
        only=["plan/duplicates", "plan/resolved-change", "watch", "plan/patches"],
    )
    assert [check.status for check in report.checks] == ["pass", "skip", "skip", "skip"]
    assert {"drift-4", "safety-3", "drift-5"} <= ids(report.not_proved)
    assert report.verdicts["separate-records"] == "not declared"
    assert "separate-1" not in ids(report.attestations)


@pytest.mark.slow
def test_separate_records_counts_as_declared_only_by_the_host_with_a_chart_server():
    def verdict(start):
        only = ["separate-records/two-writes"]
        report = check_host(reference_host, with_chart_server=start, only=only)
        return report.verdicts["separate-records"], "separate-2" in ids(report.not_proved)

    assert verdict(reference_host) == ("pass, of the checks that were run", True)
    assert verdict(lambda store, _: reference_host(store)) == ("not declared", False)
    assert verdict(None) == ("not declared", False)


def separately(*checks, timeout=30, **host):
    """The statuses of some checks of Separate records."""
    report = check_host(
        reference_host,
        with_chart_server=partial(reference_host, **host),
        only=[f"separate-records/{check}" for check in checks],
        timeout=timeout,
    )
    return {check.status for check in report.checks}


CHANGES = ("pinned-update", "pinned-delete", "lost-update", "lost-delete")


@pytest.mark.slow
def test_a_host_that_knows_of_no_pin_may_refuse_updates_and_deletes(monkeypatch):
    assert separately(*CHANGES, chart_pins=()) == {"pass"}
    for step in ("worklist.submitting.writes_to_store", "decision.readiness.chart_obstacles"):
        monkeypatch.setattr(f"fhir_proposals.review.{step}", lambda *_: ())
    assert separately(*CHANGES, chart_pins=()) == {"skip"}


@pytest.mark.slow
@pytest.mark.parametrize(("refuse", "status"), [(check_same_server, "pass"), (None, "fail")])
def test_a_stale_view_of_a_task_about_another_chart_is_tried_again(monkeypatch, refuse, status):
    seen = {}

    def views_first(host, task):
        was = seen.get(task.reference, task.input("chart"))
        seen[task.reference] = task.input("chart")
        if was != task.input("chart"):
            raise StaleView("The Task has changed since it was shown.")
        if refuse:
            refuse(host, task)

    for module in ("records.task_store", "decision.rules", "decision.preparing"):
        monkeypatch.setattr(f"fhir_proposals.review.{module}.check_same_server", views_first)
    assert separately("other-chart") == {status}


@pytest.mark.slow
def test_a_host_may_wait_for_a_lagging_chart_server_for_longer_than_the_timeout():
    # This host sleeps for a twentieth of the lag, which is 1.5 s.
    assert separately("one-write", timeout=1, chart_lag=30) == {"pass"}


@pytest.mark.slow
def test_the_command_starts_a_host_tests_it_and_stops_it():
    port = free_port()
    host = shlex.join([sys.executable, "-m", "fhir_proposals", "host", "--policy", str(POLICY)])
    url, start = f"http://127.0.0.1:{port}/fhir", f"{host} --port {port} --server $FHIR_BASE_URL"
    arguments = [
        "host",
        url,
        "--command",
        start,
        "--only",
        "failure/lost-reply",
        "--format",
        "json",
    ]
    result = CliRunner().invoke(conform, arguments)
    assert result.exit_code == 0, result.output
    jsonschema.validate(loads(result.stdout), REPORT_SCHEMA)
    assert "127.0.0.1" not in result.stdout
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
