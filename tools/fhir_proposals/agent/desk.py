"""Take a call from draft to decision, over the same plan, policy and executor as any review."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from fhir_proposals.agent import outcomes, stand_ins
from fhir_proposals.agent.drafts import CannotDraft
from fhir_proposals.agent.outcomes import Answer, NotSaved, not_saved
from fhir_proposals.agent.tools import Mode, drafted
from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import visible
from fhir_proposals.proposal.builder import BuildError
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.review import (
    Blocked,
    Host,
    Invalid,
    NotAllowed,
    OutcomeUnknown,
    Review,
    Reviewer,
    StaleView,
    approve,
    prepare,
    reject,
    submit,
)
from fhir_proposals.review.deciding import check_approval

Decision = Literal["approve", "decline", "dismiss", "defer"]

_LOG = logging.getLogger(__name__)
# The host wraps the text for its own window, and a line that we had wrapped would split a value.
_UNWRAPPED = 100_000
_FAILURES: dict[str | None, NotSaved] = {"drift": "conflict", "moved": "conflict"}


@dataclass(frozen=True)
class Question:
    """A proposal that is in front of the person. Nothing of it is in the store."""

    review: Review
    message: str
    shown_at: datetime


@dataclass(frozen=True)
class Desk:
    """One person at an MCP host, whose token the host's client holds."""

    host: Host
    mode: Mode = "gated"
    reviewer: Reviewer = Reviewer(stand_ins.REVIEWER)  # noqa: RUF009  It is frozen.
    author: str = stand_ins.AUTHOR

    def draft(self, name: str, arguments: BaseModel, *, can_ask: bool) -> Question | Answer:
        """The question to ask, or the answer if there is nothing to ask."""
        try:
            review = prepare(self.host, drafted(self.host, self.author, name, arguments))
            if refusal := _refusal(review):
                return refusal
            if self.mode == "proposals" and (
                dict(arguments)["defer"] or not can_ask or not self._may_approve(review)
            ):
                return self._defer(review)
            check_approval(self.host, review, self.reviewer)
        except Error as error:
            return _answer_to(error)
        given = arguments.model_dump(mode="json", by_alias=True, exclude_unset=True)
        return Question(review, _message(review, given), self.host.clock())

    def settle(self, question: Question, decision: Decision) -> Answer:
        """Act on what the person said. Call it at most once for a question."""
        try:
            if decision == "approve":
                return self._approve(question)
            if self.mode == "proposals" and decision == "defer":
                return self._defer(question.review)
        except Error as error:
            return _answer_to(error)
        if self.mode == "proposals" and decision == "decline":
            self._record_rejection(question)
        return not_saved("denied")

    def _may_approve(self, review: Review) -> bool:
        try:
            check_approval(self.host, review, self.reviewer)
        except NotAllowed:
            return False
        return True

    def _approve(self, question: Question) -> Answer:
        stand_ins.store_stand_ins(self.host.client, (self.author, self.reviewer.reference))
        review = question.review
        result = approve(
            self.host, review, self.reviewer, view=review.view, shown_at=question.shown_at
        )
        if result.applied:
            return outcomes.saved([write.reference for write in result.written])
        _LOG.warning("%s was not applied: %s.", result.reference, result.failure)
        return not_saved(_FAILURES.get(result.failure, "failed"))

    def _defer(self, review: Review) -> Answer:
        stand_ins.store_stand_ins(self.host.client, (self.author,))
        return outcomes.deferred(submit(self.host, review.proposal).task)

    def _record_rejection(self, question: Question) -> None:
        try:
            stand_ins.store_stand_ins(self.host.client, (self.author, self.reviewer.reference))
            reject(
                self.host,
                question.review,
                self.reviewer,
                reason="other",
                comment="Declined at an MCP host, which does not ask why.",
                shown_at=question.shown_at,
            )
        except Error as error:
            log_failure(error)


def log_failure(error: Error) -> None:
    """Hosts keep a server's stderr in a file, and a server's message can hold patient data."""
    status = getattr(error, "status", None)
    _LOG.warning("Failed: %s%s.", type(error).__name__, f", HTTP {status}" if status else "")


def _refusal(review: Review) -> Answer | None:
    found = {entry.outcome for entry in review.plan.entries}
    if Outcome.DENIED in found:
        return not_saved("denied-by-policy")
    if Outcome.CONFLICT in found or not any(o.writes or o.blocks for o in found):
        return not_saved("conflict")
    return None if review.ok else not_saved("invalid", problems=_problems(review.plan.all_issues))


def _problems(issues: Iterable[Issue]) -> list[str]:
    """Rules and paths, which hold no chart text."""
    return list(dict.fromkeys(f"{i.rule} {i.path}".rstrip() for i in issues if i.is_error))


def _answer_to(error: Error) -> Answer:
    match error:
        case OutcomeUnknown():
            return outcomes.unknown(error.reference)
        case CannotDraft():
            return not_saved("invalid", problems=[str(error)])
        case BuildError():
            return not_saved("invalid", problems=_problems(error.issues) or [str(error)])
        case Invalid() | Blocked():
            return not_saved("invalid", problems=_problems(error.issues))
        case StaleView():
            return not_saved("conflict")
    log_failure(error)
    return not_saved("denied-by-policy" if isinstance(error, NotAllowed) else "failed")


def _message(review: Review, arguments: Mapping[str, Any]) -> str:
    """The whole view, and any argument that it spells another way."""
    view = review.text(width=_UNWRAPPED).rstrip()
    spelt = {k: visible(str(v)) for k, v in arguments.items() if type(v) in (str, int, float)}
    others = [f"{name}: {value}" for name, value in spelt.items() if value not in view]
    extra = "\n\nAs the agent wrote it:\n" + "\n".join(others) if others else ""
    return f"An agent proposes this. Nothing is saved unless you approve.\n\n{view}{extra}"
