"""The starter's duplicate problems, allergies and vaccines, and its rules for slots."""

import pytest

from fhir_proposals.proposal.groups import select
from tests.proposal.clinic import (
    ADA,
    errors,
    new,
    outcomes,
    planned,
    post,
    stored,
    visit,
    warnings,
)
from tests.proposal.test_resuming import LATER, edit

THO = "http://terminology.hl7.org/CodeSystem/"


def coded(system, code):
    return {"coding": [{"system": system, "code": code}]}


def problem(clinical="active", verified="confirmed", **elements):
    statuses = {
        "clinicalStatus": coded(f"{THO}condition-clinical", clinical),
        "verificationStatus": verified and coded(f"{THO}condition-ver-status", verified),
    }
    code = coded("http://snomed.info/sct", "396275006")
    return stored("Condition", "it", subject=ADA, code=code, **statuses, **elements)


def allergy(verified="confirmed", **elements):
    statuses = {
        "clinicalStatus": coded(f"{THO}allergyintolerance-clinical", "active"),
        "verificationStatus": verified and coded(f"{THO}allergyintolerance-verification", verified),
    }
    code = coded("http://www.nlm.nih.gov/research/umls/rxnorm", "7980")
    return stored("AllergyIntolerance", "it", patient=ADA, code=code, **statuses, **elements)


def shot(when="2026-10-01T23:30:00-05:00", code="140", **elements):
    given = {"vaccineCode": coded("http://hl7.org/fhir/sid/cvx", code), "occurrenceDateTime": when}
    return stored("Immunization", "it", status="completed", patient=ADA, **given, **elements)


@pytest.mark.parametrize(
    ("held", "added", "outcome", "flagged"),
    [
        (problem(), problem(), "exists", "duplicate"),
        (problem("relapse"), problem(verified=None), "exists", "duplicate"),
        (problem(verified="provisional"), problem(), "conflict", None),
        (problem("resolved"), problem(), "create", None),
        (problem(verified="refuted"), problem(verified=None), "create", "similar-exists"),
        (
            problem(bodySite=[{"text": "Left knee"}]),
            problem(bodySite=[{"text": "Right knee"}]),
            "create",
            "similar-exists",
        ),
        (allergy(criticality="low"), allergy(verified=None), "exists", "duplicate"),
        (allergy(criticality="low"), allergy(criticality="high"), "conflict", None),
        (allergy(), allergy(reaction=[{"manifestation": [{"text": "Shock"}]}]), "conflict", None),
        (allergy("refuted"), allergy(None), "create", "similar-exists"),
        (shot(), shot("2026-10-01"), "exists", "duplicate"),
        (shot("2026-10-01T21:00:00-05:00"), shot("2026-10-02T02:00:00Z"), "exists", "duplicate"),
        (shot(lotNumber="A"), shot(lotNumber="B"), "conflict", None),
        (shot(), shot("2027-10-01"), "create", None),
        (shot(), shot(code="115"), "create", None),
    ],
)
def test_what_the_chart_already_says_is_not_added_again(held, added, outcome, flagged):
    result = planned(post(new(added)), records=[held])
    assert outcomes(result) == [outcome]
    assert warnings(result) - {"existing-differs"} == {flagged} - {None}


def test_reopening_a_problem_beside_its_twin_is_a_conflict():
    old = problem("resolved") | {"id": "old"}
    reopen = edit(old, clinicalStatus=problem()["clinicalStatus"])
    assert errors(planned(reopen, records=[old, problem()])) == {"makes-duplicate"}


def slot(id, status):
    return stored("Slot", id, status=status, schedule={"display": "Clinic"}, **LATER)


def at(name):
    return [{"reference": f"Slot/{name}"}]


OURS, FREE, THEIRS = slot("ours", "busy"), slot("free", "free"), slot("theirs", "busy")
BOOKED = stored("Appointment", "it", **visit(status="booked", slot=at("ours")))
RELEASE, TAKE = edit(OURS, status="free"), edit(FREE, status="busy")
MOVE = edit(BOOKED, slot=at("free"), **LATER)


def with_slots(*entries):
    return planned(*entries, records=[OURS, FREE, THEIRS, BOOKED])


@pytest.mark.parametrize(
    "entries",
    [
        (MOVE, RELEASE, TAKE),
        (edit(BOOKED, status="cancelled"), RELEASE),
        (edit(BOOKED, status="cancelled"), RELEASE, post(visit(slot=at("free"), **LATER)), TAKE),
    ],
)
def test_an_appointment_moves_with_its_slots_and_never_without_them(entries):
    result = with_slots(*entries)
    assert (result.ok, warnings(result)) == (True, set())
    assert not any(select(result, [group.id]).ok for group in result.groups)


@pytest.mark.parametrize(
    "entries",
    [
        (RELEASE,),
        (TAKE,),
        (MOVE, edit(THEIRS, status="free")),
        (edit(BOOKED, comment="Bring a list"), RELEASE),
        (edit(BOOKED, slot=at("theirs")), edit(THEIRS, status="busy-tentative")),
    ],
)
def test_no_other_change_of_a_slot_is_allowed(entries):
    assert errors(with_slots(*entries)) == {"policy-incomplete"}


@pytest.mark.parametrize(
    "entry",
    [
        edit(BOOKED, start="2027-03-02T09:00:00Z"),
        edit(BOOKED, end="2027-03-01T09:30:00+01:00"),
        edit(THEIRS, end="2020-01-01T09:00:00Z"),
    ],
)
def test_nothing_may_end_before_it_starts(entry):
    assert "ends-before-start" in errors(with_slots(entry))


def test_taking_a_busy_slot_is_flagged():
    moved = edit(BOOKED, slot=at("theirs"), **LATER)
    assert warnings(with_slots(moved, RELEASE)) == {"slot-taken"}


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ((MOVE, RELEASE), "Slot/free stays free, so somebody else could be booked into it."),
        ((MOVE, TAKE), "Slot/ours is given up, but is not made free."),
        ((edit(BOOKED, slot=at("free")), RELEASE, TAKE), "Its time is not that of Slot/free."),
        ((edit(BOOKED, start="2027-03-01T09:10:00Z"),), "Its time is not that of Slot/ours."),
    ],
)
def test_an_appointment_that_parts_from_its_slots_is_flagged(entries, said):
    issues = with_slots(*entries).all_issues
    assert [issue.message for issue in issues if issue.rule == "slot-differs"] == [said]
