"""FHIRPath for R4: a strict parser, static types, and results that know where they came from."""

from fhir_proposals.fhir.fhirpath.engine import Path, Screen, compile_path, evaluate
from fhir_proposals.fhir.fhirpath.environment import Environment, Hooks
from fhir_proposals.fhir.fhirpath.errors import (
    FhirPathError,
    FhirPathLimitError,
    FhirPathSyntaxError,
    FhirPathTypeError,
    FhirPathUnavailable,
)
from fhir_proposals.fhir.fhirpath.items import PathNode
from fhir_proposals.fhir.fhirpath.tokens import quote

__all__ = [
    "Environment",
    "FhirPathError",
    "FhirPathLimitError",
    "FhirPathSyntaxError",
    "FhirPathTypeError",
    "FhirPathUnavailable",
    "Hooks",
    "Path",
    "PathNode",
    "Screen",
    "compile_path",
    "evaluate",
    "quote",
]
