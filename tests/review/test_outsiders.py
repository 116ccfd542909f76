"""Other software shares the server, and edits, copies or deletes the review records."""

from datetime import timedelta

import httpx
import pytest

from fhir_proposals.review import (
    OutcomeUnknown,
    ProposalState,
    Reviewer,
    StaleView,
    WrongState,
    approve,
    queue,
    reconcile,
    sweep,
    withdraw,
)
from fhir_proposals.review.records.task_store import read_task, save_task
from tests.review.wire import client_through


def test_a_commit_that_is_unanswered_and_then_overwritten_is_not_called_a_failure(ward, tap):
    def commit_then_overwrite(request):
        tap.sandbox.respond(request)
        ward.client.update(earlier)
        tap.lose_request(request)

    task, tap.at_commit = ward.submit(ward.creates()), [commit_then_overwrite]
    earlier = ward.read(task)
    with pytest.raises(OutcomeUnknown, match="records an execution"):
        ward.approve(task)


def test_a_proposal_whose_task_was_deleted_does_not_run_again(ward):
    task = ward.submit(proposal := ward.creates())
    ward.approve(task)
    ward.client.delete(task)
    with pytest.raises(WrongState, match="already been applied"):
        ward.submit(proposal)


@pytest.mark.slow
def test_of_two_tasks_for_one_bundle_with_no_identifier_only_one_runs(ward, tap):
    proposal = ward.creates()
    del proposal["identifier"]
    focus = {"reference": ward.client.create(proposal).reference}
    first, second = (
        ward.add("Task", status="requested", intent="proposal", focus=focus) for _ in "12"
    )
    raced = []
    tap.at_commit = [lambda request: raced.append(ward.approve(second).failure)]
    assert ward.approve(first).applied
    assert [*raced, ward.approve(second).failure] == ["moved", "moved"]
    assert len(ward.found("ServiceRequest")) == 1


@pytest.mark.parametrize("status", ["accepted", "in-progress"])
@pytest.mark.slow
def test_a_task_whose_status_alone_was_advanced_is_still_waiting(ward, status):
    task = ward.submit(ward.creates())
    for settle in (lambda: reconcile(ward.host, task), lambda: sweep(ward.host)):
        ward.edit(task, lambda resource: resource.update(status=status))
        assert [item.state for item in queue(ward.host)] == ["pending-review"]
        settle()
        assert (ward.read(task)["status"], ward.found("ServiceRequest")) == ("requested", [])


@pytest.mark.slow
def test_an_end_that_either_status_names_is_believed(ward):
    cancelled, withdrawn, held = (ward.submit(ward.creates()) for _ in range(3))
    withdraw(ward.host, withdrawn)
    for task, status, said in (
        (cancelled, "cancelled", "is withdrawn"),
        (withdrawn, "requested", "is withdrawn"),
        (held, "on-hold", "status on-hold"),
    ):
        ward.edit(task, lambda resource, status=status: resource.update(status=status))
        with pytest.raises(WrongState, match=said):
            ward.approve(task)
    assert ward.found("ServiceRequest") == []


def test_a_task_that_only_says_that_it_was_applied_is_not_reported_as_a_success(ward):
    task = ward.submit(ward.creates())
    save_task(ward.host, read_task(ward.host, task).in_state(ProposalState.APPLIED))
    assert [issue.rule for issue in reconcile(ward.host, task).issues] == ["no-provenance"]


def test_removing_a_tasks_grounds_does_not_hide_a_new_allergy_from_the_hash(ward):
    task = ward.submit()
    view = ward.look(task).view
    ward.add_allergy()
    save_task(ward.host, read_task(ward.host, task).with_grounds({}))
    with pytest.raises(StaleView):
        approve(ward.host, ward.look(task), Reviewer(ward.doctor), view=view)


@pytest.mark.slow
def test_a_proposal_that_breaks_the_server_does_not_stop_a_sweep(ward, tap):
    def respond(request):
        asked = str(request.url).encode() + request.content
        return httpx.Response(500) if ward.order.encode() in asked else tap.respond(request)

    ward.submit()
    ward.submit(ward.creates(), expires=ward.clock() + timedelta(hours=1))
    ward.later = timedelta(hours=2)
    swept = sweep(ward.host_with(client=client_through(respond)))
    assert sorted(item.action for item in swept) == ["error", "expired"]
