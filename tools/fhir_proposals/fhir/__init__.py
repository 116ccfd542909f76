"""Plain FHIR R4, with no notion of proposals: definitions, FHIRPath, patches and validation."""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

if TYPE_CHECKING:
    from fhir_proposals.fhir.definitions import Definitions as Definitions
    from fhir_proposals.fhir.definitions import core as core
    from fhir_proposals.fhir.errors import ParseError as ParseError
    from fhir_proposals.fhir.fhirpath import Environment as Environment
    from fhir_proposals.fhir.fhirpath import FhirPathError as FhirPathError
    from fhir_proposals.fhir.fhirpath import FhirPathUnavailable as FhirPathUnavailable
    from fhir_proposals.fhir.fhirpath import PathNode as PathNode
    from fhir_proposals.fhir.fhirpath import compile_path as compile_path
    from fhir_proposals.fhir.fhirpath import evaluate as evaluate
    from fhir_proposals.fhir.fhirpath import quote as quote
    from fhir_proposals.fhir.jsonio import clone as clone
    from fhir_proposals.fhir.memory import MemoryStore as MemoryStore
    from fhir_proposals.fhir.packages import read_package as read_package
    from fhir_proposals.fhir.patch import PatchError as PatchError
    from fhir_proposals.fhir.patch import apply_json_patch as apply_json_patch
    from fhir_proposals.fhir.patch import check_patch as check_patch
    from fhir_proposals.fhir.patch import resolve_patch as resolve_patch
    from fhir_proposals.fhir.patch import to_json_patch as to_json_patch
    from fhir_proposals.fhir.snapshot import with_snapshot as with_snapshot
    from fhir_proposals.fhir.validation import Validator as Validator
else:
    __getattr__, __dir__ = lazy_exports(__name__)
