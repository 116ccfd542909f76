"""Plain words for R4's names, for messages and views."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from fhir_proposals.proposal.changes import Step

_NOUNS = {
    "AllergyIntolerance": "allergy",
    "DeviceRequest": "device order",
    "DocumentReference": "document",
    "FamilyMemberHistory": "family history",
    "MedicationRequest": "medication order",
    "Patient": "patient record",
    "ServiceRequest": "order",
}
_ELEMENTS = {
    "dosageInstruction": "dosage",
    "meta": "metadata",
    "security": "security label",
    "telecom": "contact details",
}
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_NAME = re.compile(r"[a-zA-Z][a-zA-Z0-9]*")
_WRAPPERS = ("doseAndRate", "repeat", "coding")
"""Structure that means nothing to a reader while there is only one of it."""


def noun(resource_type: str) -> str:
    """`MedicationRequest` as "medication order"."""
    return _NOUNS.get(resource_type) or _spaced(resource_type) or "entry"


def element_words(name: str) -> str:
    """`dosageInstruction` as "dosage"."""
    return _ELEMENTS.get(name) or _spaced(name)


def listing(items: Iterable[str], most: int = 5) -> str:
    """Distinct items as "a, b and c"."""
    distinct = list(dict.fromkeys(items))
    if len(distinct) > most:
        distinct[most - 1 :] = [f"{len(distinct) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(distinct[:-1]), *distinct[-1:])))


def capitalised(text: str) -> str:
    """With its first letter in upper case, and the rest as it is."""
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=4096)
def field_words(steps: Sequence[Step], whole: bool = False) -> tuple[str, ...]:
    """A field's name, a part for each level. No two fields of a resource share one.

    `whole` says that the last step's value is shown as one fact, which makes its type evident.
    """
    words = []
    for place, step in enumerate(steps):
        following = steps[place + 1].name if place + 1 < len(steps) else None
        evident = whole and following is None
        inside = following not in (None, "id", "extension")
        if step.name in _WRAPPERS and step.type and not step.siblings and (evident or inside):
            continue
        words.append(_step_words(step, evident))
    return tuple(words) or (_step_words(steps[-1], whole),)


def _step_words(step: Step, evident: bool) -> str:
    if not step.type:
        text = step.key if _NAME.fullmatch(step.key) else repr(step.key)
    else:
        text = "narrative" if step.type == "Narrative" else element_words(step.name)
    chosen = step.choice
    if chosen not in ("", "CodeableConcept") and not (
        evident and chosen in ("Quantity", "Reference")
    ):
        text += f" ({_spaced(chosen)})"
    return f"{text} {step.position + 1}" if step.siblings and step.position is not None else text


def _spaced(name: str) -> str:
    return _WORD_START.sub(" ", name).lower()
