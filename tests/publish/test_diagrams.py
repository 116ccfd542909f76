from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fhir_proposals.guide import SourceError, bundled
from fhir_proposals.guide.lifecycle import Lifecycle, State, Transition
from fhir_proposals.guide.source import read_source
from fhir_proposals.publish.diagrams import (
    lifecycle_diagram,
    lifecycle_graph,
    sequence_diagram,
)

CODES = st.sampled_from("abcdef")


@st.composite
def lifecycles(draw):
    states = {c: State(c, c, c, draw(st.sampled_from("xyz")), False) for c in "abcdef"}
    steps = sorted(draw(st.sets(st.tuples(CODES, CODES))))
    return Lifecycle("", "a", states, tuple(Transition(*step, (), "") for step in steps))


@given(lifecycles())
@example(bundled().lifecycle)
def test_the_lifecycle_diagram_shows_each_transition_of_the_table_and_no_other(lifecycle):
    stages, moves = lifecycle_graph(lifecycle)
    drawn = {
        (source, target)
        for move in moves
        for source in stages[move.source].states
        for target in move.reached
    }
    assert drawn == {(step.source, step.target) for step in lifecycle.transitions}
    svg = ElementTree.fromstring(lifecycle_diagram(lifecycle))
    labels = [text.text.strip() for text in svg.findall("text[@class='label']")]
    assert (sorted(labels), len(svg.findall("g"))) == (sorted(lifecycle.states), len(moves))


def sequence(folder, *steps):
    lines = ["title: Talk", "participants: [A, B]", "steps:", *(f"  - {{{s}}}" for s in steps)]
    (folder / "talk.yaml").write_text("\n".join(lines))
    return read_source(folder / "talk.yaml", {})


def test_a_sequence_keeps_markup_as_text_and_tells_its_steps_to_a_screen_reader(tmp_path):
    talk = sequence(
        tmp_path,
        "from: A, to: B, text: <b>asks</b>",
        "text: Time passes",
        "from: B, text: Thinks",
        "from: B, to: A, text: No, line: dashed",
    )
    svg = ElementTree.fromstring(sequence_diagram(talk))
    spoken = "Talk. A to B: <b>asks</b>. Time passes. B: Thinks. B to A: No."
    assert svg.get("aria-label") == spoken
    assert [arrow.get("class") for arrow in svg.findall("g")] == ["arrow onward", "arrow reply"]


def test_a_mistake_in_a_sequence_is_reported_with_its_line(tmp_path):
    with pytest.raises(SourceError, match=r"talk\.yaml:4: Unknown participant 'C'"):
        sequence_diagram(sequence(tmp_path, "from: A, to: C, text: Asks"))
