"""The changes that an agent may ask for. The agent chooses what; this code decides how."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from fhir_proposals.agent.arguments import Amount, Id, Line, Loinc, Text, Version
from fhir_proposals.agent.drafts import CannotDraft, Draft, change
from fhir_proposals.fhir.jsonio import Number, Resource, clone

_STOPPED = {"MedicationRequest": "stopped", "ServiceRequest": "revoked"}


def _number(amount: Decimal) -> Number:
    return Number(format(amount, "f"))


def _concept(label: str, loinc: str | None) -> Resource:
    coded = {"coding": [{"system": "http://loinc.org", "code": loinc}]} if loinc else {}
    return {**coded, "text": label}


def _require_open(order: Resource) -> None:
    if order.get("status") not in ("active", "on-hold"):
        raise CannotDraft("That order is neither active nor on hold.")


@change(gated=True)
def record_observation(
    draft: Draft,
    label: Line,
    value: Amount,
    unit: Line,
    loinc: Loinc | None = None,
    measured_at: AwareDatetime | None = None,
) -> None:
    """Record one measurement, such as a heart rate. Give measuredAt unless it was just taken."""
    draft.create(
        {
            "resourceType": "Observation",
            "status": "final",
            "code": _concept(label, loinc),
            "subject": draft.subject,
            "effectiveDateTime": measured_at.isoformat() if measured_at else draft.now,
            "valueQuantity": {"value": _number(value), "unit": unit},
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
def create_task(draft: Draft, description: Text, due: date | None = None) -> None:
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
def change_dose(
    draft: Draft,
    order_id: Id,
    version: Version,
    dose: Annotated[Amount, Field(gt=0)],
    unit: Annotated[Line, Field(description="The order's own unit. It is checked, not changed.")],
    instruction: Annotated[Line, Field(description="The whole new dosage text.")],
) -> None:
    """Change the dose of a MedicationRequest that has one dosage. The schedule stays."""
    before = draft.read("MedicationRequest", order_id, version)
    _require_open(before)
    after = clone(before)
    match after.get("dosageInstruction"):
        case [{"doseAndRate": [{"doseQuantity": dict(quantity)}]} as dosage]:
            if unit not in (quantity.get("unit"), quantity.get("code")):
                raise CannotDraft("The order is written in another unit. Give the dose in that.")
            dosage["doseAndRate"][0]["doseQuantity"]["value"] = _number(dose)
            dosage["text"] = instruction
        case _:
            raise CannotDraft(
                "That order does not have exactly one dose, so a person must edit it."
            )
    draft.builder.update(before, after)


@change()
def order_test(draft: Draft, label: Line, loinc: Loinc, due: date | None = None) -> None:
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
    start: AwareDatetime,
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
