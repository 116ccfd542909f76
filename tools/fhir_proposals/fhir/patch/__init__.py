"""FHIRPath Patch: apply one, check one with no data, derive one, or translate it to JSON Patch."""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

if TYPE_CHECKING:
    from fhir_proposals.fhir.patch.apply import Resolution as Resolution
    from fhir_proposals.fhir.patch.apply import apply_patch as apply_patch
    from fhir_proposals.fhir.patch.apply import resolve_patch as resolve_patch
    from fhir_proposals.fhir.patch.apply import to_json_patch as to_json_patch
    from fhir_proposals.fhir.patch.check import check_patch as check_patch
    from fhir_proposals.fhir.patch.difference import diff as diff
    from fhir_proposals.fhir.patch.errors import PatchError as PatchError
    from fhir_proposals.fhir.patch.json_patch import apply_json_patch as apply_json_patch
    from fhir_proposals.fhir.patch.operations import read_operations as read_operations
else:
    __getattr__, __dir__ = lazy_exports(__name__)
