"""R4 holds an Observation with a vital sign's code to a profile. This supplies what that asks."""

from fhir_proposals.agent.drafts import CannotDraft
from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.validation.resources.vital_signs import vital_sign_profiles

LOINC = "http://loinc.org"
CATEGORIES = "http://terminology.hl7.org/CodeSystem/observation-category"
CATEGORY = [{"coding": [{"system": CATEGORIES, "code": "vital-signs"}]}]


def completed(observation: Resource, definitions: Definitions) -> Resource:
    """A vital sign gains its category, a coded unit and the profile's own code. Others stay."""
    profiles = vital_sign_profiles(observation)
    if not profiles:
        return observation
    if profiles[0].endswith(("/bp", "/vitalspanel")):
        raise CannotDraft(
            "That code is for a panel. Use record_blood_pressure, or one sign's code."
        )
    snapshot = member(definitions.structure(profiles[0]), "snapshot")
    elements = {element["id"]: element for element in snapshot["element"]}
    quantity, code = observation["valueQuantity"], observation["code"]
    units = _units(elements["Observation.value[x]:valueQuantity.code"], definitions)
    if quantity["unit"] not in units:
        raise CannotDraft(f"The unit of this vital sign is one of: {', '.join(units)}.")
    general = [
        {"system": LOINC, "code": element["fixedCode"]}
        for name, element in elements.items()
        if name.startswith("Observation.code.coding:") and "fixedCode" in element
    ]
    codings = [*code["coding"], *(each for each in general if each not in code["coding"])]
    return {
        **observation,
        "category": CATEGORY,
        "code": {**code, "coding": codings},
        "valueQuantity": {**quantity, "system": UCUM, "code": quantity["unit"]},
    }


def _units(element: Resource, definitions: Definitions) -> list[str]:
    if "fixedCode" in element:
        return [element["fixedCode"]]
    return sorted(definitions.membership(element["binding"]["valueSet"]).codes[UCUM])
