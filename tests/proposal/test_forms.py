"""A plan checks a filled-in form against the Questionnaire that the chart holds."""

import pytest

from fhir_proposals.proposal.model import Outcome
from tests.proposal.clinic import (
    ADA,
    edit_order,
    errors,
    new,
    operation,
    outcomes,
    patch,
    planned,
    post,
    stored,
    warnings,
)

URL = "https://clinic.test/Questionnaire/pain"
LIMIT = "http://hl7.org/fhir/StructureDefinition/maxValue"
SCORE = "QuestionnaireResponse.item.where(linkId = 'score').answer.value"


def form(id="pain", most=10, **elements):
    limit = {"url": LIMIT, "valueInteger": most}
    item = {"extension": [limit], "linkId": "score", "type": "integer", "required": True}
    return stored(
        "Questionnaire", id, **{"url": URL, "status": "active", "item": [item]} | elements
    )


def response(score, questionnaire=URL):
    item = {"linkId": "score", "answer": [{"valueInteger": score}]}
    content = {"questionnaire": questionnaire, "status": "completed", "subject": ADA}
    return stored("QuestionnaireResponse", "visit", **content, item=[item])


def test_answers_that_fit_the_form_are_created_without_a_doubt():
    result = planned(post(new(response(7))), records=[form()])
    assert outcomes(result) == [Outcome.CREATE]
    assert warnings(result) == set()


def test_an_answer_that_breaks_the_form_blocks_its_entry():
    result = planned(post(new(response(11))), records=[form()])
    assert outcomes(result) == [Outcome.INVALID]
    assert errors(result) == {"range"}


def test_a_form_that_is_nowhere_is_named_once():
    result = planned(post(new(response(11))))
    assert outcomes(result) == [Outcome.CREATE]
    assert [i.rule for i in result.all_issues if URL in i.message] == ["definition-unknown"]


@pytest.mark.parametrize(("suffix", "found"), [("|1", set()), ("|2", {"range"}), ("", {"range"})])
def test_the_version_that_is_named_applies_or_else_the_latest(suffix, found):
    forms = [form("a", 10) | {"version": "2"}, form("b", 20) | {"version": "1"}]
    assert errors(planned(post(new(response(11, URL + suffix))), records=forms)) == found


def test_a_patch_is_held_to_the_form_and_may_correct_a_breach():
    def change(before, after):
        replace = operation("replace", SCORE, valueInteger=after)
        records = [form(), response(before)]
        return planned(patch("QuestionnaireResponse/visit", replace), records=records)

    assert errors(change(7, 11)) == {"range"}
    assert errors(change(11, 7)) == set()


def test_a_form_in_the_proposal_applies_but_never_in_place_of_the_charts():
    answer = post(new(response(11)))
    assert "range" in errors(planned(post(new(form())), answer))
    assert "range" in errors(planned(post(new(form(most=20))), answer, records=[form()]))


def test_a_report_is_held_to_the_charts_measure():
    scoring = {"system": "http://terminology.hl7.org/CodeSystem/measure-scoring", "code": "ratio"}
    measure = stored("Measure", "m", url=URL, status="active", scoring={"coding": [scoring]})
    measure["group"] = [{"description": "All"}]
    content = {"status": "complete", "type": "individual", "subject": ADA, "measure": URL}
    report = {"resourceType": "MeasureReport", **content, "period": {"start": "2030"}}
    assert "measure-part" in errors(planned(post(report), records=[measure]))


def test_no_patch_writes_a_unit_that_is_not_ucums():
    path = "MedicationRequest.dosageInstruction.doseAndRate.dose.ofType(Quantity).code"
    assert "unit" in errors(planned(edit_order(operation("replace", path, valueCode="mcg"))))


SIDES = "https://clinic.test/sides"


def value_set(id, **clause):
    return stored("ValueSet", id, url=f"{URL}-{id}", status="active", compose={"include": [clause]})


def choosing(code):
    answer = {"valueCoding": {"system": SIDES, "code": code}}
    return response(0) | {"item": [{"linkId": "side", "answer": [answer]}]}


CHOICE = form(item=[{"linkId": "side", "type": "choice", "answerValueSet": f"{URL}-sides"}])
LEFT = {"system": SIDES, "concept": [{"code": "left"}]}


@pytest.mark.parametrize(
    "held",
    [
        [value_set("sides", **LEFT)],
        [value_set("sides", valueSet=[f"{URL}-inner"]), value_set("inner", **LEFT)],
    ],
)
def test_an_answer_is_held_to_the_charts_value_set(held):
    fitting = planned(post(new(choosing("left"))), records=[CHOICE, *held])
    assert (errors(fitting), warnings(fitting)) == (set(), set())
    assert errors(planned(post(new(choosing("up"))), records=[CHOICE, *held])) == {"answer-option"}


@pytest.mark.parametrize("held", [[], [value_set("sides", system=SIDES)]])
def test_an_answer_whose_value_set_cannot_be_listed_is_said_to_be_unchecked(held):
    assert warnings(planned(post(new(choosing("up"))), records=[CHOICE, *held])) == {
        "definition-unknown"
    }
    edit = operation("replace", "QuestionnaireResponse.item.answer.value.code", valueCode="up")
    records = [CHOICE, choosing("left"), *held]
    patched = planned(patch("QuestionnaireResponse/visit", edit), records=records)
    assert "definition-unknown" in warnings(patched)
