"""Ask the person through MCP's elicitation, and read the answer strictly."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import mcp_types as types

from fhir_proposals.agent.desk import Decision, Question
from fhir_proposals.agent.outcomes import Answer, not_saved
from fhir_proposals.agent.tools import Mode

LIFETIME = 15 * 60.0
"""Seconds for which a question can be answered."""

MOST_OPEN = 100

_FORGOTTEN = (
    "That question is not open, so this call saved nothing. If it was answered before, read the "
    "chart before you propose it again."
)


def can_ask(capabilities: types.ClientCapabilities | None) -> bool:
    """Whether a client shows forms. An empty `elicitation` means forms; `url` alone does not."""
    asks = capabilities.elicitation if capabilities else None
    return asks is not None and (asks.form is not None or asks.url is None)


def form(mode: Mode) -> dict[str, Any]:
    """Boxes to tick, none of them ticked. The person is asked for a decision, never for data."""
    titles = {"approve": "Approve, and save exactly this"}
    if mode == "proposals":
        titles["defer"] = "Decide later: put it in the review queue"
    boxes = {name: {"type": "boolean", "title": t, "default": False} for name, t in titles.items()}
    return {"type": "object", "properties": boxes, "required": ["approve"]}


def decision_in(answer: object) -> Decision | None:
    """What the person decided, or None if the answer is not one that the form can give."""
    if not isinstance(answer, types.ElicitResult):
        return None
    if answer.action != "accept":
        return "decline" if answer.action == "decline" else "dismiss"
    content = answer.content or {}
    approve, defer = content.get("approve"), content.get("defer", False)
    if not isinstance(approve, bool) or not isinstance(defer, bool):
        return None
    return "defer" if defer else "approve" if approve else "decline"


@dataclass
class _Asked:
    call: object
    expires: float
    question: Question
    result: Answer | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class OpenQuestions:
    """Questions behind random handles. Only the first answer to each counts.

    A sealed copy of the proposal in `requestState` could be sent back any number of times.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._asked: dict[str, _Asked] = {}

    def add(self, call: object, question: Question) -> str:
        """Keep a question, and give its handle. The oldest makes room."""
        if len(self._asked) >= MOST_OPEN:
            del self._asked[next(iter(self._asked))]
        handle = secrets.token_urlsafe(32)
        self._asked[handle] = _Asked(call, self._clock() + LIFETIME, question)
        return handle

    def answer(self, handle: str, call: object, settle: Callable[[Question], Answer]) -> Answer:
        """Settle a question, unless it is old or was asked of another call. Both use it up.

        A host that sends its answer again gets the same result, and not "nothing was saved".
        """
        asked = self._asked.get(handle)
        if asked is None:
            return not_saved("unavailable", message=_FORGOTTEN)
        with asked.lock:
            if asked.result is None:
                asked.result = not_saved("unavailable")
                if asked.call == call and self._clock() < asked.expires:
                    asked.result = settle(asked.question)
            return asked.result if asked.call == call else not_saved("unavailable")
