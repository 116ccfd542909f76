"""Flags on changes that are valid, and yet are often a mistake: the wrong record, label or date."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text, texts
from fhir_proposals.proposal.changes import Change
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.substances import (
    Records,
    Substance,
    any_same,
    ingredients_in,
    orders_behind,
    substances_of,
)
from fhir_proposals.proposal.view.brief import brief
from fhir_proposals.proposal.view.model import Flag, warning
from fhir_proposals.proposal.view.quoting import quoted, quoted_short, safe
from fhir_proposals.proposal.view.titles import ending, title
from fhir_proposals.proposal.words import noun

_NAME_WORD = re.compile(r"[^\W\d_]{2,}")
_HONORIFICS = frozenset({"mr", "mrs", "ms", "miss", "mx", "dr", "the", "patient"})
_HAS_HAPPENED = frozenset(
    {"effective", "performed", "onset", "abatement", "issued", "recordedDate"}
)
_RESULTS = frozenset(
    {"value", "component", "conclusion", "conclusionCode", "presentedForm", "contained"}
)
_NOT_GIVEN = ("not-done", "declined", "cancelled", "stopped", "on-hold", "entered-in-error")
_CALLED_OFF = ("on-hold", "stopped", "cancelled", "entered-in-error")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOST_NOTES = 3


def slip_flags(entry: EntryPlan, records: Records) -> Iterator[Flag]:
    """The flags on one entry."""
    if entry.method == "PATCH" and entry.basis and entry.proposed:
        yield from _status_flags(entry, entry.basis, entry.proposed)
    if entry.method == "POST" and entry.proposed:
        yield from _order_flags(entry.proposed, records)
    for change in entry.changes:
        step = change.steps[-1]
        if change.kind != "remove" and (step.type == "Reference" or step.key == "display"):
            yield from _label_flags(change, records)


def standing_notes(entry: EntryPlan) -> Iterator[Flag]:
    """The latest notes on a high-risk target. One may forbid the change."""
    if entry.method != "PATCH" or entry.risk != "high":
        return
    notes = [said for note in objects(entry.before, "note") if (said := text(note, "text"))]
    if len(notes) > _MOST_NOTES:
        yield Flag("information", "record-note", f"Of its {len(notes)} notes, the last are:")
    for said in notes[-_MOST_NOTES:]:
        yield Flag("information", "record-note", f"The record has the note {quoted(said)}")


def _status_flags(entry: EntryPlan, before: Resource, after: Resource) -> Iterator[Flag]:
    thing, touched = safe(noun(entry.type)), {change.names[0] for change in entry.changes}
    was = ending(before) or ("on hold" if before.get("status") == "on-hold" else "")
    if entry.type.endswith(("Request", "Order")):
        if was and after.get("status") == "active":
            written, why = brief(before.get("authoredOn"))[:10], brief(before.get("statusReason"))
            said = f"This resumes a {thing}{written and f' of {written}'} that is {was}"
            if why or was != "on hold":
                yield warning("resumed", f"{said}: {quoted_short(why)}." if why else f"{said}.")
        elif ending(before) and ending(after) and "dosageInstruction" in touched:
            said = f"This {thing} is {was}, so the change would not reach the patient."
            yield warning("order-ended", f"{said} Check that it is the right one.")
    elif before.get("status") == after.get("status") == "final" and touched & _RESULTS:
        said = "This changes a final result without marking it as amended or corrected."
        yield warning("unmarked-correction", said)


def _order_flags(given: Resource, records: Records) -> Iterator[Flag]:
    """A drug is given out under an order that was called off, or is for another drug."""
    for name in orders_behind(given) if text(given, "status") not in _NOT_GIVEN else ():
        order = records.get(name) or {}
        if (status := text(order, "status")) in _CALLED_OFF:
            why = brief(order.get("statusReason"))
            said = f"Its order, {safe(name)}, is {status.replace('-', ' ')}"
            yield warning("order-ended", f"{said}: {quoted_short(why)}." if why else f"{said}.")
        ours, ordered = substances_of(given, records), substances_of(order, records)
        comparable = not _kinds(ours).isdisjoint(_kinds(ordered))
        if comparable and not any_same(ours, ordered):
            yield warning("order-differs", f"Its order is for {title(order, records)}.")


def _kinds(substances: set[Substance]) -> set[str]:
    """The code systems of some substances, and "" if any is known by name."""
    return {word.rpartition("|")[0] for substance in substances for word in substance}


def _label_flags(change: Change, records: Records) -> Iterator[Flag]:
    """Other software shows a reference's label, and it tells whom or what the author meant."""
    reference = change.after if isinstance(change.after, dict) else change.holders[-1][1]
    label, record = text(reference, "display"), records.get(text(reference, "reference"))
    if label and record and _names_another(label, record):
        said = f"The author calls {safe(text(reference, 'reference'))} {quoted_short(label)}"
        yield warning("label-differs", f"{said}, but it is {title(record, records)}.")


def _names_another(label: str, record: Resource) -> bool:
    if record.get("resourceType") == "Medication":
        meant, actual = ingredients_in(label), substances_of(record, {})
        return bool(meant and actual) and not any_same(meant, actual)
    if record.get("resourceType") not in ("Patient", "Practitioner"):
        return False
    said = _name_words(label)
    names = [
        _name_words(" ".join((*texts(name, "given"), text(name, "family"))))
        or _name_words(text(name, "text"))
        for name in objects(record, "name")
    ]
    # A shorter or a longer form of a name is no other name.
    return bool(names) and all(said - name and name - said for name in names)


def _name_words(name: str) -> set[str]:
    return set(_NAME_WORD.findall(name.casefold())) - _HONORIFICS


def date_flags(entry: EntryPlan, patient: Resource | None, today: date) -> Iterator[Flag]:
    """Something is said to have happened before the patient was born, or on a day still to come."""
    born = text(patient, "birthDate")
    # It is already tomorrow somewhere.
    latest = (today + timedelta(days=1)).isoformat()
    for change in entry.changes:
        first = change.steps[0].name
        is_past = first in _HAS_HAPPENED or (entry.type, first) == ("Immunization", "occurrence")
        if is_past and (day := _DAY.match(text(change.after))):
            if day[0] < born and first != "onset":
                yield warning("date-unusual", f"{day[0]} is before the patient was born.")
            elif day[0] > latest and entry.type != "MedicationStatement":
                yield warning("date-unusual", f"{day[0]} is still to come.")
