"""Everything that applies to a value, merged into tables that the walk can run quickly.

A value is often under several definitions at once: R4's, a profile's, a slice's, an extension's.
A `Shape` merges them, so the value is walked once and each problem is found once. A `Field` does
the same for one JSON key. A `Layout` is a shape narrowed to the keys that one object has: real
data repeats few sets of keys, so whatever follows from the keys alone is worked out once for each.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fhir_proposals.fhir.definitions import Child, Type
from fhir_proposals.fhir.validation.checks import bindings, bounds, datatypes, urls, values
from fhir_proposals.fhir.validation.checks.invariants import Invariants, invariants_of
from fhir_proposals.fhir.validation.primitives import Accepts, quick_test
from fhir_proposals.fhir.validation.run import Check
from fhir_proposals.fhir.validation.schema.catalog import Catalog
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.walk.fields import Field, Way
from fhir_proposals.fhir.validation.walk.keys import (
    Fault,
    missing,
    report_faults,
    report_unknown,
    required_slices,
)
from fhir_proposals.fhir.validation.walk.memory import Memory

# Input chooses the keys, so the layouts that are kept are limited in number.
_MAX_LAYOUTS = 512
# Input also chooses which profiles meet on one value.
_MAX_SHAPES = 50_000
# Which extensions are allowed depends on the place, so shapes share nothing under these keys.
_EXTENDING = frozenset({"extension", "modifierExtension"})
_NAMING = ("Coding.system", "Quantity.system", "Identifier.system", "Extension.url", "Meta.profile")


Step = tuple[Way, str, str, Any, "Field[Shape]", bool]
"""A way to check a key, the key, its type, shape and field, and whether it may be remembered."""


@dataclass(slots=True)
class Layout:
    """How to check an object that has one set of keys."""

    texts: tuple[tuple[str, "Field[Shape]"], ...]
    """Single strings that need only be ordinary text."""
    scalars: tuple[tuple[str, tuple[type, ...], Accepts, "Field[Shape]"], ...]
    """Other single primitives, each with its quick test."""
    nested: tuple[Step, ...]
    checks: tuple[Check, ...]
    invariants: Invariants | None
    """Those that the keys alone do not satisfy."""


class Shape(Subject):
    """All that some definitions together demand of a value of one type."""

    def __init__(self, shapes: "Shapes", kind: Type, elements: tuple[Element, ...]) -> None:
        super().__init__(shapes.catalog, kind, elements)
        self.shapes = shapes
        self.flawless = shapes.memory.flawless
        self.layouts: dict[tuple[str, ...], Layout] = {}
        self._fields: dict[str, Field[Shape]] = {}

    @cached_property
    def plain(self) -> "Shape":
        """The shape of the type alone, if that has the same checks, and otherwise this one.

        Most of R4's elements only name a type, so they need not each be compiled. What a URI may
        be always depends on its place.
        """
        placed = self.elements[1:]
        if placed and "uri" not in self.type.lineage and all(e.only_names_a_type for e in placed):
            return self.shapes.of(self.type.name)
        return self

    @cached_property
    def value_checks(self) -> tuple[Check, ...]:
        """The checks whose verdict depends on the value alone."""
        return (*values.exact_checks(self), *bindings.checks(self))

    @cached_property
    def is_coded(self) -> bool:
        """Whether the values are few, so that it pays to remember those that were flawless."""
        if self.is_primitive:
            return bool(self.plain.value_checks) or self.base_path in _NAMING
        # The codings of a CodeableConcept are remembered with it.
        names = ("Coding", "CodeableConcept")
        return self.type.name in names and self.base_path != "CodeableConcept.coding"

    @cached_property
    def placed_checks(self) -> tuple[Check, ...]:
        """The checks whose verdict may also depend on where the value is, or on the time."""
        return (*values.type_checks(self), *bounds.checks(self), *datatypes.checks(self))

    @cached_property
    def url_check(self) -> Check | None:
        """The check of a URI, which most values pass by their form."""
        return urls.check_for(self)

    @cached_property
    def invariants(self) -> Invariants | None:
        """The invariants on the value. Of a resource, those that its own definitions state."""
        inner = (e for e in self.elements if e.is_root or self.type.kind != "resource")
        return invariants_of(inner, self.catalog.definitions)

    @cached_property
    def holder_invariants(self) -> Invariants | None:
        """Invariants on an element that holds a resource. Their `%resource` is the outer one."""
        outer = (element for element in self.elements if not element.is_root)
        return invariants_of(outer, self.catalog.definitions)

    @cached_property
    def quick_test(self) -> tuple[tuple[type, ...], Accepts]:
        """A test that passes only primitives in which the full check would find nothing."""
        if self.plain is not self:
            return self.plain.quick_test
        if self.placed_checks or self.value_checks or self.invariants or self.sibling_faults:
            return (), bool
        return ((str,), urls.quick_test(self)) if self.url_check else quick_test(self.type.name)

    @cached_property
    def sibling_faults(self) -> tuple[Fault, ...]:
        """What a primitive lacks if it has no `_` sibling: a profile may require an extension."""
        return tuple(missing(self.catalog, child, needing) for child, needing in self._required)

    def accepts_all(self, items: Any) -> bool:
        """Whether this is a list of primitives that all pass their quick test."""
        kinds, accepts = self.quick_test
        is_list = type(items) is list and bool(items)
        return is_list and all(type(item) in kinds and accepts(item) for item in items)

    def field(self, key: str) -> "Field[Shape]":
        """The field of a key that the type has."""
        return self._fields.get(key) or self._fields.setdefault(
            key, Field(self, key, self.shapes.of)
        )

    def layout(self, keys: tuple[str, ...]) -> Layout:
        """Work out how to check an object with these keys, and remember it."""
        if self.plain is not self and _EXTENDING.isdisjoint(keys):
            layout = self.plain.layouts.get(keys) or self.plain.layout(keys)
            if keys in self.plain.layouts:
                self.layouts[keys] = layout
            return layout
        fields = {key: self._field_key(key) for key in keys}
        known = dict.fromkeys(filter(None, fields.values()))
        unknown = [key for key, field in fields.items() if not field and not self._is_label(key)]
        texts, scalars, nested = [], [], []
        for field in map(self.field, known):
            key, inner = field.key, None if field.is_resource else field.shape
            has_sibling = field.is_primitive and "_" + key in keys
            way = "slow" if has_sibling else field.way
            is_coded = bool(inner and inner.is_coded and not has_sibling)
            if not inner or is_coded or way != "primitive":
                nested.append((way, key, field.type_name, inner, field, is_coded))
            elif inner.type.name in ("string", "markdown") and inner.quick_test[0]:
                texts.append((key, field))
            else:
                scalars.append((key, *inner.quick_test, field))
        checks: list[Check] = []
        undecided = None
        if faults := tuple(self._faults(keys, known, unknown)):
            checks.append(lambda run, node: report_faults(run, node, faults))
        if unknown:
            checks.append(lambda run, node: report_unknown(run, node, self.type, unknown))
        # The checks of a primitive are made on its value, not on the object of its `_` sibling.
        if keys and not self.is_primitive:
            checks += (*self.value_checks, *self.placed_checks)
            present = {self.type.keys[key][0].name for key in known}
            undecided = self.invariants and self.invariants.undecided(self.type, present)
        layout = Layout(tuple(texts), tuple(scalars), tuple(nested), tuple(checks), undecided)
        if not unknown and len(self.layouts) < _MAX_LAYOUTS:
            self.layouts[keys] = layout
        return layout

    def _field_key(self, key: Any) -> str | None:
        """The key of the field that a JSON key belongs to: a `_` sibling is its primitive's."""
        if key in self.type.keys:
            return str(key)
        bare = key[1:] if isinstance(key, str) and key.startswith("_") else ""
        return bare if bare in self.type.keys and self.type.keys[bare][1][0].islower() else None

    def _is_label(self, key: str) -> bool:
        return key == "resourceType" and self.type.kind == "resource"

    def _faults(
        self, keys: tuple[str, ...], known: Collection[str], unknown: list[str]
    ) -> Iterator[Fault]:
        if not keys:
            yield Fault("ele-1", None, "This element has neither a value nor children.")
            return
        if keys == ("id",) and self.type.kind in ("complex", "backbone"):
            # R4 forbids this, but HL7's validator accepts it.
            yield Fault("ele-1", None, "This element has nothing but an id.", severity="warning")
        for child, needing in self._required:
            # A choice with a type that it cannot have is one mistake, reported as an unknown key.
            mistyped = child.choice and any(str(key).startswith(child.name) for key in unknown)
            if not mistyped and not any(key in known for key in child.keys):
                yield missing(self.catalog, child, needing)
        chosen: dict[str, str] = {}
        for key in known:
            name = self.type.keys[key][0].name
            if (first := chosen.setdefault(name, key)) != key:
                message = f"{name}[x] takes one type, but here are both {first} and {key}."
                yield Fault("choice", key, message)

    @cached_property
    def _required(self) -> list[tuple[Child, Element]]:
        """Each child that must be there, with a definition that says so."""
        found: dict[str, tuple[Child, Element]] = {}
        for parent in self.elements:
            for name, element in parent.children.items():
                child = self.type.children.get(name) or self.type.keys.get(name, (None,))[0]
                if child and required_slices(element):
                    found[child.name] = child, element
                elif child and element.min:
                    found.setdefault(child.name, (child, element))
        return list(found.values())


class Shapes:
    """The shapes that a validator has made so far."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.memory = Memory()
        self._shapes: dict[tuple[str, tuple[Element, ...]], Shape] = {}

    def of(self, type_name: str, elements: tuple[Element, ...] = ()) -> Shape:
        """All that these definitions together demand of a value of one type."""
        shape = self._shapes.get((type_name, elements))
        if shape is None:
            kind = self.catalog.definitions.known_type(type_name)
            shape = Shape(self, kind, self.catalog.implied(kind, elements))
            if len(self._shapes) < _MAX_SHAPES:
                shape = self._shapes.setdefault((type_name, elements), shape)
        return shape
