import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.jsonio import Number, clone
from fhir_proposals.fhir.patch import PatchError, apply_patch, diff, read_operations
from tests.fhir.fhirpath.support import ABSENT, MALFORMED, PATIENT, WITH_SIBLINGS
from tests.fhir.patch.support import assert_round_trip, changed

PHONE, EMAIL = PATIENT["telecom"]


def steps(before, after):
    operations = read_operations(assert_round_trip(before, after))
    return [f"{each.type} {each.path.removeprefix('Patient.')}" for each in operations]


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({}, []),
        ({"gender": "other"}, ["replace gender"]),
        (
            {"telecom": [PHONE, {**EMAIL, "value": "b@clinic.test"}]},
            ["replace telecom.where(system = 'email').value"],
        ),
        ({"telecom": [EMAIL]}, ["delete telecom.where(system = 'phone')"]),
        ({"telecom": [EMAIL, PHONE]}, ["move telecom"]),
        ({"telecom": [PHONE, {"value": "1"}, EMAIL]}, ["insert telecom"]),
        ({"telecom": [PHONE, EMAIL, PHONE]}, ["add Patient"]),
        ({"telecom": [PHONE, {"value": "1"}]}, ["replace telecom.where(system = 'email')"]),
        (
            {"name": [{**PATIENT["name"][0], "given": ["Ada"]}, PATIENT["name"][1]]},
            ["delete name.where(use = 'official').given.where($this = 'Bea')"],
        ),
        (
            {"contained": [{**PATIENT["contained"][0], "name": "B"}]},
            ["replace contained.where(id = 'org').name"],
        ),
        ({"_birthDate": ABSENT}, ["add birthDate"]),
        ({"managingOrganization": {"display": "B"}}, ["replace managingOrganization"]),
    ],
)
def test_a_diff_is_short_and_selects_by_what_identifies_an_item(members, expected):
    assert steps(PATIENT, {**PATIENT, **members}) == expected


def test_a_change_of_precision_is_a_change():
    after = clone(PATIENT)
    after["extension"][0]["valueQuantity"]["value"] = Number("70.5")
    assert steps(PATIENT, after) == [
        "replace extension.where(url = 'https://clinic.test/weight').value.ofType(Quantity).value"
    ]


def test_an_index_is_used_when_no_predicate_is_unambiguous():
    before = {**PATIENT, "telecom": [PHONE, PHONE]}
    assert steps(before, {**before, "telecom": [PHONE, {**PHONE, "rank": 9}]}) == [
        "replace telecom[1].rank"
    ]


@given(st.text(min_size=1, max_size=20))
def test_text_from_the_chart_stays_text_in_a_predicate(text):
    before = {"resourceType": "Patient", "identifier": [{"value": text}, {"id": "kept"}]}
    (step,) = steps(before, {**before, "identifier": [{"id": "kept"}]})
    assert step.startswith("delete identifier.where(value = '")


@given(st.permutations("abcdefg"))
def test_a_reordering_takes_the_fewest_moves(order):
    def longest_sorted(rest, last=""):
        options = (1 + longest_sorted(rest[i + 1 :], x) for i, x in enumerate(rest) if x > last)
        return max(options, default=0)

    before, after = ({**PATIENT, "name": [{"given": list(g)}]} for g in (order, "abcdefg"))
    if order != sorted(order):
        assert len(steps(before, after)) == 7 - longest_sorted(order)


def test_applying_a_diff_gives_the_second_version():
    seeded = random.Random(7)
    for base in (PATIENT, WITH_SIBLINGS):
        for _ in range(100):
            assert_round_trip(*(changed(base, seeded, seeded.randint(0, 10)) for _ in "ab"))


@pytest.mark.parametrize(
    "after",
    [
        {**PATIENT, "resourceType": "Person"},
        {**PATIENT, "colour": "red"},
        {**PATIENT, "multipleBirthBoolean": True},
        {**PATIENT, "name": [{**PATIENT["name"][0], "given": ["Ada", None]}]},
        {**PATIENT, "contact": [{"gender": "male", "nickname": "a"}]},
        {**PATIENT, "contained": [{"resourceType": "Nothing", "id": "org"}]},
        *MALFORMED[:-1],
    ],
)
def test_a_difference_that_no_patch_can_say_is_refused_and_never_dropped(after):
    with pytest.raises(PatchError):
        diff(PATIENT, after)


@pytest.mark.parametrize(
    "rearranged",
    [
        lambda items: items[::-1],
        lambda items: items[:400:-1],
        lambda items: [each for item in items for each in (item + 0.5, item)],
    ],
)
def test_a_long_list_that_is_wholly_rearranged_gives_a_patch_that_applies(rearranged):
    def names(numbers):
        return {"resourceType": "Patient", "name": [{"family": f"N{n}"} for n in numbers]}

    before, after = names(range(900)), names(rearranged(list(range(900))))
    assert apply_patch(before, diff(before, after)) == after
