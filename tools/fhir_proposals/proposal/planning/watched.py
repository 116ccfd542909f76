"""Set what a proposal orders beside the allergies and the medication that policy watches.

Only a shared code or ingredient is found. Nothing here knows a class of drugs or an interaction.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, one_or_more, text, texts
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.substances import (
    Records,
    Substance,
    concepts_of,
    is_same,
    names_of,
    substances_of,
)
from fhir_proposals.proposal.words import listing, noun

_ALLERGY, _ORDER, _REPORT = "AllergyIntolerance", "MedicationRequest", "MedicationStatement"
_GIVEN = ("Immunization", "MedicationAdministration", "MedicationDispense")
_FINDINGS = {
    **{
        (exposure, _ALLERGY): ("allergy-match", "The patient has an allergy to {}.")
        for exposure in (_ORDER, _REPORT, "NutritionOrder", *_GIVEN)
    },
    (_ALLERGY, _ORDER): ("allergy-match", "The patient has an order for {}."),
    (_ALLERGY, _REPORT): ("allergy-match", "The patient is said to take {}."),
    (_ORDER, _ORDER): ("same-substance", "The patient would also be taking {}."),
    (_ORDER, _REPORT): ("same-substance", "The patient is already said to take {}."),
    (_ALLERGY, _ALLERGY): ("same-substance", "This would stand beside the allergy to {}."),
}
"""By the type of an entry and that of the other record."""
_STANDING = frozenset(other for _, other in _FINDINGS)
_ALREADY_SAID = ("similar-exists", "repeated")
_OVER = frozenset({
    "stopped", "cancelled", "completed", "entered-in-error", "not-done", "refuted", "resolved",
    "not-taken", "revoked", "declined",
})  # fmt: skip
_DECISIVE = frozenset({
    "status", "clinicalStatus", "verificationStatus", "doNotPerform", "code", "medication",
    "vaccineCode", "contained", "dosageInstruction", "intent", "supplement", "enteralFormula",
})  # fmt: skip
_NO_KNOWN_ALLERGY = frozenset({"http://snomed.info/sct|716186003"})
_NO_KNOWN_DRUG_ALLERGY = frozenset({"http://snomed.info/sct|409137002"})
_MOST_COMPARED = 50


class _Other(NamedTuple):
    place: str
    record: Resource
    entry: EntryPlan | None
    """The entry that writes it, if any."""
    is_ended: bool = False
    """Whether it is in force only until that entry runs."""


def with_watched(
    entries: Sequence[EntryPlan], watched: Iterable[Resource], reading: Reading
) -> list[EntryPlan]:
    """The entries, each flagged if another record in force is about the same substance."""
    stored = {reference_to(r): r for r in watched if r["resourceType"] in _STANDING}
    writing = [e for e in entries if e.outcome.writes and e.type in _STANDING]
    reading.read(text(record, "medicationReference", "reference") for record in stored.values())
    records = {**reading.records, **{e.full_url: e.after for e in entries if e.method == "POST"}}
    others = list(_others(stored, writing))
    index: dict[tuple[str, str], list[tuple[Substance, _Other]]] = {}
    for other in others:
        for substance in substances_of(other.record, records):
            for word in substance:
                key = other.record["resourceType"], word
                index.setdefault(key, []).append((substance, other))

    def sharing(entry: EntryPlan, type_name: str) -> Iterator[_Other]:
        own = substances_of(entry.after or {}, records)
        for substance in sorted(own, key=sorted):
            for word in sorted(substance):
                candidates = islice(index.get((type_name, word), ()), _MOST_COMPARED)
                yield from (other for theirs, other in candidates if is_same(substance, theirs))
        if type_name == _ALLERGY and own & {_NO_KNOWN_ALLERGY, _NO_KNOWN_DRUG_ALLERGY}:
            allergies = (other for other in others if other.record["resourceType"] == _ALLERGY)
            yield from (a for a in allergies if _NO_KNOWN_ALLERGY in own or _may_be_drug(a.record))

    checked = list(entries)
    for (own_type, other_type), finding in _FINDINGS.items():
        for entry in entries:
            if entry.type == own_type and _is_compared(entry, other_type):
                found = {o.place: o for o in sharing(entry, other_type) if o.entry is not entry}
                checked[entry.index] = _noted(checked[entry.index], found, *finding, records)
    return checked


def _others(stored: Mapping[str, Resource], writing: Sequence[EntryPlan]) -> Iterator[_Other]:
    targets = {entry.target for entry in writing}
    for reference, record in stored.items():
        if reference not in targets and _is_in_force(record):
            yield _Other(reference, record, None)
    for entry in writing:
        place = f"change {entry.index + 1}"
        if entry.after and _is_in_force(entry.after):
            yield _Other(place, entry.after, entry)
        elif entry.before and _is_in_force(entry.before):
            yield _Other(place, entry.before, entry, is_ended=True)


def _is_in_force(record: Resource) -> bool:
    if record["resourceType"] in _GIVEN and record.get("status") == "completed":
        return True
    concepts = (record.get("clinicalStatus"), record.get("verificationStatus"))
    statuses = [text(coding, "code") for each in concepts for coding in objects(each, "coding")]
    return _OVER.isdisjoint([text(record, "status"), *statuses]) and not record.get("doNotPerform")


def _may_be_drug(allergy: Resource) -> bool:
    return "medication" in (texts(allergy, "category") or ["medication"])


def _is_compared(entry: EntryPlan, other_type: str) -> bool:
    if not (entry.outcome.writes and entry.after):
        return False
    if entry.type == other_type and any(issue.rule in _ALREADY_SAID for issue in entry.issues):
        return False
    if entry.method == "POST":
        # A new record that refutes an allergy leaves the confirmed one standing.
        return _is_in_force(entry.after) or entry.type == other_type == _ALLERGY
    if (entry.type, other_type) == (_ORDER, _REPORT):
        return False  # The report is most likely of this very order.
    return _is_in_force(entry.after) and any(c.names[0] in _DECISIVE for c in entry.changes)


def _noted(
    entry: EntryPlan, found: Mapping[str, _Other], rule: str, message: str, records: Records
) -> EntryPlan:
    """An entry that is safe only because another ends a record cannot be approved without it."""
    enders = [other.entry.index for other in found.values() if other.is_ended and other.entry]
    if entry.method == "POST":
        entry = entry.needing(enders)
    standing = [other for other in found.values() if not other.is_ended]
    if not standing:
        return entry
    named = [f"{_name(other.record, records)} ({_whereabouts(other)})" for other in standing[:3]]
    named += [f"{len(standing) - 3} more"] if len(standing) > 3 else []
    return entry.noting([entry.issue(rule, message.format(listing(named)), "warning")])


def _whereabouts(other: _Other) -> str:
    if other.record.get("status") != "on-hold":
        return other.place
    reasons = one_or_more(other.record.get("statusReason"))
    why = next((name for reason in reasons for name in names_of(reason)), "")[:160]
    return f"{other.place}, on hold" + (why and f": “{why}”")


def _name(record: Resource, records: Records) -> str:
    names = (name for concept in concepts_of(record, records) for name in names_of(concept))
    name = next(names, "")[:160]
    return f"“{name}”" if name else f"the same code, in a {noun(record['resourceType'])}"
