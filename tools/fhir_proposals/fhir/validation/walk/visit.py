"""Walk a value, checking its JSON form and running the checks that its shape lists."""

from functools import partial
from itertools import zip_longest
from typing import Any

from fhir_proposals.fhir.absence import absences
from fhir_proposals.fhir.validation import resources
from fhir_proposals.fhir.validation.checks.extensions import extension_definition
from fhir_proposals.fhir.validation.checks.values import check_valueless
from fhir_proposals.fhir.validation.nodes import Node, at
from fhir_proposals.fhir.validation.primitives import MAX_STRING, primitive_fault, text_oddity
from fhir_proposals.fhir.validation.run import ResourceScope, Run
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.walk.fields import Field
from fhir_proposals.fhir.validation.walk.keys import report_faults
from fhir_proposals.fhir.validation.walk.memory import OUTSIDE, fingerprint
from fhir_proposals.fhir.validation.walk.shapes import Shape, Shapes
from fhir_proposals.fhir.validation.wording import json_kind, quoted

_ABSENT: Any = object()
# Three times as quick as calling the class.
_new = tuple.__new__


def visit(shapes: Shapes, run: Run, node: Node, elements: tuple[Element, ...]) -> None:
    """Check any value against its type and some further definitions."""
    kind = run.definitions.type(node.type)
    if kind is None or kind.kind == "resource":
        check_resource(shapes, run, node, elements)
    elif kind.kind == "primitive":
        _check_primitive(run, node, shapes.of(kind.name, elements))
    elif _is_object(run, node):
        _check_object(run, node, shapes.of(kind.name, elements))


def check_resource(shapes: Shapes, run: Run, node: Node, elements: tuple[Element, ...]) -> None:
    """Check a resource as the type that it names, and against the profiles that it claims."""
    value = node.value
    name = value.get("resourceType") if isinstance(value, dict) else None
    if not isinstance(name, str) or name not in run.definitions.resource_types:
        _report_no_resource(run, node)
        return
    if node.type != name:
        node = _new(Node, (value, name, *node[2:]))
    shape = shapes.of(name, elements + resources.profiles_of(run, node))
    errors, outer = run.errors, run.scope
    run.scope = ResourceScope(node)
    try:
        _check_object(run, node, shape)
        resources.check(run, node)
    finally:
        run.scope = outer
    if shape.holder_invariants:
        shape.holder_invariants.check(run, node, errors)


def _is_object(run: Run, node: Node) -> bool:
    if isinstance(node.value, dict):
        return True
    message = f"In JSON this {node.type} must be an object, but it is {json_kind(node.value)}."
    run.report("json-type", node, message)
    return False


def _report_no_resource(run: Run, node: Node) -> None:
    if not _is_object(run, node):
        return
    name, known = node.value.get("resourceType"), run.definitions.resource_types
    if not isinstance(name, str):
        run.report("resource-type", node, 'A resource must name its type in "resourceType".')
    else:
        message = f"R4 has no resource type {quoted(name)}."
        run.report("resource-type", at(node, "resourceType"), message, run.suggest(name, known))


def _check_object(run: Run, node: Node, shape: Shape) -> None:
    """The hot loop. Whatever is not both common and flawless is left to `_check_field`."""
    value, definitions = node.value, run.definitions
    layout = shape.layouts.get(tuple(value)) or shape.layout(tuple(value))
    errors = run.errors
    for key, field in layout.texts:
        item = value[key]
        # Not empty, with no space in front, and with nothing that cannot be seen.
        if not (
            type(item) is str and item >= "!" and item.isprintable() and len(item) < MAX_STRING
        ):
            _check_scalar(run, node, field, shape)
    for key, kinds, accepts, field in layout.scalars:
        item = value[key]
        if type(item) not in kinds or not accepts(item):
            _check_scalar(run, node, field, shape)
    for way, key, type_name, inner, field, is_coded in layout.nested:
        item = value.get(key)
        if is_coded:
            sighting = item if type(item) is str else fingerprint(item)
            if (unchecked := shape.flawless.get((field, sighting))) is not None:
                run.unchecked += unchecked
                continue
            if _learn(run, node, field, shape, sighting):
                continue
        if way == "object" and type(item) is dict:
            child = _new(Node, (item, type_name, None, node, key, None, definitions))
            _check_object(run, child, inner)
        elif way == "objects" and type(item) is list and item:
            for index, each in enumerate(item):
                child = _new(Node, (each, type_name, None, node, key, index, definitions))
                if type(each) is dict or (_is_present(run, child) and _is_object(run, child)):
                    _check_object(run, child, inner)
        elif way == "routed" and (shapes := field.known_route(item)):
            for index, routed in enumerate(shapes):
                child = _new(Node, (item[index], type_name, None, node, key, index, definitions))
                _check_object(run, child, routed)
        elif way == "resource" and type(item) is dict:
            check_resource(shape.shapes, run, node.child(item, type_name, key), field.elements)
        elif way == "primitive":
            _check_scalar(run, node, field, shape)
        elif way != "primitives" or not inner.accepts_all(item):
            _check_field(run, node, field, shape)
    for check in layout.checks:
        check(run, node)
    if layout.invariants:
        layout.invariants.check(run, node, errors)


def _learn(run: Run, parent: Node, field: Field[Shape], holder: Shape, value: str | bytes) -> bool:
    """Whether a coded value that is not remembered was tried cut off, and found flawless."""
    memory, sighting = holder.shapes.memory, (field, value)
    if not memory.is_worth_trying(sighting):
        return False
    check = partial(_check_field, parent=parent, field=field, holder=holder, is_cut_off=True)
    return memory.learn(run, sighting, check)


def _check_scalar(run: Run, parent: Node, field: Field[Shape], holder: Shape) -> None:
    """Check a single primitive that has no `_` sibling and no slices."""
    if type(item := parent.value[field.key]) is str:
        _check_primitive(run, parent.child(item, field.type_name, field.key), field.shape)
    else:
        _check_field(run, parent, field, holder)


def _check_field(
    run: Run, parent: Node, field: Field[Shape], holder: Shape, is_cut_off: bool = False
) -> None:
    """Check all that one key holds, with no short cuts."""
    errors, findings = run.errors, len(run.issues)
    nodes = _primitives(run, parent, field) if field.is_primitive else _objects(run, parent, field)
    if is_cut_off:
        nodes = [node._replace(parent=OUTSIDE) for node in nodes]
    slices: list[tuple[Element, ...]] = [()] * len(nodes)
    for slicing in field.slicings if nodes else ():
        slicing.assign(run, nodes, slices, range(len(nodes)))
    # A count that is short because of a malformed item or an empty slice was reported as that.
    if len(nodes) > field.max or (len(nodes) < field.min and run.errors == errors):
        _report_count(run, parent, field, len(nodes))
    if not field.max:
        return
    if field.is_resource:
        for node, chosen in zip(nodes, slices, strict=True):
            check_resource(holder.shapes, run, node, field.elements + chosen)
        return
    if field.is_extension:
        for position, node in enumerate(nodes):
            slices[position] += extension_definition(run, node, holder, slices[position])
    shapes = list(map(field.shape_in, slices))
    if field.way == "routed" and len(run.issues) == findings:
        field.remember_route(parent.value[field.key], shapes, holder.contexts)
    for node, shape in zip(nodes, shapes, strict=True):
        (_check_primitive if field.is_primitive else _check_object)(run, node, shape)


def _report_count(run: Run, parent: Node, field: Field[Shape], count: int) -> None:
    where, key = at(parent, field.key), field.key
    if count < field.min:
        message = f"{field.fewest.profile.label} requires at least {field.min} of {key}"
        run.report("required", where, f"{message}, and found {count}.")
    elif field.max:
        message = f"{field.most.profile.label} allows at most {field.max} of {key}"
        run.report("too-many", where, f"{message}, and found {count}.")
    else:
        run.report(
            "too-many", where, f"{field.most.profile.label} does not allow {key}.", "Remove it."
        )


def _items(run: Run, parent: Node, field: Field[Shape], key: str) -> list[Any]:
    """What one key holds, as a list, once it is known to be an array just where it should be."""
    value = parent.value.get(key, _ABSENT)
    if value is _ABSENT:
        return []
    if value is None or (isinstance(value, list) and not value):
        kind = "null" if value is None else "an empty array"
        run.report("empty", at(parent, key), f"FHIR does not allow {kind}.")
        return []
    if isinstance(value, list) == field.child.repeats:
        return value if isinstance(value, list) else [value]
    if field.child.repeats:
        message = f"{key} can repeat, so it must be an array even when it has one item."
        run.report("json-type", at(parent, key), message, "Put it in [ ].")
    else:
        message = f"{key} cannot repeat, so it must not be an array."
        run.report("json-type", at(parent, key), message, "Give one value, without [ ].")
    return []


def _is_present(run: Run, node: Node) -> bool:
    if node.value is None and node.extra is None:
        run.report("empty", node, "FHIR does not allow null.")
        return False
    return True


def _objects(run: Run, parent: Node, field: Field[Shape]) -> list[Node]:
    nodes = []
    key, type_name, repeats = field.key, field.type_name, field.child.repeats
    for index, item in enumerate(_items(run, parent, field, key)):
        node = parent.child(item, type_name, key, index if repeats else None)
        if type(item) is dict or (_is_present(run, node) and _is_object(run, node)):
            nodes.append(
                at(parent, key, node.index) if field.is_resource and field.slicings else node
            )
    return nodes


def _primitives(run: Run, parent: Node, field: Field[Shape]) -> list[Node]:
    """Each value with its `_` sibling. In arrays, null stands for the half that is absent."""
    errors, key = run.errors, field.key
    values, extras = _items(run, parent, field, key), _items(run, parent, field, "_" + key)
    if run.errors > errors:
        return []
    nodes = []
    for position, (value, extra) in enumerate(zip_longest(values, extras)):
        index = position if field.child.repeats else None
        node = Node(value, field.type_name, extra, parent, key, index, parent.definitions)
        if extra is not None and not isinstance(extra, dict):
            message = f"_{key} must hold an object, but this is {json_kind(extra)}."
            run.report("json-type", at(parent, "_" + key, index), message)
        elif _is_present(run, node):
            nodes.append(node)
    return nodes


def _check_primitive(run: Run, node: Node, shape: Shape) -> None:
    value, type_name, extra = node.value, node.type, node.extra
    errors = run.errors
    if extra is not None:
        sibling = node._replace(value=extra, extra=None, key=f"_{node.key}")
        _check_object(run, sibling, shape)
        if value is None and run.errors == errors:
            check_valueless(run, sibling, shape)
        elif value is not None and absences(extra):
            run.report("absent-value", node, "This has a value, and also says that it has none.")
    elif shape.sibling_faults:
        report_faults(run, node, shape.sibling_faults)
    if value is not None or extra is None:
        if fault := primitive_fault(type_name, value):
            run.report("primitive", node, fault)
            return
        if isinstance(value, str) and (oddity := text_oddity(value)):
            run.report("odd-text", node, oddity)
        if shape.url_check:
            shape.url_check(run, node)
        for check in (*shape.value_checks, *shape.placed_checks):
            check(run, node)
    if shape.invariants:
        shape.invariants.check(run, node, errors)
