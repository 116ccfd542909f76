"""The draft of a proposal, and the decorator that offers a change to an agent as a tool."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import Reference, unversioned
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.subjects import subjects

_F = TypeVar("_F", bound=Callable[..., None])


class CannotDraft(Refused):
    """The arguments do not fit the record. The agent reads this, so mark any chart text in it."""


@dataclass(frozen=True)
class Draft:
    """What a change is given to work with. It can read the chart, and never write to it."""

    builder: Builder
    chart: Chart
    definitions: Definitions
    patient: str
    now: str
    created: list[tuple[str, str]] = field(default_factory=list)
    """The type and the reference of each resource that earlier changes have added."""
    notes: list[str] = field(default_factory=list)
    """For the agent: where the proposal is not what it asked for."""

    @property
    def subject(self) -> Resource:
        """A Reference to the patient."""
        return {"reference": self.patient}

    def create(self, resource: Resource) -> None:
        """Add a resource, labelled as asserted by AI. Elements that are None are left out."""
        present = {key: value for key, value in resource.items() if value not in (None, [])}
        reference = self.builder.create({**present, "meta": {"security": [AI_ASSERTED]}})
        self.created.append((resource["resourceType"], reference))

    def read(self, resource_type: str, record_id: str, version: str) -> Resource:
        """One of this patient's records, at the version that the agent says it read."""
        reference = str(Reference(resource_type, record_id, version))
        record = self.chart.read_many([reference])[reference]
        if record is None or self.patient not in map(
            unversioned, subjects(record, self.definitions)
        ):
            raise CannotDraft(f"This patient has no {reference}. Read the chart again.")
        return record


class OfferedChange(NamedTuple):
    """A function that adds entries to a draft. Its name, signature and docstring make the tool."""

    function: Callable[..., None]
    gated: bool
    """Whether it creates exactly one resource, and so is offered in gated mode too."""


CHANGES: dict[str, OfferedChange] = {}


def change(*, gated: bool = False) -> Callable[[_F], _F]:
    """Offer a function as a tool. Its first parameter is the `Draft`."""

    def register(function: _F) -> _F:
        CHANGES[function.__name__] = OfferedChange(function, gated)
        return function

    return register
