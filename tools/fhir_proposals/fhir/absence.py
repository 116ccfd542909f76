"""The extensions that say that an element has no value, and so are false beside one."""

from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text

ABSENCE = (CORE_BASE + "data-absent-reason", CORE_BASE + "iso21090-nullFlavor")
VALUE_KEYS = {
    **dict.fromkeys(("Quantity", "Age", "Count", "Distance", "Duration", "Money"), ("value",)),
    **dict.fromkeys(("Identifier", "ContactPoint"), ("value",)),
    "Address": ("line",),
    "Attachment": ("data", "url"),
    "CodeableConcept": ("coding",),
    "Coding": ("code",),
    "HumanName": ("family", "given"),
    "Period": ("start", "end"),
    "Range": ("low", "high"),
    "Ratio": ("numerator",),
    "Reference": ("reference",),
    "SampledData": ("data",),
}
"""What gives a complex type a value. A unit or a text may stand beside a reason for having none."""


def absences(extra: Any) -> list[Resource]:
    """Those extensions, in a primitive's `_` sibling."""
    return [each for each in objects(extra, "extension") if text(each, "url") in ABSENCE]


def without_absences(extra: Resource | None) -> Resource | None:
    """A primitive's `_` sibling without them, or None if nothing is left."""
    if extra is None or not (false := absences(extra)):
        return extra
    if kept := [each for each in extra["extension"] if each not in false]:
        return {**extra, "extension": kept}
    return {key: value for key, value in extra.items() if key != "extension"} or None
