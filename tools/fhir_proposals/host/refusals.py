"""Say why a request was not carried out, in one of the guide's codes."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.review import Blocked, Result, refusal_of

SIGNED_OUT = ("unauthenticated", "token-expired")
EXPIRED = "The token has expired. Nothing was changed in the chart. Get a new one, and try again."

_NOT_KNOWN = (
    "This host failed during the approval, so it is not known whether the changes were saved. "
    "Do not enter them by hand. The Task's state will tell."
)
_log = logging.getLogger(__name__)


class Refusal(Exception):
    """`code` is one of `guide.refusals`. `issues` are the findings behind it."""

    def __init__(self, code: str, message: str, issues: Iterable[Issue] = (), wait: int = 0):
        super().__init__(message)
        self.code, self.issues = code, tuple(issues)
        self.wait = wait
        """The seconds after which to try again, if that is known."""

    @property
    def headers(self) -> dict[str, str]:
        """What HTTP asks an answer with its status to say."""
        if self.code in SIGNED_OUT:
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": str(self.wait)} if self.wait else {}


@contextmanager
def refusing(expiry: Callable[[], float | None] = lambda: None) -> Iterator[None]:
    """Raise the library's errors as a `Refusal`. `expiry` gives that of the caller's token."""
    try:
        yield
    except Error as error:
        issues = error.issues if isinstance(error, Blocked) else ()
        raise _with_expiry_as_cause(
            Refusal(refusal_of(error), str(error), issues), expiry()
        ) from None
    except Refusal as refusal:
        raise _with_expiry_as_cause(refusal, expiry()) from None


@contextmanager
def perhaps_committing() -> Iterator[None]:
    """A fault of ours may come after the commit, and a plain error would read as a failure."""
    try:
        yield
    except (Error, Refusal):
        raise
    except Exception:
        _log.exception("An approval ended unexpectedly.")
        raise Refusal("outcome-unknown", _NOT_KNOWN) from None


def took_effect(result: Result) -> Result:
    """The result of a decision, unless its execution did not commit."""
    if result.refusal:
        raise Refusal(result.refusal, result.message, result.issues)
    return result


def _with_expiry_as_cause(refusal: Refusal, expires: float | None) -> Refusal:
    """A Store only says that it refuses a token. If that ran out during the call, say so."""
    is_about_access = refusal.code in ("unauthenticated", "forbidden", "store-unavailable")
    if is_about_access and expires is not None and expires <= time.time():
        return Refusal("token-expired", f"{EXPIRED}\n{refusal}", refusal.issues)
    return refusal
