"""The samples in the article that first described the pattern, read from where it is kept."""

import re

import pytest

from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.validation import validate

GUIDE = bundled()


@pytest.fixture
def samples(cases):
    article = (cases.parent / "background/change-proposals.txt").read_text(encoding="utf-8")
    ours = article.replace("https://example.org/fhir", GUIDE.canonical)
    return [loads(block) for block in re.findall(r"(?ms)^\{$.*?^\}$", ours)]


def correct_the_reference_target(proposal):
    appointment = proposal["entry"][2]["resource"]
    appointment["basedOn"] = appointment.pop("reasonReference")


def correct_the_path(proposal):
    path = proposal["entry"][0]["resource"]["parameter"][0]["part"][1]
    path["valueString"] = path["valueString"].replace("doseQuantity", "dose.ofType(Quantity)")


def correct_the_relative_references(proposal):
    for index, entry in enumerate(proposal["entry"]):
        entry.setdefault("fullUrl", f"urn:uuid:00000000-0000-4000-8000-00000000000{index}")
    evidence = proposal["meta"]["extension"][1]
    evidence["valueUri"] = evidence.pop("valueReference")["reference"]


FAULTS = {
    correct_the_reference_target: ["reference-type"],
    correct_the_path: ["cp-patch-path"],
    correct_the_relative_references: ["cp-fullurl"] * 3 + ["cp-pointer"],
}


def errors(resource):
    return sorted(issue.rule for issue in validate(resource).issues if issue.is_error)


def test_the_sample_proposal_is_refused_for_exactly_its_three_faults(samples):
    assert errors(samples[0]) == sorted(rule for rules in FAULTS.values() for rule in rules)


@pytest.mark.parametrize("left", FAULTS)
def test_each_fault_is_enough_to_refuse_it(samples, left):
    for correct in FAULTS.keys() - {left}:
        correct(samples[0])
    assert errors(samples[0]) == FAULTS[left]


def test_the_corrected_proposal_and_its_task_are_valid_here_and_in_hl7s_validator(
    samples, hl7, package
):
    proposal, task = samples
    for correct in FAULTS:
        correct(proposal)
    for resource, profile in (
        (proposal, "ChangeProposalBundle"),
        (task, "ChangeProposalReviewTask"),
    ):
        verdict = validate(resource)
        assert verdict.valid
        assert GUIDE.url(profile) in verdict.profiles
        assert list(hl7.validate(resource, [GUIDE.url(profile)], [package]).errors) == []
