"""The suites that test someone else's implementation of the guide."""

from typing import TYPE_CHECKING

from fhir_proposals._exports import lazy_exports

if TYPE_CHECKING:
    from fhir_proposals.conformance.host import check_host as check_host
    from fhir_proposals.conformance.host import host_command as host_command
    from fhir_proposals.conformance.reference import answer as answer
    from fhir_proposals.conformance.report import Report as Report
    from fhir_proposals.conformance.store import check_store as check_store
    from fhir_proposals.conformance.validator import check_validator as check_validator
else:
    __getattr__, __dir__ = lazy_exports(__name__)
