import json

import pytest

from fhir_proposals import Builder, CannotRun, Number, Refused, plan, propose, validate
from fhir_proposals.fhir.jsonio import clone, dumps, same
from fhir_proposals.fhir.memory import json_patch_binary
from fhir_proposals.fhir.xmlio import to_xml
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.proposal import add_changes, to_suggestion
from fhir_proposals.proposal.policy import parse_policy
from tests.proposal.clinic import (
    ADA,
    BEN,
    chart,
    dosage,
    errors,
    flag,
    lab,
    new,
    order,
    outcomes,
    patient,
    planned,
    stored,
    stored_lab,
    titrate,
    visit,
)

TARGET = "MedicationRequest/lisinopril"
DOSE = "/dosageInstruction/0/doseAndRate/0/doseQuantity/value"
RAISE = [{"op": "replace", "path": DOSE, "value": 20}]
RAISED = order(dosageInstruction=[dosage(20)])
UNPINNED = {key: value for key, value in RAISED.items() if key != "meta"}
NPI = {"system": "http://hl7.org/fhir/sid/us-npi", "value": "1234567893"}
DOCTOR = stored("Practitioner", "doc", identifier=[NPI])
BY_NPI = {"reference": "Practitioner?identifier=http://hl7.org/fhir/sid/us-npi|1234567893"}


def bundle(*entries, kind="transaction", **elements):
    return {"resourceType": "Bundle", "type": kind, "entry": list(entries), **elements}


def entry(method, url, resource=None, full_url=None, **request):
    written = {"request": {"method": method, "url": url, **request}}
    return written | {k: v for k, v in (("resource", resource), ("fullUrl", full_url)) if v}


def suggestion(*actions, label="Raise the dose", **more):
    return {"label": label, "actions": list(actions), **more}


def card(*suggestions, **more):
    about = {"summary": "Above goal", "indicator": "info", "source": {"label": "BP service"}}
    return {**about, "suggestions": list(suggestions), **more}


def action(verb, resource):
    return {"type": verb, "description": "A change", "resource": resource}


def converted(changes, *records, **options):
    records = chart(DOCTOR, *records)
    proposal = propose(changes, records, **options)
    assert validate(proposal).valid
    return plan(proposal, records)


@pytest.mark.parametrize(
    ("changes", "options"),
    [
        (RAISED, {}),
        ([RAISED], {}),
        (UNPINNED, {"pin_current": True}),
        (new(RAISED), {"target": f"{TARGET}/_history/1"}),
        (RAISE, {"target": f"{TARGET}/_history/1"}),
        (RAISE[0], {"target": TARGET, "pin_current": True}),
        ([{"op": "test", "path": "/meta/versionId", "value": "1"}, *RAISE], {"target": TARGET}),
        (titrate()["resource"], {"target": f"{TARGET}/_history/1"}),
        (bundle(entry("PUT", TARGET, RAISED)), {}),
        (bundle(entry("put", f"/{TARGET}", UNPINNED, ifMatch='"1"'), kind="batch"), {}),
        (bundle(entry("PUT", "MedicationRequest?code=29046&status=active", RAISED)), {}),
        (bundle(entry("PATCH", TARGET, json_patch_binary(RAISE), ifMatch='W/"1"')), {}),
        (bundle(titrate(), entry("GET", "Patient/ada")), {}),
        (bundle({"resource": RAISED}, {"resource": flag()}, kind="collection"), {}),
        (suggestion(action("update", RAISED)), {}),
        (card(suggestion(action("update", RAISED))), {}),
        ({"cards": [card(), card(suggestion(action("update", RAISED)))]}, {}),
        ({"cards": [], "systemActions": [action("update", RAISED)]}, {}),
    ],
)
def test_every_way_to_write_an_edit_gives_the_same_pinned_patch(changes, options):
    (only,) = converted(changes, **options).entries
    assert (only.outcome, only.pinned_version) == ("update", "1")
    assert same(only.after, RAISED)
    assert len(only.entry["resource"]["parameter"]) == 1


def test_an_edit_is_taken_against_the_version_that_it_names():
    result = converted(RAISED, order(2, priority="urgent"))
    assert outcomes(result) == ["rebase"]
    assert result.entries[0].after["priority"] == "urgent"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (UNPINNED, "which version of MedicationRequest/lisinopril"),
        (bundle(entry("PUT", TARGET, UNPINNED, ifMatch="*")), "entry 1: .*which version"),
        (bundle(entry("DELETE", TARGET)), "which version"),
        (suggestion({"type": "delete", "resourceId": TARGET}), "action 1: .*which version"),
        (RAISE, "--target"),
        (order(7), "cannot supply version 7"),
        (bundle(entry("PUT", TARGET, RAISED, ifMatch='W/"2"')), "versions 1 and 2"),
        (order(id="typo"), "typo is not in the chart"),
        (suggestion(action("update", {**UNPINNED, "id": "draft"})), "not in the chart"),
        ({**new(RAISED), "meta": {"versionId": "1"}}, "does not name a record"),
        (bundle(entry("PUT", "Flag/falls", RAISED)), "cannot turn Flag/falls"),
        (bundle(entry("PUT", "Flag/new", lab())), "not of the type"),
        (bundle(entry("PUT", f"https://other.test/{TARGET}", RAISED)), "of this chart"),
        (bundle(entry("POST", "Patient/ada/$merge", lab())), "URL of this POST"),
        (bundle(entry("DELETE", "Patient?family=Synthetic")), "Patient/ada and Patient/ben"),
        (bundle(entry("DELETE", "Flag?colour=red")), '"colour" is unknown'),
        (bundle(entry("DELETE", "Flag?subject=Patient/ben")), "finds nothing"),
        (lab(requester={"reference": "Practitioner?name=Nobody"}), "finds nothing"),
        (order(meta={"tag": [{"code": "SUBSETTED"}]}), "only part of the record"),
        (order(), "no change to propose"),
        ([RAISED, RAISED], "item 2: .*already in this proposal"),
        (order(dose=20), r"MedicationRequest\.dose: "),
        (order(status="paused"), r"edited .*lisinopril is not valid.\nMedicationRequest\.status: "),
        (order(authoredOn="1/2/2027"), r"MedicationRequest\.authoredOn: "),
        (order(dosageInstruction=[dosage(None)]), r"doseAndRate\[0\]\.dose.*value: "),
        (lab(status="soon"), "would not be valid"),
        ({"dose": 20}, "not a FHIR resource"),
        ({"cards": {}}, "no change to propose"),
        ({"cards": [1]}, "list of objects"),
        (bundle(kind="document"), "transaction, batch or collection"),
    ],
)
def test_what_cannot_become_a_proposal_is_refused_with_the_cause(changes, words):
    with pytest.raises(Refused, match=words):
        propose(changes, chart())


def test_each_patch_needs_its_own_target():
    resolve = [{"op": "replace", "path": "/status", "value": "inactive"}]
    targets = [f"{TARGET}/_history/1", "Flag/falls/_history/1"]
    assert outcomes(converted([RAISE, resolve], target=targets)) == ["update", "update"]
    with pytest.raises(CannotRun, match="one target for each patch"):
        propose(RAISE, chart(), target=targets)


@pytest.mark.parametrize(
    ("was", "written", "result"),
    [
        ("1.0", "1", "1.0"),
        ("1.50", "1.5", "1.50"),
        ("1", "1.0", "1"),
        ("1e2", "100", "1e2"),
        ("0.12345678901234567890", "0.12345678901234568", "0.12345678901234567890"),
        ("1.5", "1.50", "1.50"),
        ("1.0", "10", "10"),
    ],
)
def test_a_number_that_only_passed_through_a_float_is_no_change(was, written, result):
    before = order(dosageInstruction=[dosage(Number(was)), dosage(5, 2)])
    edited = order(dosageInstruction=[dosage(7, 3), dosage(5, 2), dosage(Number(written))])
    after = converted(edited, before).entries[0].after
    assert str(after["dosageInstruction"][2]["doseAndRate"][0]["doseQuantity"]["value"]) == result


def test_empty_members_are_read_as_absent_and_a_bare_meta_keeps_the_labels():
    before = order(note=[{"text": "Old"}], meta={"tag": [{"code": "imported"}]})
    (only,) = converted({**order(), "note": [], "priority": None}, before).entries
    assert [(change.kind, change.names[0]) for change in only.changes] == [("remove", "note")]


@pytest.mark.parametrize(
    ("name", "created"),
    [
        ("urn:uuid:1", entry("POST", "ServiceRequest", lab(), "urn:uuid:1")),
        ("ServiceRequest/mine", entry("POST", "ServiceRequest", lab(id="mine"))),
        ("ServiceRequest/mine", entry("PUT", "ServiceRequest/mine", lab(id="mine"))),
        (
            "ServiceRequest/7",
            entry("POST", "ServiceRequest", lab(), "https://agent.test/ServiceRequest/7"),
        ),
        ("ServiceRequest?code=51990-0", entry("POST", "ServiceRequest", lab())),
    ],
)
def test_a_reference_to_a_new_resource_follows_it(name, created):
    booking = entry("POST", "Appointment", visit(basedOn=[{"reference": name}]))
    result = converted(bundle(booking, created))
    assert outcomes(result) == ["create", "create"]
    assert result.entries[0].after["basedOn"] == [{"reference": result.entries[1].full_url}]


def test_a_copy_that_keeps_an_id_does_not_take_over_references_to_the_original():
    successor = order(status="draft", priorPrescription={"reference": TARGET})
    proposal = propose(bundle(entry("POST", "MedicationRequest", successor)), chart())
    assert proposal["entry"][0]["resource"]["priorPrescription"] == {"reference": TARGET}


def test_a_reference_that_may_mean_a_new_or_a_stored_record_is_refused():
    morphine = {"resourceType": "Medication", "id": "1", "code": {"text": "Morphine"}}
    ordered = order(
        medicationCodeableConcept=None, medicationReference={"reference": "Medication/1"}
    )
    changes = bundle(
        entry("POST", "Medication", morphine), entry("POST", "MedicationRequest", new(ordered))
    )
    with pytest.raises(Refused, match="Several resources are called Medication/1"):
        propose(changes, chart(stored("Medication", "1", code={"text": "Aspirin"})))


def test_the_urn_by_which_a_loaded_transaction_named_a_record_is_no_change():
    edited = order(status="stopped", subject={"reference": "urn:uuid:ada"})
    assert [change.path for change in converted(edited).entries[0].changes] == [
        "MedicationRequest.status"
    ]


@pytest.mark.parametrize(
    ("differing", "words"),
    [({"subject": BEN}, "subject"), ({"dosageInstruction": [dosage(5)]}, "dosage")],
)
def test_a_condition_that_finds_another_order_is_refused(differing, words):
    def conditional(**elements):
        asked = entry("POST", "MedicationRequest", new(order(**elements)), ifNoneExist="code=29046")
        return bundle(asked, entry("POST", "ServiceRequest", lab()))

    with pytest.raises(Refused, match=f"finds {TARGET}, which differs in its {words}"):
        propose(conditional(**differing), chart())
    assert len(propose(conditional(), chart())["entry"]) == 1


def test_the_references_of_a_role_that_is_already_there_need_not_resolve():
    role = stored("PractitionerRole", "r", identifier=[NPI])
    asked = new(role) | {"organization": {"reference": "Organization?identifier=urn:x|1"}}
    token = f"identifier={NPI['system']}|{NPI['value']}"
    changes = bundle(
        entry("POST", "PractitionerRole", asked, ifNoneExist=token),
        entry("POST", "ServiceRequest", lab()),
    )
    assert outcomes(converted(changes, role)) == ["create"]


def test_a_patient_who_is_found_by_identifier_may_be_described_further():
    known = patient(identifier=[NPI])
    token = f"identifier={NPI['system']}|{NPI['value']}"
    asked = entry("POST", "Patient", new(known) | {"active": True}, ifNoneExist=token)
    changes = bundle(asked, entry("POST", "ServiceRequest", lab()))
    assert outcomes(converted(changes, known)) == ["create"]


def test_a_critical_card_with_no_suggestion_reaches_the_reviewer():
    alarm = card(summary="Active bleed", indicator="critical")
    cards, notes = {"cards": [card(suggestion(action("update", RAISED))), alarm, card()]}, []
    result = converted(cards, reason="Above goal", notify=notes.append)
    assert result.metadata.reason.startswith("Another card, marked critical: Active bleed\n")
    assert result.metadata.reason.endswith("\nAbove goal")
    assert [note.partition("card ")[2] for note in notes] == [
        "“Active bleed” adds no change.",
        "“Above goal” adds no change.",
    ]


def test_a_conditional_reference_becomes_literal_unless_the_record_already_has_it():
    assert converted(lab(requester=BY_NPI)).entries[0].after["requester"] == {
        "reference": "Practitioner/doc"
    }
    (only,) = converted(RAISED | {"requester": BY_NPI}, order(requester=BY_NPI)).entries
    assert only.after["requester"] == BY_NPI


def test_a_conditional_create_keeps_its_meaning():
    token = f"identifier={NPI['system']}|{NPI['value']}"
    doctor = entry("POST", "Practitioner", new(DOCTOR), "urn:uuid:1", ifNoneExist=token)
    ours = lab(requester={"reference": "urn:uuid:1"}, identifier=[NPI])
    changes, notes = bundle(doctor, entry("POST", "ServiceRequest", ours, ifNoneExist=token)), []
    (only,) = converted(changes, notify=notes.append).entries
    assert only.after["requester"] == {"reference": "Practitioner/doc"}
    assert only.entry["request"]["ifNoneExist"] == token
    assert notes == ["The input, entry 1 is left out: its ifNoneExist finds Practitioner/doc."]
    assert outcomes(converted(changes, stored_lab(identifier=[NPI]))) == ["exists"]


def test_alternatives_are_never_all_taken():
    first = suggestion(action("update", RAISED), action("create", lab()), uuid="a1")
    second = suggestion({"type": "delete", "resource": "Flag/falls/_history/1"}, label="Clear")
    with pytest.raises(Refused, match=r"--suggestion(.|\n)*2\. Clear"):
        propose(card(first, second, selectionBehavior="at-most-one"), chart())
    for name in ("2", "Clear"):
        assert outcomes(converted(card(first, second), suggestion=name)) == ["delete"]
    chosen = converted(card(first, second), suggestion="a1")
    assert chosen.bundle["identifier"]["value"] == "a1"
    assert chosen.metadata.reason == "Above goal\nSource: BP service"
    both = converted(card(first, second, selectionBehavior="any"))
    assert [group.entries for group in both.groups] == [(0, 1), (2,)]


def test_a_proposal_becomes_a_suggestion_and_comes_back():
    booking = visit(basedOn=[{"reference": "ServiceRequest/mine"}])
    gone = {"type": "delete", "resourceId": "Flag/falls"}
    first = converted([RAISED, lab(id="mine"), booking, gone], pin_current=True)
    offered = json.loads(dumps(to_suggestion(first)))
    update, test, visit_action, delete = offered["actions"]
    assert update["resource"] == RAISED
    assert "10 mg → 20 mg" in update["description"]
    assert visit_action["resource"]["basedOn"] == [
        {"reference": f"ServiceRequest/{test['resource']['id']}"}
    ]
    assert (delete["type"], delete["resourceId"]) == ("delete", "Flag/falls")
    assert outcomes(converted(offered, pin_current=True)) == outcomes(first)
    with pytest.raises(Refused, match="cannot be carried out"):
        to_suggestion(plan(first.bundle, chart(order(2, status="stopped"))))


def test_a_proposal_keeps_what_it_says_of_itself():
    about = {"author": "Practitioner/doc", "reason": "High", "evidence": ["Flag/falls"], "ai": True}
    first = converted([RAISED, lab()], **about)
    again = converted(first.bundle)
    assert (again.metadata, again.bundle["identifier"]) == (
        first.metadata,
        first.bundle["identifier"],
    )
    assert again.bundle["meta"]["security"] == [AI_ASSERTED]
    assert again.entries[1].after["meta"]["security"] == [AI_ASSERTED]
    assert "security" not in again.entries[0].after["meta"]


def test_files_may_be_json_xml_or_ndjson(tmp_path):
    (tmp_path / "a.xml").write_text(to_xml(RAISED), "utf-8-sig")
    (tmp_path / "b.ndjson").write_text(f"{dumps(lab())}\r\n\r\n{dumps(visit())}\n")
    (tmp_path / "c.json").write_text(dumps([flag(status="inactive")]), "utf-16")
    assert outcomes(converted(sorted(tmp_path.iterdir()))) == [
        "update",
        "create",
        "create",
        "update",
    ]
    (tmp_path / "b.ndjson").write_text(f"{dumps(lab())}\n{{")
    with pytest.raises(Refused, match=r"b\.ndjson:2:"):
        propose(tmp_path / "b.ndjson", chart())


def test_a_document_never_names_a_file(tmp_path):
    (tmp_path / "lab.json").write_text(dumps(lab()))
    (tmp_path / "list.json").write_text(dumps([str(tmp_path / "lab.json")]))
    with pytest.raises(Refused, match="not a FHIR resource"):
        propose(tmp_path / "list.json", chart())
    with pytest.raises(Refused, match="not a FHIR resource"):
        add_changes(Builder(), [str(tmp_path / "lab.json")], chart())


@pytest.mark.parametrize(
    ("status", "words", "change", "stays"),
    [
        ("generated", "Lisinopril <b>10</b> mg daily", {"dosageInstruction": [dosage(20)]}, False),
        ("extensions", "Status: Active", {"status": "stopped"}, False),
        ("generated", "Lisinopril 10 mg daily", {"dosageInstruction": None}, False),
        ("generated", "Lisinopril once daily", {"dosageInstruction": [dosage(10, 2)]}, False),
        ("generated", "Take lisinopril", {"doNotPerform": True}, False),
        ("generated", "Made by a pharmacy system", {"dosageInstruction": [dosage(20)]}, True),
        ("generated", "Lisinopril 10 mg daily", {"priority": "urgent"}, True),
        ("additional", "10 mg, as the family asked", {"dosageInstruction": [dosage(20)]}, True),
    ],
)
def test_a_generated_narrative_that_becomes_false_is_removed(status, words, change, stays):
    div = f'<div xmlns="http://www.w3.org/1999/xhtml">{words}</div>'
    before = order(text={"status": status, "div": div}, subject=ADA)
    (only,) = converted(clone(before) | change, before).entries
    assert ("text" in only.after) == stays


@pytest.mark.parametrize("dose", [10, 1000])
def test_policy_denies_a_patch_that_leaves_a_false_narrative(dose):
    div = f'<div xmlns="http://www.w3.org/1999/xhtml">Lisinopril {dose:,} mg daily</div>'
    before = order(text={"status": "generated", "div": div}, dosageInstruction=[dosage(dose)])
    assert errors(planned(titrate(), records=[before])) == {"false-narrative"}
    assert planned(
        titrate(), records=[before], policy="extends: starter\nfalse-narratives: flag"
    ).ok
    doses_only = parse_policy(
        "version: 1\nallow: [{paths: MedicationRequest.dosageInstruction, actions: update}]"
    )
    assert plan(propose(bundle(titrate()), chart(before)), chart(before), doses_only).ok
    only_text = propose(order(dosageInstruction=[dosage(dose)]), chart(before))
    assert errors(plan(only_text, chart(before), doses_only)) == {"policy-not-allowed"}
