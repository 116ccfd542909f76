"""The edges of the invariants have the same verdict in HL7's validator as in ours."""

import pytest

from fhir_proposals.proposal.examples import read_examples
from tests.guide.test_invariants import EDGES, GUIDE, edited

EXAMPLES = read_examples(GUIDE)
PROFILES = {example.path: example.profile for example in GUIDE.examples}


@pytest.mark.parametrize(("path", "pointer", "value", "rule"), EDGES)
def test_hl7s_validator_names_the_same_invariant(hl7, package, path, pointer, value, rule):
    resource = edited(EXAMPLES, path, pointer, value)
    judged = hl7.validate(resource, [GUIDE.url(PROFILES[path])], [package])
    named = {message.invariant for message in judged.messages} & set(GUIDE.rules)
    assert named == ({rule} if rule else set())
