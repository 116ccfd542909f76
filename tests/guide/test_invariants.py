"""The edges of the invariants, beyond the one failing example that each has."""

import pytest

from fhir_proposals.fhir.jsonio import clone
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.validation import validate
from fhir_proposals.publish.second_opinion import disagreements

GUIDE = bundled()
PROPOSAL = "proposals/dose-titration.json"
TASK = "records/task-pending-review.json"
DECISION = "records/decision-approve.json"
ENVELOPE = "records/envelope.json"
FHIR_JSON = {"contentType": "application/fhir+json"}
PATCH = ("entry", 3, "request")
POST = ("entry", 1, "request")
PARTS = ("entry", 3, "resource", "parameter", 0, "part")
VALUE = (*PARTS, 2)
UUID = "urn:uuid:00000000-0000-4000-8000-000000000000"
ABSENT = {
    "extension": [
        {"url": "http://hl7.org/fhir/StructureDefinition/data-absent-reason", "valueCode": "masked"}
    ]
}


def cases(path, pointer, rule, *values):
    return [(path, pointer, value, rule) for value in values]


def value_part(**value):
    return {"name": "value", **value}


# Each is an example, a place in it, what to put there, and the one invariant that then fails.
EDGES = [
    *cases(PROPOSAL, (*PATCH, "url"), "cp-url", "Goal", "Goal/..", "Goal/.", "Goal/1\n", "/Goal/1"),
    *cases(PROPOSAL, (*PATCH, "url"), "cp-url", "Goal/1/_history/2", "Goal/1/$everything"),
    *cases(PROPOSAL, (*PATCH, "url"), "cp-url", "https://fhir.test/Goal/1", "Goal/1\u2028"),
    *cases(PROPOSAL, (*PATCH, "url"), "cp-url", "Goal/%2e%2e", "Goal/1#x", "Goal/" + "1" * 65),
    *cases(PROPOSAL, (*PATCH, "url"), None, "Goal/1.2", "Goal/..."),
    *cases(PROPOSAL, (*POST, "url"), "cp-url", "ServiceRequest/1", "ServiceRequest?x=1"),
    *cases(PROPOSAL, (*POST, "url"), "cp-url", "ServiceRequest\n", "$process-message"),
    *cases(PROPOSAL, (*PATCH, "ifMatch"), "cp-pin", "*", "1", '"1"', 'W/""', 'W/"1", W/"2"'),
    *cases(PROPOSAL, (*PATCH, "ifMatch"), "cp-pin", 'W/"1"\n'),
    *cases(PROPOSAL, (*PATCH, "ifNoneExist"), "cp-precondition", "identifier=a|b"),
    *cases(PROPOSAL, (*POST, "ifNoneExist"), "cp-if-none-exist", "identifier=urn:example:a|b"),
    *cases(PROPOSAL, ("entry", 3, "fullUrl"), "cp-fullurl", "https://fhir.test/x", UUID + "\n"),
    *cases(PROPOSAL, VALUE, "cp-hidden-reference", value_part(valueUri=UUID)),
    *cases(PROPOSAL, VALUE, "cp-hidden-reference", value_part(valueMarkdown=UUID)),
    *cases(
        PROPOSAL,
        VALUE,
        "cp-hidden-reference",
        value_part(valueCoding={"display": UUID}),
    ),
    *cases(
        PROPOSAL,
        VALUE,
        "cp-reference",
        value_part(valueReference={"reference": UUID}),
    ),
    *cases(
        PROPOSAL,
        VALUE,
        "cp-conditional-reference",
        value_part(valueReference={"reference": "Goal?x=1"}),
    ),
    *cases(PROPOSAL, VALUE, "cpp-replace", {"name": "valve", "valueDate": "2026"}),
    *cases(PROPOSAL, VALUE, "cp-hidden-reference", value_part(valueString="Goal?x=1")),
    *cases(PROPOSAL, VALUE, None, value_part(valueString="Better? Ask if dose=10.")),
    *cases(PROPOSAL, (*PARTS, 2, "_valueDate"), None, ABSENT),
    *cases(PROPOSAL, (*VALUE, "part"), "cpp-content", [{"name": "id", "valueString": "a"}]),
    *cases(PROPOSAL, VALUE, "cpp-content", value_part(part=[{"name": "id"}])),
    *cases(PROPOSAL, (*PARTS, 0), "cpp-type", {"name": "type", "valueString": "replace"}),
    *cases(PROPOSAL, (*PARTS, 1), "cpp-path", {"name": "path", "valueInteger": 1}),
    *cases(PROPOSAL, (*PARTS, 1, "_valueString"), "cpp-plain", ABSENT),
    *cases(PROPOSAL, (*VALUE, "modifierExtension"), "cpp-plain", ABSENT["extension"]),
    *cases(PROPOSAL, (*PARTS[:-1], "modifierExtension"), "cpp-plain", ABSENT["extension"]),
    *cases(PROPOSAL, ("identifier",), "cp-identifier", {"system": "urn:example:a"}),
    *cases(TASK, ("restriction", "period"), "cpt-expiry", {"_end": ABSENT}),
    *cases(PROPOSAL, ("entry", 1, "resource", "subject"), None, {"_reference": ABSENT}),
    *cases(TASK, ("focus", "reference"), "cpt-focus", "Goal/1", "NotABundle/1", "Bundle?x=1"),
    *cases(TASK, ("focus", "reference"), None, "Bundle/1/_history/2", "https://fhir.test/Bundle/1"),
    *cases(ENVELOPE, ("content", 0, "attachment"), "cpe-plain", {**FHIR_JSON, "_data": ABSENT}),
    *cases(
        DECISION,
        ("extension", 0, "extension", 1),
        "cps-plain",
        {"url": "version", "_valueId": ABSENT},
    ),
    *cases(DECISION, ("extension", 3, "extension", 1, "_valueUnsignedInt"), "cpd-plain", ABSENT),
    *cases(TASK, ("for", "reference"), "cpt-for", "Group/1"),
    *cases(DECISION, ("extension", 2, "valueString"), "cpd-plan", "sha256:" + "a" * 64),
    *cases(TASK, ("status",), "cpt-state", "completed", "on-hold"),
]


def edited(examples, path, pointer, value):
    resource = parent = clone(examples[path])
    for key in pointer[:-1]:
        parent = parent[key]
    parent[pointer[-1]] = value
    return resource


def broken_invariants(resource):
    rules = (GUIDE.rules.get(issue.rule) for issue in validate(resource).issues)
    return [rule.id for rule in rules if rule and rule.expression]


@pytest.mark.parametrize(("path", "pointer", "value", "rule"), EDGES)
def test_a_fault_breaks_one_invariant_in_both_engines(examples, path, pointer, value, rule):
    resource = edited(examples, path, pointer, value)
    assert broken_invariants(resource) == ([rule] if rule else [])
    assert disagreements(GUIDE, {"edited": resource}) == []


@pytest.mark.parametrize("value", ["a,b", "a&patient=1", "a%2Cb", "a|b", "a b", "a\\,b"])
def test_an_identifier_that_would_widen_the_search_cannot_guard_a_create(examples, value):
    proposal = edited(
        examples, PROPOSAL, (*POST, "ifNoneExist"), f"identifier=urn:example:a|{value}"
    )
    proposal["entry"][1]["resource"]["identifier"] = [{"system": "urn:example:a", "value": value}]
    assert broken_invariants(proposal) == ["cp-if-none-exist"]


def test_a_task_is_valid_in_exactly_the_pairs_of_the_lifecycle(examples):
    states = GUIDE.lifecycle.states.values()
    valid = set()
    for status in {state.status for state in states}:
        for code in (None, *GUIDE.lifecycle.states):
            task = {**examples[TASK], "status": status}
            del task["businessStatus"], task["meta"]
            if code:
                task["businessStatus"] = GUIDE.concept("proposal-state", code)
            if validate(task).valid:
                valid.add((status, code))
    assert valid == {("requested", None), *((state.status, state.code) for state in states)}
