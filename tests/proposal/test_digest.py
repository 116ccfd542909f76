import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.jsonio import Number, clone, dumps, loads, same
from fhir_proposals.proposal.digest import canonical_form, digest
from tests.conftest import ROOT

VECTORS = json.loads((ROOT / "ig/digest-vectors.json").read_bytes())["vectors"]

scalars = st.booleans() | st.text() | st.sampled_from([1, Number("1.0"), Number("1.00"), "1"])
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_the_published_vectors_hold(vector):
    bundle = loads(vector["input"])
    assert canonical_form(bundle) == vector["canonical"].encode()
    assert digest(bundle) == vector["digest"]


@given(values, values)
def test_two_proposals_share_a_digest_only_if_their_entries_are_the_same(a, b):
    assert (digest({"entry": a}) == digest({"entry": b})) == same(a, b)


@given(values)
def test_storing_and_reading_back_keeps_the_digest(entries):
    draft = {"resourceType": "Bundle", "entry": entries}
    stored = {"meta": {"versionId": "3", "source": "#a"}, "id": "1", **draft}
    assert digest(loads(dumps(stored, indent=4, sort_keys=True))) == digest(draft)


def test_taking_a_digest_leaves_the_proposal_as_it_was():
    stored = {"resourceType": "Bundle", "id": "1", "meta": {"versionId": "3"}}
    before = clone(stored)
    digest(stored)
    assert stored == before
