"""The guide's Author, Review host and Executor. All state lives in the FHIR server."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fhir_proposals.review.approval import approve, reject
    from fhir_proposals.review.decision.opening import Review, open_review, prepare
    from fhir_proposals.review.decision.server_rules import ask_servers
    from fhir_proposals.review.errors import (
        Blocked,
        Invalid,
        NotAllowed,
        OutcomeUnknown,
        StaleView,
        UnsafeServer,
        WrongState,
    )
    from fhir_proposals.review.execution.recovery import reconcile
    from fhir_proposals.review.host import Host, Reviewer
    from fhir_proposals.review.result import Result, Write
    from fhir_proposals.review.worklist.authoring import Submitted, assign, revise, submit, withdraw
    from fhir_proposals.review.worklist.listing import Item, queue
    from fhir_proposals.review.worklist.sweeping import Swept, sweep
    from fhir_proposals.review.worklist.telemetry import Stats, rejections, stats
    from fhir_proposals.review.worklist.watching import watch

# Loaded on first use, so that `queue` does not pay for the planner and the validator.
_MODULES = {
    "worklist.authoring": ("Submitted", "assign", "revise", "submit", "withdraw"),
    "approval": ("approve", "reject"),
    "errors": (
        *("Blocked", "Invalid", "NotAllowed", "OutcomeUnknown"),
        *("StaleView", "UnsafeServer", "WrongState"),
    ),
    "host": ("Host", "Reviewer"),
    "decision.opening": ("Review", "open_review", "prepare"),
    "execution.recovery": ("reconcile",),
    "result": ("Result", "Write"),
    "decision.server_rules": ("ask_servers",),
    "worklist.sweeping": ("Swept", "sweep"),
    "worklist.telemetry": ("Stats", "rejections", "stats"),
    "worklist.watching": ("watch",),
    "worklist.listing": ("Item", "queue"),
}

__all__ = [
    "Blocked", "Host", "Invalid", "Item", "NotAllowed", "OutcomeUnknown", "Result", "Review",
    "Reviewer", "StaleView", "Stats", "Submitted", "Swept", "UnsafeServer", "Write", "WrongState",
    "approve", "ask_servers", "assign", "open_review", "prepare", "queue", "reconcile",
    "reject", "rejections", "revise", "stats", "submit", "sweep", "watch", "withdraw",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
