"""What a view and the queue tell of the decisions so far."""

from datetime import timedelta

import httpx
import pytest

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.review import (
    Reviewer,
    StaleView,
    approve,
    plan_parameters,
    prepare,
    queue,
    queue_page,
    reject,
    revise,
    submit,
)
from tests.review.test_authority import two_reviewers
from tests.review.ward import dose_of
from tests.review.wire import client_through


def refuse(ward, review):
    why = {"reason": "safety-concern", "comment": "Angioedema last time."}
    return reject(ward.host, review, Reviewer(ward.nurse), **why)


REPEATED, RELATED = "Proposed before, as", "A related proposal,"


def told(review):
    """How the view brings up the rejection, if it does."""
    shown = " ".join(review.text().split())
    ways = [way for way in (REPEATED, RELATED) if way in shown]
    assert len(ways) == ("Angioedema" in shown)
    return ways[0] if ways else None


def formats(review):
    return review.text(), review.html(), dumps(review.json())


@pytest.mark.parametrize("stored", [True, False], ids=["queued", "synchronous"])
def test_a_rejected_proposal_that_is_sent_again_shows_its_rejection(ward, stored):
    proposal = ward.titration()
    refuse(ward, ward.look(ward.submit(proposal)) if stored else prepare(ward.host, proposal))
    in_hand, again = prepare(ward.host, proposal), submit(ward.host, proposal)
    for review in (in_hand, again.review, ward.look(again.task)):
        assert all("Angioedema" in shown for shown in formats(review))
        assert "Angioedema" in dumps(plan_parameters(ward.host, review))
    assert again.review.view == ward.look(again.task).view


@pytest.mark.parametrize("stored", [True, False], ids=["queued", "synchronous"])
def test_so_does_a_redraft_under_a_new_identifier_among_other_changes(ward, stored):
    builder = ward.builder()
    builder.create(ward.lab_order())
    proposal = builder.build()
    refuse(ward, ward.look(ward.submit(proposal)) if stored else prepare(ward.host, proposal))
    assert "Angioedema" in ward.look(ward.submit(ward.titration())).text()
    assert "Angioedema" not in ward.look(ward.submit(ward.creates())).text()


def test_and_a_patch_that_is_redrafted_with_more_operations(ward):
    def redraft(dose, **more):
        builder = ward.builder()
        ward.update(builder, ward.order, lambda o: (dose_of(o).update(value=dose), o.update(more)))
        return prepare(ward.host, builder.build())

    same = {"authoredOn": "2026-10-01", "note": [{"text": "Recheck"}], "priority": "routine"}
    refuse(ward, redraft(100, **same))
    assert told(redraft(100, note=[{"text": "As agreed"}], priority="routine")) == REPEATED
    assert told(redraft(20, **same)) == RELATED


@pytest.mark.parametrize("first", ["edit", "replace"])
def test_another_change_to_the_same_order_is_shown_with_what_it_was(ward, first):
    def edit(dose):
        builder = ward.builder()
        ward.update(builder, ward.order, lambda order: dose_of(order).update(value=dose))
        return prepare(ward.host, builder.build())

    def replace(dose, **more):
        builder, order = ward.builder(), ward.read(ward.order)
        dose_of(order).update(value=dose)
        ward.update(builder, ward.order, lambda old: old.update(status="stopped"))
        builder.create({k: v for k, v in order.items() if k not in ("id", "meta")} | more)
        return prepare(ward.host, builder.build())

    rejected, again = (edit, replace) if first == "edit" else (replace, edit)
    refuse(ward, rejected(100))
    assert told(rejected(100)) == REPEATED
    other_strength = replace(25, medicationCodeableConcept={"text": "Lisinopril 40 mg"})
    assert {told(each) for each in (again(100), rejected(20), other_strength)} == {RELATED}
    review = again(20)
    for shown in (*formats(review), dumps(plan_parameters(ward.host, review))):
        assert "100 mg" in " ".join(shown.split())
    assert told(prepare(ward.host, ward.creates())) is None


def test_a_rejection_outlives_the_revision_of_its_task(ward):
    def dosing(dose):
        builder = ward.builder()
        ward.update(builder, ward.order, lambda order: dose_of(order).update(value=dose))
        return builder.build()

    task = ward.submit(dosing(100))
    refuse(ward, ward.look(task))
    revise(ward.host, task, dosing(15))
    assert told(prepare(ward.host, dosing(100))) == REPEATED
    related = prepare(ward.host, dosing(20))
    assert (told(related), "100 mg" in related.history.decisions[0].related) == (RELATED, True)


def test_a_rejection_is_found_on_a_server_that_keeps_no_history(ward, tap):
    def respond(request):
        is_old = "Bundle" in request.url.path and "_history" in request.url.path
        if is_old or (request.method == "POST" and b"_history" in request.content):
            return httpx.Response(405)
        return tap.respond(request)

    refuse(ward, ward.look(ward.submit()))
    host = ward.host_with(client=client_through(respond))
    assert "Angioedema" in prepare(host, ward.titration()).text()


def test_a_view_from_before_a_rejection_cannot_approve_the_same_file_sent_back(ward):
    task = ward.submit(proposal := ward.titration())
    seen = ward.look(task).view
    refuse(ward, ward.look(task))
    revise(ward.host, task, proposal)
    with pytest.raises(StaleView, match="has been rejected"):
        approve(ward.host, ward.look(task), Reviewer(ward.doctor), view=seen)


def test_a_rejection_of_the_same_change_after_the_view_makes_it_stale(ward):
    first, second = ward.submit(), ward.submit()
    seen = ward.look(second)
    refuse(ward, ward.look(first))
    with pytest.raises(StaleView, match="has been rejected"):
        approve(ward.host, seen, Reviewer(ward.doctor), view=seen.view)


def test_a_reviewer_is_told_whose_approvals_count_for_which_groups_and_why_not(ward):
    ward.host = ward.host_with(policy=two_reviewers())
    task = ward.submit()
    ward.approve(task, ward.nurse, groups=["1"])
    assert ward.look(task).history.approvals == "1 of the 2 approvals for group 1"
    message = ward.approve(task, ward.doctor).message
    assert "Testnurse does not count with yours: it is for group 1" in message
    ward.add_note()
    lines = ward.look(task).history.decisions
    assert [(line.groups, line.counts) for line in lines] == [(("1",), False), ((), False)]
    assert all("chart has changed since" in shown for shown in formats(ward.look(task)))


def test_the_queue_names_the_patient_and_the_first_approval(ward):
    ward.host = ward.host_with(policy=two_reviewers())
    task = ward.submit()
    ward.approve(task, ward.nurse)
    (item,) = queue(ward.host)
    assert (item.patient_name, item.approvals, item.reviewers) == (
        "Ada Testperson",
        (ward.nurse,),
        2,
    )
    revise(ward.host, task, ward.titration(30))
    assert queue(ward.host)[0].approvals == ()


@pytest.mark.parametrize("cause", ["allergy", "edit", "groups"])
def test_the_queue_counts_only_approvals_that_agree_with_the_last(ward, cause):
    ward.host = ward.host_with(policy=two_reviewers())
    task = ward.submit()
    ward.approve(task, ward.nurse, groups=["1"] if cause == "groups" else [])
    {"allergy": ward.add_allergy, "edit": ward.add_note, "groups": list}[cause]()
    assert not ward.approve(task).applied
    assert queue(ward.host)[0].approvals == (ward.doctor,)


def test_an_applied_review_says_which_entries_were_not_written(ward):
    builder = ward.builder()
    builder.create(ward.lab_order())
    first = ward.submit(builder.build())
    builder = ward.builder()
    builder.create(ward.lab_order())
    builder.create(ward.observation(5))
    second = ward.submit(builder.build())
    ward.approve(first)
    assert [write.entry for write in ward.approve(second).written] == [1]
    review = ward.look(second)
    assert [(e["outcome"], e["status"]) for e in review.json()["entries"]] == [
        ("exists", "Already in the chart"),
        ("create", "Added"),
    ]
    for shown in (review.text(), review.html()):
        assert "1 added, 0 changed, 0 deleted, 1 already in the chart" in shown
    assert "applied: already in the chart" in dumps(plan_parameters(ward.host, review))


def test_an_applied_review_says_that_a_record_had_gone_already(ward):
    task = ward.submit(ward.titration(delete=True))
    ward.client.delete(ward.look(task).plan.entries[4].target)
    ward.approve(task)
    assert ward.look(task).json()["entries"][4]["status"] == "Not in the chart"


def test_the_pages_of_the_queue_are_its_parts_in_order(ward):
    for value in range(3):
        ward.submit(ward.creates(value))
    pages = [queue_page(ward.host, offset=start, limit=2) for start in (0, 2, 4)]
    assert [item for page in pages for item in page.items] == queue(ward.host)
    assert [(len(page.items), page.total) for page in pages] == [(2, 3), (1, 3), (0, 3)]


def test_the_view_knows_what_a_partial_approval_left_out_and_what_has_expired(ward):
    partial, waiting = ward.submit(), ward.submit(ward.creates())
    ward.approve(partial, groups=["2"])
    ward.later = timedelta(days=8)
    assert ward.look(partial).history.applied == {3}
    (row,) = queue(ward.host, states=["partially-applied"])
    assert row.summary.startswith("Only part of this was saved: Lisinopril")
    assert "Ready for review" not in ward.look(waiting).html()


@pytest.mark.parametrize(
    ("end", "overdue"),
    [
        ("9999-12-31T23:59:59-14:00", False),
        ("9999-12-31", False),
        ("0001-01-01T00:00:00+14:00", True),
        ("2016-12-31T23:59:60Z", True),
        ("2999-01-01T00:00:00", True),
        ("soon", True),
    ],
)
def test_an_extreme_or_unreadable_expiry_is_shown_and_never_ignored(ward, end, overdue):
    task = ward.submit(ward.creates())
    ward.edit(task, lambda resource: resource.update(restriction={"period": {"end": end}}))
    review = ward.look(task)
    assert all(formats(review))
    assert review.history.overdue == overdue
