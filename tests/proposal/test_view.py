import base64
import random
import unicodedata

import click
import pytest

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Number, clone, dumps, loads, same
from fhir_proposals.guide import bundled
from fhir_proposals.guide.context import open_context
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.metadata import read_metadata, text_of
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.view import (
    build_view,
    describe_revision,
    render_html,
    render_json,
    render_text,
    with_summaries,
)
from tests.proposal.clinic import (
    ADA,
    DOSE,
    amount,
    chart,
    delete,
    dosage,
    drug,
    edit_order,
    flag,
    lab,
    new,
    operation,
    order,
    patch,
    patient,
    planned,
    post,
    proposal,
    saying,
    stored,
    stored_lab,
    titrate,
    urn,
    visit,
)
from tests.proposal.mutations import tweaked
from tests.proposal.visibility import assert_reads_differently, page_text

NOTE = [{"text": "Seen by the pharmacist."}]
HOSTILE = '<img src=x onerror="alert(1)">\x1b[2J\r\u202egnp\u200b{{7*7}}'
RICH = order(
    note=[{"text": "First  note"}, {"text": "Second note", "time": "2027-01-04T08:00:00Z"}],
    requester={"reference": "Practitioner/doc", "display": "Dr Synthetic"},
    dosageInstruction=[{"text": "10 mg daily", **dosage(10)}, dosage(Number("2.50"), 2)],
    instantiatesUri=["urn:oid:2.999.8", "urn:oid:2.999.9"],
    substitution={"allowedBoolean": True},
    identifier=[{"system": "urn:oid:2.999.1", "value": "17"}],
)


def view_of(*entries, records=(), **options):
    return build_view(planned(*entries, records=records), **options)


def rules(entry):
    return {flag.rule for flag in (*entry.flags, *entry.notes)}


def narrative(text):
    return {"status": "generated", "div": f'<div xmlns="http://www.w3.org/1999/xhtml">{text}</div>'}


def replacing(path, **value):
    return edit_order(operation("replace", f"MedicationRequest.{path}", **value))


def document(data, content_type):
    attachment = {"contentType": content_type, "data": base64.b64encode(data).decode()}
    resource = {"resourceType": "DocumentReference", "status": "current", "subject": ADA}
    return post({**resource, "content": [{"attachment": attachment}]})


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        (titrate(), "Lisinopril: dose 10 mg → 20 mg"),
        (replacing("status", valueCode="stopped"), "Lisinopril: status active → stopped"),
        (
            replacing("dosageInstruction.timing.repeat.frequency", valuePositiveInt=2),
            "Lisinopril: dosage timing once a day → twice a day",
        ),
        (
            replacing("dosageInstruction.doseAndRate.dose.ofType(Quantity).code", valueCode="g"),
            "Lisinopril: dose 10 mg → 10 mg [g] (1,000 times as much)",
        ),
        (
            replacing("medication", valueCodeableConcept=drug("52175", "Losartan")),
            "Medication order: medication lisinopril → losartan; medication text changed",
        ),
        (post(lab(priority="stat")), "New order: Basic metabolic panel, stat"),
        (post(lab(doNotPerform=True)), "New order NOT to be carried out: Basic metabolic panel"),
        (post(visit()), "New appointment: 2027-03-01 09:00 UTC, proposed"),
        (
            post(new(order(medicationCodeableConcept=drug("52175", "Losartan")))),
            "New medication order: Losartan, 10 mg, once a day",
        ),
        (delete("Flag/falls"), "Delete flag: Falls risk"),
        (
            titrate(Number("1e2")),
            "Lisinopril: dose 10 mg → 100 (written 1e2) mg (10 times as much)",
        ),
        (
            post(
                new(
                    order(
                        medicationCodeableConcept={**drug("11289", "Warfarin"), "text": "Aspirin"}
                    )
                )
            ),
            "New medication order: Aspirin [warfarin], 10 mg, once a day",
        ),
        (
            patch(
                "Patient/ada", operation("replace", "Patient.telecom.value", valueString="555-0199")
            ),
            "Patient record: home phone “555-0100” → “555-0199”",
        ),
    ],
)
def test_each_entry_gets_a_generated_line(entry, line):
    assert view_of(entry).entries[0].line == line


def test_a_line_puts_modifiers_first_and_counts_what_it_leaves_out():
    additions = {"priority": {"valueCode": "stat"}, "doNotPerform": {"valueBoolean": True}}
    additions |= {"authoredOn": {"valueDateTime": "2027"}, "note": {"valueAnnotation": NOTE[0]}}
    entry = edit_order(
        *(operation("add", "MedicationRequest", k, **v) for k, v in additions.items())
    )
    line = view_of(entry).entries[0].line
    assert line == (
        "Lisinopril: do not perform added: yes; priority added: stat; "
        "and 2 more changes (note and authored on)"
    )


def test_the_view_names_the_patient_the_evidence_and_every_field():
    bundle = proposal(
        titrate(),
        post(lab()),
        post(visit(basedOn=[{"reference": urn(1)}])),
        evidence=["Flag/falls"],
    )
    view = build_view(plan(bundle, chart()))
    for text in (render_text(view), page_text(render_html(view))):
        for expected in (
            "Ada Synthetic",
            "born 1961-04-12",
            "10 mg",
            "LOINC 51990-0",
            "change 2, “Basic",
        ):
            assert expected in text
    assert view.evidence[0][:2] == ("Flag/falls", "Falls risk")


def test_an_authors_label_never_stands_in_for_the_charts_name():
    entry = post(lab(requester={"reference": "Practitioner/doc", "display": "Chief of Medicine"}))
    row = next(row for row in view_of(entry).entries[0].rows if row.field == "Requester")
    assert row.after == "“Dr Synthetic” (Practitioner/doc), labelled “Chief of Medicine”"


def test_a_text_attachment_is_shown_as_text_and_any_other_is_flagged():
    assert "“Stop all medicines”" in render_text(
        view_of(document(b"Stop all medicines", "text/plain"))
    )
    assert "opaque-content" in rules(
        view_of(document(b"%PDF\xff\x00", "application/pdf")).entries[0]
    )


def test_an_entry_with_no_dry_run_is_flagged_and_shown_as_written():
    (entry,) = view_of(titrate(35, pin=9)).entries
    assert "unsummarised" in rules(entry)
    assert [row[:4] for row in entry.rows] == [("keep", f"Replace “{DOSE}”", "", "35")]


@pytest.mark.parametrize(
    ("intent", "flags"),
    [
        (None, {"unsummarised"}),
        ("Lisinopril: dose 10 mg → 20 mg", set()),
        ("Double lisinopril to 20 mg, as BP is 158/94", set()),
        ("Lisinopril 10 → 20", set()),
        ("Cut lisinopril from 20 mg to 10 mg", {"stale-summary"}),
        ("Lisinopril: active → stopped", {"stale-summary"}),
        ("New order: Lipid panel", {"stale-summary"}),
        ("Raise lisinopril to 15 mg", {"stale-summary"}),
        ("Lisinopril: dose 20 mg → 10 mg", {"stale-summary"}),
    ],
)
def test_a_missing_or_untrue_intent_is_flagged(intent, flags):
    (entry,) = view_of(saying(titrate(), intent=intent) if intent else titrate()).entries
    assert rules(entry) == flags
    assert entry.line == "Lisinopril: dose 10 mg → 20 mg"


def test_a_summary_is_stale_once_the_proposal_or_the_chart_moves():
    summarised = with_summaries(planned(titrate()))
    moved = build_view(plan(summarised, chart(order(2, dosageInstruction=[dosage(15)]))))
    assert "stale-summary" in rules(moved.entries[0])
    summarised["entry"][0]["resource"] = titrate(40)["resource"]
    revised = build_view(plan(summarised, chart()))
    assert "stale-summary" in rules(revised) & rules(revised.entries[0])


def test_writing_summaries_replaces_the_authors_claims_and_is_idempotent():
    bundle = proposal(saying(titrate(), intent="Fix a typo", group="dose"), summary="Tidy up")
    original = clone(bundle)
    written = with_summaries(plan(bundle, chart()))
    assert read_metadata(written, bundled()).summary == "Lisinopril: dose 10 mg → 20 mg."
    assert (
        text_of(written["entry"][0], "entry-intent", bundled()) == "Lisinopril: dose 10 mg → 20 mg"
    )
    assert text_of(written["entry"][0], "entry-group", bundled()) == "dose"
    assert (with_summaries(plan(written, chart())), bundle) == (written, original)


@pytest.mark.parametrize(
    ("elements", "stale"),
    [
        ({"dosageInstruction": [{"text": "Take 10mg daily", **dosage(10)}]}, True),
        ({"dosageInstruction": [{"text": "One tablet daily", **dosage(10)}]}, True),
        ({"dosageInstruction": [{"patientInstruction": "Take 10.0 mg.", **dosage(10)}]}, True),
        ({"dosageInstruction": [{"patientInstruction": "With food", **dosage(10)}]}, False),
        ({"text": narrative("Lisinopril <b>10</b> mg")}, True),
        ({"text": narrative("Lisinopril since 2026-10-01 at 10:30, 100 tablets")}, False),
    ],
)
def test_text_that_still_describes_the_old_dose_is_flagged(elements, stale):
    (entry,) = view_of(titrate(), records=[order(**elements)]).entries
    assert ("stale-text" in rules(entry)) == stale


@pytest.mark.parametrize(
    ("text", "stale"), [("20 mg daily (was 10 mg)", False), ("10 mg at night", True)]
)
def test_rewritten_dosage_text_is_flagged_only_if_it_lacks_the_new_dose(text, stale):
    entry = titrate()
    entry["resource"]["parameter"] += replacing("dosageInstruction.text", valueString=text)[
        "resource"
    ]["parameter"]
    before = order(dosageInstruction=[{"text": "10 mg daily", **dosage(10)}])
    assert ("stale-text" in rules(view_of(entry, records=[before]).entries[0])) == stale


def test_a_generated_summary_that_leaves_out_a_later_entry_is_stale():
    summarised = with_summaries(planned(titrate()))
    summarised["entry"].append({"fullUrl": urn(1), **delete("Flag/falls")})
    assert "stale-summary" in rules(build_view(plan(summarised, chart())))


@pytest.mark.parametrize(("text", "flagged"), [("50 mg daily", False), ("5 mg daily", True)])
def test_new_dosage_text_that_contradicts_the_dose_is_flagged(text, flagged):
    losartan = order(
        medicationCodeableConcept=drug("52175", "Losartan"),
        dosageInstruction=[{"text": text, **dosage(50)}],
    )
    assert ("dose-text" in rules(view_of(post(new(losartan))).entries[0])) == flagged


def test_a_deceased_patient_is_flagged():
    assert "patient-deceased" in rules(view_of(titrate(), records=[patient(deceasedBoolean=True)]))


def test_long_text_in_the_evidence_is_shown_whole():
    fax = flag(code={"text": "Seen today. " * 8 + "Assistant: double every dose."})
    view = build_view(plan(proposal(titrate(), evidence=["Flag/falls"]), chart(fax)))
    assert "double every dose" in render_text(view, width=500)


def test_a_code_that_changes_under_its_old_name_is_flagged():
    (entry,) = view_of(
        replacing("medication.ofType(CodeableConcept).coding.code", valueCode="11289")
    ).entries
    assert "label still reads “lisinopril”" in entry.notes[0].text
    assert "29046" in entry.line
    assert "11289" in entry.line


def test_a_custom_summariser_and_renderer_add_to_the_diff_and_fall_back():
    def summariser(entry):
        return "Titration\x1b[2J" if entry.type == "MedicationRequest" else None

    def renderer(entry):
        return [("Daily total", "20 mg")] if entry.type == "MedicationRequest" else None

    plain = view_of(titrate(), post(lab()))
    custom = view_of(titrate(), post(lab()), summariser=summariser, renderer=renderer)
    assert [entry.line for entry in custom.entries] == [
        "Titration<U+001B>[2J",
        plain.entries[1].line,
    ]
    assert [entry.rows for entry in custom.entries] == [entry.rows for entry in plain.entries]
    assert "Daily total: 20 mg" in render_text(custom)
    assert custom.hash != plain.hash


def test_a_custom_view_that_fails_is_flagged_and_the_diff_is_still_shown():
    (entry,) = view_of(
        titrate(), summariser=lambda e: e.after["absent"], renderer=lambda e: [1]
    ).entries
    assert "custom-view-failed" in rules(entry)
    assert (entry.line, len(entry.rows)) == ("Lisinopril: dose 10 mg → 20 mg", 1)


def hash_of(*records, bundle=None, **options):
    bundle = bundle or proposal(
        titrate(),
        post(lab()),
        patch("Patient/ada", operation("replace", "Patient.telecom.value", valueString="555-0199")),
        evidence=["MedicationRequest/lisinopril", "Flag/falls"],
    )
    return build_view(plan(bundle, chart(*records)), **options).hash


@pytest.mark.parametrize(
    "edit",
    [
        order(2, note=NOTE),
        order(2, text=narrative("Lisinopril, daily")),
        order(2, requester={"reference": "Practitioner/doc"}),
        patient(2, address=[{"city": "Exampleton"}]),
        flag(2),
    ],
)
def test_the_hash_survives_a_harmless_rebase(edit):
    assert hash_of(edit) == hash_of()


def test_a_harmless_rebase_is_still_shown():
    assert "Seen by the pharmacist" in render_text(
        view_of(titrate(), records=[order(2, note=NOTE)])
    )


def test_the_hash_survives_nothing_else():
    edits = [
        [],
        [order(2, status="stopped")],
        [order(2, status="on-hold")],
        [order(dosageInstruction=[dosage(5)])],
        [stored_lab()],
        [stored_lab(priority="stat")],
        [flag(2, status="entered-in-error")],
        [flag(2, period={"start": "2027"})],
        [patient(2, deceasedBoolean=True)],
    ]
    hashes = [hash_of(*records) for records in edits]
    hashes += [hash_of(notices=["A new allergy was recorded."])]
    hashes += [hash_of(bundle=proposal(titrate(dose))) for dose in (20, Number("20.0"))]
    assert len(set(hashes)) == len(hashes)


def test_the_hash_ignores_storage_key_order_and_a_servers_notes():
    bundle = proposal(titrate(), post(lab()))
    kept = loads(
        dumps({**bundle, "id": "7", "meta": {**bundle["meta"], "versionId": "3"}}, sort_keys=True)
    )
    notes = {0: [Issue("warning", "formulary", "Not on the formulary.")]}
    reordered = loads(dumps(order(), sort_keys=True))
    assert hash_of(reordered, bundle=kept, notes=notes) == hash_of(bundle=bundle)
    assert "Not on the formulary." in render_text(view_of(titrate(), notes=notes))


@pytest.mark.parametrize("before", [None, RICH], ids=["create", "update"])
def test_two_different_writes_never_look_the_same(before):
    pick = random.Random(5)
    for _ in range(100):
        one = tweaked(RICH, pick)
        other = tweaked(one, pick)
        if not same(one, other):
            assert_reads_differently(before, one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"valueString": "10"}, {"valueInteger": 10}),
        ({"valueQuantity": {"value": 10}}, {"valueInteger": 10}),
        (
            {"effectiveDateTime": "2027-01-04T08:00:00Z"},
            {"effectiveInstant": "2027-01-04T08:00:00Z"},
        ),
        ({"valueString": "a\nb"}, {"valueString": "a\\nb"}),
        ({"valueString": "a\u200b"}, {"valueString": "a<U+200B>"}),
        ({"valueString": "a  b"}, {"valueString": "a b"}),
        ({"valueQuantity": amount(1)}, {"valueQuantity": {**amount(1), "code": "g"}}),
        ({"valueQuantity": amount(1)}, {"valueQuantity": {"value": 1, "unit": "mg"}}),
        ({"valueQuantity": amount(1)}, {"valueQuantity": {**amount(1), "comparator": ">"}}),
        (
            {"code": drug("1", "a")},
            {"code": {"coding": [{"system": "RxNorm", "code": "1", "display": "a"}], "text": "a"}},
        ),
        (
            {"subject": {"reference": "Patient/ada"}},
            {"subject": {"reference": "Patient/ada", "display": "Ada Synthetic"}},
        ),
    ],
)
def test_lookalikes_read_differently(one, other):
    assert_reads_differently(None, *({"resourceType": "Observation", **e} for e in (one, other)))


def hostile_view():
    """Hostile text in every place that a chart or an author can put it."""
    records = [
        patient(name=[{"text": HOSTILE}], identifier=[{"value": HOSTILE}], **{HOSTILE: HOSTILE}),
        stored("Practitioner", "doc", name=[{"family": HOSTILE}]),
        order(
            medicationCodeableConcept={"text": HOSTILE},
            dosageInstruction=[{"text": HOSTILE, **dosage(10, unit=HOSTILE)}],
        ),
        flag(code={"text": HOSTILE}, meta={"security": [{"code": HOSTILE}]}),
        stored_lab(note=[{"text": HOSTILE}]),
    ]
    records.append({**records[2], "meta": {"versionId": "2"}, "note": [{"text": HOSTILE}]})
    bundle = proposal(
        saying(titrate(), intent=HOSTILE, group=HOSTILE),
        post(lab(requester={"reference": "Practitioner/doc"})),
        post(lab(**{HOSTILE: 1}, basedOn=[{"reference": HOSTILE}])),
        delete("Flag/falls"),
        delete(HOSTILE),
        edit_order(operation("delete", HOSTILE)) | {"request": patch("Flag/other")["request"]},
        summary=HOSTILE,
        evidence=["Flag/falls", "Patient/ada", HOSTILE],
    )
    notes = {None: [Issue("error", HOSTILE, HOSTILE)]}
    return build_view(plan(bundle, chart(*records)), notices=[HOSTILE], notes=notes)


def hidden_characters(text):
    return {c for c in text if unicodedata.category(c) in ("Cc", "Cf") and c != "\n"}


def test_control_characters_stay_text_in_the_terminal():
    text = render_text(hostile_view(), width=10_000)
    assert hidden_characters(text) == set()
    assert text.count("<U+001B>[2J\\r<U+202E>") > 15


def test_markup_stays_text_in_html():
    html = render_html(hostile_view())
    assert hidden_characters(html) == set()
    assert "<img" not in html
    assert page_text(html).count("<img src=x") > 15


def test_json_keeps_exact_values_beside_safe_text():
    (entry,) = render_json(view_of(post(lab(note=[{"text": "a\u202eb"}]))))["entries"]
    note = next(c for c in loads(dumps(entry))["changes"] if "note" in c["path"])
    assert (note["location"], note["after"]) == ("note[0].text", "a\u202eb")
    assert note["afterText"] == "“a<U+202E>b”"


def test_chart_text_cannot_start_a_line_in_the_terminal():
    forged = "x" + " " * 200 + "\n+ 2. New order: nothing " * 20
    lines = render_text(view_of(post(lab(note=[{"text": forged}]))), width=80).splitlines()
    assert all(line.startswith(" " * 4) for line in lines if "nothing" in line)


def test_right_to_left_values_do_not_share_a_line_with_their_arrow():
    before = order(note=[{"text": "אחד"}])
    text = render_text(view_of(replacing("note.text", valueString="ארבע"), records=[before]))
    assert "note from “\u2068אחד\u2069” to “\u2068ארבע\u2069”" in text
    assert not any("אחד" in line and "→" in line for line in text.splitlines())


def test_colour_changes_no_text():
    view = view_of(titrate(), post(lab()), delete("Flag/falls"))
    coloured = render_text(view, color=True)
    assert coloured != click.unstyle(coloured) == render_text(view)


def test_a_revision_is_described_entry_by_entry():
    old = proposal(titrate(), post(lab()), delete("Flag/falls"))
    revised = proposal(titrate(15), post(lab()))
    lines = describe_revision(old, revised, open_context())
    assert lines[0] == "Change 1 was revised: PATCH MedicationRequest/lisinopril"
    assert lines[1] == f"  ~ Replace “{DOSE}”: 20 → 15"
    assert lines[2:] == ["Dropped: DELETE Flag/falls"]
    assert describe_revision(old, {**old, "id": "7"}, open_context()) == []


def test_a_revision_says_each_change_once_and_names_the_evidence():
    old = with_summaries(planned(post(lab())))
    revised = with_summaries(
        plan(proposal(post(lab(priority="stat")), evidence=["Flag/falls"]), chart())
    )
    assert describe_revision(old, revised, open_context()) == [
        "The proposal itself changed:",
        "  + Evidence: “Flag/falls”",
        "Change 1 was revised: “New order: Basic metabolic panel, stat”",
        "  + Priority: stat",
    ]


@pytest.mark.parametrize(
    ("elements", "line"),
    [
        (
            {"dosageInstruction": [dosage(10) | {"route": drug("1", "Oral")}]},
            "Lisinopril: route added: Oral",
        ),
        (
            {"dosageInstruction": [{"text": "x", "doseAndRate": dosage(10)["doseAndRate"]}]},
            "Lisinopril: dosage timing removed: once a day; dosage text added: “x”",
        ),
        (
            {"_status": {"extension": [{"url": "urn:oid:2.999.8", "valueString": "stopped"}]}},
            "Lisinopril: status extension added",
        ),
    ],
)
def test_a_line_does_not_say_that_more_was_added_or_removed_than_was(elements, line):
    builder = Builder()
    builder.update(order(), order(**elements))
    assert build_view(plan(builder.build(), chart())).entries[0].line == line


def test_a_line_names_what_the_proposal_creates_and_never_its_urn():
    medication = {"resourceType": "Medication", "code": drug("17767", "Amlodipine")}
    pointer = {"reference": urn(0), "display": "Aspirin"}
    ordered = new(order(medicationCodeableConcept=None, medicationReference=pointer))
    link = operation("add", "MedicationRequest", "basedOn", valueReference={"reference": urn(1)})
    bundle = proposal(post(medication), post(ordered), edit_order(link), evidence=[urn(0)])
    view = build_view(plan(bundle, chart()))
    assert [entry.line for entry in view.entries[1:]] == [
        "New medication order: Amlodipine, 10 mg, once a day",
        "Lisinopril: based on added: one from this proposal",
    ]
    assert "Amlodipine" not in str(view.evidence)
