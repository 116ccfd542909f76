"""Each short cut passes only what the full check would."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.fhirpath import compile_path
from fhir_proposals.fhir.validation.checks.presence import outcome
from fhir_proposals.fhir.validation.primitives import primitive_fault, quick_test, text_oddity

PRIMITIVES = [
    name for name in core().type("Extension").children["value"].types if name[0].islower()
]
VALUES = st.one_of(
    st.text(" \n\t\x01\u00a0\u202ea0-:.=T", max_size=8),
    st.integers(-(2**32), 2**32),
    st.sampled_from([True, 0, 2**31, "2030-01-01", "10:00:00", "2030-01-01T10:00:00Z", "AAAA"]),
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
