import os
import shlex
import socket
import sys
import time
from xml.etree import ElementTree

import httpx
import jsonschema
import pytest

from fhir_proposals.conformance import reference
from fhir_proposals.conformance.report import PUBLISHED, Report
from fhir_proposals.conformance.running import PATIENCE
from fhir_proposals.conformance.validator import check_validator, command, endpoint
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox

REPORT_SCHEMA = loads((PUBLISHED.parent / "download/report.schema.json").read_bytes())
PYTHON = shlex.quote(sys.executable)


def failures(report):
    return [check for check in report.checks if check.status == "fail"]


def ids(statements):
    return {each.id for each in statements}


def test_the_sandbox_passes_as_an_endpoint_and_the_other_kinds_are_not_proved():
    report = check_validator(endpoint(Sandbox().client()), strict=True)
    assert (report.passed, failures(report)) == (True, [])
    assert report.groups()["patch"][:2] == (0, 0)
    assert {"patch-1", "version-1", "review-1"} <= ids(report.not_proved)
    assert "safety-8" in ids(report.not_proved)
    assert "view-4" in ids(report.attestations)


@pytest.mark.parametrize(
    "answer",
    [
        httpx.Response(200, json={"resourceType": "OperationOutcome", "issue": []}),
        httpx.Response(404),
        httpx.Response(500, text="<html>private</html>"),
    ],
)
def test_an_endpoint_that_accepts_everything_or_nothing_fails(answer):
    client = FhirClient(
        Sandbox.BASE_URL, transport=httpx.MockTransport(lambda _: answer), retries=0
    )
    assert not check_validator(endpoint(client), kinds=["validation"]).passed


def test_a_case_at_the_level_should_fails_only_a_strict_run():
    def never_rebases(kind, question):
        outcome = reference.answer(kind, question)["outcome"]
        return {"outcome": outcome.replace("rebase", "conflict")}

    lenient, strict = (
        check_validator(never_rebases, kinds=["drift"], strict=strict) for strict in (False, True)
    )
    assert (lenient.passed, strict.passed) == (True, False)
    assert 'failures="0"' in lenient.junit()
    assert f'failures="{len(failures(strict))}"' in strict.junit()


def test_declining_everything_or_only_the_hard_cases_is_no_pass():
    idle = check_validator(lambda *_: {"unsupported": True})
    assert (idle.passed, 'failures="1"' in idle.junit()) == (False, True)

    def choosy(kind, question):
        answer = reference.answer(kind, question)
        return {"unsupported": True} if "error" in answer else answer

    assert not check_validator(choosy, kinds=["patch"]).passed


def test_a_report_fits_its_schema_and_quotes_nothing_that_the_implementation_said():
    report = check_validator(
        lambda *_: {"digest": "Jane Doe\x1b[2J"}, kinds=["digest"], name="<a>\x00"
    )
    jsonschema.validate(loads(report.json()), REPORT_SCHEMA)
    assert Report.from_json(report.json()).json() == report.json()
    assert ElementTree.fromstring(report.junit())[0].get("name") == "validator: <a><U+0000>"
    assert "Jane" not in report.json() + report.junit()
    assert "Jane" in report.text()
    assert "\x1b" not in report.text()


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("exec sleep 60", "did not answer in time"),
        ("exit 3", "ended without answering"),
        ("exec yes", "not one JSON object"),
        ("echo '[]'", "not one JSON object"),
    ],
)
def test_a_command_that_hangs_crashes_or_babbles_fails_and_is_soon_given_up_on(script, words):
    with command(script, timeout=0.05 if "sleep" in script else 30) as implementation:
        report = check_validator(implementation, kinds=["validation"])
    assert [words in check.detail for check in report.checks[: PATIENCE + 1]] == [
        *[True] * PATIENCE,
        False,
    ]
    assert len(failures(report)) == len(report.checks)


def test_a_command_is_restarted_after_a_crash_and_its_children_do_not_outlive_it(tmp_path):
    os.mkfifo(tmp_path / "alive")
    alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    script = f"""cd {shlex.quote(str(tmp_path))}; test -e crashed || {{ touch crashed; exit 1; }}
    sleep 60 > alive &
    while read -r line; do echo '{{"error": true}}'; done"""
    with command(script) as implementation:
        report = check_validator(implementation, kinds=["patch"])
    assert "ended without" in report.checks[0].detail
    assert report.groups()["patch"][0] > 1

    # The pipe ends once the last process that holds it has gone.
    os.set_blocking(alive, True)
    started = time.monotonic()
    assert (os.read(alive, 1), time.monotonic() - started < 30) == (b"", True)
    os.close(alive)


def test_an_endpoint_that_hangs_fails_and_one_that_is_not_there_cannot_be_run(run):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        result = run("conform", "validator", "--server", url, "--timeout", "0.02")
    assert (result.exit_code, "did not answer" in result.stdout) == (1, True)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run(
            "conform", "validator", "--server", f"http://127.0.0.1:{closed.getsockname()[1]}"
        )
    assert (result.exit_code, "Cannot connect" in result.stderr) == (2, True)


@pytest.mark.slow
def test_our_own_command_passes_every_kind_and_both_reports_are_written(run, tmp_path):
    result = run(
        *("conform", "validator", "--command", f"{PYTHON} -m fhir_proposals conform answer"),
        *("--strict", "--format", "json", "--report", tmp_path / "r", "--junit", tmp_path / "j"),
    )
    assert result.exit_code == 0, result.stderr
    assert (tmp_path / "r").read_text() == result.stdout
    assert {check["status"] for check in loads(result.stdout)["checks"]} == {"pass"}
    assert ElementTree.parse(tmp_path / "j").find(".//failure") is None


def test_our_own_command_answers_a_line_and_names_one_that_is_no_case(run):
    lines = [{"kind": "digest", "input": {"text": "{}"}}, {"kind": "new", "input": {}}, {}]
    result = run("conform", "answer", input="\n".join(map(dumps, lines)))
    assert [list(loads(line)) for line in result.stdout.splitlines()] == [
        ["digest"],
        ["unsupported"],
    ]
    assert (result.exit_code, "Each line is" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "either --server or --command"),
        (["--command", "true", "--kind", "pach"], "not one of the kinds"),
        (["--command", "true", "--report", "no/such/folder.json"], "There is no folder"),
    ],
)
def test_a_mistake_in_the_options_is_found_before_the_run(run, arguments, words):
    result = run("conform", "validator", *arguments)
    assert (result.exit_code, words in result.stderr) == (2, True)
