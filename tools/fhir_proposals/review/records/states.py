"""The states of a proposal. The guide's table says which moves are allowed."""

from enum import StrEnum
from itertools import pairwise

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import Guide
from fhir_proposals.review.errors import WrongState
from fhir_proposals.review.records.elements import code_in


class ProposalState(StrEnum):
    """A code of the guide's `proposal-state`."""

    DRAFT = "draft"
    PENDING_REVIEW = "pending-review"
    CONTENT_REVISED = "content-revised"
    APPROVED = "approved"
    EXECUTING = "executing"
    APPLIED = "applied"
    PARTIALLY_APPLIED = "partially-applied"
    REJECTED = "rejected"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    WITHDRAWN = "withdrawn"
    FAILED = "failed"

    @property
    def is_waiting(self) -> bool:
        """Whether it is in the queue for a decision."""
        return self in (ProposalState.PENDING_REVIEW, ProposalState.CONTENT_REVISED)

    @property
    def is_under_way(self) -> bool:
        """Whether an executor may be about to commit."""
        return self in (ProposalState.APPROVED, ProposalState.EXECUTING)

    @property
    def is_applied(self) -> bool:
        """Whether all of it, or the approved part, is in the chart."""
        return self in (ProposalState.APPLIED, ProposalState.PARTIALLY_APPLIED)

    @property
    def is_open(self) -> bool:
        """Whether it has been offered for review, and has not come to an end."""
        return self.is_waiting or self.is_under_way or self is ProposalState.FAILED

    @property
    def words(self) -> str:
        """The state as it reads after "is"."""
        special = {ProposalState.CONTENT_REVISED: "revised", ProposalState.DRAFT: "a draft"}
        return special.get(self, self.replace("-", " "))

    def way_back(self) -> tuple["ProposalState", ...]:
        """The steps that lead from here to review. None if it is there, or at an end."""
        if self is ProposalState.EXECUTING:
            return ProposalState.FAILED, ProposalState.PENDING_REVIEW
        away = (ProposalState.DRAFT, ProposalState.APPROVED, ProposalState.FAILED)
        return (ProposalState.PENDING_REVIEW,) if self in away else ()


OPEN = tuple(state for state in ProposalState if state.is_open)

_BY_STATUS = {
    **dict.fromkeys(
        ("requested", "received", "accepted", "ready", "in-progress", "failed"),
        ProposalState.PENDING_REVIEW,
    ),
    **dict.fromkeys(("cancelled", "entered-in-error"), ProposalState.WITHDRAWN),
    "rejected": ProposalState.REJECTED,
    "draft": ProposalState.DRAFT,
}


def state_of(task: Resource, guide: Guide) -> ProposalState | None:
    """The state of a review Task, or None if it has none.

    Other software changes `status` and leaves the business status alone, so the two may not pair.
    Then an end that either names is believed, and any other progress is not.
    """
    table = guide.lifecycle
    if state := table.state_of(task):
        return ProposalState(state)
    said = code_in(task.get("businessStatus", {}).get("coding", []), table.system)
    if said in table.states and said not in (*OPEN, ProposalState.DRAFT):
        return ProposalState(said)
    return _BY_STATUS.get(task.get("status", ""))


def check_path(
    reference: str, state: ProposalState, path: tuple[ProposalState, ...], guide: Guide
) -> None:
    """Refuse a path with a step that the guide does not allow."""
    if not all(guide.lifecycle.permits(*step) for step in pairwise((state, *path))):
        raise WrongState(f"{reference} is {state.words}, so it cannot be {path[-1].words}.")
