"""Why a step of the lifecycle did not happen."""

import re
from collections.abc import Iterable
from typing import ClassVar, Literal, NamedTuple

from fhir_proposals.fhir.errors import CannotRun, Error, Refused
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import printable

_LISTED = 10


class NextStep(NamedTuple):
    """The function of this package that gets past a problem, and the review to give it."""

    function: Literal["reconcile", "revise", "queue"]
    reference: str = ""


class ReviewError(Error):
    """The base of the errors below. `code` names each for a program."""

    code: ClassVar[str]

    def __init__(self, message: str, next_step: NextStep | None = None):
        super().__init__(message)
        self.next_step = next_step


class Blocked(ReviewError, Refused):
    """The plan has a conflict, or something that policy denies or that is invalid."""

    code = "blocked"

    def __init__(self, message: str, issues: Iterable[Issue]):
        self.issues = tuple(issue for issue in issues if issue.is_error)
        super().__init__("\n".join([message, *issue_lines(self.issues)]))


class Invalid(Blocked):
    """The Bundle is not a valid proposal, whatever the chart holds."""

    code = "invalid"


class NotAllowed(ReviewError, Refused):
    """This person may not make this decision."""

    code = "not-allowed"


class StaleView(ReviewError, Refused):
    """What the reviewer saw is not what would run."""

    code = "stale-view"


class UnsafeServer(ReviewError, Refused):
    """The server cannot apply this proposal safely, so nothing clinical was sent to it."""

    code = "unsafe-server"


class WrongState(ReviewError, Refused):
    """The proposal is not in a state that allows this step."""

    code = "wrong-state"


class Unconfirmed(ReviewError, Refused):
    """The reviewer has not confirmed each high-risk change. `entries` are the indexes left."""

    code = "unconfirmed"

    def __init__(self, entries: Iterable[int]):
        self.entries = tuple(entries)
        numbers = ", ".join(str(index + 1) for index in self.entries)
        super().__init__(f"Each high-risk change needs confirming, and these are not: {numbers}.")


class OtherRules(ReviewError, CannotRun):
    """The review is under a policy or a profile that this host does not have."""

    code = "cannot-run"


class NoSuchReview(ReviewError, CannotRun):
    """The reference is to nothing, or to something other than a review."""

    code = "cannot-run"


class Interrupted(ReviewError, CannotRun):
    """The chart is unchanged, but the review may have been left as executing."""

    code = "cannot-run"

    def __init__(self, reference: str, cause: object):
        super().__init__(
            f"Nothing was changed in the chart, but {reference} may have been left as executing. "
            f"{cause}\nReconciling returns it to review.",
            NextStep("reconcile", reference),
        )


class OutcomeUnknown(ReviewError, CannotRun):
    """The transaction was sent, and the server has not yet said whether it committed."""

    code = "outcome-unknown"

    def __init__(self, reference: str, cause: object):
        self.reference = reference
        super().__init__(
            f"It is not yet known whether the changes were saved. {cause}\n"
            "Do not enter them by hand. When the server answers again, reconciling finds out, and "
            "never applies them twice.",
            NextStep("reconcile", reference),
        )


def still_running(reference: str) -> WrongState:
    """The refusal of a second approval while the first may be running."""
    return WrongState(
        f"{reference} has been approved and may be running now. If that was interrupted, "
        "reconciling finds out how far it got.",
        NextStep("reconcile", reference),
    )


def error_code(error: Error) -> str:
    """The name of an error, so that no program has to tell an unknown outcome by its wording."""
    if isinstance(error, ReviewError):
        return error.code
    return "refused" if isinstance(error, Refused) else "cannot-run"


def issue_lines(issues: Iterable[Issue]) -> list[str]:
    """Issues as indented lines. Each stays on its line, whatever the chart text in it holds."""
    lines = []
    for issue in issues:
        # A view numbers its changes from 1.
        entry = re.fullmatch(r"Bundle\.entry\[(\d+)\]", issue.path)
        place = f"Change {int(entry[1]) + 1}" if entry else issue.path
        where = f"{place}: " if place else ""
        lines.append("  " + printable(f"{where}{issue.message} {issue.hint}".rstrip()))
    if len(lines) > _LISTED:
        lines[_LISTED:] = [f"  ... and {len(lines) - _LISTED} more."]
    return lines
