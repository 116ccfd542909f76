"""A host keeps its probes' verdicts for every caller, so no race or one token may turn them."""

import httpx
import pytest

from fhir_proposals.fhir.jsonio import Number, dumps, loads
from fhir_proposals.review import Host, NotAllowed, Reviewer, reject
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.sandbox import Sandbox
from tests.review.ward import Ward
from tests.review.wire import client_through, entries_of, is_commit
from tests.store.faulty import FaultyServer
from tests.store.habits import refuse

LABEL = {"text": "A test of this server"}


@pytest.fixture
def sandbox():
    return Sandbox()


@pytest.fixture
def ward(sandbox):
    return Ward(sandbox.client())


def new_host(respond):
    return Host(client_through(respond), sleep=lambda _: None)


def patches_a_task(request):
    asked = (entry["request"] for entry in entries_of(request))
    return any(each["method"] == "PATCH" and each["url"].startswith("Task") for each in asked)


def round_samples(task):
    for item in task["input"]:
        if "valueDecimal" in item:
            item["valueDecimal"] = Number("1.5")


def drop_samples(task):
    task["input"] = [item for item in task["input"] if item["type"] != LABEL]


@pytest.mark.parametrize("meddling", [round_samples, drop_samples])
def test_what_someone_else_does_to_the_task_is_not_blamed_on_the_server(ward, sandbox, meddling):
    task, pending = ward.submit(ward.titration(Number("20.0"))), [meddling]

    def respond(request):
        answer = sandbox.respond(request)
        if pending and patches_a_task(request):
            ward.edit(task, pending.pop())
        return answer

    assert ward.approve(task, host=(host := new_host(respond))).applied
    assert (pending, all(host.probed.values())) == ([], True)


def test_a_patch_that_rounds_and_whose_reply_is_lost_says_nothing_of_plain_updates(ward, sandbox):
    task = ward.submit(ward.titration(Number("20.0")))

    def respond(request):
        answer = sandbox.respond(request)
        if patches_a_task(request) and answer.is_success:
            ward.edit(task, round_samples)
            raise httpx.ReadError("The connection was cut.")
        return answer

    assert (ward.approve(task, host=new_host(respond)).applied, str(ward.dose)) == (True, "20.0")


def test_samples_that_were_on_the_task_already_establish_nothing(ward, sandbox):
    task = ward.submit()
    values = ({"valueDecimal": Number("1.5")}, {"valueDecimal": 1200000}, {"valueString": "x"})
    ward.edit(task, lambda record: record["input"].extend({"type": LABEL, **v} for v in values))
    assert ward.approve(task, host=(host := new_host(sandbox.respond))).applied
    assert all(host.probed.values())


def test_a_rejection_clears_the_samples_of_an_approval_that_was_refused(ward, sandbox):
    def respond(request):
        refused = request.method == "POST" and request.url.path.endswith("Provenance")
        return httpx.Response(403) if refused else sandbox.respond(request)

    task = ward.submit()
    with pytest.raises(NotAllowed):
        ward.approve(task, host=new_host(respond))
    reject(ward.host, ward.look(task), Reviewer(ward.nurse), reason="duplicate")
    assert LABEL["text"] not in dumps(ward.read(task))


def test_a_token_that_is_shown_no_provenance_cannot_find_the_server_atomic(ward, sandbox):
    server = FaultyServer("is_not_atomic", sandbox)

    def respond(request):
        if any(entry["request"]["method"] != "GET" for entry in entries_of(request)):
            answer = server.respond(request)
            return refuse(412, "Stale.") if b'"412' in answer.content else answer
        if request.method == "POST" and request.url.path.endswith("/fhir"):
            if loads(request.content)["type"] == "batch":
                return httpx.Response(403)
        elif request.method == "GET" and request.url.path.endswith("/Provenance"):
            return httpx.Response(200, json={"resourceType": "Bundle", "type": "searchset"})
        return sandbox.respond(request)

    result = ward.approve(ward.submit(), host=(host := new_host(respond)))
    assert (result.failure, ward.dose) == ("transient", 10)
    assert "An operator can probe" in result.issues[0].message
    assert Ability.ATOMIC_TRANSACTIONS not in host.probed


def test_one_audit_event_that_is_refused_does_not_end_auditing(ward, sandbox):
    def respond(request):
        if is_commit(request) and b'"pinned-version"' in request.content:
            return refuse(422, "AuditEvent.entity.detail is not allowed.")
        return sandbox.respond(request)

    host = new_host(respond)
    assert ward.approve(ward.submit(ward.titration(delete=True)), host=host).issues
    assert ward.approve(task := ward.submit(ward.creates(30)), host=host).issues == ()
    assert len(ward.audit_events(task)) == 1
