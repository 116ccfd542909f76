"""Rules travel with the review."""

import pytest

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.validation import CodeVerdict
from fhir_proposals.guide import load
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.review import (
    Blocked,
    Host,
    NotAllowed,
    OtherRules,
    Reviewer,
    approve,
    prepare,
    revise,
    submit,
    sweep,
)
from fhir_proposals.review.records.task_store import read_task, save_task
from tests.review.ward import Ward

pytestmark = pytest.mark.slow

TWO_PRESCRIBERS = """
decisions-protected: true
risk:
  - {types: [MedicationRequest], tier: high, reviewers: 2, qualifications: [prescriber]}
"""
PRESCRIBER = {"qualifications": ("prescriber",)}


def under(ward, rules="", name="hospital.yaml"):
    return ward.host_with(policy=parse_policy(f"version: 1\nextends: starter\n{rules}", name))


def forget_source(ward, task):
    """As if a host that keeps its policy in another format had written the Task."""
    save_task(ward.host, read_task(ward.host, task).with_inputs({"policy-source": []}))


def test_a_host_with_another_policy_refuses_every_step_that_plans(ward):
    task = submit(under(ward, TWO_PRESCRIBERS), ward.titration()).task
    other = under(ward, name="front-desk.yaml")
    for step in (lambda: ward.look(task, other), lambda: revise(other, task, ward.titration(40))):
        with pytest.raises(
            OtherRules, match=r'"hospital\.yaml", and "front-desk\.yaml" is another'
        ):
            step()


@pytest.mark.parametrize("source_kept", [True, False])
@pytest.mark.parametrize("revised", [False, True])
def test_weakening_a_policy_does_not_weaken_a_waiting_review(ward, source_kept, revised):
    task = submit(under(ward, TWO_PRESCRIBERS), ward.titration()).task
    if not source_kept:
        forget_source(ward, task)
    weak = under(ward, "decisions-protected: true")
    for dose in (30, 20) if revised else ():
        revise(weak, task, ward.titration(dose))
    with pytest.raises(NotAllowed, match="prescriber"):
        ward.approve(task, host=weak)
    assert not ward.approve(task, host=weak, **PRESCRIBER).applied
    result = ward.approve(task, ward.nurse, host=weak, **PRESCRIBER)
    assert ward.read(result.provenance)["policy"] == [weak.policy.canonical]


def test_a_recorded_demand_binds_only_the_entries_that_it_was_made_of(ward):
    task = submit(under(ward, TWO_PRESCRIBERS), ward.titration()).task
    forget_source(ward, task)
    assert ward.approve(task, host=under(ward), groups=["2"]).applied


def test_a_stricter_revision_of_a_policy_applies_to_a_waiting_review(ward):
    task = submit(under(ward), ward.titration()).task
    assert not ward.approve(task, host=under(ward, TWO_PRESCRIBERS), **PRESCRIBER).applied


def test_what_the_first_revision_denied_cannot_be_revised_in_under_a_later_one(ward):
    strict = under(ward, "deny: [{types: [MedicationRequest], reason: Not here.}]")
    task = submit(strict, ward.creates()).task
    with pytest.raises(Blocked, match="Not here"):
        revise(under(ward), task, ward.titration())


def test_a_recorded_pin_makes_any_drift_a_conflict(ward):
    task = submit(
        under(ward, "drift: [{types: [MedicationRequest], mode: pin}]"), ward.titration()
    ).task
    forget_source(ward, task)
    ward.add_note()
    assert ward.look(task, under(ward)).plan.entries[0].outcome == "conflict"


def test_a_profile_given_at_submission_binds_every_later_step(ward, tmp_path):
    url, path = "http://clinic.test/sd/reading", tmp_path / "reading.json"
    issued = {"id": "Observation.issued", "path": "Observation.issued", "min": 1}
    profile = {
        "resourceType": "StructureDefinition", "url": url, "name": "Reading", "status": "active",
        "kind": "resource", "abstract": False, "type": "Observation", "derivation": "constraint",
        "baseDefinition": "http://hl7.org/fhir/StructureDefinition/Observation",
        "differential": {"element": [issued]}, "version": "2",
    }  # fmt: skip
    path.write_text(dumps(profile))
    builder = ward.builder()
    builder.create({**ward.observation(1), "issued": "2026-01-01T00:00:00Z"})
    task = submit(ward.host_with(definitions=path, profiles=[url]), builder.build()).task
    for step in (lambda: ward.look(task), lambda: revise(ward.host, task, ward.creates())):
        with pytest.raises(OtherRules, match=url):
            step()
    with pytest.raises(Blocked, match="issued"):
        revise(ward.host_with(definitions=path), task, ward.creates())
    path.write_text(
        dumps(profile | {"version": "1", "differential": {"element": [issued | {"min": 0}]}})
    )
    with pytest.raises(OtherRules, match=r"reading\|2,"):
        revise(ward.host_with(definitions=path, profiles=[url]), task, ward.creates())


def test_a_watch_planted_on_a_task_cannot_copy_another_patients_record_to_it(ward):
    other = Ward(ward.client)
    search = "AllergyIntolerance?patient={%patient}," + other.patient
    watch = f"watch: [{{search: '{search}', reason: Look.}}]"
    task = submit(under(ward, watch), ward.titration()).task
    allergy = other.add_allergy()
    sweep(under(ward))
    assert allergy not in str(ward.read(task))
    sweep(under(ward, watch))  # The operator's own policy may look at a linked record.
    assert allergy in str(ward.read(task))
    assert "Ramipril" not in str(ward.read(task))


def test_a_search_planted_on_a_task_does_not_report_on_another_patient(ward):
    other, task = Ward(ward.client), ward.submit(ward.creates())
    theirs, ours = other.add_allergy(), ward.add_allergy()
    read = read_task(ward.host, task)
    search = f"AllergyIntolerance?patient={ward.patient},{other.patient}"
    save_task(ward.host, read.with_grounds({**read.grounds, search: {}}))
    decision = str(ward.read(ward.approve(task).decision))
    assert f"{ours}/_history" in decision
    assert f"{theirs}/_history" not in decision


def test_under_another_canonical_the_author_still_cannot_approve(ward):
    guide = load(canonical="https://hospital.test/ig")
    host, builder = Host(ward.client, guide=guide), Builder(author=ward.doctor, guide=guide)
    builder.create(ward.observation(1))
    for review in (
        prepare(host, builder.build()),
        prepare(host, builder.build(), author=ward.agent),
    ):
        with pytest.raises(NotAllowed, match="wrote this proposal"):
            approve(host, review, Reviewer(ward.doctor), view=review.view)
    task = submit(host, builder.build(), author=ward.nurse).task
    with pytest.raises(NotAllowed, match="wrote this proposal"):
        ward.approve(task, ward.nurse, host=host)
    result = ward.approve(task, ward.pharmacist, host=host)
    written = [ward.read(name) for name in (task, result.decision, result.provenance)]
    assert ward.host.guide.canonical not in dumps(written)


def test_a_revision_that_drops_the_terminology_server_cannot_review_what_waits(ward):
    class Unsure:
        def validate_code(self, coding, value_set):
            return CodeVerdict(None, "")

    text = "version: 1\nextends: starter\nterminology: https://tx.clinic.test/r4"
    checking = ward.host_with(policy=parse_policy(text, "hospital.yaml"), terminology=Unsure())
    task = submit(checking, ward.titration()).task
    with pytest.raises(OtherRules, match="terminology server"):
        ward.approve(task, host=under(ward))
    assert ward.approve(task, host=checking).applied
