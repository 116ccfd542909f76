"""The index of R4's definitions, and the listing of value sets."""

import pytest

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.definitions.index import Index, write_index
from fhir_proposals.fhir.definitions.value_sets import ANY_SYSTEM, membership

GENDER = "http://hl7.org/fhir/administrative-gender"
GENDERS = "http://hl7.org/fhir/ValueSet/administrative-gender"
LOINC = "http://loinc.org"
ALL = {"male", "female", "other", "unknown"}


def test_an_index_gives_back_what_was_written(tmp_path):
    members = {
        f"key-é{number}": {"text": "a\tb\n" * 2000, "number": number} for number in range(40)
    }
    write_index(tmp_path / "index", {"some": members, "none": {}})
    index = Index(tmp_path / "index")
    assert {key: index.get("some", key) for key in index.keys("some")} == members
    assert [index.get(*place) for place in [("some", "\ud800"), ("none", "a"), ("x", "a")]] == [
        None
    ] * 3


def test_a_type_knows_its_keys_and_its_lineage():
    assert core().type("Observation").keys["valueQuantity"][1] == "Quantity"
    assert core().type("Questionnaire.item").children["item"].types == ("Questionnaire.item",)
    assert core().type("code").lineage == ("code", "string", "Element")
    assert len(core().resource_types) == 146


def test_a_code_system_has_its_codes_from_r4_and_from_later():
    codes = core().code_system("http://terminology.hl7.org/CodeSystem/condition-category")[
        "concept"
    ]
    assert {"problem-list-item", "diagnostic-report-impression"} <= {c["code"] for c in codes}


def test_a_loaded_version_is_found_by_its_number_and_the_last_is_the_default():
    one, two = ({"resourceType": "CodeSystem", "url": GENDER, "version": v} for v in "12")
    definitions = core().extended([one, two])
    assert definitions.code_system(GENDER + "|1") is one
    assert definitions.code_system(GENDER) is definitions.defined_at(GENDER) is two


def listing(system, *codes):
    return {"system": system, "concept": [{"code": code} for code in codes]}


@pytest.mark.parametrize(
    ("include", "exclude", "codes", "open_systems"),
    [
        ([{"valueSet": [GENDERS]}], [], {GENDER: ALL}, set()),
        ([{"system": GENDER}], [listing(GENDER, "male")], {GENDER: ALL - {"male"}}, set()),
        ([{"system": GENDER}, {"system": LOINC}], [], {GENDER: ALL}, {LOINC}),
        ([listing(LOINC, "1-8")], [{"system": LOINC, "filter": [{"op": "="}]}], {}, {LOINC}),
        ([{"valueSet": [GENDERS], **listing(GENDER, "male")}], [], {GENDER: {"male"}}, set()),
        ([{"valueSet": [GENDERS], "system": LOINC}], [], {}, set()),
        ([{"valueSet": ["urn:other"], "system": GENDER}], [], {}, {GENDER}),
        ([{"valueSet": ["urn:other"]}], [], {}, {ANY_SYSTEM}),
    ],
)
def test_a_value_set_is_listed_as_far_as_it_can_be(include, exclude, codes, open_systems):
    value_set = {"compose": {"include": include, "exclude": exclude}}
    assert membership(value_set, core()) == (codes, open_systems)


@pytest.mark.parametrize(("total", "open_systems"), [(1, set()), (2, {LOINC})])
def test_an_expansion_closes_a_value_set_only_if_it_is_whole(total, open_systems):
    expansion = {"total": total, "contains": [{"system": LOINC, "code": "1-8"}]}
    value_set = {"compose": {"include": [{"system": LOINC}]}, "expansion": expansion}
    assert membership(value_set, core()) == ({LOINC: {"1-8"}}, open_systems)


def test_a_value_set_that_includes_itself_is_not_listed():
    looped = {
        "resourceType": "ValueSet",
        "url": "urn:a",
        "compose": {"include": [{"valueSet": ["urn:a"]}]},
    }
    assert core().extended([looped]).codes("urn:a") is None


def test_listing_one_system_of_a_value_set_gives_what_the_whole_listing_has_of_it():
    for url in sorted(core().urls("ValueSet"))[::60]:
        whole = core().membership(url)
        for system, codes in whole.codes.items():
            assert core().membership(url, system).codes[system] == codes, url
