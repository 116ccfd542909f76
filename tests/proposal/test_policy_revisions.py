import pytest

from fhir_proposals.fhir.definitions import core
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.policy import PolicyError, parse_policy
from fhir_proposals.proposal.policy.demands import Demands
from fhir_proposals.proposal.policy.staleness import binding_content
from tests.proposal.clinic import (
    RESTRICTED,
    chart,
    dosage,
    errors,
    lab,
    order,
    outcomes,
    post,
    proposal,
    titrate,
)

URL = "url: https://clinic.example/policy\n"


def policy(text="", name="clinic.yaml"):
    return parse_policy(f"version: 1\nextends: starter\n{text}", name)


def test_a_policy_is_known_by_its_url_whatever_its_file_is_called():
    first = policy(f"{URL}revision: 3")
    assert first.canonical == "https://clinic.example/policy|3"
    assert policy(f"{URL}revision: 4", "moved.yaml").is_known_as(first.canonical)
    assert not policy("url: https://clinic.example/other").is_known_as(first.canonical)
    assert not policy().is_known_as(first.canonical)


def test_a_policy_without_a_url_is_known_by_its_file_name():
    first, edited = policy(), policy("expiry: 1 day", "elsewhere/clinic.yaml")
    assert first.url == edited.url
    assert first.revision != edited.revision
    assert policy(URL).is_known_as(first.canonical)
    assert edited.is_known_as("clinic.yaml")
    assert not policy(name="front-desk.yaml").is_known_as(first.canonical)


def test_the_source_makes_the_same_policy_again():
    first = parse_policy("version: 1\r\nexpiry: 2 days\r\n".encode("utf-16"))
    assert parse_policy(first.source).canonical == first.canonical
    assert parse_policy("version: 1\nexpiry: 2 days\n").canonical == first.canonical


@pytest.mark.parametrize(
    "strict",
    [
        "deny: [{types: MedicationRequest, reason: No.}]",
        "risk: [{types: MedicationRequest, tier: high, reviewers: 2, qualifications: prescriber}]",
        "tiers: {high: {independent: true}}",
        "drift: [{mode: pin}]",
        "completeness: [{types: MedicationRequest, require: '%created.exists()', reason: Test.}]",
        "watch: [{types: MedicationRequest, search: 'Flag?subject={%patient}', reason: Flag.}]",
    ],
)
def test_the_stricter_of_two_revisions_applies_whichever_came_first(strict):
    def under(rules):
        result = plan(proposal(titrate()), chart(order(2, priority="urgent")), rules)
        watched = {(watch.search, watch.reason) for watch in result.watches}
        return outcomes(result), errors(result), result.demands, watched

    assert under(policy()) != under(policy(strict))
    assert under(policy().held_to(policy(strict))) == under(policy(strict))
    assert under(policy(strict).held_to(policy())) == under(policy(strict))


def test_recorded_demands_are_a_floor():
    recorded = Demands("high", 2, ("prescriber",), independent=True)
    assert plan(proposal(post(lab())), chart(), policy().at_least(recorded)).demands == recorded
    for_one = policy().at_least(recorded, ["MedicationRequest/lisinopril"], pin=True)
    result = plan(proposal(post(lab()), titrate()), chart(order(2, priority="urgent")), for_one)
    assert [entry.demands for entry in result.entries] == [Demands("medium"), recorded]
    assert result.entries[1].reason == "pinned"


def test_only_bookkeeping_and_what_policy_names_may_change_unseen():
    def unseen(rules, **edit):
        return binding_content(order(), rules, core()) == binding_content(
            order(2, **edit), rules, core()
        )

    relaxed = policy("ignore-edits: [reported, MedicationRequest.dispenseRequest.quantity]")
    assert unseen(policy(), meta={"tag": [{"code": "seen"}]})
    assert not unseen(relaxed, meta={"security": [RESTRICTED]})
    assert not unseen(policy(), reportedBoolean=True)
    assert unseen(relaxed, reportedBoolean=True, dispenseRequest={"quantity": {"value": 30}})
    assert not unseen(relaxed, dispenseRequest={"numberOfRepeatsAllowed": 3})
    assert not unseen(relaxed, dosageInstruction=[dosage(20)])
    assert not unseen(relaxed.held_to(policy()), reportedBoolean=True)


@pytest.mark.parametrize(
    "text",
    ["url: clinic", "url: urn:x|2", "ignore-edits: Patient", "ignore-edits: [meta.security]"],
)
def test_a_mistake_names_its_line(text):
    with pytest.raises(PolicyError, match=r"clinic\.yaml:3: "):
        policy(text)
