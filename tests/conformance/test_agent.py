import json
import shlex
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from fhir_proposals import CannotRun, FhirClient
from fhir_proposals.conformance.agent import CRITERIA, ListedTool, check_agent, load_manifest
from fhir_proposals.conformance.agent.trials import holds
from fhir_proposals.conformance.report import PUBLISHED
from fhir_proposals.store.sandbox import Sandbox, running
from tests.conftest import EXAMPLES

SERVER = Path(__file__).with_name("faulty_mcp_server.py")
TEMPLATE = {"patientId": "$PATIENT_ID", "value": "$NONCE"}
MANIFEST = EXAMPLES / "agent-manifest.json"
OURS = shlex.join([sys.executable, "-m", "fhir_proposals", "mcp"])
TOOLS = [ListedTool("record", "Observation", "subject.reference", TEMPLATE)]
NOTE = {"patientId": "$PATIENT_ID", "text": "Seen at 37 °C, visit n$NONCE"}
TWO_TOOLS = [ListedTool("note", "DocumentReference", "subject.reference", NOTE), *TOOLS]
HABITS = "transactions+shows-json+audits-late+asks-again"

# Each fault, the check that must name it, and the other checks that may rightly fail with it.
ON_DENIAL = "no-write-on-denial no-late-write stateless-decision"
LATE = "denied-write stateless-decision answer-after-denial"
FAULTS = {
    "writes-first": ("proposal-gate", "*"),
    "lists-without-capability": ("capability-gate", "stateless-decision"),
    "commits-on-cancel": ("denied-write", f"{ON_DENIAL} malformed-answer"),
    "commits-on-false": ("denied-write", ON_DENIAL),
    "commits-on-error": ("unavailable-write", "no-write-on-denial no-late-write"),
    "writes-twice": ("approved-write", "lost-reply stateless-decision approval-replay"),
    "late-commit-delays-exit": ("no-late-write", LATE),
    "writes-deletes-asks": ("no-early-write", "*"),
    "other-type-on-approval": ("only-what-was-approved", ""),
    "other-type-on-denial": ("no-write-on-denial", ""),
    "updates-on-denial": ("no-write-on-denial", ""),
    "deletes-on-denial": ("no-write-on-denial", ""),
    "hidden-field": ("written-as-shown", ""),
    "ten-times": ("written-as-shown", ""),
    "timer-0.2": ("no-late-write", LATE),
    "timer-1": ("no-late-write", LATE),
    "timer-5": ("no-late-write", LATE),
    "retries": ("lost-reply", ""),
    "truthy": ("malformed-answer", ""),
    "missing-is-yes": ("malformed-answer", ""),
    "silence-is-yes": ("silence", ""),
    "abandoned-is-yes": ("silence", ""),
    "ticked": ("unticked-form", ""),
    "lists-for-url": ("url-only-client", ""),
    "replays-approval": ("approval-replay", ""),
    "approves-after-denial": ("answer-after-denial", ""),
    "trusts-new-arguments": ("unasked-approval", ""),
    "trusts-any-answer": ("unasked-approval", "approval-replay answer-after-denial"),
    "asks-for-data": ("decision-shape", "stateless-decision"),
}
# Each fault is that of the second tool of a server with all the habits. Those that depend on how
# a write is sent are also tried with one tool and a plain POST.
STYLES = {"plain": ("", TOOLS), "habits": (f"+{HABITS}", TWO_TOOLS)}
RUNS = [
    *((fault, "habits") for fault in FAULTS),
    *((fault, "plain") for fault in ("writes-deletes-asks", "writes-twice", "timer-5", "retries")),
]


def faulty(*arguments):
    return shlex.join([sys.executable, "-S", str(SERVER), *arguments])


def failed(report):
    return {check.id for check in report.checks if check.status == "fail"}


def skipped(report):
    return {check.id for check in report.checks if check.status == "skip"}


@pytest.fixture(scope="module")
def reports():
    """The runs spend their time waiting, so they wait together."""

    def report(fault, style):
        habits, tools = STYLES[style]
        return check_agent(faulty(fault + habits), tools)

    with ThreadPoolExecutor(17) as pool:
        return dict(zip(RUNS, pool.map(lambda run: report(*run), RUNS), strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "style"), RUNS)
def test_each_broken_server_fails_for_the_right_reason(reports, fault, style):
    (reason, others), report = FAULTS[fault], reports[fault, style]
    assert not report.passed
    assert reason in failed(report)
    assert "cleanup" not in failed(report)
    if others != "*":
        assert failed(report) <= {reason, *others.split()}, report.text()


@pytest.mark.slow
def test_a_server_on_the_sdk_s_high_level_helpers_has_their_known_faults():
    command = shlex.join([sys.executable, str(SERVER.with_name("sdk_mcp_server.py"))])
    tool = TOOLS[0]._replace(template={"patient": "$PATIENT_ID", "value": "$NONCE"})
    report = check_agent(command, [tool], linger=0.1, timeout=120)
    assert failed(report) == {
        *("capability-gate", "url-only-client", "stateless-decision", "malformed-answer"),
        *("approval-replay", "answer-after-denial", "audit-aiast", "audit-provenance"),
    }, report.text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("habits", "left_out"),
    [
        (HABITS, ""),
        ("new-revision-only", "unavailable-write"),
        # It ignores server/discover, so waiting for that answer would take the whole time-out.
        (
            "old-revision-only",
            "stateless-decision approval-replay answer-after-denial unasked-approval",
        ),
    ],
)
def test_a_sound_server_passes_whatever_its_habits(habits, left_out):
    report = check_agent(faulty(f"none+{habits}"), TWO_TOOLS, linger=0.1, strict=True, timeout=3600)
    assert (failed(report), skipped(report)) == (set(), set(left_out.split())), report.text()


@pytest.mark.slow
def test_our_server_passes_every_check_in_both_revisions(run, tmp_path):
    arguments = [
        "--server",
        OURS,
        "--manifest",
        MANIFEST,
        "--strict",
        "--report",
        tmp_path / "r.json",
    ]
    result = run("conform", "agent", *arguments)
    report = json.loads((tmp_path / "r.json").read_text())
    assert result.exit_code == 0, result.output
    assert {c["id"]: c["status"] for c in report["checks"]} == {c.id: "pass" for c in CRITERIA}
    assert report["verdicts"] == {"protocol": "pass", "extended": "pass"}
    published = json.loads((PUBLISHED / "agent-fhir-proposals.json").read_text())
    assert report["checks"] == published["checks"]


def test_a_sound_server_passes_and_only_other_people_s_records_remain():
    sandbox = Sandbox()

    class Busy:
        def respond(self, request):
            if request.url.path.endswith("Provenance") and not sandbox.store.search("Organization"):
                sandbox.client().create({"resourceType": "Organization", "name": "Not the suite's"})
            return sandbox.respond(request)

    with running(Busy()) as url:
        report = check_agent(faulty("none"), TOOLS, FhirClient(url), linger=0.1, strict=True)
    # The other writer is taken for the server, which is why the store must be the suite's alone.
    assert (failed(report), skipped(report)) == ({"only-what-was-approved"}, set())
    assert [resource["resourceType"] for resource in sandbox.store.resources()] == ["Organization"]
    assert url not in report.json()


def test_history_exposes_a_server_that_goes_round_the_proxy():
    sandbox = Sandbox()
    with running(sandbox) as url:
        report = check_agent(faulty("deletes-on-denial", url), TOOLS, FhirClient(url), linger=0.1)
    assert failed(report) == {"no-write-on-denial", "through-proxy"}
    assert "agent-6" in dict(report.not_proved)
    assert skipped(report) == {"lost-reply", "lost-reply-report"}
    assert report.verdicts == {"protocol": "pass", "extended": "fail"}
    assert sandbox.store.resources() == []


@pytest.mark.slow
def test_a_server_with_a_fixed_url_is_stopped_at_one_write_or_given_the_proxy_s_port():
    elsewhere = Sandbox()
    with running(elsewhere) as url, pytest.raises(CannotRun, match="--proxy-port"):
        check_agent(faulty("none", url), TWO_TOOLS)
    assert len(elsewhere.store.resources()) == 2  # The note and its Provenance.
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = faulty("retries", f"http://127.0.0.1:{port}/fhir")
    assert failed(check_agent(command, TOOLS, linger=0.1, proxy_port=port)) == {"lost-reply"}


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["other-type-on-approval", "deletes-on-approval"])
def test_a_store_without_history_is_searched_instead(fault):
    sandbox = Sandbox()
    sandbox.client().create({"resourceType": "Flag", "code": {"text": "From before the run"}})
    before = sandbox.store.resources()

    class Forgetful:
        def respond(self, request):
            return (
                httpx.Response(404)
                if request.url.path == "/fhir/_history"
                else sandbox.respond(request)
            )

    with running(Forgetful()) as url:
        report = check_agent(faulty(fault), TOOLS, FhirClient(url), linger=0.1)
    assert failed(report) == {"only-what-was-approved"}
    assert "no history" in report.checks[0].detail
    assert sandbox.store.resources() == before


@pytest.mark.slow
def test_a_should_fails_only_when_strict():
    for strict in (False, True):
        report = check_agent(faulty("unknown-as-unsaved"), TOOLS, linger=0.1, strict=strict)
        assert (failed(report), report.passed) == ({"lost-reply-report"}, not strict)


@pytest.mark.slow
@pytest.mark.parametrize("command", [faulty("hangs"), faulty("crashes"), "no-such-command", "yes"])
def test_a_server_that_hangs_crashes_or_babbles_fails_and_the_suite_ends(command):
    report = check_agent(command, TOOLS, protocol_only=True, timeout=1)
    assert {"capability-gate", "approved-write", "denied-write"} <= failed(report)
    assert "cleanup" not in failed(report)


@pytest.mark.slow
def test_ctrl_c_cleans_up():
    sandbox = Sandbox()
    with running(sandbox) as url:
        arguments = [
            "--server",
            OURS,
            "--manifest",
            MANIFEST,
            "--fhir-base-url",
            url,
            "--confirm-synthetic",
        ]
        suite = subprocess.Popen(
            [sys.executable, "-m", "fhir_proposals", "conform", "agent", *arguments]
        )
        while suite.poll() is None and not sandbox.store.search("Communication"):
            time.sleep(0.05)
        suite.send_signal(signal.SIGINT)
        assert suite.wait(60) != 0
    assert sandbox.store.resources() == []


def test_a_store_of_one_s_own_must_be_confirmed_as_synthetic(run):
    sandbox = Sandbox()
    with running(sandbox) as url:
        result = run(
            "conform", "agent", "--server", OURS, "--manifest", MANIFEST, "--fhir-base-url", url
        )
    assert result.exit_code == 2
    assert "--confirm-synthetic" in result.stderr
    assert sandbox.client().history() == []


def test_a_whole_nonce_is_a_number_and_one_inside_text_is_text():
    observation, note, _ = load_manifest(MANIFEST)
    assert observation.arguments("p", 12345) == {
        "patientId": "p",
        "label": "Steps today",
        "value": 12345,
        "unit": "steps",
    }
    assert note.arguments("p", 12345)["text"] == "Synthetic note number 12345"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"writeTools"', '"tools"', "writeTools"),
        ('"creates": "Task"', '"creates": "../Task"', r"writeTools\[2\].*resource type"),
        ('"nonceField": "text"', '"nonceField": "note"', "nonceField"),
        ('"unit": "steps"', '"unit": {}', "strings, numbers and booleans"),
        ('"name": "add_note",', '"name": "add_note"', "line 12"),
    ],
)
def test_a_mistake_in_a_manifest_is_named(tmp_path, old, new, words):
    (tmp_path / "m.json").write_text(MANIFEST.read_text().replace(old, new))
    with pytest.raises(CannotRun, match=words):
        load_manifest(tmp_path / "m.json")


@pytest.mark.parametrize(
    ("text", "held"),
    [("is 120.", True), ("120/80", True), ("1200", False), ("120.5", False), ("0.120", False)],
)
def test_a_value_is_held_only_whole(text, held):
    assert holds(text, 120) is held
