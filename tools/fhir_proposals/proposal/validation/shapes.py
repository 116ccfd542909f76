"""Look into a resource that may be malformed. The validator reports the shape; these do not."""

from collections.abc import Iterator
from typing import Any

from fhir_proposals.fhir.jsonio import Pointer, Resource


def at(value: Any, *pointer: str | int) -> Any:
    """The value at a pointer, or None."""
    for step in pointer:
        if isinstance(step, str) and isinstance(value, dict):
            value = value.get(step)
        elif isinstance(step, int) and isinstance(value, list) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def text(value: Any, *pointer: str | int) -> str:
    """The string at a pointer, or an empty one."""
    found = at(value, *pointer)
    return found if isinstance(found, str) else ""


def objects(value: Any, *pointer: str | int) -> Iterator[tuple[int, Resource]]:
    """The objects of the array at a pointer, with their indexes."""
    found = at(value, *pointer)
    for index, item in enumerate(found if isinstance(found, list) else ()):
        if isinstance(item, dict):
            yield index, item


def extensions(value: Any, url: str) -> Iterator[tuple[int, Resource]]:
    """An element's extensions of one URL, with their indexes."""
    return ((i, x) for i, x in objects(value, "extension") if x.get("url") == url)


def path_of(resource_type: str, pointer: Pointer) -> str:
    """A pointer as a path, for places where JSON's keys are the elements' names."""
    steps = (f"[{s}]" if isinstance(s, int) else f".{s.removeprefix('_')}" for s in pointer)
    return resource_type + "".join(steps)
