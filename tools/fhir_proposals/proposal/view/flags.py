"""Flags on content that a reviewer cannot judge from the diff, or could misjudge."""

from collections.abc import Iterator

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.proposal.changes import QUANTITY_TYPES
from fhir_proposals.proposal.concepts import names_another, renamed_from, status_code
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.substances import Records
from fhir_proposals.proposal.view.claims import narrative_flags
from fhir_proposals.proposal.view.model import Flag, warning
from fhir_proposals.proposal.view.quoting import quoted_short, short
from fhir_proposals.proposal.view.titles import dosages_of, is_deceased, names_a_drug, title
from fhir_proposals.proposal.view.units import unit_agrees
from fhir_proposals.proposal.view.values import decoded_text
from fhir_proposals.proposal.words import element_words, listing


def content_flags(
    entry: EntryPlan, records: Records, known: dict[str, list[Flag]]
) -> Iterator[Flag]:
    """The flags on what an entry writes. `known` is shared by the entries of one view."""
    written = [change for change in entry.changes if change.kind in ("add", "change")]
    if "modifierExtension" in {step.name for change in written for step in change.steps} or (
        entry.basis is not None and "modifierExtension" in entry.basis
    ):
        said = "This record has a modifier extension, which can change what the rest of it means."
        yield warning("modifier-extension", said)
    if any(
        c.steps[-1].type == "base64Binary" and decoded_text(str(c.after)) is None for c in written
    ):
        yield warning("opaque-content", "This writes an attachment that cannot be shown here.")
    amounts = (change.after for change in written if change.steps[-1].type in QUANTITY_TYPES)
    yield from dict.fromkeys(flag for amount in amounts for flag in _unit_flags(amount))
    if (result := entry.proposed) is None:
        return
    touched = dict.fromkeys(change.steps[0].key for change in entry.changes)
    for key in touched:
        yield from _concept_flags(result, key, member(entry.basis, key))
    for inner in objects(result, "contained") if "contained" in touched else ():
        yield from _concept_flags(inner, "code", {})
    if "text" in touched:
        yield from narrative_flags(result)
    dosages, before = dosages_of(result), dosages_of(entry.basis or {})
    # Another strength of tablet changes what "one tablet" means.
    if any(key.startswith("medication") for key in touched):
        before = []
    changed = [dosage for dosage in dosages if dosage not in before]
    if changed:
        # Imported here, since their patterns are slow to compile and most proposals need none.
        from fhir_proposals.proposal.view.amounts import checked_dosages

        yield from checked_dosages(changed, dosages, title(result, records), known)


def _unit_flags(given: object) -> Iterator[Flag]:
    if isinstance(given, dict) and unit_agrees(given) is False:
        unit, code = short(text(given, "unit")), short(text(given, "code"))
        yield warning("unit-code", f"The unit reads {unit}, but computers will take it as {code}.")


def _concept_flags(resource: Resource, key: str, earlier: Resource) -> Iterator[Flag]:
    if not (concept := member(resource, key)):
        return
    codings = objects(concept, "coding")
    if (
        len(codings) > 1
        and len(codes := {status_code({"coding": [c]}) for c in codings} - {""}) > 1
    ):
        both = listing(map(short, sorted(codes)))
        yield warning("code-text", f"The {short(element_words(key))} is coded as {both} at once.")
    said = text(concept, "text")
    if not said:
        return
    status = status_code(concept)
    if status and said.lower().replace(" ", "-") != status:
        name = short(element_words(key))
        words = f"The {name} reads {quoted_short(said)}, but is coded as {short(status)}."
        yield warning("code-text", words)
    elif coded := (
        names_another(concept) if names_a_drug(resource, key) else renamed_from(concept, earlier)
    ):
        words = f"The text says {quoted_short(said)}, but the code is for {quoted_short(coded)}."
        yield warning("code-text", f"{words} Check that they are the same.")


def patient_flags(patient: Resource) -> Iterator[Flag]:
    """What should give a reviewer pause, whatever is proposed."""
    if is_deceased(patient):
        yield warning("patient-deceased", "This patient is recorded as deceased.")
    if any(link.get("type") == "replaced-by" for link in objects(patient, "link")):
        yield warning("patient-merged", "This patient's record has been replaced by another.")
    elif patient.get("active") is False:
        yield warning("patient-inactive", "This patient's record is no longer in active use.")
