"""Profiles and a terminology server that a policy requires."""

import json

import httpx
import pytest

from fhir_proposals import CannotRun, dumps, load_policy, plan
from fhir_proposals.fhir.definitions import core
from fhir_proposals.proposal.policy import STARTER, parse_policy
from fhir_proposals.store import Sandbox, running
from tests.proposal.clinic import (
    RXNORM,
    chart,
    drug,
    lab,
    new,
    order,
    outcomes,
    patient,
    planned,
    post,
    proposal,
    stored,
    stored_lab,
)
from tests.proposal.test_resuming import edit

SIGNED = {
    "resourceType": "StructureDefinition",
    "id": "signed",
    "url": "urn:oid:2.999.5",
    "type": "ServiceRequest",
    "kind": "resource",
    "baseDefinition": "http://hl7.org/fhir/StructureDefinition/ServiceRequest",
    "derivation": "constraint",
    "differential": {"element": [{"path": "ServiceRequest.requester", "min": 1}]},
}
STAT_IS_SIGNED = """extends: starter
profiles:
  - {types: ServiceRequest, when: "priority.exists() and priority = 'stat'", profile: signed}
  - {types: ServiceRequest, profile: "urn:oid:2.999.404", optional: true}
"""


@pytest.mark.parametrize(
    ("entry", "outcome"),
    [
        (post(lab(status="on-hold")), "create"),
        (post(lab(status="on-hold", priority="stat")), "invalid"),
        (post(lab(status="on-hold", priority="stat", requester={"display": "Dr"})), "create"),
        (edit(stored_lab(), priority="stat"), "invalid"),
        (edit(stored_lab("old", priority="stat"), status="revoked"), "update"),
    ],
)
def test_a_profile_is_required_of_the_results_that_meet_its_condition(entry, outcome):
    records = [stored_lab(), stored_lab("old", priority="stat", code={"text": "Old"})]
    known = core().extended([SIGNED])
    result = planned(entry, records=records, policy=STAT_IS_SIGNED, definitions=known)
    assert outcomes(result) == [outcome]


@pytest.mark.parametrize("policy", [STAT_IS_SIGNED, "extends: us-core"])
def test_a_required_profile_that_is_not_loaded_stops_the_plan(policy):
    with pytest.raises(CannotRun, match="Load its package with --ig"):
        planned(post(lab()), policy=policy)


def test_us_core_passes_the_checks_that_a_users_policy_gets():
    extending = parse_policy("version: 1\nextends: [starter, us-core]")
    assert len(load_policy(STARTER.with_stem("us-core")).profiles) == len(extending.profiles) > 40
    assert len(extending.allow) == len(load_policy(STARTER).allow)


class Terminology:
    def __init__(self):
        self.names = {"6851": "methotrexate", "6809": "metformin", "mg": "milligram"}
        self.names |= {"197884": "lisinopril 40 MG Oral Tablet", "86009": "insulin lispro"}

    def respond(self, request):
        asked = {p["name"]: p for p in json.loads(request.content)["parameter"]}
        name = self.names.get(asked["code"]["valueCode"])
        given = asked.get("display", {}).get("valueString", name)
        answer = [{"name": "result", "valueBoolean": bool(name) and given == name}]
        answer += [{"name": "display", "valueString": name}] if name else []
        return httpx.Response(200, json={"resourceType": "Parameters", "parameter": answer})


def prescribing(concept):
    return proposal(post(new(order(medicationCodeableConcept=concept))))


@pytest.fixture
def checked(tmp_path, run):
    """Runs commands on a server, under a policy that names a terminology server."""
    codes, sandbox = Terminology(), Sandbox()
    sandbox.store.load([patient(), stored("Practitioner", "doc")])
    with running(codes) as tx, running(sandbox) as server:
        policy = tmp_path / "policy.yaml"
        policy.write_text(f"version: 1\nextends: starter\nterminology: {tx}\n")

        def do(*words, proposal=None):
            rules = ("--server", server, "--policy", policy, "--format", "json")
            return run(*words, *rules, input=proposal and dumps(proposal))

        do.codes, do.store = codes, sandbox.store
        yield do


def flags(result):
    return {f["rule"]: f for f in json.loads(result.stdout)["entries"][0]["flags"]}


def test_the_view_gives_the_servers_name_for_a_code(checked):
    assert (
        "metformin"
        in flags(checked("plan", "-", proposal=prescribing(drug("6809", "Metformin"))))[
            "code-name"
        ]["text"]
    )
    misnamed = checked("plan", "-", proposal=prescribing(drug("6851", "Metformin")))
    assert misnamed.exit_code == 1
    assert "methotrexate" in flags(misnamed)["code-display"]["text"]
    relabelled = prescribing(drug("6851", "Methotrexate") | {"text": "Metformin"})
    flag = flags(checked("plan", "-", proposal=relabelled))["code-name-differs"]
    assert flag["severity"] == "warning"
    assert "“methotrexate”, but the author calls it “Metformin”" in flag["text"]
    assert checked("submit", "-", proposal=prescribing(drug("1", "Unknown"))).exit_code == 1


@pytest.mark.parametrize(
    ("code", "text", "coded"),
    [
        ("197884", "Lisinopril 10 mg tablet", " [coded as lisinopril 40 MG Oral Tablet]"),
        ("86009", "Insulin glargine", " [coded as insulin lispro]"),
        ("197884", "Lisinopril 40 mg", ""),
    ],
)
def test_the_line_says_when_a_code_is_for_another_strength_or_kind(checked, code, text, coded):
    concept = {"coding": [{"system": RXNORM, "code": code}], "text": text}
    result = checked("plan", "-", proposal=prescribing(concept))
    assert ("code-name-differs" in flags(result)) == bool(coded)
    assert json.loads(result.stdout)["entries"][0]["summary"].endswith(f"once a day{coded}")


def test_codes_are_checked_again_at_approval(checked):
    submitted = checked("submit", "-", proposal=prescribing(drug("6809", "Metformin")))
    task = json.loads(submitted.stdout)["task"]
    shown = checked("show", task)
    assert "code-name" in flags(shown)
    del checked.codes.names["6809"]
    view = json.loads(shown.stdout)["view"]
    assert checked("approve", task, "--reviewer", "Practitioner/doc", "--view", view).exit_code == 1
    assert checked.store.search("MedicationRequest?status=active") == []


def test_without_a_server_the_names_are_said_to_be_the_authors():
    (note,) = (
        i
        for i in plan(prescribing(drug("6851", "Metformin")), chart()).issues
        if "rxnorm" in i.message
    )
    assert "the author's" in note.message


def test_a_plan_never_passes_over_the_policys_server():
    with pytest.raises(CannotRun, match="RemoteTerminology"):
        planned(post(lab()), policy="terminology: https://tx.clinic.test/r4")
