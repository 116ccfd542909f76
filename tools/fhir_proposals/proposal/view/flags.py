"""Flags: claims that the data does not bear out, and content that a diff cannot explain."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.view.model import Flag
from fhir_proposals.proposal.view.titles import brief
from fhir_proposals.proposal.view.values import decoded_text, safe

NUMBER = re.compile(r"(?<![\d.])\d{1,12}(?:\.\d{1,12})?")
_UNITS = "mg|mcg|µg|ug|g|ml|mmol|meq|units?|iu"
_DOSE = re.compile(rf"({NUMBER.pattern}) ?({_UNITS})\b(?!/)", re.IGNORECASE)
_ARROW = re.compile(
    rf"({NUMBER.pattern}) ?[^\W\d]{{0,12}} ?(?:→|->) ?({NUMBER.pattern})"
    rf"|from ({NUMBER.pattern}) ?(?:{_UNITS})? to ({NUMBER.pattern}) ?(?:{_UNITS})\b"
    r"|\b([a-z-]{1,30}) (?:→|->) ([a-z-]{1,30})\b"
)
_GENERATED = re.compile(r"(New|Delete) [A-Za-z ]+: ")


def warning(rule: str, text: str) -> Flag:
    """A flag that does not block approval."""
    return Flag("warning", rule, text)


def stale_summary(stated: str, entries: Sequence[EntryPlan]) -> Iterator[Flag]:
    """Flag a stored summary, other than today's generated one, that the entries contradict.

    Prose cannot be proved true. This catches the wrong dose, and the wrong "before → after".
    """
    claim = _unfounded_dose(stated, entries) or _unfounded_step(stated, entries)
    if claim:
        text = f"The stored summary says {safe(claim)}, but the changes do not."
        yield warning("stale-summary", text)


def looks_generated(line: str) -> bool:
    """Whether a stored line has the form of those that are generated for creates and deletes."""
    return _GENERATED.match(line) is not None


def _unfounded_dose(stated: str, entries: Sequence[EntryPlan]) -> str | None:
    doses = {Decimal(match[1]): match[0] for match in _DOSE.finditer(stated)}
    if doses:
        known = _numbers(dumps([[e.basis, e.entry.get("resource")] for e in entries]))
        return next((words for dose, words in doses.items() if dose not in known), None)
    return None


def _unfounded_step(stated: str, entries: Sequence[EntryPlan]) -> str | None:
    claims = list(_ARROW.finditer(stated))
    if not claims or not all(entry.changes for entry in entries):
        return None
    changes = [change for entry in entries for change in entry.changes]
    old = " ".join(brief(change.before) for change in changes).lower()
    new = " ".join(brief(change.after) for change in changes).lower()
    old_numbers, new_numbers = _numbers(old), _numbers(new)
    for claim in claims:
        was, now = filter(None, claim.groups())
        if was[0].isdigit():
            holds = Decimal(was) in old_numbers and Decimal(now) in new_numbers
        else:
            holds = was in old and now in new
        if not holds:
            return claim[0]
    return None


def _numbers(text: str) -> set[Decimal]:
    return set(map(Decimal, NUMBER.findall(text)))


def content_flags(entry: EntryPlan) -> Iterator[Flag]:
    """What a reviewer cannot judge from the diff, or could misjudge."""
    written = [change for change in entry.changes if change.kind in ("add", "change")]
    if any("modifierExtension" in change.names for change in written) or (
        entry.basis is not None and "modifierExtension" in entry.basis
    ):
        text = "This record has a modifier extension, which can change what the rest of it means."
        yield warning("modifier-extension", text)
    if any(
        c.steps[-1].type == "base64Binary" and decoded_text(str(c.after)) is None for c in written
    ):
        yield warning("opaque-content", "This writes an attachment that cannot be shown here.")
    # Text that a patch leaves alone is `stale_texts`' concern.
    reworded = {
        (change.steps[0].key, change.steps[0].position)
        for change in written
        if change.steps[0].type == "Dosage" and change.names[1:] == ("text",)
    }
    for key, position in sorted(reworded, key=str):
        yield from _dose_disagreements(objects(entry.proposed, key)[position or 0 :][:1])


def _dose_disagreements(dosages: Iterable[Resource]) -> Iterator[Flag]:
    for dosage in dosages:
        said = _DOSE.findall(brief(dosage.get("text")))
        doses = [brief(each.get("doseQuantity")) for each in objects(dosage, "doseAndRate")]
        amounts = _numbers(" ".join(doses))
        if said and amounts and not any(Decimal(number) in amounts for number, _ in said):
            text = f"The dosage text says {' '.join(said[0])}, but the dose is {doses[0]}."
            yield warning("dose-text", safe(text))


def patient_flags(patient: Resource) -> Iterator[Flag]:
    """What should give a reviewer pause, whatever is proposed."""
    if patient.get("deceasedBoolean") or "deceasedDateTime" in patient:
        yield warning("patient-deceased", "This patient is recorded as deceased.")
    if any(link.get("type") == "replaced-by" for link in objects(patient, "link")):
        yield warning("patient-merged", "This patient's record has been replaced by another.")
    elif patient.get("active") is False:
        yield warning("patient-inactive", "This patient's record is no longer in active use.")
