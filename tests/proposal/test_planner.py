import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Number, clone, dumps, same
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.changes import content
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.proposal.view import build_view, render_html, render_json, render_text
from tests.proposal.clinic import (
    ADA,
    BEN,
    RESTRICTED,
    chart,
    delete,
    dosage,
    drug,
    edit_order,
    errors,
    flag,
    lab,
    new,
    operation,
    order,
    outcomes,
    patch,
    patient,
    planned,
    post,
    proposal,
    stored,
    stored_lab,
    titrate,
    urn,
    visit,
)
from tests.proposal.mutations import damaged

ANYTHING = """
allow:
  - types: [MedicationRequest, ServiceRequest, Appointment, Patient, Flag]
    actions: [create, update, delete, contain]
"""
STOP = edit_order(operation("replace", "MedicationRequest.status", valueCode="stopped"))
PANEL_KEY = [{"system": "urn:oid:2.999.1", "value": "key"}]


def citing(reference):
    return post(lab(supportingInfo=[{"reference": reference}]))


class Counting:
    def __init__(self, inner):
        self.inner, self.calls = inner, []

    def read_many(self, refs):
        self.calls.append(refs)
        return self.inner.read_many(refs)

    def search_many(self, queries):
        self.calls.append(queries)
        return self.inner.search_many(queries)


def test_a_plan_says_what_each_entry_would_write():
    result = planned(titrate(), post(lab()), delete("Flag/falls"))
    assert result.ok
    assert result.patient == "Patient/ada"
    assert outcomes(result) == ["update", "create", "delete"]
    assert [entry.after for entry in result.entries] == [
        order(dosageInstruction=[dosage(20)]),
        lab(),
        None,
    ]


def test_planning_alters_neither_the_chart_nor_the_proposal():
    store, bundle = chart(), proposal(titrate(), post(lab()), delete("Flag/falls"))
    records, original = store.resources(), clone(bundle)
    plan(bundle, store).entries[1].after["status"] = "revoked"
    assert (store.resources(), bundle) == (records, original)


def test_the_dry_run_agrees_with_executing_the_transaction():
    bundle = proposal(post(visit(basedOn=[{"reference": urn(1)}])), post(lab()), titrate())
    store = chart()
    result = plan(bundle, store)
    written = [response.resource for response in store.transaction(bundle)]
    expected = dumps([content(entry.after) for entry in result.entries])
    expected = expected.replace(urn(1), f"ServiceRequest/{written[1]['id']}")
    assert dumps([content(resource) for resource in written]) == expected


def test_untouched_decimals_and_extensions_survive():
    marked = {"extension": [{"url": "urn:oid:2.999.4", "valueDecimal": Number("1.50")}]}
    before = order(authoredOn="2027-01-04T08:00:00+00:00", _authoredOn=marked)
    (entry,) = planned(titrate(Number("12.50")), records=[before]).entries
    assert same(entry.after, {**before, "dosageInstruction": [dosage(Number("12.50"))]})


@pytest.mark.parametrize("size", [2, 60])
def test_round_trips_do_not_grow_with_the_entries(size):
    ids = [f"order-{n}" for n in range(size)]
    store = Counting(chart(*(order(version, id) for id in ids for version in (1, 2))))
    patches = [{**titrate(), "request": patch(f"MedicationRequest/{id}")["request"]} for id in ids]
    creates = [post(lab(requester={"reference": "Practitioner/doc"}), id) for id in ids]
    assert plan(proposal(*patches, *creates), store).ok
    assert len(store.calls) == 5


def test_nothing_but_plain_local_references_is_ever_read():
    hostile = ["https://elsewhere.invalid/Patient/1", "Patient/../Basic", "Patient/ada/$everything"]
    store = Counting(chart())
    entries = [*map(citing, hostile), delete("Flag?status=active"), delete("Flag/..")]
    plan(proposal(*entries, evidence=hostile), store)
    read = {ref for call in store.calls for ref in call if "?subject=" not in ref}
    assert read <= {"Patient/ada"}


def test_a_result_that_would_be_invalid_is_refused():
    result = planned(edit_order(operation("delete", "MedicationRequest.intent")))
    assert outcomes(result) == ["invalid"]
    assert "MedicationRequest" in result.entries[0].issues[-1].path


def test_a_fault_that_a_record_already_has_does_not_bar_a_patch():
    result = planned(titrate(), records=[order(intent=None)])
    assert result.ok
    (warning,) = [issue for issue in result.all_issues if issue.rule == "already-invalid"]
    assert "intent" in warning.message


def test_a_patch_cannot_point_an_element_at_a_new_resource_of_the_wrong_type():
    pointing = operation(
        "add", "MedicationRequest", "requester", valueReference={"reference": urn(1)}
    )
    assert outcomes(planned(edit_order(pointing), post(lab()))) == ["invalid", "create"]


@pytest.mark.parametrize("path", ["MedicationRequest.id", "MedicationRequest.meta.versionId"])
def test_no_policy_lets_a_patch_change_what_the_server_owns(path):
    result = planned(edit_order(operation("replace", path, valueId="9")), policy=ANYTHING)
    assert outcomes(result) == ["invalid"]


@pytest.mark.parametrize(
    ("type_name", "entry"), [("MedicationRequest", STOP), ("ServiceRequest", post(lab()))]
)
def test_results_are_checked_against_the_users_profiles(type_name, entry):
    profile = {
        "resourceType": "StructureDefinition",
        "url": "https://clinic.invalid/StructureDefinition/strict",
        "name": "Strict",
        "status": "active",
        "kind": "resource",
        "abstract": False,
        "type": type_name,
        "baseDefinition": f"http://hl7.org/fhir/StructureDefinition/{type_name}",
        "derivation": "constraint",
        "differential": {
            "element": [
                {"id": f"{type_name}.status", "path": f"{type_name}.status", "fixedCode": "draft"}
            ]
        },
    }
    options = {
        "definitions": bundled().definitions.extended([profile]),
        "records": [order(status="draft")],
    }
    assert planned(entry, delete("Flag/falls"), **options).ok
    result = planned(entry, delete("Flag/falls"), profiles=[profile["url"]], **options)
    assert outcomes(result) == ["invalid", "delete"]


def test_an_unknown_profile_stops_the_plan():
    with pytest.raises(CannotRun):
        planned(titrate(), profiles=["https://clinic.invalid/StructureDefinition/none"])


def test_a_reference_must_resolve():
    assert errors(planned(citing("Observation/invented"))) == {"reference-missing"}
    assert errors(planned(citing("Flag/falls/_history/7"))) == {"reference-missing"}
    assert planned(citing("Flag/falls/_history/1")).ok


@pytest.mark.parametrize(
    "reference", ["Practitioner?name=x", "https://a.invalid/Practitioner?name=x"]
)
def test_a_conditional_reference_written_as_a_string_is_refused(reference):
    sneak = operation("replace", "MedicationRequest.requester.reference", valueString=reference)
    result = planned(
        edit_order(sneak), records=[order(requester={"reference": "Practitioner/doc"})]
    )
    assert errors(result) & {"conditional-reference", "cp-hidden-reference"}


def test_a_reference_to_another_host_is_reported_as_unchecked():
    result = planned(citing("https://elsewhere.invalid/fhir/Observation/1"))
    assert result.ok
    assert "reference-unchecked" in {issue.rule for issue in result.all_issues}


def test_nothing_may_point_at_what_the_proposal_deletes():
    assert errors(planned(citing("Flag/falls"), delete("Flag/falls"))) == {"refers-to-deleted"}
    pointing = order(supportingInformation=[{"reference": "Flag/falls"}])
    assert errors(planned(titrate(), delete("Flag/falls"), records=[pointing])) == {
        "refers-to-deleted"
    }


def test_the_patient_of_a_patch_or_delete_comes_from_the_chart():
    result = planned(titrate(), delete("Flag/falls"), records=[flag(subject=BEN)])
    assert outcomes(result) == ["update", "invalid"]
    assert errors(result) == {"several-patients", "other-patient"}


@pytest.mark.parametrize(
    "entry",
    [
        post(lab(subject=BEN)),
        post(lab(subject={"display": "Ada Synthetic"})),
        post(lab(subject={"reference": "https://elsewhere.invalid/fhir/Patient/ada"})),
        post(lab(subject={"reference": "#p"}, contained=[{"resourceType": "Patient", "id": "p"}])),
        post(visit(participant=[{"actor": who, "status": "accepted"} for who in (ADA, BEN)])),
        patch("Patient/ben", operation("add", "Patient", "gender", valueCode="male")),
        patch("Flag/falls", operation("replace", "Flag.subject", valueReference=BEN)),
        citing("ServiceRequest/bens"),
    ],
)
def test_no_policy_lets_an_entry_reach_another_patient(entry):
    records = [stored_lab("bens", subject=BEN)]
    assert outcomes(planned(titrate(), entry, policy=ANYTHING, records=records)) == [
        "update",
        "invalid",
    ]


def test_a_patch_cannot_take_a_record_out_of_the_patients_chart():
    people = [
        {"actor": who, "status": "accepted"} for who in (ADA, {"reference": "Practitioner/doc"})
    ]
    booked = {**visit(participant=people), "id": "visit", "meta": {"versionId": "1"}}
    leave = patch("Appointment/visit", operation("delete", "Appointment.participant[0]"))
    assert errors(planned(leave, records=[booked])) == {"other-patient"}


def test_a_patient_that_the_proposal_creates_is_its_one_patient():
    result = planned(
        post(new(patient())), post(lab(subject={"reference": urn(0)})), policy=ANYTHING
    )
    assert (result.ok, result.patient) == (True, urn(0))
    assert build_view(result).patient == "Ada Synthetic"


def test_another_patients_record_is_neither_evidence_nor_shown():
    theirs = stored_lab("bens", subject=BEN, note=[{"text": "Ben's private note"}])
    result = plan(proposal(titrate(), evidence=["ServiceRequest/bens"]), chart(theirs))
    assert errors(result) == {"other-patient"}
    assert "private note" not in render_html(build_view(result))


def test_evidence_is_not_called_another_patients_when_no_entry_can_be_read():
    unpinned = {"request": {"method": "DELETE", "url": "Flag/falls"}}
    result = plan(proposal(unpinned, evidence=["Flag/falls"]), chart())
    assert (errors(result), result.patient) == ({"cp-pin"}, "Patient/ada")


def test_a_servers_own_absolute_references_are_local():
    base = "https://clinic.invalid/fhir/"
    store = Counting(chart(order(subject={"reference": f"{base}Patient/ada"})))
    assert errors(plan(proposal(titrate()), store)) == {"not-a-patient"}
    store.relative = lambda reference: reference.removeprefix(base)
    result = plan(proposal(titrate(), post(lab())), store)
    assert (result.ok, result.patient) == (True, "Patient/ada")


def test_the_draft_must_carry_its_targets_security_labels():
    by_ai = {"system": "http://terminology.hl7.org/CodeSystem/v3-ObservationValue", "code": "AIAST"}
    result = planned(titrate(), records=[order(meta={"security": [by_ai, RESTRICTED]})])
    assert result.security_labels == (RESTRICTED,)


def test_references_to_a_create_that_exists_point_at_the_existing_record():
    booking = post(visit(basedOn=[{"reference": urn(0)}]))
    result = planned(post(lab()), booking, records=[stored_lab("overnight")])
    assert outcomes(result) == ["exists", "create"]
    assert result.entries[1].after["basedOn"] == [{"reference": "ServiceRequest/overnight"}]
    two = planned(post(lab()), booking, records=[stored_lab("one"), stored_lab("two")])
    assert errors(two) == {"ambiguous-reference"}


def test_a_finished_order_or_another_patients_is_no_duplicate():
    records = [stored_lab("done", status="completed"), stored_lab("bens", subject=BEN)]
    assert outcomes(planned(post(lab()), records=records)) == ["create"]


def test_what_a_skipped_create_would_have_said_differently_is_flagged():
    (entry,) = planned(post(lab(note=[{"text": "Fasting"}])), records=[stored_lab()]).entries
    assert "differs in its note" in entry.issues[-1].message


def test_the_same_drug_at_another_dose_is_a_conflict_and_not_skipped():
    result = planned(post(new(order(dosageInstruction=[dosage(40)]))))
    assert (outcomes(result), errors(result)) == (["conflict"], {"near-duplicate"})


def test_among_orders_for_one_drug_the_identical_one_is_the_duplicate():
    same_dose = order(id="second", dosageInstruction=[dosage(40)])
    (entry,) = planned(post(new(same_dose)), records=[same_dose]).entries
    assert (entry.outcome, entry.existing) == ("exists", (same_dose,))


def test_stopping_an_order_makes_room_for_its_successor():
    result = planned(post(new(order(dosageInstruction=[dosage(40)]))), STOP)
    assert outcomes(result) == ["create", "update"]
    assert result.entries[0].needs == (1,)


def test_deletes_run_before_creates_and_patches_after():
    earlier = stored_lab(identifier=PANEL_KEY)
    revoke = patch(
        "ServiceRequest/panel", operation("replace", "ServiceRequest.status", valueCode="revoked")
    )
    create = post(lab(), "key")
    assert (
        outcomes(planned(create, delete("ServiceRequest/panel"), records=[earlier]))[0] == "create"
    )
    assert outcomes(planned(create, revoke, records=[earlier]))[0] == "exists"


def test_an_identifier_cannot_borrow_another_patients_record():
    theirs = stored_lab("bens", subject=BEN, identifier=PANEL_KEY)
    result = planned(post(lab(), "key"), records=[theirs])
    assert errors(result) == {"other-patient"}
    assert "Patient/ben" not in render_text(build_view(result))


def test_two_creates_cannot_share_the_identifier_that_guards_one():
    other = lab(code={"text": "Lipids"}, identifier=PANEL_KEY)
    assert errors(planned(post(other), post(lab(), "key"))) == {"shared-identifier"}


def test_an_order_that_cannot_be_checked_for_duplicates_says_so():
    (entry,) = planned(post(lab(code={"text": "Basic metabolic panel"}))).entries
    assert "duplicates-unchecked" in {issue.rule for issue in entry.issues}


def test_an_entrys_text_stays_one_value_in_a_search():
    store = Counting(chart())
    crafted = new(order(medicationCodeableConcept=drug("1,29046&status=x|y", "Other")))
    policy = parse_policy(f"""version: 1{ANYTHING}
duplicates:
  - types: [MedicationRequest]
    search: MedicationRequest?subject={{subject}}&code={{medication}}&status=active
""")
    assert outcomes(plan(proposal(post(crafted)), store, policy)) == ["create"]
    assert store.calls[0][0].count("&") == 2


@pytest.mark.parametrize(
    "bundle", [{}, stored("Patient", "x"), proposal(), {**proposal(titrate()), "type": "batch"}]
)
def test_what_is_not_a_proposal_cannot_be_approved(bundle):
    assert not plan(bundle, chart()).ok


def test_an_entry_that_the_validator_never_reached_is_not_taken_as_sound():
    flood = post(lab(instantiatesUri=[1] * 10_001))
    unpinned = {"request": {"method": "DELETE", "url": "Flag/falls"}}
    assert outcomes(plan(proposal(flood, unpinned), chart())) == ["invalid", "invalid"]


WHOLE = proposal(
    titrate(),
    post(lab(), "key"),
    post(visit(basedOn=[{"reference": urn(1)}])),
    delete("Flag/falls"),
)


def shown_in_every_way(bundle, store):
    view = build_view(plan(bundle, store))
    assert view.hash in render_text(view)
    assert view.hash in render_html(view)
    assert view.hash in dumps(render_json(view))


@given(st.randoms(use_true_random=False))
def test_a_damaged_proposal_gives_a_view_and_never_an_exception(random):
    shown_in_every_way(damaged(WHOLE, random), chart())


@given(st.randoms(use_true_random=False))
def test_a_damaged_chart_gives_a_view_and_never_an_exception(random):
    records = [patient(), order(), order(2), flag(), stored_lab()]
    kept = ("resourceType", "id", "meta")
    shown_in_every_way(
        WHOLE, chart(*(damaged(r, random) | {k: r[k] for k in kept} for r in records))
    )


def test_a_warning_about_a_patchs_value_is_given_once():
    reason = {"coding": [{"code": "intolerance"}]}
    added = operation("add", "MedicationRequest", "statusReason", valueCodeableConcept=reason)
    assert sum("no system" in i.message for i in planned(edit_order(added)).all_issues) == 1


def test_another_resource_is_said_to_be_no_proposal():
    (issue,) = plan(order(), chart()).issues
    assert issue.message == 'A proposal is a "Bundle", not a "MedicationRequest".'
