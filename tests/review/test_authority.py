"""Only a reviewer's own confirmation, under their own token, changes the chart."""

from copy import copy
from datetime import timedelta

import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.proposal.groups import select
from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.review import (
    NotAllowed,
    ProposalState,
    Reviewer,
    StaleView,
    WrongState,
    approve,
    open_review,
    prepare,
    reconcile,
    reject,
    revise,
    submit,
    sweep,
)
from fhir_proposals.review.decision.grounds import Grounds
from fhir_proposals.review.recording import record_decision
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import read_task, save_task
from fhir_proposals.store.errors import Forbidden
from fhir_proposals.store.sandbox import Identity, Sandbox
from tests.review.ward import dose_of, link

RECORDS = ("Basic", "Task", "Provenance", "AuditEvent")


def two_reviewers(*, protected=True, qualifications="[]"):
    text = f"""
version: 1
extends: starter
decisions-protected: {str(protected).lower()}
tiers:
  high: {{reviewers: 2, qualifications: {qualifications}}}
"""
    return parse_policy(text, "policy.yaml")


@pytest.fixture
def signed_in(ward, tap):
    """A host under the token of one person, on the ward's store."""

    def host(person, *scopes, policy=None):
        identity = Identity(person, scopes or ("user/*.cruds",))
        sandbox = Sandbox(tap.sandbox.store, tokens={"secret": identity})
        return ward.host_with(client=sandbox.client("secret"), policy=policy)

    return host


def forge(ward, task, reviewer, host=None, /, groups=None, **changes):
    """Write a decision that is right in every detail, and list it on the Task."""
    host = host or ward.host
    review = ward.look(task, host)
    seen = copy(review)
    vars(seen).update(changes)
    chosen = select(review.plan, groups)
    decision = record_decision(host, seen, Reviewer(reviewer), None, {}, chosen)
    return save_task(host, review.task.with_decisions(decision))


def test_a_reviewer_who_may_write_nothing_changes_nothing(ward, signed_in):
    before, task = ward.chart(), ward.submit()
    for probed in (True, False):
        host = signed_in(ward.nurse, "user/*.rs")
        if not probed:
            host.probed.clear()
        with pytest.raises(NotAllowed, match="Nothing was changed"):
            ward.approve(task, ward.nurse, host=host)
    assert (ward.chart(), ward.state(task)) == (before, "pending-review")


def test_a_reviewer_who_may_write_all_but_one_type_changes_nothing(ward, signed_in):
    before, task = ward.chart(), ward.submit()
    types = (*RECORDS, "ServiceRequest", "Goal", "Observation")
    host = signed_in(ward.nurse, "user/*.rs", *(f"user/{name}.cud" for name in types))
    result = ward.approve(task, ward.nurse, host=host)
    assert (result.failure, result.state, ward.chart()) == ("access", "pending-review", before)
    assert ward.approve(task, host=signed_in(ward.doctor)).applied


def test_grounds_that_a_token_may_not_read_are_said_and_never_taken_as_unchanged(ward, signed_in):
    builder = ward.builder()
    ward.update(builder, ward.order, lambda order: dose_of(order).update(value=20))
    types = (*RECORDS, "Bundle", "Patient", "Practitioner", "Device", "MedicationRequest")
    host = signed_in(ward.nurse, *(f"user/{name}.cruds" for name in types))
    task = ward.submit(builder.build())
    ward.add_allergy()
    sweep(ward.host)
    assert [item.action for item in sweep(host)] == ["error"]
    assert read_task(host, task).input("grounds-changed")
    review = ward.look(task, host)
    assert (review.notices, "look for yourself" in review.text()) == ((), True)
    assert ward.approve(task, ward.nurse, host=host).applied


def test_a_token_cannot_approve_in_someone_elses_name(ward, signed_in):
    before, task = ward.chart(), ward.submit()
    with pytest.raises(NotAllowed):
        ward.approve(task, ward.doctor, host=signed_in(ward.agent))
    assert ward.chart() == before


def test_an_author_cannot_approve_under_another_spelling_or_role(ward):
    before, task = ward.chart(), ward.submit(author=ward.doctor)
    role = ward.add("PractitionerRole", practitioner=link(ward.doctor))
    for name in (role, f"{ward.client.base_url}/{ward.doctor}", f" {ward.doctor}/_history/1"):
        with pytest.raises(NotAllowed, match="wrote this proposal"):
            ward.approve(task, name)
    assert ward.chart() == before


def test_whoever_wrote_any_version_cannot_approve(ward):
    task = ward.submit(author=ward.doctor)
    revise(ward.host, task, ward.titration(15), author=ward.nurse)
    revise(ward.host, task, ward.titration(20))
    for name in (ward.doctor, ward.nurse):
        with pytest.raises(NotAllowed):
            ward.approve(task, name)
    assert ward.approve(task, ward.pharmacist).applied


def test_naming_another_author_does_not_free_the_one_that_the_proposal_names(ward):
    review = prepare(ward.host, ward.titration(author=ward.doctor), author=ward.agent)
    with pytest.raises(NotAllowed):
        approve(ward.host, review, Reviewer(ward.doctor), view=review.view)


@pytest.mark.parametrize("name", ["Device/agent", "dr-x", "https://other.example/Practitioner/1"])
def test_only_a_person_on_this_server_can_review(ward, name):
    with pytest.raises(CannotRun, match="cannot be a reviewer"):
        ward.approve(ward.submit(), name)


@pytest.mark.parametrize("path", [(), ("approved",), ("approved", "executing")])
def test_a_forged_decision_makes_neither_apply_nor_sweep_execute(ward, path):
    before = ward.chart()
    for settle in (
        lambda task: reconcile(ward.host, task),
        lambda task: sweep(ward.host, grace=timedelta()),
    ):
        task = ward.submit()
        save_task(ward.host, forge(ward, task, ward.doctor).moved(*map(ProposalState, path)))
        settle(task)
        assert (ward.state(task), ward.chart()) == ("pending-review", before)


def test_several_reviewers_are_refused_unless_decisions_are_protected(ward):
    host = ward.host_with(policy=two_reviewers(protected=False))
    task = ward.submit()
    forge(ward, task, ward.nurse, host)
    with pytest.raises(NotAllowed, match="could forge"):
        ward.approve(task, host=host)
    assert ward.dose == 10


def test_leaving_out_the_policy_does_not_lower_what_a_submitted_proposal_needs(ward):
    strict = ward.host_with(policy=two_reviewers())
    task = submit(strict, ward.titration()).task
    review = open_review(strict, task)
    for step in (
        lambda: approve(ward.host, review, Reviewer(ward.doctor), view=review.view),
        lambda: open_review(ward.host, task),
        lambda: revise(ward.host, task, ward.titration(40)),
    ):
        with pytest.raises(CannotRun, match=r'under the policy "policy\.yaml"'):
            step()
    assert [swept.action for swept in sweep(ward.host)] == ["error"]
    assert "1 of the 2" in ward.approve(task, host=strict).message
    assert ward.dose == 10


def test_a_protecting_store_refuses_the_forgery(ward, signed_in):
    with pytest.raises(Forbidden):
        forge(ward, ward.submit(), ward.nurse, signed_in(ward.agent))


@pytest.mark.slow
def test_the_last_of_two_reviewers_executes_and_both_are_on_record(ward, signed_in):
    task = ward.submit()
    nurse, doctor = (signed_in(n, policy=two_reviewers()) for n in (ward.nurse, ward.doctor))
    role = ward.add("PractitionerRole", practitioner=link(ward.nurse))
    for name, host in (
        (ward.nurse, nurse),
        (ward.nurse, nurse),
        (role, signed_in(role, policy=nurse.policy)),
    ):
        result = ward.approve(task, name, host=host)
        assert (result.state, ward.dose) == ("pending-review", 10)
        assert "1 of the 2" in result.message
    assert ward.approve(task, ward.doctor, host=doctor).applied
    (provenance,) = ward.provenances("execution", ward.order)
    agents = [agent["who"]["reference"] for agent in provenance["agent"]]
    assert agents == [ward.agent, role, ward.doctor]


@pytest.mark.slow
def test_an_approval_counts_only_for_the_same_version_plan_grounds_groups_and_task(ward):
    host = ward.host_with(policy=two_reviewers())
    for difference in (
        {"plan_digest": "plan-sha256:0"},
        {"grounds": Grounds({}, {}, {})},
        {"groups": ["2"]},
        {
            "task": ReviewTask(
                {"resourceType": "Task", "id": "other", "status": "ready"}, host.guide
            )
        },
    ):
        task = ward.submit()
        forge(ward, task, ward.nurse, host, **difference)
        assert not ward.approve(task, host=host).applied
    task = ward.submit(first := ward.titration(author=ward.pharmacist))
    forge(ward, task, ward.pharmacist, host)
    assert not ward.approve(task, host=host).applied
    revise(host, task, ward.titration(40))
    revise(host, task, first)
    assert not ward.approve(task, ward.nurse, host=host).applied
    assert ward.dose == 10


@pytest.mark.slow
def test_every_reviewer_needs_the_qualification_that_policy_names(ward):
    host = ward.host_with(policy=two_reviewers(qualifications="[prescriber]"))
    task = ward.submit()
    with pytest.raises(NotAllowed, match="qualified as prescriber"):
        ward.approve(task, host=host)
    forge(ward, task, ward.nurse, host)
    assert not ward.approve(task, host=host, qualifications=("prescriber",)).applied
    assert ward.approve(task, ward.pharmacist, host=host, qualifications=("prescriber",)).applied


def test_several_reviewers_need_a_task(ward):
    host = ward.host_with(policy=two_reviewers())
    review = prepare(host, ward.titration())
    with pytest.raises(NotAllowed, match="needs a Task"):
        approve(host, review, Reviewer(ward.doctor), view=review.view)


def test_a_proposal_edited_behind_its_task_voids_the_view_and_says_so(ward):
    task = ward.submit()
    seen = ward.look(task)
    ward.edit(seen.stored.reference, lambda b: b.update(entry=ward.titration(200)["entry"]))
    with pytest.raises(StaleView):
        approve(ward.host, seen, Reviewer(ward.doctor), view=seen.view)
    assert dose_of(ward.read(ward.order))["value"] == 10
    assert "edited after it was submitted" in ward.look(task).text()
    assert ward.approve(task).applied
    assert read_task(ward.host, task).digest == ward.look(task).digest != seen.digest


def test_a_task_filed_under_another_patient_cannot_be_approved(ward):
    task = ward.submit()
    ward.edit(task, lambda resource: resource.update({"for": link(ward.add("Patient"))}))
    with pytest.raises(WrongState, match="filed under"):
        ward.approve(task)


@pytest.mark.slow
def test_an_approval_from_before_a_rejection_does_not_count_if_it_is_listed_again(ward):
    host, task = ward.host_with(policy=two_reviewers()), ward.submit(proposal := ward.titration())
    regretted = ward.approve(task, ward.nurse, host=host).decision
    reject(host, ward.look(task, host), Reviewer(ward.nurse), reason="safety-concern")
    revise(host, task, proposal)
    save_task(host, read_task(host, task).with_outputs("decision", [regretted]))
    assert (ward.approve(task, host=host).applied, ward.dose) == (False, 10)


def test_a_patient_or_a_relative_approves_only_for_that_patient(ward):
    stranger, task = ward.add("Patient"), ward.submit()
    theirs, ours = (
        ward.add("RelatedPerson", patient={"reference": name}) for name in (stranger, ward.patient)
    )
    for person in (stranger, theirs):
        with pytest.raises(NotAllowed, match="neither this patient nor related"):
            ward.approve(task, person)
    assert ward.approve(task, ours).applied
