"""Evidence that is corrected, retracted or moved after its author read it."""

import pytest

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.proposal.view.quoting import without_isolates
from fhir_proposals.review import plan_parameters, prepare


@pytest.fixture
def potassium(ward):
    value = {"value": 4.2, "unit": "mmol/L"}
    subject, code = {"reference": ward.patient}, {"text": "Potassium"}
    return ward.add("Observation", status="final", code=code, subject=subject, valueQuantity=value)


def correct(result):
    result.update(status="corrected", valueQuantity={"value": 6.1, "unit": "mmol/L"})


def retract(result):
    result.update(status="entered-in-error")


def rules(review):
    return [flag.rule for flag in review.shown.warnings if flag.rule != "notice"]


@pytest.mark.parametrize("version", ["/_history/1", ""])
@pytest.mark.parametrize(
    ("change", "now"),
    [
        (correct, "Potassium, 6.1 mmol/L, corrected"),
        (retract, "Potassium, 4.2 mmol/L, entered-in-error"),
    ],
)
def test_every_format_says_what_the_evidence_is_now_and_was(ward, potassium, version, change, now):
    task = ward.submit(ward.titration(evidence=[potassium + version]))
    assert rules(ward.look(task)) == []
    ward.edit(potassium, change)
    review = ward.look(task)
    said = f"now says: {now} ({potassium}). As cited: Potassium, 4.2 mmol/L."
    plan = plan_parameters(ward.host, review)
    for shown in (review.text(width=500), review.html(), dumps(review.json()), dumps(plan)):
        assert said in without_isolates(shown)
    (record,) = review.json()["evidence"]
    assert (record["summary"], record["asCited"]) == (now, "Potassium, 4.2 mmol/L")
    assert ward.approve(task).applied


def test_evidence_that_was_outdated_when_it_was_cited_is_flagged(ward, potassium):
    ward.edit(potassium, retract)
    for version, rule in (("1", "evidence-changed"), ("2", "evidence-in-error")):
        draft = ward.titration(evidence=[f"{potassium}/_history/{version}"])
        assert rules(prepare(ward.host, draft)) == [rule]


def test_a_cited_version_does_not_hide_that_its_record_has_gone(ward, potassium):
    task = ward.submit(ward.titration(evidence=[f"{potassium}/_history/1"]))
    other = {"reference": ward.add("Patient")}
    ward.edit(potassium, lambda result: result.update(subject=other, code={"text": "Private"}))
    review = ward.look(task)
    assert (rules(review), review.ok) == (["other-patient"], False)
    assert "Private" not in review.text()
    ward.client.delete(potassium)
    review = ward.look(task)
    assert (rules(review), review.shown.evidence[0].line) == (
        ["evidence-missing"],
        "Not in the chart",
    )
