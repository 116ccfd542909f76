"""Find claims in a stored summary that the changes do not bear out."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.narrative import narrative_text
from fhir_proposals.proposal.view.brief import brief
from fhir_proposals.proposal.view.model import Flag, warning
from fhir_proposals.proposal.view.quoting import safe

NUMBER = re.compile(r"(?<![\d.])\d{1,12}(?:\.\d{1,12})?")
_UNITS = "mg|mcg|µg|ug|g|ml|mmol|meq|units?|iu"
_DOSE = re.compile(rf"({NUMBER.pattern}) ?({_UNITS})\b(?!/)", re.IGNORECASE)
_ARROW = re.compile(
    rf"({NUMBER.pattern}) ?[^\W\d]{{0,12}} ?(?:→|->) ?({NUMBER.pattern})"
    rf"|from ({NUMBER.pattern}) ?(?:{_UNITS})? to ({NUMBER.pattern}) ?(?:{_UNITS})\b"
    r"|\b([a-z-]{1,30}) (?:→|->) ([a-z-]{1,30})\b"
)
_WHERE_DOSES_ARE = ("dosage", "medication", "contained", "dispenseRequest", "note")
_GENERATED = re.compile(r"(New|Delete) [A-Za-z ()-]+: ")


def stale_summary(stated: str, entries: Sequence[EntryPlan]) -> Iterator[Flag]:
    """Flag a stored summary, other than today's generated one, that the entries contradict.

    Prose cannot be proved true. This catches the wrong dose, and the wrong "before → after".
    """
    written = [[entry.basis, entry.entry.get("resource")] for entry in entries]
    claim = _unfounded_dose(stated, written) or _unfounded_step(stated, entries)
    if claim:
        text = f"The stored summary says {safe(claim)}, but the changes do not."
        yield warning("stale-summary", text)


def narrative_flags(resource: Resource) -> Iterator[Flag]:
    """Flag a narrative that gives a dose which is nowhere in its order's data."""
    if "dosageInstruction" in resource:
        data = {key: resource.get(key) for key in resource if key.startswith(_WHERE_DOSES_ARE)}
        if claim := _unfounded_dose(narrative_text(resource), data):
            yield warning("dose-text", f"The narrative says {safe(claim)}, but the order does not.")


def looks_generated(line: str) -> bool:
    """Whether a stored line has the form of those that are generated for creates and deletes."""
    return _GENERATED.match(line) is not None


def _unfounded_dose(stated: str, data: object) -> str | None:
    doses = {Decimal(match[1]): match[0] for match in _DOSE.finditer(stated)}
    known = _numbers(dumps(data)) if doses else set()
    return next((words for dose, words in doses.items() if dose not in known), None)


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
