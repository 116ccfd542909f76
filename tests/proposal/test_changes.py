from hypothesis import given, settings
from hypothesis import strategies as st

from fhir_proposals.proposal.alignment import align
from fhir_proposals.proposal.changes import compare
from tests.proposal.clinic import dosage, order, patient

ITEMS = st.lists(st.dictionaries(st.sampled_from("ab"), st.integers(0, 2)), max_size=7)


def told(before, after):
    return [(change.kind, change.location) for change in compare(before, after)]


@settings(max_examples=150)
@given(ITEMS, ITEMS)
def test_an_alignment_says_enough_to_rebuild_the_new_list(before, after):
    pairs = align(before, after)
    placed = {
        pair.new: before[pair.old] if pair.moved else after[pair.new]
        for pair in pairs
        if pair.new is not None
    }
    mentioned = [pair.old for pair in pairs if pair.old is not None]
    untouched = iter(item for index, item in enumerate(before) if index not in mentioned)
    assert [placed[i] if i in placed else next(untouched) for i in range(len(after))] == after
    assert list(untouched) == []
    assert len(mentioned) == len(set(mentioned))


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
    (change,) = compare(patient(telecom=points), patient(telecom=points[::-1]))
    assert (change.kind, change.leaves()) == ("move", [("telecom", "system"), ("telecom", "value")])


def test_a_primitives_extension_is_under_the_primitives_path():
    (change,) = compare(patient(), patient(_birthDate={"id": "x"}))
    assert change.path == "Patient.birthDate.id"


def test_a_long_list_is_compared_completely():
    notes = [{"text": str(number)} for number in range(1200)]
    changes = compare(order(note=notes), order(note=[{"text": f"{n}!"} for n in range(1200)]))
    assert len(changes) == 1200
