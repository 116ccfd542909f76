"""HL7's validator loads our package as it is, and judges every example as we do."""

import re
import tarfile

import pytest

from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.fhir.xmlio import to_xml
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.proposal.validation import validate
from tests.interop.verdicts import ONLY_OURS, judge

GUIDE = bundled()
RESOURCES = read_examples(GUIDE)


def each(examples):
    return pytest.mark.parametrize("example", list(examples), ids=lambda example: example.path)


def broken_invariants(verdicts):
    """The guide's invariants that each names: ours, then HL7's."""
    invariants = {rule.id for rule in GUIDE.rules.values() if rule.expression}
    return (
        invariants & {issue.rule for issue in verdicts.ours},
        invariants & {message.invariant for message in verdicts.theirs.messages},
    )


@each(GUIDE.examples)
def test_both_give_the_verdict_and_name_the_rule_that_the_example_shows(example, hl7, package):
    verdicts = judge(RESOURCES[example.path], example.profile, hl7, package)

    rule = GUIDE.rules.get(example.breaks)
    if rule is None or rule.severity == "warning" or example.given:
        assert verdicts.outcome == "valid", str(verdicts)
    else:
        expected = "only ours" if rule.id in ONLY_OURS else "invalid"
        assert verdicts.outcome == expected, str(verdicts)

    ours, theirs = broken_invariants(verdicts)
    assert ours == theirs, str(verdicts)
    if rule and rule.expression:
        assert rule.id in theirs


@each(example for example in GUIDE.examples if not example.breaks)
def test_the_xml_that_we_publish_is_valid_too(example, hl7, package):
    xml = to_xml(RESOURCES[example.path]).encode()
    profiles = [GUIDE.url(example.profile)] if example.profile else []
    assert hl7.validate(xml, profiles, [package]).errors == []


@pytest.fixture(scope="module")
def us_core(cases, tmp_path_factory):
    """US Core's Provenance and what it names. The whole package needs others that are not here."""
    folder = tmp_path_factory.mktemp("us-core")
    names = "provenance.*|organization|practitioner(role)?|patient|relatedperson"
    wanted = rf"package/\w+-us-core-({names}).json"
    with tarfile.open(cases / "real/us-core-6.1.0.tgz") as archive:
        for name in filter(re.compile(wanted).fullmatch, archive.getnames()):
            (folder / name.partition("/")[2]).write_bytes(archive.extractfile(name).read())
    return folder


@pytest.mark.parametrize("acts_for", ["Organization/clinic", "Practitioner/dr-lindqvist"])
def test_the_us_core_example_conforms_if_its_agents_act_for_an_organization(
    hl7, package, us_core, acts_for
):
    profile = "http://hl7.org/fhir/us/core/StructureDefinition/us-core-provenance"
    text = dumps(RESOURCES["records/provenance-us-core.json"])
    provenance = loads(text.replace("Organization/clinic", acts_for))
    conforms = acts_for.startswith("Organization")
    assert validate(provenance, [profile], definitions=us_core).valid is conforms
    assert hl7.validate(provenance, [profile], [package, us_core]).valid is conforms
