from hypothesis import given, settings
from hypothesis import strategies as st

from fhir_proposals.fhir.alignment import align, longest_rise
from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.patch import diff
from fhir_proposals.proposal.changes import compare
from tests.proposal.clinic import dosage, order, patient

ITEMS = st.lists(st.dictionaries(st.sampled_from("ab"), st.integers(0, 2)), max_size=7)


def told(before, after):
    return [(change.kind, change.location) for change in compare(before, after, core())]


@settings(max_examples=150)
@given(ITEMS, ITEMS)
def test_an_aligned_item_is_edited_or_moved_and_never_both(before, after):
    pairs = align(before, after)
    assert len(set(pairs.values())) == len(pairs)
    assert bool(pairs) == bool(before and after)
    steady = longest_rise(list(pairs.values()))
    assert all(before[was] == after[now] for was, now in pairs.items() if now not in steady)


def test_doses_that_swap_their_amounts_are_the_same_items_in_the_diff_and_in_the_patch():
    def insulin(*amounts):
        times = zip(amounts, ("MORN", "HS"), strict=True)
        return order(
            dosageInstruction=[
                {**dosage(n), "text": f"{n} mg", "timing": {"repeat": {"when": [when]}}}
                for n, when in times
            ]
        )

    before, after = insulin(10, 30), insulin(30, 10)
    assert [kind for kind, _ in told(before, after)] == ["change"] * 4
    assert [op["part"][0]["valueCode"] for op in diff(before, after)["parameter"]] == [
        "replace"
    ] * 4


def test_an_inserted_item_does_not_make_its_neighbours_look_changed():
    notes = [{"text": text} for text in "abc"]
    assert told(order(note=notes[1:]), order(note=notes)) == [("add", "note[0].text")]


def test_an_edited_item_is_paired_with_its_likeness():
    after = order(dosageInstruction=[{"text": "As needed"}, dosage(20)])
    assert told(order(), after) == [
        ("add", "dosageInstruction[0].text"),
        ("change", "dosageInstruction[1].doseAndRate[0].doseQuantity"),
    ]


def test_a_move_is_one_change_that_affects_all_that_moved():
    points = [{"system": "phone", "value": "1"}, {"system": "sms", "value": "2"}]
    (change,) = compare(patient(telecom=points), patient(telecom=points[::-1]), core())
    assert (change.kind, change.leaves()) == ("move", [("telecom", "system"), ("telecom", "value")])


def test_a_primitives_extension_is_under_the_primitives_path():
    (change,) = compare(patient(), patient(_birthDate={"id": "x"}), core())
    assert change.path == "Patient.birthDate.id"


def test_a_long_list_is_compared_completely():
    notes = [{"text": str(number)} for number in range(1200)]
    changes = compare(
        order(note=notes), order(note=[{"text": f"{n}!"} for n in range(1200)]), core()
    )
    assert len(changes) == 1200
