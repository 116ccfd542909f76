"""HL7's FHIRPath Patch cases, the reported faults of other engines, and R4's examples."""

import random
import re
from itertools import pairwise

import pytest

from fhir_proposals.fhir.jsonio import dumps, loads, same
from fhir_proposals.fhir.patch import PatchError, apply_patch, check_patch
from fhir_proposals.fhir.xmlio import from_xml
from tests.fhir.patch.support import assert_round_trip, changed


@pytest.fixture(scope="module")
def hl7_cases(cases):
    """Each resource is cut from the text, because a parser would rewrite its narrative."""
    text = (cases / "hl7" / "patch" / "r4.xml").read_text(encoding="utf-8")
    found = []
    for name, mode, body in re.findall(r'<case name="(.*?)" mode="(.*?)">(.*?)</case>', text, re.S):
        parts = re.findall(r"<(input|diff|output)>(.*?)</\1>", body, re.S)
        found.append({"name": name, "mode": mode, **{key: from_xml(xml) for key, xml in parts}})
    return found


def without_layout(resource):
    """One case indents the narrative in its patch differently from that in its output."""
    return loads(re.sub(r"(?:\\[nrt]| )+", " ", dumps(resource)).replace("&quot;", '\\"'))


def test_all_33_hl7_cases_pass(hl7_cases):
    assert len(hl7_cases) == 33
    for case in hl7_cases:
        assert check_patch("Patient", case["diff"]) == [], case["name"]
        if "output" in case:
            result = apply_patch(case["input"], case["diff"])
            assert without_layout(result) == without_layout(case["output"]), case["name"]
        else:
            with pytest.raises(PatchError, match="matches nothing"):
                apply_patch(case["input"], case["diff"])


def test_our_diff_is_never_longer_than_hl7s(hl7_cases):
    for case in hl7_cases:
        if "output" in case:
            ours = assert_round_trip(case["input"], case["output"]).get("parameter", [])
            assert len(ours) <= len(case["diff"].get("parameter", [])), case["name"]


def test_the_reported_faults_of_other_engines_are_not_ours(cases):
    reports = [loads(path.read_bytes()) for path in sorted((cases / "reports").glob("*.json"))]
    reports = [report for report in reports if report["kind"] == "patch"]
    assert len(reports) >= 7
    for report in reports:
        if report["expect"] == "error":
            with pytest.raises(PatchError):
                apply_patch(report["input"], report["patch"])
        else:
            result = apply_patch(report["input"], report["patch"])
            assert same(result, report["expect"]), report["about"]


@pytest.fixture(scope="module")
def examples(official_examples):
    """The examples of under 40 kB, with at most 40 of each type."""
    by_type = {}
    for path in sorted(official_examples.glob("[A-Z]*.json")):
        if path.stat().st_size < 40_000:
            by_type.setdefault(path.name.partition("-")[0], []).append(path)
    return {name: [loads(p.read_bytes()) for p in paths[:40]] for name, paths in by_type.items()}


def test_a_diff_turns_each_example_into_the_next_of_its_type(examples):
    pairs = [pair for resources in examples.values() for pair in pairwise(resources)]
    assert len(pairs) > 700
    for before, after in pairs:
        assert_round_trip(before, after)


def test_a_diff_undoes_and_redoes_random_edits_of_each_example(examples):
    seeded = random.Random(5)
    for resources in examples.values():
        for resource in resources:
            edited = changed(resource, seeded, seeded.randint(1, 8))
            assert_round_trip(resource, edited)
            assert_round_trip(edited, resource)
