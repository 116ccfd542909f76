"""Why a step of the lifecycle did not happen."""

import re
from collections.abc import Iterable
from typing import Any

from fhir_proposals.fhir.errors import CannotRun, Error, Refused
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import visible

_LISTED = 10


def listed(issues: Iterable[Issue]) -> list[str]:
    """Issues as indented lines. Each stays on its line, whatever the chart text in it holds."""
    lines = []
    for issue in issues:
        # A view numbers its changes from 1.
        entry = re.fullmatch(r"Bundle\.entry\[(\d+)\]", issue.path)
        place = f"Change {int(entry[1]) + 1}" if entry else issue.path
        where = f"{place}: " if place else ""
        lines.append("  " + visible(f"{where}{issue.message} {issue.hint}".rstrip()))
    if len(lines) > _LISTED:
        lines[_LISTED:] = [f"  ... and {len(lines) - _LISTED} more."]
    return lines


class Blocked(Refused):
    """The plan has a conflict, or something that policy denies or that is invalid."""

    def __init__(self, message: str, issues: Iterable[Issue]):
        self.issues = tuple(issue for issue in issues if issue.is_error)
        super().__init__("\n".join([message, *listed(self.issues)]))


class Invalid(Blocked):
    """The Bundle is not a valid proposal, whatever the chart holds."""


class NotAllowed(Refused):
    """This person may not make this decision."""


class StaleView(Refused):
    """What the reviewer saw is not what would run."""


class UnsafeServer(Refused):
    """The server cannot apply this proposal safely, so nothing clinical was sent to it."""


class WrongState(Refused):
    """The proposal is not in a state that allows this step."""


class OutcomeUnknown(CannotRun):
    """The transaction was sent, and the server has not yet said whether it committed."""

    def __init__(self, reference: str, cause: object, remedy: str = ""):
        self.reference = reference
        super().__init__(
            f"It is not yet known whether the changes were saved. {cause}\n"
            "Do not enter them by hand. When the server answers again, this finds out and "
            "never applies them twice:\n" + (remedy or f"  fhir-proposals apply {reference}")
        )


# The first that fits names an error for a program.
_CODES = {
    Invalid: "invalid",
    Blocked: "blocked",
    NotAllowed: "not-allowed",
    StaleView: "stale-view",
    UnsafeServer: "unsafe-server",
    WrongState: "wrong-state",
    OutcomeUnknown: "outcome-unknown",
    Refused: "refused",
    Error: "cannot-run",
}


def as_json(error: Error) -> dict[str, Any]:
    """An error as data, so that no program has to tell an unknown outcome by its wording."""
    return {
        "error": next(code for kind, code in _CODES.items() if isinstance(error, kind)),
        "message": str(error),
        "reference": error.reference if isinstance(error, OutcomeUnknown) else None,
        "issues": issues_as_json(error.issues if isinstance(error, Blocked) else ()),
    }


def issues_as_json(issues: Iterable[Issue]) -> list[dict[str, str]]:
    """Issues as data."""
    return [{"rule": i.rule, "path": i.path, "message": i.message} for i in issues]
