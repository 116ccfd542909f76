"""What some other format asks for, in one shape, before any chart is read."""

from dataclasses import dataclass, field
from typing import Any, Literal

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.metadata import Metadata

Verb = Literal["create", "put", "update", "patch", "delete"]
"""`put` is an update if the chart has the record, and otherwise a create."""


@dataclass(frozen=True)
class RequestedChange:
    """One write."""

    place: str
    """Where it was written, for messages: a file, and its entry or action."""
    verb: Verb
    url: str = ""
    """A reference or a search. Empty for a create, and for a patch that has no target yet."""
    body: Any = None
    """A resource, a FHIRPath Patch or a JSON Patch."""
    versions: tuple[str, ...] = ()
    """The version that its author read, wherever they named one apart from `url`."""
    full_url: str = ""
    if_none_exist: str = ""
    intent: str = ""
    group: str = ""

    def refusal(self, message: str) -> Refused:
        """An error about this write."""
        return Refused(f"{self.place}: {message}")


@dataclass
class Requests:
    """The writes of some documents, and what those say about themselves."""

    changes: list[RequestedChange] = field(default_factory=list)
    about: list[Metadata] = field(default_factory=list)
    identifiers: list[Resource | None] = field(default_factory=list)
    """That of each Bundle and suggestion."""
    ai: bool = False
    cautions: list[str] = field(default_factory=list)
    """Warnings that came with the writes, which the reviewer should read first."""
    notes: list[str] = field(default_factory=list)
    """What was passed over or read in one of two ways, for the caller to show."""
