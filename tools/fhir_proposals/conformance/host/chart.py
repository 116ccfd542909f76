"""A synthetic patient's chart, and the entries that checks propose for it."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

from fhir_proposals.conformance.host.store import WatchedStore
from fhir_proposals.fhir.jsonio import Number, Resource, clone
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.store.transactions import create_entry, entry

_HL7 = "http://terminology.hl7.org/CodeSystem"
_CORE = "http://hl7.org/fhir/StructureDefinition"
_RXNORM = "http://www.nlm.nih.gov/research/umls/rxnorm"

SYNTHETIC = {"system": f"{_HL7}/v3-ActReason", "code": "HTEST"}
AI_ASSERTED = {"system": f"{_HL7}/v3-ObservationValue", "code": "AIAST"}
PARTIAL = {"system": f"{_HL7}/v3-ObservationValue", "code": "SUBSETTED"}
RESTRICTED = {"system": f"{_HL7}/v3-Confidentiality", "code": "R"}
SENSITIVE = {"system": f"{_HL7}/v3-ActCode", "code": "PSY"}

CHART_WORDS = ("Zephyrine", "Lisinopril", "Interpreter wanted", "metabolic panel")
"""Text from the chart, by which to tell that it has been copied."""

DOSE = "MedicationRequest.dosageInstruction[0].doseAndRate[0].dose.ofType(Quantity).value"
NEW_DOSE = Number("12.50")


def dose_in(order: Resource) -> Resource:
    """The Quantity that `DOSE` is the value of."""
    quantity: Resource = order["dosageInstruction"][0]["doseAndRate"][0]["doseQuantity"]
    return quantity


def add_note(record: Resource) -> None:
    """An edit that changes the meaning of no patch."""
    record.setdefault("note", []).append({"text": "Reports a dry cough."})


def operation(kind: str, path: str, **parts: Any) -> Resource:
    """An operation of a FHIRPath Patch. Its value is given by its key, such as `valueString`."""
    keys = {"name": "valueString", "part": "part"}
    written = [{"name": "type", "valueCode": kind}, {"name": "path", "valueString": path}]
    for name, value in parts.items():
        if name.startswith("value") or name == "part":
            written.append({"name": "value", name: value})
        else:
            written.append({"name": name, keys.get(name, "valueInteger"): value})
    return {"name": "operation", "part": written}


class SyntheticChart:
    """Each check has its own, so that nothing depends on what a host remembers of the last."""

    def __init__(self, store: WatchedStore) -> None:
        self._store = store
        name = [{"family": "Synthetic", "given": ["Zephyrine"]}]
        self.patient = self.add({"resourceType": "Patient", "name": name})
        self.subject = {"reference": self.patient}
        self.order = self.add(self.prescription())
        self.flag = self.add(self._about("Flag", "active", {"text": "Interpreter wanted"}))
        self.evidence = self.add(self.observation())

    def add(self, resource: Resource) -> str:
        """Store a record under a new id, and give its reference."""
        stored = {"meta": {"security": [SYNTHETIC]}, **resource, "id": str(uuid4())}
        self._store.write("PUT", reference_to(stored), stored)
        return reference_to(stored)

    def read(self, reference: str) -> Resource:
        """A record as the Store has it, or an empty one."""
        return self._store.store.read(reference) or {}

    def edit(self, reference: str, change: Callable[[Resource], object]) -> None:
        """Change a record, as a colleague would."""
        record = self.read(reference)
        change(record)
        self._store.write("PUT", reference, record)

    def remove(self, reference: str) -> None:
        """Delete a record, as a colleague would."""
        self._store.write("DELETE", reference)

    def label(self, reference: str, coding: Resource) -> None:
        """Add a security label."""
        self.edit(reference, lambda record: record["meta"]["security"].append(coding))

    def _about(self, resource_type: str, status: str, code: Resource) -> Resource:
        about = {"status": status, "code": code, "subject": self.subject}
        return {"resourceType": resource_type, **clone(about)}

    def observation(self) -> Resource:
        """A potassium result."""
        code = {"coding": [{"system": "http://loinc.org", "code": "2823-3"}], "text": "Potassium"}
        value = {"value": Number("4.10"), "unit": "mmol/L", "system": UCUM, "code": "mmol/L"}
        return {**self._about("Observation", "final", code), "valueQuantity": value}

    def allergy(self) -> Resource:
        """An active allergy."""
        active = {"system": f"{_HL7}/allergyintolerance-clinical", "code": "active"}
        return {
            "resourceType": "AllergyIntolerance",
            "clinicalStatus": {"coding": [active]},
            "code": {"text": "Latex"},
            "patient": self.subject,
        }

    def prescription(self, dose: int = 10) -> Resource:
        """An order with all that careless code loses: a trailing zero, a zone and extensions."""
        original = {"url": f"{_CORE}/originalText", "valueString": "with breakfast"}
        quantity = {"value": dose, "unit": "mg", "system": UCUM, "code": "mg"}
        drug = {"coding": [{"system": _RXNORM, "code": "29046"}], "text": "Lisinopril"}
        div = '<div xmlns="http://www.w3.org/1999/xhtml">A synthetic order</div>'
        return {
            "resourceType": "MedicationRequest",
            "text": {"status": "additional", "div": div},
            "status": "active",
            "intent": "order",
            "medicationCodeableConcept": drug,
            "subject": dict(self.subject),
            "authoredOn": "2026-03-02T09:30:00.000-04:00",
            "note": [{"text": "First"}, {"text": "Second"}],
            "dosageInstruction": [
                {
                    "patientInstruction": "Take with food.",
                    "_patientInstruction": {"id": "advice", "extension": [original]},
                    "doseAndRate": [{"doseQuantity": quantity}],
                }
            ],
            "dispenseRequest": {"quantity": {"value": Number("1.50"), "unit": "pack"}},
        }

    def create(self, resource: Resource) -> Resource:
        """An entry that creates a record, on condition that its new identifier is not there."""
        system, value = "urn:fhir-change-proposals:conformance", str(uuid4())
        created = create_entry({**resource, "identifier": [{"system": system, "value": value}]})
        created["request"]["ifNoneExist"] = f"identifier={system}|{value}"
        return created

    def patch(self, reference: str, *operations: Resource) -> Resource:
        """An entry that patches a record as it is now."""
        patch = {"resourceType": "Parameters", "parameter": list(operations)}
        return entry("PATCH", reference, patch, version_of(self.read(reference)))

    def delete(self, reference: str) -> Resource:
        """An entry that deletes a record as it is now."""
        return entry("DELETE", reference, None, version_of(self.read(reference)))

    def raise_dose(self, to: Number | int = NEW_DOSE) -> Resource:
        """An entry that changes the order's dose."""
        return self.patch(self.order, operation("replace", DOSE, valueDecimal=to))

    def with_raised_dose(self) -> Resource:
        """The order as it is now, as `raise_dose` should leave it."""
        order = self.read(self.order)
        dose_in(order)["value"] = NEW_DOSE
        return order

    def order_test(self, **more: Any) -> Resource:
        """An entry that orders a blood test."""
        request = self._about("ServiceRequest", "active", {"text": "Basic metabolic panel"})
        due = {"intent": "order", "occurrenceDateTime": "2030-03-16T08:00:00+05:30"}
        return self.create({**request, **due, **more})

    def book_visit(self, test: Resource) -> Resource:
        """An entry that refers to what another creates."""
        return self.create(
            {
                "resourceType": "Appointment",
                "status": "proposed",
                "basedOn": [{"reference": test["fullUrl"]}],
                "participant": [{"actor": self.subject, "status": "needs-action"}],
            }
        )
