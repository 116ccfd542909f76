"""Pieces of messages."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.text import visible

_LONGEST_QUOTE = 160
_LONGEST_LIST = 12
_JSON_KINDS: list[tuple[Any, str]] = [
    (str, "a string"),
    (type(None), "null"),
    (bool, "true or false"),
    (int | float | Decimal, "a number"),
    (list, "an array"),
    (dict, "an object"),
]


def quoted(value: Any) -> str:
    """A value as a message shows it: short, on one line, and with nothing hidden."""
    shown = f'"{value}"' if isinstance(value, str) else dumps(value)
    return visible(shown if len(shown) <= _LONGEST_QUOTE else shown[:_LONGEST_QUOTE] + "…")


def listed(names: Iterable[str], conjunction: str = "or") -> str:
    """`a, b or c`, cut short when there are many."""
    items = list(names)
    if len(items) > _LONGEST_LIST:
        items[_LONGEST_LIST - 1 :] = [f"{len(items) - _LONGEST_LIST + 1} others"]
    return f" {conjunction} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def json_kind(value: Any) -> str:
    """What JSON calls a value."""
    for kind, name in _JSON_KINDS:
        if isinstance(value, kind):
            return name
    return f"a Python {type(value).__name__}"
