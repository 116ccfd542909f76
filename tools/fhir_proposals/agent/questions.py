"""Ask the person through MCP's elicitation, and read the answer strictly."""

import secrets
import time
from collections.abc import Callable
from typing import Any

import mcp_types as types

from fhir_proposals.agent.desk import Decision, Question
from fhir_proposals.agent.tools import Mode

LIFETIME = 15 * 60.0
"""Seconds for which a question can be answered."""

MOST_OPEN = 100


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


class OpenQuestions:
    """Questions behind random handles, each of which can be answered once.

    A sealed copy of the proposal in `requestState` could be sent back any number of times.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._open: dict[str, tuple[float, object, Question]] = {}

    def add(self, call: object, question: Question) -> str:
        """Keep a question, and give its handle. The oldest makes room."""
        if len(self._open) >= MOST_OPEN:
            del self._open[next(iter(self._open))]
        handle = secrets.token_urlsafe(32)
        self._open[handle] = (self._clock() + LIFETIME, call, question)
        return handle

    def take(self, handle: str, call: object) -> Question | None:
        """Use up a handle. None if it is unknown or old, or was given for another call."""
        expires, asked, question = self._open.pop(handle, (0.0, None, None))
        return question if asked == call and self._clock() < expires else None
