import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.proposal.planner import plan
from tests.proposal.clinic import (
    ADA,
    BEN,
    chart,
    delete,
    errors,
    lab,
    operation,
    outcomes,
    patch,
    planned,
    post,
    proposal,
    stored,
    stored_lab,
    urn,
    warnings,
)

ANYTHING = """
allow: [{types: [Binary, Coverage, DocumentReference, ServiceRequest, Task, Communication,
  CommunicationRequest, AppointmentResponse, Observation, List, Media, QuestionnaireResponse],
  actions: [create, update, delete]}]
"""


def to(reference):
    return {"reference": reference}


def scan(id, owner):
    return stored("Binary", id, contentType="application/pdf", data="AAAA", securityContext=owner)


def document(url, **elements):
    content = [{"attachment": {"contentType": "application/pdf", "url": url}}]
    return {"resourceType": "DocumentReference", "status": "current", "content": content} | elements


def todo(id="it", version=1, **elements):
    return stored("Task", id, version, status="requested", intent="order", **elements)


BENS = [
    stored_lab("bens", subject=BEN),
    stored("Encounter", "bens", status="finished", subject=BEN, **{"class": {"code": "AMB"}}),
    stored("Appointment", "bens", status="proposed", participant=[{"actor": BEN}]),
    scan("bens", BEN),
]
RESULT = {"status": "final", "code": {"text": "Weight"}}
UNNAMED = [
    stored("CommunicationRequest", "it", status="active", recipient=[BEN]),
    stored("Communication", "it", status="completed", sender=BEN),
    stored("QuestionnaireResponse", "it", status="completed", author=BEN),
    stored("List", "it", status="current", mode="working", source=BEN),
    stored("Observation", "it", **RESULT, performer=[BEN]),
    stored("Observation", "it", **RESULT, encounter=to("Encounter/bens")),
    stored("AppointmentResponse", "it", appointment=to("Appointment/bens")),
    stored("Media", "it", status="completed", content={"url": "Binary/bens"}),
    stored(
        "DocumentReference", "it", status="current", context={"encounter": [to("Encounter/bens")]}
    ),
    todo(focus=to("ServiceRequest/bens")),
    todo(basedOn=[to("ServiceRequest/bens/_history/1")]),
    todo(owner=BEN),
]


def touch(record):
    kind = record["resourceType"]
    return patch(f"{kind}/{record['id']}", operation("add", kind, "language", valueCode="en"))


@pytest.mark.parametrize("record", UNNAMED)
def test_a_record_with_no_subject_is_still_its_patients(record):
    for entry in (touch(record), delete(f"{record['resourceType']}/it")):
        beside = planned(post(lab()), entry, records=[*BENS, record], policy=ANYTHING)
        assert outcomes(beside) == ["create", "invalid"]
        assert errors(beside) == {"several-patients", "other-patient"}
    alone = planned(touch(record), records=[*BENS, record], policy=ANYTHING)
    assert (alone.ok, alone.patient) == (True, "Patient/ben")
    assert "no-patient" not in warnings(alone)


@pytest.mark.parametrize("record", UNNAMED)
def test_such_a_record_is_neither_cited_nor_referred_to(record):
    name, records = f"{record['resourceType']}/it", [*BENS, record]
    assert errors(planned(post(lab(supportingInfo=[to(name)])), records=records)) == {
        "other-patient"
    }
    cited = plan(proposal(post(lab()), evidence=[name]), chart(*records))
    assert errors(cited) == {"other-patient"}
    assert name not in cited.records


def test_a_new_record_belongs_to_the_patient_of_what_it_is_about():
    follow_up = {"resourceType": "Task", "status": "requested", "intent": "order"}
    result = planned(post(lab()), post({**follow_up, "focus": to(urn(0))}))
    assert (result.ok, warnings(result)) == (True, set())


def test_a_record_that_became_another_patients_is_not_rebased():
    versions = [todo(), todo(version=2, encounter=to("Encounter/bens"))]
    assert "other-patient" in errors(planned(post(lab()), touch(todo()), records=BENS + versions))


@pytest.mark.parametrize(
    "record",
    [
        stored("Coverage", "it", status="active", beneficiary=ADA, subscriber=BEN, payor=[BEN]),
        stored("Observation", "it", **RESULT, subject=ADA, encounter=to("Encounter/bens")),
    ],
)
def test_a_patients_own_record_may_involve_another_who_is_then_named(record):
    result = planned(touch(record), records=[*BENS, record])
    assert (result.ok, result.patient) == (True, "Patient/ada")
    assert [
        "Patient/ben" in i.message for i in result.all_issues if i.rule == "mentions-patient"
    ] == [True]


def test_a_record_is_not_called_nobodys_when_its_link_is_withheld():
    class Narrow:
        inner = chart(*BENS, todo(focus=to("ServiceRequest/bens")))
        search_many = inner.search_many

        def read_many(self, refs):
            if "ServiceRequest/bens" in refs:
                refusal = CannotRun("Forbidden")
                refusal.status = 403
                raise refusal
            return self.inner.read_many(refs)

    assert errors(plan(proposal(post(lab()), touch(todo())), Narrow())) == {"patient-unknown"}


@pytest.mark.parametrize(
    ("url", "refused"),
    [
        ("Binary/bens", {"other-patient"}),
        ("Binary/bens/_history/1", {"other-patient"}),
        ("./Binary/bens#page=2", {"other-patient"}),
        ("Binary/bens?_format=text/plain", {"other-patient"}),
        ("Binary/in-bens-encounter", {"other-patient"}),
        ("Binary/missing", {"reference-missing"}),
        ("Binary/adas", set()),
        ("https://files.clinic.test/17.pdf", set()),
        ("scan.pdf", set()),
        ("/files/Media/a1.pdf", set()),
        ("Binary/adas?_format=text/plain", set()),
        ("https://files.clinic.test/Document/View?id=2", set()),
    ],
)
def test_an_attachments_url_is_checked_and_flagged(url, refused):
    filed = stored("DocumentReference", "it", **document("Binary/old", subject=ADA))
    records = [*BENS, filed, scan("adas", ADA), scan("in-bens-encounter", to("Encounter/bens"))]
    path = "DocumentReference.content.attachment.url"
    extension = [{"url": "urn:oid:2.999.7", "valueAttachment": {"url": url}}]
    for entry in (
        post(document(url, subject=ADA)),
        post(lab(extension=extension)),
        patch("DocumentReference/it", operation("replace", path, valueUrl=url)),
    ):
        result = planned(entry, records=records)
        assert errors(result) == refused
        assert "attachment-by-url" in warnings(result)
    assert not warnings(planned(touch(filed), records=records))


def test_an_encounter_that_is_named_only_by_an_identifier_is_said_to_be_unchecked():
    by_number = {"identifier": {"system": "urn:oid:2.999.3", "value": "9"}}
    assert warnings(planned(post(lab(encounter=by_number)))) == {"reference-unchecked"}


def test_an_attachment_that_the_proposal_creates_needs_no_flag():
    binary = {"resourceType": "Binary", "contentType": "text/plain", "data": "AAAA"}
    result = planned(post(binary), post(document(urn(0), subject=ADA)), policy=ANYTHING)
    assert (result.ok, warnings(result)) == (True, set())


def test_a_record_that_never_existed_is_not_said_to_be_gone():
    records = chart(stored_lab())
    records.transaction({"resourceType": "Bundle", "entry": [delete("ServiceRequest/panel")]})
    result = plan(proposal(delete("ServiceRequest/panel"), delete("ServiceRequest/typo")), records)
    gone, never = ([i.message for i in e.issues if i.rule == e.reason] for e in result.entries)
    assert "has been deleted" in gone[0]
    assert "no sign that it ever had" in never[0]
