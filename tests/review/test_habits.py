"""The lifecycle behind a proxy for each habit of real servers, alone and as vendors have them."""

import httpx
import pytest

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import clone
from fhir_proposals.review import (
    Host,
    Reviewer,
    UnsafeServer,
    approve,
    ask_servers,
    prepare,
    queue,
    reconcile,
    submit,
    withdraw,
)
from tests.review.simulation import random_run
from tests.review.suite import Applying, Deleting, Reviewing
from tests.review.ward import Ward
from tests.store.habits import COMBINATIONS, Habits

FHIR_JSON = {"Content-Type": "application/fhir+json"}


class WardBehind(Ward):
    """The host goes through the proxy. The test itself sees the server as it really is."""

    def __init__(self, *habits):
        self.server, self.takes_audit_events = Habits(*habits), "no_audit_events" not in habits
        super().__init__(self.server.sandbox.client())
        self.host = Host(self.server.client(), clock=self.clock, sleep=self.server.sleep)
        self.server.catch_up()


class UnhurriedWard(WardBehind):
    """Search catches up between the steps of a test, though never within one."""

    @property
    def host(self):
        self.server.catch_up()
        return self._host

    @host.setter
    def host(self, host):
        self._host = host


@pytest.mark.slow
class TestTheLifecycleSuite(Reviewing, Applying, Deleting):
    @pytest.fixture(params=COMBINATIONS)
    def ward(self, request):
        return UnhurriedWard(*COMBINATIONS[request.param])


@pytest.mark.slow
@pytest.mark.parametrize("name", COMBINATIONS)
def test_seeded_faults_and_races_break_nothing(name):
    first = 1000 + 20 * list(COMBINATIONS).index(name)
    outcomes = {random_run(seed, COMBINATIONS[name])[1] for seed in range(first, first + 20)}
    assert outcomes == {True, False}


@pytest.mark.parametrize("habit", ["lags", "lags_but_for_identifiers"])
def test_where_search_lags_one_file_approved_twice_runs_once(habit):
    ward = WardBehind(habit)
    proposal = ward.creates()
    reviews = [prepare(ward.host, proposal) for _ in range(2)]
    tasks = [submit(ward.host, clone(proposal)).task for _ in range(2)]
    results = []
    for attempt in (
        *(lambda t=task: ward.approve(t) for task in tasks),
        *(lambda r=r: approve(ward.host, r, Reviewer(ward.nurse), view=r.view) for r in reviews),
    ):
        try:
            results.append(attempt().failure is None)
        except Refused:
            results.append(False)
    assert (results.count(True), len(ward.found("ServiceRequest"))) == (1, 1)


@pytest.mark.parametrize("habit", ["lags", "lags_but_for_identifiers"])
def test_where_search_lags_an_allergy_recorded_after_the_view_stops_the_dose(habit):
    ward = WardBehind(habit)
    review = ward.look(ward.submit())
    ward.add_allergy()
    result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    assert (result.failure, ward.dose) == ("drift", 10)


def test_where_search_lags_a_server_that_keeps_part_of_a_failed_transaction_is_found_out():
    ward = WardBehind("lags")
    respond = ward.server.sandbox.respond

    def not_atomic(request):
        if (answer := respond(request)).status_code == 412:
            content = request.content.replace(b'"transaction"', b'"batch"')
            respond(httpx.Request("POST", request.url, headers=FHIR_JSON, content=content))
        return answer

    ward.server.sandbox.respond = not_atomic
    result = ward.approve(ward.submit())
    assert (result.failure, ward.dose) == ("unsafe", 10)


def test_ten_orders_apply_where_a_condition_limits_a_transaction_to_eight_entries():
    ward = WardBehind("few_entries_with_a_condition")
    result = ward.approve(ward.submit(ward.lab_orders(10)))
    assert (result.applied, result.issues, len(ward.found("ServiceRequest"))) == (True, (), 10)


def test_where_audit_events_are_refused_their_facts_are_on_the_task_and_in_the_result():
    ward = WardBehind("no_audit_events")
    task = ward.submit(ward.titration(delete=True))
    result = ward.approve(task)
    said = [issue.message for issue in result.issues]
    assert result.applied
    assert f"refuses AuditEvents, so their facts are kept on the Task. {ward.doctor}" in said[0]
    assert said[1] == f"{ward.flag} was deleted at version 1."
    assert [issue.message for issue in reconcile(ward.host, task).issues] == said


@pytest.mark.parametrize(
    ("habit", "draft", "why"),
    [
        ("hundred_and_fifty_entries", lambda w: w.lab_orders(150), "too large.*Split it"),
        ("fifty_updates", lambda w: w.many_updates(50), "too large.*51 updates.*Split it"),
        ("single_writes", lambda w: w.lab_orders(1), "no transactions.*Separate records"),
    ],
)
def test_what_could_never_be_applied_is_refused_at_submission(habit, draft, why):
    ward = WardBehind(habit)
    with pytest.raises(UnsafeServer, match=why):
        ward.submit(draft(ward))
    assert [ward.client.search(kind) for kind in ("Task", "Bundle", "DocumentReference")] == [
        []
    ] * 3


def test_a_proposal_just_within_the_limits_is_applied():
    ward = WardBehind("fifty_updates", "hundred_and_fifty_entries")
    assert len(ward.approve(ward.submit(ward.many_updates(49))).written) == 49


def test_one_that_someone_else_queued_is_shown_as_too_large():
    ward = WardBehind()
    task = ward.submit(ward.lab_orders(150))
    ward.server.habits.add("hundred_and_fifty_entries")
    host = ward.host_with()
    review = ask_servers(host, ward.look(task, host))
    assert not review.ok
    assert "too large for the server" in " ".join(review.text().split())


def test_where_a_condition_is_only_an_identifier_a_withdrawn_proposal_can_be_sent_again():
    ward = WardBehind("conditions_by_identifier_only")
    proposal = ward.titration()
    withdraw(ward.host, first := ward.submit(proposal))
    second = ward.submit(proposal)
    assert [item.task for item in queue(ward.host)] == [second] != [first]


def test_the_plan_digest_does_not_depend_on_how_a_server_spells_its_references():
    ward = WardBehind("absolute_references")
    task = ward.submit()
    direct = ward.host_with(client=ward.client)
    assert ward.look(task).plan_digest == ward.look(task, direct).plan_digest
