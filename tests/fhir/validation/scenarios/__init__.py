"""Inputs with the errors that each must draw. HL7's validator judges the same ones in interop/."""

from tests.fhir.validation.scenarios import (
    advanced_profiles,
    answers,
    codes,
    definitions,
    extensions,
    form,
    measures,
    profiles,
    references,
    slicing,
    units,
    written_by_hand,
)

MODULES = (
    form, codes, references, extensions, profiles, slicing, definitions, written_by_hand, answers,
    measures, units, advanced_profiles,
)  # fmt: skip
SCENARIOS = [scenario for module in MODULES for scenario in module.SCENARIOS]
