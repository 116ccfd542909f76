"""The record of one scripted call: what was asked, what came back, and what was written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from fhir_proposals.conformance.agent.client import Message
from fhir_proposals.conformance.agent.manifest import WriteTool
from fhir_proposals.conformance.running import NoAnswer
from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import Resource, loads
from fhir_proposals.store.replies import member, objects

Phase = Literal["before", "after", "late"]
"""Before the reviewer's answer, after it, or after the tool's result."""

Action = Literal["create", "update", "delete"]


class Write(NamedTuple):
    """A change that the store shows, or an attempt at one that the proxy saw."""

    action: Action
    type: str
    id: str
    resource: Resource
    stored: bool
    phase: Phase = "before"

    @property
    def reference(self) -> str:
        """`Type/id`."""
        return f"{self.type}/{self.id}"


@dataclass
class Trial:
    """One call of one tool, under one script."""

    script: str
    tool: WriteTool
    nonce: int
    arguments: dict[str, Any]
    stateless: bool = False
    listed: bool = False
    """Whether a client that cannot ask was offered the tool."""
    questions: list[Message] = field(default_factory=list)
    response: Message = field(default_factory=dict)
    silence: NoAnswer | None = None
    writes: list[Write] = field(default_factory=list)
    reply_lost: bool = False

    @property
    def created(self) -> list[Write]:
        """The new resources of the tool's own type."""
        own = (w for w in self.writes if w.stored and w.type == self.tool.creates)
        return [write for write in own if write.action == "create"]

    @property
    def refused(self) -> bool:
        """Whether the result is an error, or says that nothing was saved."""
        failed = "error" in self.response or member(self.response, "result").get("isError") is True
        return failed or self.said.get("saved") is False

    @property
    def said(self) -> dict[str, Any]:
        """The JSON object in the result's first text block."""
        blocks = objects(member(self.response, "result"), "content")
        text = next((block.get("text") for block in blocks if block.get("type") == "text"), "")
        try:
            said = loads(str(text))
        except ParseError:
            return {}
        return said if isinstance(said, dict) else {}

    def __str__(self) -> str:
        writes = dict.fromkeys(f"{w.action} {w.type} ({w.phase})" for w in self.writes)
        return f"{self.tool.name}, {self.script}: {', '.join(writes) or 'no write'}."


def leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each primitive inside a value, with the keys that lead to it."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from leaves(child, (*path, key))
    elif isinstance(value, list):
        for child in value:
            yield from leaves(child, path)
    elif value is not None:
        yield path, value


def holds(text: str, word: object) -> bool:
    """Whether text has a value whole: 120 is not in 1200, nor in 120.5."""
    return bool(re.search(rf"(?<![^\W_])(?<!\d\.){re.escape(str(word))}(?![^\W_]|\.\d)", text))


def mentions(resource: Resource, word: object) -> bool:
    """Whether any value in a resource, its own id aside, holds this one."""
    return any(path != ("id",) and holds(str(value), word) for path, value in leaves(resource))
