"""Generated summaries: from the Bundle and the dry run, never from what the author says."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from fhir_proposals.fhir.jsonio import Resource, clone
from fhir_proposals.fhir.lookup import member
from fhir_proposals.fhir.text import counted
from fhir_proposals.proposal.metadata import with_text
from fhir_proposals.proposal.model import EntryPlan, Plan
from fhir_proposals.proposal.substances import Records, ingredients_in
from fhir_proposals.proposal.view.brief import LONGEST_NAME
from fhir_proposals.proposal.view.clauses import Weight, factor_words, patch_words, weight_of
from fhir_proposals.proposal.view.model import Summariser
from fhir_proposals.proposal.view.quoting import safe, short, without_isolates
from fhir_proposals.proposal.view.titles import (
    described,
    dosages_of,
    ending,
    negation,
    title,
    title_key,
)
from fhir_proposals.proposal.words import capitalised, listing, noun

_T = TypeVar("_T")
_MOST_LINES = 6
_RECOGNISABLE = 20
_LEADING = ("AllergyIntolerance", "MedicationRequest")
_TRAILING = ("Appointment", "Communication", "CommunicationRequest", "Goal", "Slot", "Task")


def stable_records(plan: Plan) -> Records:
    """The records that were read, and by fullUrl those that the proposal creates.

    Each target is as its author read it, so a rebase alters no name.
    """
    targets = {e.target: e.basis for e in plan.entries if e.target in plan.records}
    created = {
        e.full_url: e.existing[0] if e.existing else e.proposed
        for e in plan.entries
        if e.method == "POST" and e.proposed is not None
    }
    return {**plan.records, **targets, **created}


def summarise(entry: EntryPlan, records: Records) -> str | None:
    """The built-in line for an entry of any type, or None if its dry run gave nothing to go on."""
    line = _as_named_by_author(entry, records)
    coded = listing(short(name, LONGEST_NAME) for name in entry.misnamed)
    return f"{line} [coded as {coded}]" if line and coded else line


def _as_named_by_author(entry: EntryPlan, records: Records) -> str | None:
    thing = safe(noun(entry.type))
    if entry.method == "POST" and entry.proposed is not None:
        return _addition(thing, entry.proposed, records)
    if entry.method == "DELETE" and entry.basis is not None:
        return _labelled(f"Delete {thing}", described(entry.basis, records))
    if entry.method == "PATCH" and entry.basis is not None and entry.proposed is not None:
        return _edit(thing, entry, entry.basis, entry.proposed, records)
    return None


def drafted_line(entry: EntryPlan) -> str:
    """An entry's line as an author stores it, without the chart's names."""
    return without_isolates(_as_named_by_author(entry, {}) or plain_line(entry))


def plain_line(entry: EntryPlan) -> str:
    """All that can be said of an entry that has no dry run."""
    thing = safe(noun(entry.type))
    if entry.method == "POST":
        return _addition(thing, member(entry.entry, "resource"), {})
    verb = {"PATCH": "Change", "DELETE": "Delete"}.get(entry.method)
    name = title(entry.before or {}, {})
    return (
        _labelled(f"{verb} {thing} {safe(entry.target)}".strip(), name)
        if verb
        else "Unreadable entry"
    )


def custom_line(entry: EntryPlan, summariser: Summariser | None) -> str | None:
    """A plugged-in summariser's line. It is asked only about entries that have a diff to label."""
    line = summariser(entry) if summariser and entry.changes else None
    return safe(line.strip()) if isinstance(line, str) and line.strip() else None


def joined(lines: Sequence[str]) -> str:
    """A proposal's summary from its entries' lines. It says so when it leaves some out."""
    if len(lines) > _MOST_LINES:
        rest = len(lines) - _MOST_LINES + 1
        lines = [*lines[: _MOST_LINES - 1], f"And {counted(rest, 'more change')}"]
    return (
        " ".join(line if line.endswith((".", ".”")) else f"{line}." for line in lines)
        or "No changes."
    )


def ranked(entries: Sequence[EntryPlan], items: Iterable[_T]) -> list[_T]:
    """One item for each entry, such as its line, with those that matter most first."""
    pairs = sorted(zip(entries, items, strict=True), key=lambda pair: _importance(pair[0]))
    return [item for _, item in pairs]


def with_summaries(plan: Plan, summariser: Summariser | None = None) -> Resource:
    """A copy of the proposal that carries the generated summary and intents, not the author's.

    They are stored without isolates, which validators warn of. `printable` puts those back.
    """
    records = stable_records(plan)
    lines = [
        without_isolates(
            custom_line(entry, summariser) or summarise(entry, records) or plain_line(entry)
        )
        for entry in plan.entries
    ]
    bundle: Resource = clone(plan.bundle)
    summary, guide = joined(ranked(plan.entries, lines)), plan.context.guide
    bundle["meta"] = with_text(member(bundle, "meta"), "proposal-summary", summary, guide)
    for index, line in enumerate(lines):
        if isinstance(entry := bundle["entry"][index], dict):
            bundle["entry"][index] = with_text(entry, "entry-intent", line, guide)
    return bundle


def _addition(thing: str, resource: Resource, records: Records) -> str:
    if resource.get("doNotPerform"):
        thing += " NOT to be carried out"
    if negated := negation(resource):
        thing += f" ({negated})"
    return _labelled(f"New {thing}", described(resource, records, negated=False))


def _edit(thing: str, entry: EntryPlan, old: Resource, new: Resource, records: Records) -> str:
    name, new_name = title(old, records), title(new, records)
    words = patch_words(entry.changes, _daily(old, name, new, new_name)) or "no change"
    if entry.type == "Patient":
        return _labelled(thing, words)
    if title_key(old) in {change.steps[0].key for change in entry.changes}:
        # A change of code or reference alone would name neither drug.
        if "medicationReference" in new and new_name.lower() not in (name + words).lower():
            words += f"; now {new_name}"
        name = "" if name.lower()[:_RECOGNISABLE] in words.lower() else name
    if ending(old) and ending(old) == ending(new):
        name = f"{name or thing} ({ending(old)})"
    return _labelled(name or thing, words)


def _daily(old: Resource, name: str, new: Resource, new_name: str) -> str:
    """How a day's amount changes, if strikingly: dose, frequency and strength multiply."""
    before, after = dosages_of(old), dosages_of(new)
    unchanged = not before or (before, name) == (after, new_name)
    if unchanged or ingredients_in(name) != ingredients_in(new_name):
        return ""
    # Imported here, since its patterns are slow to compile and most proposals need none.
    from fhir_proposals.proposal.view.amounts import daily_factor

    return factor_words(daily_factor(before, name, after, new_name))


def _labelled(label: str, details: str) -> str:
    return capitalised(f"{label}: {details}" if details else label)


def _importance(entry: EntryPlan) -> tuple[bool, ...]:
    """An entry's place in a summary, which may be cut short. No policy can reorder it.

    Allergies and changes of dosage lead, then other medicines and deletes. Slight edits come last.
    """
    is_patch = entry.method == "PATCH"
    weights = set(map(weight_of, entry.changes)) if is_patch else set()
    redoses = is_patch and any(change.names[0] == "dosageInstruction" for change in entry.changes)
    return (
        is_patch and min(weights, default=Weight.CLERICAL) > Weight.CLINICAL,
        entry.type in _TRAILING and entry.method != "DELETE",
        not (
            entry.type.startswith("Medication")
            or entry.type in _LEADING
            or entry.method == "DELETE"
        ),
        entry.type not in _LEADING,
        entry.type != "AllergyIntolerance" and not redoses,
        entry.method == "POST",
    )
