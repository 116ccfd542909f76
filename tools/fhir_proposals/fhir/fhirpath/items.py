"""The items of a collection: a value with its type and its place."""

from typing import Any, NamedTuple

from fhir_proposals.fhir.jsonio import Pointer

Item = tuple[Any, str, Any, Any, Any, Any, *tuple[Any, ...]]
"""The fields of `PathNode` in a plain tuple, which is cheaper to make. A caller may add more."""

NOTHING: Item = (None, "", None, None, None, None)
"""Stands for `$this` when there is none."""


class PathNode(NamedTuple):
    """One result. A primitive and its `_` sibling are one node."""

    value: Any
    """The JSON as it is in the resource, or a computed value. None: only extensions."""
    type: str
    """A name for `Definitions.type`, or `System.String` and so on for a computed value."""
    extra: Any = None
    """A primitive's id and extensions."""
    parent: Item | None = None
    key: str | None = None
    """The JSON key in the parent, without any underscore."""
    index: int | None = None  # type: ignore[assignment]

    @classmethod
    def of(cls, item: Item) -> "PathNode":
        """An item, with names for its fields."""
        return tuple.__new__(cls, item[:6])

    @property
    def ancestry(self) -> list["PathNode"]:
        """The nodes from the focus down to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(PathNode.of(parent))
        return nodes[::-1]

    @property
    def pointer(self) -> Pointer | None:
        """The JSON keys and indexes that lead here from the focus; None for a computed value.

        A primitive's id and extensions are reached through its `_` sibling.
        """
        root, *nodes = self.ancestry
        if root.type.startswith("System."):
            return None
        steps: list[str | int] = []
        for node in nodes:
            through_sibling = node is not self and not isinstance(node.value, dict)
            steps.append(f"_{node.key}" if through_sibling else f"{node.key}")
            if node.index is not None:
                steps.append(node.index)
        return tuple(steps)

    @property
    def name(self) -> str:
        """The element's name, without a choice's suffix."""
        key = self.key or ""
        return getattr(key, "element", key)

    @property
    def element(self) -> str:
        """The path without indexes: `Observation.value.unit`."""
        root, *nodes = self.ancestry
        return ".".join([root.type, *(node.name for node in nodes)])

    @property
    def location(self) -> str:
        """The path with indexes: `Patient.name[0].given[1]`."""
        root, *nodes = self.ancestry
        steps = (n.name if n.index is None else f"{n.name}[{n.index}]" for n in nodes)
        return ".".join([root.type, *steps])


class ChoiceKey(str):
    """A JSON key such as `valueQuantity` that knows its element's name.

    The name cannot be cut from the key: `subjectReference` may be a choice or a plain name.
    """

    element: str

    @classmethod
    def of(cls, key: str, element: str) -> "ChoiceKey":
        """The key that selects one type of a choice element."""
        made = cls(key)
        made.element = element
        return made
