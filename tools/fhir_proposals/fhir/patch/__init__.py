"""FHIRPath Patch: apply one, check one with no data, derive one, or translate it to JSON Patch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fhir_proposals.fhir.patch.check import check_patch
from fhir_proposals.fhir.patch.errors import PatchError
from fhir_proposals.fhir.patch.operations import Operation, read_operations

if TYPE_CHECKING:
    from fhir_proposals.fhir.patch.apply import (
        AppliedOperation,
        Resolution,
        apply_patch,
        resolve_patch,
        to_json_patch,
    )
    from fhir_proposals.fhir.patch.difference import diff
    from fhir_proposals.fhir.patch.json_patch import apply_json_patch

__all__ = [
    "AppliedOperation",
    "Operation",
    "PatchError",
    "Resolution",
    "apply_json_patch",
    "apply_patch",
    "check_patch",
    "diff",
    "read_operations",
    "resolve_patch",
    "to_json_patch",
]


def __getattr__(name: str) -> Any:
    """`validate` only checks patches, so the rest is imported when it is first used."""
    if name not in __all__:
        raise AttributeError(name)
    module = {"diff": "difference", "apply_json_patch": "json_patch"}.get(name, "apply")
    return getattr(import_module(f"{__name__}.{module}"), name)
