"""The states of a proposal. The guide's table says which moves are allowed."""

from itertools import pairwise

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import Guide, bundled
from fhir_proposals.review.errors import WrongState
from fhir_proposals.review.records.elements import code_in

WAITING = ("pending-review", "content-revised")
"""A reviewer may decide."""

UNDER_WAY = ("approved", "executing")
"""An executor may be about to commit."""

APPLIED = ("applied", "partially-applied")

OPEN = (*WAITING, *UNDER_WAY, "failed")
"""Not yet at an end."""

# The way back to review from each state that is neither waiting nor at an end.
_BACK = {
    "draft": ("pending-review",),
    "approved": ("pending-review",),
    "executing": ("failed", "pending-review"),
    "failed": ("pending-review",),
}

_BY_STATUS = {
    **dict.fromkeys(
        ("requested", "received", "accepted", "ready", "in-progress", "failed"), "pending-review"
    ),
    **dict.fromkeys(("cancelled", "entered-in-error"), "withdrawn"),
    "rejected": "rejected",
    "draft": "draft",
}


def may_move(state: str, to: str, guide: Guide | None = None) -> bool:
    """Whether the guide allows this single step."""
    return (guide or bundled()).lifecycle.permits(state, to)


def state_of(task: Resource, guide: Guide | None = None) -> str | None:
    """The state of a review Task, or None if it has none.

    Other software changes `status` and leaves the business status alone, so the two may not pair.
    Then an end that either names is believed, and any other progress is not.
    """
    table = (guide or bundled()).lifecycle
    if state := table.state_of(task):
        return state
    said = code_in(task.get("businessStatus", {}).get("coding", []), table.system)
    if said in table.states and said not in (*OPEN, "draft"):
        return said
    return _BY_STATUS.get(task.get("status", ""))


def by_way_of_review(state: str, *steps: str) -> tuple[str, ...]:
    """The path from `state` back to review, if it has left it, and then along `steps`."""
    return (*_BACK.get(state, ()), *steps)


def check_path(reference: str, state: str, path: tuple[str, ...], guide: Guide) -> None:
    """Refuse a path with a step that the guide does not allow."""
    for source, target in pairwise((state, *path)):
        if not may_move(source, target, guide):
            raise WrongState(f"{reference} is {spoken(state)}, so it cannot be {spoken(path[-1])}.")


def spoken(state: str) -> str:
    """A state's code as words in a sentence."""
    return {"content-revised": "revised", "draft": "a draft"}.get(state, state.replace("-", " "))
