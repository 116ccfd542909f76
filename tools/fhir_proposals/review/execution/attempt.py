"""What the steps of an execution hand to each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.proposal.groups import Selection
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.host import Reviewer
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import StoredProposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.result import Failure


@dataclass(frozen=True)
class Approval:
    """What a reviewer has just confirmed, in this very call."""

    review: Review
    stored: StoredProposal
    chosen: Selection
    verifiers: Mapping[str, Reviewer]
    """By their decisions. The last is the one at the keyboard."""

    @property
    def decision(self) -> str:
        return list(self.verifiers)[-1]

    @property
    def reviewer(self) -> str:
        return self.verifiers[self.decision].reference

    @property
    def applied_state(self) -> ProposalState:
        return ProposalState.PARTIALLY_APPLIED if self.chosen.partial else ProposalState.APPLIED

    def holds(self, task: ReviewTask) -> bool:
        """Whether a Task is executing under this approval's claim."""
        return task.state is ProposalState.EXECUTING and task.last_decision == self.decision


class Replanned(NamedTuple):
    """The review as planned again just before the transaction."""

    review: Review
    entries: list[EntryPlan]
    """The approved entries that write, rebased, in the order in which they are sent."""


class CannotExecute(Exception):
    """This approval cannot run."""

    def __init__(self, failure: Failure, issues: Sequence[Issue], cause: str = ""):
        self.failure = failure
        self.issues = tuple(issues)
        self.cause = cause
        """What to tell the reviewer, if more is known than the kind of failure."""


def execution_issue(rule: str, message: str) -> Issue:
    """An error about the execution as a whole."""
    return Issue("error", rule, message, code="conflict")
