"""Every format tells where a review stands, and what stands in its way."""

import re
from datetime import UTC, datetime

import pytest

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.proposal.view import (
    DecisionLine,
    Revision,
    Standing,
    build_view,
    render_fragment,
    render_html,
    render_json,
    render_text,
)
from tests.proposal.clinic import delete, dosage, lab, order, planned, post, titrate
from tests.proposal.visibility import page_text

THEN = datetime(2027, 1, 4, 12, tzinfo=UTC)
FORMATS = {
    "text": lambda view: render_text(view, width=400),
    "html": lambda view: page_text(render_html(view)),
    "json": lambda view: dumps(render_json(view)),
}
every_format = pytest.mark.parametrize("told", FORMATS.values(), ids=FORMATS)
for_people = pytest.mark.parametrize(
    "told", [FORMATS["text"], FORMATS["html"]], ids=["text", "html"]
)


def standing_view(**standing):
    return build_view(
        planned(titrate(), post(lab())), standing=Standing("Task/7", version="2", **standing)
    )


@every_format
@pytest.mark.parametrize(
    ("standing", "verdict"),
    [
        ({"overdue": True, "expires": THEN}, "expired"),
        ({"state": "expired"}, "expired"),
        ({"state": "rejected", "overdue": True}, "rejected"),
        ({"state": "withdrawn"}, "withdrawn"),
        ({"state": "superseded"}, "superseded"),
    ],
)
def test_a_review_that_is_over_promises_nothing(told, standing, verdict):
    view = standing_view(**standing)
    assert f"No longer in review: {verdict}" in told(view)
    assert "Not changed" in told(view)
    assert not re.search("Ready for review|Will be|to add", told(view))
    assert not view.ok


@every_format
def test_a_partial_approval_says_what_ran_and_what_was_left_out(told):
    view = standing_view(state="partially-applied", applied=frozenset({1}))
    assert re.search("Left out, not approved.*Added", told(view), re.DOTALL)
    assert not re.search("Will be|Changed", told(view))


@every_format
def test_decisions_revisions_and_failures_are_told(told):
    decisions = (
        DecisionLine(
            "Provenance/1",
            "Practitioner/a",
            False,
            THEN,
            comment="Anaphylaxis",
            earlier_task="Task/3",
        ),
        DecisionLine(
            "Provenance/2",
            "Practitioner/b",
            True,
            THEN,
            "Dr Bee",
            counts=False,
            why_not="the chart moved",
        ),
    )
    view = standing_view(
        decisions=decisions,
        approvals="1 of the 2 approvals",
        revision=Revision("1", ("Dose 40 → 20",)),
        failures=("The server refused.",),
    )
    expected = (
        "Anaphylaxis",
        "Task/3",
        "Dr Bee",
        "the chart moved",
        "1 of the 2",
        "40 → 20",
        "refused",
    )
    assert [part for part in expected if part not in told(view)] == []
    assert view.hash == standing_view().hash


@for_people
def test_an_approval_names_its_groups_and_stays_text(told):
    hostile = "<b>\x1b[2J\n"
    decision = DecisionLine(
        "Provenance/2", hostile, True, THEN, hostile, groups=("1", "3"), comment=hostile
    )
    text = told(standing_view(decisions=(decision,), owner=hostile, note=hostile))
    assert "for groups 1 and 3" in text
    assert text.count("<b><U+001B>[2J\\n") == 5


@for_people
@pytest.mark.parametrize(
    "edit", [{}, {"dosageInstruction": [dosage(5)]}], ids=["rebase", "conflict"]
)
def test_an_edit_since_the_draft_is_shown_before_the_proposal(told, edit):
    moved = order(2, note=[{"text": "INR 6.8 today. DO NOT INCREASE."}], **edit)
    text = told(build_view(planned(post(lab()), titrate(), records=[moved])))
    assert text.index("DO NOT INCREASE") < text.index("Summary")


@for_people
def test_a_blocked_entry_is_explained_in_words_before_its_path(told):
    text = told(build_view(planned(post(lab(occurrenceDateTime="tomorrow")))))
    places = ["Its author must correct it", "Occurrence:", "Bundle.entry[0].resource.occurrence"]
    assert sorted(places, key=text.index) == places


@every_format
def test_a_servers_warning_names_its_field(told):
    note = Issue(
        "warning",
        "server",
        "The server says: too high",
        "MedicationRequest.dosageInstruction[0].doseAndRate[0].dose.ofType(Quantity)",
    )
    assert re.search(
        "Dosage . dose: The server says", told(build_view(planned(titrate()), notes={0: [note]}))
    )


@every_format
def test_a_record_that_never_existed_is_not_said_to_be_gone(told):
    text = told(build_view(planned(delete("Flag/invented"))))
    assert "Not in the chart" in text
    assert not re.search("(?i)already gone|any more", text)


def test_a_fragment_fits_into_another_page():
    html = render_fragment(standing_view(), level=2, id_prefix="a-")
    assert html.strip().startswith('<div class="proposal-view"')
    assert not re.search(r"<(h1|html|main|style|script)\b| style=| on\w+=", html)
    assert all(name.startswith("a-") for name in re.findall(r'(?:id="|href="#)([^"]+)', html))
