"""Look into JSON that may be malformed. What has the wrong shape counts as absent.

Saying what is wrong is the validator's job, and a reader should neither fail on it nor repeat it.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from fhir_proposals.fhir.jsonio import Resource


def at(value: Any, *pointer: str | int) -> Any:
    """The value at a pointer, or None."""
    for step in pointer:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(step, int) and isinstance(value, list) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def text(value: Any, *pointer: str | int) -> str:
    """The string at a pointer, or an empty one."""
    for step in pointer:
        # The validator calls this often, and nearly always on objects.
        value = value.get(step) if isinstance(value, dict) else at(value, step)
    return value if isinstance(value, str) else ""


def member(value: Any, key: str) -> Resource:
    """The object of a single element, or an empty one."""
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, dict) else {}


def texts(value: Any, key: str) -> list[str]:
    """The strings of a repeating primitive."""
    items = value.get(key) if isinstance(value, dict) else None
    return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []


def objects(value: Any, key: str) -> list[Resource]:
    """The objects of a repeating element."""
    items = value.get(key) if isinstance(value, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def one_or_more(value: Any) -> list[Resource]:
    """The objects of an element that repeats in some types and not in others."""
    return [i for i in (value if isinstance(value, list) else [value]) if isinstance(i, dict)]


def indexed(value: Any, *pointer: str | int) -> Iterator[tuple[int, Resource]]:
    """The objects of the array at a pointer, with their indexes."""
    found = at(value, *pointer)
    for index, item in enumerate(found if isinstance(found, list) else ()):
        if isinstance(item, dict):
            yield index, item


def choice(value: Mapping[str, Any], name: str) -> tuple[str, Any]:
    """The type, as a key spells it, and the value of a choice element; `("", None)` if absent."""
    for key, item in value.items():
        if type(key) is str and key.startswith(name) and key[len(name) : len(name) + 1].isupper():
            return key[len(name) :], item
    return "", None


def extensions(holder: Any, url: str) -> list[Resource]:
    """An element's extensions of one URL."""
    return [item for item in objects(holder, "extension") if item.get("url") == url]


def indexed_extensions(holder: Any, url: str) -> Iterator[tuple[int, Resource]]:
    """An element's extensions of one URL, with their indexes."""
    return ((i, item) for i, item in indexed(holder, "extension") if item.get("url") == url)


def extension_values(holder: Any, url: str) -> list[Any]:
    """The values of an element's extensions of one URL."""
    return [choice(item, "value")[1] for item in extensions(holder, url)]
