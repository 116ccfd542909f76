"""Charts and tokens as they come: partial, exported, full of links, and of unknown extensions."""

import pytest

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.chart import folder_chart, memory_chart
from fhir_proposals.proposal.drift.effect import changed_effects
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.view import build_view, render_text
from fhir_proposals.store.errors import Forbidden, Rejected, Unavailable
from tests.proposal.clinic import (
    ADA,
    chart,
    delete,
    dosage,
    edit_order,
    errors,
    extension,
    lab,
    new,
    operation,
    order,
    outcomes,
    patient,
    planned,
    post,
    proposal,
    stored,
    stored_lab,
    titrate,
    warnings,
)

STOP = edit_order(operation("replace", "MedicationRequest.status", valueCode="stopped"))
RESULT = stored("Observation", "k", status="final", code={"text": "Potassium"}, subject=ADA)
PROBLEM = stored("Condition", "htn", code={"text": "Hypertension"}, subject=ADA)
BECAUSE = {"reasonReference": [{"reference": "Condition/htn"}]}


class Refusing:
    """A chart that fails a whole call when any of it starts with one of `refused`."""

    def __init__(self, inner, *refused, error=None):
        self.inner, self.refused, self.calls = inner, refused, 0
        self.error = error or Forbidden("The token does not allow this.", 403)

    def admit(self, urls):
        self.calls += 1
        if any(url.startswith(self.refused) for url in urls):
            raise self.error
        return urls

    def read_many(self, refs):
        return self.inner.read_many(self.admit(refs))

    def search_many(self, queries):
        return self.inner.search_many(self.admit(queries))


def test_a_token_that_may_not_read_the_author_evidence_or_a_reference_can_still_plan():
    entry = post(lab(requester={"reference": "Practitioner/doc"}, **BECAUSE))
    bundle = proposal(titrate(), entry, evidence=["Observation/k"])
    bundle["meta"]["extension"].append(extension("proposal-author", valueUri="Device/agent"))
    result = plan(bundle, Refusing(chart(RESULT, PROBLEM), "Device", "Observation", "Condition"))
    assert outcomes(result) == ["update", "create"]
    assert warnings(result) == {"evidence-withheld", "reference-withheld"}
    assert result.withheld == {"Device/agent", "Observation/k", "Condition/htn"}
    assert "Dr Synthetic" in render_text(build_view(result))


def test_one_forbidden_record_does_not_excuse_the_others_of_its_type():
    cited = [{"reference": "Observation/k"}, {"reference": "Observation/invented"}]
    result = plan(proposal(post(lab(supportingInfo=cited))), Refusing(chart(), "Observation/k"))
    assert errors(result) == {"reference-missing"}


@pytest.mark.parametrize("refused", ["Patient/", "MedicationRequest/", "ServiceRequest?"])
def test_there_is_no_plan_without_the_patient_the_targets_and_the_duplicate_search(refused):
    bundle = proposal(titrate(), post(lab()), evidence=["Observation/k"])
    with pytest.raises(Forbidden):
        plan(bundle, Refusing(chart(RESULT), refused))


def test_a_server_that_is_down_is_not_taken_for_one_that_withholds():
    failing = Refusing(chart(RESULT), "Observation", error=Unavailable("Down.", 503))
    with pytest.raises(Unavailable):
        plan(proposal(titrate(), evidence=["Observation/k"]), failing)


def test_history_that_is_forbidden_is_no_history():
    store = Refusing(chart(order(2)), "MedicationRequest/lisinopril/_history")
    (entry,) = plan(proposal(titrate()), store).entries
    assert (entry.outcome, entry.reason) == ("conflict", "no-history")


@pytest.mark.parametrize(
    ("target", "records", "referrer"),
    [
        ("Condition/htn", [PROBLEM, order(**BECAUSE)], "MedicationRequest/lisinopril"),
        (
            "ServiceRequest/panel",
            [stored_lab(), RESULT | {"basedOn": [{"reference": "ServiceRequest/panel"}]}],
            "Observation/k",
        ),
    ],
)
def test_a_delete_names_the_records_that_still_refer_to_its_target(target, records, referrer):
    shown, fresh = (planned(delete(target), records=each) for each in (records[:1], records))
    assert (outcomes(fresh), warnings(shown)) == (["delete"], set())
    assert f"{referrer} would be left referring" in render_text(build_view(fresh))
    assert referrer in changed_effects(shown, fresh)[0]


def test_a_reference_that_the_proposal_removes_is_not_left_behind():
    unlink = edit_order(operation("delete", "MedicationRequest.reasonReference"))
    result = planned(unlink, delete("Condition/htn"), records=[PROBLEM, order(**BECAUSE)])
    assert (result.ok, warnings(result)) == (True, set())


def test_a_type_that_cannot_be_searched_for_referrers_is_named_and_stops_nothing():
    store = Refusing(chart(PROBLEM, order(**BECAUSE)), "CareTeam", error=Rejected("No.", 400))
    result = plan(proposal(delete("Condition/htn")), store)
    assert (result.ok, warnings(result)) == (True, {"still-referenced"})
    assert "condition: care team" in render_text(build_view(result))


def test_many_deletes_take_no_more_round_trips_than_one():
    def calls(count):
        labs = [stored_lab(f"lab-{n}") for n in range(count)]
        store = Refusing(chart(*labs))
        assert plan(proposal(*(delete(f"ServiceRequest/{r['id']}") for r in labs)), store).ok
        return store.calls

    assert calls(1) == calls(50) == 3


def exported(folder, *resources):
    for index, resource in enumerate(resources):
        (folder / f"{index}.json").write_text(dumps(resource))
    return folder_chart(folder)


def test_a_folder_exported_from_a_server_that_writes_absolute_references(tmp_path):
    subject = {"reference": "https://clinic.invalid/fhir/Patient/ada"}
    store = exported(tmp_path, patient(), order(subject=subject), stored_lab(subject=subject))
    result = plan(proposal(titrate(), post(lab()), post(lab(subject=subject))), store)
    assert (outcomes(result), result.patient) == (["update", "exists", "exists"], "Patient/ada")
    successor = post(new(order(dosageInstruction=[dosage(40)])))
    assert outcomes(plan(proposal(STOP, successor), store)) == ["update", "create"]
    elsewhere = lab(subject={"reference": "https://elsewhere.invalid/fhir/Patient/ada"})
    assert errors(plan(proposal(post(elsewhere)), store)) == {"not-a-patient"}


def test_one_record_about_another_servers_patient_does_not_make_that_server_ours(tmp_path):
    subject = {"reference": "https://elsewhere.invalid/fhir/Patient/ada"}
    store = exported(tmp_path, patient(), order(subject=subject), stored_lab())
    assert errors(plan(proposal(titrate()), store)) == {"not-a-patient"}


def test_a_chart_without_its_patient_can_be_patched_but_not_added_to():
    store = memory_chart([order()])
    result = plan(proposal(titrate()), store)
    assert (result.ok, warnings(result)) == (True, {"patient-missing"})
    assert outcomes(plan(proposal(post(lab())), store)) == ["invalid"]


def test_a_task_that_names_no_patient_is_for_the_patient_of_its_focus():
    focus = {"reference": "MedicationRequest/lisinopril"}
    result = planned(post(new(stored("Task", "x", status="ready", intent="order", focus=focus))))
    assert (result.ok, result.patient) == (True, "Patient/ada")


def test_a_url_in_an_element_named_reference_is_not_a_reference():
    shot = {
        "resourceType": "Immunization",
        "status": "completed",
        "vaccineCode": {"coding": [{"system": "http://hl7.org/fhir/sid/cvx", "code": "140"}]},
        "patient": ADA,
        "occurrenceDateTime": "2027-01-04",
        "education": [{"reference": "urn:oid:2.999.5"}],
    }
    result = planned(post(shot))
    assert (result.ok, warnings(result)) == (True, set())


def test_an_extension_whose_guide_is_not_loaded_is_flagged_and_no_bar():
    local = {"url": "https://clinic.invalid/StructureDefinition/ward", "valueString": "4B"}
    builder = Builder()
    builder.create(lab(extension=[local], instantiatesUri=["http://example.org/protocol"]))
    builder.update(order(), order(extension=[local]))
    result = plan(builder.build(), chart())
    assert (result.ok, warnings(result)) == (True, {"extension-unknown", "url-example"})


def test_an_unknown_extension_that_could_change_the_meaning_is_still_an_error():
    unknown = [{"url": "https://clinic.invalid/StructureDefinition/not", "valueBoolean": True}]
    policy = "extends: starter\nallow: [{paths: ServiceRequest.modifierExtension, actions: create}]"
    assert outcomes(planned(post(lab(modifierExtension=unknown)), policy=policy)) == ["invalid"]
    assert outcomes(planned({**post(lab()), "extension": unknown})) == ["invalid"]


def test_a_fault_of_the_whole_proposal_shows_in_the_outcomes():
    result = plan({**proposal(titrate(), post(lab())), "type": "batch"}, chart())
    assert outcomes(result) == ["invalid", "invalid"]
    assert [entry.after for entry in result.entries] == [None, None]


@pytest.mark.parametrize(
    ("inner", "outcome"),
    [({"resourceType": "Practitioner"}, "create"), (new(order()), "denied")],
)
def test_the_starter_lets_a_record_contain_its_author_but_not_an_order(inner, outcome):
    entry = lab(contained=[{**inner, "id": "x"}], supportingInfo=[{"reference": "#x"}])
    assert outcomes(planned(post(entry))) == [outcome]
