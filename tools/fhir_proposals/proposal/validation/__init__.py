"""Validate resources against R4, the guide, and your own profiles."""

from fhir_proposals.proposal.validation.checker import CORE, Checker, validate
from fhir_proposals.proposal.validation.verdict import Verdict

__all__ = ["CORE", "Checker", "Verdict", "validate"]
