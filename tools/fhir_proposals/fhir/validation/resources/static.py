"""Check the FHIRPath that a definition holds, with no data to run it on."""

from collections.abc import Sequence

from fhir_proposals.fhir.fhirpath import FhirPathError, compile_path
from fhir_proposals.fhir.validation.run import Run

_VARIABLES: dict[str, str | None] = {"extension": "Extension", "profile": None}


def expression_fault(
    run: Run, expression: str, types: Sequence[str], lenient: bool = True
) -> tuple[str, str] | None:
    """A message and a hint, if an expression does not parse or fits none of the types."""
    try:
        path = compile_path(expression, run.definitions, lenient=lenient)
    except FhirPathError as error:
        return error.message, error.hint
    faults = []
    for name in types:
        if run.definitions.type(name) is None:
            return None
        try:
            if path.check(name, _VARIABLES).types == frozenset():
                faults.append((f"On a {name} this can never select anything.", ""))
                continue
        except FhirPathError as error:
            faults.append((error.message, error.hint))
        else:
            return None
    return next(iter(faults), None)
