"""A problem found in a resource, as data."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from fhir_proposals.fhir.jsonio import Pointer, Resource

Severity = Literal["fatal", "error", "warning", "information"]

LOSSLESS = ("xml-order", "xml-form")
"""Faults that make a text invalid, but leave no doubt about the resource that it holds."""

_CORE_EXTENSION = "http://hl7.org/fhir/StructureDefinition/operationoutcome-"


class Issue(NamedTuple):
    """One finding. Change a copy with `_replace`."""

    severity: Severity
    rule: str
    """An invariant's key, or the id of another check."""
    message: str
    path: str = ""
    """Where, as FHIRPath: `Bundle.entry[2].request`."""
    pointer: Pointer = ()
    """Where, as JSON keys and indexes from the root of the document."""
    hint: str = ""
    """How to fix it."""
    code: str = "invalid"
    """A code of FHIR's issue-type."""
    link: str = ""
    line: int = 0
    column: int = 0

    def at_line(self, line: int, column: int) -> "Issue":
        """A copy with a place in the text. Nearly every issue gets one, and `_replace` is slow."""
        return tuple.__new__(Issue, (*self[:-2], line, column))

    def with_help(self, hint: str, link: str) -> "Issue":
        """A copy with a hint and a link."""
        return tuple.__new__(Issue, (*self[:5], hint, self.code, link, self.line, self.column))

    @property
    def is_error(self) -> bool:
        """Whether this issue makes the resource invalid."""
        return self.severity in ("error", "fatal")


def has_errors(issues: Iterable[Issue]) -> bool:
    """Whether any issue makes the resource invalid."""
    return any(issue.is_error for issue in issues)


def to_outcome(issues: Iterable[Issue]) -> Resource:
    """Write issues as an OperationOutcome, which must hold at least one."""
    listed = list(issues) or [Issue("information", "", "No problems found.", code="informational")]
    return {"resourceType": "OperationOutcome", "issue": [_outcome_issue(i) for i in listed]}


def _outcome_issue(issue: Issue) -> dict[str, Any]:
    # R4 defines the line as an integer and the column as a string.
    extensions = [
        {"url": _CORE_EXTENSION + "issue-line", "valueInteger": issue.line},
        {"url": _CORE_EXTENSION + "issue-col", "valueString": str(issue.column)},
    ]
    details: dict[str, Any] = {"coding": [{"code": issue.rule}]} if issue.rule else {}
    written = {
        "extension": extensions if issue.line else [],
        "severity": issue.severity,
        "code": issue.code,
        "details": {**details, "text": issue.message},
        "diagnostics": f"{issue.hint} {issue.link}".strip(),
        "expression": [issue.path] if issue.path else [],
    }
    return {key: value for key, value in written.items() if value}
