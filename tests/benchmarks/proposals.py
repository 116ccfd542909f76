"""Valid synthetic proposals that differ from one another in types, paths and values."""

import random
import uuid
from typing import Any

from fhir_proposals.fhir.jsonio import Number
from fhir_proposals.guide import bundled

UCUM = "http://unitsofmeasure.org"
LOCAL_CODES = "https://clinic.test/codes"
WORDS = ("review", "dose", "blood", "pressure", "morning", "clinic", "repeat", "advice", "renal")


class _Maker(random.Random):
    def words(self, count: int = 6) -> str:
        return " ".join(self.choices(WORDS, k=count)) + f" {self.randrange(10**4)}"

    def uuid(self) -> str:
        return str(uuid.UUID(int=self.getrandbits(128), version=4))

    def day(self) -> str:
        return f"{self.randint(2026, 2035)}-{self.randint(1, 12):02}-{self.randint(1, 28):02}"

    def instant(self) -> str:
        return f"{self.day()}T{self.randrange(24):02}:{self.randrange(60):02}:00Z"

    def decimal(self) -> Number:
        return Number(f"{self.randint(1, 400)}.{self.randrange(100):02}")

    def quantity(self) -> dict[str, Any]:
        unit = self.choice(["mg", "mL", "mm[Hg]", "kg"])
        return {"value": self.decimal(), "unit": unit, "system": UCUM, "code": unit}

    def concept(self) -> dict[str, Any]:
        coding = {"system": LOCAL_CODES, "code": f"c{self.randrange(10**5)}"}
        return {"coding": [coding], "text": self.words(3)}

    def reference(self, type_name: str) -> dict[str, str]:
        return {"reference": f"{type_name}/r{self.randrange(10**6)}"}

    def created(self, patient: dict[str, str], orders: list[str]) -> dict[str, Any]:
        """A resource to create. It may refer to the proposal's earlier ServiceRequests."""
        based_on = {"basedOn": [{"reference": self.choice(orders)}]} if orders else {}
        match self.randrange(5):
            case 0:
                return {
                    "resourceType": "Appointment",
                    "status": "proposed",
                    "description": self.words(),
                    "minutesDuration": self.randint(10, 60),
                    **based_on,
                    "participant": [{"actor": patient, "status": "needs-action"}],
                }
            case 1:
                return {
                    "resourceType": "Observation",
                    **based_on,
                    "status": self.choice(["preliminary", "final"]),
                    "code": self.concept(),
                    "subject": patient,
                    "effectiveDateTime": self.instant(),
                    "valueQuantity": self.quantity(),
                }
            case 2:
                repeat = {"frequency": self.randint(1, 4), "period": 1, "periodUnit": "d"}
                dosage = {
                    "text": self.words(),
                    "timing": {"repeat": repeat},
                    "doseAndRate": [{"doseQuantity": self.quantity()}],
                }
                return {
                    "resourceType": "MedicationRequest",
                    "status": "active",
                    "intent": "order",
                    "medicationCodeableConcept": self.concept(),
                    "subject": patient,
                    "requester": self.reference("Practitioner"),
                    "dosageInstruction": [dosage],
                }
            case 3:
                return {
                    "resourceType": "Goal",
                    "lifecycleStatus": self.choice(["proposed", "active"]),
                    "description": {"text": self.words()},
                    "subject": patient,
                    "target": [{"dueDate": self.day()}],
                }
            case _:
                return {
                    "resourceType": "ServiceRequest",
                    "status": "active",
                    "intent": "order",
                    "code": self.concept(),
                    "subject": patient,
                    "occurrenceDateTime": self.day(),
                }

    def operations(self, type_name: str) -> list[dict[str, Any]]:
        """One or two operations. Predicates and indexes vary, so that few paths come twice."""
        code, nth = f"c{self.randrange(10**5)}", self.randrange(4)
        coded = f"coding.where(system = '{LOCAL_CODES}' and code = '{code}').exists()"
        dosage = f"dosageInstruction.where(timing.repeat.frequency = {self.randint(1, 24)})"
        choices = {
            "MedicationRequest": [
                (f"{dosage}.doseAndRate[{nth}].dose.ofType(Quantity).value", "Decimal"),
                (f"dosageInstruction[{nth}].text", "String"),
                ("dispenseRequest.validityPeriod.end", "DateTime"),
            ],
            "Goal": [
                (f"target.where(measure.{coded}).due", "Date"),
                (f"target[{nth}].detail", "Quantity"),
                ("description.text", "String"),
            ],
            "CarePlan": [
                (f"activity.where(detail.code.{coded}).detail.description", "String"),
                ("period.end", "DateTime"),
                (f"category[{nth}]", "CodeableConcept"),
            ],
            "Condition": [("severity", "CodeableConcept"), (f"note[{nth}].text", "Markdown")],
        }[type_name]
        return [
            self.operation(f"{type_name}.{path}", value_type)
            for path, value_type in self.sample(choices, self.randint(1, 2))
        ]

    def operation(self, path: str, value_type: str) -> dict[str, Any]:
        makers = {
            "Decimal": self.decimal,
            "Date": self.day,
            "DateTime": self.instant,
            "Quantity": self.quantity,
            "CodeableConcept": self.concept,
        }
        kind = self.choice(["replace"] * 5 + ["delete"])
        parts = [{"name": "type", "valueCode": kind}, {"name": "path", "valueString": path}]
        if kind == "replace":
            value = makers.get(value_type, self.words)()
            parts.append({"name": "value", f"value{value_type}": value})
        return {"name": "operation", "part": parts}

    def change(self, number: int, patient: dict[str, str], orders: list[str]) -> dict[str, Any]:
        """The `resource` and `request` of one entry."""
        pin = f'W/"{self.randint(1, 40)}"'
        [method] = self.choices(["POST", "PATCH", "DELETE"], [9, 9, 2])
        if method == "DELETE":
            return {"request": {"method": method, "url": f"Flag/f{number}", "ifMatch": pin}}
        if method == "PATCH":
            target = self.choice(["MedicationRequest", "Goal", "CarePlan", "Condition"])
            return {
                "resource": {"resourceType": "Parameters", "parameter": self.operations(target)},
                "request": {"method": method, "url": f"{target}/t{number}", "ifMatch": pin},
            }
        system, value = bundled().identifier_system("proposal-entry"), self.uuid()
        resource = self.created(patient, orders)
        search = f"identifier={system}|{value}"
        return {
            "resource": {**resource, "identifier": [{"system": system, "value": value}]},
            "request": {"method": method, "url": resource["resourceType"], "ifNoneExist": search},
        }


def varied_proposal(entries: int, seed: int) -> dict[str, Any]:
    """A proposal that is valid and draws no warning. Its targets are in no chart."""
    guide, maker = bundled(), _Maker(f"{entries} {seed}")
    patient, orders, made = maker.reference("Patient"), [], []
    for number in range(entries):
        entry = {
            "extension": [{"url": guide.url("entry-intent"), "valueString": maker.words()}],
            "fullUrl": f"urn:uuid:{maker.uuid()}",
            **maker.change(number, patient, orders),
        }
        if entry["request"]["url"] == "ServiceRequest":
            orders.append(entry["fullUrl"])
        made.append(entry)
    evidence = maker.reference("Observation")["reference"]
    about = [
        {"url": guide.url("proposal-summary"), "valueString": maker.words(12)},
        {"url": guide.url("proposal-reason"), "valueString": maker.words(12)},
        {"url": guide.url("proposal-evidence"), "valueUri": evidence},
    ]
    return {
        "resourceType": "Bundle",
        "meta": {"extension": about},
        "identifier": {"system": guide.identifier_system("proposal"), "value": maker.uuid()},
        "type": "transaction",
        "entry": made,
    }
