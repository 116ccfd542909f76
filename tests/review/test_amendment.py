"""A reviewer amends a proposal, and then approves it."""

import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.review import (
    Blocked,
    NotAllowed,
    Reviewer,
    StaleView,
    Unconfirmed,
    amend,
    amendable_values,
    approve,
    revise,
)
from tests.review.ward import dose_of

DOSE = "0.dosageInstruction.0.doseAndRate.0.doseQuantity.value"


def amended(ward, task, **changes):
    review = ward.look(task)
    return amend(ward.host, review, Reviewer(ward.doctor), view=review.view, **changes)


def test_a_reviewer_changes_a_dose_and_drops_an_entry_and_is_recorded_as_editor(ward):
    task = ward.submit(ward.titration(40))
    review = amended(ward, task, values={DOSE: " 12.50 "}, drop=[3])
    assert any("40" in line and "12.50" in line for line in review.history.revision.changes)
    result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    assert (str(ward.dose), len(ward.found("Observation"))) == ("12.50", 1)
    agents = ward.read(result.provenance)["agent"]
    assert [(a["type"]["coding"][0]["code"], a["who"]["reference"]) for a in agents] == [
        ("author", ward.agent),
        ("editor", ward.doctor),
        ("verifier", ward.doctor),
    ]


def test_only_values_are_offered_and_never_the_name_of_a_code_or_a_unit(ward):
    offered = {value.key: value.value for value in amendable_values(ward.look(ward.submit()))}
    assert offered == {DOSE: "20", "3.code.text": "Home reading", "3.valueQuantity.value": "20"}


def test_an_author_who_amends_still_cannot_approve(ward):
    task = ward.submit(author=ward.doctor)
    amended(ward, task, values={DOSE: "15"})
    with pytest.raises(NotAllowed, match="wrote this proposal"):
        ward.approve(task)


def test_policy_can_ask_for_someone_who_did_not_edit(ward):
    text = "version: 1\nextends: starter\ntiers: {high: {independent: true}}"
    ward.host = ward.host_with(policy=parse_policy(text))
    task = ward.submit()
    revise(ward.host, task, ward.titration(15), editor=ward.doctor)
    with pytest.raises(NotAllowed, match="amended this proposal"):
        ward.approve(task)
    assert ward.approve(task, ward.nurse).applied


@pytest.mark.parametrize(
    "changes",
    [
        *({"values": {DOSE: typed}} for typed in ("", "1,5", ".5", "1e3", "NaN", "20 mg", "10")),
        {"values": {"0.status": "stopped"}},
        {"drop": [9]},
        {"drop": [0, 1, 2, 3]},
        {"drop": [1]},
    ],
)
def test_an_amendment_that_makes_no_sense_stores_nothing(ward, changes):
    task = ward.submit()
    with pytest.raises((CannotRun, Blocked)):
        amended(ward, task, **changes)
    assert ward.look(task).stored.version == "1"


def test_a_change_that_another_depends_on_is_left_out_only_with_it(ward):
    task = ward.submit()
    with pytest.raises(CannotRun, match=r"Change 2 cannot .* because change 3 depends on it"):
        amended(ward, task, drop=[1])
    assert len(amended(ward, task, drop=[1, 2]).plan.entries) == 2


def test_an_amendment_is_of_the_version_that_was_seen_and_hides_no_new_allergy(ward):
    task = ward.submit()
    seen = ward.look(task)
    revise(ward.host, task, ward.titration(30))
    with pytest.raises(StaleView):
        amend(ward.host, seen, Reviewer(ward.doctor), view=seen.view, values={DOSE: "15"})
    ward.add_allergy()
    review = amended(ward, task, values={DOSE: "15"})
    assert (dose_of(review.plan.entries[0].after)["value"], "Ramipril" in review.text()) == (
        15,
        True,
    )


def test_each_high_risk_change_has_to_be_among_those_confirmed(ward):
    task = ward.submit(ward.titration(delete=True))
    with pytest.raises(Unconfirmed) as refusal:
        ward.approve(task, confirmed=[0])
    assert (refusal.value.entries, ward.provenances("decision", task)) == ((4,), [])
    assert ward.approve(task, confirmed=[0, 4]).applied
