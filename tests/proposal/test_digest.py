import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.jsonio import Number, clone, dumps, loads, same
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.digest import (
    canonical_form,
    derived_identifier,
    digest,
    has_digest,
    plan_canonical_form,
    plan_digest,
)
from fhir_proposals.proposal.metadata import is_same_submission
from tests.conftest import EXAMPLES, ROOT

PUBLISHED = json.loads((ROOT / "ig/digest-vectors.json").read_bytes())
VECTORS = PUBLISHED["vectors"]

scalars = st.booleans() | st.text() | st.sampled_from([1, Number("1.0"), Number("1.00"), "1"])
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_the_published_vectors_hold(vector):
    bundle = loads(vector["input"])
    prefix = vector["digest"][:-64]
    assert canonical_form(bundle, prefix) == vector["canonical"].encode()
    assert digest(bundle, prefix) == vector["digest"]
    assert has_digest(bundle, vector["digest"])


@pytest.mark.parametrize("vector", PUBLISHED["plans"], ids=lambda vector: vector["name"])
def test_the_published_plan_vectors_hold(vector):
    assert plan_canonical_form(loads(vector["input"])) == vector["canonical"].encode()
    assert plan_digest(loads(vector["input"])) == vector["digest"]


def test_a_label_changes_only_the_digest_of_version_0_1():
    plain = {"resourceType": "Bundle", "type": "transaction"}
    labelled = {**plain, "meta": {"security": [{"code": "R"}], "tag": [{"code": "t"}]}}
    assert has_digest(labelled, digest(plain))
    assert not has_digest(labelled, digest(plain, "sha256:"))
    assert derived_identifier(labelled) == digest(labelled, "sha256:")[-64:]


@pytest.mark.parametrize("prefix", ["", "md5:", "plan-sha256:", "sha256-v3:"])
def test_a_digest_under_an_unknown_prefix_is_never_a_match(prefix):
    bundle = {"resourceType": "Bundle"}
    assert not has_digest(bundle, prefix + digest(bundle)[-64:])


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


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Lisinopril: dose", "In another host's words, dose", True),
        ("Device/visit-agent", "Practitioner/someone", True),
        ("Blood pressure is 152", "Blood pressure is 172", False),
        ('"valueDecimal":20', '"valueDecimal":200', False),
    ],
)
def test_a_resent_proposal_is_the_same_whichever_host_summarised_it(old, new, is_same):
    text = dumps(loads((EXAMPLES / "proposals/dose-titration.json").read_bytes()))
    assert old in text
    assert is_same_submission(loads(text), loads(text.replace(old, new)), bundled()) is is_same
