import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.references import (
    ID,
    Reference,
    parse_reference,
    parse_relative,
    references_in,
    repointed,
    split_version,
)
from fhir_proposals.fhir.versions import etag, is_partial, pinned_version

ids = st.from_regex(ID, fullmatch=True)


@given(
    st.sampled_from(["Patient", "MedicationRequest"]),
    ids,
    st.just("") | ids,
    st.sampled_from(["", "https://example.org/fhir/", "http://localhost:8080/Tenant/R4/"]),
)
def test_a_reference_is_parsed_as_it_was_written(resource_type, id, version, base):
    reference = Reference(resource_type, id, version, base)
    assert parse_reference(str(reference)) == reference
    assert split_version(str(reference)) == (f"{base}{resource_type}/{id}", version)


@pytest.mark.parametrize(
    "text", ["", "#a", "urn:uuid:1", "Patient", "Patient/1\n", "Task?focus=x/Patient/1", "a/1"]
)
def test_what_names_no_one_resource_is_not_parsed(text):
    assert parse_reference(text) is None


@pytest.mark.parametrize(
    "text", ["Patient/..", "Patient/1/_history/.", "/Patient/1", "https://example.org/Patient/1"]
)
def test_a_relative_reference_stays_below_the_base(text):
    assert parse_reference(text)
    assert parse_relative(text) is None


def test_urls_that_are_only_named_reference_are_passed_over():
    record = {
        "resourceType": "DetectedIssue",
        "reference": "Patient/1",
        "patient": {"reference": "Patient/1"},
        "education": [{"reference": "Patient/2"}],
        "extension": [{"valueExpression": {"language": "text/cql", "reference": "Patient/3"}}],
    }
    assert references_in(record) == ["Patient/1"]
    moved = repointed(record, {"Patient/1": "Patient/9"})
    assert moved == {**record, "patient": {"reference": "Patient/9"}}
    assert record["patient"] == {"reference": "Patient/1"}


@given(ids)
def test_a_pin_gives_its_version_back(version):
    assert pinned_version({"request": {"ifMatch": etag(version)}}) == version


@pytest.mark.parametrize("place", ["tag", "security"])
def test_a_record_is_partial_by_its_tags_or_its_labels(place):
    assert is_partial({"meta": {place: [{"code": "ABSTRED"}]}})
    assert not is_partial({"meta": {place: [{"code": "R"}, {"code": ["MASKED"]}]}})
