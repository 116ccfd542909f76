"""A value and its place in the document.

A node is a plain tuple, laid out as FHIRPath's own so that an invariant can take it as it is. It
links to its parent, so a path costs nothing until an issue needs one.
Like `fhir.lookup`, the readers here skip what is malformed.
"""

from collections.abc import Iterator
from typing import Any

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import Pointer
from fhir_proposals.fhir.lookup import text

Node = tuple[Any, str, Any, Any, Any, Any]
"""The value, its type, its `_` sibling, the parent node, the JSON key, and the index in a list."""


def root_node(value: Any, type_name: str) -> Node:
    """The node of a value that nothing holds."""
    return (value, type_name, None, None, None, None)


def ancestry(node: Node | None) -> Iterator[Node]:
    """A node, its parent, and so on up to the root."""
    while node is not None:
        yield node
        node = node[3]


def pointer_of(node: Node) -> Pointer:
    """The JSON keys and indexes that lead to a node."""
    steps = [step for each in ancestry(node) for step in (each[5], each[4]) if step is not None]
    return tuple(reversed(steps))


def path_of(node: Node) -> str:
    """The FHIRPath that leads to a node."""
    *below, root = ancestry(node)
    return ".".join([root[1], *map(_step, reversed(below))])


def _step(node: Node) -> str:
    name = element_name(node)
    key = node[4].removeprefix("_")
    step = name if node[5] is None else f"{name}[{node[5]}]"
    return step if name == key else f"{step}.ofType({_declared(node[3], key)})"


def element_name(node: Node) -> str:
    """The name of the element that a node is: `value`, for `valueQuantity`."""
    key: str = node[4].removeprefix("_")
    holder = core().type(node[3][1])
    return holder.keys[key][0].name if holder and key in holder.keys else key


def _declared(parent: Node, key: str) -> str:
    holder = core().type(parent[1])
    return holder.keys[key][1] if holder and key in holder.keys else ""


def at(parent: Node, key: str, index: int | None = None) -> Node:
    """The node of a child, whether or not it is there."""
    value = parent[0].get(key) if isinstance(parent[0], dict) else None
    if index is not None:
        value = value[index] if isinstance(value, list) and index < len(value) else None
    declared = _declared(parent, key)
    if declared == "Resource" and text(value, "resourceType") in core().resource_types:
        declared = text(value, "resourceType")
    return (value, declared, None, parent, key, index)


def each(parent: Node, key: str, *rest: str) -> list[Node]:
    """The objects that a path of JSON keys selects."""
    value = parent[0].get(key)
    if value is None:
        return []
    declared = _declared(parent, key)
    items: Any = enumerate(value) if isinstance(value, list) else [(None, value)]
    nodes = [(item, declared, None, parent, key, n) for n, item in items if isinstance(item, dict)]
    if declared == "Resource":
        nodes = [at(parent, key, node[5]) for node in nodes]
    return [inner for node in nodes for inner in each(node, *rest)] if rest else nodes


def nested(parent: Node, key: str) -> Iterator[Node]:
    """The objects of a tree such as `item.item.item`, each before its children."""
    for node in each(parent, key):
        yield node
        yield from nested(node, key)
