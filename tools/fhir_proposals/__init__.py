"""Change proposals for FHIR R4: the guide and its tooling.

The names here are the ones that most programs need. Each is loaded on first use, so that a
command pays only for what it does. The lifecycle is in `fhir_proposals.review`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fhir_proposals.fhir.documents import read_resource as read_resource
    from fhir_proposals.fhir.errors import CannotRun as CannotRun
    from fhir_proposals.fhir.errors import Error as Error
    from fhir_proposals.fhir.errors import Refused as Refused
    from fhir_proposals.fhir.issues import Issue as Issue
    from fhir_proposals.fhir.jsonio import Number as Number
    from fhir_proposals.fhir.jsonio import dumps as dumps
    from fhir_proposals.fhir.jsonio import loads as loads
    from fhir_proposals.fhir.patch import apply_patch as apply_patch
    from fhir_proposals.fhir.patch import diff as diff
    from fhir_proposals.fhir.xmlio import from_xml as from_xml
    from fhir_proposals.fhir.xmlio import to_xml as to_xml
    from fhir_proposals.proposal.builder import Builder as Builder
    from fhir_proposals.proposal.chart import folder_chart as folder_chart
    from fhir_proposals.proposal.digest import digest as digest
    from fhir_proposals.proposal.planner import plan as plan
    from fhir_proposals.proposal.policy import load_policy as load_policy
    from fhir_proposals.proposal.validation import Checker as Checker
    from fhir_proposals.proposal.validation import Verdict as Verdict
    from fhir_proposals.proposal.validation import validate as validate
    from fhir_proposals.proposal.validation.files import validate_files as validate_files
    from fhir_proposals.store.client import FhirClient as FhirClient

_MODULES = {
    "fhir.documents": ("read_resource",),
    "fhir.errors": ("CannotRun", "Error", "Refused"),
    "fhir.issues": ("Issue",),
    "fhir.jsonio": ("Number", "dumps", "loads"),
    "fhir.patch": ("apply_patch", "diff"),
    "fhir.xmlio": ("from_xml", "to_xml"),
    "proposal.builder": ("Builder",),
    "proposal.chart": ("folder_chart",),
    "proposal.digest": ("digest",),
    "proposal.planner": ("plan",),
    "proposal.policy": ("load_policy",),
    "proposal.validation": ("Checker", "Verdict", "validate"),
    "proposal.validation.files": ("validate_files",),
    "store.client": ("FhirClient",),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
