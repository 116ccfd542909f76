"""The guide's Author, Review host and Executor. All state lives in the FHIR server."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fhir_proposals.review.authoring import Submitted, assign, revise, submit, withdraw
    from fhir_proposals.review.deciding import approve, reject
    from fhir_proposals.review.errors import (
        Blocked,
        Invalid,
        NotAllowed,
        OutcomeUnknown,
        StaleView,
        UnsafeServer,
        WrongState,
    )
    from fhir_proposals.review.host import Host, Reviewer
    from fhir_proposals.review.looking import Review, open_review, prepare
    from fhir_proposals.review.recovery import reconcile
    from fhir_proposals.review.result import Result, Write
    from fhir_proposals.review.server_rules import ask_servers
    from fhir_proposals.review.sweeping import Swept, sweep
    from fhir_proposals.review.telemetry import Stats, rejections, stats
    from fhir_proposals.review.watching import watch
    from fhir_proposals.review.worklist import Item, queue

# Loaded on first use, so that `queue` does not pay for the planner and the validator.
_MODULES = {
    "authoring": ("Submitted", "assign", "revise", "submit", "withdraw"),
    "deciding": ("approve", "reject"),
    "errors": (
        *("Blocked", "Invalid", "NotAllowed", "OutcomeUnknown"),
        *("StaleView", "UnsafeServer", "WrongState"),
    ),
    "host": ("Host", "Reviewer"),
    "looking": ("Review", "open_review", "prepare"),
    "recovery": ("reconcile",),
    "result": ("Result", "Write"),
    "server_rules": ("ask_servers",),
    "sweeping": ("Swept", "sweep"),
    "telemetry": ("Stats", "rejections", "stats"),
    "watching": ("watch",),
    "worklist": ("Item", "queue"),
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
