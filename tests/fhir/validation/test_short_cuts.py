"""Each short cut passes only what the full check would."""

from datetime import date
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.definitions import CORE_BASE, core
from fhir_proposals.fhir.fhirpath import compile_path, moments
from fhir_proposals.fhir.jsonio import Number
from fhir_proposals.fhir.validation import Validator
from fhir_proposals.fhir.validation.checks import datatypes
from fhir_proposals.fhir.validation.checks.presence import outcome
from fhir_proposals.fhir.validation.primitives import primitive_fault, quick_test, text_oddity

PRIMITIVES = [
    name for name in core().type("Extension").children["value"].types if name[0].islower()
]
VALUES = st.one_of(
    st.text(" \n\t\x01\u00a0\u202ea0-:.=T", max_size=8),
    st.integers(-(2**32), 2**32),
    st.sampled_from(
        [
            True,
            0,
            2**31,
            "2030-01-01",
            "10:00:00",
            "2030-01-01T10:00:00Z",
            "AAAA",
            "AAA",
            "AAé=",
            "",
        ]
    ),
)


@pytest.mark.parametrize("name", PRIMITIVES)
@given(st.lists(VALUES, max_size=6))
def test_a_quick_test_passes_no_faulty_primitive(name, values):
    kinds, accepts = quick_test(name)
    for value in values:
        if type(value) in kinds and accepts(value):
            assert primitive_fault(name, value) is None
            assert name not in ("string", "markdown", "code") or text_oddity(value) is None


@pytest.mark.parametrize("year", [1, 4, 400, 1900, 1996, 2000, 2023, 2024, 2100, 9999])
def test_the_dates_that_pass_are_those_of_the_calendar(year):
    for month in range(14):
        for day in range(33):
            try:
                exists = bool(date(year, month, day))
            except ValueError:
                exists = False
            assert (primitive_fault("date", f"{year:04}-{month:02}-{day:02}") is None) == exists


CONTENT = {"active": False, "gender": "male", "name": [{"family": "a"}]}
LEAVES = st.builds(
    str.__add__,
    st.sampled_from([*CONTENT, "name.given"]),
    st.sampled_from(
        [
            ".exists()",
            ".empty()",
            ".hasValue()",
            ".all(false)",
            ".exists(false)",
            " = 1",
            ".first()",
        ]
    ),
)
OPERATORS = st.sampled_from(["and", "or", "xor", "implies", "=", "!="])
CONDITIONS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds("({}) {} ({})".format, inner, OPERATORS, inner) | inner.map("({}).not()".format)
    ),
    max_leaves=4,
)


@given(st.lists(CONDITIONS, max_size=8), st.sets(st.sampled_from(list(CONTENT))))
def test_what_the_keys_decide_is_what_the_engine_gives(conditions, present):
    resource = {"resourceType": "Patient", **{key: CONTENT[key] for key in present}}
    for condition in conditions:
        path = compile_path(condition, lenient=True)
        decided = outcome(path.tree, present, core().type("Patient").children)
        if isinstance(decided, bool):
            assert path.truth(resource) is decided


SYSTEM = "https://clinic.test/colours"
COLOURS = {
    "resourceType": "CodeSystem",
    "url": SYSTEM,
    "language": "en",
    "content": "complete",
    "concept": [
        {"code": "r", "display": "Red", "designation": [{"language": "de", "value": "Rot"}]}
    ],
}
DEFINED = core().extended([COLOURS])
LOINC = {"system": "http://loinc.org", "code": "1-8"}
CONCEPTS = [
    {"coding": [LOINC]},
    {"coding": [{**LOINC, "userSelected": True}]},
    {"coding": [{**LOINC, "userSelected": 1}]},
    {"coding": [{"system": SYSTEM, "code": "r", "display": "Rot"}]},
    {"coding": [{"system": SYSTEM, "code": "g"}]},
    {"coding": [{"system": "#inner", "code": "g"}]},
    {"id": "twice", "text": "Red"},
    {"extension": [{"url": CORE_BASE + "ordinalValue", "valueDecimal": Number("1.0")}]},
    {"extension": [{"url": CORE_BASE + "event-partOf", "valueReference": {"reference": "#inner"}}]},
    "Red",
]
AROUND = [
    {},
    {"language": "de"},
    {"language": "en"},
    {"subject": {"id": "twice", "display": "Synthetic"}},
    {"contained": [{"resourceType": "Basic", "id": "inner", "code": {"text": "Red"}}]},
]


@pytest.mark.parametrize("concept", CONCEPTS)
def test_what_a_validator_remembers_changes_no_verdict(concept):
    def basic(code, around):
        return {"resourceType": "Basic", "code": code, **around}

    fresh = [Validator(DEFINED).validate(basic(concept, around)) for around in AROUND]
    for first in AROUND:
        seasoned = Validator(DEFINED)
        for code in CONCEPTS * 3:
            seasoned.validate(basic(code, first))
        assert [seasoned.validate(basic(concept, around)) for around in AROUND] == fresh


def test_a_coded_value_is_checked_twice_and_then_remembered(monkeypatch):
    checked, check = [], datatypes.check_coding
    monkeypatch.setattr(datatypes, "check_coding", lambda *given: checked.append(check(*given)))
    validator = Validator()
    for _ in range(5):
        (issue,) = validator.validate({"resourceType": "Basic", "code": {"coding": [LOINC]}})
        assert issue.message == "Codes were not checked against: http://loinc.org."
    assert len(checked) == 2


MOMENTS = st.builds(
    "{}T{}:{}{}".format,
    st.sampled_from(["2030-01-01", "2030-02-30", "2029-12-31", "0000-01-01"]),
    st.sampled_from(["00:00", "23:59", "24:00", "10:60"]),
    st.sampled_from(["00", "59.1234567", "59.1234568", "60", "61"]),
    st.sampled_from(["Z", "+00:00", "-05:30", "+14:00", "+14:30"]),
)


@given(MOMENTS)
def test_a_usual_moment_is_read_as_any_other_is(text):
    with patch.object(moments, "_USUAL", lambda _: None):
        careful = moments._read.__wrapped__("DateTime", text)
    assert moments.read_moment("DateTime", text) == careful
