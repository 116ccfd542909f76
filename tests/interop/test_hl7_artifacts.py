"""HL7's validator judges the guide's conformance resources, and regenerates their snapshots."""

import re
import tarfile

import pytest

from fhir_proposals.guide import load
from tests.conftest import ROOT

ARTIFACTS = {f"{r['resourceType']}-{r['id']}": r for r in load().resources}
STRUCTURES = [name for name in ARTIFACTS if name.startswith("StructureDefinition-")]

# Documentation, and notes for other tools. Neither has a part in a verdict.
# fmt: off
NOT_COMPARED = {
    "short", "definition", "comment", "requirements", "description", "alias", "mapping", "example",
    "extension", "isSummary", "condition", "source", "xpath",
}
# fmt: on


@pytest.fixture(scope="module")
def judgements(hl7, package):
    """By name, on the very bytes that the package holds."""
    with tarfile.open(package) as archive:
        return {
            name: hl7.validate(archive.extractfile(f"package/{name}.json").read(), igs=[package])
            for name in ARTIFACTS
        }


@pytest.mark.parametrize("name", ARTIFACTS)
def test_the_artifact_has_no_error(name, judgements):
    assert list(map(str, judgements[name].errors)) == []


def test_the_agreement_page_gives_a_reason_for_each_warning_and_for_no_other(judgements):
    page = (ROOT / "site/manual/agreement.md").read_text(encoding="utf-8")
    section = page.partition("## Warnings on our artifacts")[2].partition("\n## ")[0]
    explained = set(re.findall(r"^\| `(.+?)` \|", section, re.MULTILINE))
    warnings = (warning for judgement in judgements.values() for warning in judgement.warnings)
    assert {warning.invariant or warning.id for warning in warnings} == explained


def comparable(element):
    """HL7's generator also spells out R4's version in URLs, and the base of a contentReference."""

    def plain(value):
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items() if key not in NOT_COMPARED}
        if isinstance(value, list):
            return list(map(plain, value))
        return value.removesuffix("|4.0.1") if isinstance(value, str) else value

    reference = element.get("contentReference", "").partition("#")[2]
    return plain(element) | {"contentReference": reference}


@pytest.mark.parametrize("name", STRUCTURES)
def test_hl7_makes_the_same_snapshot_from_the_differential(name, hl7, package):
    ours = ARTIFACTS[name]["snapshot"]["element"]
    theirs = hl7.snapshot(ARTIFACTS[name], [package])["snapshot"]["element"]
    assert list(map(comparable, ours)) == list(map(comparable, theirs))
