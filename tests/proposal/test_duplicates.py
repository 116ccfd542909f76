import itertools

import pytest

from fhir_proposals.proposal.drift.effect import changed_effects
from fhir_proposals.proposal.groups import select
from fhir_proposals.proposal.policy import PolicyError, parse_policy
from tests.proposal.clinic import (
    dosage,
    drug,
    edit_order,
    lab,
    new,
    operation,
    order,
    outcomes,
    planned,
    post,
    stored,
    stored_lab,
    titrate,
    urn,
    warnings,
)

LISINOPRIL, AMLODIPINE = drug("29046", "Lisinopril"), drug("17767", "Amlodipine")
SPELLINGS = ("code", "reference", "contained")


def ordered(spelling, concept, id="lisinopril", **elements):
    """An order for a drug, and the Medication that it needs in the chart."""
    if spelling == "code":
        return [order(id=id, medicationCodeableConcept=concept, **elements)]
    medication = stored("Medication", f"drug-{concept['coding'][0]['code']}", code=concept)
    elements |= {"medicationCodeableConcept": None}
    if spelling == "reference":
        pointer = {"reference": f"Medication/{medication['id']}"}
        return [order(id=id, medicationReference=pointer, **elements), medication]
    inner = {**new(medication), "id": "drug"}
    return [order(id=id, medicationReference={"reference": "#drug"}, contained=[inner], **elements)]


@pytest.mark.parametrize(("old", "spelt"), list(itertools.product(SPELLINGS, repeat=2)))
def test_a_drug_is_the_same_however_each_order_names_it(old, spelt):
    def outcome(concept, dose):
        wanted, *needed = ordered(spelt, concept, dosageInstruction=[dosage(dose)])
        return outcomes(planned(post(new(wanted)), records=[*ordered(old, LISINOPRIL), *needed]))

    assert outcome(LISINOPRIL, 10) == ["exists"]
    assert outcome(LISINOPRIL, 40) == ["conflict"]
    assert outcome(AMLODIPINE, 10) == ["create"]


def test_a_drug_that_the_proposal_creates_is_compared_too():
    wanted = order(medicationCodeableConcept=None, medicationReference={"reference": urn(0)})
    result = planned(post({"resourceType": "Medication", "code": LISINOPRIL}), post(new(wanted)))
    assert outcomes(result) == ["create", "exists"]


def test_another_strength_of_one_ingredient_is_not_taken_for_the_same_order():
    def tablet(code):
        ingredient = {"system": "http://www.whocc.no/atc", "code": "C09AA03"}
        concept = {"coding": [ingredient, *drug(code, "Lisinopril")["coding"]]}
        return order(medicationCodeableConcept=concept, dosageInstruction=[{"text": "One a day"}])

    assert outcomes(planned(post(new(tablet("314077"))), records=[tablet("314076")])) == [
        "conflict"
    ]
    assert outcomes(planned(post(new(tablet("314076"))), records=[tablet("314076")])) == ["exists"]


def test_an_order_of_the_same_name_and_no_common_code_is_flagged_and_added():
    result = planned(post(new(order(medicationCodeableConcept={"text": "LISINOPRIL"}))))
    assert outcomes(result) == ["create"]
    assert "similar-exists" in warnings(result)


def test_an_order_whose_drug_cannot_be_read_leaves_the_check_open():
    existing, _ = ordered("reference", LISINOPRIL)
    result = planned(post(new(order())), records=[existing])
    assert (outcomes(result), warnings(result)) == (["create"], {"duplicates-unchecked"})


def due(day):
    return {"occurrenceDateTime": day}


@pytest.mark.parametrize(
    ("existing", "wanted", "outcome"),
    [
        ({}, {"priority": "stat"}, "create"),
        ({"priority": "routine"}, {"priority": "urgent"}, "create"),
        ({"priority": "stat"}, {"priority": "stat"}, "exists"),
        ({"priority": "stat"}, {}, "exists"),
        ({}, {"priority": "routine"}, "exists"),
        ({"intent": "plan"}, {}, "create"),
        ({"intent": "plan"}, {"intent": "plan"}, "exists"),
        ({"intent": "original-order"}, {}, "exists"),
        (due("2027-03-01"), due("2027-06-01"), "create"),
        (due("2027-06-01T08:00:00+01:00"), due("2027-03-01"), "create"),
        ({"occurrencePeriod": {"start": "2027-06-01"}}, due("2027-03-01"), "create"),
        (due("2027-03-01"), due("2027-03-03T08:00:00Z"), "exists"),
        ({}, due("2027-03-01"), "exists"),
        ({"doNotPerform": False}, {}, "exists"),
        ({"doNotPerform": True}, {}, "conflict"),
    ],
)
def test_an_order_is_skipped_only_for_one_that_does_its_job(existing, wanted, outcome):
    result = planned(post(lab(**wanted)), records=[stored_lab(**existing)])
    assert outcomes(result) == [outcome]
    assert ("similar-exists" in warnings(result)) == (outcome == "create")


def test_a_reported_medication_does_not_stand_in_for_a_prescription():
    assert outcomes(planned(post(new(order())), records=[order(intent="plan")])) == ["create"]


def test_a_create_is_compared_with_the_record_as_the_proposal_would_leave_it():
    assert outcomes(planned(post(new(order())), titrate(20))) == ["conflict", "update"]
    result = planned(post(new(order(dosageInstruction=[dosage(20)]))), titrate(20))
    assert outcomes(result) == ["exists", "update"]
    assert not select(result, ["1"]).ok


def test_changing_an_orders_drug_moves_the_collision_with_it():
    swap = edit_order(
        operation("replace", "MedicationRequest.medication", valueCodeableConcept=AMLODIPINE)
    )
    result = planned(post(new(order())), post(new(ordered("code", AMLODIPINE)[0])), swap)
    assert outcomes(result) == ["create", "exists", "update"]
    assert result.entries[0].needs == (2,)


def test_a_similar_order_placed_after_approval_goes_back_to_review():
    entry = post(lab(priority="stat"))
    (reason,) = changed_effects(planned(entry), planned(entry, records=[stored_lab()]))
    assert "similar order" in reason


def test_every_link_to_a_skipped_create_points_at_the_existing_record():
    link = {"url": "urn:oid:2.999.7", "valueUri": urn(0)}
    noted = new(stored("Flag", "x", status="active", code={"text": "x"}, extension=[link]))
    noted["subject"] = lab()["subject"]
    result = planned(post(lab()), post(noted), records=[stored_lab()])
    assert result.entries[1].after["extension"][0]["valueUri"] == "ServiceRequest/panel"


@pytest.mark.parametrize("line", ["match: kode", "match: '%existing.code'", "unless: priority"])
def test_a_mistake_in_match_or_unless_is_an_error_with_its_line(line):
    rule = "  - types: [ServiceRequest]\n    search: ServiceRequest?subject={subject}\n"
    with pytest.raises(PolicyError, match="policy:5"):
        parse_policy(f"version: 1\nduplicates:\n{rule}    {line}\n")


@pytest.mark.parametrize(("more", "differs"), [({}, False), ({"priority": "routine"}, True)])
def test_a_duplicate_is_said_to_differ_in_content_and_not_in_labels(more, differs):
    bare = {"coding": [{"system": "http://loinc.org", "code": "51990-0"}]}
    result = planned(post(lab(code=bare, **more)), records=[stored_lab()])
    assert outcomes(result) == ["exists"]
    assert ("existing-differs" in warnings(result)) == differs
