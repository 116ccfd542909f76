"""A patch can make a duplicate as a create can."""

import pytest

from fhir_proposals.fhir.patch import diff
from fhir_proposals.proposal.groups import select
from tests.proposal.clinic import (
    dosage,
    drug,
    errors,
    lab,
    new,
    order,
    outcomes,
    patch,
    planned,
    post,
    stored,
    stored_lab,
    visit,
    warnings,
)

HELD = order(id="held", status="on-hold")
BOOKED = stored("Appointment", "booked", **visit())
LATER = {"start": "2027-04-01T09:00:00Z", "end": "2027-04-01T09:20:00Z"}


def edit(record, **elements):
    operations = diff(record, record | elements)["parameter"]
    return patch(f"{record['resourceType']}/{record['id']}", *operations)


@pytest.mark.parametrize(
    ("record", "change"),
    [
        (HELD, {"status": "active"}),
        (order(id="it", status="draft"), {"status": "active"}),
        (order(id="it", intent="plan"), {"intent": "order"}),
        (order(id="it", doNotPerform=True), {"doNotPerform": False}),
        (stored_lab("it", intent="proposal"), {"intent": "order"}),
        (order(id="it", status="stopped", dosageInstruction=[dosage(40)]), {"status": "active"}),
        (
            order(id="it", medicationCodeableConcept=drug("11289", "Warfarin")),
            {"medicationCodeableConcept": order()["medicationCodeableConcept"]},
        ),
        (stored_lab("it", status="on-hold"), {"status": "active"}),
        (stored_lab("it", occurrenceDateTime="2028-01-01"), {"occurrenceDateTime": "2027-01-02"}),
        (stored("Appointment", "it", **visit(status="cancelled")), {"status": "booked"}),
        (stored("Appointment", "it", **visit(**LATER)), {k: BOOKED[k] for k in LATER}),
    ],
)
def test_a_patch_that_makes_a_duplicate_is_a_conflict(record, change):
    records = [record, BOOKED, stored_lab(occurrenceDateTime="2027-01-01")]
    result = planned(edit(record, **change), records=records)
    assert (outcomes(result), errors(result)) == (["conflict"], {"makes-duplicate"})


@pytest.mark.parametrize(
    "change",
    [{"dosageInstruction": [dosage(5)]}, {"status": "stopped"}, {"intent": "filler-order"}],
)
def test_a_duplicate_that_is_already_there_can_still_be_corrected(change):
    twin = order(id="twin")
    result = planned(edit(twin, **change), records=[twin])
    assert outcomes(result) == ["update"]
    assert warnings(result) == (set() if "status" in change else {"same-substance"})


def test_an_order_may_be_resumed_together_with_the_stop_of_its_twin():
    result = planned(edit(HELD, status="active"), edit(order(), status="stopped"), records=[HELD])
    assert result.ok
    assert errors(select(result, ["1"])) == {"needs-other-group"}


def test_resuming_and_adding_the_same_order_is_flagged():
    entries = edit(HELD, status="active"), post(new(order()))
    assert "repeated" in warnings(planned(*entries, records=[HELD, order(status="stopped")]))


@pytest.mark.parametrize("due", ["0001-01-01", "9999-12-31", "9999-12-31T23:59:59-14:00"])
def test_the_first_and_last_dates_are_compared_like_any_other(due):
    records = [stored_lab(occurrenceDateTime=due)]
    assert outcomes(planned(post(lab(occurrenceDateTime=due)), records=records)) == ["exists"]
    assert outcomes(planned(post(lab(occurrenceDateTime="2027-01-01")), records=records)) == [
        "create"
    ]


@pytest.mark.parametrize("start", ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"])
def test_so_are_appointments(start):
    extreme = visit(start=start, end=start)
    result = planned(post(extreme), records=[stored("Appointment", "it", **extreme)])
    assert outcomes(result) == ["exists"]
