"""The changes that an agent may ask for. The agent chooses what; this code decides how."""

from base64 import b64encode
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from fhir_proposals.agent import vital_signs
from fhir_proposals.agent.arguments import (
    Amount,
    Day,
    Id,
    Line,
    Loinc,
    Moment,
    Record,
    Text,
    Version,
)
from fhir_proposals.agent.drafts import CannotDraft, Draft, change
from fhir_proposals.agent.masking import unmasked
from fhir_proposals.agent.problems import untrusted
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Number, Resource, clone
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.references import reference_to, versioned
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.conversion import add_changes

MOST_CHANGES = 20

_DOCUMENT_CATEGORIES = "http://hl7.org/fhir/us/core/CodeSystem/us-core-documentreference-category"
_STOPPED = {"MedicationRequest": "stopped", "ServiceRequest": "revoked"}


def _number(amount: Decimal) -> Number:
    return Number(format(amount, "f"))


def _concept(label: str, loinc: str | None) -> Resource:
    coded = {"coding": [{"system": vital_signs.LOINC, "code": loinc}]} if loinc else {}
    return {**coded, "text": label}


def _require_open(order: Resource) -> None:
    if order.get("status") not in ("active", "on-hold"):
        raise CannotDraft("That order is neither active nor on hold.")


def _require_unit(dose: Resource, unit: str | None) -> None:
    """The unit is checked and never changed, so that 20 mcg cannot be saved as 20 mg."""
    units = [dose[key] for key in ("unit", "code") if key in dose]
    if units and unit not in units:
        raise CannotDraft(f"Give the dose in the order's own unit: {untrusted(str(units[0]))}")
    if unit and not units:
        raise CannotDraft(
            "The order's dose has no unit: it counts doses of the product, such as tablets. Give "
            "that number and leave unit out, or use propose_records to change the product."
        )


def _observation(draft: Draft, code: Resource, measured_at: datetime | None) -> Resource:
    return {
        "resourceType": "Observation",
        "status": "final",
        "code": code,
        "subject": draft.subject,
        "effectiveDateTime": measured_at.isoformat() if measured_at else draft.now,
    }


@change(gated=True)
def record_observation(
    draft: Draft,
    label: Annotated[Line, Field(description="What was measured.")],
    value: Amount,
    unit: Annotated[Line, Field(description="As UCUM writes it, such as kg, /min or mmol/L.")],
    loinc: Loinc | None = None,
    measured_at: Moment | None = None,
    category: Annotated[
        Literal["laboratory", "exam", "survey", "activity", "social-history"] | None,
        Field(description="Of anything but a vital sign."),
    ] = None,
) -> None:
    """Record one measurement, such as a heart rate. Give measuredAt unless it was just taken."""
    observation = _observation(draft, _concept(label, loinc), measured_at)
    observation["valueQuantity"] = {"value": _number(value), "unit": unit}
    if category:
        observation["category"] = [
            {"coding": [{"system": vital_signs.CATEGORIES, "code": category}]}
        ]
    draft.create(vital_signs.completed(observation, draft.definitions))


@change(gated=True)
def record_blood_pressure(
    draft: Draft,
    systolic: Annotated[int, Field(ge=1, le=400, strict=True)],
    diastolic: Annotated[int, Field(ge=0, le=400, strict=True)],
    measured_at: Moment | None = None,
) -> None:
    """Record a blood pressure, in mmHg. Give measuredAt unless it was just taken."""
    if diastolic >= systolic:
        raise CannotDraft("The systolic pressure is the higher of the two.")
    unit = {"unit": "mmHg", "system": UCUM, "code": "mm[Hg]"}
    parts = (("Systolic", "8480-6", systolic), ("Diastolic", "8462-4", diastolic))
    draft.create(
        {
            **_observation(draft, _concept("Blood pressure", "85354-9"), measured_at),
            "category": vital_signs.CATEGORY,
            "component": [
                {"code": _concept(label, loinc), "valueQuantity": {"value": value, **unit}}
                for label, loinc, value in parts
            ],
        }
    )


@change(gated=True)
def add_note(draft: Draft, text: Text) -> None:
    """Add a note to the chart."""
    draft.create(
        {
            "resourceType": "Communication",
            "status": "completed",
            "subject": draft.subject,
            "sent": draft.now,
            "payload": [{"contentString": text}],
        }
    )


@change(gated=True)
def create_task(draft: Draft, description: Text, due: Day | None = None) -> None:
    """Create a task for the care team."""
    draft.create(
        {
            "resourceType": "Task",
            "status": "requested",
            "intent": "order",
            "description": description,
            "for": draft.subject,
            "authoredOn": draft.now,
            "restriction": due and {"period": {"end": due.isoformat()}},
        }
    )


@change()
def add_progress_note(draft: Draft, text: Text, encounter_id: Id | None = None) -> None:
    """Add a progress note to the chart's documents."""
    category = {"system": _DOCUMENT_CATEGORIES, "code": "clinical-note", "display": "Clinical Note"}
    note = {"contentType": "text/plain; charset=utf-8", "data": b64encode(text.encode()).decode()}
    draft.create(
        {
            "resourceType": "DocumentReference",
            "status": "current",
            "type": _concept("Progress note", "11506-3"),
            "category": [{"coding": [category]}],
            "subject": draft.subject,
            "date": draft.now,
            "content": [{"attachment": note}],
            "context": encounter_id and {"encounter": [{"reference": f"Encounter/{encounter_id}"}]},
        }
    )


@change()
def change_dose(
    draft: Draft,
    order_id: Id,
    version: Version,
    dose: Annotated[Amount, Field(gt=0)],
    instruction: Annotated[Line, Field(description="The whole new dosage text.")],
    unit: Annotated[Line | None, Field(description="The order's own, if it has one.")] = None,
) -> None:
    """Change the dose of a MedicationRequest that has one dosage. The schedule stays."""
    before = draft.read("MedicationRequest", order_id, version)
    _require_open(before)
    after = clone(before)
    match after.get("dosageInstruction"):
        case [{"doseAndRate": [{"doseQuantity": dict(quantity)}]} as dosage]:
            _require_unit(quantity, unit)
            dosage["doseAndRate"][0]["doseQuantity"]["value"] = _number(dose)
            dosage["text"] = instruction
        case _:
            raise CannotDraft(
                "That order does not have exactly one dose. Read it with read_record, and give the "
                "edited record to propose_records."
            )
    draft.builder.update(before, after)


@change()
def order_test(draft: Draft, label: Line, loinc: Loinc, due: Day | None = None) -> None:
    """Order a test."""
    draft.create(
        {
            "resourceType": "ServiceRequest",
            "status": "active",
            "intent": "order",
            "code": _concept(label, loinc),
            "subject": draft.subject,
            "occurrenceDateTime": due and due.isoformat(),
            "authoredOn": draft.now,
        }
    )


@change()
def book_follow_up(
    draft: Draft,
    description: Line,
    start: Moment,
    minutes: Annotated[int, Field(ge=5, le=480)] = 20,
    practitioner_id: Id | None = None,
) -> None:
    """Propose an appointment. It refers to the tests that the same proposal orders before it."""
    actors = [draft.patient, *([f"Practitioner/{practitioner_id}"] if practitioner_id else ())]
    tests = [reference for kind, reference in draft.created if kind == "ServiceRequest"]
    draft.create(
        {
            "resourceType": "Appointment",
            "status": "proposed",
            "description": description,
            "supportingInformation": [{"reference": test} for test in tests],
            "start": start.isoformat(),
            "end": (start + timedelta(minutes=minutes)).isoformat(),
            "participant": [{"actor": {"reference": a}, "status": "needs-action"} for a in actors],
        }
    )


@change()
def stop_order(
    draft: Draft,
    order_type: Literal["MedicationRequest", "ServiceRequest"],
    order_id: Id,
    version: Version,
) -> None:
    """Stop a medication order, or revoke the order for a test."""
    before = draft.read(order_type, order_id, version)
    _require_open(before)
    draft.builder.update(before, {**before, "status": _STOPPED[order_type]})


@change()
def propose_records(
    draft: Draft,
    records: Annotated[list[Record], Field(min_length=1, max_length=MOST_CHANGES)],
) -> None:
    """Propose any new or edited FHIR R4 resources, where no other tool fits.

    A new record has no id. For an edit, give the whole record from read_record with your changes,
    and keep its id and meta.versionId. Where new records refer to one another, give one
    transaction Bundle.
    """
    documents = [_as_stored(draft, record) for record in records]
    try:
        draft.notes.extend(map(untrusted, add_changes(draft.builder, documents, draft.chart)))
    except Refused as error:
        raise CannotDraft(f"Correct the records. {untrusted(str(error))}") from None


def _as_stored(draft: Draft, record: Resource) -> Resource:
    """Undo what `read_record` did to a record, so that only the agent's own edits are changes."""
    if record.get("resourceType") == "Bundle" and (entries := objects(record, "entry")):
        restored = [
            {**entry, "resource": _as_stored(draft, inner)}
            if (inner := member(entry, "resource"))
            else entry
            for entry in entries
        ]
        return {**record, "entry": restored}
    name = versioned(reference_to(record), version_of(record))
    stored = draft.chart.read_many([name])[name] if version_of(record) else None
    return unmasked(record, stored) if stored else record
