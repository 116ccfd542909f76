"""The general tool, and what an agent learns when a proposal fails."""

import re

import pytest

from fhir_proposals import dumps
from fhir_proposals.review import Reviewer, approve, open_review, reject
from tests.agent.room import YES, Room

HL7 = "http://terminology.hl7.org/CodeSystem/"
AMARA = {"reference": "Patient/amara"}
DOCTOR = Reviewer("Practitioner/dr-lindqvist")
WHY = {"patientId": "amara", "reason": "From the visit."}
FLAG = {"resourceType": "Flag", "status": "active", "code": {"text": "Falls"}, "subject": AMARA}


@pytest.fixture
def room():
    return Room()


def propose(room, *records, **more):
    return room.call("propose_records", {**WHY, "records": records, **more}, YES, mode="proposals")


def test_new_and_edited_records_are_applied_together(room):
    goal = room.read("read_record", reference="Goal/bp-goal")
    said = propose(room, FLAG, {**goal, "lifecycleStatus": "on-hold"})
    assert room.store.read(said["written"][0])["meta"]["security"][0]["code"] == "AIAST"
    assert room.store.read("Goal/bp-goal")["lifecycleStatus"] == "on-hold"
    assert "As the agent wrote it" not in room.shown[0]


@pytest.mark.parametrize("defer", [False, True])
def test_the_agent_is_told_of_a_record_that_was_left_out(room, defer):
    said = propose(room, FLAG, room.read("read_record", reference="Goal/bp-goal"), defer=defer)
    (note,) = said["notes"]
    assert re.fullmatch("<chart-data-.*2.* changes nothing, and is left out.</chart-data-.*", note)
    assert "notes" not in propose(room, {**FLAG, "code": {"text": "Fasting"}}, defer=defer)


def test_and_of_a_new_record_whose_condition_finds_another(room):
    falls = {**FLAG, "identifier": [{"system": "urn:example:flags", "value": "1"}]}
    (existing,) = propose(room, falls)["written"]
    request = {"method": "POST", "url": "Flag", "ifNoneExist": "identifier=urn:example:flags|1"}
    entry = {"resource": {**falls, "code": {"text": "Aspiration risk"}}, "request": request}
    bundle = {"resourceType": "Bundle", "type": "transaction", "entry": [entry]}
    said = propose(room, bundle, {**FLAG, "code": {"text": "Fasting"}})
    (note,) = said["notes"]
    assert (len(said["written"]), existing in note, "left out" in note) == (1, True, True)


def test_notes_and_problems_say_which_of_several_changes_they_are_about(room):
    def call(*records):
        changes = [{"change": "propose_records", "records": each} for each in records]
        return room.call("propose_changes", {**WHY, "changes": changes}, YES, mode="proposals")

    goal = room.read("read_record", reference="Goal/bp-goal")
    assert call([FLAG], [goal])["problems"][0].startswith("changes.1: ")
    (note,) = call([FLAG], [{**FLAG, "code": {"text": "Fasting"}}, goal])["notes"]
    assert note.startswith("changes.1: ")


def test_the_person_is_told_that_a_new_allergy_is_to_a_drug_on_order(room):
    active = {"system": f"{HL7}allergyintolerance-clinical", "code": "active"}
    allergy = {"resourceType": "AllergyIntolerance", "clinicalStatus": {"coding": [active]}}
    propose(room, {**allergy, "code": {"text": "Lisinopril"}, "patient": AMARA})
    assert "Check: The patient has an order for “Lisinopril”" in room.shown[0]


def test_a_record_sent_as_text_keeps_its_digits(room):
    result = {"resourceType": "Observation", "status": "final", "code": {"text": "Creatinine"}}
    text = dumps({**result, "subject": AMARA})[:-1] + ',"valueQuantity":{"value":0.90}}'
    assert "0.90" in dumps(room.store.read(propose(room, text)["written"][0]))


def test_what_the_read_left_out_or_spelt_out_is_not_changed_by_handing_it_back(room):
    photos = [{"contentType": "image/png", "data": letter * 8000} for letter in "AB"]
    name = {"use": "nickname", "text": "می\u200cخوش\n\x7f"}
    patient = room.store.read("Patient/amara")
    room.host.client.update({**patient, "photo": photos, "name": [*patient["name"], name]})
    read = room.read("read_record", reference="Patient/amara")
    assert read["name"][-1] != name
    assert propose(room, {**read, "telecom": [{"system": "phone", "value": "555-0100"}]})["saved"]
    saved = room.store.read("Patient/amara")
    assert (saved["photo"], saved["name"][-1]) == (photos, name)


@pytest.mark.parametrize(
    ("record", "outcome", "words"),
    [
        ({**FLAG, "status": "on"}, "invalid", "status.*active"),
        ({k: v for k, v in FLAG.items() if k != "code"}, "invalid", "code"),
        ({**FLAG, "cod": 1}, "invalid", "cod"),
        ({"resourceType": "Goal", "id": "bp-goal"}, "invalid", "version"),
        ('{"resourceType": "Flag",', "invalid", "records.0.*line 1"),
        ({"resourceType": "Account", "status": "active"}, "denied-by-policy", "Change 1.*Account"),
    ],
)
def test_a_refusal_says_what_to_change(room, record, outcome, words):
    said = propose(room, record)
    assert (said["outcome"], room.untouched) == (outcome, True)
    assert re.search(words, " ".join(said["problems"])), said


def test_records_of_another_patient_than_the_one_named_are_refused(room):
    room.store.load([{"resourceType": "Patient", "id": "ben"}])
    said = propose(room, {**FLAG, "subject": {"reference": "Patient/ben"}})
    assert said["problems"] == ["These records are not of the patient in patientId."]


def test_a_dose_with_no_unit_is_changed_without_one(room):
    order = room.store.read("MedicationRequest/lisinopril")
    order["dosageInstruction"][0]["doseAndRate"][0]["doseQuantity"] = {"value": 1}
    version = room.host.client.update(order).version
    dose = {**WHY, "orderId": "lisinopril", "version": version, "dose": 2, "instruction": "Two."}
    refused = room.call("change_dose", {**dose, "unit": "mg"}, mode="proposals")
    assert "has no unit" in refused["problems"][0]
    assert room.call("change_dose", dose, mode="proposals")["saved"]


def test_an_agent_learns_why_it_was_rejected_revises_and_sees_the_result(room):
    task = propose(room, FLAG, defer=True)["task"]

    def told():
        return room.read("read_proposal", "proposals", task=task)

    assert (told()["state"], told()["saved"]) == ("pending-review", False)
    reject(room.host, open_review(room.host, task), DOCTOR, reason="other", comment="Say why.")
    (decision,) = told()["decisions"]
    assert (told()["state"], decision["comment"]) == ("rejected", "Say why.")

    better = [{"change": "propose_records", "records": [{**FLAG, "code": {"text": "Fell twice"}}]}]
    said = room.call("revise_proposal", {**WHY, "task": task, "changes": better}, mode="proposals")
    assert (said["outcome"], said["task"]) == ("deferred", task)
    review = open_review(room.host, task)
    assert approve(room.host, review, DOCTOR, view=review.view).applied
    assert [change["saved"] for change in told()["changes"]] == [True]
    late = room.call("revise_proposal", {**WHY, "task": task, "changes": better}, mode="proposals")
    assert late["outcome"] == "conflict"


def test_an_agent_learns_that_the_chart_has_overtaken_its_proposal(room):
    order = room.store.read("MedicationRequest/lisinopril")
    task = propose(room, {**order, "status": "on-hold"}, defer=True)["task"]
    assert "mustRevise" not in room.read("read_proposal", "proposals", task=task)
    room.host.client.update({**order, "status": "stopped"})
    (why,) = room.read("read_proposal", "proposals", task=task)["mustRevise"]
    assert why.startswith("Change 1 (MedicationRequest/lisinopril)")


def test_another_agent_s_proposal_can_be_neither_read_nor_revised(room):
    task = propose(room, FLAG, defer=True)["task"]
    other = {"mode": "proposals", "author": "Device/visit-agent"}
    changes = [{"change": "add_note", "text": "x"}]
    for name in (task, "Task/absent", "Patient/amara"):
        assert "not the review of" in room.call("read_proposal", {"task": name}, **other)
        said = room.call("revise_proposal", {**WHY, "task": name, "changes": changes}, **other)
        assert "not the review of" in said["problems"][0]
