"""A value and its place in the document. Like `fhir.lookup`, these skip what is malformed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.fhirpath.items import Item
from fhir_proposals.fhir.jsonio import Pointer
from fhir_proposals.fhir.lookup import text


class Node(NamedTuple):
    """A value that links to its parent, so that a path costs nothing until an issue needs one.

    It begins with the fields of a FHIRPath item, so an invariant can take it as it is.
    """

    value: Any
    type: str
    extra: Any
    """A primitive's `_` sibling."""
    parent: Any
    """The `Node` that holds this. The root has None here, and as its key."""
    key: Any
    index: Any
    """Its position in a list, or None."""
    definitions: Definitions

    def child(self, value: Any, type_name: str, key: str, index: int | None = None) -> "Node":
        """The node of a value that this one holds."""
        # Twice as quick as calling the class.
        return tuple.__new__(Node, (value, type_name, None, self, key, index, self.definitions))


Faults = Iterator[tuple[Node, str]]
"""What is wrong with a definition: each place, with its message."""


def root_node(value: Any, type_name: str, definitions: Definitions) -> Node:
    """The node of a value that nothing holds."""
    return tuple.__new__(Node, (value, type_name, None, None, None, None, definitions))


def node_of(item: Item, definitions: Definitions) -> Node:
    """The node of something that FHIRPath found."""
    if isinstance(item, Node):
        return item
    value, type_name, extra, parent, key, index = item[:6]
    parent = parent and node_of(parent, definitions)
    return Node(value, type_name, extra, parent, key, index, definitions)


def ancestry(node: Node | None) -> Iterator[Node]:
    """A node, its parent, and so on up to the root."""
    while node is not None:
        yield node
        node = node.parent


def place_of(node: Node) -> tuple[str, Pointer]:
    """The FHIRPath that leads to a node, and the JSON keys and indexes that do."""
    if node.parent is None:
        return node.type, ()
    path, pointer = place_of(node.parent)
    key = node.key.removeprefix("_")
    name = key if key.islower() else element_name(node)  # A choice's key has its type's capital.
    choice = "" if name == key else f".ofType({_declared(node.parent, key)})"
    if node.index is None:
        return f"{path}.{name}{choice}", (*pointer, node.key)
    return f"{path}.{name}[{node.index}]{choice}", (*pointer, node.key, node.index)


def path_of(node: Node) -> str:
    """The FHIRPath that leads to a node."""
    return place_of(node)[0]


def element_name(node: Node) -> str:
    """The name of the element that a node is: `value`, for `valueQuantity`."""
    key: str = node.key.removeprefix("_")
    holder = node.definitions.type(node.parent.type)
    return holder.keys[key][0].name if holder and key in holder.keys else key


def _declared(parent: Node, key: str) -> str:
    holder = parent.definitions.type(parent.type)
    return holder.keys[key][1] if holder and key in holder.keys else ""


def at(parent: Node, key: str, index: int | None = None) -> Node:
    """The node of a child, whether or not it is there."""
    value = parent.value.get(key) if isinstance(parent.value, dict) else None
    if index is not None:
        value = value[index] if isinstance(value, list) and index < len(value) else None
    declared = _declared(parent, key)
    if declared == "Resource" and text(value, "resourceType") in parent.definitions.resource_types:
        declared = text(value, "resourceType")
    return parent.child(value, declared, key, index)


def each(parent: Node, key: str, *rest: str) -> list[Node]:
    """The objects that a path of JSON keys selects."""
    value = parent.value.get(key)
    if value is None:
        return []
    declared = _declared(parent, key)
    items: Any = enumerate(value) if isinstance(value, list) else [(None, value)]
    nodes = [parent.child(item, declared, key, n) for n, item in items if isinstance(item, dict)]
    if declared == "Resource":
        nodes = [at(parent, key, node.index) for node in nodes]
    return [inner for node in nodes for inner in each(node, *rest)] if rest else nodes


def nested(parent: Node, key: str) -> Iterator[Node]:
    """The objects of a tree such as `item.item.item`, each before its children."""
    for node in each(parent, key):
        yield node
        yield from nested(node, key)
