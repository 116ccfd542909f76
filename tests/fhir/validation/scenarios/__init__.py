"""Inputs with the errors that each must draw. HL7's validator judges the same ones in interop/."""

from tests.fhir.validation.scenarios import (
    codes,
    definitions,
    extensions,
    form,
    profiles,
    references,
    slicing,
    written_by_hand,
)

MODULES = (form, codes, references, extensions, profiles, slicing, definitions, written_by_hand)
SCENARIOS = [scenario for module in MODULES for scenario in module.SCENARIOS]
