"""Units of UCUM, and the units of vital signs."""

from tests.fhir.validation.scenarios.making import (
    LOINC,
    UCUM,
    case,
    concept,
    observation,
    quantity,
    to,
)

OFFLINE = "It needs a terminology server to see this."
SATURATION = observation(
    category=[concept("http://terminology.hl7.org/CodeSystem/observation-category", "vital-signs")],
    code=concept(LOINC, "2708-6"),
    subject=to("Patient/1"),
    effectiveDateTime="2030-01-31",
    valueQuantity=quantity(95, "%"),
)


def measured(code):
    return observation(valueQuantity=quantity(1, code))


SCENARIOS = [
    case("a unit may be a product", measured("10*3.{cells}/(kg.[HPF])")),
    case("a unit is UCUM's", measured("mmHg"), "unit", unlike_hl7=OFFLINE),
    case("a unit has its case", measured("Kg"), "unit", unlike_hl7=OFFLINE),
    case("a unit is well formed", measured("mg//dL"), "unit", unlike_hl7=OFFLINE),
    case(
        "a unit is UCUM's in an order too",
        {
            "resourceType": "MedicationRequest",
            "status": "active",
            "intent": "order",
            "medicationCodeableConcept": {"text": "Levothyroxine"},
            "subject": to("Patient/1"),
            "dispenseRequest": {"quantity": quantity(75, "mcg")},
        },
        "unit",
        unlike_hl7=OFFLINE,
    ),
    case(
        "an age is in a unit of UCUM",
        {"resourceType": "Condition", "subject": to("Patient/1"), "onsetAge": quantity(5, "yr")},
        "unit",
        unlike_hl7=OFFLINE,
    ),
    case(
        "a value set lists units of UCUM",
        {
            "resourceType": "ValueSet",
            "status": "draft",
            "compose": {"include": [{"system": UCUM, "concept": [{"code": "mcg"}]}]},
        },
        "unit",
        unlike_hl7=OFFLINE,
    ),
    case(
        "a component of a vital sign may have any unit",
        {
            **SATURATION,
            "component": [
                {"code": concept(LOINC, "3151-8"), "valueQuantity": quantity(6, "L/min")}
            ],
        },
        warning="binding-extensible",
    ),
]
