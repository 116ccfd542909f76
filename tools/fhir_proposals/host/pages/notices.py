"""Tell a reviewer what came of a step, in plain words."""

from collections.abc import Iterable

from fhir_proposals.fhir.text import counted, printable
from fhir_proposals.host.pages.visit import Notice
from fhir_proposals.host.refusals import Refusal
from fhir_proposals.review import ProposalState, Result, Review

_TITLES = {
    "bad-request": "That could not be done",
    "forbidden": "You do not have access to that",
    "not-a-person": "This sign-in cannot review",
    "own-proposal": "Someone else has to approve this",
    "not-qualified": "Someone else has to approve this",
    "not-found": "That was not found",
    "wrong-state": "This review has moved on",
    "expired": "This proposal has expired",
    "blocked": "This cannot be approved",
    "other-policy": "This has to be reviewed elsewhere",
    "throttled": "Too many requests",
    "store-unavailable": "The chart is not answering",
}

NOT_KNOWN = Notice(
    "check",
    "It is not yet known whether the changes were saved",
    [
        "They were sent, and the chart has not confirmed it. Do not enter them by hand.",
        "“Find out” asks the chart. It never saves anything twice.",
    ],
    "outcome-unknown",
)


def notice_of_refusal(refusal: Refusal) -> Notice:
    """Why a step did not happen."""
    if refusal.code == "outcome-unknown":
        return NOT_KNOWN
    if is_held_up(refusal):
        lines = [
            "Your approval was not carried out, and nothing was saved.",
            *(printable(issue.message) for issue in refusal.issues),
        ]
        return Notice(
            "check", "Another change for this patient is not finished", lines, refusal.code
        )
    lines = [line.strip() for line in str(refusal).splitlines()]
    lines += (i.message for i in refusal.issues if not any(i.message in line for line in lines))
    title = _TITLES.get(refusal.code, "Nothing was saved")
    return Notice("stop", title, list(map(printable, lines)), refusal.code)


def is_held_up(refusal: Refusal) -> bool:
    """Whether another review stands in the way. Its code is that of a stale view."""
    return any(issue.rule == "concurrent-review" for issue in refusal.issues)


def notice_of_change(moved: Iterable[str]) -> Notice:
    """That the view was stale, and what is new in it."""
    lead = "Your decision was not taken, and nothing was saved. Please look again."
    return Notice("check", "Something changed while you were looking", [lead, *moved], "stale-view")


def notice_of_result(result: Result, review: Review) -> Notice:
    """What a decision did."""
    said = [printable(line.strip()) for line in result.message.splitlines()]
    if result.failure == "canary":
        return Notice("check", "This was a test of the review", said)
    if result.state is ProposalState.REJECTED:
        return Notice("done", "Rejected", [said[0].removeprefix("Rejected. "), *said[1:]])
    if not result.applied:
        return Notice("note", "Your approval is recorded", said)
    doubts = [
        printable(issue.message) for issue in result.issues if issue.severity != "information"
    ]
    entries = review.shown.entries
    written = [f"{write.entry + 1}. {entries[write.entry].line}" for write in result.written]
    title = f"{counted(len(written), 'change')} saved to the chart"
    notes = [printable(issue.message) for issue in result.notes]
    if doubts:
        return Notice("check", f"{title}. Please check the chart", [*doubts, *written, *notes])
    return Notice("done", title if written else "Approved", [*(written or said), *notes])
