"""The JavaScript libraries that we compare with: fhirpath.js and Medplum's validator."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fhir_proposals.fhir.jsonio import dumps
from tests.interop.harness import installed
from tests.interop.harness.process import Lines, running


@dataclass(frozen=True)
class FhirPathJs:
    """fhirpath.js with its R4 model."""

    lines: Lines

    def evaluate(
        self,
        expression: str,
        resource: Any,
        base: str | None = None,
        variables: Mapping[str, Any] | None = None,
    ) -> list[Any]:
        """Evaluate on a resource, or on a part of one whose element path is `base`."""
        reply = self.lines.ask(
            expression=expression, resource=resource, base=base, variables=variables
        )
        return reply["result"]

    def evaluate_on_each(self, subjects: str, expression: str, resource: Any) -> list[list[Any]]:
        """Evaluate as an invariant is: once on each node that `subjects` selects."""
        return self.lines.ask(subjects=subjects, expression=expression, resource=resource)["result"]


@dataclass(frozen=True)
class MedplumValidator:
    """Medplum's `validateResource` on plain R4."""

    lines: Lines

    def validate(self, resource: dict[str, Any]) -> tuple[list[dict[str, Any]], float]:
        """The issues, and the seconds that the call took inside Node."""
        reply = self.lines.ask(content=dumps(resource))
        return reply["issues"], reply["seconds"]

    def seconds_from_bytes(self, contents: list[bytes]) -> list[float]:
        """The seconds that parsing and validating each took inside Node, one after the other."""
        return self.lines.ask(contents=[each.decode() for each in contents])["seconds"]


@contextmanager
def fhirpath_js() -> Iterator[FhirPathJs]:
    """Run fhirpath.js for the length of the block."""
    with running(installed.node("fhirpath.js")) as lines:
        yield FhirPathJs(lines)


@contextmanager
def medplum_validator() -> Iterator[MedplumValidator]:
    """Run Medplum's validator for the length of the block."""
    with running(installed.node("medplum-validator.js")) as lines:
        yield MedplumValidator(lines)
