"""What goes into the store and what comes out, in the terms of FHIR's REST API."""

from dataclasses import dataclass
from typing import Any

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.fhir.jsonio import Resource

_ISSUE_CODES = {
    401: "login",
    403: "forbidden",
    404: "not-found",
    405: "not-supported",
    410: "deleted",
    412: "conflict",
    413: "too-long",
    415: "not-supported",
    422: "processing",
    500: "exception",
}


@dataclass(frozen=True)
class Request:
    """One interaction."""

    method: str
    url: str
    """Relative to the base: `Patient/1`, `Task?status=requested`."""
    body: Any = None
    """A resource, or the list that is a JSON Patch."""
    if_match: str | None = None
    if_none_exist: str | None = None
    base: str = ""
    """The store's own URL, where it has one, for the links in a page of results."""


@dataclass(frozen=True)
class Response:
    """The result of one interaction."""

    status: int
    resource: Resource | None = None
    """What was read, or what is stored after a write."""
    location: str = ""
    """`Type/id/_history/version` of a stored `resource`."""


class StoreError(Refused):
    """An interaction failed, and changed nothing."""

    def __init__(self, status: int, message: str, issues: tuple[Issue, ...] = ()) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.issues = issues
        self.entry: int | None = None
        """The index of the entry that failed, in a transaction."""

    def __str__(self) -> str:
        return self.message if self.entry is None else f"Entry {self.entry}: {self.message}"

    def outcome(self) -> Resource:
        """This error as an OperationOutcome."""
        path = "" if self.entry is None else f"Bundle.entry[{self.entry}]"
        code = _ISSUE_CODES.get(self.status, "invalid")
        return to_outcome([Issue("error", "", str(self), path, code=code), *self.issues])


class UnsupportedSearch(StoreError):
    """A search is malformed, or asks for more than the store can do."""

    def __init__(self, message: str) -> None:
        super().__init__(400, message)


class Guard:
    """Decides what a caller may do. This one allows everything; a subclass raises `StoreError`."""

    def allow(self, permission: str, resource_type: str) -> None:
        """Asked before an interaction. `permission` is one letter of SMART's `cruds`."""

    def reaches(self, permission: str, resource: Resource) -> bool:
        """Asked of each record that an allowed read or search would give."""
        return True

    def accept(self, before: Resource | None, after: Resource | None) -> None:
        """Asked before a write, with references rewritten and any patch applied."""
