"""Generated summaries: from the Bundle and the dry run, never from what the author says."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from fhir_proposals.fhir.jsonio import Resource, clone
from fhir_proposals.fhir.text import counted
from fhir_proposals.proposal.metadata import with_text
from fhir_proposals.proposal.model import EntryPlan, Plan
from fhir_proposals.proposal.view.clauses import Weight, patch_words, weight_of
from fhir_proposals.proposal.view.model import Summariser
from fhir_proposals.proposal.view.quoting import safe, without_isolates
from fhir_proposals.proposal.view.titles import Records, described, negation, title, title_key
from fhir_proposals.proposal.words import capitalised, noun

_T = TypeVar("_T")
_MOST_LINES = 6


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
    thing = safe(noun(entry.type))
    if entry.method == "POST" and entry.proposed is not None:
        return _addition(thing, entry.proposed, records)
    if entry.method == "DELETE" and entry.basis is not None:
        return _labelled(f"Delete {thing}", described(entry.basis, records))
    if entry.method == "PATCH" and entry.basis is not None and entry.proposed is not None:
        renamed = title_key(entry.basis) in {change.steps[0].key for change in entry.changes}
        name = "" if renamed or entry.type == "Patient" else title(entry.basis, records)
        return _labelled(name or thing, patch_words(entry.changes) or "no change")
    return None


def drafted_line(entry: EntryPlan) -> str:
    """An entry's line as an author stores it, without the chart's names."""
    return without_isolates(summarise(entry, {}) or plain_line(entry))


def plain_line(entry: EntryPlan) -> str:
    """All that can be said of an entry that has no dry run."""
    thing, written = safe(noun(entry.type)), entry.entry.get("resource")
    if entry.method == "POST":
        return _addition(thing, written if isinstance(written, dict) else {}, {})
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


def by_importance(items: Iterable[_T], entry_of: Callable[[_T], EntryPlan]) -> list[_T]:
    """Entries, or things that stand for them, with those that matter most first."""
    return sorted(items, key=lambda item: _importance(entry_of(item)))


def ranked(entries: Sequence[EntryPlan], lines: Sequence[str]) -> list[str]:
    """The entries' lines, with those that matter most first."""
    pairs = by_importance(zip(entries, lines, strict=True), lambda pair: pair[0])
    return [line for _, line in pairs]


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
    meta = bundle["meta"] if isinstance(bundle.get("meta"), dict) else {}
    bundle["meta"] = with_text(
        meta, "proposal-summary", joined(ranked(plan.entries, lines)), plan.context.guide
    )
    for index, line in enumerate(lines):
        if isinstance(entry := bundle["entry"][index], dict):
            bundle["entry"][index] = with_text(entry, "entry-intent", line, plan.context.guide)
    return bundle


def _addition(thing: str, resource: Resource, records: Records) -> str:
    if resource.get("doNotPerform"):
        thing += " NOT to be carried out"
    if negated := negation(resource):
        thing += f" ({negated})"
    return _labelled(f"New {thing}", described(resource, records, negated=False))


def _labelled(label: str, details: str) -> str:
    return capitalised(f"{label}: {details}" if details else label)


def _importance(entry: EntryPlan) -> tuple[bool, bool]:
    """Sorts medicines and allergies first, and slight edits last. No policy can reorder it."""
    slight = all(weight_of(change) > Weight.CLINICAL for change in entry.changes)
    slight = slight and entry.method == "PATCH"
    return slight, not entry.type.startswith(("Medication", "Allergy"))
