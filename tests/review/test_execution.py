"""Each way that an execution can go, one at a time."""

from base64 import b64decode
from datetime import timedelta

import httpx
import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Number, dumps, loads
from fhir_proposals.review import (
    OutcomeUnknown,
    Reviewer,
    StaleView,
    UnsafeServer,
    WrongState,
    approve,
    prepare,
    queue,
    reconcile,
    reject,
    revise,
    sweep,
    withdraw,
)
from fhir_proposals.review.records.task_store import read_task
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.sandbox import Sandbox
from tests.review.ward import Ward, dose_of, link, rebuilt
from tests.review.wire import client_through, entries_of, is_commit, is_write
from tests.store.faulty import FaultyServer


def refusal(status, text="No.", **headers):
    issue = {"severity": "error", "code": "business-rule", "diagnostics": text}
    outcome = {"resourceType": "OperationOutcome", "issue": [issue]}
    return lambda request: httpx.Response(status, json=outcome, headers=headers)


def meanwhile(step):
    def act(request):
        step()

    return act


def results_audited(ward, task):
    extensions = (e for event in ward.audit_events(task) for e in event["extension"])
    return sorted(e["valueCoding"]["code"] for e in extensions if "valueCoding" in e)


def test_a_lost_reply_is_recognised_as_a_replay(ward, tap):
    task = ward.submit(ward.creates())
    tap.at_commit = [tap.lose_reply]
    result = ward.approve(task)
    assert (result.applied, result.failure, len(result.written)) == (True, None, 2)
    assert (len(tap.commits), len(ward.found("ServiceRequest"))) == (1, 1)
    assert results_audited(ward, task) == ["applied", "replayed", "unknown"]


def test_a_transient_fault_is_retried_after_as_long_as_the_server_asks(ward, tap):
    task = ward.submit()
    tap.at_commit = [refusal(429, **{"Retry-After": "7"}), tap.lose_request]
    assert ward.approve(task).applied
    assert ward.waits == [7, 0.5]
    assert results_audited(ward, task) == ["applied", "transient", "unknown"]


@pytest.mark.parametrize(
    ("answers", "failure", "audited"),
    [
        ([refusal(422, "Not on the formulary.")], "validation", "invalid"),
        ([refusal(403)], "access", "forbidden"),
        ([refusal(503)] * 5, "transient", "transient"),
        ([refusal(429, **{"Retry-After": "3600"})], "transient", "transient"),
    ],
)
def test_a_failure_is_named_and_returns_to_review_with_its_outcome(
    ward, tap, answers, failure, audited
):
    before, task = ward.chart(), ward.submit()
    tap.at_commit = list(answers)
    result = ward.approve(task)
    assert (result.failure, result.state, ward.chart()) == (failure, "pending-review", before)
    assert len(tap.commits) == len(answers)
    kept = read_task(ward.host, task).contained("outcome")
    assert kept["issue"][0]["details"]["text"] == result.issues[0].message
    assert audited in results_audited(ward, task)
    assert ward.approve(task).issues == ()


def test_an_edit_at_the_last_moment_is_rebased_if_it_is_of_a_low_risk_target(ward, tap):
    task = ward.submit()
    tap.at_commit = [meanwhile(lambda: ward.add_note(ward.goal))]
    assert ward.approve(task).rebased == (ward.goal,)
    assert (ward.dose, len(ward.read(ward.goal)["note"])) == (20, 1)


@pytest.mark.parametrize(
    "event",
    [
        Ward.change_unit,
        Ward.add_allergy,
        lambda ward: ward.add(**ward.lab_order()),
        lambda ward: ward.client.delete(ward.flag),
        lambda ward: ward.edit(ward.flag, lambda flag: flag.update(status="inactive")),
        lambda ward: ward.edit(ward.reading, lambda r: r.update(status="entered-in-error")),
    ],
    ids=["unit", "allergy", "duplicate", "already deleted", "edited", "evidence"],
)
def test_what_changes_the_meaning_after_approval_sends_it_back(ward, tap, event):
    task = ward.submit(ward.titration(delete=True))
    tap.at_commit = [lambda request: (event(ward), refusal(503)(request))[1]]
    result = ward.approve(task)
    assert (result.failure, result.state, ward.dose) == ("drift", "pending-review", 10)
    assert result.issues


@pytest.mark.parametrize("stored", [True, False])
def test_an_allergy_recorded_while_the_reviewer_reads_makes_the_view_stale(ward, stored):
    review = ward.look(ward.submit()) if stored else prepare(ward.host, ward.titration())
    ward.add_allergy()
    with pytest.raises(StaleView):
        approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    assert ward.dose == 10


@pytest.mark.parametrize(
    ("step", "state"),
    [
        (lambda ward, task: withdraw(ward.host, task), "withdrawn"),
        (lambda ward, task: revise(ward.host, task, ward.titration(40)), "content-revised"),
    ],
)
def test_a_withdrawal_or_a_revision_beats_a_transaction_on_its_way(ward, tap, step, state):
    task = ward.submit()
    tap.at_commit = [meanwhile(lambda: step(ward, task))]
    result = ward.approve(task)
    assert (result.failure, result.state, ward.dose) == ("moved", state, 10)


def test_a_proposal_does_not_run_once_it_has_expired_during_the_retries(ward, tap):
    task = ward.submit()
    tap.at_commit = [lambda r: (setattr(ward, "later", timedelta(days=8)), refusal(503)(r))[1]]
    assert (ward.approve(task).failure, ward.dose) == ("moved", 10)


@pytest.mark.parametrize("committed", [True, False])
def test_an_outcome_that_cannot_be_learnt_is_never_called_a_failure(ward, tap, committed):
    task = ward.submit()
    tap.at_commit = [tap.go_down_after if committed else tap.go_down_before]
    with pytest.raises(OutcomeUnknown, match="not yet known") as unknown:
        ward.approve(task)
    assert unknown.value.next_step == ("reconcile", task)
    tap.down = False
    result = reconcile(ward.host, task)
    assert (result.applied, ward.dose) == (committed, 20 if committed else 10)
    assert result.state == ("applied" if committed else "pending-review")


def test_an_outage_after_the_response_is_still_a_success(ward, tap):
    def commit_then_go_down(request):
        tap.down = True
        return tap.sandbox.respond(request)

    task = ward.submit()
    tap.at_commit = [commit_then_go_down]
    result = ward.approve(task)
    assert (result.applied, result.failure) == (True, None)
    assert result.next_step == ("reconcile", task)


def interrupted_synchronous_review(ward, tap):
    review = prepare(ward.host, ward.creates())
    tap.at_commit = [tap.go_down_before]
    with pytest.raises(OutcomeUnknown) as unknown:
        approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    tap.down = False
    return unknown.value.reference


def test_two_resumptions_of_a_synchronous_review_share_its_task(ward, tap):
    task = interrupted_synchronous_review(ward, tap)
    assert [item.action for item in sweep(ward.host, grace=timedelta())] == ["returned"]
    assert (ward.state(task), queue(ward.host)) == ("failed", [])
    first, second = ward.look(task), ward.look(task)
    assert approve(ward.host, first, Reviewer(ward.doctor), view=first.view).applied
    with pytest.raises(WrongState, match="already been applied"):
        approve(ward.host, second, Reviewer(ward.doctor), view=second.view)
    assert len(ward.found("ServiceRequest")) == 1


def test_promoting_an_interrupted_synchronous_review_closes_its_task(ward, tap):
    task = interrupted_synchronous_review(ward, tap)
    reconcile(ward.host, task)
    queued = ward.submit(ward.look(task).proposal, owner=ward.nurse)
    with pytest.raises(WrongState, match="superseded"):
        ward.approve(task)
    assert ward.approve(queued, ward.nurse).applied


def test_a_proposal_in_hand_is_not_a_second_way_to_run_it(ward):
    def approve_now(proposal):
        review = prepare(ward.host, proposal)
        return approve(ward.host, review, Reviewer(ward.doctor), view=review.view)

    queued, done = ward.creates(), ward.creates()
    del done["identifier"]
    with pytest.raises(WrongState, match=f"in the queue as {ward.submit(queued)}"):
        approve_now(queued)
    task = approve_now(done).reference
    for again in (approve_now, ward.submit):
        with pytest.raises(WrongState, match=f"already been applied, as {task}"):
            again(done)
    assert len(ward.found("ServiceRequest")) == 1


def test_of_two_tasks_that_a_race_gave_one_proposal_only_one_runs(ward):
    task = ward.submit(ward.creates())
    twin = ward.client.create(ward.read(task)).reference
    assert ward.approve(task).applied
    result = ward.approve(twin)
    assert (result.failure, len(ward.found("ServiceRequest"))) == ("moved", 1)
    assert task in result.issues[0].message


def test_approving_the_same_file_after_an_interruption_leads_to_apply(ward, tap):
    task = interrupted_synchronous_review(ward, tap)
    review = prepare(ward.host, ward.look(task).proposal)
    with pytest.raises(WrongState, match="may be running") as refused:
        approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    assert refused.value.next_step == ("reconcile", task)
    reconcile(ward.host, task)
    assert approve(ward.host, review, Reviewer(ward.doctor), view=review.view).applied
    assert reconcile(ward.host, task).state == "superseded"


def test_a_record_that_names_its_patient_by_absolute_url_can_be_changed(ward):
    subject = link(f"{ward.client.base_url}/{ward.patient}")
    ward.edit(ward.order, lambda order: order.update(subject=subject))
    task = ward.submit()
    assert (ward.approve(task).issues, ward.dose, ward.look(task).ok) == ((), 20, True)


def test_looking_writes_nothing(ward, tap):
    proposal, task = ward.titration(30), ward.submit()
    tap.requests.clear()
    prepare(ward.host, proposal).html()
    ward.look(task).text()
    assert not any(map(is_write, tap.requests))


@pytest.mark.slow
def test_the_round_trips_of_an_approval_do_not_grow_with_its_entries(ward, tap):
    def round_trips(size):
        builder = ward.builder()
        for number in range(size):
            builder.create(
                {
                    **ward.lab_order(),
                    "code": {"coding": [{"system": "urn:x", "code": f"{size}-{number}"}]},
                }
            )
            goal = ward.add(
                "Goal",
                **{
                    k: v
                    for k, v in ward.read(ward.goal).items()
                    if k not in ("id", "meta", "resourceType")
                },
            )
            ward.update(builder, goal, lambda goal: goal.update(lifecycleStatus="completed"))
        task = ward.submit(builder.build())
        tap.requests.clear()
        assert len(ward.approve(task).written) == 2 * size
        return len(tap.requests)

    round_trips(1)  # The probe is once for each host.
    assert round_trips(2) == round_trips(12)


def test_a_decision_on_a_warm_host_takes_at_most_twelve_requests(ward, tap):
    review = ward.look(ward.submit())
    tap.requests.clear()
    assert approve(ward.host, review, Reviewer(ward.doctor), view=review.view).issues == ()
    assert len(tap.requests) <= 12


def test_no_entry_of_the_transaction_refers_to_a_later_one(ward, tap):
    builder = ward.builder()
    lab = builder.create(ward.lab_order())
    builder.create({**ward.observation(1), "basedOn": [link(lab)]})
    proposal = builder.build()
    proposal["entry"].reverse()
    written = ward.approve(ward.submit(proposal)).written
    assert [write.reference.split("/")[0] for write in written] == ["Observation", "ServiceRequest"]
    (entries,) = tap.commits
    for place, entry in enumerate(entries):
        assert entry["fullUrl"] not in dumps(entries[:place])


def lagging(ward, tap, seconds):
    """A host whose searches see the chart as it is now, until it has waited for this long."""
    earlier = Sandbox()
    earlier.store.load(tap.sandbox.store.resources())

    def respond(request):
        is_search = b"?" in request.url.raw_path or (
            b'"batch"' in request.content and b"?" in request.content
        )
        return (earlier if is_search and sum(ward.waits) < seconds else tap).respond(request)

    return ward.host_with(client=client_through(respond))


@pytest.mark.parametrize(("lag", "failure"), [(20, "drift"), (3600, "transient")])
def test_a_search_that_lags_is_waited_for_and_never_hides_an_allergy(ward, tap, lag, failure):
    task = ward.submit()
    host = lagging(ward, tap, lag)
    ward.add_allergy()
    assert (ward.approve(task, host=host).failure, ward.dose) == (failure, 10)


@pytest.mark.parametrize("stored", [True, False], ids=["queued", "synchronous"])
def test_after_five_minutes_a_colleague_takes_over_and_the_first_cannot_commit(ward, tap, stored):
    if stored:
        task, tap.at_commit = ward.submit(ward.creates()), [tap.go_down_before]
        with pytest.raises(OutcomeUnknown):
            ward.approve(task)
        tap.down = False
    else:
        task = interrupted_synchronous_review(ward, tap)
    (late,) = filter(is_commit, tap.requests)
    with pytest.raises(WrongState, match="may be running"):
        ward.approve(task, ward.nurse)
    ward.later = timedelta(minutes=5, seconds=1)
    assert ward.approve(task, ward.nurse).applied
    assert (tap.sandbox.respond(late).status_code, len(ward.found("ServiceRequest"))) == (412, 1)


def test_the_transaction_carries_nothing_of_the_proposal_but_its_writes(ward, tap):
    ward.host.try_on_scratch([Ability.NEW_IDS_IN_JSON_PATCH])  # Or the goal would be a PUT.
    ward.approve(task := ward.submit(ward.titration(delete=True)))
    (entries,) = tap.commits
    assert [(e["request"]["method"], e["request"]["url"]) for e in entries] == [
        *[("POST", "ServiceRequest"), ("POST", "Observation")],
        *[("PATCH", ward.order), ("PATCH", ward.goal), ("DELETE", ward.flag)],
        *[("POST", "Provenance"), ("POST", "AuditEvent"), ("POST", "AuditEvent"), ("PUT", task)],
    ]
    assert all("ifMatch" in e["request"] for e in entries if e["request"]["method"] != "POST")
    assert not any("extension" in entry for entry in entries)


def test_a_server_that_writes_something_else_is_found_out(ward, tap):
    def doubled(request):
        content = request.content.replace(
            b'"valueQuantity":{"value":20', b'"valueQuantity":{"value":40'
        )
        headers = {"Content-Type": "application/fhir+json"}
        return tap.sandbox.respond(
            httpx.Request("POST", request.url, content=content, headers=headers)
        )

    task = ward.submit()
    tap.at_commit = [doubled]
    result = ward.approve(task)
    assert result.applied
    assert ["differs in valueQuantity" in issue.message for issue in result.issues] == [True]
    assert reconcile(ward.host, task).issues[0].message == result.issues[0].message


def test_a_server_that_turns_out_not_to_be_atomic_is_reported_and_not_retried(ward, tap):
    def as_a_batch(request):
        ward.add_note()
        content = request.content.replace(b'"type":"transaction"', b'"type":"batch"')
        headers = {"Content-Type": "application/fhir+json"}
        return tap.sandbox.respond(
            httpx.Request("POST", request.url, content=content, headers=headers)
        )

    task = ward.submit()
    tap.at_commit = [as_a_batch]
    result = ward.approve(task)
    assert (len(tap.commits), result.issues[0].rule) == (1, "partly-applied")
    assert "Nothing was changed" not in result.message
    with pytest.raises(UnsafeServer, match="all or nothing"):
        ward.approve(ward.submit(ward.creates()))


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ("ignores_put_pins", "does not enforce version pins"),
        ("is_not_atomic", "all or nothing"),
        ("ignores_delete_pins", "pin on a DELETE"),
        ("rounds_decimals", r"would not keep 1\.50"),
        ("strips_versions", "strips the version"),
    ],
)
def test_a_server_that_cannot_be_made_safe_is_refused(fault, why):
    ward = Ward(FaultyServer(fault).client())
    builder = ward.builder()
    builder.create(
        {**ward.observation(Number("1.50")), "derivedFrom": [link(f"{ward.reading}/_history/1")]}
    )
    builder.delete(ward.read(ward.flag))
    before = ward.chart()
    with pytest.raises(UnsafeServer, match=why):
        ward.submit(builder.build())
    assert ward.client.search("Task") == []
    task = ward.submit_unprobed(builder.build())
    with pytest.raises(UnsafeServer, match=why):
        ward.approve(task, host=rebuilt(ward.host))
    assert (ward.chart(), ward.client.search("Basic")) == (before, [])


@pytest.mark.parametrize(
    "fault", ["lacks_json_patch", "ignores_patch_pins", "ignores_fhirpath_patch", "refuses_bundles"]
)
@pytest.mark.slow
def test_a_server_whose_fault_can_be_avoided_is_used(fault):
    ward = Ward(FaultyServer(fault).client())
    result = ward.approve(ward.submit())
    assert (result.applied, result.issues, ward.dose) == (True, (), 20)


def test_a_server_that_would_run_a_stored_proposal_is_never_sent_one():
    ward = Ward(FaultyServer("runs_stored_bundles").client())
    before = ward.chart()
    task = ward.submit()
    assert ward.chart() == before
    assert ward.read(task)["focus"]["reference"].startswith("DocumentReference/")


def redact(ward):
    label = {
        "system": "http://terminology.hl7.org/CodeSystem/v3-ObservationValue",
        "code": "REDACTED",
    }
    ward.edit(ward.order, lambda order: order["meta"]["security"].append(label))


def test_a_redacted_record_is_never_put_back():
    ward = Ward(FaultyServer("lacks_json_patch").client())
    redact(ward)
    with pytest.raises(UnsafeServer, match="only part of"):
        ward.approve(ward.submit())


def test_a_patch_of_a_redacted_record_first_tests_that_nothing_is_hidden_in_its_way(ward, tap):
    redact(ward)
    builder = ward.builder()
    ward.update(builder, ward.order, lambda order: order.update(note=[{"text": "Would hide one."}]))
    with pytest.raises(UnsafeServer, match="only part of"):
        ward.approve(ward.submit(builder.build()))
    assert ward.approve(ward.submit()).applied
    first, *_ = loads(b64decode(tap.commits[0][2]["resource"]["data"]))
    assert (first["op"], first["path"]) == ("test", "/dosageInstruction")
    assert dose_of({"dosageInstruction": first["value"]})["value"] == 10


def test_a_token_that_runs_out_leaves_a_way_back(ward, tap):
    expired = []

    def respond(request):
        return httpx.Response(401) if expired else tap.respond(request)

    task = ward.submit()
    tap.at_commit = [lambda request: (expired.append(True), httpx.Response(401))[1]]
    with pytest.raises(CannotRun, match="Nothing was changed") as stopped:
        ward.approve(task, host=ward.host_with(client=client_through(respond)))
    assert stopped.value.next_step == ("reconcile", task)
    assert (stopped.value.refusal, "reviewer" in str(stopped.value)) == ("unauthenticated", False)
    assert reconcile(ward.host, task).state == "pending-review"


def test_a_token_that_is_refused_only_at_the_commit_is_named_as_the_cause(ward, tap):
    task, tap.at_commit = ward.submit(), [lambda request: httpx.Response(401)]
    result = ward.approve(task)
    assert (result.refusal, result.state) == ("unauthenticated", "pending-review")
    assert "token has expired" in result.message


def test_reconciling_a_transaction_that_ran_in_part_never_says_that_nothing_was(ward, tap):
    def in_part(request):
        statuses = ["201"] + ["500"] * (len(entries_of(request)) - 1)
        entries = [{"response": {"status": status}} for status in statuses]
        return httpx.Response(200, json={"resourceType": "Bundle", "entry": entries})

    task, tap.at_commit = ward.submit(ward.creates()), [in_part]
    assert ward.approve(task).refusal == "outcome-unknown"
    result = reconcile(ward.host, task)
    assert "Nothing has been applied" not in result.message
    assert [issue.rule for issue in result.issues] == ["partly-applied"]


@pytest.mark.parametrize("answer", [refusal(503, **{"Retry-After": "1"}), refusal(412)])
def test_a_gateway_that_refuses_after_the_commit_is_not_taken_at_its_word(ward, tap, answer):
    def commit_then_refuse(request):
        tap.sandbox.respond(request)
        tap.down = True
        return answer(request)

    task, tap.at_commit = ward.submit(ward.creates()), [commit_then_refuse]
    with pytest.raises(OutcomeUnknown):
        ward.approve(task)


def test_a_claim_that_landed_behind_a_503_is_known_as_our_own(ward, tap):
    def respond(request):
        response = tap.respond(request)
        claim = request.method == "PUT" and b"executing" in request.content
        return refusal(503)(request) if claim and response.is_success else response

    host = ward.host_with(client=client_through(respond))
    assert ward.approve(ward.submit(ward.creates()), host=host).applied


def test_rejecting_a_file_closes_its_interrupted_approval(ward, tap):
    task = interrupted_synchronous_review(ward, tap)
    reconcile(ward.host, task)
    review = prepare(ward.host, ward.look(task).proposal)
    reject(ward.host, review, Reviewer(ward.doctor), reason="duplicate")
    with pytest.raises(WrongState, match="superseded"):
        ward.approve(task)


def test_an_outage_at_the_claim_says_that_the_chart_is_untouched_and_what_to_do(ward, tap):
    def respond(request):
        claim = request.method == "PUT" and b"executing" in request.content
        return tap.go_down_after(request) if claim and not tap.down else tap.respond(request)

    task = ward.submit(ward.creates())
    with pytest.raises(CannotRun, match="Nothing was changed") as stopped:
        ward.approve(task, host=ward.host_with(client=client_through(respond)))
    assert stopped.value.next_step == ("reconcile", task)
