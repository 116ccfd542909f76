"""A patch's changes as one line, with what matters most clinically first."""

from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.text import counted
from fhir_proposals.proposal.changes import Change, Step
from fhir_proposals.proposal.concepts import untagged
from fhir_proposals.proposal.view.brief import brief, dosage_words, event_words, timing_words
from fhir_proposals.proposal.view.items import item_at
from fhir_proposals.proposal.view.quoting import LONGEST, from_to, look_alike, quoted_short
from fhir_proposals.proposal.view.titles import reaction_words
from fhir_proposals.proposal.view.units import as_dose, ratio
from fhir_proposals.proposal.view.word_diff import word_diff
from fhir_proposals.proposal.words import element_words, listing

_USUAL_CLAUSES = 3
_MOST_CLAUSES = 10
_STRIKING_FACTOR = 5
_EXACT = Fraction(1, 10**9)
_AROUND = 14
"""Characters on each side of a change in a long text: room for a unit, or a "not"."""
_SPEAKS_FOR_ITSELF = frozenset(
    {"dose", "rate", "route", "site", "method", "asNeeded", "status", "family", "given"}
)
_SAYS_NOTHING = frozenset({"coding", "value", "repeat", "doseAndRate", "reference", "div"})
_PROSE = frozenset({"string", "markdown", "xhtml"})
_GIST = ("text", "value", "dose", "line", "end", "family")
_WHO_OR_WHAT = frozenset({"subject", "patient", "medication", "vaccineCode", "code", "contained"})
_CLINICAL = frozenset({
    "dosageInstruction", "dosage", "dispenseRequest", "substitution", "quantity", "value",
    "component", "interpretation", "criticality", "reaction", "severity", "stage", "abatement",
    "bodySite", "priority", "start", "occurrence", "target", "birthDate", "gender", "name",
})  # fmt: skip
_CLERICAL = frozenset({"authoredOn", "recordedDate", "recorder", "meta", "language"})


class Weight(IntEnum):
    """How much a change matters, most first. Those down to `CLINICAL` are never just counted."""

    MEANING = 0
    DOSE = 1
    CLINICAL = 2
    DATA = 3
    PROSE = 4
    CLERICAL = 5


class _Clause(NamedTuple):
    weight: Weight
    label: str
    words: str


def patch_words(changes: Sequence[Change], daily: str = "") -> str:
    """The changes that matter most, and the names of the others.

    `daily` is the factor by which a day's amount changes, in words.
    """
    runs = [list(run) for _, run in groupby(changes, lambda c: (c.kind, _outermost(c).steps))]
    structured = {change.steps[0] for change in changes if not _restates(change)}
    runs.sort(key=lambda run: all(change.steps[-1].type in _PROSE for change in run))
    clauses = sorted((_clause(run, structured) for run in runs), key=lambda clause: clause.weight)
    weighty = sum(clause.weight <= Weight.CLINICAL for clause in clauses)
    kept = min(max(weighty, _USUAL_CLAUSES - 1), _MOST_CLAUSES)
    kept += len(clauses) == kept + 1
    said = [clause.words for clause in clauses[:kept]]
    if daily and not any(f"({daily})" in words for words in said):
        said.append(f"{daily} a day")
    if rest := clauses[kept:]:
        said.append(f"and {counted(len(rest), 'more change')} ({listing(c.label for c in rest)})")
    return "; ".join(said)


def weight_of(change: Change) -> Weight:
    """How much one change matters."""
    first, names = change.steps[0], change.names
    if first.name in _WHO_OR_WHAT or any(s.modifier and s.name != "use" for s in change.steps):
        return Weight.MEANING
    if "dose" in names or "rate" in names or first.name == "doseQuantity":
        return Weight.DOSE
    # A note or a label that goes may have been a warning.
    loses = first.name == "note" and change.kind in ("remove", "change")
    if first.name in _CLINICAL or loses or names[:2] == ("meta", "security"):
        return Weight.CLINICAL
    if first.name in _CLERICAL or first.type == "Narrative":
        return Weight.CLERICAL
    return Weight.PROSE if change.steps[-1].type in _PROSE else Weight.DATA


def _outermost(change: Change) -> Change:
    """A change, cut short at the element that it adds or removes as a whole."""
    depth = next((n for n, step in enumerate(change.steps, 1) if step.whole), len(change.steps))
    if depth == len(change.steps):
        return change
    before, after = (side or None for side in change.holders[depth])
    return change._replace(steps=change.steps[:depth], before=before, after=after)


def _restates(change: Change) -> bool:
    """Whether this is a rewording of the text that repeats an element's structured parts."""
    return change.kind == "change" and change.names[1:] == ("text",)


def _clause(run: Sequence[Change], structured: set[Step]) -> _Clause:
    change, outer = run[0], _outermost(run[0])
    weight = min(map(weight_of, run))
    if change.steps[0].type == "Narrative":
        return _Clause(weight, "narrative", "narrative changed")
    is_whole = len(run) > 1 or outer.steps[-1].type in ("Element", "Dosage")
    label = _label(outer if is_whole else change)
    if _restates(change) and change.steps[0] in structured:
        return _Clause(Weight.PROSE, label, f"{label} changed")
    if change.kind == "move":
        return _Clause(weight, label, f"{label} reordered")
    if change.kind == "change":
        return _Clause(weight, label, f"{label} {_step(change)}")
    done = "added" if change.kind == "add" else "removed"
    if outer.steps[-1].type == "Element":  # The value itself stays as it is.
        return _Clause(weight, label, f"{label} extension {done}")
    value = _gist(outer, run) if is_whole else _said(change, _only_side(change))
    adds_nothing = not value or (is_whole and f"({untagged(value.strip('“”'))})" in label)
    return _Clause(weight, label, f"{label} {done}" + ("" if adds_nothing else f": {value}"))


def _only_side(change: Change) -> Any:
    return change.before if change.kind == "remove" else change.after


def _step(change: Change) -> str:
    """From what to what, or only "changed" where short forms would understate it."""
    old, new, last = change.before, change.after, change.steps[-1]
    if isinstance(old, str) and isinstance(new, str) and last.type in _PROSE:
        if look_alike(old, new):
            return "changed in spacing or invisible characters"
        if max(len(old), len(new)) > LONGEST:
            return _rewording(old, new)
    before, after = _said(change, old), _said(change, new)
    if before == after and last.type == "Coding":
        before, after = brief(old.get("code")), brief(new.get("code"))
    if before == after or not (before and after):
        return "changed"
    return from_to(before, after) + (_factor(old, new) if weight_of(change) is Weight.DOSE else "")


def _rewording(old: str, new: str) -> str:
    """The words that differ and a few around them, if they are close together."""
    passages = word_diff(old, new)
    changed = [place for place, passage in enumerate(passages) if passage.kind != "keep"]
    span = passages[changed[0] : changed[-1] + 1]
    earlier = "".join(passage.text for passage in passages[: changed[0]])
    later = "".join(passage.text for passage in passages[changed[-1] + 1 :])
    if len(earlier) > _AROUND:
        earlier = "…" + earlier[-_AROUND:].split(" ", 1)[-1]
    if len(later) > _AROUND:
        later = later[:_AROUND].rsplit(" ", 1)[0] + "…"
    sides = [
        earlier + "".join(passage.text for passage in span if passage.kind != other) + later
        for other in ("add", "remove")
    ]
    return from_to(*map(quoted_short, sides)) if max(map(len, sides)) <= LONGEST else "changed"


def _factor(old: Any, new: Any) -> str:
    """A slipped decimal point or unit is easier to see as a multiple."""
    both = isinstance(old, dict) and isinstance(new, dict)
    words = factor_words(ratio(as_dose(new), as_dose(old)) if both else None)
    return words and f" ({words})"


def factor_words(times: Fraction | None) -> str:
    """ "10 times as much", or "" for a factor that is not striking."""
    if not times or times < 0 or Fraction(1, _STRIKING_FACTOR) < times < _STRIKING_FACTOR:
        return ""
    multiple = max(times, 1 / times)
    about = "" if abs(multiple - round(multiple)) < _EXACT else "about "
    return f"{about}{round(multiple):,} times {'as much' if times > 1 else 'less'}"


def _gist(outer: Change, run: Sequence[Change]) -> str:
    """What a whole element says that is added or removed."""
    value, type_name = _only_side(outer), outer.steps[-1].type
    if isinstance(value, dict):
        if type_name == "Dosage":
            return dosage_words(value)
        if type_name == "AllergyIntolerance.reaction":
            return reaction_words([value])
        if type_name in ("Timing", "Timing.repeat"):
            return timing_words(value if type_name == "Timing" else {"repeat": value})
        if type_name in ("CodeableConcept", "Range", "Ratio", "HumanName"):
            return brief(value)
    telling = [c for key in _GIST for c in run if c.steps[-1].name == key]
    said = [c for c in telling if len(c.steps) == len(outer.steps) + 1] or telling
    if not said and len(run) <= _USUAL_CLAUSES and weight_of(outer) <= Weight.CLINICAL:
        return ", ".join(f"{element_words(c.names[-1])} {_said(c, _only_side(c))}" for c in run)
    return _said(said[0], _only_side(said[0])) if said else ""


def _said(change: Change, value: object) -> str:
    step = change.steps[-1]
    if step.type == "Reference" and isinstance(value, dict):
        value = value.get("reference")  # Its display is only the author's claim.
    if (step.type == "Reference" or step.key == "reference") and str(value).startswith("urn:uuid:"):
        return "one from this proposal"
    if step.type == "base64Binary":
        return ""
    if step.key == "when" and text(value):
        return event_words(text(value))
    return quoted_short(text(value)) if text(value) and step.type in _PROSE else brief(value)


def _label(change: Change) -> str:
    """The last elements of a path that mean something, and which item: "bedtime dose"."""
    steps = change.steps
    depths = list(range(len(steps)))
    # The text of a note is the note. That of a dosage or a coded concept is only part of it.
    if steps[-1].name == "text" and len(steps) > 1 and steps[-2].type != "Dosage":
        depths = depths if any("coding" in side for side in change.holders[-1]) else depths[:-1]
    telling = [0, *(depth for depth in depths[1:] if steps[depth].name not in _SAYS_NOTHING)]
    kept = telling[-1:] if steps[telling[-1]].name in _SPEAKS_FOR_ITSELF else telling[-2:]
    if len(telling) > 1 and steps[telling[-1]].name == "status":
        kept = [telling[0], telling[-1]]
    words = {depth: element_words(steps[depth].name if steps[depth].type else "") for depth in kept}
    first, which = "", []
    for depth in telling:
        step = steps[depth]
        if step.position is None or (step.type == "Dosage" and (step.whole or not step.siblings)):
            continue
        item = item_at(change, depth)
        if item.name and step.type in ("ContactPoint", "Observation.component"):
            words[depth] = item.name
        elif item.name and step.type in ("Dosage", "HumanName", "Address"):
            first = item.name
        elif item.name:
            which.append(item.name)
        if not (item.unique or step.whole):
            numbered = f"{element_words(step.name)} {step.position + 1}"
            if words.get(depth) == element_words(step.name):
                words[depth] = numbered
            else:
                which.append(numbered)
    label = " ".join(filter(None, (first, *(words[d] for d in sorted(words))))) or "unknown field"
    return f"{label} ({', '.join(which)})" if which else label
