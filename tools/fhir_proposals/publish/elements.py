"""Read an ElementDefinition's constraints, for the element trees and the version comparison."""

import re
from collections.abc import Mapping
from typing import Any

Element = Mapping[str, Any]


def cardinality(element: Element) -> str:
    """`0..*`."""
    return f"{element.get('min', 0)}..{element.get('max', '*')}"


def required_value(element: Element) -> tuple[str, Any] | None:
    """`("fixed", value)` or `("pattern", value)`, where the element has one."""
    for key, value in element.items():
        if found := re.match("(fixed|pattern)[A-Z]", key):
            return found[1], value
    return None


def discriminators(element: Element) -> list[str]:
    """How the element's slices are told apart: `value of request.method`."""
    listed = element.get("slicing", {}).get("discriminator", ())
    return [f"{item['type']} of {item['path']}" for item in listed]


def parent_id(element_id: str) -> str:
    """The element above this one in the tree. A slice hangs under what it slices."""
    return element_id[: max(element_id.rfind("."), element_id.rfind(":"), 0)]
