"""A dosage's text against its dose and timing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fhir_proposals.fhir.jsonio import Number
from fhir_proposals.proposal.view.dosage_check import dosage_flags
from fhir_proposals.proposal.view.dosage_text import strength_in
from tests.proposal.clinic import amount, dosage, drug, order
from tests.proposal.view.support import created, edited, flagged

AGREES, DIFFERS, UNKNOWN = [], ["dose-text"], ["dose-text-unchecked"]


def verdict(text, structured, name="", siblings=()):
    whole = {"text": text, **structured}
    others = [{"text": text, **other} for other in siblings]
    return [flag.rule for flag in dosage_flags(whole, [whole, *others], strength_in(name))]


def timed(value=10, unit="mg", **repeat):
    return {**dosage(value, unit=unit), "timing": {"repeat": repeat}}


@pytest.mark.parametrize(
    ("words", "value", "unit", "expected"),
    [
        ("50 mcg", 50, "mg", DIFFERS),
        ("50 \u00b5g", 50, "ug", AGREES),
        ("50 micrograms", "0.05", "mg", AGREES),
        ("20 milligrams", 200, "mg", DIFFERS),
        ("0.5 g", 500, "mg", AGREES),
        (".5 mg", 5, "mg", DIFFERS),
        (".5mg", "0.5", "mg", AGREES),
        ("2,5 mg", 5, "mg", DIFFERS),
        ("2,5 mg", "2.5", "mg", AGREES),
        ("0,125 mg", 125, "ug", AGREES),
        ("1,500 mg", 500, "mg", DIFFERS),
        ("1,500 mg", "1.5", "mg", DIFFERS),
        ("1,000 MG", 1, "g", AGREES),
        ("1 000 mg", 1, "g", AGREES),
        ("1\u202f500 mg", 1500, "mg", AGREES),
        ("\u0665\u0660 mg", 5, "mg", DIFFERS),
        ("\uff15\uff10\uff4d\uff47", 50, "mg", AGREES),
        ("ten milligrams", 10, "mg", AGREES),
        ("twenty-five mg", 5, "mg", UNKNOWN),
        ("10 units", 10, "[iU]", AGREES),
        ("10 IU", 100, "U", DIFFERS),
        ("50,000 international units", 50000, "[IU]", AGREES),
        ("5 mL", 5, "mg", DIFFERS),
        ("10 mL", 250, "mg", UNKNOWN),
        ("1 teaspoon", 5, "mL", AGREES),
        ("5 mL (250 mg/5 mL)", 5, "mL", AGREES),
        ("5 mL in 200 mL of water", 5, "mL", AGREES),
        ("20 mEq", 20, "meq", AGREES),
        ("5 mg/kg", 5, "mg/kg", AGREES),
        ("5 mg per kg", 5, "mg", DIFFERS),
        ("5 mcg/kg/min", 5, "mg/kg/min", DIFFERS),
        ("2 tablets", 2, "{tbl}", AGREES),
        ("two tablets", 1, "{tbl}", DIFFERS),
        ("half a tablet", "0.5", "{tbl}", AGREES),
        ("1½ tablets", "1.5", "{tbl}", AGREES),
        ("1/2 tab", 2, "{tbl}", DIFFERS),
        ("one tablet", 10, "mg", UNKNOWN),
        ("two 250 mg tablets", 500, "mg", AGREES),
        ("two 250 mg tablets", 250, "mg", DIFFERS),
        ("2 500 mg tablets", 2, "{tbl}", AGREES),
        ("2x500mg", 1, "g", AGREES),
        ("2 tablets of 250 mg", 500, "mg", AGREES),
        ("2 tablets (500 mg)", 500, "mg", AGREES),
        ("500 mg (two 250 mg tablets)", 500, "mg", AGREES),
        ("5-10 mg", 10, "mg", DIFFERS),
        ("10 mg, or 100 mg if it is bad,", 10, "mg", DIFFERS),
        ("500 mg (maximum 4 g)", 500, "mg", AGREES),
        ("50 mg (maximum 500 mg)", 500, "mg", DIFFERS),
        ("20 mg (was 10 mg)", 10, "mg", DIFFERS),
        ("more, from 10 mg to 20 mg,", 20, "mg", AGREES),
        ("vitamin B12 1000 mcg", 1, "mg", AGREES),
        ("as directed", 10, "mg", UNKNOWN),
    ],
)
def test_amounts_are_compared_in_their_units(words, value, unit, expected):
    structured = dosage(Number(str(value)), unit=unit)
    assert verdict(f"Take {words} once daily.", structured) == expected


DAILY = {"frequency": 1, "period": 1, "periodUnit": "d"}
TWICE, THRICE = DAILY | {"frequency": 2}, DAILY | {"frequency": 3}
WEEKLY = DAILY | {"periodUnit": "wk"}


@pytest.mark.parametrize(
    ("words", "repeat", "expected"),
    [
        ("once weekly", DAILY, DIFFERS),
        ("daily", WEEKLY, DIFFERS),
        ("every 7 days", WEEKLY, AGREES),
        ("every Monday", WEEKLY, AGREES),
        ("on Mondays", DAILY, DIFFERS),
        ("once a week, on Monday", WEEKLY | {"dayOfWeek": ["mon"]}, AGREES),
        ("on Mon, Wed and Fri", {"dayOfWeek": ["mon", "wed", "fri"]}, AGREES),
        ("twice a day", DAILY, DIFFERS),
        ("twice-daily", TWICE, AGREES),
        ("b.i.d.", TWICE, AGREES),
        ("TID", TWICE, DIFFERS),
        ("q8h", THRICE, AGREES),
        ("8-hourly", THRICE, AGREES),
        ("3x/day", THRICE, AGREES),
        ("3 times per day for a week", THRICE, AGREES),
        ("every 12 hours", TWICE, AGREES),
        ("every four to six hours", DAILY | {"frequency": 4}, AGREES),
        ("every 4 hours", DAILY | {"frequency": 4}, DIFFERS),
        ("every other day", DAILY, DIFFERS),
        ("on alternate days", DAILY | {"period": 2}, AGREES),
        ("monthly", WEEKLY | {"period": 4}, AGREES),
        ("a day", TWICE, DIFFERS),
        ("daily, morning and evening", TWICE, AGREES),
        ("every morning", TWICE, DIFFERS),
        ("every morning", {"when": ["MORN"]}, AGREES),
        ("at bedtime", DAILY | {"when": ["MORN"]}, DIFFERS),
        ("nightly", {"when": ["HS"]}, AGREES),
        ("twice daily", {"timeOfDay": ["08:00:00", "20:00:00"]}, AGREES),
        ("daily; no more than 4 times a day", DAILY, AGREES),
        ("daily for 3 days, then twice daily", DAILY, DIFFERS),
        ("daily. Avoid the sun.", DAILY, AGREES),
        ("daily. Check weight weekly.", DAILY, AGREES),
        ("daily at 8am and 8 p.m.", DAILY, DIFFERS),
        ("daily at 08:00", DAILY, AGREES),
        ("daily between 7am and 9am", DAILY, AGREES),
        ("x 2 daily", DAILY, DIFFERS),
        ("daily x 7 days", DAILY, AGREES),
        ("daily on weekdays", DAILY, DIFFERS),
        ("daily on weekdays", {"dayOfWeek": ["mon", "tue", "wed", "thu", "fri"]}, AGREES),
        ("daily, including weekends", DAILY, AGREES),
        ("four times daily, including weekends", DAILY, DIFFERS),
        ("daily, 07:00-09:00", DAILY, AGREES),
        ("every 24 hours, from 08:00 to 20:00", DAILY, AGREES),
        ("once daily, may repeat once", DAILY | {"frequencyMax": 2}, AGREES),
        ("once daily", DAILY | {"frequencyMax": 4}, DIFFERS),
        ("1-4 times daily", DAILY | {"frequencyMax": 4}, AGREES),
        ("una vez por semana", DAILY, UNKNOWN),
        ("daily", {"when": ["AC"]}, UNKNOWN),
    ],
)
def test_frequencies_are_compared(words, repeat, expected):
    assert verdict(f"Take 10 mg {words}", timed(**repeat)) == expected


@pytest.mark.parametrize(
    ("text", "structured", "expected"),
    [
        ("40 mg daily in two divided doses", dosage(20, 2), AGREES),
        ("40 mg daily in two divided doses", dosage(40, 2), DIFFERS),
        ("100 mg/day, three times a day", dosage(Number("33.33"), 3), AGREES),
        ("10 mg twice daily", {**dosage(10), "timing": {"code": drug("QD", "x")}}, DIFFERS),
        ("10 mg daily", {}, UNKNOWN),
        ("Take as needed.", {"asNeededBoolean": True}, AGREES),
        (
            "5 to 10 mg",
            {"doseAndRate": [{"doseRange": {"low": amount(5), "high": amount(10)}}]},
            AGREES,
        ),
        ("Run at 100 mL/hr", {"doseAndRate": [{"rateQuantity": amount(10, "mL/h")}]}, DIFFERS),
        ("Give 5 mg", {"dose": amount(50)}, DIFFERS),
        ("50 mcg", {"doseAndRate": [{"doseQuantity": {"value": 50, "unit": "mg"}}]}, DIFFERS),
    ],
)
def test_other_shapes_of_dosage(text, structured, expected):
    assert verdict(text, structured) == expected


@pytest.mark.parametrize(("words", "expected"), [("20 mg", AGREES), ("10 mg", DIFFERS)])
def test_tablets_are_weighed_by_the_strength_in_the_drugs_name(words, expected):
    two = {"doseAndRate": [{"doseQuantity": {"value": 2}}]}
    assert verdict(f"Take {words}", two, "lisinopril 10 MG Oral Tablet") == expected


@pytest.mark.parametrize(("night", "expected"), [(20, AGREES), (200, DIFFERS)])
def test_dosages_may_share_one_text(night, expected):
    text = "10 mg in the morning and 20 mg at bedtime"
    assert verdict(text, timed(when=["MORN"]), siblings=[timed(night, when=["HS"])]) == expected


def test_a_new_order_and_an_edit_are_both_checked_but_an_untouched_dosage_is_not():
    wrong = order(dosageInstruction=[{"text": "50 mcg daily", **dosage(50)}])
    message = ["The dosage text says 50 mcg, but the dose is 50 mg."]
    assert flagged(created(wrong), "dose-text") == message
    assert flagged(edited(order(), wrong), "dose-text") == message
    assert flagged(edited(wrong, {**wrong, "priority": "stat"}), "dose-text") == []


@pytest.mark.parametrize(
    ("unit", "code", "count"), [("mg", "g", 1), ("mcg", "ug", 0), ("mg", "mL", 1)]
)
def test_a_unit_that_reads_otherwise_than_its_code_is_flagged(unit, code, count):
    doses = [{"doseQuantity": amount(5, code) | {"unit": unit}}]
    entry = created(order(dosageInstruction=[{"doseAndRate": doses}]))
    assert len(flagged(entry, "unit-code")) == entry.line.count(f"[{code}]") == count


_BITS = [
    "0",
    "1",
    "2,5",
    ".5",
    "1/2",
    "1,000",
    "mg",
    "tablets",
    "x",
    "/",
    "(",
    ")",
    "-",
    "to",
    "every",
    "day",
    "daily",
    "times",
    "in",
    "doses",
    "half",
    "max",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_BITS), min_size=1, max_size=8), st.sampled_from(["", " "]))
def test_any_text_beside_a_dose_that_it_cannot_give_draws_a_flag(bits, gap):
    assert verdict(gap.join(bits), dosage(Number("7.77"))) != AGREES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Do not take 10 mg daily", DIFFERS),
        ("Do not take with milk. 10 mg daily", AGREES),
        ("Do not take 2 doses at once. 10 mg daily", AGREES),
    ],
)
def test_a_text_that_forbids_its_dose_is_flagged(text, expected):
    assert verdict(text, dosage(10)) == expected
