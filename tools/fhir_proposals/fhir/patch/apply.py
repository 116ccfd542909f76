"""Apply a FHIRPath Patch, and say exactly what each operation did."""

from dataclasses import dataclass
from typing import Any, NoReturn

from fhir_proposals.fhir.absence import without_absences
from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.definitions import Child, Definitions
from fhir_proposals.fhir.fhirpath import Environment, FhirPathError, Hooks, PathNode, compile_path
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer, Resource, as_resource, clone
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.fhir.patch import targets
from fhir_proposals.fhir.patch.editor import Editor, holder_of, holder_pointer, length_of
from fhir_proposals.fhir.patch.errors import PatchError, Reason, issue_at
from fhir_proposals.fhir.patch.form import check_form
from fhir_proposals.fhir.patch.json_patch import TOO_DEEP, fits
from fhir_proposals.fhir.patch.operations import Operation, read_operations
from fhir_proposals.fhir.patch.parts import Content, content_of, value_error

MAX_STEPS = 5_000_000
"""The work that all the paths of one patch may do together."""


@dataclass(frozen=True)
class AppliedOperation:
    """What one operation did, to the resource as the operations before it left it."""

    operation: int
    type: str
    path: str
    reads: frozenset[str]
    """The top-level elements that the path looks at, in its predicates too."""
    pointer: Pointer | None = None
    """The element written; for `move` the list; for `delete` the outermost element removed.

    None when a `delete` matched nothing.
    """
    element: str = ""
    """The same place, with no indexes or choice suffixes."""
    before: Any = None
    after: Any = None

    @property
    def touches(self) -> str | None:
        """The top-level element that was written."""
        return self.element.split(".")[1] if self.element else None


@dataclass(frozen=True)
class Resolution:
    """A patch, resolved against one version of a resource."""

    resource: Resource
    changes: tuple[AppliedOperation, ...]
    json_patch: list[dict[str, Any]]


Written = tuple[Pointer, str, Any, Any]
"""The last four fields of an `AppliedOperation`."""


@uncollected
def resolve_patch(
    resource: Resource, parameters: Resource, definitions: Packages = None
) -> Resolution:
    """Apply the operations in order to a copy of the resource. Raises `PatchError`."""
    definitions = open_definitions(definitions)
    resource = as_resource(resource)
    resource_type = type_of_resource(resource, definitions)
    patcher = _Patcher(Editor(clone(resource)), definitions)
    changes = []
    for operation in read_operations(parameters):
        reads = targets.target_of(operation, resource_type, definitions).reads
        written = patcher.apply(operation) or ()
        changes.append(
            AppliedOperation(operation.index, operation.type, operation.path, reads, *written)
        )
    return Resolution(patcher.editor.resource, tuple(changes), patcher.editor.json_patch)


def apply_patch(resource: Resource, parameters: Resource, definitions: Packages = None) -> Resource:
    """The patched resource, which shares nothing with the arguments. Raises `PatchError`."""
    return resolve_patch(resource, parameters, definitions).resource


def to_json_patch(
    resource: Resource, parameters: Resource, definitions: Packages = None
) -> list[dict[str, Any]]:
    """The same change as JSON Patch. It is right for exactly this version of the resource."""
    return resolve_patch(resource, parameters, definitions).json_patch


def type_of_resource(resource: Resource, definitions: Definitions) -> str:
    """The resource's type. Raises `PatchError` unless R4 defines it."""
    name = resource.get("resourceType")
    if not isinstance(name, str) or name not in definitions.resource_types:
        message = "The resource needs a `resourceType` that R4 defines."
        raise PatchError([Issue("error", "patch-target", message)])
    return name


def _only_contained(reference: str, node: PathNode) -> None:
    # Left empty, this would turn a `delete` into one that silently does nothing.
    if not reference.startswith("#"):
        raise FhirPathError("In a patch, `resolve` reaches only contained resources.")


def _refuse(operation: Operation, reason: Reason, message: str, part: str = "path") -> NoReturn:
    hint = "Narrow it with `where(...)`." if reason == "several" else ""
    issue = issue_at(operation.pointers[part], "patch-target", message, hint)
    raise PatchError([issue._replace(code="processing")], reason)


def _parent(node: PathNode) -> PathNode:
    assert node.parent is not None
    return PathNode.of(node.parent)


class _Patcher:
    def __init__(self, editor: Editor, definitions: Definitions):
        self.editor = editor
        self.definitions = definitions
        self.spent = 0

    def apply(self, operation: Operation) -> Written | None:
        nodes = self.select(operation, operation.path)
        if not nodes:
            self.require_known_name(operation)
        if not nodes and operation.type == "delete":
            return None
        if not nodes:
            _refuse(operation, "no-match", "The path matches nothing.")
        if any(node.type.startswith("System.") for node in nodes):
            raise targets.computed_value(operation)
        if operation.type != "add" and any(node.parent is None for node in nodes):
            raise targets.whole_resource(operation)
        if operation.type in ("insert", "move"):
            self.require_one_list(operation, nodes)
        elif len(nodes) > 1:
            message = f"The path matches {len(nodes)} elements, and must match one."
            _refuse(operation, "several", message)
        written: Written = getattr(self, operation.type)(operation, nodes[0])
        return written

    def select(self, operation: Operation, path: str) -> list[PathNode]:
        resource = self.editor.resource
        env = Environment(resource, hooks=Hooks(resolve=_only_contained))
        env.most_steps = MAX_STEPS
        try:
            nodes = compile_path(path, self.definitions).evaluate(resource, env)
        except FhirPathError as error:
            raise targets.path_error(operation, error.message, error.hint) from None
        self.spent += env.spent
        if self.spent > MAX_STEPS:
            message = f"The patch needs more work than the limit of {MAX_STEPS:,} steps."
            raise targets.path_error(operation, message)
        return nodes

    def require_known_name(self, operation: Operation) -> None:
        """Refuse a misspelt name inside a contained resource, whose type only the data shows."""
        step = compile_path(operation.path, self.definitions).tree
        if step.kind == "member" and step.source:
            parents = {node.type for node in self.select(operation, step.source.text)}
            owners = [each for each in map(self.definitions.type, sorted(parents)) if each]
            if owners and all(owner.kind == "resource" for owner in owners):
                targets.children_named(step.name, owners, operation.pointers["path"])

    def require_one_list(self, operation: Operation, nodes: list[PathNode]) -> None:
        first = nodes[0]
        if not self.child_of(operation, first).repeats:
            raise targets.not_a_list(operation)
        if len(nodes) != length_of(holder_of(_parent(first)), str(first.key)) or any(
            node.parent is not first.parent for node in nodes
        ):
            _refuse(operation, "several", "The path matches several lists, and must match one.")

    def child_of(self, operation: Operation, node: PathNode) -> Child:
        parent = _parent(node)
        child = self.definitions.known_type(parent.type).children[node.name]
        self.require_sound(operation, parent, child)
        return child

    def require_sound(self, operation: Operation, parent: PathNode, child: Child) -> None:
        """Refuse JSON of the wrong shape, since editing it could lose some of it."""
        holder = holder_of(parent)
        members = [holder[k] for k in holder if k.removeprefix("_") in child.keys]
        is_object = isinstance(parent.value, dict)
        if is_object == (parent.type in PRIMITIVES) or any(
            isinstance(member, list) != child.repeats for member in members
        ):
            message = f"The resource's JSON is not valid at {parent.location}.{child.name}."
            _refuse(operation, "malformed", message)

    def content(self, operation: Operation, child: Child, at: Pointer) -> Content:
        pointer = operation.pointers["value"]
        if not fits(operation.value, 0):
            raise value_error(pointer, TOO_DEEP)
        content = content_of(operation.value or {}, child, pointer, self.definitions)
        if not fits([content.value, content.extra], len(at) + child.repeats):
            raise value_error(pointer, TOO_DEEP)
        check_form(content, self.definitions)
        return content

    def add(self, operation: Operation, parent: PathNode) -> Written:
        owner = self.definitions.type(parent.type)
        if owner is None:
            _refuse(operation, "malformed", f"The type of {parent.location} is not known.")
        (child,) = targets.children_named(operation.name or "", [owner], operation.pointers["name"])
        self.require_sound(operation, parent, child)
        at, holder = holder_pointer(parent), holder_of(parent)
        content = self.content(operation, child, at)
        if not child.repeats and any(key.removeprefix("_") in child.keys for key in holder):
            message = f"`{child.name}` is already there, and does not repeat. Use `replace`."
            _refuse(operation, "exists", message, "name")
        if parent.type in PRIMITIVES and parent.extra is None:
            self.child_of(operation, parent)
            self.editor.set(holder_pointer(_parent(parent)), f"_{parent.key}", parent.index, {})
        pointer: Pointer = (*at, content.key)
        if child.repeats:
            index = length_of(holder, content.key)
            self.editor.insert(at, content.key, index, content.value, content.extra)
            pointer = (*pointer, index)
        else:
            if content.extra is not None:
                self.editor.set(at, f"_{content.key}", None, content.extra)
            self.editor.set(at, content.key, None, content.value)
        return pointer, f"{parent.element}.{child.name}", None, clone(content.value)

    def insert(self, operation: Operation, first: PathNode) -> Written:
        parent, key = _parent(first), str(first.key)
        at = holder_pointer(parent)
        content = self.content(operation, self.child_of(operation, first), at)
        index = _in_range(operation, "index", operation.at, length_of(holder_of(parent), key))
        self.editor.insert(at, key, index, content.value, content.extra)
        return (*at, key, index), first.element, None, clone(content.value)

    def move(self, operation: Operation, first: PathNode) -> Written:
        parent, key = _parent(first), str(first.key)
        at, holder = holder_pointer(parent), holder_of(parent)
        last = length_of(holder, key) - 1
        source = _in_range(operation, "source", operation.source, last)
        destination = _in_range(operation, "destination", operation.destination, last)
        before = clone(holder.get(key))
        self.spent += 10 * last
        self.editor.move(at, key, source, destination)
        return (*at, key), first.element, before, clone(holder.get(key))

    def replace(self, operation: Operation, node: PathNode) -> Written:
        at, old_key = holder_pointer(_parent(node)), str(node.key)
        content = self.content(operation, self.child_of(operation, node), at)
        extra = content.extra
        if extra is None and content.type in PRIMITIVES:
            extra = node.extra if content.value is None else without_absences(node.extra)
        is_moved = content.key != old_key
        if is_moved:
            self.editor.remove(at, old_key, None)
        if is_moved or extra is not node.extra:
            self.editor.set(at, f"_{content.key}", node.index, extra)
        self.editor.set(at, content.key, node.index, content.value)
        pointer = (*at, content.key) if node.index is None else (*at, content.key, node.index)
        return pointer, node.element, node.value, clone(content.value)

    def delete(self, operation: Operation, node: PathNode) -> Written:
        self.child_of(operation, node)
        parent = _parent(node)
        key, holder = str(node.key), holder_of(parent)
        is_last = holder.keys() <= {key, f"_{key}"} and length_of(holder, key) == 1
        if is_last and (parent.value is None or parent.type not in PRIMITIVES):
            return self.delete(operation, parent)
        if is_last:
            self.editor.set(holder_pointer(_parent(parent)), f"_{parent.key}", parent.index, None)
        else:
            self.editor.remove(holder_pointer(parent), key, node.index)
        return node.pointer or (), node.element, node.value, None


def _in_range(operation: Operation, part: str, index: int | None, last: int) -> int:
    if index is None or not 0 <= index <= last:
        _refuse(operation, "range", f"`{part}` must be from 0 to {last} for this list.", part)
    return index
