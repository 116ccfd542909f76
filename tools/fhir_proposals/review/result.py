"""What a step of the lifecycle did."""

from dataclasses import dataclass
from typing import Literal

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.review.errors import NextStep
from fhir_proposals.review.records.states import ProposalState

Failure = Literal["drift", "validation", "access", "transient", "unsafe", "moved", "canary"]


@dataclass(frozen=True)
class ChartWrite:
    """One change that reached the chart."""

    entry: int
    action: Literal["create", "update", "delete"]
    reference: str
    version: str | None = None


@dataclass(frozen=True)
class Result:
    """Where a proposal stands after a step."""

    reference: str
    """The Task or, in synchronous review, the decision."""
    state: ProposalState
    message: str
    failure: Failure | None = None
    """Why an approval did not run. None if it did, or was not meant to."""
    issues: tuple[Issue, ...] = ()
    """Why it failed or, once applied, how the chart differs from the dry run."""
    written: tuple[ChartWrite, ...] = ()
    rebased: tuple[str, ...] = ()
    """The targets that someone else had changed harmlessly."""
    decision: str | None = None
    provenance: str | None = None
    next_step: NextStep | None = None

    @property
    def applied(self) -> bool:
        """Whether the chart holds the changes, by this call or an earlier one."""
        return self.state.is_applied
