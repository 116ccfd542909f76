"""Say why a request was not carried out, in one of the guide's codes."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.review import Blocked, Result, error_code
from fhir_proposals.store.errors import Forbidden, ServerError, Unauthorized

EXPIRED = "The token has expired. Nothing was changed in the chart. Get a new one, and try again."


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
        if self.code in ("unauthenticated", "token-expired"):
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": str(self.wait)} if self.wait else {}


@contextmanager
def refusing(expires: float | None = None) -> Iterator[None]:
    """Raise the library's errors as a `Refusal`. `expires` is when the caller's token does."""
    try:
        yield
    except Error as error:
        issues = error.issues if isinstance(error, Blocked) else ()
        raise _blaming_expiry(Refusal(refusal_of(error), str(error), issues), expires) from None


def refusal_of(error: Error) -> str:
    """The guide's code for an error."""
    named = {"invalid": "invalid-proposal", "not-allowed": "forbidden", "cannot-run": "bad-request"}
    named |= {"unsafe-server": "unsafe-store", "refused": "bad-request"}
    if isinstance(error, ServerError):
        kinds = {Unauthorized: "unauthenticated", Forbidden: "forbidden"}
        return next((c for k, c in kinds.items() if isinstance(error, k)), "store-unavailable")
    return getattr(error, "refusal", named.get(error_code(error), error_code(error)))


def took_effect(result: Result) -> Result:
    """The result of a decision, unless its execution did not commit."""
    if result.failure not in (None, "canary"):
        raise Refusal(getattr(result, "refusal", "stale-view"), result.message, result.issues)
    return result


def _blaming_expiry(refusal: Refusal, expires: float | None) -> Refusal:
    """A Store only says 401, and a token that ran out during the call is the usual cause."""
    if refusal.code == "unauthenticated" and expires is not None and expires <= time.time():
        return Refusal("token-expired", EXPIRED)
    return refusal
