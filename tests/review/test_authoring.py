from datetime import UTC, datetime, timedelta

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.documents import read_resource
from fhir_proposals.fhir.errors import CannotRun, Error
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.metadata import with_text
from fhir_proposals.proposal.validation import validate
from fhir_proposals.review import (
    Blocked,
    Invalid,
    Reviewer,
    StaleView,
    WrongState,
    approve,
    prepare,
    queue,
    revise,
    submit,
    sweep,
    withdraw,
)
from fhir_proposals.review.records.projection import FULFILL, expiry_of, project_task
from fhir_proposals.review.records.states import OPEN, ProposalState, check_path
from tests.conftest import EXAMPLES
from tests.proposal.clinic import operation
from tests.review.ward import Ward
from tests.review.wire import client_through, is_write


def test_the_queue_never_shows_the_authors_own_summary(ward):
    proposal = ward.titration(200)
    proposal["meta"] = with_text(proposal["meta"], "proposal-summary", "Fixes a typo.", bundled())
    ward.submit(proposal)
    (item,) = queue(ward.host)
    assert "200 mg" in item.summary
    assert "typo" not in item.summary


def test_what_no_reviewer_could_approve_is_not_stored(ward, tap):
    invalid, conflicting = ward.titration(), ward.titration()
    del invalid["entry"][0]["request"]["ifMatch"]
    denied = ward.builder()
    ward.update(denied, ward.patient, lambda patient: patient.update(birthDate="2000"))
    ward.change_unit()
    tap.requests.clear()
    for proposal, error in ((invalid, Invalid), (conflicting, Blocked), (denied.build(), Blocked)):
        with pytest.raises(error) as refusal:
            submit(ward.host, proposal)
        assert refusal.value.issues
    assert not any(map(is_write, tap.requests))


def test_a_url_at_an_example_host_is_not_blamed_for_a_conflict(ward):
    builder = ward.builder()
    coded = {"coding": [{"system": "http://example.org/reasons", "code": "above-goal"}]}
    ward.update(builder, ward.order, lambda order: order.update(status="stopped"))
    proposal = builder.build()
    proposal["entry"][0]["resource"]["parameter"].append(
        operation("add", "MedicationRequest", "statusReason", valueCodeableConcept=coded)
    )
    ward.edit(ward.order, lambda order: order.update(status="on-hold"))
    with pytest.raises(Blocked) as refusal:
        submit(ward.host, proposal)
    assert [issue.rule for issue in refusal.value.issues] == ["modifier"]


@pytest.mark.parametrize(
    "damage",
    [
        {"meta": "text"},
        {"meta": {"extension": 3, "security": [1]}},
        {"entry": [None, 7, {"request": []}]},
        {"entry": {}},
        {"identifier": "x"},
        {"type": "batch"},
        {"resourceType": "Patient"},
    ],
)
def test_a_malformed_proposal_is_refused_as_invalid(ward, damage):
    with pytest.raises(Invalid):
        submit(ward.host, {**ward.creates(), **damage}, author=ward.agent)


@pytest.mark.slow
def test_a_cut_at_any_request_of_a_submission_leaves_one_task(ward, tap):
    for cut in range(100):
        seen = []

        def respond(request, cut=cut, seen=seen):
            seen.append(response := tap.respond(request))
            if len(seen) == cut + 1:
                raise httpx.ReadError("The connection was cut.")
            return response

        submit(ward.host_with(client=client_through(respond)), ward.creates(cut))
        assert len(queue(ward.host)) == cut + 1
        if len(seen) <= cut:
            break
    assert 5 < cut < 99


def test_other_content_under_the_same_identifier_is_sent_to_revise(ward):
    first = ward.titration()
    task = ward.submit(first)
    with pytest.raises(WrongState, match="different version") as refused:
        submit(ward.host, {**ward.titration(40), "identifier": first["identifier"]})
    assert refused.value.next_step == ("revise", task)


@pytest.mark.slow
def test_an_identifier_is_searched_for_as_text(ward):
    tasks = [
        ward.submit({**ward.creates(), "identifier": {"system": "urn:x", "value": value}})
        for value in ("a", "a,b", "b&status=cancelled", "a|b", "é +#")
    ]
    assert len(set(tasks)) == 5


def test_a_revision_with_no_identifier_takes_its_tasks_and_still_runs_only_once(ward):
    first, second = ward.creates(1), ward.creates(2)
    del second["identifier"]
    task = ward.submit(first)
    assert revise(ward.host, task, second).review.proposal["identifier"] == first["identifier"]
    ward.approve(task)
    with pytest.raises(WrongState, match="already been applied"):
        ward.submit(second)


def test_a_revision_or_a_successor_cannot_change_the_patient(ward):
    old, other = submit(ward.host, ward.titration()), Ward(ward.client)
    with pytest.raises(WrongState, match="Withdraw it"):
        revise(ward.host, old.task, other.titration())
    with pytest.raises(WrongState, match="another patient"):
        submit(ward.host, other.titration(replaces=old.proposal))
    assert ward.state(old.task) == "pending-review"


def test_a_successor_of_what_was_applied_or_never_existed_is_refused(ward):
    old = submit(ward.host, ward.creates())
    ward.approve(old.task)
    with pytest.raises(WrongState, match="has been applied"):
        submit(ward.host, ward.creates(replaces=old.proposal))
    with pytest.raises(WrongState, match="Bundle/mistyped, which is not on the server"):
        submit(ward.host, ward.creates(replaces="Bundle/mistyped"))


def test_a_successor_whose_task_is_refused_supersedes_nothing_and_leaves_nothing(ward, tap):
    def respond(request):
        refused = request.method == "POST" and request.url.path.endswith("/Task")
        return httpx.Response(422) if refused else tap.respond(request)

    old = submit(ward.host, ward.creates())
    with pytest.raises(CannotRun):
        submit(ward.host_with(client=client_through(respond)), ward.creates(replaces=old.proposal))
    assert (ward.state(old.task), len(ward.client.search("Bundle"))) == ("pending-review", 1)


def test_a_successor_that_loses_to_an_approval_is_withdrawn(ward, tap):
    def respond(request):
        if request.method == "POST" and request.url.path.endswith("/Task"):
            ward.approve(old.task)
        return tap.respond(request)

    old = submit(ward.host, ward.creates())
    with pytest.raises(WrongState, match="has been applied"):
        submit(ward.host_with(client=client_through(respond)), ward.creates(replaces=old.proposal))
    assert (queue(ward.host), len(queue(ward.host, states=["withdrawn"]))) == ([], 1)


def test_submitting_an_interrupted_successor_again_completes_it(ward, tap):
    def respond(request):
        return httpx.Response(401) if request.method == "PUT" else tap.respond(request)

    old = submit(ward.host, ward.creates())
    successor = ward.creates(replaces=old.proposal)
    with pytest.raises(CannotRun):
        submit(ward.host_with(client=client_through(respond)), successor)
    task = ward.submit(successor)
    assert [ward.state(old.task), ward.state(task)] == ["superseded", "pending-review"]
    assert len(ward.client.search("Task")) == 2


def test_an_author_who_is_not_on_this_server_is_named_and_not_linked(ward):
    task = ward.submit(ward.creates(author="https://agents.example/scribe"))
    provenance = ward.read(ward.approve(task).provenance)
    named = {"display": "https://agents.example/scribe"}
    assert (ward.read(task)["requester"], provenance["agent"][0]["who"]) == (named, named)


def test_an_author_can_shorten_the_expiry_and_not_extend_it(ward):
    for delay in (timedelta(days=8), timedelta(hours=-1)):
        with pytest.raises(CannotRun, match="latest that policy allows"):
            ward.submit(expires=ward.clock() + delay)


def test_a_canary_needs_a_store_confirmed_as_synthetic(ward):
    with pytest.raises(CannotRun, match="synthetic"):
        ward.submit(canary="Wrong dose")
    assert queue(ward.host) == []


def test_a_canary_stays_one_when_it_is_revised(ward):
    task = ward.submit(ward.titration(200), canary="Wrong dose", confirm_synthetic=True)
    revise(ward.host, task, ward.titration(20))
    assert (ward.approve(task).failure, ward.dose) == ("canary", 10)


def test_a_proposal_about_no_patient_gets_no_task(ward):
    builder = Builder(author=ward.agent)
    builder.create({"resourceType": "Task", "status": "requested", "intent": "order"})
    with pytest.raises(Blocked):
        submit(ward.host, builder.build())


@pytest.mark.parametrize("name", ["Task/none", "Patient/1", "../x", "", "https://b.example/Task/1"])
def test_a_reference_to_no_review_is_explained(ward, name):
    with pytest.raises(CannotRun, match=r"There is no|cannot be a review"):
        withdraw(ward.host, name)


def plain_task(ward, focus, expires):
    """A Task about a resource, without the guide's own code."""
    return ward.add(
        "Task",
        status="requested",
        intent="proposal",
        code={"coding": [FULFILL]},
        focus={"reference": ward.client.create(focus).reference},
        restriction={"period": {"end": expires}},
        **{"for": {"reference": ward.patient}},
    )


def test_a_plain_task_is_queued_and_expired_only_if_it_is_about_a_proposal(ward):
    review = plain_task(ward, ward.titration(), "2001")
    other = plain_task(ward, {"resourceType": "Bundle", "type": "collection"}, "2001")
    assert [item.task for item in queue(ward.host)] == [review]
    assert [(item.reference, item.action) for item in sweep(ward.host)] == [(review, "expired")]
    assert ward.read(other)["status"] == "requested"


def test_a_task_that_another_tool_wrote_can_be_approved(ward):
    task = plain_task(ward, ward.titration(), "2999")
    assert (ward.approve(task).issues, ward.dose) == ((), 20)
    assert validate(ward.read(task), ["ChangeProposalHostedTask"]).valid


def test_someone_elses_task_is_left_alone(ward):
    task = ward.add("Task", status="requested", intent="order", focus={"reference": ward.order})
    with pytest.raises(Error, match="not the review of a proposal"):
        withdraw(ward.host, task)


@pytest.mark.parametrize(
    "path", sorted((EXAMPLES / "proposals").glob("*.json")), ids=lambda p: p.stem
)
def test_the_projected_task_of_each_example_is_valid(path):
    task = project_task(
        read_resource(path),
        focus="Bundle/1",
        patient="Patient/amara",
        expires=datetime.now(UTC),
        guide=bundled(),
    )
    assert validate(task, ["ChangeProposalReviewTask"]).valid


@given(st.dates())
def test_an_expiry_without_a_time_includes_the_whole_of_its_period(day):
    for end in (day.isoformat(), day.isoformat()[:7], day.isoformat()[:4]):
        expiry = expiry_of({"restriction": {"period": {"end": end}}})
        if day.year < 9999:
            assert (expiry - timedelta(seconds=1)).isoformat().startswith(end)
            assert not expiry.isoformat().startswith(end)


@pytest.mark.parametrize("state", OPEN)
@pytest.mark.parametrize("end", ["content-revised", "withdrawn", "superseded", "expired"])
def test_the_guide_allows_the_way_out_of_every_open_state(state, end):
    check_path("Task/1", state, (*state.way_back(), ProposalState(end)), bundled())


def test_the_typed_states_are_the_guides():
    assert set(ProposalState) == set(bundled().lifecycle.states)


def approved_on_the_spot(ward, proposal):
    review = prepare(ward.host, proposal)
    return approve(ward.host, review, Reviewer(ward.doctor), view=review.view)


@pytest.mark.slow
def test_a_successor_supersedes_however_it_arrives(ward):
    first, second, third = (submit(ward.host, ward.creates()) for _ in range(3))
    revise(ward.host, second.task, ward.creates(replaces=first.proposal))
    done = approved_on_the_spot(ward, ward.creates(replaces=third.proposal))
    assert [ward.state(first.task), ward.state(third.task)] == ["superseded"] * 2
    with pytest.raises(WrongState, match="has been applied"):
        ward.submit(ward.creates(replaces=ward.look(done.reference).stored.reference))


@pytest.mark.slow
def test_a_proposal_past_its_expiry_can_be_offered_again_before_any_sweep(ward):
    proposals = [ward.creates() for _ in range(3)]
    tasks = list(map(ward.submit, proposals))
    ward.later = timedelta(days=8)
    assert submit(ward.host, proposals[0]).task != tasks[0]
    assert revise(ward.host, tasks[1], proposals[1]).review.expires > ward.clock()
    assert approved_on_the_spot(ward, proposals[2]).applied
    assert list(map(ward.state, tasks)) == ["expired", "content-revised", "expired"]


@pytest.mark.slow
def test_the_draft_of_an_interrupted_submission_is_closed_when_it_expires(ward, tap):
    def respond(request):
        return httpx.Response(401) if request.method == "PUT" else tap.respond(request)

    old = submit(ward.host, ward.creates())
    with pytest.raises(CannotRun):
        submit(ward.host_with(client=client_through(respond)), ward.creates(replaces=old.proposal))
    sweep(ward.host)
    (draft,) = queue(ward.host, states=["draft"])
    ward.later = timedelta(days=8)
    sweep(ward.host)
    assert ward.state(draft.task) == "expired"


def test_a_canary_is_not_taken_for_the_real_proposal_that_is_queued(ward):
    ward.submit(proposal := ward.creates())
    with pytest.raises(WrongState, match="canary"):
        ward.submit(proposal, canary="Wrong test", confirm_synthetic=True)


def test_an_approval_that_writes_nothing_says_so(ward):
    ward.client.create(ward.lab_order())
    builder = ward.builder()
    builder.create(ward.lab_order())
    result = ward.approve(ward.submit(builder.build()))
    assert (result.applied, result.written) == (True, ())
    assert "nothing was written" in result.message


@pytest.mark.parametrize(
    ("event", "cause"),
    [(Ward.change_unit, "dosage changed after"), (Ward.add_allergy, "An allergy was recorded")],
)
def test_a_stale_view_is_refused_with_what_moved(ward, event, cause):
    task = ward.submit()
    seen = ward.look(task).view
    event(ward)
    with pytest.raises(StaleView, match=cause):
        approve(ward.host, ward.look(task), Reviewer("Practitioner/anyone"), view=seen)


def test_the_view_of_a_closed_review_does_not_call_it_ready(ward):
    task = ward.submit()
    withdraw(ward.host, task)
    assert "No longer in review: withdrawn." in ward.look(task).html()


def test_a_revision_is_named_as_the_cause_of_a_stale_view_and_lists_no_derived_identifier(ward):
    first, second = ward.titration(20), ward.titration(15)
    del first["identifier"], second["identifier"]
    task = ward.submit(first)
    seen = ward.look(task).view
    revise(ward.host, task, second)
    review = ward.look(task)
    with pytest.raises(StaleView, match="has been revised"):
        approve(ward.host, review, Reviewer("Practitioner/anyone"), view=seen)
    assert "The proposal itself changed:" not in review.history.revision.changes
