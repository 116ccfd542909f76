"""Everything that applies to one JSON key of a shape."""

from collections.abc import Callable, Container
from functools import cached_property
from operator import itemgetter
from typing import Any, Generic, Literal, TypeVar

from fhir_proposals.fhir.definitions import Child
from fhir_proposals.fhir.validation.checks.slicing import Slicing
from fhir_proposals.fhir.validation.schema.elements import UNBOUNDED, Element
from fhir_proposals.fhir.validation.schema.subject import Subject

Shape = TypeVar("Shape", bound=Subject)

Way = Literal["primitive", "primitives", "object", "objects", "resource", "routed", "slow"]
"""The short cut that the walk may take through a field.

The first five are for fields with no slices, where any count that JSON can hold is right. A list
is routed if one string in each item, such as an extension's URL, decides all of its slicing.
"""

# Input chooses the routes, so those that are kept are limited in number and in length.
_MAX_ROUTES = 256
_LONGEST_ROUTE = 12


def _elements_of(owner: Subject, child: Child, key: str) -> tuple[Element, ...]:
    """The definitions of one child. Some snapshots name a choice by its key."""
    found = []
    for parent in owner.elements:
        names = (child.name, key) if child.name in parent.children else child.keys
        found += [parent.children[n] for n in dict.fromkeys(names) if n in parent.children]
    return tuple(found)


class Field(Generic[Shape]):
    """The definitions of one key, merged."""

    def __init__(
        self, owner: Subject, key: str, shape_of: Callable[[str, tuple[Element, ...]], Shape]
    ) -> None:
        self._shape_of = shape_of
        self.key = key
        self.child, self.type_name = owner.type.keys[key]
        self.elements = _elements_of(owner, self.child, key)
        self.fewest = max(self.elements, key=lambda element: element.min)
        self.most = min(self.elements, key=lambda element: element.max)
        self.min, self.max = self.fewest.min, self.most.max
        self.is_resource = self.type_name == "Resource"
        self.is_extension = self.type_name == "Extension"
        self.is_primitive = self.type_name[0].islower()
        self.slicings = tuple(Slicing(owner.catalog, e) for e in self.elements if e.slices)
        paths = {slicing.deciding_keys for slicing in self.slicings}
        if self.is_extension:
            paths.add(("url",))
        self._route_keys = paths.pop() if len(paths) == 1 else ()
        self._routes: dict[tuple[str, ...], list[Shape]] = {}
        self.way = self._way()

    def _way(self) -> Way:
        repeats = self.child.repeats
        if self._route_keys and repeats and not self.is_resource and not self.is_primitive:
            return "routed"
        if self.slicings or self.is_extension:
            return "slow"
        if self.min > 1 or self.max < (UNBOUNDED if repeats else 1):
            return "slow"
        if self.is_resource:
            return "slow" if repeats else "resource"
        if self.is_primitive:
            return "primitives" if repeats else "primitive"
        return "objects" if repeats else "object"

    @cached_property
    def shape(self) -> Shape:
        """The shape of a value that is in no slice."""
        return self._shape_of(self.type_name, self.elements)

    def shape_in(self, slices: tuple[Element, ...]) -> Shape:
        """The shape of a value that is in some slices, or is a defined extension."""
        return self._shape_of(self.type_name, self.elements + slices) if slices else self.shape

    def _route(self, items: Any) -> tuple[str, ...]:
        if type(items) is not list or len(items) > _LONGEST_ROUTE:
            return ()
        for key in self._route_keys:
            items = map(itemgetter(key), items)
        return tuple(items)

    def known_route(self, items: Any) -> list[Shape] | None:
        """The shape of each item, if a list with the same deciding strings was found sound."""
        try:
            return self._routes.get(self._route(items))
        except (KeyError, TypeError):
            return None

    def remember_route(self, items: Any, shapes: list[Shape], placed: Container[str]) -> None:
        """Keep what a sound list came to. `placed` has the extensions allowed here."""
        try:
            route = self._route(items)
        except (KeyError, TypeError):
            return
        if not all(isinstance(text, str) and 0 < len(text) < 256 for text in route):
            return
        if self.is_extension and not all(":" not in url or url in placed for url in route):
            return
        if route and len(self._routes) < _MAX_ROUTES:
            self._routes[route] = shapes
