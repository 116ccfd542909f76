"""Find prose that a patch leaves behind. A label may be printed from it, whatever the data says."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at
from fhir_proposals.proposal.changes import QUANTITY_TYPES, Change
from fhir_proposals.proposal.narrative import find_mention, may_be_outdated, narrative_text
from fhir_proposals.proposal.view.model import Flag, warning
from fhir_proposals.proposal.view.quoting import quoted, quoted_short, safe
from fhir_proposals.proposal.words import element_words

_RESTATED = ("Dosage", "CodeableConcept")
"""Their `text` restates the rest of them, so it should change whenever the rest does."""
_NOT_RESTATED = ("text", "patientInstruction", "sequence", "extension", "id")
_LABELS = {"code": ("display", "unit"), "reference": ("display",)}


class _Prose(NamedTuple):
    location: str
    name: str
    text: str
    restates: bool = False


def stale_texts(changes: Sequence[Change], result: Resource) -> list[Flag]:
    """Narrative, dosage text and labels in a patch's result that still describe the old value."""
    changed = {change.location for change in changes}
    descriptions = list(_descriptions(changes, result))
    flags: dict[str, Flag] = {}
    for change in changes:
        if change.kind == "move" or change.steps[0].type == "Narrative":
            continue
        for label in _unchanged_labels(change):
            text = f"The code or reference changes, but its label still reads {quoted(label)}."
            flags[change.location] = warning("stale-text", text)
        old, new = _mention(change.before, change.after), _mention(change.after, change.before)
        for location, name, text, restates in (*descriptions, *_prose_around(change, result)):
            if location in flags or location == change.location:
                continue
            untouched = location not in changed
            if find_mention(text, old) and (untouched or not find_mention(text, new)):
                message = f"The {name} still states the old value, {safe(old)}: "
            elif untouched and restates:
                message = f"The {name} is not updated, and may no longer be right: "
            else:
                continue
            flags[location] = warning("stale-text", message + quoted_short(_excerpt(text, old)))
    return list(flags.values())


def _unchanged_labels(change: Change) -> Iterator[str]:
    before, after = change.before, change.after
    if isinstance(before, dict) and isinstance(after, dict):
        for key, labels in _LABELS.items():
            if before.get(key) != after.get(key):
                yield from (
                    str(after[x]) for x in labels if x in after and before.get(x) == after[x]
                )


def _mention(value: Any, other: Any) -> str:
    """How prose would state a value, as against the one that it replaces or is replaced by."""
    if isinstance(value, dict):
        differs = (k for k in ("value", "unit", "display") if value.get(k) != at(other, k))
        value = value.get(next(differs, ""))
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    if isinstance(value, str):
        return value if 1 < len(value) < 200 else ""
    return str(value) if type(value) is int else ""


def _excerpt(text: str, mention: str) -> str:
    start = max((found.start() if (found := find_mention(text, mention)) else 0) - 40, 0)
    return f"…{text[start:]}" if start else text


def _descriptions(changes: Sequence[Change], result: Resource) -> Iterator[_Prose]:
    """The texts that describe a whole resource."""
    if narrative := narrative_text(result):
        # An amount is looked for by its digits.
        others = [change for change in changes if change.steps[-1].type not in QUANTITY_TYPES]
        yield _Prose("text.div", "narrative", narrative, may_be_outdated(others, result))
    description = result.get("description")
    if isinstance(description, str):
        yield _Prose("description", "description", description)
    elif isinstance(text := at(description, "text"), str):
        yield _Prose("description.text", "description", text)


def _prose_around(change: Change, result: Resource) -> Iterator[_Prose]:
    """The texts of the elements that hold a changed field."""
    if change.kind == "remove":
        return  # Its positions are in the old lists.
    holder: Any = result
    for depth, step in enumerate(change.steps[:-1], 1):
        holder = holder[step.key] if step.position is None else holder[step.key][step.position]
        place = change._replace(steps=change.steps[:depth]).location
        if isinstance(text := at(holder, "text"), str):
            restated = step.type in _RESTATED and change.steps[depth].name not in _NOT_RESTATED
            yield _Prose(f"{place}.text", f"{element_words(step.name)} text", text, restated)
        if isinstance(text := at(holder, "patientInstruction"), str):
            yield _Prose(f"{place}.patientInstruction", "patient instruction", text)
