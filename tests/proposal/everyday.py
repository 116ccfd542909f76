"""Nine everyday changes to a Synthea patient, as an agent would write them.

Each takes the store, and gives the edited and new resources in plain JSON.
"""

import base64
import json

from fhir_proposals import dumps

THO = "http://terminology.hl7.org/CodeSystem/"
RXNORM = "http://www.nlm.nih.gov/research/umls/rxnorm"


def as_javascript(resource):
    """A resource after JSON.parse, which has one kind of number."""

    def number(text):
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.loads(dumps(resource), parse_float=number)


def coded(system, code, display=None):
    named = {"display": display} if display else {}
    return {"coding": [{"system": system, "code": code, **named}]}


def found(store, query):
    return [as_javascript(record) for record in store.search(query)]


def patient_of(store):
    """A living patient who has a dosed order among three or more active ones."""
    for patient in store.search("Patient?deceased=false"):
        orders = store.search(f"MedicationRequest?subject=Patient/{patient['id']}&status=active")
        if len(orders) >= 3 and any(map(_is_dosed, orders)):
            return {"reference": f"Patient/{patient['id']}"}
    raise LookupError("The export has no such patient.")


def _is_dosed(order):
    return "doseAndRate" in order.get("dosageInstruction", [{}])[0]


def scheduling(patient):
    """What Synthea does not make: an open task, and a booked appointment with slots."""

    def slot(id, status, day):
        times = {"start": f"2031-03-{day}T09:00:00Z", "end": f"2031-03-{day}T09:20:00Z"}
        schedule = {"display": "Clinic"}
        return {"resourceType": "Slot", "id": id, "schedule": schedule, "status": status, **times}

    booked = slot("booked", "busy", 10)
    task = {"resourceType": "Task", "id": "call", "status": "requested", "intent": "order"}
    appointment = {
        "resourceType": "Appointment",
        "id": "review",
        "status": "booked",
        "start": booked["start"],
        "end": booked["end"],
        "slot": [{"reference": "Slot/booked"}],
        "participant": [{"actor": patient, "status": "accepted"}],
    }
    return [booked, slot("open", "free", 17), {**task, "for": patient}, appointment]


def reconcile_medication(store, patient):
    active = found(store, f"MedicationRequest?subject={patient['reference']}&status=active")
    raised, first, second, *_ = sorted(active, key=_is_dosed, reverse=True)
    raised["dosageInstruction"][0]["doseAndRate"][0]["doseQuantity"]["value"] *= 2
    added = {
        "resourceType": "MedicationRequest",
        "status": "active",
        "intent": "order",
        "medicationCodeableConcept": coded(RXNORM, "617310", "atorvastatin 20 MG Oral Tablet"),
        "subject": patient,
        "requester": raised["requester"],
        "dosageInstruction": [{"text": "One tablet at night"}],
    }
    return [first | {"status": "stopped"}, second | {"status": "stopped"}, added, raised]


def add_an_allergy(store, patient):
    return [
        {
            "resourceType": "AllergyIntolerance",
            "clinicalStatus": coded(f"{THO}allergyintolerance-clinical", "active"),
            "verificationStatus": coded(f"{THO}allergyintolerance-verification", "confirmed"),
            "code": coded(RXNORM, "7980", "penicillin G"),
            "patient": patient,
        }
    ]


def resolve_a_problem(store, patient):
    problem = found(store, f"Condition?subject={patient['reference']}&clinical-status=active")[0]
    resolved = coded(f"{THO}condition-clinical", "resolved")
    return [problem | {"clinicalStatus": resolved, "abatementDateTime": "2027-01-04"}]


def mark_a_result_entered_in_error(store, patient):
    return [found(store, "Observation?category=laboratory")[0] | {"status": "entered-in-error"}]


def record_a_vaccine(store, patient):
    return [
        {
            "resourceType": "Immunization",
            "status": "completed",
            "vaccineCode": coded("http://hl7.org/fhir/sid/cvx", "140"),
            "patient": patient,
            "occurrenceDateTime": "2027-01-04",
            "primarySource": True,
        }
    ]


def change_phone_and_address(store, patient):
    record = as_javascript(store.read(patient["reference"]))
    record["telecom"][0]["value"] = "555-010-0199"
    record["address"][0]["line"] = ["12 Synthetic Way"]
    return [record]


def add_a_progress_note(store, patient):
    data = base64.b64encode(b"Doing well.\nReview in three months.").decode()
    categories = "http://hl7.org/fhir/us/core/CodeSystem/us-core-documentreference-category"
    return [
        {
            "resourceType": "DocumentReference",
            "status": "current",
            "type": coded("http://loinc.org", "11506-3", "Progress note"),
            "category": [coded(categories, "clinical-note")],
            "subject": patient,
            "content": [{"attachment": {"contentType": "text/plain", "data": data}}],
        }
    ]


def close_a_task(store, patient):
    return [as_javascript(store.read("Task/call")) | {"status": "completed"}]


def reschedule(store, patient):
    names = ("Appointment/review", "Slot/booked", "Slot/open")
    appointment, old, new = (as_javascript(store.read(name)) for name in names)
    moved = {"start": new["start"], "end": new["end"], "slot": [{"reference": "Slot/open"}]}
    return [appointment | moved, old | {"status": "free"}, new | {"status": "busy"}]


CHANGES = (
    reconcile_medication,
    add_an_allergy,
    resolve_a_problem,
    mark_a_result_entered_in_error,
    record_a_vaccine,
    change_phone_and_address,
    add_a_progress_note,
    close_a_task,
    reschedule,
)
