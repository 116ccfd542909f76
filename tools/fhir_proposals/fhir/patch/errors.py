"""Why a patch cannot be applied, and where in the patch the cause is."""

from typing import Literal

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer

Reason = Literal["malformed", "no-match", "several", "exists", "range", "test"]


class PatchError(Refused):
    """A patch was refused, and nothing was changed.

    `reason` is `malformed` when the patch is wrong for any resource of the type. The other
    reasons depend on the data.
    """

    def __init__(self, issues: list[Issue], reason: Reason = "malformed"):
        super().__init__(issues, reason)
        self.issues = issues
        self.reason = reason

    @property
    def operation(self) -> int | None:
        """The index of the first operation at fault."""
        return next((step for step in self.issues[0].pointer if isinstance(step, int)), None)

    def __str__(self) -> str:
        said = (f"{issue.path}: {issue.message} {issue.hint}" for issue in self.issues)
        return "\n".join(line.strip(": ") for line in said)


def issue_at(pointer: Pointer, rule: str, message: str, hint: str = "") -> Issue:
    """An error at a place in the Parameters."""
    steps = (f"[{step}]" if isinstance(step, int) else _element(step) for step in pointer)
    return Issue("error", rule, message, "Parameters" + "".join(steps), pointer, hint)


def _element(key: str) -> str:
    return ".value" if key.lstrip("_").startswith("value") else f".{key}"
