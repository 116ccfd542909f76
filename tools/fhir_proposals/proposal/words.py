"""Plain words for R4's names, for messages and views."""

import re
from collections.abc import Iterable
from functools import lru_cache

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
    "family": "family name",
    "given": "given name",
    "meta": "metadata",
    "numberOfRepeatsAllowed": "refills",
    "security": "security label",
    "telecom": "contact details",
}
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def noun(resource_type: str) -> str:
    """`MedicationRequest` as "medication order"."""
    return _NOUNS.get(resource_type) or spaced(resource_type) or "entry"


def element_words(name: str) -> str:
    """`dosageInstruction` as "dosage"."""
    return _ELEMENTS.get(name) or spaced(name)


def listing(items: Iterable[str], most: int = 5) -> str:
    """Distinct items as "a, b and c"."""
    distinct = list(dict.fromkeys(items))
    if len(distinct) > most:
        distinct[most - 1 :] = [f"{len(distinct) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(distinct[:-1]), *distinct[-1:])))


def capitalised(text: str) -> str:
    """With its first letter in upper case, and the rest as it is."""
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=1024)
def spaced(name: str) -> str:
    """`birthDate` as "birth date"."""
    return _WORD_START.sub(" ", name).lower()
