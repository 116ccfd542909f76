"""Chart text: readable, isolated for direction, and still unable to hide a change."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fhir_proposals.fhir.text import printable
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.view import (
    build_view,
    render_html,
    render_json,
    render_text,
    with_summaries,
)
from fhir_proposals.proposal.view.word_diff import word_diff
from fhir_proposals.proposal.view.wrapping import columns
from tests.proposal.clinic import chart, dosage, drug, lab, order, patient, planned, post, titrate
from tests.proposal.view.support import edited, view_of_edit
from tests.proposal.visibility import page_text

ARABIC, HEBREW = "تحليل الدم", "אקמול"
PERSIAN = "می\u200cخورد"
FILLER = "Seen in the clinic today with her daughter, and feels well. "


def noted(text):
    return order(note=[{"text": text}])


def view_of_note(text):
    return build_view(planned(post(lab(note=[{"text": text}]))))


@pytest.mark.parametrize(
    "text",
    [
        "10\u00a0mg",
        "10\u202fmg",
        "山田\u3000花子",
        "葛\U000e0100城",
        PERSIAN,
        "क्\u200dष",
        "Blut\u00addruck",
        "\u26a0\ufe0f Falls",
        "Stop.  Then start.",
        f"{HEBREW}\u200f",
    ],
)
def test_ordinary_text_is_shown_as_it_is(text):
    view = view_of_note(text)
    assert text in render_text(view)
    assert text in render_html(view)


@pytest.mark.parametrize(
    "text",
    [
        "1\u200c0",
        "a\u200bb",
        "\u0661\u200c\u0660",
        "ب\u200c\u200c",
        "a\ufe0f",
        "1\u200f0",
        "\u2068a\u2069",
    ],
)
def test_the_same_characters_are_spelt_out_where_writing_has_no_use_for_them(text):
    assert "<U+" in render_text(view_of_note(text))


def test_line_breaks_stay_lines_inside_their_quotation():
    view = view_of_note("Plan:\r\n  1. Rest\nReview        Ready")
    assert re.search(r"“Plan:\n +│   1\. Rest\n +│ Review", render_text(view))
    assert "“Plan:\n  1. Rest\nReview" in render_html(view)


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("10 mg", "10\u00a0mg", "<U+00A0>"),
        (PERSIAN, PERSIAN.replace("\u200c", ""), "<U+200C>"),
        ("a\nb", "a\r\nb", "\\r\\n"),
        ("a", "a ", "a␣"),
        ("caf\u00e9", "cafe\u0301", "<U+0301>"),
        (f"{FILLER * 3}10 mg", f"{FILLER * 3}10\u3000mg", "<U+3000>"),
    ],
)
def test_a_change_only_in_invisible_characters_shows(before, after, shown):
    view = view_of_edit(noted(before), noted(after))
    assert "invisible characters" in view.entries[0].line
    for text in (render_text(view, width=400), page_text(render_html(view))):
        assert shown in text
        assert "only spacing or invisible characters differ" in text


def test_a_change_that_words_would_not_show_is_shown_as_written():
    after = dosage(10)
    after["timing"]["repeat"]["period"] = 1.0
    (row,) = edited(order(), order(dosageInstruction=[after])).rows
    assert "1.0" in row.after


def test_long_text_gets_a_word_diff_in_every_format():
    view = view_of_edit(*(noted(f"{FILLER * 2}Take {n} mg. {FILLER}") for n in ("2.5", "25")))
    assert "Take [-2.5-]{+25+} mg." in render_text(view, width=400)
    assert all(part in render_html(view) for part in ("<del>2.5</del>", "<ins>25</ins>"))
    words = render_json(view)["entries"][0]["changes"][0]["words"]
    assert [w["text"] for w in words if w["kind"] != "keep"] == ["2.5", "25"]


def test_text_cannot_imitate_the_marks_of_a_word_diff():
    view = view_of_edit(*(noted(f"{FILLER * 2}[-Do not-] give {n}") for n in (1, 2)))
    assert "[-Do not-]" not in render_text(view, width=400).partition("Note › text")[2]  # noqa: RUF001


def test_a_word_diff_keeps_lines_apart_and_splits_japanese():
    def changed(before, after):
        return [passage.text for passage in word_diff(before, after) if passage.kind != "keep"]

    rest = "\n\n# Medications\nNo active medications."
    assert changed(f"No known allergies.{rest}", f"Penicillin.{rest} ") == [
        "No known allergies.",
        "Penicillin.",
        " ",
    ]
    assert changed("毎朝一錠を服用", "毎朝二錠を服用") == ["一", "二"]


@settings(max_examples=100, derandomize=True)
@given(*[st.text("ab \n山", max_size=30)] * 2)
def test_both_texts_can_be_read_from_their_word_diff(before, after):
    passages = word_diff(before, after)
    assert "".join(text for kind, text in passages if kind != "add") == before
    assert "".join(text for kind, text in passages if kind != "remove") == after


def test_a_concepts_text_is_not_repeated_as_a_second_row():
    concept = drug("1", "x") | {
        "coding": [drug("1", "potassium")["coding"][0]],
        "text": "potassium",
    }
    view = build_view(planned(post(lab(code=concept))))
    assert "“potassium” (RxNorm 1) · same text" in render_text(view)
    assert (
        render_text(view).count("“potassium”")
        == page_text(render_html(view)).count("“potassium”")
        == 1
    )
    changes = render_json(view)["entries"][0]["changes"]
    assert [change["location"] for change in changes if change["repeats"]] == ["code.text"]


def right_to_left_view():
    """A date after an Arabic title, a dose after a Hebrew drug, and a long Persian note."""
    name = {"text": HEBREW}
    records = [patient(name=[{"text": "ليلى حداد"}]), order(medicationCodeableConcept=name)]
    added = {"resourceType": "MedicationRequest", "status": "active", "intent": "order"}
    added |= {"subject": lab()["subject"], "medicationCodeableConcept": {"text": "נורופן"}}
    test = lab(
        code={"text": ARABIC},
        occurrenceDateTime="2026-11-09",
        note=[{"text": f"{PERSIAN} 5 mg " * 20}],
    )
    entries = post(test), post(added | {"dosageInstruction": [dosage(400)]}), titrate()
    return build_view(planned(*entries, records=records))


def test_each_string_is_isolated_on_every_line_of_the_terminal():
    text = render_text(right_to_left_view(), width=60)
    assert f"\u2068{ARABIC}\u2069, 2026-11-09" in text
    for line in text.splitlines():
        assert not re.search(
            "[\u0590-\u06ff\u2066-\u2069]", re.sub("[\u2066-\u2068].*?\u2069", "", line)
        )


def test_a_stored_line_is_isolated_when_it_is_printed_and_cannot_leave_an_isolate_open():
    line = right_to_left_view().summary
    assert printable(line) == line
    assert printable(f"{ARABIC}, 2026-11-09") == f"\u2068{ARABIC}\u2069, 2026-11-09"
    assert printable("a\u2067b\u202e") == "a<U+2067>b<U+202E>"


@pytest.mark.parametrize("text", ["毎朝一錠を服用してください。" * 20, "x\u00a0" * 200])
def test_text_without_spaces_is_wrapped_to_the_width_of_the_terminal(text):
    assert max(map(columns, render_text(view_of_note(text), width=90).splitlines())) <= 90


def test_generated_summaries_are_stored_as_plain_text_and_raise_no_flag():
    records = [order(medicationCodeableConcept={"text": HEBREW})]
    stored = with_summaries(planned(titrate(), records=records))
    view = build_view(plan(stored, chart(*records)))
    assert view.plan.metadata.summary == f"{HEBREW}: dose 10 mg → 20 mg."
    assert [
        flag for flag in (*view.flags, *view.entries[0].flags) if flag.severity == "warning"
    ] == []
    assert "Author says" not in render_text(view)
