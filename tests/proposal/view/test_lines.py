"""The generated line: what it leads with, and what it calls things."""

import random

import pytest

from fhir_proposals.fhir.jsonio import Number, clone
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.view import build_view, patient_name, with_summaries
from tests.proposal.clinic import (
    ADA,
    amount,
    chart,
    dosage,
    drug,
    lab,
    order,
    patient,
    planned,
    post,
    stored,
    titrate,
)
from tests.proposal.mutations import damaged
from tests.proposal.view.support import created, edited, flagged
from tests.proposal.visibility import seen

HL7 = "http://terminology.hl7.org/CodeSystem/"
CLERICAL = {
    "authoredOn": "2027",
    "requester": {"reference": "Practitioner/doc"},
    "groupIdentifier": {"value": "7"},
}


def insulin(*doses):
    timed = [{**dosage(n, unit="U"), "timing": {"repeat": {"when": [when]}}} for n, when in doses]
    return order(medicationCodeableConcept=drug("5856", "Insulin"), dosageInstruction=timed)


def pressure(systolic):
    parts = [
        {"code": {"text": name}, "valueQuantity": amount(value, "mm[Hg]")}
        for name, value in (("Diastolic", 86), ("Systolic", systolic))
    ]
    return stored(
        "Observation", "bp", status="final", code={"text": "BP"}, subject=ADA, component=parts
    )


@pytest.mark.parametrize(
    ("changed", "lead"),
    [
        ({"dosageInstruction": [dosage(100)]}, "dose 10 mg → 100 mg (10 times as much)"),
        ({"dosageInstruction": [dosage(10, unit="ug")]}, "dose 10 mg → 10 ug (1,000 times less)"),
        ({"dosageInstruction": [dosage(Number("0.01"), unit="g")]}, "dose 10 mg → 0.01 g;"),
        ({"dosageInstruction": [dosage(10, 4)]}, "dosage timing once a day → 4 times a day"),
        ({"dosageInstruction": [dosage(10), dosage(80, 2)]}, "dosage added: 80 mg, twice a day"),
        ({"dispenseRequest": {"numberOfRepeatsAllowed": 11}}, "dispense request refills added: 11"),
    ],
)
def test_a_line_leads_with_the_clinical_change(changed, lead):
    assert edited(order(), order(**CLERICAL, **changed)).line.startswith(f"Lisinopril: {lead}")


def test_no_clinical_change_is_only_counted():
    route = {"route": {"text": "Intravenous"}}
    after = order(
        status="on-hold", priority="stat", dosageInstruction=[dosage(20, 3) | route], **CLERICAL
    )
    line = edited(order(), after).line
    assert all(
        part in line for part in ("on-hold", "20 mg", "3 times a day", "Intravenous", "stat;")
    )
    assert line.endswith("and 3 more changes (requester, group identifier and authored on)")


def test_a_removed_warning_and_the_changed_words_of_a_long_text_are_in_the_line():
    def noted(dose):
        return order(
            note=[{"text": f"{'Seen in clinic. ' * 6}Keep to {dose} mg until the review."}]
        )

    warned = order(note=[{"text": "DO NOT INCREASE"}])
    assert "note removed: “DO NOT INCREASE”" in edited(warned, order(**CLERICAL)).line
    assert (
        "“…Keep to 5 mg until the…” → “…Keep to 50 mg until the…”"
        in edited(noted(5), noted(50)).line
    )


def test_a_proposals_summary_leads_with_its_medicines_and_is_not_then_called_stale():
    labs = [post(lab(code={"text": f"Test {n}"})) for n in range(7)]
    view = build_view(plan(with_summaries(planned(*labs, titrate(100))), chart()))
    assert view.summary.startswith("Lisinopril: dose 10 mg → 100 mg")
    assert view.plan.metadata.summary == view.summary
    assert not flagged(view, "stale-summary")


def condition(**status):
    coded = {"coding": [{"system": f"{HL7}condition-ver-status", "code": "refuted", **status}]}
    return {
        "resourceType": "Condition",
        "subject": ADA,
        "code": {"text": "Diabetes"},
        "verificationStatus": coded,
    }


def test_a_record_that_denies_its_subject_says_so_first_whatever_its_labels_say():
    for each in (condition(), condition(display="Confirmed")):
        assert created(each).line == "New condition (refuted): Diabetes"
    worded = condition()
    worded["verificationStatus"]["text"] = "Confirmed"
    assert created(worded).line == "New condition (refuted): Diabetes"
    assert flagged(created(worded), "code-text")
    skipped = {"resourceType": "Procedure", "status": "not-done", "code": {"text": "Biopsy"}}
    assert created(skipped | {"subject": ADA}).line == "New procedure (not-done): Biopsy"


@pytest.mark.parametrize(
    ("text", "display", "named", "warned"),
    [
        ("Insulin glargine", "insulin lispro", True, True),
        ("Metoprolol tartrate 50 mg", "metoprolol succinate 50 MG", True, True),
        ("Lisinopril 10 mg", "lisinopril 40 MG Oral Tablet", True, True),
        ("Levothyroxine 50 mcg", "levothyroxine 50 mg", True, True),
        ("Sodium chloride", "potassium chloride", True, True),
        ("Metformin", "glipizide / metformin", True, False),
        ("Lisinopril", "lisinopril 40 MG Oral Tablet", True, False),
        ("Warfarin", "warfarin sodium", False, False),
        ("Lisinopril 10 mg tablets", "lisinopril 10 MG Oral Tablet", True, False),
    ],
)
def test_a_drugs_text_cannot_hide_its_code(text, display, named, warned):
    entry = created(order(medicationCodeableConcept=drug("1", display) | {"text": text}))
    assert (f"[{display.lower()}]" in entry.line, bool(flagged(entry, "code-text"))) == (
        named,
        warned,
    )


@pytest.mark.parametrize(
    ("text", "display", "named"),
    [
        ("Left knee X-ray", "Right knee X-ray", True),
        ("Asthma", "Family history of asthma", True),
        ("Asthma", "Asthma (disorder)", False),
    ],
)
def test_nor_can_any_other_text(text, display, named):
    coded = {
        "coding": [{"system": "urn:oid:2.999.3", "code": "1", "display": display}],
        "text": text,
    }
    assert (display in created(lab(code=coded)).line) == named


def test_a_dose_is_named_by_its_time():
    before = insulin((10, "MORN"), (10, "HS"))
    entry = edited(before, insulin((10, "MORN"), (30, "HS")))
    assert entry.line == "Insulin: bedtime dose 10 U → 30 U"
    assert entry.rows[0].field.startswith("Dosage 2 (bedtime)")
    assert edited(before, insulin((10, "MORN"))).line == "Insulin: dosage removed: 10 U, bedtime"
    assert created(before).line == "New medication order: Insulin, 10 U, morning; 10 U, bedtime"


def test_items_that_share_a_name_are_numbered():
    line = edited(insulin((10, "HS"), (10, "HS")), insulin((10, "HS"), (12, "HS"))).line
    assert line == "Insulin: bedtime dose (dosage 2) 10 U → 12 U"


def test_a_number_is_named_by_its_use():
    phones = [{"system": "phone", "value": "1", "use": use} for use in ("home", "mobile")]
    before = patient(telecom=phones)
    after = clone(before)
    after["telecom"][1]["value"] = "2"
    assert edited(before, after).line == "Patient record: mobile phone “1” → “2”"


def test_the_parts_of_a_blood_pressure_are_labelled():
    assert created(pressure(129)).line.endswith("BP, Diastolic 86 mm[Hg], Systolic 129 mm[Hg]")
    entry = edited(pressure(129), pressure(192))
    assert entry.line == "BP: Systolic 129 mm[Hg] → 192 mm[Hg]"
    assert "(Systolic)" in entry.rows[0].field


@pytest.mark.parametrize(
    "other",
    [
        {"use": "nickname"},
        {"use": "maiden"},
        {"use": "usual"},
        {},
        {"use": "official", "period": {"end": "2001"}},
    ],
)
def test_the_heading_has_the_official_name(other):
    named = patient(name=[{"family": "Other", **other}, {"use": "official", "family": "Proper"}])
    assert (
        build_view(planned(titrate(), records=[named])).patient == patient_name(named) == "Proper"
    )


def test_a_name_keeps_the_order_in_which_it_is_written():
    name = {"text": "山田 花子", "family": "山田", "given": ["花子"]}
    assert patient_name({"name": [name]}) == "山田 花子"


def test_the_heading_has_the_record_number_and_not_the_social_security_number():
    numbers = [
        {"type": {"coding": [{"system": f"{HL7}v2-0203", "code": code}]}, "value": value}
        for code, value in (("SS", "999-00-0000"), ("MR", "A17"))
    ]
    details = build_view(planned(titrate(), records=[patient(identifier=numbers)])).patient_details
    assert details == "born 1961-04-12, female, MR A17, Patient/ada"


def test_a_damaged_record_still_gets_a_view():
    pick = random.Random(3)
    dosed = insulin((10, "MORN"), (20, "HS"))
    dosed["dosageInstruction"][0] |= {"text": "10 units daily", "timing": dosage(1)["timing"]}
    for _ in range(60):
        for record in (dosed, pressure(120), patient()):
            before = damaged(record, pick)
            assert seen(
                before | {"resourceType": record["resourceType"]},
                damaged(before, pick) | {"resourceType": record["resourceType"]},
            )
