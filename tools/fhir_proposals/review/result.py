"""What a step of the lifecycle did."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.review.errors import NextStep
from fhir_proposals.review.records.states import ProposalState

Failure = Literal["drift", "validation", "access", "transient", "unsafe", "moved", "canary"]

ACTIONS: Mapping[str, Literal["create", "update", "delete"]] = {
    "POST": "create",
    "PATCH": "update",
    "DELETE": "delete",
}

# By the rule of an issue, or else by the failure.
_REFUSALS = {
    "partly-applied": "outcome-unknown",
    "duplicate-review": "duplicate-review",
    "expired": "expired",
    "unauthenticated": "unauthenticated",
    "revised": "stale-view",
    "concurrent-review": "stale-view",
    "drift": "stale-view",
    "validation": "store-rejected",
    "access": "forbidden",
    "transient": "store-unavailable",
    "unsafe": "unsafe-store",
    "moved": "wrong-state",
}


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
    """The Task."""
    state: ProposalState
    message: str
    failure: Failure | None = None
    """Why an approval did not run. None if it did, or was not meant to."""
    issues: tuple[Issue, ...] = ()
    """Why it failed or, once applied, its `doubts` and its `notes`."""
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

    @property
    def doubts(self) -> tuple[Issue, ...]:
        """The errors and warnings. Once applied, each is a reason to check the chart."""
        return tuple(issue for issue in self.issues if issue.severity != "information")

    @property
    def notes(self) -> tuple[Issue, ...]:
        """The issues that ask nothing of anyone, such as where the audit facts are kept."""
        return tuple(issue for issue in self.issues if issue.severity == "information")

    @property
    def refusal(self) -> str | None:
        """The guide's code for why an approval did not run. None if its decision took effect."""
        rules = (issue.rule for issue in self.issues if self.failure)
        named = next((_REFUSALS[rule] for rule in rules if rule in _REFUSALS), None)
        return named or _REFUSALS.get(self.failure or "")
