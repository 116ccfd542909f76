"""Flags on content that a reviewer cannot judge from the diff, or could misjudge."""

from collections.abc import Iterator

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.proposal.changes import QUANTITY_TYPES, Change
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.view.concepts import names_another, status_code
from fhir_proposals.proposal.view.model import Flag, warning
from fhir_proposals.proposal.view.quoting import quoted_short, short
from fhir_proposals.proposal.view.titles import Records, dosages_of, names_a_drug, title
from fhir_proposals.proposal.view.units import unit_agrees
from fhir_proposals.proposal.view.values import decoded_text
from fhir_proposals.proposal.words import element_words


def content_flags(entry: EntryPlan, records: Records) -> Iterator[Flag]:
    """The flags on what an entry writes."""
    written = [change for change in entry.changes if change.kind in ("add", "change")]
    if any("modifierExtension" in change.names for change in written) or (
        entry.basis is not None and "modifierExtension" in entry.basis
    ):
        said = "This record has a modifier extension, which can change what the rest of it means."
        yield warning("modifier-extension", said)
    if any(
        c.steps[-1].type == "base64Binary" and decoded_text(str(c.after)) is None for c in written
    ):
        yield warning("opaque-content", "This writes an attachment that cannot be shown here.")
    yield from dict.fromkeys(flag for change in written for flag in _unit_flags(change))
    if (result := entry.proposed) is None:
        return
    touched = dict.fromkeys(change.steps[0].key for change in entry.changes)
    for key in touched:
        yield from _concept_flags(result, key)
    dosages, before = dosages_of(result), dosages_of(entry.basis or {})
    # Another strength of tablet changes what "one tablet" means.
    if "medicationCodeableConcept" in touched:
        before = []
    changed = [dosage for dosage in dosages if dosage not in before]
    if any("text" in dosage or "patientInstruction" in dosage for dosage in changed):
        # Imported here, since its patterns are slow to compile and most proposals need none.
        from fhir_proposals.proposal.view.dosage_check import dosage_flags

        drug = title(result, records)
        yield from dict.fromkeys(f for each in changed for f in dosage_flags(each, dosages, drug))


def _unit_flags(change: Change) -> Iterator[Flag]:
    given = change.after
    is_quantity = change.steps[-1].type in QUANTITY_TYPES and isinstance(given, dict)
    if is_quantity and unit_agrees(given) is False:
        unit, code = short(text(given, "unit")), short(text(given, "code"))
        yield warning("unit-code", f"The unit reads {unit}, but computers will take it as {code}.")


def _concept_flags(resource: Resource, key: str) -> Iterator[Flag]:
    concept = member(resource, key)
    said = text(concept, "text")
    if not said:
        return
    status = status_code(concept)
    if status and said.lower().replace(" ", "-") != status:
        name = short(element_words(key))
        words = f"The {name} reads {quoted_short(said)}, but is coded as {short(status)}."
        yield warning("code-text", words)
    elif names_a_drug(resource, key) and (coded := names_another(concept)):
        words = f"The text says {quoted_short(said)}, but the code is for {quoted_short(coded)}."
        yield warning("code-text", f"{words} Check that they are the same.")


def patient_flags(patient: Resource) -> Iterator[Flag]:
    """What should give a reviewer pause, whatever is proposed."""
    if patient.get("deceasedBoolean") or "deceasedDateTime" in patient:
        yield warning("patient-deceased", "This patient is recorded as deceased.")
    if any(link.get("type") == "replaced-by" for link in objects(patient, "link")):
        yield warning("patient-merged", "This patient's record has been replaced by another.")
    elif patient.get("active") is False:
        yield warning("patient-inactive", "This patient's record is no longer in active use.")
