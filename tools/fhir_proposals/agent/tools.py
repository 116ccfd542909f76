"""The write tools of each mode: their schemas, and the proposal that a call asks for."""

import inspect
from collections.abc import Iterable
from contextlib import nullcontext
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from fhir_proposals.agent.arguments import Id, Reference, Text, fields_of, model
from fhir_proposals.agent.changes import MOST_CHANGES  # Importing this registers the changes.
from fhir_proposals.agent.drafts import CHANGES, CannotDraft, Draft
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.review import Host

Mode = Literal["gated", "proposals"]

_GATED_NOTE = "Nothing is saved unless the person approves it."
_PROPOSAL_NOTE = "This only proposes. The person decides now, or it waits in the review queue."
_REVISING = (
    "Replace all the changes of a proposal that you left in the queue, or that was rejected. The "
    "new version waits in the review queue, and earlier approvals no longer count."
)
_REASON = Annotated[Text, Field(description="Why, for the reviewer.")]
_GATED: dict[str, Any] = {
    "patient_id": (Id, ...),
    "reason": (_REASON | None, None),
    "evidence": (
        Annotated[list[Reference], Field(max_length=20, description="The records behind it.")],
        [],
    ),
}
_PROPOSALS: dict[str, Any] = _GATED | {
    "reason": (_REASON, ...),
    "defer": (Annotated[bool, Field(strict=True, description="Queue it, and do not ask.")], False),
}


class WriteTool(NamedTuple):
    """A tool that drafts a proposal."""

    name: str
    description: str
    arguments: type[BaseModel]


def write_tools(mode: Mode) -> dict[str, WriteTool]:
    """The tools of a mode, by name."""
    gated = mode == "gated"
    shared, note = (_GATED, _GATED_NOTE) if gated else (_PROPOSALS, _PROPOSAL_NOTE)
    tools, choices = [], []
    for name, change in CHANGES.items():
        if change.gated or not gated:
            fields, about = fields_of(change.function), inspect.getdoc(change.function)
            tools.append(WriteTool(name, f"{about} {note}", model(name, shared | fields)))
        if not gated:
            choices.append(model(name, {"change": (Literal[name], ...), **fields}, about))
    if not gated:
        one: Any = Annotated[reduce(or_, choices), Field(discriminator="change")]
        changes = Annotated[list[one], Field(min_length=1, max_length=MOST_CHANGES)]
        arguments = model("propose_changes", {**shared, "changes": (changes, ...)})
        about = f"Combine changes that belong together into one proposal. {note}"
        tools.append(WriteTool("propose_changes", about, arguments))
        undeferred = {name: field for name, field in shared.items() if name != "defer"}
        fields = {"task": (Reference, ...), **undeferred, "changes": (changes, ...)}
        tools.append(WriteTool("revise_proposal", _REVISING, model("revise_proposal", fields)))
    return {tool.name: tool for tool in tools}


def drafted(host: Host, author: str, name: str, arguments: BaseModel) -> tuple[Resource, list[str]]:
    """The proposal that one call asks for, and a note on each record that it leaves out."""
    given = dict(arguments)
    builder = Builder(
        author=author,
        reason=given["reason"],
        evidence=given["evidence"],
        ai=True,
        definitions=host.definitions,
        guide=host.guide,
    )
    now = host.clock().isoformat(timespec="seconds")
    draft = Draft(builder, host.chart, host.definitions, f"Patient/{given['patient_id']}", now)
    asked: Iterable[dict[str, Any]] = map(dict, given.get("changes", [{**given, "change": name}]))
    # The agent judged these changes together, so they are approved together.
    with builder.group("proposal") if given.keys() & {"changes", "records"} else nullcontext():
        for index, values in enumerate(asked):
            function, noted = CHANGES[values["change"]].function, len(draft.notes)
            place = f"changes.{index}: " if "changes" in given else ""
            try:
                function(draft, **{key: values[key] for key in fields_of(function)})
            except CannotDraft as error:
                raise CannotDraft(f"{place}{error}") from None
            draft.notes[noted:] = [place + note for note in draft.notes[noted:]]
    return builder.build(), draft.notes
