"""JSON Patch (RFC 6902) on FHIR's JSON, with decimals kept as they are written."""

import re
from typing import Any

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer, Resource, as_resource, clone
from fhir_proposals.fhir.limits import MAX_DEPTH, MAX_ENTRIES
from fhir_proposals.fhir.patch.errors import PatchError, Reason
from fhir_proposals.fhir.text import visible

_NEEDS = {
    **dict.fromkeys(("add", "replace", "test"), "value"),
    **dict.fromkeys(("move", "copy"), "from"),
    "remove": "path",
}
# One FHIRPath operation can become several here, when a primitive has extensions.
_MOST_OPERATIONS = 4 * MAX_ENTRIES
# Each `copy` can double the document. This is in values, a hundred characters counting as one.
_MOST_COPIED = 100_000

TOO_DEEP = f"The result would be nested more deeply than the limit of {MAX_DEPTH}."


class _OperationFailed(Exception):
    def __init__(self, message: str, reason: Reason = "malformed"):
        self.message = message
        self.reason = reason


def pointer_text(pointer: Pointer) -> str:
    """A pointer as RFC 6901 writes it."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in pointer)


def apply_json_patch(document: Resource, operations: Any) -> Resource:
    """A patched copy of the document. Raises `PatchError`, and never changes its arguments."""
    if not isinstance(operations, list) or len(operations) > _MOST_OPERATIONS:
        message = f"A JSON Patch is an array of at most {_MOST_OPERATIONS:,} operations."
        raise PatchError([Issue("error", "patch-shape", message)])
    # In a list of one, the whole document can be addressed like any other value.
    root, copied = [clone(as_resource(document))], 0
    for index, operation in enumerate(operations):
        try:
            copied += _apply(root, operation)
            if copied > _MOST_COPIED:
                raise _OperationFailed(
                    "The patch copies or moves more data than any real change would."
                )
            if len(root) != 1 or not isinstance(root[0], dict):
                raise _OperationFailed("The result would not be a resource.")
        except _OperationFailed as failure:
            issue = Issue("error", "patch-path", failure.message, f"Operation {index}", (index,))
            raise PatchError([issue], failure.reason) from None
    result: Resource = root[0]
    return result


def _apply(root: list[Any], operation: Any) -> int:
    """Apply one operation in place, and give the size of what it copied."""
    kind = operation.get("op") if isinstance(operation, dict) else None
    if not isinstance(kind, str) or kind not in _NEEDS:
        raise _OperationFailed(f"`op` must be one of: {', '.join(_NEEDS)}.")
    if _NEEDS[kind] not in operation:
        raise _OperationFailed(f"`{kind}` needs `{_NEEDS[kind]}`.")
    path, value, size = _steps(operation.get("path")), operation.get("value"), 0
    if kind in ("move", "copy"):
        source = _steps(operation["from"])
        holder, key = _locate(root, source)
        if kind == "move" and len(source) >= len(path) > 1:
            # It gets no deeper, so there is nothing to measure.
            _put(root, path, holder.pop(key))
            return 0
        if kind == "move" and source == path[: len(source)] and source != path:
            raise _OperationFailed("A value cannot be moved into itself.")
        value = holder.pop(key) if kind == "move" else holder[key]
        size = _size(value)
    if kind in ("remove", "replace", "test"):
        holder, key = _locate(root, path)
        if kind == "remove":
            del holder[key]
        elif kind == "replace":
            holder[key] = _fitted(value, path)
        elif not _equal(holder[key], value):
            message = f"The value at {_shown(path)} is not the one that `test` expects."
            raise _OperationFailed(message, "test")
    else:
        _put(root, path, _fitted(value, path))
    return size


def _size(value: Any) -> int:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return 1 + sum(map(_size, value))
    return 1 + (len(value) // 100 if isinstance(value, str) else 0)


def _steps(text: Any) -> list[str]:
    if not isinstance(text, str) or text[:1] not in ("", "/") or re.search("~(?![01])", text):
        raise _OperationFailed("A path is a JSON Pointer, such as `/name/0/family`.")
    return ["0", *(step.replace("~1", "/").replace("~0", "~") for step in text.split("/")[1:])]


def _locate(root: list[Any], path: list[str], *, new: bool = False) -> tuple[Any, Any]:
    """The object or array that holds the end of a path, and the key or index in it."""
    holder: Any = root
    for depth, step in enumerate(path, 1):
        key = _key(holder, step, new=new and depth == len(path))
        if key is None:
            advice = " Add it as an array." if new and path[depth:] in (["-"], ["0"]) else ""
            message = f"The path leads to nothing: there is no {_shown(path[:depth])}.{advice}"
            raise _OperationFailed(message, "no-match")
        if depth < len(path):
            holder = holder[key]
    return holder, key


def _key(holder: Any, step: str, *, new: bool) -> str | int | None:
    if isinstance(holder, dict) and (new or step in holder):
        return step
    if isinstance(holder, list):
        if new and step == "-":
            return len(holder)
        if re.fullmatch("0|[1-9][0-9]{0,9}", step) and int(step) < len(holder) + new:
            return int(step)
    return None


def _shown(path: list[str]) -> str:
    return f"`{visible(pointer_text(tuple(path[1:]))[:200])}`"


def _put(root: list[Any], path: list[str], value: Any) -> None:
    holder, key = _locate(root, path, new=True)
    if holder is root:
        root[:] = [value]
    elif isinstance(holder, list):
        holder.insert(key, value)
    else:
        holder[key] = value


def _fitted(value: Any, path: list[str]) -> Any:
    if not fits(value, len(path) - 1):
        raise _OperationFailed(TOO_DEEP)
    return clone(value)


def fits(value: Any, depth: int) -> bool:
    """Whether a value that is put this deep stays within the limit on nesting."""
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return depth < MAX_DEPTH and all(fits(each, depth + 1) for each in inner)


def _equal(a: Any, b: Any) -> bool:
    """Equality as in RFC 6902: numbers by value, and no number equals a Boolean."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_equal(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_equal, a, b))
    return isinstance(a, bool) == isinstance(b, bool) and bool(a == b)
