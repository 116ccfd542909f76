"""Name an item of a list by what it is: the bedtime dose, the mobile phone, the systolic."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fhir_proposals.fhir.lookup import at, member, text
from fhir_proposals.proposal.changes import Change
from fhir_proposals.proposal.view.brief import brief, is_as_needed, occasion_words, schedule_words
from fhir_proposals.proposal.view.quoting import short
from fhir_proposals.proposal.words import element_words

_NAMED_BY = (
    "code", "actor", "member", "individual", "name", "measure", "manifestation", "substance",
    "relationship", "language", "title", "type", "role", "condition", "itemCodeableConcept",
    "eye",
)  # fmt: skip
_SHOWN_WHOLE = ("Coding", "CodeableConcept", "Reference", "Quantity", "Dosage.doseAndRate")
"""The value says what these are."""
_NAMED_ALONE = ("ContactPoint", "Observation.component", "Extension")
"""These have only a `value`, so even an only one needs its name."""
_MOST_COMPARED = 20


class Item(NamedTuple):
    """An item of a list that a change is in."""

    value: Any
    name: str
    unique: bool
    """Whether the name tells it from the others in its list."""


def item_at(change: Change, depth: int) -> Item:
    """The item at one of a change's steps. One that is edited is named for what it was."""
    step = change.steps[depth]
    is_last = depth + 1 == len(change.steps)
    old, new = (change.before, change.after) if is_last else change.holders[depth + 1]
    value = old or new
    needs_none = step.type in _SHOWN_WHOLE or not (step.siblings or step.type in _NAMED_ALONE)
    if needs_none or step.position is None or not isinstance(value, dict):
        return Item(value, "", not step.siblings)
    names = list(_names(value, step.type))
    siblings = change.holders[depth][0 if old else 1].get(step.key) or ()
    if len(siblings) <= _MOST_COMPARED:
        taken = {n for other in siblings if other is not value for n in _names(other, step.type)}
        if name := next((name for name in names if name and name not in taken), ""):
            return Item(value, name, True)
    return Item(value, next(filter(None, names), ""), not step.siblings)


def _names(item: Any, type_name: str) -> Iterator[str]:
    """What an item could be called, best first. Some are empty."""
    if not isinstance(item, dict):
        return
    use = brief(item.get("use"))
    if type_name == "Dosage":
        timing = member(item, "timing")
        yield occasion_words(timing)
        yield "as-needed" if is_as_needed(item) else ""
        yield schedule_words(member(timing, "repeat")) or brief(timing.get("code"))
        yield brief(item.get("route"))
    elif type_name == "ContactPoint":
        yield f"{use} {brief(item.get('system'))}".strip()
    elif type_name in ("HumanName", "Address"):
        yield use
    elif type_name == "Extension":
        yield short(element_words(text(item, "url").rpartition("/")[2]).replace("-", " "))
    else:
        yield from (brief(item[key]) for key in _NAMED_BY if key in item)
        yield brief(at(item, "detail", "code"))
        yield brief(item.get("text") or item["linkId"]) if "linkId" in item else ""
