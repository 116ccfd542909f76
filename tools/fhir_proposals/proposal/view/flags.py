"""Flags: words that no longer match the data, and content that a diff cannot explain."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.proposal.changes import Change
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.view.model import Flag
from fhir_proposals.proposal.view.titles import shortened
from fhir_proposals.proposal.view.values import decoded_text, quoted, safe
from fhir_proposals.proposal.words import element_words

_MARKUP = re.compile(r"<[^<>]*>")
_NUMBER = re.compile(r"(?<![\d.])\d{1,12}(?:\.\d{1,12})?")
_DOSE = re.compile(rf"({_NUMBER.pattern}) ?(?:mg|mcg|µg|ug|g|ml|mmol|meq|units?|iu)\b(?!/)", re.I)
_DESCRIBED_BY_TEXT = ("Dosage", "CodeableConcept")
"""Their `text` restates the rest of them, so it should change whenever the rest does."""
_NOT_RESTATED = ("text", "patientInstruction", "sequence", "extension", "id")
_LABELS = {"code": ("display", "unit"), "reference": ("display",)}


def warning(rule: str, text: str) -> Flag:
    """A flag that does not block approval."""
    return Flag("warning", rule, text)


def stale_summary(stated: str, sources: Iterable[Resource | None]) -> Iterator[Flag]:
    """For a stored summary that is not today's generated one: does it contradict the data?"""
    doses = {Decimal(match[1]): match[0] for match in _DOSE.finditer(stated)}
    if doses:
        for source in filter(None, sources):
            for number in _NUMBER.findall(dumps(source)):
                doses.pop(Decimal(number), None)
    if doses:
        dose = safe(next(iter(doses.values())))
        yield warning("stale-summary", f"The stored summary says {dose}, but the changes do not.")
    elif "→" in stated:
        yield warning("stale-summary", "The stored summary no longer matches the changes.")


def content_flags(entry: EntryPlan) -> Iterator[Flag]:
    """What a reviewer cannot judge from the diff."""
    written = [change for change in entry.changes if change.kind in ("add", "change")]
    if any("modifierExtension" in change.names for change in written) or (
        entry.basis is not None and "modifierExtension" in entry.basis
    ):
        text = "This record has a modifier extension, which can change what the rest of it means."
        yield warning("modifier-extension", text)
    if any(c.steps[-1].type == "base64Binary" and decoded_text(c.after) is None for c in written):
        yield warning("opaque-content", "This writes an attachment that cannot be shown here.")


def stale_texts(changes: Sequence[Change], result: Resource) -> list[Flag]:
    """Narrative, dosage text and labels in a patch's result that still describe the old value."""
    changed = {change.location for change in changes}
    flags: dict[str, Flag] = {}
    for change in changes:
        if change.kind == "move" or change.steps[0].type == "Narrative":
            continue
        for label in _unchanged_labels(change):
            text = f"The code or reference changes, but its label still reads {quoted(label)}."
            flags[change.location] = warning("stale-text", text)
        old, new = _mention(change.before, change.after), _mention(change.after, change.before)
        for location, name, text, restates in _prose_around(change, result):
            if location in flags or location == change.location:
                continue
            untouched = location not in changed
            if _states(text, old) and (untouched or not _states(text, new)):
                message = f"The {name} still states the old value, {safe(old)}: "
            elif untouched and restates:
                message = f"The {name} is not updated, and may no longer be right: "
            else:
                continue
            flags[location] = warning("stale-text", message + quoted(_excerpt(text, old)))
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
        differs = (k for k in ("value", "unit", "display") if value.get(k) != _get(other, k))
        value = value.get(next(differs, ""))
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    if isinstance(value, str):
        return value if 1 < len(value) < 200 else ""
    return str(value) if type(value) is int else ""


def _get(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _find(text: str, mention: str) -> re.Match[str] | None:
    if not mention:
        return None
    if _NUMBER.fullmatch(mention):
        zeros = "0*" if "." in mention else r"(\.0+)?"
        # Not as part of a longer number, a date or a time.
        return re.search(rf"(?<![\d.])(?<!\d[,:-]){re.escape(mention)}{zeros}(?![.,:-]?\d)", text)
    return re.search(rf"(?<!\w){re.escape(mention)}(?!\w)", text, re.IGNORECASE)


def _states(text: str, mention: str) -> bool:
    return _find(text, mention) is not None


def _excerpt(text: str, mention: str) -> str:
    start = max((found.start() if (found := _find(text, mention)) else 0) - 40, 0)
    return shortened(f"…{text[start:]}" if start else text)


def _prose_around(change: Change, result: Resource) -> Iterator[tuple[str, str, str, bool]]:
    """Each text that describes something the change is part of, and whether it restates it all."""
    if isinstance(div := _get(result.get("text"), "div"), str):
        yield "text.div", "narrative", _MARKUP.sub(" ", div), False
    description = result.get("description")
    if isinstance(description, str):
        yield "description", "description", description, False
    elif isinstance(text := _get(description, "text"), str):
        yield "description.text", "description", text, False
    if change.kind == "remove":
        return  # Its indexes are of the old lists.
    holder: Any = result
    for depth, step in enumerate(change.steps[:-1], 1):
        holder = holder[step.key] if step.index is None else holder[step.key][step.index]
        place = change._replace(steps=change.steps[:depth]).location
        restates = step.type in _DESCRIBED_BY_TEXT and change.steps[depth].name not in _NOT_RESTATED
        for key in ("text", "patientInstruction"):
            if isinstance(text := _get(holder, key), str):
                name = element_words(key if key != "text" else step.name) + " text" * (
                    key == "text"
                )
                yield f"{place}.{key}", name, text, restates and key == "text"
