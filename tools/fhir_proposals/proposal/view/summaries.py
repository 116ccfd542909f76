"""Generated summaries: from the Bundle and the dry run, never from what the author says."""

from collections.abc import Sequence
from itertools import groupby

from fhir_proposals.fhir.jsonio import Resource, clone
from fhir_proposals.fhir.text import counted
from fhir_proposals.proposal.changes import Change
from fhir_proposals.proposal.metadata import with_text
from fhir_proposals.proposal.model import EntryPlan, Plan
from fhir_proposals.proposal.view.model import Summariser
from fhir_proposals.proposal.view.titles import (
    Records,
    brief,
    described,
    shortened,
    title,
    title_key,
)
from fhir_proposals.proposal.view.values import from_to, quoted, safe
from fhir_proposals.proposal.words import capitalised, element_words, noun

_MOST_CLAUSES = 3
_MOST_LINES = 6
_PROSE_RANK = 2
_SPEAKS_FOR_ITSELF = frozenset({"dose", "rate", "route", "site", "method", "asNeeded", "status"})
_SAYS_NOTHING = frozenset({"coding", "value", "repeat", "doseAndRate", "reference", "div"})
_PROSE = frozenset({"string", "markdown", "xhtml"})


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
    thing = noun(entry.type)
    if entry.method == "POST" and entry.proposed is not None:
        negated = " NOT to be carried out" if entry.proposed.get("doNotPerform") else ""
        return _labelled(f"New {thing}{negated}", described(entry.proposed, records))
    if entry.method == "DELETE" and entry.basis is not None:
        return _labelled(f"Delete {thing}", described(entry.basis, records))
    if entry.method == "PATCH" and entry.basis is not None and entry.proposed is not None:
        renamed = title_key(entry.basis) in {change.steps[0].key for change in entry.changes}
        name = "" if renamed or entry.type == "Patient" else title(entry.basis, records)
        return _labelled(name or thing, _clauses(entry.changes) or "no change")
    return None


def plain_line(entry: EntryPlan) -> str:
    """All that can be said of an entry that has no summary."""
    verb = {"POST": "New", "PATCH": "Change", "DELETE": "Delete"}.get(entry.method)
    return f"{verb} {noun(entry.type)} {entry.target}".strip() if verb else "Unreadable entry"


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


def with_summaries(plan: Plan, summariser: Summariser | None = None) -> Resource:
    """A copy of the proposal that carries the generated summary and intents, not the author's."""
    records = stable_records(plan)
    lines = [
        custom_line(entry, summariser) or summarise(entry, records) or plain_line(entry)
        for entry in plan.entries
    ]
    bundle: Resource = clone(plan.bundle)
    meta = bundle["meta"] if isinstance(bundle.get("meta"), dict) else {}
    bundle["meta"] = with_text(meta, "proposal-summary", joined(lines), plan.context.guide)
    for index, line in enumerate(lines):
        if isinstance(entry := bundle["entry"][index], dict):
            bundle["entry"][index] = with_text(entry, "entry-intent", line, plan.context.guide)
    return bundle


def _labelled(label: str, details: str) -> str:
    return safe(capitalised(f"{label}: {details}" if details else label))


def _clauses(changes: Sequence[Change]) -> str:
    """The changes that matter most, and a count of the others."""
    runs = [list(run) for _, run in groupby(changes, _what_changed)]
    structured = {run[0].steps[0] for run in runs if _rank(run) < _PROSE_RANK}
    clauses = [
        f"{element_words(run[0].steps[0].name)} text changed"
        if _restates(run) and run[0].steps[0] in structured
        else _clause(run)
        for run in sorted(runs, key=_rank)
    ]
    clauses = list(dict.fromkeys(clauses))
    if len(clauses) > _MOST_CLAUSES:
        rest = len(clauses) - _MOST_CLAUSES + 1
        clauses[_MOST_CLAUSES - 1 :] = [f"and {counted(rest, 'more change')}"]
    return "; ".join(clauses)


def _what_changed(change: Change) -> object:
    """The fields of one new or removed element make one clause."""
    return change.kind, _outermost(change).steps


def _outermost(change: Change) -> Change:
    """A change, cut short at the element that it adds or removes as a whole."""
    depth = next((n for n, step in enumerate(change.steps, 1) if step.whole), None)
    return change._replace(steps=change.steps[:depth])


def _restates(run: Sequence[Change]) -> bool:
    """Whether this is a rewording of the text that repeats an element's structured parts."""
    return run[0].kind == "change" and run[0].names[1:] == ("text",)


def _rank(run: Sequence[Change]) -> int:
    """Modifiers first, then other structured data, then prose, and the narrative last."""
    steps = [step for change in run for step in change.steps]
    if any(step.modifier and step.name != "use" for step in steps):
        return 0
    if steps[0].type == "Narrative":
        return _PROSE_RANK + 1
    return _PROSE_RANK if all(change.steps[-1].type in _PROSE for change in run) else 1


def _clause(run: Sequence[Change]) -> str:
    change = run[0]
    if change.steps[0].type == "Narrative":
        return "narrative changed"
    if change.kind == "move":
        return f"{_label(change)} reordered"
    done = {"add": "added", "remove": "removed"}.get(change.kind)
    if (outer := _outermost(change)).steps[-1].type == "Element":
        return f"{_label(outer)} extension {done}"  # The value itself stays as it is.
    if len(run) > 1:
        return f"{_label(outer)} {done}{_gist(run)}"
    if done:
        value = _said(change, change.before if change.kind == "remove" else change.after)
        return f"{_label(change)} {done}: {value}" if value else f"{_label(change)} {done}"
    before, after = _said(change, change.before), _said(change, change.after)
    if before == after and change.steps[-1].type == "Coding":
        before, after = (brief(side.get("code")) for side in (change.before, change.after))
    # Cut short or alike, the two sides would suggest that less changed than did.
    if before == after or not (before and after) or "…" in before + after:
        return f"{_label(change)} changed"
    return f"{_label(change)} {from_to(before, after)}"


def _gist(run: Sequence[Change]) -> str:
    for change in run:
        if change.steps[-1].name in ("text", "value", "dose", "line", "end"):
            value = _said(change, change.before if change.kind == "remove" else change.after)
            return f": {value}" if value else ""
    return ""


def _said(change: Change, value: object) -> str:
    step = change.steps[-1]
    if step.type == "Reference" and isinstance(value, dict):
        value = value.get("reference")  # Its display is only the author's claim.
    if (step.type == "Reference" or step.key == "reference") and str(value).startswith("urn:uuid:"):
        return "one from this proposal"
    text = "" if step.type == "base64Binary" else shortened(brief(value))
    return quoted(text) if text and step.type in _PROSE else text


def _label(change: Change) -> str:
    """The last one or two elements of a path that mean something: "dose", "period end"."""
    steps = change.steps
    if steps[-1].name == "text" and len(steps) > 1 and steps[-2].type != "Dosage":
        steps = steps[:-1]
    telling = [steps[0], *(step for step in steps[1:] if step.name not in _SAYS_NOTHING)]
    kept = telling[-1:] if telling[-1].name in _SPEAKS_FOR_ITSELF else telling[-2:]
    if len(telling) > 1 and telling[-1].name == "status":
        kept = [telling[0], telling[-1]]
    return " ".join(element_words(step.name) for step in kept)
