"""A general R4 validator, driven by snapshots. It knows nothing of proposals.

Start at `validator`. Each line here imports only from those below it:

    walk/        visits every value, checks its JSON form, and calls the checks that apply
    resources/   the rules of whole resources, a module for each type
    checks/      the rules of single values, a module for each topic
    run          the state of one validation, and how a check reports
    schema/      profiles and code systems, in the form that the checks read
    nodes, primitives, rules, wording
"""

from fhir_proposals.fhir.validation.rules import RULES
from fhir_proposals.fhir.validation.schema.codes import CodeVerdict, Coding, TerminologyServer
from fhir_proposals.fhir.validation.validator import Validator

__all__ = ["RULES", "CodeVerdict", "Coding", "TerminologyServer", "Validator"]
