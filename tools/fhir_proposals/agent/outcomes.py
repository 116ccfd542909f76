"""What a write tool tells the agent. The words are fixed: no server's message gets this far."""

from collections.abc import Sequence
from typing import Any, Literal

from fhir_proposals.fhir.issues import Issue, has_errors

Answer = dict[str, Any]
NotSaved = Literal["denied", "unavailable", "denied-by-policy", "invalid", "conflict", "failed"]

_MESSAGES: dict[NotSaved, str] = {
    "denied": "The person did not approve. Nothing was saved. Do not ask again unless they say so.",
    "unavailable": "No decision could be obtained, so nothing was saved. Nobody declined it.",
    "denied-by-policy": "Policy does not allow this. Nothing was saved, and nobody declined it.",
    "invalid": "This cannot be proposed as it stands. Nothing was saved.",
    "conflict": "The chart has changed or already holds this. Nothing was saved. Read it again.",
    "failed": "The FHIR server did not carry this out. Nothing was saved.",
}


def not_saved(outcome: NotSaved, **more: Any) -> Answer:
    """The chart is certainly unchanged."""
    return {"saved": False, "outcome": outcome, "message": _MESSAGES[outcome], **more}


def saved(references: list[str], issues: Sequence[Issue], notes: Sequence[str]) -> Answer:
    """The chart holds the changes. `id` is that of the first resource."""
    answer: Answer = {"saved": True, "outcome": "saved"}
    if references:
        answer["resourceType"], answer["id"] = references[0].split("/")
    if has_errors(issues):
        answer["warning"] = (
            "The FHIR server saved something other than what was approved. Do not propose it "
            "again. Ask the person to check these records."
        )
    elif any(issue.rule == "written-meanwhile" for issue in issues):
        answer["warning"] = (
            "Someone else saved a like record at the same moment. Ask the person to check the "
            "chart for a duplicate."
        )
    return _noting({**answer, "written": references}, notes)


def deferred(task: str, notes: Sequence[str]) -> Answer:
    """The proposal is stored, and waits for a reviewer."""
    message = "The proposal waits in the review queue. The chart is unchanged until it is approved."
    return _noting({"saved": False, "outcome": "deferred", "message": message, "task": task}, notes)


def _noting(answer: Answer, notes: Sequence[str]) -> Answer:
    return {**answer, "notes": list(notes)} if notes else answer


def unknown(review: str | None = None) -> Answer:
    """It was approved, and may be saved. Calling that a failure would invite a duplicate."""
    step = f"run: fhir-proposals apply {review}" if review else "check the chart."
    message = (
        "It was approved, but some or all of it may or may not have been saved. "
        f"Do not propose it again. Ask the person to {step}"
    )
    answer: Answer = {"saved": None, "outcome": "unknown", "message": message}
    return {**answer, "review": review} if review else answer
