"""The commands, as a person at a terminal and as a script would use them."""

import json
import os
import pty
import select
import signal
import subprocess
import sys
from datetime import timedelta

import httpx
import pytest

from fhir_proposals.cli.review import confirming, reviewing
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.review import Host, stats
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox, running
from tests.review.ward import Ward
from tests.review.wire import client_through
from tests.store.habits import Habits


@pytest.fixture
def do(run, tap, monkeypatch):
    """Run a command on the ward's server."""
    monkeypatch.setattr(reviewing, "connect", lambda _: client_through(tap.respond))
    return lambda *words, **options: run(*words, "--server", Sandbox.BASE_URL, **options)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(confirming, "at_terminal", lambda: True)


@pytest.fixture
def saved(tmp_path):
    def save(proposal, encoding="utf-8"):
        path = tmp_path / "my proposal.json"
        path.write_text(dumps(proposal, indent=2), encoding)
        return path

    return save


def answer(result, status=0):
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def test_a_script_takes_a_proposal_from_submission_to_the_chart(do, ward, saved):
    task = answer(do("submit", saved(ward.titration(40), "utf-16"), "--format", "json"))["task"]
    answer(do("assign", task, ward.doctor, "--format", "json"))
    assert [row["owner"] for row in answer(do("queue", "--format", "json"))] == [ward.doctor]
    rejected = do("reject", task, "--reviewer", ward.doctor, "--reason", "safety-concern")
    assert rejected.exit_code == 0
    assert do("revise", task, "-", input=dumps(ward.titration(20))).exit_code == 0

    shown = answer(do("show", task, "--format", "json"))
    assert (shown["state"], shown["revision"]["since"]) == ("content-revised", "1")
    words = ("--reviewer", ward.doctor, "--view", shown["view"], "--format", "json")
    result = answer(do("approve", task, *words))
    assert (result["applied"], len(result["written"]), ward.dose) == (True, 4, 20)
    assert do("approve", task, *words).exit_code == 1
    assert answer(do("apply", task, "--format", "json"))["applied"]
    assert "Approved by" in do("show", task).stdout

    assert answer(do("stats", "--format", "json"))["overall"]["approvalRate"] == 0.5
    assert "50%" in do("stats").stdout
    (line,) = do("stats", "--rejections").stdout.splitlines()
    assert json.loads(line)["reason"] == "safety-concern"


def test_facts_kept_for_want_of_audit_events_are_a_note_and_no_alarm(run, monkeypatch):
    ward = Ward((server := Habits("no_audit_events")).sandbox.client())
    monkeypatch.setattr(reviewing, "connect", lambda _: server.client())
    task, where = ward.submit(), ("--server", Sandbox.BASE_URL)
    decision = ("--reviewer", ward.doctor, "--view", ward.look(task).view)
    for words in (("approve", task, *decision), ("apply", task)):
        result = run(*words, *where)
        assert (result.exit_code, "check the chart" in result.output) == (0, False)
        assert "Note: This server refuses AuditEvents, so their facts are kept" in result.stdout
    assert "Read back" not in run("show", task, *where).stdout


def test_without_a_terminal_piped_answers_approve_nothing(do, ward):
    result = do("approve", ward.submit(), "--reviewer", ward.doctor, input="y\napprove\n")
    assert (result.exit_code, ward.dose) == (2, 10)
    assert "--view HASH" in result.stderr


@pytest.mark.parametrize("view", ["", "sha256:", "0" * 64])
def test_a_wrong_hash_approves_nothing(do, ward, view):
    result = do("approve", ward.submit(), "--reviewer", ward.doctor, "--view", view)
    assert (result.exit_code, ward.dose) == (1, 10)


@pytest.mark.parametrize(
    ("risk", "typed", "approved"),
    [
        ("low", "y\n", True),
        ("low", "\n", False),
        ("medium", "y\n", False),
        ("medium", "approve\n", True),
        ("high", "n\napprove\n", False),
        ("high", "y\ny\n", False),
        ("high", "y\n", False),
        ("high", "y\napprove\n", True),
    ],
)
@pytest.mark.slow
def test_friction_rises_with_risk(do, ward, terminal, risk, typed, approved):
    note = ward.builder()
    ward.update(note, ward.goal, lambda goal: goal.update(note=[{"text": "Called."}]))
    task = ward.submit({"low": note.build, "medium": ward.creates, "high": ward.titration}[risk]())
    before = ward.chart()
    result = do("approve", task, "--reviewer", ward.doctor, input=typed)
    assert f"{risk.capitalize()} risk" in result.stderr
    assert (result.exit_code == 0, ward.chart() != before) == (approved, approved)
    assert (stats(ward.host).overall.seconds_looking is not None) == approved


def test_a_warning_is_repeated_at_the_question(do, ward, terminal):
    task = ward.submit(ward.titration(0))
    result = do("approve", task, "--reviewer", ward.doctor, input="n\n")
    assert "high-risk change:\n  ! Change 1: The dose is 0 mg." in result.stderr


def test_a_partial_approval_says_what_will_never_run(do, ward, terminal):
    words = ("--reviewer", ward.doctor, "--group", "2")
    result = do("approve", ward.submit(), *words, input="approve\n")
    assert "never run:\n  1. Lisinopril" in result.stderr
    assert (result.exit_code, ward.dose) == (0, 10)


def test_a_reviewer_is_not_asked_about_what_cannot_be_approved(do, ward, terminal):
    task = ward.submit()
    ward.change_unit()
    result = do("approve", task, "--reviewer", ward.doctor, input="y\napprove\n")
    assert (result.exit_code, "[y/N]" in result.stderr, "mcg" in result.stderr) == (1, False, True)
    assert do("show", task).exit_code == 1


def test_a_reviewer_is_told_why_the_last_attempt_failed(do, ward, tap, terminal):
    task, tap.at_commit = ward.submit(), [lambda request: httpx.Response(422)]
    ward.approve(task)
    asked = do("approve", task, "--reviewer", ward.doctor, input="n\n")
    assert "last attempt failed" in asked.stderr


def test_rejecting_at_a_terminal_offers_the_reasons(do, ward, terminal):
    task = ward.submit()
    assert do("reject", task, "--reviewer", ward.doctor, input="2\nToo much.\n").exit_code == 0
    assert "Too much." in do("show", task).stdout


def test_a_file_is_reviewed_on_the_spot(do, ward, saved):
    path = saved(ward.titration())
    view = answer(do("show", path, "--format", "json"))["view"]
    words = ("--reviewer", ward.doctor, "--view", view, "--format", "json")
    result = answer(do("approve", path, *words))
    assert (ward.dose, answer(do("queue", "--format", "json"))) == (20, [])
    for name in (result["reference"], result["decision"]):
        assert answer(do("show", name, "--format", "json"))["state"] == "applied"
    assert "already been applied" in do("approve", path, *words).stderr


@pytest.mark.slow
def test_apply_asks_again_and_never_widens_a_partial_approval(do, ward, tap):
    task = ward.submit()
    words = ("--reviewer", ward.doctor, "--view", ward.look(task).view)
    tap.at_commit = [tap.go_down_before]
    with pytest.raises(Exception, match="not yet known"):
        ward.approve(task, groups=["2"])
    tap.down = False
    unasked = do("apply", task)
    assert (unasked.exit_code, "back in review" in unasked.stdout) == (1, True)
    assert "--group 2" in do("apply", task, *words).stderr
    assert do("apply", task, *words, "--group", "2").exit_code == 0
    assert (ward.state(task), ward.dose) == ("partially-applied", 10)


def test_ctrl_c_during_an_approval_says_how_to_find_out(do, ward, tap):
    def interrupt(request):
        tap.sandbox.respond(request)
        raise KeyboardInterrupt

    task, tap.at_commit = ward.submit(), [interrupt]
    result = do("approve", task, "--reviewer", ward.doctor, "--view", ward.look(task).view)
    assert (result.exit_code, f"apply {task}" in result.stderr) == (2, True)


def test_what_a_sweep_prints_holds_no_patient_data(do, ward):
    task = ward.submit()
    ward.add_allergy()
    output = do("sweep").output
    assert f"{task}  flagged for its author: grounds" in output
    assert not any(word in output for word in ("Ramipril", "Lisinopril", ward.patient))
    assert "! An allergy was recorded" in do("queue", "--flagged").stdout


@pytest.mark.slow
def test_control_characters_from_the_server_never_reach_the_terminal(do, ward):
    nasty, task = "\x1b[2J\u202e\nTask/fake  applied", ward.submit()
    ward.edit(task, lambda resource: resource.update(description=nasty))
    ward.add("AllergyIntolerance", patient={"reference": ward.patient}, code={"text": nasty})
    do("sweep")
    queued = do("queue").output
    do("reject", task, "--reviewer", ward.doctor, "--reason", "other", "--comment", nasty[4:])
    for output in (queued, do("show", task).output):
        assert "<U+202E>" in output
        assert not {"\x1b", "\u202e"} & set(output)
        assert "\nTask/fake" not in output


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["show", "missing.json"], "missing.json"),
        (["show", "Task/missing"], "There is no Task/missing"),
        (["show", "Patient/1"], "cannot be a review"),
        (["queue", "--state", "done"], "Choose from"),
        (["queue", "--patient", "amara"], "Type/id"),
        (["reject", "Task/1", "--reviewer", "Practitioner/1"], "incorrect-content"),
        (["submit", "x.json", "--expires-in", "soon"], "such as 30s"),
        (["approve", "Task/1", "--reviewer", "x", "--shown-at", "noon"], "with its zone"),
    ],
)
def test_a_mistake_on_the_command_line_is_explained(do, words, said):
    result = do(*words)
    assert (result.exit_code, said in result.stderr) == (2, True), result.output


def started(url, *words, **streams):
    command = [sys.executable, "-m", "fhir_proposals", *words, "--server", url]
    return subprocess.Popen(command, **streams)


def read_until(descriptor, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([descriptor], [], [], 60)[0], seen
        seen += (more := os.read(descriptor, 4096))
        assert more, seen
    return seen.decode()


@pytest.mark.slow
def test_a_reviewer_approves_on_a_real_terminal():
    with running(Sandbox()) as url, FhirClient(url) as client:
        ward, (ours, theirs) = Ward(client), pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with started(
            url, "approve", ward.submit(), "--reviewer", ward.doctor, **streams
        ) as process:
            try:
                assert "10 mg → 20 mg" in read_until(ours, b"[y/N]")
                os.write(ours, b"y\napprove\n")
                read_until(ours, b"Applied.")
                assert (process.wait(60), ward.dose) == (0, 20)
            finally:
                process.kill()
                os.close(ours)
                os.close(theirs)


@pytest.mark.slow
def test_a_watcher_that_is_terminated_deletes_its_subscriptions():
    with running(Sandbox()) as url, FhirClient(url) as client:
        ward = Ward(client)
        task, streams = ward.submit(), {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with started(url, "sweep", "--watch", "--debounce", "0.1s", **streams) as process:
            try:
                read_until(process.stdout.fileno(), b"by Subscriptions")
                ward.add_allergy()
                read_until(process.stdout.fileno(), f"{task}  flagged".encode())
                process.send_signal(signal.SIGTERM)
                assert (process.wait(60), client.search("Subscription")) == (0, [])
            finally:
                process.kill()


def test_an_allergy_between_showing_a_file_and_approving_it_makes_the_hash_stale(do, ward, saved):
    path = saved(ward.titration())
    view = answer(do("show", path, "--format", "json"))["view"]
    ward.add_allergy()
    words = ("--reviewer", ward.doctor, "--view", view, "--format", "json")
    assert (answer(do("approve", path, *words), 1)["error"], ward.dose) == ("stale-view", 10)


def test_a_program_is_told_in_json_that_the_outcome_is_unknown_and_how_to_find_out(
    do, ward, tap, monkeypatch
):
    monkeypatch.setattr(Host, "back_off", lambda *_: False)
    task, tap.at_commit = ward.submit(ward.creates()), [tap.go_down_after]
    words = ("--reviewer", ward.doctor, "--view", ward.look(task).view, "--format", "json")
    said = answer(do("approve", task, *words), 2)
    assert (said["error"], said["reference"]) == ("outcome-unknown", task)
    assert said["message"].endswith(f"apply {task} --server {Sandbox.BASE_URL}")


def test_show_does_not_offer_what_is_past_its_expiry(do, ward):
    ward.later = timedelta(days=-8)
    shown = do("show", ward.submit(ward.creates()))
    assert (shown.exit_code, "To decide" in shown.output) == (1, False)
