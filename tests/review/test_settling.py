"""A write in doubt is settled as written only by a record that can be that write."""

from datetime import timedelta

import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.review import OutcomeUnknown, Reviewer, settle
from tests.review.test_separate_records import TwoServers, change, lose_request
from tests.review.ward import concept, dose_of, link

RXNORM = "http://www.nlm.nih.gov/research/umls/rxnorm"
LISINOPRIL = concept(RXNORM, "29046", "lisinopril")


def lost(two, proposal):
    task = two.ward.submit(proposal)
    two.at_the_write(lose_request)
    with pytest.raises(OutcomeUnknown):
        two.ward.approve(task)
    return task


def lost_allergy(two):
    proposal = two.allergy()
    (entry,) = proposal["entry"]
    entry["resource"]["code"] = LISINOPRIL
    return lost(two, proposal), entry["resource"]["identifier"][0]["system"]


def allergy(two, code, **more):
    return two.ward.add("AllergyIntolerance", code=code, patient=link(two.ward.patient), **more)


def as_written(two, task, target=None):
    nurse = Reviewer(two.ward.nurse)
    return settle(two.ward.host, task, nurse, written=True, comment="Seen.", target=target)


def assert_refused(two, task, target, why):
    before = two.records.store.resources()
    with pytest.raises(CannotRun, match=f"cannot be the write that was sent: .*{why}"):
        as_written(two, task, target)
    assert two.records.store.resources() == before


def test_a_record_about_something_else_is_refused():
    task, system = lost_allergy(two := TwoServers())
    for other in (
        allergy(two, concept(RXNORM, "7980", "penicillin G")),
        allergy(two, concept(RXNORM, "7980", "lisinopril")),
        allergy(two, {"text": "Latex"}),
        allergy(two, LISINOPRIL, identifier=[{"system": system, "value": "of another proposal"}]),
    ):
        assert_refused(two, task, other, "about something else")


def test_an_older_record_of_the_same_thing_is_refused():
    two = TwoServers()
    two.ward.later = timedelta(hours=1)
    task, _ = lost_allergy(two)
    assert_refused(two, task, allergy(two, LISINOPRIL), "there before the write was sent")


@pytest.mark.parametrize(
    "code",
    [
        {"coding": [{"system": "urn:ehr", "code": "7"}, {"system": RXNORM, "code": "29046"}]},
        concept("urn:ehr", "7", "LISINOPRIL"),
        {"text": "Lisinopril"},
    ],
)
def test_what_a_server_adds_or_respells_is_accepted(code):
    two = TwoServers()
    two.ward.later = timedelta(minutes=2)  # The server's clock is behind.
    task, _ = lost_allergy(two)
    own = {"identifier": [{"system": "urn:ehr", "value": "88"}], "recordedDate": "2026-01-01"}
    assert as_written(two, task, allergy(two, code, **own)).applied


def test_an_update_is_written_only_if_what_it_changes_has_changed():
    two = TwoServers(("PUT",), chart_pins=["update"])
    task = lost(two, change(two.ward, "update"))
    assert_refused(two, task, None, "has not changed")
    two.ward.add_note()
    assert_refused(two, task, None, "not in this way")
    two.ward.edit(two.ward.order, lambda order: dose_of(order).update(value=20))
    assert as_written(two, task).applied


def test_a_delete_is_not_written_while_the_record_is_as_it_was():
    two = TwoServers(("DELETE",), chart_pins=["delete"])
    task = lost(two, change(two.ward, "delete"))
    assert_refused(two, task, None, "has not changed")
    two.ward.client.delete(two.ward.flag)
    assert as_written(two, task).applied


def test_a_drug_is_known_by_its_code_wherever_the_server_keeps_that():
    two = TwoServers()
    ward, builder = two.ward, two.ward.builder()
    order = {"status": "active", "intent": "order", "subject": link(ward.patient)}
    drug = {"resourceType": "Medication", "id": "m", "code": concept(RXNORM, "1191", "aspirin")}
    inline = {"contained": [drug], "medicationReference": link("#m")}
    builder.create({"resourceType": "MedicationRequest", **order, **inline})
    task = lost(two, builder.build())
    assert_refused(two, task, ward.order, "about something else")
    stocked = link(ward.add("Medication", code=drug["code"]))
    made = ward.add("MedicationRequest", **order, medicationReference=stocked)
    assert as_written(two, task, made).applied
