"""Hide large files in a record from an agent, and restore them when it returns an edit."""

import re
from collections.abc import Callable
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.text import visible

_LONGEST_FILE = 4000


def masked(record: Resource) -> Any:
    """A copy without large files: base64 would fill the model's context, and tell it nothing."""
    files = _placeholders(record)
    return _mapped(record, lambda _, value: files.get(value, value))


def unmasked(edited: Resource, stored: Resource) -> Resource:
    """An edited record in which what the agent only handed back is again what is stored."""
    originals = {placeholder: data for data, placeholder in _placeholders(stored).items()}
    _mapped(stored, lambda _, value: originals.setdefault(_as_sent(value), value))
    restored: Resource = _mapped(edited, lambda _, value: originals.get(value, value))
    return restored


def _as_sent(value: str) -> str:
    """The server spells out hidden characters, once JSON has escaped the controls."""
    return re.sub(r"[^\x00-\x1f]+", lambda run: visible(run[0]), value)


def _placeholders(record: Resource) -> dict[str, str]:
    files: dict[str, str] = {}

    def note(key: str, value: str) -> str:
        if key == "data" and len(value) > _LONGEST_FILE:
            number = f", file {len(files) + 1}" if files else ""
            files.setdefault(value, f"(too long to show{number})")
        return value

    _mapped(record, note)
    return files


def _mapped(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """A copy of a JSON value, with each string passed through `change` with its key."""
    if isinstance(value, list):
        return [_mapped(item, change, key) for item in value]
    if isinstance(value, dict):
        return {name: _mapped(item, change, name) for name, item in value.items()}
    return change(key, value) if isinstance(value, str) else value
