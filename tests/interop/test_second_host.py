"""A host that was written from the guide alone shares a queue with ours."""

import itertools
import json
import re
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from tests.conftest import EXAMPLES
from tests.interop.harness.second import second_host_command
from tests.interop.harness.servers import started

GUIDE = "https://fhir-change-proposals.github.io/ig"
OURS = str(Path(sys.executable).with_name("fhir-proposals"))
POLICY = "urn:synthetic-clinic:policy:shared"
SHARED_TYPES = ("Practitioner", "Device", "Organization")
PATIENTS = 30
# Its target has drifted, which only the Rebase option gets past.
DRIFTED = "overnight-drift"
PROPOSALS = sorted({path.stem for path in (EXAMPLES / "proposals").glob("*.json")} - {DRIFTED})

REVIEWER_SCOPES = ["user/*.cruds"]
TOKENS = {
    "agent": {
        "identity": "Device/visit-agent",
        "scopes": ["user/*.rs", "user/Bundle.cu", "user/DocumentReference.cu", "user/Task.cu"],
    },
    "doctor": {"identity": "Practitioner/dr-lindqvist", "scopes": REVIEWER_SCOPES},
    "colleague": {"identity": "Practitioner/colleague", "scopes": REVIEWER_SCOPES},
}
CHART = {path.name: path.read_text("utf-8") for path in (EXAMPLES / "chart").glob("*.json")}
PATIENTS_RECORDS = {
    "{resourceType}/{id}".format(**json.loads(text))
    for name, text in CHART.items()
    if not name.startswith(SHARED_TYPES)
}

both_ways = pytest.mark.parametrize(("one", "other"), [("ours", "second"), ("second", "ours")])


def for_patient(text, number):
    """An example, moved to a numbered copy of the patient, so that tests can share a Store."""
    text = re.sub(
        r"\b[A-Z]\w+/[a-z-]+",
        lambda name: f"{name[0]}-{number}" if name[0] in PATIENTS_RECORDS else name[0],
        text,
    )
    return re.sub(
        r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        lambda old: str(uuid.uuid5(uuid.UUID(old[0]), str(number))),
        text,
    )


def write_chart(folder):
    folder.mkdir()
    for name, text in CHART.items():
        if name.startswith(SHARED_TYPES):
            (folder / name).write_text(text, "utf-8")
            continue
        for number in range(PATIENTS):
            renamed = re.sub(r'("id": "[^"]+)', rf"\1-{number}", text, count=1)
            (folder / f"{number}-{name}").write_text(for_patient(renamed, number), "utf-8")
    colleague = json.loads(CHART["Practitioner-dr-lindqvist.json"]) | {"id": "colleague"}
    (folder / "colleague.json").write_text(json.dumps(colleague))


def values(parameters, name):
    """The values of the parameters of a name. That of one with parts is a list."""
    named = [each for each in parameters if each["name"] == name]
    return [next(value for key, value in each.items() if key != "name") for each in named]


def value(parameters, name):
    [only] = values(parameters, name)
    return only


def answered(response):
    assert response.status_code == 200, response.text
    return response.json()["parameter"]


def refusal(response):
    return response.json()["issue"][0]["details"]["coding"][0]["code"]


@dataclass
class Clinic:
    """One Store and the two hosts."""

    urls: dict[str, str]
    http: httpx.Client
    numbers: itertools.count

    def send(self, server, token, method, path, body=None, **headers):
        headers |= {"Authorization": f"Bearer {token}", "Content-Type": "application/fhir+json"}
        return self.http.request(method, f"{self.urls[server]}/{path}", json=body, headers=headers)

    def call(self, host, token, path, *parameters):
        body = {"resourceType": "Parameters", "parameter": parameters}
        return self.send(host, token, "POST", path, body)

    def read(self, path):
        return self.send("store", "doctor", "GET", path).raise_for_status().json()

    def search(self, query):
        return [entry["resource"] for entry in self.read(query).get("entry", [])]

    def submit(self, host, proposal, *more):
        sent = {"name": "proposal", "resource": proposal}
        answer = answered(self.call(host, "agent", "Bundle/$submit", sent, *more))
        return value(answer, "task")["reference"]

    def demand(self, task, code, **demanded):
        stored = self.read(task)
        kind = {"coding": [{"system": f"{GUIDE}/CodeSystem/task-input", "code": code}]}
        stored["input"].append({"type": kind, **demanded})
        pin = {"If-Match": f'W/"{stored["meta"]["versionId"]}"'}
        self.send("store", "agent", "PUT", task, stored, **pin).raise_for_status()

    def plan(self, host, task, token="doctor"):
        return answered(self.send(host, token, "GET", f"{task}/$plan"))

    def approve(self, host, token, task, plan=None):
        view = value(plan or self.plan(host, task, token), "view")
        verdict = {"name": "verdict", "valueCode": "approve"}
        return self.call(
            host, token, f"{task}/$decide", verdict, {"name": "view", "valueString": view}
        )


@pytest.fixture(scope="module")
def second_host(package, tmp_path_factory):
    return second_host_command(package, tmp_path_factory.mktemp("guide"))


@pytest.fixture(scope="module")
def clinic(second_host, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    chart, tokens, policy = folder / "chart", folder / "tokens.yaml", folder / "policy.yaml"
    write_chart(chart)
    tokens.write_text(json.dumps(TOKENS))
    policy.write_text(f"version: 1\nextends: starter\ndecisions-protected: true\nurl: {POLICY}\n")
    with (
        started([OURS, "serve", "--port", "0", "--chart", chart, "--tokens", tokens]) as store,
        started([OURS, "host", "--server", store, "--port", "0", "--policy", policy]) as ours,
        started([*second_host, "--server", store, "--policy", f"{POLICY}|second"]) as second,
        httpx.Client(timeout=60, trust_env=False) as http,
    ):
        yield Clinic({"store": store, "ours": ours, "second": second}, http, itertools.count())


@pytest.fixture
def example(clinic):
    """Read example proposals, for a patient whom no other test uses."""
    number = next(clinic.numbers)

    def read(name):
        text = (EXAMPLES / f"proposals/{name}.json").read_text("utf-8")
        return json.loads(for_patient(text, number))

    return read


def assert_applied_once(clinic, task, proposal):
    stored = clinic.read(task)
    assert stored["businessStatus"]["coding"][0]["code"] == "applied"
    tag = f"{GUIDE}/CodeSystem/proposal-record|execution"
    [execution] = clinic.search(f"Provenance?entity={stored['focus']['reference']}&_tag={tag}")
    verifiers = [
        agent["who"]["reference"]
        for agent in execution["agent"]
        if agent["type"]["coding"][0]["code"] == "verifier"
    ]
    assert sorted(verifiers) == ["Practitioner/colleague", "Practitioner/dr-lindqvist"]
    for request in (entry["request"] for entry in proposal["entry"]):
        if request["method"] == "POST":
            assert len(clinic.search(f"{request['url']}?{request['ifNoneExist']}")) == 1
        elif request["method"] == "PATCH":
            pinned = int(request["ifMatch"].split('"')[1])
            assert clinic.read(request["url"])["meta"]["versionId"] == str(pinned + 1)
        else:
            assert clinic.send("store", "doctor", "GET", request["url"]).status_code == 410


@both_ways
@pytest.mark.parametrize("name", PROPOSALS)
def test_the_hosts_finish_each_others_reviews(clinic, example, name, one, other):
    proposal, replaced = example(name), None
    for extension in proposal["meta"]["extension"]:
        if extension["url"].endswith("/proposal-replaces"):
            replaced = clinic.submit(other, example(extension["valueUri"].split("/")[1]))
            extension["valueUri"] = clinic.read(replaced)["focus"]["reference"]
    task = clinic.submit(one, proposal)
    clinic.demand(task, "required-reviewers", valuePositiveInt=2)

    seen = clinic.plan(other, task)
    first = answered(clinic.approve(other, "doctor", task, seen))
    plan = clinic.plan(one, task, "colleague")

    assert value(first, "state") == "pending-review"
    assert value(plan, "plan-digest") == value(seen, "plan-digest")
    assert value(value(plan, "decision"), "counts") is True

    last = answered(clinic.approve(one, "colleague", task, plan))

    assert value(last, "state") == "applied"
    assert len(values(last, "written")) == len(proposal["entry"])
    assert_applied_once(clinic, task, proposal)
    assert refusal(clinic.approve(other, "doctor", task)) == "wrong-state"
    if replaced:
        assert value(clinic.plan(other, replaced), "state") == "superseded"


@both_ways
@pytest.mark.parametrize("name", ["dose-titration", "follow-up"])
def test_of_two_last_approvals_at_once_one_executes(clinic, example, name, one, other):
    proposal = example(name)
    task = clinic.submit(one, proposal)
    clinic.demand(task, "required-reviewers", valuePositiveInt=2)
    answered(clinic.approve(one, "doctor", task))
    plans = {host: clinic.plan(host, task, "colleague") for host in (one, other)}

    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda host: clinic.approve(host, "colleague", task, plans[host]), plans)
    won, lost = sorted(answers, key=lambda answer: answer.status_code)

    assert value(answered(won), "state") == "applied"
    # The loser may have read the Task before the commit, and the chart after it.
    assert refusal(lost) in ("wrong-state", "stale-view")
    assert_applied_once(clinic, task, proposal)


@both_ways
def test_a_proposal_that_is_sent_to_both_is_queued_once(clinic, example, one, other):
    proposal = example("copilot-edit")
    del proposal["identifier"]

    assert clinic.submit(one, proposal) == clinic.submit(other, proposal)


@both_ways
def test_a_revision_on_one_voids_an_approval_on_the_other(clinic, example, one, other):
    task = clinic.submit(one, example("follow-up"))
    clinic.demand(task, "required-reviewers", valuePositiveInt=2)
    answered(clinic.approve(one, "doctor", task))
    revised = example("follow-up-revised")

    clinic.submit(other, revised, {"name": "task", "valueReference": {"reference": task}})

    for host in (one, other):
        assert value(value(clinic.plan(host, task), "decision"), "why-not") == "version"
    assert value(answered(clinic.approve(one, "colleague", task)), "state") == "content-revised"
    answered(clinic.approve(other, "doctor", task))
    assert_applied_once(clinic, task, revised)


def test_drift_is_the_same_conflict_on_both_once_a_pin_is_demanded(clinic, example):
    task = clinic.submit("ours", example(DRIFTED))
    clinic.demand(task, "required-pin", valueBoolean=True)

    ours, second = (clinic.plan(host, task) for host in ("ours", "second"))

    assert "conflict" in [value(entry, "outcome") for entry in values(second, "entry")]
    assert value(ours, "plan-digest") == value(second, "plan-digest")
    assert refusal(clinic.approve("second", "doctor", task, second)) == "blocked"
