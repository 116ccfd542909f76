"""What can go wrong with an expression. No message quotes the data, which may be a patient's."""

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.text import visible

_EXCERPT = 60


class FhirPathError(Refused):
    """An expression could not be evaluated. `position` is an offset into `expression`."""

    def __init__(self, message: str, position: int | None = None, hint: str = ""):
        super().__init__(message, position, hint)
        self.message = message
        self.position = position
        self.hint = hint
        self.expression = ""

    def __str__(self) -> str:
        said = f"{self.message} {self.hint}".rstrip()
        if not self.expression:
            return visible(said)
        start = max(0, (self.position or 0) - _EXCERPT)
        end = start + 2 * _EXCERPT
        excerpt = " ".join(self.expression[start:end].split())
        excerpt = f"{'…' if start else ''}{excerpt}{'…' if self.expression[end:] else ''}"
        where = "In" if self.position is None else f"At character {self.position + 1} of"
        return visible(f"{said} {where}: {excerpt}")


class FhirPathSyntaxError(FhirPathError):
    """The text is not FHIRPath, or calls a function that this engine lacks."""


class FhirPathTypeError(FhirPathError):
    """The expression cannot be right for the type that it is applied to."""


class FhirPathLimitError(FhirPathError):
    """The expression is too long or too deep, or needs too much work."""


class FhirPathUnavailable(FhirPathError):
    """The answer needs knowledge that the caller did not supply, such as a value set."""


FAILURES = (FhirPathError, RecursionError, ArithmeticError)
"""What evaluation can raise. Callers see each as a `FhirPathError`."""


class Unusual(Exception):
    """The data is not of the plain kind that a function of `hot` handles. Callers never see it."""
