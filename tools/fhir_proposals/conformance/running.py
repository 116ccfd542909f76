"""Run checks so that nothing an implementation does can hang or crash the suite."""

from collections.abc import Callable, Iterable, Iterator

from fhir_proposals.conformance.report import Check, Criterion
from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import Resource, loads
from fhir_proposals.store.errors import ServerError, Unauthorized, Unreachable

PATIENCE = 3
"""After this many checks in a row with no answer, the rest fail without being tried."""


class Failed(Exception):
    """A check does not hold. `detail` is fixed text; `diagnostic` may quote the implementation."""

    def __init__(self, detail: str, diagnostic: str = "") -> None:
        super().__init__(detail)
        self.detail = detail
        self.diagnostic = diagnostic


class NoAnswer(Failed):
    """The implementation hung or crashed."""


class Skipped(Exception):
    """A check does not apply. The message is fixed text."""


def require(holds: object, detail: str, diagnostic: str = "") -> None:
    """Fail the check unless something holds."""
    if not holds:
        raise Failed(detail, diagnostic)


def object_in(data: bytes | str) -> Resource | None:
    """What an implementation sent, if that is a JSON object."""
    try:
        found = loads(data)
    except ParseError:
        return None
    return found if isinstance(found, dict) else None


def run_checks(checks: Iterable[tuple[Criterion, Callable[[], object]]]) -> Iterator[Check]:
    """Run each check, which passes by returning.

    A server that is not there, or that refuses the token, says nothing about conformance: that
    error is raised.
    """
    silences, reached = 0, False
    for criterion, check in checks:
        if silences >= PATIENCE:
            yield criterion.failed("Not tried, because the implementation had stopped answering.")
            continue
        result, silent = _run(criterion, check, reached)
        if result.status != "skip":
            silences, reached = (silences + 1 if silent else 0), True
        yield result


def _run(criterion: Criterion, check: Callable[[], object], reached: bool) -> tuple[Check, bool]:
    try:
        check()
    except Skipped as reason:
        return criterion.skipped(str(reason)), False
    except Failed as failure:
        return criterion.failed(failure.detail, failure.diagnostic), isinstance(failure, NoAnswer)
    except ServerError as error:
        if isinstance(error, Unauthorized) or (isinstance(error, Unreachable) and not reached):
            raise
        if error.unanswered:
            return criterion.failed("The server did not answer.", str(error)), True
        return criterion.failed("The server gave an answer that is not allowed.", str(error)), False
    return criterion.passed(), False
