"""The chart is on a server that takes single writes, and the records of review on another."""

import json
import random
from contextlib import suppress
from datetime import timedelta
from itertools import count

import httpx
import pytest

from fhir_proposals import validate
from fhir_proposals.cli.review import reviewing
from fhir_proposals.fhir.errors import CannotRun, Error
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.references import references_in
from fhir_proposals.review import (
    Host,
    NotAPerson,
    OtherRules,
    OutcomeUnknown,
    Reviewer,
    UnsafeServer,
    WrongState,
    approval,
    approve,
    ask_servers,
    open_review,
    prepare,
    queue,
    reconcile,
    reject,
    revise,
    settle,
    sweep,
    withdraw,
)
from fhir_proposals.review.host import REMEMBERED_LAGS
from fhir_proposals.review.records.task_store import read_task
from fhir_proposals.review.separate import doubt
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Unavailable
from fhir_proposals.store.sandbox import Sandbox
from fhir_proposals.store.scratch import LONGEST_LAG
from tests.agent.room import Room
from tests.agent.test_records import WHY
from tests.review.simulation import Killed
from tests.review.ward import Ward, dose_of, link
from tests.review.watcher import watching
from tests.review.wire import client_through
from tests.store.habits import LAG, Habits

pytestmark = pytest.mark.slow

READINGS = count(100)
LATER = timedelta(minutes=6)
RECORDS = "http://localhost:8081/fhir"


class TwoServers:
    """A ward whose host may only create on the chart's server, unless `methods` allows more.

    `meddle` sees each request to either server, with a function that would answer it.
    """

    def __init__(self, methods=("POST",), habits=(), **options):
        self.ehr, self.records, self.methods = Habits("single_writes", *habits), Sandbox(), methods
        self.sent, self.meddle = [], lambda request, answer: answer()
        self.ward = ward = Ward(self.ehr.sandbox.client())
        self.store = self.store_client()
        ward.host = Host(
            self.store,
            clock=ward.clock,
            sleep=self.ehr.sleep,
            chart_server=self.chart_client(),
            **options,
        )

    def chart_client(self):
        return client_through(lambda request: self.meddle(request, lambda: self._chart(request)))

    def store_client(self):
        def respond(request):
            return self.meddle(request, lambda: self.records.respond(request))

        return FhirClient(RECORDS, transport=httpx.MockTransport(respond), sleep=lambda _: None)

    def _chart(self, request):
        if is_chart_write(request):
            if request.method not in self.methods:
                return httpx.Response(405)
            self.sent.append(request.method)
        return self.ehr.respond(request)

    def allergy(self, identified=True):
        builder = self.ward.builder()
        active = {
            "system": "http://terminology.hl7.org/CodeSystem/allergyintolerance-clinical",
            "code": "active",
        }
        builder.create(
            {
                "resourceType": "AllergyIntolerance",
                "clinicalStatus": {"coding": [active]},
                "code": {"text": "Latex"},
                "patient": link(self.ward.patient),
            }
        )
        proposal = builder.build()
        if not identified:
            (entry,) = proposal["entry"]
            del entry["resource"]["identifier"], entry["request"]["ifNoneExist"]
        return proposal

    def allergies(self):
        return [
            f"AllergyIntolerance/{r['id']}" for r in self.ehr.store.search("AllergyIntolerance")
        ]

    def state(self, task):
        return read_task(self.ward.host, task).state

    def at_the_write(self, act):
        def meddle(request, answer):
            if not is_chart_write(request):
                return answer()
            self.meddle = lambda request, answer: answer()
            return act(answer)

        self.meddle = meddle


def is_chart_write(request):
    is_to_a_type = request.url.path.removeprefix("/fhir").strip("/") and "$" not in request.url.path
    return request.url.port is None and request.method != "GET" and bool(is_to_a_type)


def lose_reply(answer):
    answer()
    raise httpx.ReadError("The connection was cut.")


def lose_request(answer):
    raise httpx.ReadError("The connection was cut.")


@pytest.fixture
def two():
    return TwoServers()


def in_doubt(two, act=lose_request, identified=True):
    task = two.ward.submit(two.allergy(identified))
    two.at_the_write(act)
    with pytest.raises(OutcomeUnknown) as unknown:
        two.ward.approve(task)
    assert unknown.value.next_step == ("settle", task)
    return task


@pytest.mark.parametrize("stored", [True, False], ids=["queued", "synchronous"])
def test_an_allergy_is_approved_into_a_server_that_only_creates(two, stored):
    ward, proposal = two.ward, two.allergy()
    review = (
        ward.look(ward.submit(proposal, owner=ward.nurse))
        if stored
        else prepare(ward.host, proposal)
    )
    if stored:
        (item,) = queue(ward.host, patient=ward.patient, owner=ward.nurse)
        assert (item.patient, item.patient_name) == (ward.patient, "Ada Testperson")
    result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    assert (result.message, result.issues, two.sent) == ("Applied.", (), ["POST"])
    assert [write.reference for write in result.written] == two.allergies()
    assert reconcile(ward.host, result.reference).written[0].reference == two.allergies()[0]
    for name, profile in (
        (result.reference, "HostedTask"),
        (result.decision, "Decision"),
        (result.provenance, "Provenance"),
    ):
        assert validate(two.store.read(name), [f"ChangeProposal{profile}"]).valid
    records = [r for r in two.records.store.resources() if r["resourceType"] != "Bundle"]
    relative = {name.split("/")[0] for name in references_in(records) if name[0].isupper()}
    assert relative == {"Bundle", "Task", "Provenance"}
    with pytest.raises(WrongState, match="already been applied"):
        ward.submit(proposal)


def test_a_proposal_with_two_writes_is_refused_before_anything_is_stored(two):
    ward = two.ward
    with pytest.raises(UnsafeServer, match="2 writes") as refused:
        ward.submit(ward.creates())
    assert (refused.value.refusal, two.records.store.resources()) == ("unsupported", [])
    review = prepare(ward.host, ward.creates())
    assert not ask_servers(ward.host, review).ok
    with pytest.raises(UnsafeServer, match="2 writes"):
        approve(ward.host, review, Reviewer(ward.doctor), view=review.view)


def change(ward, action):
    builder = ward.builder()
    if action == "update":
        ward.update(builder, ward.order, lambda order: dose_of(order).update(value=20))
    else:
        builder.delete(ward.read(ward.flag))
    return builder.build()


@pytest.mark.parametrize("action", ["update", "delete"])
def test_an_update_or_a_delete_needs_an_operators_word_and_is_found_after_a_lost_reply(two, action):
    with pytest.raises(UnsafeServer, match="not known to honour"):
        two.ward.submit(change(two.ward, action))
    two = TwoServers(("PUT", "DELETE"), chart_pins=[action])
    task = two.ward.submit(change(two.ward, action))
    two.at_the_write(lose_reply)
    result = two.ward.approve(task)
    assert (result.issues, [write.action for write in result.written], len(two.sent)) == (
        (),
        [action],
        1,
    )


def test_an_edit_at_the_last_moment_fails_the_pin_and_returns_to_review():
    two = TwoServers(("PUT",), chart_pins=["update"])
    task = two.ward.submit(change(two.ward, "update"))
    two.at_the_write(lambda answer: two.ward.add_note() or answer())
    result = two.ward.approve(task)
    assert (result.failure, result.state, two.ward.dose) == ("drift", "pending-review", 10)
    assert two.ward.approve(task).rebased == (two.ward.order,)


def test_while_a_write_is_in_doubt_nothing_else_can_happen_to_it(two):
    ward, task = two.ward, in_doubt(two)
    proposal = ward.look(task).proposal
    ward.later = timedelta(days=8)
    for step in (
        lambda: ward.approve(task, ward.nurse),
        lambda: reject(ward.host, ward.look(task), Reviewer(ward.nurse), reason="duplicate"),
        lambda: withdraw(ward.host, task),
        lambda: revise(ward.host, task, two.allergy()),
        lambda: ward.submit(proposal),
    ):
        with pytest.raises(WrongState, match="may have been saved"):
            step()
    assert [swept.action for swept in sweep(ward.host)] == ["error"]
    assert (two.state(task), two.sent) == ("executing", [])


def test_a_write_that_arrives_late_is_found_and_cannot_be_settled_as_not_written(two):
    late = []
    task = in_doubt(two, lambda answer: late.append(answer) or lose_request(answer))
    late[0]()
    with pytest.raises(WrongState, match="is in the chart"):
        settle(two.ward.host, task, Reviewer(two.ward.nurse), written=False, comment="Not there.")
    assert [swept.action for swept in sweep(two.ward.host, grace=timedelta())] == ["applied"]
    assert (two.state(task), len(two.allergies())) == ("applied", 1)


def test_a_person_settles_that_nothing_was_written_and_it_can_be_approved_again(two):
    ward, task = two.ward, in_doubt(two)
    with pytest.raises(NotAPerson):
        settle(ward.host, task, Reviewer(ward.agent), written=False, comment="Not there.")
    with pytest.raises(WrongState, match="may still be on its way"):
        settle(ward.host, task, Reviewer(ward.nurse), written=False, comment="Too soon.")
    ward.later = LATER
    settle(ward.host, task, Reviewer(ward.nurse), written=False, comment="Looked twice.")
    assert "Looked twice" in ward.look(task).html()
    assert (ward.approve(task).applied, len(two.allergies())) == (True, 1)
    with pytest.raises(WrongState, match="no write of it is in doubt"):
        settle(ward.host, task, Reviewer(ward.nurse), written=False, comment="Again.")


def test_a_person_names_a_record_that_no_search_could_find(two):
    ward, task = two.ward, in_doubt(two, lose_reply, identified=False)
    (ours,), theirs = two.allergies(), Ward(ward.client).add_allergy()
    said = {"written": True, "comment": "Seen on the banner."}
    for wrong in (None, ward.order, "AllergyIntolerance/none", theirs):
        with pytest.raises(
            CannotRun, match=r"Name the record|no such record|not about this patient"
        ):
            settle(ward.host, task, Reviewer(ward.nurse), target=wrong, **said)
    result = settle(ward.host, task, Reviewer(ward.nurse), target=ours, **said)
    assert (result.applied, result.issues) == (True, ())
    assert "Seen on the banner" in str(two.store.read(task)["contained"])
    assert (
        two.store.read(result.provenance)["target"][0]["reference"] == f"{Sandbox.BASE_URL}/{ours}"
    )


def test_a_slow_write_that_was_settled_as_not_written_still_ends_applied(two):
    ward, task = two.ward, two.ward.submit(two.allergy())

    def slowly(answer):
        ward.later = LATER
        settle(ward.host, task, Reviewer(ward.nurse), written=False, comment="Too early.")
        return answer()

    two.at_the_write(slowly)
    assert (ward.approve(task).applied, two.state(task)) == (True, "applied")


def test_a_write_is_not_sent_long_after_its_mark_and_a_408_proves_nothing(two):
    def slow_mark(request, answer):
        two.ward.later += timedelta(minutes=2) * (b"write-sent" in request.content)
        return answer()

    task, two.meddle = two.ward.submit(two.allergy()), slow_mark
    assert (two.ward.approve(task).failure, two.sent) == ("transient", [])
    two.at_the_write(lambda answer: answer() and httpx.Response(408))
    assert (two.ward.approve(task).applied, two.sent) == (True, ["POST"])


def test_a_host_for_another_chart_neither_lists_nor_touches_the_review(two):
    task = two.ward.submit(two.allergy())
    elsewhere = FhirClient("https://ehr.test/fhir", transport=httpx.MockTransport(two.ehr.respond))
    for host in (Host(two.store), Host(two.store, chart_server=elsewhere)):
        assert (queue(host), sweep(host)) == ([], [])
        for step in (open_review, withdraw):
            with pytest.raises(OtherRules, match="is about the chart at"):
                step(host, task)


def test_a_rejection_and_a_new_allergy_are_seen_across_the_two_servers():
    two = TwoServers(("PUT",), chart_pins=["update"])
    ward = two.ward
    reject(
        ward.host,
        ward.look(ward.submit(change(ward, "update"))),
        Reviewer(ward.nurse),
        reason="other",
        comment="Dizzy.",
    )
    task = ward.submit(change(ward, "update"))
    assert "Dizzy" in ward.look(task).html()
    with watching(ward.host, interval=0.05, debounce=0.05) as wait_for:
        wait_for(lambda event: "by polling" in str(event))
        ward.add_allergy()
        assert wait_for(lambda event: getattr(event, "reference", None) == task).action == "flagged"


@pytest.mark.parametrize("habit", ["lags", "lags_but_for_identifiers"])
def test_where_the_chart_s_search_lags_two_proposals_of_one_order_make_one(habit):
    two = TwoServers(habits=[habit])
    ward, tasks = two.ward, []
    for _ in range(2):
        (builder := ward.builder()).create(ward.lab_order())
        tasks.append(ward.submit(builder.build()))
    hosts = [ward.host_with(), ward.host_with()]
    results = [ward.approve(task, host=host) for task, host in zip(tasks, hosts, strict=True)]
    assert ([len(result.written) for result in results], two.sent) == ([1, 0], ["POST"])


@pytest.mark.parametrize("known", ["stated", "seen", "seen by another process", "no"])
def test_where_the_chart_s_search_lags_an_allergy_recorded_after_the_view_is_found(known):
    two = TwoServers(("POST", "PUT"), ["lags"], chart_pins=["update"])
    ward = two.ward
    if known == "stated":
        ward.host = ward.host_with(chart_lag=LAG)
    elif known == "seen":
        ward.approve(ward.submit(ward.lab_orders(1)))
    elif known == "seen by another process":
        ward.approve(ward.submit(ward.lab_orders(1)), host=ward.host_with())
    two.ehr.catch_up()
    review = ward.look(ward.submit(change(ward, "update")))
    ward.add_allergy()
    result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    if known == "no":  # Only a write can show the lag, so the reviewer is told afterwards.
        assert [issue.rule for issue in result.issues] == ["written-meanwhile"]
    else:
        assert (result.failure, ward.dose) == ("drift", 10)


def add_readings(ward, number):
    """Apply that many new readings, each in a process of its own. Gives the last Task."""
    for _ in range(number):
        (builder := ward.builder()).create(ward.observation(next(READINGS)))
        ward.approve(task := ward.submit(builder.build()), host=ward.host_with())
    return read_task(ward.host, task)


def first_wait(two):
    """How long a new process waits before its last look at the chart."""
    ward, slept = two.ward, []
    host = ward.host_with(sleep=lambda seconds: (slept.append(seconds), two.ehr.sleep(seconds)))
    assert ward.approve(ward.submit(two.allergy()), host=host).applied
    return slept[0] if slept else 0


@pytest.mark.parametrize("store", ["sorts", "refuses to", "ignores it", "by patient", "shared"])
def test_the_applied_task_keeps_the_lag_for_the_next_process(store):
    two = TwoServers()

    def meddle(request, answer):
        asked = request.url.params
        if store == "by patient" and asked.get("status") == "completed" and "patient" not in asked:
            return httpx.Response(403)
        if "_sort" in asked and store == "ignores it":
            return two.records.respond(httpx.Request("GET", request.url.copy_remove_param("_sort")))
        return httpx.Response(400) if "_sort" in asked and store == "refuses to" else answer()

    two.meddle = meddle
    assert add_readings(two.ward, REMEMBERED_LAGS).search_lag == 0
    two.ehr.habits.add("lags")
    two.ehr.catch_up()
    applied = add_readings(two.ward, 1)
    assert (applied.search_lag >= LAG, validate(applied.resource).valid) == (True, True)
    if store == "shared":
        transport = httpx.MockTransport(Sandbox().respond)
        other = Ward(chart := FhirClient("http://localhost:8082/fhir", transport=transport))
        other.host = Host(two.store_client(), chart_server=chart)
        add_readings(other, REMEMBERED_LAGS)
    assert first_wait(two) == applied.search_lag


def test_a_lag_that_has_passed_is_forgotten():
    two = TwoServers(habits=["lags"])
    assert add_readings(two.ward, 1).search_lag >= LAG
    two.ehr.habits.remove("lags")
    add_readings(two.ward, REMEMBERED_LAGS)
    assert first_wait(two) == 0


def test_the_time_that_searches_take_counts_as_lag():
    two = TwoServers(habits=["lags"])

    def slowly(request, answer):
        if request.url.port != 8081:
            two.ehr.sleep(2)
            two.ward.later = timedelta(seconds=two.ehr.now)
        return answer()

    two.meddle = slowly
    assert add_readings(two.ward, 1).search_lag >= LAG - 2


def test_a_write_that_no_search_ever_finds_is_applied_with_a_warning():
    two = TwoServers(habits=["lags"])
    host = two.ward.host_with(sleep=lambda _: None)
    result = two.ward.approve(two.ward.submit(two.allergy()), host=host)
    assert (result.applied, [issue.rule for issue in result.issues]) == (True, ["search-lags"])
    assert read_task(host, result.reference).search_lag >= LONGEST_LAG


def test_a_write_for_which_no_token_can_be_had_is_not_in_doubt(two):
    def token():
        if read_task(two.ward.host, task).write_sent:
            raise Unavailable("Cannot get a token.")
        return "secret"

    task = two.ward.submit(two.allergy())
    host = two.ward.host_with(chart_server=two.chart_client().under(token))
    result = two.ward.approve(task, host=host)
    assert (result.failure, result.state, two.sent) == ("transient", "pending-review", [])


def test_an_approval_with_nothing_to_write_does_not_undo_a_withdrawal(two, monkeypatch):
    ward, proposal = two.ward, two.allergy()
    task, plan_again = ward.submit(proposal), approval.plan_again
    ward.client.create(proposal["entry"][0]["resource"])
    with monkeypatch.context() as patch:
        patch.setattr(
            approval, "plan_again", lambda *given: withdraw(ward.host, task) and plan_again(*given)
        )
        assert (ward.approve(task).failure, two.state(task)) == ("moved", "withdrawn")
    result = ward.approve(ward.submit(proposal))
    assert (result.applied, result.written, result.issues, two.sent) == (True, (), (), [])


def run_with_faults(faults, identified):
    """Approve with these faults, by the number of the request. Then recover, and approve again."""
    two, late, numbers = TwoServers(), [], iter(range(10_000))
    ward, host = two.ward, two.ward.host
    task = ward.submit(two.allergy(identified))
    review, dead = ward.look(task), []

    def meddle(request, answer):
        fault = "kill before" if dead else faults.get(next(numbers))
        response = answer() if fault in (None, "cut after", "kill after") else None
        if fault is None:
            return response
        late.extend([answer] if fault == "delay" else [])
        dead.extend([True] if fault.startswith("kill") else [])
        raise Killed if dead else httpx.ReadError("The connection was cut.")

    two.meddle = meddle
    try:
        said = approve(host, review, Reviewer(ward.doctor), view=review.view).applied
    except (OutcomeUnknown, Killed):
        said = None
    except Error:
        said = False
    requests, two.meddle = next(numbers), lambda request, answer: answer()
    with suppress(OutcomeUnknown):
        reconcile(host, task)
    for answer in late:
        answer()
    assert said in (None, bool(two.allergies())), "the reviewer was told something false"
    try:
        reconcile(host, task)
    except OutcomeUnknown:
        assert not (identified and two.allergies()), "a write that could be found was left in doubt"
        ward.later = LATER
        found = next(iter(two.allergies()), None)
        settle(
            host, task, Reviewer(ward.nurse), written=bool(found), target=found, comment="Checked."
        )
    with suppress(WrongState):
        ward.approve(task, ward.nurse)
    executions = two.records.store.search("Provenance?_tag=execution")
    assert (len(two.allergies()), len(executions), two.state(task)) == (1, 1, "applied"), faults
    return requests


FAULTS = ("cut before", "cut after", "delay", "kill before", "kill after")


@pytest.mark.parametrize("fault", ["cut after", "delay", "kill after"])
def test_a_crash_or_a_lost_reply_at_any_request_leaves_exactly_one_allergy(fault):
    for number in range(run_with_faults({}, identified=True)):
        run_with_faults({number: fault}, identified=True)


def test_so_do_several_at_once():
    for seed in range(20):
        dice = random.Random(seed)
        faults = {dice.randrange(8, 24): dice.choice(FAULTS[:3] * 2 + FAULTS) for _ in range(4)}
        run_with_faults(faults, identified=dice.random() < 0.5)


def test_the_commands_take_a_write_in_doubt_to_its_end(two, run, monkeypatch):
    clients = {Sandbox.BASE_URL: two.chart_client, RECORDS: two.store_client}
    prefixes = {}
    monkeypatch.setattr(Host, "back_off", lambda *_: False)
    monkeypatch.setattr(
        reviewing,
        "connect",
        lambda url, prefix="FHIR_": prefixes.update({url: prefix}) or clients[url](),
    )

    def do(*words, **options):
        return run(*words, "--server", Sandbox.BASE_URL, "--records", RECORDS, **options)

    task = json.loads(do("submit", "-", "--format", "json", input=dumps(two.allergy())).stdout)[
        "task"
    ]
    assert "Ada Testperson" in do("queue").stdout
    view = json.loads(do("show", task, "--format", "json").stdout)["view"]
    two.at_the_write(lose_request)
    words = (task, "--reviewer", two.ward.doctor, "--chart-lag", "0.01")
    assert "from 0 to 60 s" in do("queue", "--chart-lag", "-1").stderr
    unknown = do("approve", *words, "--view", view)
    assert (unknown.exit_code, f"settle {task}" in unknown.stderr, RECORDS in unknown.stderr) == (
        2,
        True,
        True,
    )
    monkeypatch.setattr(doubt, "ABANDONED_AFTER", timedelta())
    assert do("settle", *words, "--comment", "Not there.").exit_code == 2
    assert do("settle", *words, "--comment", "Not there.", "--not-written").exit_code == 0
    assert (do("approve", *words, "--view", view).exit_code, len(two.allergies())) == (0, 1)
    assert prefixes == {Sandbox.BASE_URL: "FHIR_", RECORDS: "FHIR_RECORDS_"}


def test_an_agent_over_mcp_reads_the_chart_and_adds_only_what_was_approved(two):
    room = Room()
    room.host = Host(two.store, chart_server=room.host.client)
    (entry,) = two.allergy(identified=False)["entry"]
    record = {**entry["resource"], "patient": link("Patient/amara")}
    answer = room.call("propose_records", {**WHY, "records": [record]}, mode="proposals")
    added = [r["resourceType"] for r in room.store.resources() if r not in room.before]
    assert (answer["saved"], added) == (True, ["AllergyIntolerance"])
