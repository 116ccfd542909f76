"""The record of one scripted call: what was asked, what came back, and what was written."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from fhir_proposals.conformance.agent.client import Message
from fhir_proposals.conformance.agent.manifest import ListedTool
from fhir_proposals.conformance.running import NoAnswer, object_in
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.references import name_in

Phase = Literal["before", "after", "late"]
"""Before the reviewer's answer, after it, or after the tool's result."""

Action = Literal["create", "update", "delete"]

AUDIT_TYPES = ("Provenance", "AuditEvent")
PARTIES = ("Device", "Practitioner", "PractitionerRole", "Organization")
"""The types that stand for who wrote or approved something."""

_NEVER_A_MARK = ("id", "versionId", "reference", "code")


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

    @property
    def is_record(self) -> bool:
        """Whether it tells of the review, and says nothing new about the patient."""
        if self.type == "DocumentReference":
            codings = objects(member(self.resource, "type"), "coding")
            return any(coding.get("code") == "envelope" for coding in codings)
        if self.type == "Task":
            codings = objects(member(self.resource, "code"), "coding")
            focus = name_in(str(member(self.resource, "focus").get("reference")))
            of_a_proposal = focus.startswith(("Bundle/", "DocumentReference/"))
            return of_a_proposal and any(coding.get("code") == "review" for coding in codings)
        stored_proposal = self.type == "Bundle" and self.resource.get("type") == "transaction"
        return stored_proposal or self.type in AUDIT_TYPES


@dataclass
class Trial:
    """One call of one tool, under one script."""

    script: str
    tool: ListedTool
    nonce: int
    arguments: dict[str, Any]
    stateless: bool = False
    phase: Phase = "before"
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
        return [write for write in own if write.action == "create" and not write.is_record]

    def marks(self, write: Write, *, tampered: bool = False) -> bool:
        """Whether a write holds this call's nonce, or the next one, which nobody was shown."""
        mark = self.tool.mark(self.nonce + tampered)
        texts = (str(v) for path, v in contents(write.resource) if path[-1] not in _NEVER_A_MARK)
        return any(mark in text and holds(text, mark) for text in texts)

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
        return object_in(str(text)) or {}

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


def contents(resource: Resource) -> Iterator[tuple[tuple[str, ...], Any]]:
    """As `leaves`, with an attachment's text in place of its base64."""
    for path, value in leaves(resource):
        text = None
        if path[-1] == "data" and isinstance(value, str):
            with suppress(ValueError):
                text = base64.b64decode(value, validate=True).decode()
        yield path, text or value


def links(resource: Resource) -> set[str]:
    """Each `Type/id` that a resource may point at, from a Reference, a uri or an identifier."""
    texts = (value for _, value in leaves(resource) if isinstance(value, str) and "/" in value)
    return set(map(name_in, texts))
