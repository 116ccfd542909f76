"""Change proposals for FHIR R4: the guide and its tooling.

The names here are the ones that most programs need. The rest of the public API is in `fhir`,
`proposal`, `store`, `review`, `agent` and `conformance`.
"""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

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
    from fhir_proposals.proposal.chart import memory_chart as memory_chart
    from fhir_proposals.proposal.conversion import propose as propose
    from fhir_proposals.proposal.digest import digest as digest
    from fhir_proposals.proposal.model import EntryPlan as EntryPlan
    from fhir_proposals.proposal.model import Outcome as Outcome
    from fhir_proposals.proposal.model import Plan as Plan
    from fhir_proposals.proposal.planner import plan as plan
    from fhir_proposals.proposal.policy import load_policy as load_policy
    from fhir_proposals.proposal.validation import Checker as Checker
    from fhir_proposals.proposal.validation import Verdict as Verdict
    from fhir_proposals.proposal.validation import validate as validate
    from fhir_proposals.proposal.validation.files import validate_files as validate_files
    from fhir_proposals.publish.build import build as build
    from fhir_proposals.publish.compare import compare as compare
    from fhir_proposals.store.client import FhirClient as FhirClient
else:
    __getattr__, __dir__ = lazy_exports(__name__)
