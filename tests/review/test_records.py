import pytest

from fhir_proposals.proposal.validation import validate
from fhir_proposals.review import Reviewer, approve, prepare
from tests.review.everything import everything_written


@pytest.mark.slow
def test_everything_that_review_writes_meets_its_profile():
    verdicts = [
        validate(resource, profiles or ["core"]) for resource, profiles in everything_written()
    ]
    assert [i for verdict in verdicts for i in verdict.issues if i.is_error] == []


def test_the_provenance_says_that_ai_took_part_and_the_decision_does_not(ward):
    builder = ward.builder(ai=True)
    builder.create(ward.observation(1))
    review = prepare(ward.host, builder.build())
    result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
    assert ward.read(result.provenance)["reason"][0]["coding"][0]["code"] == "AIAST"
    assert [label["code"] for label in ward.read(result.decision)["meta"]["security"]] == ["HTEST"]


def test_every_record_carries_the_security_labels_of_the_targets(ward, tap):
    restricted = {"system": "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", "code": "R"}
    ward.edit(ward.order, lambda order: order["meta"]["security"].append(restricted))
    ward.approve(ward.submit())
    kinds = ("Bundle", "Task", "Provenance", "AuditEvent")
    records = [record for kind in kinds for record in ward.client.search(kind)]
    assert len(records) == 5
    assert all(restricted in record["meta"]["security"] for record in records)


def test_the_provenance_names_the_ai_and_the_organisation_that_answers_for_it(ward):
    clinic = {"reference": ward.add("Organization", name="Test clinic")}
    plain = ward.read(ward.approve(ward.submit(ward.creates(ai=True))).provenance)
    assert "role" not in plain["agent"][0]
    system = "http://hl7.org/fhir/uv/aitransparency/CodeSystem/AIdeviceTypeCS"
    kind = {"coding": [{"system": system, "code": "Artificial-Intelligence"}]}
    ward.edit(ward.agent, lambda device: device.update(owner=clinic, type=kind))
    provenance = ward.read(ward.approve(ward.submit(ward.creates(ai=True))).provenance)
    author = provenance["agent"][0]
    assert (author["role"][0]["coding"][0]["code"], author["onBehalfOf"]) == (
        "Artificial-Intelligence",
        clinic,
    )
