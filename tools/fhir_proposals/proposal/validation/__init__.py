"""Validate resources against R4, the guide, and your own profiles."""

from fhir_proposals.proposal.validation.checker import Checker, validate
from fhir_proposals.proposal.validation.recognise import CORE
from fhir_proposals.proposal.validation.verdict import Verdict

__all__ = ["CORE", "Checker", "Verdict", "validate"]
