"""Undo what JSON libraries do to a resource that they read and write back."""

import re
from typing import Any

from fhir_proposals.fhir.alignment import align
from fhir_proposals.fhir.fhirpath.values import is_number
from fhir_proposals.fhir.jsonio import Number, same

_PADDED = re.compile(r"\.\d+0(?![\d])")
"""A zero that no float is printed with, so its writer meant that precision."""


def without_empties(value: Any) -> Any:
    """A JSON value without null, "", [] and {} as members, which FHIR writes by leaving out."""
    if isinstance(value, list):
        return [kept for item in value if (kept := without_empties(item)) not in ({}, [])]
    if not isinstance(value, dict):
        return value
    members = {}
    for key, item in value.items():
        # In a primitive's list and its list of extensions, each place counts.
        paired = isinstance(item, list) and (key.startswith("_") or f"_{key}" in value)
        kept = item if paired else without_empties(item)
        # JavaScript writes NaN as null. Left in, it is refused, and no dose goes missing.
        is_amount = key == "value" and ("unit" in value or "code" in value)
        if is_amount or kept not in (None, "", [], {}):
            members[key] = kept
    return members


def with_stored_digits(edited: Any, stored: Any) -> Any:
    """An edited value in which each number that only passed through a float is as it is stored."""
    if same(edited, stored):
        return edited
    if isinstance(edited, dict) and isinstance(stored, dict):
        return {key: with_stored_digits(item, stored.get(key)) for key, item in edited.items()}
    if isinstance(edited, list) and isinstance(stored, list):
        came_from = {new: old for old, new in align(_floated(stored), _floated(edited)).items()}
        return [
            with_stored_digits(item, stored[came_from[index]]) if index in came_from else item
            for index, item in enumerate(edited)
        ]
    if is_number(edited) and is_number(stored) and not _PADDED.search(str(edited)):
        return stored if edited == _floated(stored) else edited
    return edited


def _floated(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _floated(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_floated(item) for item in value]
    return Number(repr(float(value))) if is_number(value) and abs(value) < 1e300 else value
