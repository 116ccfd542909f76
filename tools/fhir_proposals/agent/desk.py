"""Take a call from draft to decision, over the same plan, policy and executor as any review."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from fhir_proposals.agent import outcomes, stand_ins
from fhir_proposals.agent.arguments import checked
from fhir_proposals.agent.drafts import CannotDraft
from fhir_proposals.agent.outcomes import Answer, NotSaved, not_saved
from fhir_proposals.agent.problems import problems_in, problems_of, untrusted
from fhir_proposals.agent.tools import Mode, WriteTool, drafted
from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.text import visible
from fhir_proposals.proposal.builder import BuildError
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.review import (
    Blocked,
    Host,
    NoSuchReview,
    NotAllowed,
    OutcomeUnknown,
    Review,
    Reviewer,
    StaleView,
    WrongState,
    approve,
    check_approval,
    open_review,
    prepare,
    reject,
    revise,
    submit,
)
from fhir_proposals.store.errors import Gone, NotFound, ServerError

Decision = Literal["approve", "decline", "dismiss", "defer"]

_LOG = logging.getLogger(__name__)
# The host wraps the text for its own window, and a line that we had wrapped would split a value.
_UNWRAPPED = 100_000
_FAILURES: dict[str | None, NotSaved] = {"drift": "conflict", "moved": "conflict"}
_WHY_IDLE = {
    Outcome.EXISTS: "already matches the condition of a new record, and is kept as it is",
    Outcome.UNCHANGED: "is already as the edit would leave it",
    Outcome.ABSENT: "is already gone",
}


@dataclass(frozen=True)
class Question:
    """A proposal that is in front of the person. Nothing of it is in the store."""

    review: Review
    message: str
    shown_at: datetime
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Desk:
    """Drafts an agent's calls, and acts on one reviewer's answers under that reviewer's token."""

    host: Host
    mode: Mode = "gated"
    reviewer: Reviewer = Reviewer(stand_ins.REVIEWER)  # noqa: RUF009  It is frozen.
    author: str = stand_ins.AUTHOR

    def draft(self, tool: WriteTool, given: dict[str, Any], *, can_ask: bool) -> Question | Answer:
        """The question to ask about a call, or the answer if there is nothing to ask."""
        try:
            arguments = checked(tool.arguments, given)
            revised = getattr(arguments, "task", None)
            if revised:
                self.own_review(revised)
            proposal, notes = drafted(self.host, self.author, tool.name, arguments)
            review = prepare(self.host, proposal)
            if review.plan.patient not in (None, f"Patient/{dict(arguments)['patient_id']}"):
                raise CannotDraft("These records are not of the patient in patientId.")
            if refusal := _refusal(review):
                return refusal
            notes += _idle_entries(review)
            if revised:
                return outcomes.deferred(revise(self.host, revised, review.proposal).task, notes)
            may_queue = self.mode == "proposals"
            if may_queue and (dict(arguments)["defer"] or not can_ask):
                return self._defer(review, notes)
            try:
                check_approval(self.host, review, self.reviewer)
            except NotAllowed:
                if not may_queue:
                    raise
                return self._defer(review, notes)
            return Question(review, _message(review, given), self.host.clock(), notes)
        except Exception as error:  # The SDK would log any other, and its text may be the chart's.
            return _answer_to(error)

    def settle(self, question: Question, decision: Decision) -> Answer:
        """Act on what the person said. Call it at most once for a question."""
        try:
            if decision == "approve":
                return self._approve(question)
            if self.mode == "proposals" and decision == "defer":
                return self._defer(question.review, question.notes)
        except Exception as error:
            if decision != "approve" or isinstance(error, Error):
                return _answer_to(error)
            # Only our own errors promise that the chart is unchanged.
            log_failure(error)
            return outcomes.unknown()
        if self.mode == "proposals" and decision == "decline":
            self._record_rejection(question)
        return not_saved("denied")

    def own_review(self, task: str) -> Review:
        """A review of what this agent proposed. Those of others are not its to read or revise."""
        with suppress(NoSuchReview, NotFound, Gone):
            if task.startswith("Task/"):
                review = open_review(self.host, task)
                if self.author in map(self.host.local, review.authors):
                    return review
        raise CannotDraft(f"{task} is not the review of a proposal that you made.")

    def _approve(self, question: Question) -> Answer:
        stand_ins.store_stand_ins(self.host, (self.author, self.reviewer.reference))
        review = question.review
        result = approve(
            self.host, review, self.reviewer, view=review.view, shown_at=question.shown_at
        )
        if result.applied:
            written = [write.reference for write in result.written]
            if self.mode == "gated" and not (result.issues or result.next_step):
                self._leave_one_task(result.reference, written)
            return outcomes.saved(written, result.issues, question.notes)
        _LOG.warning("%s was not applied: %s.", result.reference, result.failure)
        if any(issue.rule == "partly-applied" for issue in result.issues):
            return outcomes.unknown()
        return not_saved(_FAILURES.get(result.failure, "failed"))

    def _leave_one_task(self, review_task: str, written: list[str]) -> None:
        """The gated protocol promises one new resource of a tool's type, even if that is Task.

        The decision and the Provenance remain, and the latter is enough to stop a second run.
        """
        if self.host.client is self.host.chart and any(n.startswith("Task/") for n in written):
            with suppress(ServerError):
                self.host.client.delete(review_task)

    def _defer(self, review: Review, notes: Sequence[str]) -> Answer:
        stand_ins.store_stand_ins(self.host, (self.author,))
        return outcomes.deferred(submit(self.host, review.proposal).task, notes)

    def _record_rejection(self, question: Question) -> None:
        try:
            stand_ins.store_stand_ins(self.host, (self.author, self.reviewer.reference))
            reject(
                self.host,
                question.review,
                self.reviewer,
                reason="other",
                comment="Declined at an MCP host, which does not ask why.",
                shown_at=question.shown_at,
            )
        except Exception as error:
            log_failure(error)


def log_failure(error: Exception) -> None:
    """Hosts keep a server's stderr in a file, and a server's message can hold patient data."""
    status = getattr(error, "status", None)
    _LOG.warning("Failed: %s%s.", type(error).__name__, f", HTTP {status}" if status else "")


def _refusal(review: Review) -> Answer | None:
    found = {entry.outcome for entry in review.plan.entries}
    if Outcome.DENIED in found:
        return not_saved("denied-by-policy", problems=problems_of(review.plan))
    if Outcome.CONFLICT in found or not any(o.writes or o.blocks for o in found):
        return not_saved("conflict", problems=problems_of(review.plan))
    return None if review.ok else not_saved("invalid", problems=problems_of(review.plan))


def _idle_entries(review: Review) -> Iterator[str]:
    """A note on each change that approving would not write."""
    for entry in review.plan.entries:
        if not entry.outcome.writes:
            yield f"A change is left out: {untrusted(entry.record)} {_WHY_IDLE[entry.outcome]}."


def _answer_to(error: Exception) -> Answer:
    match error:
        case OutcomeUnknown():
            return outcomes.unknown(error.reference)
        case CannotDraft():
            return not_saved("invalid", problems=[str(error)])
        case BuildError():
            return not_saved("invalid", problems=problems_in(error.issues) or [str(error)])
        case Blocked():
            return not_saved("invalid", problems=problems_in(error.issues))
        case WrongState():
            return not_saved("conflict", problems=[untrusted(str(error))])
        case StaleView():
            return not_saved("conflict")
    log_failure(error)
    return not_saved("denied-by-policy" if isinstance(error, NotAllowed) else "failed")


def _message(review: Review, arguments: dict[str, Any]) -> str:
    """The whole view, and any argument that it spells another way."""
    view = review.text(width=_UNWRAPPED).rstrip()
    others = [
        f"{name}: {value}"
        for name, value in _spelt(arguments)
        # Whole, or "2e1" could be found by chance inside the hash.
        if not re.search(rf"(?<!\w){re.escape(value)}(?!\w)", view)
    ]
    extra = "\n\nAs the agent wrote it:\n" + "\n".join(others) if others else ""
    return f"An agent proposes this. Nothing is saved unless you approve.\n\n{view}{extra}"


def _spelt(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each string and number of a call, but for tools' names and whole records."""
    if isinstance(value, dict):
        for key, member in value.items():
            if key != "records":
                yield from _spelt(member, key)
    elif isinstance(value, list):
        for item in value:
            yield from _spelt(item, name)
    elif type(value) in (str, int, float) and name != "change":
        yield name, visible(str(value))
