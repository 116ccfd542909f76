"""What a mistaken author drafts is called out, and its correct neighbour is not."""

import pytest

from fhir_proposals import Number
from fhir_proposals.fhir.patch import diff
from fhir_proposals.proposal import select
from fhir_proposals.proposal.view import build_view, render_html, render_text
from fhir_proposals.proposal.view.quoting import quoted
from tests.proposal.clinic import (
    ADA,
    amount,
    delete,
    dosage,
    drug,
    errors,
    flag,
    new,
    order,
    patch,
    patient,
    planned,
    post,
    stored,
    visit,
)
from tests.proposal.view.support import created, edited, flagged, view_of_edit

HL7 = "http://terminology.hl7.org/CodeSystem/"
TABLET = drug("314076", "lisinopril 10 MG Oral Tablet")
AMLODIPINE = drug("197361", "amlodipine 5 MG Oral Tablet")
MMR = {
    "status": "completed",
    "vaccineCode": {"text": "MMR"},
    "patient": ADA,
    "occurrenceDateTime": "2026-10-01",
}

REPORT = stored("DiagnosticReport", "r", status="final", code={"text": "Biopsy"}, subject=ADA)
MESSAGE = stored("CommunicationRequest", "m", status="active", subject=ADA)
GOAL = stored("Goal", "g", lifecycleStatus="active", description={"text": "Walk"}, subject=ADA)


def coded(system, *codes):
    return {"coding": [{"system": HL7 + system, "code": code} for code in codes]}


def allergy(name="Aspirin", verified="confirmed", **elements):
    usual = {
        "clinicalStatus": coded("allergyintolerance-clinical", "active"),
        "verificationStatus": coded("allergyintolerance-verification", verified),
        "code": drug("1191", name),
        "patient": ADA,
    }
    return stored("AllergyIntolerance", "known", **usual | elements)


def ordering(concept, *dosages, **elements):
    return order(
        medicationCodeableConcept=concept, dosageInstruction=[*dosages] or None, **elements
    )


def adding(resource):
    return post(new(resource))


def editing(before, **elements):
    after = {**before, **elements}
    return patch(f"{before['resourceType']}/{before['id']}", *diff(before, after)["parameter"])


def rules(*entries, records=()):
    view = build_view(planned(*entries, records=records))
    assert view.ok
    found = {f.rule for entry in view.entries for f in entry.all_flags if f.severity == "warning"}
    return found - {"unsummarised"}


def tablets(count, **repeat):
    timing = {"repeat": {"frequency": 1, "period": 1, "periodUnit": "d", **repeat}}
    return {"timing": timing, "doseAndRate": [{"doseQuantity": {"value": count}}]}


def result(**elements):
    usual = {"status": "final", "code": {"text": "Potassium"}, "valueQuantity": amount(6, "mmol/L")}
    return stored("Observation", "k", **usual | {"subject": ADA} | elements)


def task(**elements):
    usual = {"status": "requested", "intent": "order", "description": "Call her", "for": ADA}
    return stored("Task", "call", **usual | elements)


def problem(**elements):
    usual = {"code": {"coding": [{"system": "http://snomed.info/sct", "code": "59621000"}]}}
    usual["code"]["coding"][0]["display"] = "Essential hypertension"
    return stored("Condition", "bp", **usual | {"subject": ADA} | elements)


@pytest.mark.parametrize(
    ("allergen", "ordered", "matches"),
    [
        ("Aspirin", "aspirin 81 MG Oral Tablet", True),
        ("Sulfamethoxazole / Trimethoprim", "trimethoprim 100 MG Oral Tablet", True),
        ("Allergy to penicillin", "Penicillin V Potassium 250 MG Oral Tablet", True),
        ("Codeine", "acetaminophen 300 MG / codeine phosphate 30 MG Oral Tablet", True),
        ("Tylenol", "Acetaminophen 325 MG Oral Tablet [Tylenol]", True),
        ("metoprolol tartrate", "24 HR metoprolol succinate 100 MG Oral Tablet", True),
        ("Penicillins", "Penicillin V Potassium 250 MG Oral Tablet", True),
        ("アスピリンアレルギー", "アスピリン錠100mg", True),
        ("阿司匹林过敏", "阿司匹林肠溶片 100mg", True),
        ("アスピリン", "アムロジピン錠5mg", False),
        ("吗啡过敏", "吗啡注射液 10mg", True),
        ("Advil", "Advil™ 200 mg", True),
        ("Soy", "Soy-free formula", False),
        ("Insulin glargine", "insulin lispro 100 UNT/ML Injectable Solution", False),
        ("Vitamin D", "Vitamin B12 5 MG/ML Injectable Solution", False),
        ("potassium chloride", "sodium chloride 9 MG/ML Injection", False),
        ("Naproxen sodium 220 MG Oral Tablet", "Warfarin Sodium 5 MG Oral Tablet", False),
    ],
)
def test_an_order_is_set_beside_an_allergy_to_its_ingredient(allergen, ordered, matches):
    found = rules(adding(ordering(drug("1", ordered))), records=[allergy(allergen)])
    assert found == ({"allergy-match"} if matches else set())


def test_an_allergy_is_found_by_code_through_a_medication_and_in_the_same_proposal():
    inner = {"resourceType": "Medication", "id": "m", "code": drug("1191", "ASA")}
    by_reference = ordering(None, contained=[inner], medicationReference={"reference": "#m"})
    aspirin = adding(ordering(drug("1", "Aspirin")))
    assert rules(adding(by_reference), records=[allergy()]) == {"allergy-match"}
    assert rules(aspirin, adding(allergy())) == {"allergy-match"}
    assert rules(adding(allergy("Lisinopril"))) == {"allergy-match"}
    assert rules(aspirin, records=[allergy(verified="refuted")]) == set()
    assert rules(editing(order(), status="stopped"), records=[allergy("Lisinopril")]) == set()


def about_aspirin(resource_type, status, **elements):
    named = {"medicationCodeableConcept": drug("1191", "Aspirin"), "subject": ADA}
    return stored(resource_type, "asa", status=status, **named, **elements)


def feeding(**elements):
    usual = {"status": "active", "intent": "order", "patient": ADA, "dateTime": "2026-10-01"}
    return stored("NutritionOrder", "diet", **usual, **elements)


@pytest.mark.parametrize(
    "exposure",
    [
        about_aspirin("MedicationAdministration", "completed", effectiveDateTime="2026-10-01"),
        about_aspirin("MedicationDispense", "preparation"),
        about_aspirin("MedicationStatement", "active"),
        feeding(supplement=[{"type": drug("1191", "ASA")}]),
    ],
)
def test_any_exposure_is_set_beside_the_allergies(exposure):
    assert rules(adding(exposure), records=[allergy()]) == {"allergy-match"}
    assert rules(adding(exposure), records=[allergy(code=drug("7980", "Penicillin"))]) == set()


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (
            about_aspirin("MedicationRequest", "on-hold", statusReason={"text": "GI bleed"}),
            "“Aspirin” (MedicationRequest/asa, on hold: “GI bleed”)",
        ),
        (about_aspirin("MedicationStatement", "active"), "already said to take “Aspirin”"),
    ],
)
def test_a_new_order_is_set_beside_a_held_one_and_a_report(other, words):
    view = build_view(planned(adding(ordering(drug("1191", "Aspirin"))), records=[other]))
    (said,) = flagged(view.entries[0], "same-substance")
    assert words in said
    assert any("Aspirin" in listed for _, listed in view.facts)


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (ordering(AMLODIPINE, *map(dosage, (40, 30, 20, 10, 500))), "1 more dosage (500 mg)"),
        (feeding(oralDiet={"type": [{"text": "Nil by mouth"}]}), "Nil by mouth"),
        (stored("Immunization", "mmr", **MMR, isSubpotent=True), "MMR, subpotent"),
    ],
)
def test_a_new_records_line_keeps_what_changes_its_meaning(record, words):
    assert words in created(record).line


@pytest.mark.parametrize(
    ("behind", "expected"),
    [
        (about_aspirin("MedicationRequest", "active"), set()),
        (about_aspirin("MedicationRequest", "stopped"), {"order-ended"}),
        (order(id="asa"), {"order-differs"}),
    ],
)
def test_what_is_given_out_is_set_beside_its_order(behind, expected):
    link = {"reference": "MedicationRequest/asa"}
    for given in (
        about_aspirin("MedicationDispense", "completed", authorizingPrescription=[link]),
        about_aspirin(
            "MedicationAdministration", "completed", request=link, effectiveDateTime="2026"
        ),
    ):
        assert rules(adding(given), records=[behind]) == expected


def test_what_was_withheld_or_cannot_be_compared_with_its_order_is_not_flagged():
    link = {"authorizingPrescription": [{"reference": "MedicationRequest/asa"}]}
    declined = about_aspirin("MedicationDispense", "declined", **link)
    assert rules(adding(declined), records=[about_aspirin("MedicationRequest", "on-hold")]) == set()
    packed = {"coding": [{"system": "http://hl7.org/fhir/sid/ndc", "code": "0000-0000"}]}
    given = declined | {"status": "completed", "medicationCodeableConcept": packed}
    assert rules(adding(given), records=[order(id="asa")]) == set()


def test_a_medications_strength_is_in_the_line():
    strength = {"numerator": amount(20), "denominator": amount(1, "mL")}
    ingredient = {"itemCodeableConcept": {"text": "morphine"}, "strength": strength}
    inner = {"resourceType": "Medication", "id": "m", "code": {"text": "Morphine solution"}}
    ordered = ordering(
        None,
        contained=[inner | {"ingredient": [ingredient]}],
        medicationReference={"reference": "#m"},
    )
    assert "Morphine solution [morphine 20 mg per 1 mL]" in created(ordered).line


def test_a_removed_reaction_is_named():
    reaction = [{"manifestation": [{"text": "Anaphylaxis"}], "severity": "severe"}]
    assert "removed: Anaphylaxis (severe)" in edited(allergy(reaction=reaction), allergy()).line


def test_a_narrative_that_may_be_outdated_is_pointed_out():
    div = '<div xmlns="http://www.w3.org/1999/xhtml">Take lisinopril</div>'
    before = order(text={"status": "generated", "div": div})
    assert flagged(edited(before, before | {"doNotPerform": True}), "stale-text")
    assert not flagged(edited(before, before | {"note": [{"text": "Seen"}]}), "stale-text")


def test_a_denial_of_allergy_is_set_beside_those_on_record():
    none = {"coding": [{"system": "http://snomed.info/sct", "code": "716186003"}]}
    for denial in (allergy(code=none), allergy(verified="refuted", clinicalStatus=coded(
        "allergyintolerance-clinical", "inactive"
    ))):  # fmt: skip
        assert rules(adding(denial), records=[allergy()]) == {"same-substance"}
        assert rules(adding(denial)) == set()


def test_another_strength_is_flagged_unless_it_is_approved_with_the_stop_of_the_first():
    stronger, stop = adding(ordering(TABLET)), editing(order(), status="stopped")
    assert rules(stronger) == {"same-substance"}
    assert rules(stop, stronger) == set()
    assert errors(select(planned(stop, stronger), ["2"])) == {"needs-other-group"}


def test_every_format_lists_the_allergies_and_the_medicines():
    view = build_view(planned(adding(ordering(AMLODIPINE)), records=[allergy("Penicillin")]))
    assert dict(view.facts)["Medication"] == "Lisinopril, 10 mg, once a day"
    assert "Allergies     Penicillin" in render_text(view)
    assert "Penicillin" in render_html(view)
    without = build_view(planned(adding(ordering(AMLODIPINE))))
    assert dict(without.facts)["Allergies"] == "None recorded for this patient"


@pytest.mark.parametrize(
    ("after", "ending"),
    [
        (ordering(TABLET, dosage(100)), "; 10 times as much a day"),
        (ordering(TABLET, tablets(1, periodUnit="h")), "; 24 times as much a day"),
        (ordering(TABLET, tablets(3, frequency=3)), "; 9 times as much a day"),
        (ordering(TABLET, tablets(1, periodUnit="wk")), "; 7 times less a day"),
        (ordering(drug("1", "lisinopril 80 MG Oral Tablet"), tablets(1)), "8 times as much a day"),
        (ordering(TABLET, tablets(10)), "1 → 10 (10 times as much)"),
        (ordering(TABLET, tablets(2)), "dose 1 → 2"),
        (ordering(drug("1", "losartan 100 MG Oral Tablet"), tablets(1)), "text changed"),
    ],
)
def test_a_line_says_when_a_days_amount_leaps(after, ending):
    assert edited(ordering(TABLET, tablets(1)), after).line.endswith(ending)


LIMIT = {"numerator": amount(10), "denominator": amount(1, "d")}
COURSE = {"frequency": 1, "period": 1, "periodUnit": "d", "boundsDuration": amount(7, "d")}


@pytest.mark.parametrize(
    ("given", "rule"),
    [
        (dosage(500), "dose-unusual"),
        (dosage(5, unit="ug"), "dose-unusual"),
        (tablets(20), "dose-unusual"),
        (dosage(0), "dose-unusual"),
        (dosage(5, 4) | {"maxDosePerPeriod": LIMIT}, "dose-unusual"),
        (tablets(3) | {"maxDosePerAdministration": amount(10)}, "dose-unusual"),
        (dosage(5, 4) | {"maxDosePerPeriod": LIMIT, "asNeededBoolean": True}, None),
        (dosage(5, 2) | {"maxDosePerPeriod": LIMIT}, None),
        (dosage(5) | {"text": "5 mg by mouth daily", "route": {"text": "IV"}}, "dose-text"),
        (dosage(5) | {"text": "5 mg by mouth daily", "route": {"text": "Oral"}}, None),
        (dosage(5) | {"text": "5 mg daily as needed"}, "dose-text"),
        (dosage(5) | {"text": "5 mg daily as needed", "asNeededBoolean": True}, None),
        (dosage(5) | {"text": "5 mg daily for 7 weeks", "timing": {"repeat": COURSE}}, "dose-text"),
        (dosage(5) | {"text": "5 mg daily for one week", "timing": {"repeat": COURSE}}, None),
    ],
)
def test_a_dosage_is_checked_against_its_tablet_its_limits_and_its_text(given, rule):
    assert rules(adding(ordering(AMLODIPINE, given))) == {rule} - {None}


@pytest.mark.parametrize("number", ["9e999999", "1e-999999"])
def test_an_extreme_number_is_shown_as_it_was_written(number):
    extreme = {"value": Number(number)}
    limit = {"numerator": extreme, "denominator": amount(Number(number), "d")}
    given = [dosage(50) | {"maxDosePerPeriod": limit}, tablets(Number(number))]
    text = render_text(build_view(planned(adding(ordering(AMLODIPINE, *given)))))
    assert number in text
    assert len(text) < 5000


def test_milligrams_written_as_a_bare_dose_are_said_to_be_a_count():
    entry = created(ordering(TABLET, tablets(20) | {"text": "20 mg daily"}))
    assert flagged(entry, "dose-text")[0].endswith("the dose is 20 with no unit, so a count.")


def test_a_new_orders_line_gives_any_route_but_the_mouth():
    def line(route):
        return created(ordering(drug("1", "Vincristine"), dosage(2) | {"route": route})).line

    assert line({"text": "Intrathecal"}).endswith("2 mg, Intrathecal, once a day")
    assert line({"text": "Oral route"}).endswith("2 mg, once a day")


def test_a_narrative_may_not_give_another_dose():
    def saying(words):
        div = f'<div xmlns="http://www.w3.org/1999/xhtml">{words}</div>'
        return adding(ordering(AMLODIPINE, dosage(5), text={"status": "generated", "div": div}))

    assert rules(saying("Amlodipine 50 mg daily")) == {"dose-text"}
    assert rules(saying("Amlodipine 5 mg daily")) == set()


def test_an_order_that_is_over_is_not_resumed_or_edited_unawares():
    over = order(status="stopped", statusReason={"text": "Angioedema"}, note=[{"text": "Never"}])
    resumed = edited(over, {**over, "status": "active"})
    assert "Angioedema" in flagged(resumed, "resumed")[0]
    assert flagged(resumed, "record-note") == ["The record has the note “Never”"]
    raised = edited(over, {**over, "dosageInstruction": [dosage(20)]})
    assert raised.line.startswith("Lisinopril (stopped): ")
    assert flagged(raised, "order-ended")
    assert not flagged(edited(order(status="on-hold"), order()), "resumed")


def test_a_swap_by_code_or_reference_alone_names_the_drugs():
    recoded = order(medicationCodeableConcept=drug("6851", "Lisinopril"))
    assert edited(order(), recoded).line == "Lisinopril: medication 29046 → 6851"
    names = {"a": "Metformin", "b": "Methotrexate"}
    drugs = [stored("Medication", id, code=drug(id, name)) for id, name in names.items()]
    before, after = (
        ordering(None, medicationReference={"reference": f"Medication/{id}", "display": names["a"]})
        for id in names
    )
    [entry] = view_of_edit(before, after, *drugs).entries
    assert entry.line == "Metformin: medication Medication/a → Medication/b; now Methotrexate"
    assert flagged(entry, "label-differs")


@pytest.mark.parametrize(
    ("label", "differs"),
    [
        ("Ben Synthetic", True),
        ("Mr. John Smith", True),
        ("SYNTHETIC, Ada B.", False),
        ("Ada", False),
    ],
)
def test_a_subjects_label_shows_that_another_patient_was_meant(label, differs):
    entry = created(ordering(AMLODIPINE, subject={**ADA, "display": label}))
    assert bool(flagged(entry, "label-differs")) is differs


@pytest.mark.parametrize(("number", "expected"), [("1", set()), ("2", {"identifier-differs"})])
def test_a_subjects_record_number_must_be_that_patients(number, expected):
    def numbered(value):
        return {"system": "urn:oid:2.999.7", "value": value}

    entry = adding(ordering(AMLODIPINE, subject={**ADA, "identifier": numbered(number)}))
    assert errors(planned(entry, records=[patient(identifier=[numbered("1")])])) == expected


@pytest.mark.parametrize(
    ("before", "edit", "rule"),
    [
        (result(), {"valueQuantity": amount(4, "mmol/L")}, "unmarked-correction"),
        (result(), {"valueQuantity": amount(4, "mmol/L"), "status": "corrected"}, None),
        (result(), {"effectiveDateTime": "2972-01-01"}, "date-unusual"),
        (result(), {"effectiveDateTime": "1927-01-01T10:00:00Z"}, "date-unusual"),
        (result(), {"effectiveDateTime": "2020-01-01"}, None),
        (problem(), {"code": problem()["code"] | {"text": "Diabetes"}}, "code-text"),
        (problem(), {"code": problem()["code"] | {"text": "Hypertension"}}, None),
        (
            allergy(),
            {"clinicalStatus": coded("allergyintolerance-clinical", "active", "resolved")},
            "code-text",
        ),
    ],
)
def test_an_edit_that_makes_a_record_misleading_is_flagged(before, edit, rule):
    assert rules(editing(before, **edit), records=[before]) == {rule} - {None}


@pytest.mark.parametrize(
    ("before", "edit", "tier"),
    [
        (result(), {"valueQuantity": amount(4, "mmol/L")}, "high"),
        (result(), {"status": "cancelled"}, "high"),
        (result(status="preliminary"), {"status": "final"}, "medium"),
        (problem(), {"verificationStatus": coded("condition-ver-status", "refuted")}, "high"),
        (problem(), {"verificationStatus": coded("condition-ver-status", "confirmed")}, "medium"),
        (flag(), {"status": "inactive"}, "high"),
        (REPORT, {"presentedForm": [{"title": "No carcinoma"}]}, "high"),
        (MESSAGE, {"payload": [{"contentString": "Double warfarin"}]}, "medium"),
        (MESSAGE, {"doNotPerform": True}, "medium"),
        (GOAL, {"lifecycleStatus": "cancelled"}, "medium"),
        (task(), {"status": "cancelled"}, "medium"),
        (task(priority="stat"), {"priority": "routine"}, "medium"),
        (task(), {"status": "completed"}, "low"),
        (stored("Appointment", "a", **visit()), {"status": "cancelled"}, "medium"),
        (stored("Appointment", "a", **visit()), {"status": "booked"}, "low"),
    ],
)
def test_the_starter_raises_the_tier_of_what_takes_a_safeguard_away(before, edit, tier):
    assert planned(editing(before, **edit), records=[before]).demands.risk == tier


def test_the_grave_changes_lead_a_long_summary():
    chores = [adding(task(description=f"Leaflet {n}")) for n in range(7)]
    orders = [adding(ordering(drug(str(n), f"Drug{n}"))) for n in range(2)]
    last = [delete("Flag/falls"), editing(order(), dosageInstruction=[dosage(20)])]
    summary = build_view(planned(*chores, *orders, *last)).summary
    assert summary.startswith("Lisinopril: dose 10 mg → 20 mg. New medication order")
    assert "Delete flag: Falls risk" in summary


def test_a_death_goes_wherever_the_patients_name_does():
    view = build_view(planned(adding(task()), records=[patient(deceasedBoolean=True)]))
    assert view.patient == "Ada Synthetic (deceased)"


def test_only_quotation_marks_that_could_close_a_quotation_are_escaped():
    assert quoted("Text “a” → “b”") == "“Text “a” → “b””"
    assert quoted("a” → “b") == "“a\\” → \\“b”"
