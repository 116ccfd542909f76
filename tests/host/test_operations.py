"""The guide's operations, over HTTP."""

import base64
import time

import pytest
from starlette.testclient import TestClient

from fhir_proposals import CannotRun, from_xml, read_resource, to_xml, validate
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.fhir.lookup import choice
from fhir_proposals.guide.context import open_context
from fhir_proposals.host import review_app
from fhir_proposals.host.limits import MAX_BODY
from fhir_proposals.proposal.digest import plan_digest
from fhir_proposals.review.execution import verification
from fhir_proposals.store import Identity
from fhir_proposals.store.errors import Unavailable
from tests.conftest import EXAMPLES
from tests.host.clinic import CLINIC_POLICY, example

GUIDE = open_context().guide
TYPES = {"verdict": "valueCode", "reason": "valueCode", "shown": "valueInstant"}


def parameters(*more, **given):
    def one(name, value):
        if name in ("task", "owner"):
            return {"name": name, "valueReference": {"reference": value}}
        key = "resource" if isinstance(value, dict) else TYPES.get(name, "valueString")
        return {"name": name, key: value}

    return {"resourceType": "Parameters", "parameter": [*(one(*p) for p in given.items()), *more]}


def values(holder, name):
    found = [p for p in holder.get("parameter", holder.get("part")) if p["name"] == name]
    plain = [choice(p, "value")[1] if choice(p, "value")[0] else p for p in found]
    return [v.get("reference", v) if isinstance(v, dict) else v for v in plain]


def value(holder, name):
    (only,) = values(holder, name)
    return only


def answer(response):
    assert response.status_code == 200, response.text
    return loads(response.content)


def refusal(response):
    """The code of a refusal, which has to be in the guide's form."""
    issue = response.json()["issue"][0]
    (coding,) = issue["details"]["coding"]
    kind = GUIDE.refusals[coding["code"]]
    assert (response.status_code, issue["code"]) == (kind.status, kind.issue_type)
    assert coding["system"] == GUIDE.system("refusal")
    return kind.code


class Api:
    def __init__(self, host, **options):
        self.http = TestClient(review_app(host, **options), base_url="http://localhost/fhir/")

    def call(self, path, token, body=None, **headers):
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        if body is None:
            return self.http.get(path, headers=headers)
        content = dumps(body) if isinstance(body, dict) else body
        headers.setdefault("Content-Type", "application/fhir+json")
        return self.http.post(path, content=content, headers=headers)

    def plan(self, task, token="doctor"):
        return answer(self.call(f"{task}/$plan", token))

    def approve(self, task, token="doctor", **given):
        given["view"] = given.get("view") or value(self.plan(task, token), "view")
        return self.call(f"{task}/$decide", token, parameters(verdict="approve", **given))


@pytest.fixture
def api(clinic):
    return Api(clinic.host())


def test_metadata_needs_no_token_and_no_store(api, clinic):
    statement = answer(api.call("metadata", None))
    assert validate(statement).valid
    assert {each["valueCode"] for each in statement["extension"]} <= set(GUIDE.levels)
    assert sum(len(each["operation"]) for each in statement["rest"][0]["resource"]) >= 5
    assert clinic.requests == []


def test_a_proposal_is_planned_submitted_and_applied_once(api, clinic):
    draft = answer(api.call("Bundle/$plan", "agent", example("dose-titration")))
    assert clinic.client.search("Task") == []
    sent = parameters(proposal=example("dose-titration"), owner="Practitioner/dr-lindqvist")
    submitted = answer(api.call("Bundle/$submit", "agent", sent))
    task = value(submitted, "task")
    assert answer(api.call("Bundle/$submit", "agent", sent)) == submitted
    assert value(submitted, "proposal-digest") == value(draft, "proposal-digest")

    plan = api.plan(task)
    assert validate(plan, profiles=["ChangeProposalPlan"]).valid
    assert value(plan, "plan-digest") == plan_digest(plan) == value(draft, "plan-digest")
    assert (value(plan, "state"), value(plan, "approvable")) == ("pending-review", True)

    clinic.requests.clear()
    decided = answer(api.approve(task, view=value(plan, "view")))
    assert (value(decided, "state"), clinic.dose()) == ("applied", 20)
    targets = [value(each, "target") for each in values(decided, "written")]
    assert "MedicationRequest/lisinopril" in targets
    assert {request.headers["authorization"] for request in clinic.requests} == {"Bearer doctor"}

    assert refusal(api.approve(task, view=value(plan, "view"))) == "wrong-state"
    assert len(clinic.executions()) == 1
    after = api.plan(task)
    assert (value(after, "state"), value(after, "approvable")) == ("applied", False)
    assert value(value(after, "decision"), "reference") == value(decided, "decision")


def test_xml_goes_in_and_comes_out(api):
    xml = {"Content-Type": "application/fhir+xml"}
    as_xml = api.call("Bundle/$plan", "agent", to_xml(example("dose-titration")), **xml)
    as_json = answer(api.call("Bundle/$plan", "agent", example("dose-titration")))
    assert value(from_xml(as_xml.text), "plan-digest") == value(as_json, "plan-digest")
    refused = api.call("Task/1/$plan?_format=xml", None)
    assert from_xml(refused.text)["issue"][0]["code"] == "login"


def test_a_withdrawal_can_be_repeated(api, clinic):
    task = clinic.submit()
    for body in (parameters(comment="Wrong patient"), b""):
        assert value(answer(api.call(f"{task}/$withdraw", "agent", body)), "state") == "withdrawn"
    assert refusal(api.approve(task)) == "wrong-state"


def test_an_edit_after_the_view_makes_it_stale(api, clinic):
    task = clinic.submit()
    view = value(api.plan(task), "view")
    clinic.edit("MedicationRequest/lisinopril", note=[{"text": "Dry cough."}])
    assert refusal(api.approve(task, view=view)) == "stale-view"
    assert clinic.dose() == 10


def test_some_groups_can_be_approved(api, clinic):
    decided = answer(api.approve(clinic.submit(), group="2"))
    assert (value(decided, "state"), clinic.dose()) == ("partially-applied", 10)
    assert value(value(decided, "written"), "target") == "Goal/bp-goal"


def test_a_rejected_proposal_is_revised_by_an_editor_who_then_approves(api, clinic):
    task = clinic.submit("follow-up")
    rejection = parameters(verdict="reject", reason="other", comment="Too late")
    assert value(answer(api.call(f"{task}/$decide", "nurse", rejection)), "state") == "rejected"
    assert value(value(api.plan(task), "decision"), "comment") == "Too late"
    revision = parameters(proposal=example("follow-up-revised"), task=task)
    assert (
        value(answer(api.call("Bundle/$submit", "nurse", revision)), "state") == "content-revised"
    )
    assert value(answer(api.approve(task, "nurse")), "state") == "applied"


def test_plain_resources_stand_in_for_a_proposal(api, clinic):
    order = clinic.client.read("MedicationRequest/atorvastatin") | {"status": "on-hold"}
    sent = parameters({"name": "reason", "valueString": "Muscle aches"}, change=order)
    first, again = (answer(api.call("Bundle/$submit", "agent", sent)) for _ in range(2))
    assert first == again
    assert value(api.plan(value(first, "task")), "reason") == "Muscle aches"
    answer(api.approve(value(first, "task")))
    assert clinic.client.read("MedicationRequest/atorvastatin")["status"] == "on-hold"
    unpinned = parameters(change={key: order[key] for key in order.keys() - {"meta"}})
    assert refusal(api.call("Bundle/$submit", "agent", unpinned)) == "invalid-proposal"


@pytest.mark.parametrize("operation", ["plan", "submit"])
def test_a_plain_resource_that_changes_nothing_is_said_to_be_left_out(api, clinic, operation):
    order = clinic.client.read("MedicationRequest/atorvastatin") | {"status": "on-hold"}
    idle = {"name": "change", "resource": clinic.client.read("Goal/bp-goal")}
    sent = parameters(idle, {"name": "reason", "valueString": "Muscle aches"}, change=order)
    said = answer(api.call(f"Bundle/${operation}", "agent", sent))["parameter"][-1]
    assert said["name"] == "finding"
    assert "changes nothing, and is left out" in said["part"][1]["valueString"]


@pytest.mark.parametrize("severity", ["information", "warning"])
def test_an_approval_whose_records_are_not_complete_has_a_warning(api, monkeypatch, severity):
    def fail(*_):
        raise Unavailable("The Store is down.")

    sent = parameters(proposal=example("dose-titration"))
    task = value(answer(api.call("Bundle/$submit", "agent", sent)), "task")
    if severity == "warning":
        monkeypatch.setattr(verification, "keep_response", fail)
    decided = answer(api.approve(task))
    said = values(decided, "finding")[0]
    assert (value(decided, "state"), value(said, "severity")) == ("applied", severity)


def test_each_unfit_caller_is_told_why(clinic):
    api = Api(clinic.host(CLINIC_POLICY))
    task = value(
        answer(api.call("Bundle/$submit", "pharmacist", example("dose-titration"))), "task"
    )
    view = value(api.plan(task), "view")
    clinic.tokens["reader"] = Identity("Practitioner/dr-lindqvist", ("user/*.rs",))
    expected = {
        None: "unauthenticated",
        "unknown": "unauthenticated",
        "agent": "not-a-person",
        "pharmacist": "own-proposal",
        "nurse": "not-qualified",
        "reader": "forbidden",
    }
    assert {token: refusal(api.approve(task, token, view=view)) for token in expected} == expected
    assert (
        refusal(api.approve(task, "nurse", reviewer="Practitioner/dr-lindqvist")) == "bad-request"
    )
    assert clinic.dose() == 10


def test_only_an_active_answer_admits_a_caller(api, clinic):
    task, doctor = clinic.submit(), "Practitioner/dr-lindqvist"
    claims = [b'{"alg":"RS256"}', b'{"exp":1}', b"signature"]
    spent = b".".join(base64.urlsafe_b64encode(part).rstrip(b"=") for part in claims).decode()
    for token, said, code in (
        ("doctor", {"active": "true", "fhirUser": doctor}, "unauthenticated"),
        ("doctor", {"active": True, "fhirUser": doctor, "exp": 1}, "token-expired"),
        (spent, {"active": False}, "token-expired"),
        ("doctor", {"active": True}, "not-a-person"),
        ("doctor", {"active": True, "fhirUser": f"https://other.example/{doctor}"}, "not-a-person"),
    ):
        clinic.introspect_as(**said)
        assert refusal(api.approve(task, token, view="any")) == code


def test_a_token_that_runs_out_during_an_approval_is_named_as_the_cause(api, clinic, monkeypatch):
    task, now = clinic.submit("follow-up"), time.time()
    clinic.introspect_as(active=True, fhirUser="Practitioner/nurse-baptiste", exp=now + 60)
    clinic.expire_at_the_commit(
        "nurse", lambda: monkeypatch.setattr(time, "time", lambda: now + 61)
    )
    assert refusal(api.approve(task, "nurse")) == "token-expired"
    assert clinic.executions() == []


def test_a_commit_whose_answer_is_lost_is_not_called_a_failure(api, clinic):
    task = clinic.submit()
    clinic.go_silent_after_the_commit()
    assert refusal(api.approve(task)) == "outcome-unknown"
    assert refusal(api.call(f"{task}/$plan", "doctor")) == "store-unavailable"
    assert clinic.dose() == 20


def test_bad_requests_are_refused_and_write_nothing(api, clinic):
    task = clinic.submit()
    view, decide = value(api.plan(task), "view"), f"{task}/$decide"
    approve = {"name": "verdict", "valueCode": "approve"}
    unpinned = read_resource(EXAMPLES / "invalid/cp-pin.json")
    for code, path, body in (
        ("bad-request", decide, None),
        ("bad-request", decide, b""),
        ("bad-request", decide, b"{"),
        ("bad-request", decide, b"[" * 5000),
        ("bad-request", decide, {"resourceType": "Patient"}),
        ("bad-request", decide, {"resourceType": "Parameters", "parameter": [3]}),
        ("bad-request", decide, parameters(verdict="approve")),
        ("bad-request", decide, parameters(verdict="maybe", view=view)),
        ("bad-request", decide, parameters(verdict="reject")),
        ("bad-request", decide, parameters(verdict="reject", reason="other")),
        ("bad-request", decide, parameters(verdict="reject", reason="duplicate", group="1")),
        ("bad-request", decide, parameters(approve, approve, view=view)),
        ("bad-request", decide, parameters(approve, view=view, groups="2")),
        ("bad-request", decide, parameters(approve, view=view, group="9")),
        ("bad-request", decide, parameters(approve, view=view, group="")),
        ("bad-request", decide, parameters(approve, view=view, shown="today")),
        ("bad-request", f"{decide}?group=2", parameters(approve, view=view)),
        ("bad-request", "Bundle/$submit", parameters()),
        ("bad-request", "Bundle/$submit", parameters(proposal={"resourceType": "Patient"})),
        ("invalid-proposal", "Bundle/$submit", unpinned),
        ("not-found", "Task/none/$plan", None),
        ("not-found", "Patient/amara", None),
    ):
        assert refusal(api.call(path, "doctor", body)) == code, (path, body)
    assert clinic.client.search("Provenance") == []
    assert len(clinic.client.search("Task")) == 1


def test_a_body_past_the_limit_is_refused(api):
    assert refusal(api.call("Bundle/$plan", "agent", b" " * (MAX_BODY + 1))) == "too-large"
    assert refusal(api.call("Bundle/$plan", "agent", iter([b" " * MAX_BODY, b" "]))) == "too-large"


def test_each_caller_has_a_rate(clinic):
    api = Api(clinic.host(), requests_per_minute=2)
    answers = [api.call("Task/1/$plan", token) for token in ("a", "a", "a", "b")]
    assert [refusal(each) == "throttled" for each in answers] == [False, False, True, False]
    assert 0 < int(answers[2].headers["retry-after"]) <= 30


def test_only_configured_origins_may_call_from_a_browser(clinic):
    api = Api(clinic.host(), origins=["https://App.example.org/"])
    asking = {"Access-Control-Request-Method": "POST"}
    asking["Access-Control-Request-Headers"] = "authorization,content-type"
    for origin, status in (("https://app.example.org", 200), ("https://other.example.org", 400)):
        preflight = api.http.options("Bundle/$plan", headers={"Origin": origin, **asking})
        assert preflight.status_code == status
    refused = api.call("Task/1/$plan", None, Origin="https://app.example.org")
    assert refused.headers["access-control-allow-origin"] == "https://app.example.org"
    with pytest.raises(CannotRun, match="not an origin"):
        review_app(clinic.host(), origins=["*"])


def test_a_fault_of_ours_after_the_commit_is_an_unknown_outcome(clinic, monkeypatch):
    monkeypatch.setattr("fhir_proposals.review.approval.verify", lambda *_: 1 / 0)
    api, task = Api(clinic.host()), clinic.submit()
    assert refusal(api.approve(task)) == "outcome-unknown"
    assert clinic.client.read(task)["status"] == "completed"
