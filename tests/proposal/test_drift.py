import pytest

from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.proposal.drift import classify
from fhir_proposals.proposal.drift.effect import changed_effects
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.policy import parse_policy
from tests.conftest import EXAMPLES
from tests.proposal.clinic import (
    ADA,
    DOSE,
    chart,
    delete,
    dosage,
    extension,
    flag,
    lab,
    operation,
    order,
    outcomes,
    patch,
    planned,
    post,
    proposal,
    stored,
    stored_lab,
    titrate,
    visit,
)

CASES = loads((EXAMPLES / "conformance" / "drift.json").read_bytes())["cases"]
each_case = pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
NOTE = [{"text": "Seen by the pharmacist."}]


class CaseChart:
    """A chart in which one case's target is exactly as the case says."""

    def __init__(self, case):
        self.others = chart(*case.get("matches", ()), *case.get("duplicates", ()))
        target = case["entry"]["request"]["url"]
        self.own = {target: case.get("current"), f"{target}/_history/1": case.get("pinned")}
        self.search_many = self.others.search_many

    def read_many(self, refs):
        return self.others.read_many(refs) | {ref: self.own[ref] for ref in refs if ref in self.own}


def test_the_table_has_at_least_25_situations():
    assert len({case["id"] for case in CASES}) >= 25


@each_case
def test_the_classifier_gives_the_outcome_and_reason(case):
    given = {key: case[key] for key in case.keys() - {"id", "title", "entry", "expect"}}
    drift = classify(case["entry"], **given)
    assert {"outcome": drift.outcome, "reason": drift.reason} == case["expect"]
    assert bool(drift.message) == bool(drift.reason)


@each_case
def test_a_whole_plan_agrees_with_the_classifier(case):
    pinning = parse_policy("version: 1\nextends: starter\ndrift: [{mode: pin}]")
    result = plan(proposal(case["entry"]), CaseChart(case), pinning if "strict" in case else None)
    (entry,) = result.entries
    assert {"outcome": entry.outcome, "reason": entry.reason} == case["expect"]
    assert result.ok == (entry.outcome not in ("conflict", "invalid"))
    assert (entry.after is not None) == (entry.outcome in ("create", "update", "rebase"))


def test_a_rebase_keeps_the_other_edit_and_pins_the_current_version():
    (entry,) = planned(titrate(), records=[order(2, note=NOTE)]).entries
    assert entry.after == order(2, note=NOTE, dosageInstruction=[dosage(20)])
    assert (entry.pinned_version, entry.current_version) == ("1", "2")
    assert [change.path for change in entry.rebased] == ["MedicationRequest.note.text"]


def test_a_conflict_is_explained_in_a_clinicians_words():
    (entry,) = planned(titrate(), records=[order(2, status="stopped")]).entries
    (message,) = [issue.message for issue in entry.issues if issue.is_error]
    assert message.startswith("This medication order's status changed after this was drafted")


def test_an_expected_value_says_what_moved_when_there_is_no_history():
    parts = [{"url": "path", "valueString": DOSE}, {"url": "value", "valueString": "10"}]
    entry = {"extension": [extension("entry-expected-value", extension=parts)], **titrate()}
    drift = classify(entry, current=order(2, dosageInstruction=[dosage(15)]))
    assert drift.message.endswith("The author saw 10 where it now has 15.")


def test_a_server_that_answers_a_versioned_read_with_the_latest_has_no_history():
    latest = order(2, dosageInstruction=[dosage(10, unit="ug")])
    careless = CaseChart({"entry": titrate(), "pinned": latest, "current": latest})
    (entry,) = plan(proposal(titrate()), careless).entries
    assert (entry.outcome, entry.reason) == ("conflict", "no-history")


def test_a_patch_that_is_valid_only_on_the_pinned_version_does_not_rebase():
    def task(version, **elements):
        return stored("Task", "call", version, status="ready", intent="order", **elements)

    # A Task cannot have been last modified before it was authored.
    dated = patch("Task/call", operation("add", "Task", "authoredOn", valueDateTime="2027-03-02"))
    result = planned(dated, records=[task(1), task(2, lastModified="2027-03-03")])
    assert outcomes(result) == ["rebase"]
    result = planned(dated, records=[task(1), task(2, lastModified="2027-03-01")])
    assert (result.entries[0].outcome, result.entries[0].reason) == (
        "conflict",
        "invalid-after-rebase",
    )


@pytest.mark.parametrize(
    ("status", "since", "outcome"),
    [
        ("active", {"dosageInstruction": [dosage(100)]}, "conflict"),
        ("active", {"note": NOTE}, "rebase"),
        ("stopped", {"dosageInstruction": [dosage(100)]}, "rebase"),
    ],
)
def test_putting_an_order_in_force_relies_on_all_of_it(status, since, outcome):
    change = operation("replace", "MedicationRequest.status", valueCode=status)
    records = [order(status="on-hold"), order(2, status="on-hold", **since)]
    result = planned(patch("MedicationRequest/lisinopril", change), records=records)
    assert outcomes(result) == [outcome]


@pytest.mark.parametrize(
    ("since", "outcome"),
    [
        ({"reaction": [{"manifestation": [{"text": "Anaphylaxis"}]}]}, "conflict"),
        ({"criticality": "high"}, "conflict"),
        ({"note": NOTE}, "rebase"),
    ],
)
def test_retiring_an_allergy_relies_on_all_of_it(since, outcome):
    system = "http://terminology.hl7.org/CodeSystem/allergyintolerance-clinical"
    allergy = {"patient": ADA, "clinicalStatus": {"coding": [{"system": system, "code": "active"}]}}
    records = [
        stored("AllergyIntolerance", "nuts", version, **allergy, **more)
        for version, more in ((1, {}), (2, since))
    ]
    retire = operation("replace", "clinicalStatus.coding.code", valueCode="inactive")
    assert outcomes(planned(patch("AllergyIntolerance/nuts", retire), records=records)) == [outcome]


def test_completing_a_task_that_now_asks_for_something_else_is_a_conflict():
    records = [
        stored("Task", "call", version, status="ready", intent="order", description=asked)
        for version, asked in ((1, "Call her"), (2, "Call her, and repeat the potassium"))
    ]
    complete = operation("replace", "Task.status", valueCode="completed")
    (entry,) = planned(patch("Task/call", complete), records=records).entries
    assert (entry.outcome, entry.reason) == ("conflict", "subject")


def test_booking_an_appointment_that_has_been_moved_is_a_conflict():
    later = visit(start="2027-03-08T09:00:00Z", end="2027-03-08T09:20:00Z")
    records = [stored("Appointment", "visit", n, **v) for n, v in ((1, visit()), (2, later))]
    book = operation("replace", "Appointment.status", valueCode="booked")
    (entry,) = planned(patch("Appointment/visit", book), records=records).entries
    assert (entry.outcome, entry.reason) == ("conflict", "subject")


def test_a_harmless_rebase_after_approval_has_the_same_effect():
    assert (
        changed_effects(planned(titrate()), planned(titrate(), records=[order(2, note=NOTE)])) == []
    )


@pytest.mark.parametrize(
    ("entry", "since", "reason"),
    [
        (titrate(), order(2, status="stopped"), "status changed"),
        (post(lab()), stored_lab(), "already has this order"),
        (delete("Flag/falls"), flag(2, status="inactive"), "edited after it was chosen"),
    ],
)
def test_drift_after_approval_changes_the_effect(entry, since, reason):
    shown, fresh = planned(entry), planned(entry, records=[since])
    assert reason in changed_effects(shown, fresh)[0]
    assert changed_effects(shown, fresh, indexes=[]) == []


def test_a_delete_whose_target_went_after_approval_changes_the_effect():
    gone = CaseChart({"entry": delete("Flag/falls"), "pinned": flag(), "current": None})
    shown, fresh = planned(delete("Flag/falls")), plan(proposal(delete("Flag/falls")), gone)
    assert "Nothing will be deleted" in changed_effects(shown, fresh)[0]


def test_a_harmless_edit_that_raises_the_tier_changes_the_effect():
    policy = """
allow: [{types: MedicationRequest, actions: update}]
risk: [{tier: high, types: MedicationRequest, when: priority.exists()}]
"""
    shown = planned(titrate(), policy=policy)
    fresh = planned(titrate(), policy=policy, records=[order(2, priority="stat")])
    assert changed_effects(shown, fresh) == ["Change 1: Policy now demands more of its review."]


def test_a_revision_changes_the_effect():
    assert changed_effects(planned(titrate(20)), planned(titrate(40))) == [
        "The proposal was revised."
    ]
