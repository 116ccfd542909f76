"""Edit a resource in place, element by element, and keep each edit as JSON Patch.

This is the one place that knows how FHIR's JSON keeps a primitive and its `_` sibling in step.
"""

from typing import Any

from fhir_proposals.fhir.fhirpath import PathNode
from fhir_proposals.fhir.jsonio import Pointer, Resource, clone
from fhir_proposals.fhir.patch.json_patch import pointer_text


def holder_pointer(node: PathNode) -> Pointer:
    """Where a node's children are: in itself, or for a primitive in its sibling."""
    pointer = node.pointer or ()
    if isinstance(node.value, dict):
        return pointer
    sibling = f"_{node.key}"
    return (*pointer[:-1], sibling) if node.index is None else (*pointer[:-2], sibling, node.index)


def holder_of(node: PathNode) -> dict[str, Any]:
    """The object that has a node's children."""
    return node.value if isinstance(node.value, dict) else node.extra or {}


def length_of(holder: dict[str, Any], key: str) -> int:
    """How many instances of an element an object has."""
    members = (holder.get(key), holder.get(f"_{key}"))
    return max(len(each) if isinstance(each, list) else each is not None for each in members)


class Editor:
    """A resource being edited. In each method, `at` points at the object that has `key`."""

    def __init__(self, resource: Resource):
        self.resource = resource
        self.json_patch: list[dict[str, Any]] = []

    def get(self, pointer: Pointer) -> Any:
        """The value at a pointer."""
        value: Any = self.resource
        for step in pointer:
            value = value[step]
        return value

    def _edit(self, op: str, pointer: Pointer, value: Any = None) -> None:
        holder, last = self.get(pointer[:-1]), pointer[-1]
        edit = {"op": op, "path": pointer_text(pointer)}
        if op == "remove":
            del holder[last]
        elif op == "add" and isinstance(last, int):
            holder.insert(last, clone(value))
        else:
            holder[last] = clone(value)
        self.json_patch.append(edit if op == "remove" else {**edit, "value": clone(value)})

    def _set_key(self, at: Pointer, key: str, value: Any) -> None:
        present = key in self.get(at)
        if value is not None:
            self._edit("replace" if present else "add", (*at, key), value)
        elif present:
            self._edit("remove", (*at, key))

    def set(self, at: Pointer, key: str, index: int | None, value: Any) -> None:
        """Write under one JSON key, which may be a `_` key. None clears the place."""
        if index is None:
            self._set_key(at, key, value)
            return
        holder = self.get(at)
        if key in holder:
            self._pad(at, key)
            if value is not None or holder[key][index] is not None:
                self._edit("replace", (*at, key, index), value)
            self._tidy(at, key)
        elif value is not None:
            array = [None] * length_of(holder, key.removeprefix("_"))
            self._edit("add", (*at, key), [*array[:index], value, *array[index + 1 :]])

    def insert(self, at: Pointer, key: str, index: int, value: Any, extra: Any) -> None:
        """Put a new instance into a list, which is made if there is none."""
        holder = self.get(at)
        length = length_of(holder, key)
        present = self._aligned(at, key)
        for name, member in ((key, value), (f"_{key}", extra)):
            if name in present:
                self._edit("add", (*at, name, index), member)
            elif member is not None or (name == key and not length):
                self._edit(
                    "add", (*at, name), [None] * index + [member] + [None] * (length - index)
                )

    def remove(self, at: Pointer, key: str, index: int | None) -> None:
        """Remove one instance, with its id and extensions."""
        if index is None or length_of(self.get(at), key) == 1:
            self._set_key(at, key, None)
            self._set_key(at, f"_{key}", None)
            return
        for name in self._aligned(at, key):
            self._edit("remove", (*at, name, index))
            self._tidy(at, name)

    def move(self, at: Pointer, key: str, source: int, destination: int) -> None:
        """Move an instance within its list."""
        for name in self._aligned(at, key) if source != destination else ():
            array = self.get((*at, name))
            array.insert(destination, array.pop(source))
            origin, path = (pointer_text((*at, name, index)) for index in (source, destination))
            self.json_patch.append({"op": "move", "from": origin, "path": path})

    def _aligned(self, at: Pointer, key: str) -> list[str]:
        """Those of a list's two keys that are there, with their arrays made equally long."""
        present = [name for name in (key, f"_{key}") if name in self.get(at)]
        for name in present:
            self._pad(at, name)
        return present

    def _pad(self, at: Pointer, key: str) -> None:
        holder = self.get(at)
        if missing := length_of(holder, key.removeprefix("_")) - len(holder[key]):
            self._edit("replace", (*at, key), holder[key] + [None] * missing)

    def _tidy(self, at: Pointer, key: str) -> None:
        if key.startswith("_") and not any(self.get((*at, key))):
            self._edit("remove", (*at, key))
