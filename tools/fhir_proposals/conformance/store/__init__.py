"""`conform store`: can this FHIR server host change proposals?"""

from fhir_proposals.conformance.store.checks import CRITERIA, check_store

__all__ = ["CRITERIA", "check_store"]
