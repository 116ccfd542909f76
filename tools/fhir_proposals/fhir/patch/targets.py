"""What an operation's path can select, as far as the resource's type alone tells."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fhir_proposals.fhir.definitions import Child, Definitions, Type
from fhir_proposals.fhir.fhirpath import FhirPathError, compile_path
from fhir_proposals.fhir.fhirpath.signatures import CLOCK
from fhir_proposals.fhir.fhirpath.type_check import StaticType
from fhir_proposals.fhir.jsonio import Pointer
from fhir_proposals.fhir.limits import MAX_EXPRESSION
from fhir_proposals.fhir.patch.errors import PatchError, issue_at
from fhir_proposals.fhir.patch.operations import Operation
from fhir_proposals.fhir.spelling import did_you_mean

_NEED_A_VALIDATOR = frozenset({"memberOf", "conformsTo", "htmlChecks"})
PLAIN_STRING = re.compile(r"'[^']*'")
# With any of these a quote may not start a string, or a string's content decides the check.
_NEEDS_ITS_TEXT = re.compile(r"[`\\/%]|matches|Matches")


class Target(NamedTuple):
    """Where an operation writes."""

    elements: tuple[Child, ...] | None
    """The elements that it may write; None when only the data can tell."""
    reads: frozenset[str]


def target_of(operation: Operation, resource_type: str, definitions: Definitions) -> Target:
    """Type the path, and the name of an `add`. Raises `PatchError`."""
    try:
        found, ends_with_name = _typed(operation.path, resource_type, definitions)
    except FhirPathError as error:
        where = "" if error.position is None else f" (character {error.position + 1} of the path)"
        message = f"{error.message.removesuffix('.')}{where}."
        raise path_error(operation, message, error.hint) from None
    if found.calls & CLOCK:
        raise path_error(operation, "A path cannot depend on the time at which it is applied.")
    if outside := found.calls & _NEED_A_VALIDATOR:
        raise path_error(
            operation, f"A path cannot call `{min(outside)}`, which needs a validator."
        )
    if found.elements == () and not found.is_focus:
        raise computed_value(operation)
    elements = found.elements
    if operation.name is not None:
        parents = [each for each in map(definitions.type, sorted(found.types or ())) if each]
        if not parents or any(parent.abstract for parent in parents):
            return Target(None, found.reads)
        elements = children_named(operation.name, parents, operation.pointers["name"])
    elif elements == ():
        raise whole_resource(operation)
    elif operation.type in ("insert", "move"):
        elements = elements and tuple(child for child in elements if child.repeats)
        if elements == () or not ends_with_name:
            raise not_a_list(operation)
    return Target(elements, found.reads)


def outline_of(path: str) -> str:
    """A path with its strings blanked, if that is safe. Many paths share one, and so one check."""
    if "'" not in path or len(path) > MAX_EXPRESSION or "\\" in path:
        return path
    outline = PLAIN_STRING.sub("''", path)
    return path if _NEEDS_ITS_TEXT.search(outline) else outline


def _typed(path: str, resource_type: str, definitions: Definitions) -> tuple[StaticType, bool]:
    """A path's type, and whether it ends with a name."""
    if (outline := outline_of(path)) != path:
        try:
            return _typed_text(outline, resource_type, definitions)
        except FhirPathError:
            pass  # The path's own text gives the right position.
    return _typed_text(path, resource_type, definitions)


@lru_cache(maxsize=4096)
def _typed_text(text: str, resource_type: str, definitions: Definitions) -> tuple[StaticType, bool]:
    path = compile_path(text, definitions)
    return path.check(resource_type), path.tree.kind == "member"


def children_named(name: str, parents: Sequence[Type], pointer: Pointer) -> tuple[Child, ...]:
    """The elements of this name in any of the types. Raises `PatchError` if there is none."""
    children = tuple(parent.children[name] for parent in parents if name in parent.children)
    if children:
        return children
    choice = next((parent.keys[name][0] for parent in parents if name in parent.keys), None)
    if choice:
        hint = f"Write `{choice.name}`: the type of the value picks the JSON key."
    else:
        hint = did_you_mean(name, (known for parent in parents for known in parent.children))
    owner = parents[0].name if len(parents) == 1 else "what the path selects"
    message = f"`{name[:80]}` is not an element of {owner}."
    raise PatchError([issue_at(pointer, "patch-name", message, hint)])


def path_error(operation: Operation, message: str, hint: str = "") -> PatchError:
    """The error for a path that is wrong for any data."""
    return PatchError([issue_at(operation.pointers["path"], "patch-path", message, hint)])


def computed_value(operation: Operation) -> PatchError:
    """The error for a path whose result is not in the resource."""
    return path_error(operation, "The path computes a value; it must select an element.")


def whole_resource(operation: Operation) -> PatchError:
    """The error for a path that selects the resource itself."""
    return path_error(operation, f"`{operation.type}` needs an element, not the whole resource.")


def not_a_list(operation: Operation) -> PatchError:
    """The error for an `insert` or a `move` on something other than a whole list."""
    hint = "End the path with the name of a repeating element, with no index or filter."
    return path_error(operation, f"`{operation.type}` needs a whole list.", hint)
