"""Nobody's edit goes unseen: one made after the view stops the approval."""

from contextlib import suppress

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.review import Reviewer, StaleView, approve, prepare
from fhir_proposals.store.sandbox import Sandbox
from tests.review.ward import Ward, dose_of
from tests.review.wire import Tap, client_through

WORDS = st.text("abc ", min_size=1, max_size=6).map(lambda text: f"x{text}x")
EDITS = st.one_of(
    st.builds(lambda text: {"note": [{"text": text}]}, WORDS),
    st.builds(lambda text: {"reasonCode": [{"text": text}]}, WORDS),
    st.builds(lambda text: {"identifier": [{"value": text}]}, WORDS),
    st.builds(lambda text: {"extension": [{"url": "urn:x", "valueString": text}]}, WORDS),
    st.builds(lambda text: {"_status": {"id": text.replace(" ", "")}}, WORDS),
    st.builds(lambda day: {"authoredOn": day.isoformat()}, st.dates()),
    st.builds(lambda code: {"priority": code}, st.sampled_from(["urgent", "stat"])),
    st.builds(
        lambda text: {
            "text": {
                "status": "generated",
                "div": f'<div xmlns="http://www.w3.org/1999/xhtml">{text}</div>',
            }
        },
        WORDS,
    ),
    st.just({"language": "fr"}),
    st.just({"meta": {"security": [{"system": "urn:x", "code": "secret"}]}}),
)


def change_of(ward, risk):
    """A target, and a proposal of this risk that patches it."""
    builder = ward.builder()
    if risk == "high":
        target, change = ward.order, lambda order: dose_of(order).update(value=20)
    elif risk == "medium":
        target, change = ward.add(**ward.lab_order()), lambda order: order.update(status="revoked")
    else:
        target, change = ward.goal, lambda goal: goal.update(lifecycleStatus="completed")
    ward.update(builder, target, change)
    return target, builder.build()


@pytest.mark.slow
@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(EDITS, st.sampled_from(["medium", "high"]), st.booleans(), st.booleans())
def test_any_edit_of_a_target_after_the_view_stops_the_approval(
    sandbox_verdicts, edit, risk, stored, at_the_last_moment
):
    tap = Tap(Sandbox())
    ward = Ward(client_through(tap.respond))
    ward.host.probed.update(sandbox_verdicts)
    target, proposal = change_of(ward, risk)
    review = ward.look(ward.submit(proposal)) if stored else prepare(ward.host, proposal)
    assert review.plan.demands.risk == risk

    def edited(request=None):
        ward.client.update({**ward.read(target), **edit})

    if at_the_last_moment:
        tap.at_commit = [edited]
        assert (
            approve(ward.host, review, Reviewer(ward.doctor), view=review.view).failure == "drift"
        )
    else:
        edited()
        with pytest.raises(StaleView):
            approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    assert ward.read(target)["meta"]["versionId"] == "2"


def test_a_stale_view_names_the_edit_and_a_second_look_is_enough(ward):
    task = ward.submit()
    seen = ward.look(task).view
    ward.edit(ward.order, lambda order: order.update(note=[{"text": "DO NOT INCREASE."}]))
    with pytest.raises(StaleView, match=f"edited {ward.order}: its note"):
        approve(ward.host, ward.look(task), Reviewer(ward.doctor), view=seen)
    assert "DO NOT INCREASE" in ward.look(task).text()
    assert (ward.approve(task).rebased, ward.dose) == ((ward.order,), 20)


@pytest.mark.parametrize(
    ("risk", "rule", "edit"),
    [
        ("high", "", lambda r: r["meta"].update(tag=[{"code": "synced"}], source="urn:x")),
        ("low", "", lambda r: r.update(note=[{"text": "Called."}])),
        ("high", "ignore-edits: [note]", lambda r: r.update(note=[{"text": "Called."}])),
    ],
    ids=["bookkeeping", "low risk", "relaxed by policy"],
)
def test_what_does_not_need_a_second_look_is_rebased(ward, tap, risk, rule, edit):
    ward.host = ward.host_with(policy=parse_policy(f"version: 1\nextends: starter\n{rule}"))
    target, proposal = change_of(ward, risk)
    review = ward.look(ward.submit(proposal))
    ward.edit(target, edit)
    result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    assert (result.applied, result.rebased) == (True, (target,))


def test_an_edit_in_a_group_that_is_left_out_does_not_stop_the_others_at_the_commit(ward, tap):
    tap.at_commit = [lambda request: (ward.add_note(), httpx.Response(429))[1]]
    assert ward.approve(ward.submit(), groups=["2"]).applied


def order_for(ward):
    builder = ward.builder()
    builder.create(ward.lab_order())
    return ward.submit(builder.build())


def test_of_two_proposals_for_one_order_approved_at_once_the_later_stands_down(ward, tap):
    first, second, raced = order_for(ward), order_for(ward), []
    tap.at_commit = [lambda request: raced.append(ward.approve(second))]
    assert ward.approve(first).issues == ()
    assert (raced[0].failure, raced[0].state) == ("moved", "pending-review")
    assert first in raced[0].issues[0].message
    assert len(ward.found("ServiceRequest")) == 1


def test_a_proposal_that_cannot_clash_does_not_wait_for_another(ward, tap):
    builder, raced = ward.builder(), []
    builder.create(ward.observation(1))
    first, second = ward.submit(builder.build()), order_for(ward)
    tap.at_commit = [lambda request: raced.append(ward.approve(second))]
    assert (ward.approve(first).applied, raced[0].applied, ward.waits) == (True, True, [])


@pytest.mark.parametrize("lost", [False, True], ids=["answered", "reply lost"])
@pytest.mark.parametrize("event", [lambda w: w.add(**w.lab_order()), Ward.add_allergy])
def test_what_is_written_past_the_last_check_is_reported_and_kept_on_the_task(
    ward, tap, event, lost
):
    task, made = ward.submit(), []
    tap.at_commit = [lambda r: made.append(event(ward)) or (tap.lose_reply(r) if lost else None)]
    result = ward.approve(task)
    assert result.applied
    assert {issue.rule for issue in result.issues} == {"written-meanwhile"}
    assert made[0] in " ".join(ward.look(task).shown.standing.failures)


@pytest.mark.parametrize("is_planned_again", [True, False])
def test_an_edit_of_the_medication_that_an_order_names_stops_the_approval(ward, is_planned_again):
    drug = ward.add("Medication", code={"text": "Morphine solution"})
    builder, names = ward.builder(), {"medicationReference": {"reference": drug}}
    ordered = {"resourceType": "MedicationRequest", "status": "active", "intent": "order"}
    builder.create({**ordered, **names, "subject": {"reference": ward.patient}})
    task = ward.submit(builder.build())
    seen = ward.look(task)
    ward.edit(drug, lambda record: record.update(form={"text": "Concentrate"}))
    review = ward.look(task) if is_planned_again else seen
    with suppress(StaleView):
        approve(ward.host, review, Reviewer(ward.doctor), view=seen.view)
    assert len(ward.found("MedicationRequest")) == 1
    assert ward.approve(task).applied
