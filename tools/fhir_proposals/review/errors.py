"""Why a step of the lifecycle did not happen."""

import re
from collections.abc import Iterable
from typing import ClassVar, Literal, NamedTuple

from fhir_proposals.fhir.errors import CannotRun, Error, Refused
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import printable
from fhir_proposals.store.errors import Conflict, Forbidden, Rejected, ServerError, Unauthorized

_LISTED = 10


class NextStep(NamedTuple):
    """The function of this package that gets past a problem, and the review to give it."""

    function: Literal["reconcile", "revise", "queue", "settle"]
    reference: str = ""


class ReviewError(Error):
    """The base of the errors of the lifecycle.

    `code` names its class in the command line's JSON, and `refusal` is the guide's code for it.
    """

    code: ClassVar[str] = "cannot-run"
    refusal: str

    def __init__(self, message: str, next_step: NextStep | None = None, *, refusal: str = ""):
        super().__init__(message)
        self.next_step = next_step
        self.refusal = refusal or self.refusal


class Blocked(ReviewError, Refused):
    """The plan has a conflict, or something that policy denies or that is invalid."""

    code, refusal = "blocked", "blocked"

    def __init__(self, message: str, issues: Iterable[Issue]):
        self.issues = tuple(issue for issue in issues if issue.is_error)
        super().__init__("\n".join([message, *issue_lines(self.issues)]))


class Invalid(Blocked):
    """The Bundle is not a valid proposal, whatever the chart holds."""

    code, refusal = "invalid", "invalid-proposal"


class NotAllowed(ReviewError, Refused):
    """This person may not make this decision."""

    code, refusal = "not-allowed", "forbidden"


class StaleView(ReviewError, Refused):
    """What the reviewer saw is not what would run."""

    code, refusal = "stale-view", "stale-view"


class UnsafeServer(ReviewError, Refused):
    """The server cannot apply this proposal safely, so nothing clinical was sent to it."""

    code, refusal = "unsafe-server", "unsafe-store"


class WrongState(ReviewError, Refused):
    """The proposal is not in a state that allows this step."""

    code, refusal = "wrong-state", "wrong-state"


class Unconfirmed(ReviewError, Refused):
    """The reviewer has not confirmed each high-risk change. `entries` are the indexes left."""

    code, refusal = "unconfirmed", "bad-request"

    def __init__(self, entries: Iterable[int]):
        self.entries = tuple(entries)
        numbers = ", ".join(str(index + 1) for index in self.entries)
        super().__init__(f"Each high-risk change needs confirming, and these are not: {numbers}.")


class NotAPerson(ReviewError, CannotRun):
    """Only a person on this server can review."""

    refusal = "not-a-person"


class OtherRules(ReviewError, CannotRun):
    """The review is under a policy or a profile that this host does not have."""

    refusal = "other-policy"


class NoSuchReview(ReviewError, CannotRun):
    """The reference is to nothing, or to something other than a review."""

    refusal = "not-found"


class Interrupted(ReviewError, CannotRun):
    """The chart is unchanged, but the review may have been left as executing."""

    refusal = "store-unavailable"

    def __init__(self, reference: str, cause: object, refusal: str = ""):
        super().__init__(
            f"Nothing was changed in the chart, but {reference} may have been left as executing. "
            f"{cause}\nReconciling returns it to review.",
            NextStep("reconcile", reference),
            refusal=refusal,
        )


class OutcomeUnknown(ReviewError, CannotRun):
    """The transaction was sent, and the server has not yet said whether it committed."""

    code, refusal = "outcome-unknown", "outcome-unknown"

    def __init__(self, reference: str, cause: object):
        self.reference = reference
        super().__init__(
            f"It is not yet known whether the changes were saved. {cause}\n"
            "Do not enter them by hand. When the server answers again, reconciling finds out, and "
            "never applies them twice.",
            NextStep("reconcile", reference),
        )


class WriteInDoubt(OutcomeUnknown):
    """The one write was sent to a chart server, got no answer, and cannot be found there."""

    def __init__(self, reference: str, cause: object):
        super().__init__(reference, cause)
        self.args = (
            f"It is not yet known whether the change was saved. {cause}\n"
            "It will not be sent again. Do not enter it by hand until someone has checked the "
            "chart, and settled this.",
        )
        self.next_step = NextStep("settle", reference)


TOO_LARGE = "This proposal is too large for the server. Split it into several."
NO_PROVENANCE = (
    "This server takes no Provenance records, so it cannot record a decision, or what was applied. "
    "Keep the records of review on a server that does, with the option Separate records, and "
    "propose one write at a time."
)


def unsafe_server(why: str) -> UnsafeServer:
    """The error for a server that cannot be trusted with some writes."""
    return UnsafeServer(f"{why}\nNothing was changed in the chart.")


def write_in_doubt(reference: str, refusal: str = "") -> WrongState:
    """The refusal of any other step while a write to a chart server is in doubt."""
    return WrongState(
        f"The write of {reference} was sent to the chart, and may have been saved. Nothing else "
        "can happen to it until that is known. Reconciling looks for it.",
        NextStep("reconcile", reference),
        refusal=refusal,
    )


def still_running(reference: str, refusal: str = "") -> WrongState:
    """The refusal of a second approval while the first may be running."""
    return WrongState(
        f"{reference} has been approved and may be running now. If that was interrupted, "
        "reconciling finds out how far it got.",
        NextStep("reconcile", reference),
        refusal=refusal,
    )


def refusal_of(error: Error) -> str:
    """The code of the guide's `refusal` with which an operation answers an error."""
    if isinstance(error, ReviewError):
        return error.refusal
    for kinds, refusal in (
        (Unauthorized, "unauthenticated"),
        (Forbidden, "forbidden"),
        ((Rejected, Conflict), "store-rejected"),
        (ServerError, "store-unavailable"),
    ):
        if isinstance(error, kinds):
            return refusal
    return "bad-request"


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
