"""UCUM's codes, and quantities in different units."""

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.ucum.essence import essence
from fhir_proposals.fhir.ucum.units import in_common_unit, read_unit, respelt

ATOMS = st.sampled_from(sorted(essence().atoms))


def amount(written):
    value, code = written.split()
    return {"value": Decimal(value), "system": UCUM, "code": code}


def test_every_atom_and_every_unit_that_r4_lists_is_read():
    listed = core().codes("http://hl7.org/fhir/ValueSet/ucum-common")[UCUM]
    assert len(essence().atoms) > 300
    assert len(listed) > 1000
    assert [code for code in (*essence().atoms, *listed) if not read_unit(code)] == []


@pytest.mark.parametrize(
    "code",
    ["", "mcg", "mmHg", "m g", "mg/", "mg//dL", "(mg", "mg)", "k[in_i]", "{a", "{a}mg", "µg", "0"],
)
def test_what_is_no_code_is_not_read(code):
    assert read_unit(code) is None


@pytest.mark.parametrize(
    ("first", "second", "times"),
    [
        ("1 g", "500 mg", 2),
        ("1 [lb_av]", "453.59237 g", 1),
        ("1 mg/kg/d", "1 mg/(kg.h)", Fraction(1, 24)),
        ("37 Cel", "98.6 [degF]", 1),
        ("1 10*3/uL", "1 10*9/L", 1),
        ("1 k[IU]", "100 [iU]", 10),
        ("2 {tbl}/d", "7 {tbl}/wk", 2),
        ("1 mmol/L", "100 umol/dL", 1),
        ("1 KiBy", "1024 By", 1),
    ],
)
def test_quantities_of_one_kind_are_converted_exactly(first, second, times):
    one, other = in_common_unit(amount(first), amount(second))
    assert one / other == times


@pytest.mark.parametrize(
    "pair",
    ["1 mg|1 mL", "1 [IU]|1 mg", "1 [IU]|1 [arb'U]", "1 meq|1 mmol", "1 {tbl}|1 {puff}",
     "1 mol|1 %", "1 mcg|1 mg", "7 [pH]|1 mol/L", "1e999999999 g|1 mg", "NaN g|1 g"],
)  # fmt: skip
def test_different_things_are_never_converted(pair):
    assert in_common_unit(*map(amount, pair.split("|"))) is None


def test_a_unit_outside_ucum_compares_only_with_itself():
    assert in_common_unit({"value": 2, "unit": "mg"}, {"value": 1, "unit": "mg"}) == (2, 1)
    assert in_common_unit({"value": 2, "unit": "g"}, {"value": 1, "unit": "mg"}) is None
    assert in_common_unit({"value": 2, "unit": "mg"}, amount("1 mg")) is None
    assert in_common_unit({"value": True}, {"value": 1}) is None


def test_only_a_certain_spelling_is_corrected():
    assert [respelt(code) for code in ("mcg/kg/hr", "mmHg", "mg", "mgs", "oz")] == [
        "ug/kg/h",
        "mm[Hg]",
        *[""] * 3,
    ]


@given(ATOMS, ATOMS)
def test_division_undoes_multiplication(one, other):
    assert read_unit(f"{one}.{other}/{other}")[:2] == read_unit(f"1.{one}")[:2]


@given(st.text("mgk/.()[]{}0123-+*% ", max_size=12))
def test_any_text_is_a_unit_or_is_not(code):
    unit = read_unit(code)
    assert unit is None or unit.factor > 0
