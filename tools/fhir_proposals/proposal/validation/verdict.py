"""The result of validating one resource."""

from typing import NamedTuple

from fhir_proposals.fhir.issues import Issue, has_errors, to_outcome
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.text import counted


class Verdict(NamedTuple):
    """What was found, and what the resource was checked against."""

    issues: tuple[Issue, ...]
    profiles: tuple[str, ...] = ()
    """The URLs of the profiles that were applied, besides R4's definition of the type."""
    resource_type: str = ""
    """Empty if the content could not be read as an R4 resource."""
    name: str = ""
    """The file, if there was one."""
    line: int = 0
    """The line of an NDJSON file that held the resource."""
    suppressed: int = 0
    """How many issues a file of messages left out."""

    @property
    def valid(self) -> bool:
        """Whether no issue is an error."""
        return not has_errors(self.issues)

    @property
    def source(self) -> str:
        """The file, with the line if it holds many resources."""
        return f"{self.name}:{self.line}" if self.line else self.name

    @property
    def basis(self) -> str:
        """What the resource was checked against, in words."""
        names = ", ".join(url.rpartition("/")[2] for url in self.profiles)
        return names or f"core R4 {self.resource_type}".rstrip()

    def outcome(self) -> Resource:
        """The verdict as an OperationOutcome. Its last issue says which profiles were applied."""
        against = ", ".join(self.profiles) or self.basis
        left_out = f" Suppressed: {counted(self.suppressed, 'issue')}." if self.suppressed else ""
        message = f"Checked against {against}.{left_out}"
        said = Issue("information", "profiles", message, code="informational")
        return to_outcome((*self.issues, said) if self.resource_type else self.issues)
