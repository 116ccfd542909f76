"""Share a queue with another vendor's host, whose records are here the guide's own examples."""

import time
from datetime import datetime, timedelta

import pytest

from fhir_proposals import read_resource, validate
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.review import (
    Host,
    NotAPerson,
    OtherRules,
    Reviewer,
    ReviewError,
    StaleView,
    approve,
    open_review,
    plan_parameters,
    queue,
    reconcile,
    refusal_of,
    reviewer_for,
    withdraw,
)
from fhir_proposals.review import result as results
from fhir_proposals.review.records.decisions import read_decisions
from fhir_proposals.review.records.task_store import read_task, save_task
from fhir_proposals.store.sandbox import Sandbox
from tests.conftest import EXAMPLES
from tests.review.test_authority import two_reviewers
from tests.review.ward import link
from tests.review.wire import client_through

pytestmark = pytest.mark.slow

RECORDS = {path.stem: read_resource(path) for path in (EXAMPLES / "records").glob("*.json")}
CLINIC = "version: 1\nextends: starter\nurl: urn:synthetic-clinic:policy:prescribing"
PRESCRIBER = Reviewer("Practitioner/dr-lindqvist", ("prescriber",))


def host_with_examples(*names):
    """The example chart and proposals, with these records, on the day that they were written."""
    store = MemoryStore.from_folder(EXAMPLES / "chart")
    store.load(map(read_resource, (EXAMPLES / "proposals").glob("*.json")))
    store.load(RECORDS[name] for name in names)
    now = datetime.fromisoformat("2026-09-14T17:00:00-04:00")
    return Host(Sandbox(store).client(), parse_policy(CLINIC), clock=lambda: now)


@pytest.mark.parametrize("name", sorted(name for name in RECORDS if name.startswith("task-")))
def test_each_example_task_opens_in_its_state_and_gives_a_valid_plan(name):
    host = host_with_examples(
        name, *(other for other in RECORDS if not other.startswith(("task-", "patch-")))
    )
    review = open_review(host, name)
    said = RECORDS[name].get("businessStatus", {"coding": [{"code": "pending-review"}]})
    assert review.state == said["coding"][0]["code"]
    assert validate(plan_parameters(host, review), ["ChangeProposalPlan"]).valid


def test_each_example_decision_is_read_and_the_approval_names_our_own_plan():
    host = host_with_examples("task-pending-review")
    names = [name for name in RECORDS if name.startswith("decision-")]
    decisions = {d.reference: d for d in read_decisions(host, map(RECORDS.get, names))}
    assert len(decisions) == len(names) == 4
    approval = decisions["Provenance/decision-approve"]
    assert (approval.qualifications, approval.entries) == (("prescriber",), {0, 1, 2, 3})
    review = open_review(host, "task-pending-review")
    assert approval.plan_digest == review.plan_digest
    assert approval.grounds.items() <= review.grounds.fingerprint().items()


@pytest.mark.parametrize("name", ["task-bare", "task-pending-review", "task-executing"])
def test_an_example_task_is_queued_and_applied(name):
    host = host_with_examples(name)
    assert [item.task for item in queue(host)] == [f"Task/{name}"]
    review = open_review(host, name)
    result = approve(host, review, PRESCRIBER, view=review.view)
    assert (result.applied, result.issues) == (True, ())
    assert validate(host.client.read(result.reference), ["ChangeProposalHostedTask"]).valid


def test_the_examples_of_applied_reviews_say_what_was_written():
    host = host_with_examples(
        "task-applied", "task-synchronous", "decision-synchronous", "provenance-titration"
    )
    assert [write.action for write in reconcile(host, "task-applied").written] == [
        "update",
        "create",
        "create",
        "update",
    ]
    synchronous = open_review(host, "task-synchronous")
    assert synchronous.task.contained("transaction-response")["type"] == "transaction-response"
    assert [weighed.why_not for weighed in synchronous.decisions] == [""]


def their_approval(ward, task, change=lambda decision: None):
    """A first approval as another host writes it: its own hash and names, and not on the Task."""
    before, ours = (
        ward.read(task),
        ward.approve(task, ward.nurse, qualifications=("urn:x|md",)).decision,
    )
    decision = ward.read(ours)
    ward.client.delete(ours)
    ward.client.update(before)
    for item in decision["extension"]:
        if item["url"].endswith("view-hash"):
            item["valueString"] = "another host's"
        elif item["url"].endswith("approved-group"):
            item["extension"][0]["valueString"] = "all"
    decision["agent"][0]["who"] = link(f"{ward.client.base_url}/{ward.nurse}")
    change(decision)
    return ward.client.create(decision).reference


def without_searches(decision):
    decision["extension"] = [
        item for item in decision["extension"] if '"search"' not in dumps(item)
    ]


@pytest.fixture
def task(ward):
    ward.host = ward.host_with(policy=two_reviewers(qualifications="['urn:x|md']"))
    return ward.submit()


@pytest.mark.parametrize("change", [lambda decision: None, without_searches])
def test_another_hosts_approval_counts(ward, task, change):
    theirs = their_approval(ward, task, change)
    result = ward.approve(task, qualifications=("urn:x|md",))
    assert (result.applied, result.refusal) == (True, None)
    assert link(theirs) in [entity["what"] for entity in ward.read(result.provenance)["entity"]]
    assert [weighed.why_not for weighed in ward.look(task).decisions] == ["", ""]


@pytest.mark.parametrize(
    ("change", "event", "code"),
    [
        (None, lambda ward: ward.add_note(ward.goal), "plan"),
        (None, lambda ward: ward.add_allergy(), "grounds"),
        (without_searches, lambda ward: ward.add_allergy(), "grounds"),
        (lambda d: d["agent"][0].update(role=[{"text": "urn:x|md"}]), None, "qualification"),
        (lambda d: d["agent"][0].update(who=link("Device/1")), None, "reviewer"),
    ],
)
def test_one_that_does_not_count_says_why_in_the_guides_code(ward, task, change, event, code):
    their_approval(ward, task, change or (lambda decision: None))
    if event:
        time.sleep(0.002)  # Only a later meta.lastUpdated counts, and that is in milliseconds.
        event(ward)
    parameters = plan_parameters(ward.host, ward.look(task))["parameter"]
    (parts,) = (item["part"] for item in parameters if item["name"] == "decision")
    assert parts[-2:] == [
        {"name": "counts", "valueBoolean": False},
        {"name": "why-not", "valueCode": code},
    ]
    assert not ward.approve(task, qualifications=("urn:x|md",)).applied


def test_a_search_that_another_host_listed_is_watched_here_too(ward):
    task = ward.submit(ward.creates())
    read = read_task(ward.host, task)
    save_task(
        ward.host,
        read.with_grounds({**read.grounds, f"AllergyIntolerance?patient={ward.patient}": {}}),
    )
    seen, allergy = ward.look(task), ward.add_allergy()
    with pytest.raises(StaleView, match=allergy):
        approve(ward.host, seen, Reviewer(ward.doctor), view=seen.view)


def test_a_demand_that_is_added_just_before_the_claim_is_met(ward, tap):
    def respond(request):
        if request.method == "POST" and request.url.path.endswith("/Provenance"):
            demand = {"required-qualification": [ward.host.guide.qualification("surgeon")]}
            save_task(ward.host, read_task(ward.host, task).with_inputs(demand))
        return tap.respond(request)

    task = ward.submit()
    with pytest.raises(StaleView):
        ward.approve(task, host=ward.host_with(client=client_through(respond)))
    assert ward.dose == 10


def test_a_review_of_another_servers_chart_is_left_alone(ward):
    task = ward.submit()
    chart = {"type": ward.host.guide.concept("task-input", "chart"), "valueUrl": "https://b.test"}
    ward.edit(task, lambda resource: resource["input"].append(chart))
    for step in (ward.look, lambda name: withdraw(ward.host, name)):
        with pytest.raises(OtherRules) as refused:
            step(task)
        assert refusal_of(refused.value) == "unsupported"


def test_a_demand_from_a_later_version_of_the_guide_is_not_ignored(ward):
    task, system = ward.submit(), ward.host.guide.system("task-input")
    demand = {"type": {"coding": [{"system": system, "code": "required-x"}]}, "valueBoolean": True}
    ward.edit(task, lambda resource: resource["input"].append(demand))
    with pytest.raises(OtherRules, match="required-x"):
        ward.look(task)


def test_qualifications_are_those_on_the_server_that_are_in_force(ward):
    def held(code, **period):
        return {"code": {"coding": [{"system": "urn:x", "code": code}]}, "period": period}

    today = ward.clock().date()
    qualifications = [
        held("current", start="2001", end=today.isoformat()),
        held("lapsed", end=(today - timedelta(days=1)).isoformat()),
        held("future", start="2999-01"),
    ]
    ward.edit(ward.doctor, lambda doctor: doctor.update(qualification=qualifications))
    role = {
        "practitioner": link(ward.doctor),
        "code": [{"coding": [ward.host.guide.qualification("lead")]}],
    }
    found = [
        reviewer_for(ward.host, ward.add("PractitionerRole", active=active, **role)).qualifications
        for active in (True, False)
    ]
    assert found == [("lead", "urn:x|current"), ("urn:x|current",)]
    with pytest.raises(NotAPerson):
        reviewer_for(ward.host, ward.agent)


def test_every_refusal_that_review_gives_is_one_of_the_guides(ward):
    named = {*(kind.refusal for kind in ReviewError.__subclasses__()), *results._REFUSALS.values()}
    assert named <= ward.host.guide.refusals.keys()
