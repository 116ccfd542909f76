import httpx
import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.review import Blocked, ask_servers, queue
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox
from tests.review.ward import dose_of
from tests.review.wire import client_through, entries_of, is_commit


def error(text, **more):
    issue = {"severity": "error", "code": "business-rule", "diagnostics": text, **more}
    return {"resourceType": "OperationOutcome", "issue": [issue]}


def with_a_highest_dose(ward, tap, limit):
    """A host whose server's `$validate` has a rule of its own."""

    def respond(request):
        if request.url.path.endswith("$validate"):
            for index, entry in enumerate(loads(request.content)["entry"]):
                order = entry["resource"]
                if "dosageInstruction" in order and dose_of(order)["value"] > limit:
                    where = (
                        f"Bundle.entry[{index}].resource/*MedicationRequest/1*/.dosageInstruction"
                    )
                    return httpx.Response(200, json=error("Dose too high.", expression=[where]))
        return tap.respond(request)

    return ward.host_with(client=client_through(respond))


def test_the_servers_own_rules_are_asked_at_submission(ward, tap):
    ward.host = with_a_highest_dose(ward, tap, 15)
    with pytest.raises(
        Blocked, match=r"MedicationRequest\.dosageInstruction: The server says: Dose"
    ):
        ward.submit()
    assert queue(ward.host) == []


def test_they_are_asked_again_at_execution(ward, tap):
    task = ward.submit()
    host = with_a_highest_dose(ward, tap, 15)
    review = ask_servers(host, ward.look(task))
    assert "Dose too high" in review.text()
    assert (review.json()["verdict"], review.json()["ok"]) == (
        "Cannot be approved as it stands",
        False,
    )
    result = ward.approve(task, host=host)
    assert (result.failure, ward.dose, tap.commits) == ("validation", 10, [])


def test_a_fault_that_the_record_already_has_does_not_block_a_change(ward, tap):
    ward.host = with_a_highest_dose(ward, tap, 5)
    task = ward.submit()
    assert "Dose too high" not in ask_servers(ward.host, ward.look(task)).text()
    assert ward.approve(task).applied


def test_a_profile_that_the_server_does_not_know_is_shown_and_does_not_block(ward, tap):
    def respond(request):
        if request.url.path.endswith("$validate"):
            where = ["Bundle.entry[0].resource/*Observation/null*/.meta.profile[0]"]
            return httpx.Response(200, json=error("Profile not found.", expression=where))
        return tap.respond(request)

    ward.host = ward.host_with(client=client_through(respond))
    task = ward.submit(ward.creates())
    assert "Profile not found" in ask_servers(ward.host, ward.look(task)).text()
    assert ward.approve(task).applied


@pytest.mark.parametrize(("place", "path"), [(1, "Bundle.entry[1]"), (2, "")])
def test_a_refused_transaction_blames_the_entry_of_the_proposal(ward, tap, place, path):
    def respond(request):
        if is_commit(request):
            return httpx.Response(422, json=error("No.", expression=[f"Bundle.entry[{place}]"]))
        return tap.respond(request)

    host = ward.host_with(client=client_through(respond))
    result = ward.approve(ward.submit(ward.creates()), host=host)
    assert [issue.path for issue in result.issues] == [path]


def test_a_server_that_answers_every_validate_with_an_error_has_none(ward, tap):
    def respond(request):
        unknown = request.url.path.endswith("$validate")
        return httpx.Response(400, json=error("Bad id.")) if unknown else tap.respond(request)

    ward.host = ward.host_with(client=client_through(respond))
    assert ward.approve(ward.submit()).applied


class Fork:
    def __init__(self, refuse=None):
        self.sandbox, self.refuse, self.held = Sandbox(), refuse, []
        transport = httpx.MockTransport(self.respond)
        self.client = FhirClient("http://localhost/fork/fhir", transport=transport)

    def respond(self, request):
        if self.refuse and any(e["request"]["method"] == "PUT" for e in entries_of(request)):
            return httpx.Response(422, json=error(self.refuse))
        self.held.append(self.sandbox.store.resources())
        url = str(request.url).replace("http://localhost/fork/fhir", Sandbox.BASE_URL)
        headers = {"Content-Type": "application/fhir+json"}
        sent = httpx.Request(request.method, url, content=request.content, headers=headers)
        return self.sandbox.respond(sent)


def test_a_fork_runs_the_transaction_on_copies_and_is_left_as_it_was(ward):
    fork, before = Fork(), ward.chart()
    fork.sandbox.store.load([{**ward.read(ward.goal), "lifecycleStatus": "cancelled"}])
    theirs = fork.sandbox.store.resources()
    review = ward.look(ward.submit(ward.titration(delete=True)))
    tried = ask_servers(ward.host, review, fork.client)
    assert (tried.ok, tried.view) == (True, review.view)
    assert "The fork ran the transaction" in tried.text()
    assert [dose_of(r)["value"] for r in fork.held[-1] if "dosageInstruction" in r] == [20]
    assert (fork.sandbox.store.resources(), ward.chart()) == (theirs, before)


def test_what_a_fork_refuses_is_not_submitted(ward):
    fork = Fork(refuse="Duplicate therapy.")
    with pytest.raises(Blocked, match="The fork says: Duplicate therapy"):
        ward.submit(fork=fork.client)
    assert fork.sandbox.store.resources() == []


def test_the_chart_cannot_be_its_own_fork(ward):
    with pytest.raises(CannotRun, match="disposable"):
        ward.submit(fork=ward.client)


def test_the_charts_own_server_under_another_url_is_refused_as_the_fork(ward, tap):
    def respond(request):
        request.url = httpx.URL(
            str(request.url).replace("http://alias.test/fhir", Sandbox.BASE_URL)
        )
        return tap.respond(request)

    alias = FhirClient("http://alias.test/fhir", transport=httpx.MockTransport(respond))
    with pytest.raises(CannotRun, match="not the one that holds the chart"):
        ward.submit(fork=alias)
    assert (len(ward.client.history("Patient")), ward.client.search("Basic")) == (1, [])
