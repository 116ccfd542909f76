import shutil
from dataclasses import replace

import jsonschema
import pytest

from fhir_proposals.conformance import reference
from fhir_proposals.conformance.cases import KINDS, load_cases
from fhir_proposals.conformance.coverage import ATTESTED, coverage
from fhir_proposals.conformance.judging import judge
from fhir_proposals.conformance.running import Failed
from fhir_proposals.conformance.suite import suite_files
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.guide import bundled, load
from fhir_proposals.proposal.validation import validate
from tests.conftest import ROOT

GUIDE = bundled()
CASES = {case.id: case for case in load_cases(GUIDE)}


@pytest.fixture(scope="module")
def download():
    return suite_files(GUIDE)


@pytest.mark.parametrize("kind", KINDS)
def test_this_library_passes_the_published_files_which_fit_their_schema(download, kind):
    published = loads(download[f"cases/{kind}.json"])
    jsonschema.validate(published, loads(download["cases.schema.json"]))
    for case in published["cases"]:
        question = CASES[case["id"]]._replace(input=case["input"], expect=case["expect"])
        try:
            judge(question, reference.answer(kind, case["input"]))
        except Failed as failure:
            pytest.fail(f"{case['id']}: {failure.detail} {failure.diagnostic}")


def test_the_schema_refuses_a_case_of_the_wrong_shape(download):
    mislabelled = {**loads(download["cases/digest.json"]), "kind": "patch"}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(mislabelled, loads(download["cases.schema.json"]))


def test_case_ids_are_distinct_and_every_state_has_a_case():
    assert len(CASES) == len(load_cases(GUIDE))
    states = {case.expect["state"] for case in CASES.values() if case.kind == "lifecycle"}
    assert states == {*GUIDE.lifecycle.states, None}


def test_the_resources_of_the_patch_cases_are_valid_so_that_any_server_stores_them():
    for case in (each for each in CASES.values() if each.kind == "patch"):
        for resource in filter(None, (case.input["resource"], case.expect.get("resource"))):
            assert validate(resource).valid, case.id


@pytest.mark.parametrize("answer", [{}, {"valid": "yes", "task": [], "state": 1, "error": "yes"}])
def test_no_case_is_passed_by_an_answer_that_says_nothing(answer):
    for case in CASES.values():
        with pytest.raises(Failed):
            judge(case, answer)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("validation/cp-pin", '"cp-pin"', '"cp-url"', "did not name the rule cp-pin"),
        ("validation/cp-pin", "false", "true", "missed an error"),
        ("validation/cp-reason", "true", "false", "refused a valid"),
        ("patch/untouched-exact", "1.50", "1.5", "differs"),
        ("digest/1", "sha256-v2:", "", "differs"),
        ("task/dose-titration", "Patient/", "Patient/x", "wrong in: for"),
        ("task/dose-titration", "HTEST", "N", "wrong in: meta"),
        (
            "task/cp-reason",
            '"intent"',
            '"reasonCode":{"text":"x"},"intent"',
            "wrong in: reasonCode",
        ),
        ("lifecycle/rejected", '"next":[', '"next":["applied",', "may follow"),
    ],
)
def test_a_nearly_right_answer_fails_for_the_right_reason(name, old, new, words):
    case = CASES[name]
    right = dumps(reference.answer(case.kind, case.input))
    with pytest.raises(Failed, match=words):
        judge(case, loads(right.replace(old, new)))


def test_every_requirement_has_cases_a_live_check_or_a_reason_for_having_none():
    covered = coverage(GUIDE)
    assert covered.keys() == GUIDE.requirements.keys()
    assert "store/atomic" in covered["store-3"].checks
    assert "digest/1" in covered["version-1"].cases


def test_a_requirement_or_a_rule_with_nothing_behind_it_stops_the_build():
    requirements = {**GUIDE.requirements, "new-1": GUIDE.requirements["safety-1"]}
    with pytest.raises(Refused, match="covers the requirement new-1"):
        suite_files(replace(GUIDE, requirements=requirements))
    with pytest.raises(Refused, match="breaks the rule cp-new"):
        coverage(replace(GUIDE, rules={**GUIDE.rules, "cp-new": GUIDE.rules["cp-pin"]}))


def test_an_attestation_of_a_requirement_that_has_gone_stops_the_build(tmp_path):
    for folder in ("examples", "ig"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with (tmp_path / ATTESTED).open("a") as file:
        file.write("- {reason: Old., requirements: [gone-1]}\n")
    with pytest.raises(Refused, match="cites gone-1"):
        coverage(GUIDE, tmp_path)


@pytest.mark.slow
def test_under_another_canonical_only_the_digest_vectors_keep_the_old_one():
    files = suite_files(load(canonical="https://guide.test/ig"))
    kept = {name for name, data in files.items() if GUIDE.canonical.encode() in data}
    assert kept <= {"cases/digest.json"}
