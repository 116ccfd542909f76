"""US Core's examples and Synthea's patients, judged under US Core by us and by HL7's validator."""

import io
import json
import tarfile

import pytest

from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.proposal.validation import Checker
from tests.interop.harness import installed

# HL7's validator refuses these for want of a package: the extensions that we have built in, and
# the value sets of VSAC, which neither is given and of which we say that they went unchecked.
NOT_GIVEN = (
    "http://hl7.org/fhir/StructureDefinition/targetElement",
    "definition for the value Set 'http://cts.nlm.nih.gov/fhir/ValueSet/",
    '"this.valueset" is null',  # How it fails on a bare code under such a value set.
)
SYNTHEA = "http://synthetichealth.github.io/synthea/"


def members(archive, wanted):
    with tarfile.open(archive) as opened:
        for member in opened:
            if member.isfile() and wanted(member.name):
                yield member, opened.extractfile(member).read()


@pytest.fixture(scope="module")
def us_core(cases, tmp_path_factory):
    """The package without its dependencies, which HL7's validator would try to download."""
    path = tmp_path_factory.mktemp("us-core") / "package.tgz"
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        original = cases / "real/us-core-6.1.0.tgz"
        for member, data in members(original, lambda name: name.count("/") == 1):
            if member.name == "package/package.json":
                data = json.dumps(json.loads(data) | {"dependencies": {}}).encode()
                member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path


@pytest.fixture(scope="module")
def disputes(hl7, us_core):
    """Gives the named resources on which the verdicts differ, and how many both reject."""
    checker = Checker(definitions=[us_core])
    packages = [us_core, installed.current_terminology()]

    def compare(resources):
        differing, rejected = {}, 0
        for name, data in resources:
            ours = [i for i in checker.check_text(data, profiles=["core"]).issues if i.is_error]
            errors = hl7.validate(data, igs=packages, example_urls=True).errors
            theirs = [e.text for e in errors if not any(gap in e.text for gap in NOT_GIVEN)]
            rejected += bool(ours and theirs)
            # Synthea's own extensions have no definitions. They must hide no other difference.
            if {SYNTHEA in i.message for i in ours} != {SYNTHEA in text for text in theirs}:
                differing[name] = (ours, theirs)
        print(f"{len(resources) - len(differing)} of {len(resources)} agree; {rejected} rejected.")
        return differing, rejected

    return compare


def outline(value, path=""):
    """The elements that a resource has, and the profiles, extensions and systems that it names."""
    if isinstance(value, dict):
        return {each for key, item in value.items() for each in outline(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {each for item in value for each in outline(item, path)}
    names = path.endswith((".resourceType", ".profile", "extension.url", "coding.system", "status"))
    return {(path, value if names else None)}


def test_us_cores_examples_get_the_same_verdicts(cases, disputes):
    found = members(cases / "real/us-core-6.1.0.tgz", lambda name: "/example/" in name)
    examples = [(member.name, data) for member, data in found if "/." not in member.name]
    assert len(examples) > 180
    assert disputes(examples) == ({}, 3)


def test_one_of_each_outline_in_syntheas_export_gets_the_same_verdict(cases, disputes):
    by_outline = {}
    for member, data in members(cases / "real/synthea-bulk.tgz", lambda name: ".000." in name):
        for number, line in enumerate(data.splitlines(), 1):
            by_outline.setdefault(
                frozenset(outline(loads(line))), (f"{member.name}:{number}", line)
            )
    differing, rejected = disputes(list(by_outline.values()))
    assert differing == {}
    assert 0 < rejected < len(by_outline) / 2


def test_syntheas_transaction_gets_the_same_verdict(cases, disputes):
    path = cases / "real/synthea-transaction.json"
    assert disputes([(path.name, path.read_bytes())])[0] == {}
