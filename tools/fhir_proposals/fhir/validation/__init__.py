"""A general R4 validator, driven by snapshots. It knows nothing of proposals."""

from fhir_proposals.fhir.validation.rules import RULES, Rule
from fhir_proposals.fhir.validation.schema.codes import CodeVerdict, Coding, TerminologyServer
from fhir_proposals.fhir.validation.validator import UnknownProfile, Validator

__all__ = [
    "RULES",
    "CodeVerdict",
    "Coding",
    "Rule",
    "TerminologyServer",
    "UnknownProfile",
    "Validator",
]
