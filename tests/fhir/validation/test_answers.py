"""A Questionnaire comes from a chart unchecked, so no fault in it may stop a validation."""

from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import clone
from fhir_proposals.fhir.validation import Validator
from tests.fhir.validation.scenarios import answers, measures
from tests.fhir.validation.scenarios.making import DEFINED, R4

RECORDS = [scenario.resource for scenario in (*answers.SCENARIOS, *measures.SCENARIOS)]
PAIRS = [
    (record, DEFINED[url])
    for record in RECORDS
    if (url := record.get("questionnaire", record.get("measure"))) in DEFINED
]
JUNK = st.sampled_from([None, True, -1, "", "a", [], {}, ["a"], [{}], {"value": "a"}, {"code": []}])


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@given(st.sampled_from(PAIRS), st.data(), JUNK)
def test_no_damage_to_a_form_raises(pair, data, junk):
    record, form = pair[0], clone(pair[1])
    holder, key = data.draw(st.sampled_from(list(places(form))))
    holder[key] = junk
    form |= {key: pair[1][key] for key in ("resourceType", "url")}
    issues = Validator(core().extended([form])).validate(record)
    assert all(issue.path.startswith(record["resourceType"]) for issue in issues)


def test_a_constraint_is_said_to_be_unchecked_even_on_an_item_that_is_left_out():
    parts = [{"url": "key", "valueId": "k-1"}, {"url": "expression", "valueString": "false"}]
    constraint = {"url": R4 + "questionnaire-constraint", "extension": parts}
    item = answers.ask("g", "group", item=[answers.ask("a", "string", constraint)])
    form = {"resourceType": "Questionnaire", "url": "https://clinic.test/q", "item": [item]}
    record = {"resourceType": "QuestionnaireResponse", "status": "completed"}
    (issue,) = Validator(core().extended([form])).validate(record | {"questionnaire": form["url"]})
    assert (issue.rule, "k-1" in issue.message) == ("unchecked", True)
