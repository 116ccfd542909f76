"""Each actor with only the scopes that the guide gives them, and how many requests a step takes."""

import json
from functools import partial

import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Number
from fhir_proposals.review import Host, UnsafeServer, submit, sweep
from fhir_proposals.store.sandbox import Identity, Sandbox, running
from tests.review.ward import Ward, dose_of
from tests.review.wire import Tap, client_through

AUTHOR = "user/*.rs user/Bundle.cu user/DocumentReference.cu user/Task.cu"
REVIEWER = (
    "user/*.rs user/Task.u user/Provenance.c user/AuditEvent.c user/MedicationRequest.u "
    "user/Goal.u user/ServiceRequest.c user/Observation.c user/Flag.d"
)


@pytest.fixture
def team():
    ward = Ward((sandbox := Sandbox()).client())
    tokens = {
        "author": Identity(ward.agent, tuple(AUTHOR.split())),
        "reviewer": Identity(ward.doctor, tuple(REVIEWER.split())),
        "operator": Identity("Device/operator"),
    }
    return ward, Sandbox(sandbox.store, tokens=tokens)


def test_the_guide_s_scopes_are_enough_to_submit_and_approve(team):
    ward, guarded = team
    ward.edit(ward.order, lambda order: dose_of(order).update(value=Number("10.0")))
    task = submit(Host(guarded.client("author")), ward.titration(Number("20.0"))).task
    result = ward.approve(task, host=Host(guarded.client("reviewer")))
    assert (result.applied, result.issues, str(ward.dose)) == (True, (), "20.0")
    assert guarded.store.history("Basic") == []
    assert "A test of this server" not in json.dumps(ward.read(task))


def test_a_delete_waits_for_an_operator_s_probe(team, run, tmp_path):
    ward, guarded = team
    task = submit(Host(guarded.client("author")), ward.titration(delete=True)).task
    with pytest.raises(
        UnsafeServer, match=r"only if the server refuses to delete.*An operator can probe"
    ):
        ward.approve(task, host=Host(guarded.client("reviewer")))
    assert ward.provenances("decision", task) == []

    with running(guarded) as url:
        file = tmp_path / "server.json"
        file.write_text(run("probe", "--server", url, env={"FHIR_TOKEN": "operator"}).stdout)
        given = ("--server", url, "--probed", file)
        env = {"FHIR_TOKEN": "reviewer"}
        view = json.loads(run("show", task, *given, "--format", "json", env=env).stdout)["view"]
        done = run("approve", task, *given, "--reviewer", ward.doctor, "--view", view, env=env)
        elsewhere = run("show", task, "--server", f"{url}/other", "--probed", file, env=env)
    assert (done.exit_code, ward.found("Flag"), ward.client.search("Basic")) == (0, [], [])
    assert (elsewhere.exit_code, "is about" in elsewhere.stderr) == (2, True)


@pytest.mark.parametrize("text", ["", "[]", '{"abilities": {"pinned-put": "yes"}}'])
def test_a_file_that_no_probe_wrote_is_refused(tmp_path, text):
    (file := tmp_path / "server.json").write_text(text)
    with pytest.raises(CannotRun, match=r"server\.json"):
        Host(Sandbox().client(), probe_file=file)


def counted(tap, step):
    tap.requests.clear()
    step()
    return len(tap.requests)


def test_a_decision_on_a_warm_host_takes_at_most_twelve_requests():
    ward = Ward(client_through((tap := Tap(Sandbox())).respond))
    ward.approve(ward.submit())
    ward.look(task := ward.submit(ward.creates(30)))
    assert counted(tap, lambda: ward.approve(task)) <= 12
    assert ward.state(task) == "applied"


def test_a_host_tests_a_patch_and_a_delete_only_once():
    client = client_through((tap := Tap(Sandbox())).respond)
    host, spent = Host(client), []
    for ward in (Ward(client), Ward(client)):
        ward.look(task := ward.submit_unprobed(ward.titration(delete=True)), host)
        spent.append(counted(tap, partial(ward.approve, task, host=host)))
        assert ward.state(task) == "applied"
    assert spent[1] <= 12 < spent[0]


def test_one_from_the_command_line_takes_at_most_twenty(run):
    ward = Ward((sandbox := Sandbox()).client())
    task = ward.submit(ward.titration(Number("20.0")))
    with running(tap := Tap(sandbox)) as url:
        words = (task, "--server", url, "--reviewer", ward.doctor, "--view", ward.look(task).view)
        assert counted(tap, lambda: run("approve", *words)) <= 20
    assert ward.state(task) == "applied"


def test_a_sweep_s_requests_do_not_grow_with_the_patients():
    tap = Tap(Sandbox())
    wards = [Ward(client_through(tap.respond)) for _ in range(12)]
    wards[0].submit()
    alone = counted(tap, lambda: sweep(wards[0].host))
    tasks = [ward.submit() for ward in wards[1:]]
    assert counted(tap, lambda: sweep(wards[0].host)) <= alone <= 20
    wards[5].add_allergy()
    assert [item.reference for item in sweep(wards[0].host) if item.action != "unchanged"] == [
        tasks[4]
    ]
