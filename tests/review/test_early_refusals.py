"""What a server cannot apply is refused before the decision, or else with its real cause."""

import json

import httpx
import pytest

from fhir_proposals.cli.review import confirming, reviewing
from fhir_proposals.fhir.jsonio import Number, dumps, loads
from fhir_proposals.review import (
    Host,
    Reviewer,
    UnsafeServer,
    ask_servers,
    plan_parameters,
    queue,
    reject,
    revise,
    submit,
)
from fhir_proposals.review.execution.size import bytes_in_commit
from fhir_proposals.store.abilities import probe_server
from fhir_proposals.store.sandbox import Identity, Sandbox
from tests.review.test_access import AUTHOR, REVIEWER
from tests.review.ward import Ward, link
from tests.review.wire import client_through, entries_of, is_commit, is_write
from tests.store.faulty import FaultyServer
from tests.store.habits import Habits, refuse

NO_PROVENANCE = "takes no Provenance records.*Separate records"
NO_CIRCLES = "refer to one another.*second proposal"
TOO_LARGE = "too large for the server.*Split it"
ANSWERS_413 = {
    "a gateway's": lambda: httpx.Response(413, text="<html>Request Entity Too Large</html>"),
    "the server's": lambda: refuse(413, "Too long."),
}


class Site:
    """An author and a reviewer with the guide's scopes, and a doctor who may do anything."""

    def __init__(self):
        self.ward = ward = Ward((sandbox := Sandbox()).client())
        tokens = {
            "author": Identity(ward.agent, tuple(AUTHOR.split())),
            "reviewer": Identity(ward.doctor, tuple(REVIEWER.split())),
            "doctor": Identity(ward.doctor),
        }
        self.sandbox = Sandbox(sandbox.store, tokens=tokens)
        self.requests, self.habit = [], lambda request: None

    def respond(self, request):
        self.requests.append(request)
        return self.habit(request) or self.sandbox.respond(request)

    def host(self, token):
        return Host(client_through(self.respond, token), sleep=lambda _: None)

    def submit(self, proposal):
        return submit(self.host("author"), proposal).task

    def plan(self, task, host):
        self.requests.clear()
        plan = plan_parameters(host, self.ward.look(task, host))
        assert not any(map(is_write, self.requests))
        (approvable,) = (p["valueBoolean"] for p in plan["parameter"] if p["name"] == "approvable")
        return approvable, dumps(plan)


@pytest.fixture
def site():
    return Site()


@pytest.fixture
def do(site, run, monkeypatch):
    def do(token, *words, **options):
        monkeypatch.setattr(reviewing, "connect", lambda _: client_through(site.respond, token))
        result = run(*words, "--server", Sandbox.BASE_URL, **options)
        return result.exit_code, " ".join(result.output.split())

    return do


def circle(ward):
    proposal = ward.lab_orders(2)
    for one, other in zip(proposal["entry"], reversed(proposal["entry"]), strict=True):
        one["resource"]["supportingInfo"] = [link(other["fullUrl"])]
    return proposal


def refuses_provenance(request, *, alone=True):
    urls = [entry["request"]["url"] for entry in entries_of(request)]
    posted = alone and request.method == "POST" and request.url.path.endswith("/Provenance")
    return refuse(405, "No.") if posted or "Provenance" in urls else None


def test_show_refuses_a_delete_whose_pin_is_ignored(site, do):
    site.habit = FaultyServer("ignores_delete_pins", site.sandbox).respond
    task, before = site.submit(site.ward.titration(delete=True)), site.ward.chart()
    status, said = do("doctor", "show", task)
    assert (status, "ignores the version pin on a DELETE" in said) == (1, True)
    assert (site.ward.chart(), site.ward.client.search("Basic")) == (before, [])


def test_a_delete_that_this_reviewer_cannot_test_is_refused_before_any_question(
    site, do, monkeypatch
):
    task = site.submit(site.ward.titration(delete=True))
    monkeypatch.setattr(confirming, "at_terminal", lambda: True)
    for words in (("show", task), ("approve", task, "--reviewer", site.ward.doctor)):
        status, said = do("reviewer", *words)
        assert (status, "this token cannot. An operator can probe" in said) == (1, True)
        assert "Confirm each" not in said
    status, said = do("doctor", "show", task)
    assert (status, "not yet known" in said) == (0, False)


def test_a_plan_writes_nothing_so_it_warns_until_the_host_knows(site):
    site.habit = FaultyServer("ignores_delete_pins", site.sandbox).respond
    submitted = submit(site.host("author"), site.ward.titration(delete=True))
    assert [note.rule for note in submitted.review.notes[4]] == ["untested-store"]
    approvable, said = site.plan(submitted.task, host := site.host("doctor"))
    assert (approvable, "not yet known whether the server refuses to delete" in said) == (True,) * 2
    ask_servers(host, site.ward.look(submitted.task, host), probe=True)
    approvable, said = site.plan(submitted.task, host)
    assert (approvable, "ignores the version pin" in said) == (False, True)


def test_an_author_who_could_test_a_delete_is_not_told_that_it_is_untested(site):
    assert submit(site.host("doctor"), site.ward.titration(delete=True)).review.notes == {}


def test_a_revision_is_probed_as_a_submission_is(site):
    task = site.submit(site.ward.creates())
    site.habit = FaultyServer("rounds_decimals", site.sandbox).respond
    with pytest.raises(UnsafeServer, match="drops a decimal's precision"):
        revise(site.host("author"), task, site.ward.creates(Number("1.50")))
    assert site.ward.state(task) == "pending-review"


def test_a_server_that_takes_no_provenance_is_refused_at_submission(site):
    site.habit = refuses_provenance
    with pytest.raises(UnsafeServer, match=NO_PROVENANCE):
        site.submit(site.ward.creates())
    assert queue(site.ward.host) == []


def test_so_is_one_that_only_says_so_in_its_metadata(site):
    def says_so(request):
        if not request.url.path.endswith("/metadata"):
            return None
        kinds = [{"type": "Provenance", "interaction": [{"code": "read"}]}]
        rest = [{"mode": "server", "resource": kinds}]
        return httpx.Response(200, json={"resourceType": "CapabilityStatement", "rest": rest})

    task, site.habit = site.submit(site.ward.creates()), says_so
    with pytest.raises(UnsafeServer, match=NO_PROVENANCE):
        site.submit(site.ward.creates(30))
    approvable, said = site.plan(task, site.host("reviewer"))
    assert (approvable, "Separate records" in said) == (False, True)


@pytest.mark.parametrize("token", ["reviewer", "doctor"])
def test_where_that_was_hidden_from_the_author_a_decision_names_it(site, token):
    ward, host = site.ward, site.host(token)
    task, site.habit = site.submit(ward.creates()), refuses_provenance
    with pytest.raises(UnsafeServer, match=NO_PROVENANCE):
        ward.approve(task, host=host)
    with pytest.raises(UnsafeServer, match=NO_PROVENANCE):
        reject(host, ward.look(task, host), Reviewer(ward.doctor), reason="duplicate")


def test_so_does_a_commit_whose_provenance_is_refused(site):
    task = site.submit(site.ward.creates())
    site.habit = lambda request: refuses_provenance(request, alone=False)
    result = site.ward.approve(task, host=site.host("doctor"))
    assert (result.failure, "Separate records" in result.issues[0].message) == ("unsafe", True)


def test_a_kind_of_write_that_the_server_lacks_is_not_called_invalid(site):
    task = site.submit(site.ward.creates())
    site.habit = lambda r: refuse(405, "No.") if b'"url":"Observation"' in r.content else None
    result = site.ward.approve(task, host=site.host("doctor"))
    assert result.message.startswith("The server does not take one of these kinds of write.")


def test_records_that_refer_to_one_another_apply_where_the_server_can(site):
    task = site.submit(circle(site.ward))
    assert len(site.ward.approve(task, host=site.host("reviewer")).written) == 2
    assert len(site.ward.client.search("Task")) == 1
    assert json.loads(probe_server(site.ward.client))["abilities"]["circular-references"]
    assert site.ward.client.search("Basic") == []


def test_where_entries_run_in_order_they_are_refused_as_early_as_a_token_can_tell(site, do):
    task = site.submit(circle(site.ward))
    site.habit = Habits("listed_order", sandbox=site.sandbox).respond
    with pytest.raises(UnsafeServer, match=NO_CIRCLES):
        site.submit(circle(site.ward))
    status, said = do("doctor", "show", task)
    assert (status, "add it by a second proposal" in said) == (1, True)
    assert "not yet known whether the server can create" in do("reviewer", "show", task)[1]
    result = site.ward.approve(task, host=site.host("reviewer"))
    assert result.message.startswith("The server refused the changes.")
    assert "add it by a second proposal" in result.issues[-1].message


@pytest.mark.parametrize(
    "draft",
    [lambda w: w.lab_orders(1), lambda w: w.lab_orders(30), lambda w: w.titration(delete=True)],
)
def test_the_size_that_is_tested_is_a_little_over_that_of_the_commit(site, draft):
    submitted = submit(host := site.host("doctor"), draft(site.ward))
    site.ward.approve(submitted.task, host=host)
    (commit,) = filter(is_commit, site.requests)
    assert 0 < bytes_in_commit(host, submitted.review) - len(commit.content) < 3500


@pytest.mark.parametrize("answer", ANSWERS_413.values(), ids=ANSWERS_413)
@pytest.mark.parametrize("fits", ["nothing", "the proposal"])
def test_a_proposal_of_too_many_bytes_is_refused_at_submission_and_at_show(site, answer, fits):
    task = site.submit(site.ward.lab_orders(30))
    envelope = site.ward.read(site.ward.read(task)["focus"]["reference"])
    limit = 3000 if fits == "nothing" else len(dumps(envelope)) + 500
    site.habit = lambda r: answer() if len(r.content) > limit and is_large_write(r) else None
    with pytest.raises(UnsafeServer, match=TOO_LARGE):
        site.submit(site.ward.lab_orders(30))
    review = ask_servers(host := site.host("reviewer"), site.ward.look(task, host))
    assert (review.ok, "Split it" in " ".join(review.text().split())) == (False, True)


def is_large_write(request):
    return loads(request.content).get("type") != "batch"


@pytest.mark.parametrize("answer", ANSWERS_413.values(), ids=ANSWERS_413)
def test_a_proposal_that_is_too_large_to_store_says_so(site, answer):
    site.habit = lambda r: answer() if r.url.path.endswith("/DocumentReference") else None
    with pytest.raises(UnsafeServer, match=TOO_LARGE):
        site.submit(site.ward.creates())


@pytest.mark.parametrize("answer", ANSWERS_413.values(), ids=ANSWERS_413)
@pytest.mark.parametrize("is_large", [is_commit, lambda r: r.url.path.endswith("$validate")])
def test_a_413_after_the_decision_is_not_retried_and_says_to_split(site, answer, is_large):
    task = site.submit(site.ward.lab_orders(10))
    site.requests.clear()
    site.habit = lambda request: answer() if is_large(request) else None
    result = site.ward.approve(task, host=site.host("reviewer"))
    assert result.message.startswith("This proposal is too large for the server. Split it")
    assert (result.refusal, result.state) == ("unsafe-store", "pending-review")
    assert sum(map(is_large, site.requests)) == 1
