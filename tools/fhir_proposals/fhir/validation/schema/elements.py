"""A snapshot as a tree of elements."""

from collections.abc import Iterator, Mapping
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE, type_name
from fhir_proposals.fhir.jsonio import Resource

UNBOUNDED = 2**31

# The keys of an ElementDefinition that ask nothing of a single value, or that are looked into.
_UNDEMANDING = frozenset({
    "id", "path", "base", "min", "max", "condition", "isModifier", "isModifierReason", "isSummary",
    "type", "binding", "constraint",
})  # fmt: skip
_BARE_TYPE = frozenset({"code"})
_EXAMPLE = {"strength": "example"}


class Profile:
    """A StructureDefinition: a base type, an extension, or a profile of either."""

    def __init__(self, structure: Resource, is_base: bool) -> None:
        self.structure = structure
        self.url: str = structure["url"]
        self.type: str = structure["type"]
        self.is_base = is_base
        kind = "Extension" if self.type == "Extension" else "Profile"
        self.label = "R4" if is_base else f"{kind} {structure.get('name', self.url)}"
        """The subject of a sentence that says what this requires."""
        if (
            self.url.startswith(CORE_BASE)
            and structure.get("baseDefinition") == CORE_BASE + "vitalsigns"
        ):
            self.label += ", which R4 applies by an Observation's code,"
        first, *rest = structure["snapshot"]["element"]
        self.root = Element(first, self)
        self.is_modifier = bool(first.get("isModifier"))
        self.by_id = {first["path"]: self.root}
        open_elements = {first["path"]: self.root}
        for definition in rest:
            parent_path, _, name = definition["path"].rpartition(".")
            element = open_elements[definition["path"]] = Element(definition, self)
            self.by_id.setdefault(definition.get("id", definition["path"]), element)
            if parent_path in open_elements:
                open_elements[parent_path].adopt(name.removesuffix("[x]"), element)


class Element:
    """An ElementDefinition with its children and slices. Equal only to itself."""

    __slots__ = ("children", "definition", "profile", "slices")

    def __init__(self, definition: Mapping[str, Any], profile: Profile) -> None:
        self.definition = definition
        self.profile = profile
        self.children: dict[str, Element] = {}
        self.slices: list[Element] = []

    def adopt(self, name: str, element: "Element") -> None:
        """Take the next element of the snapshot as a child, a slice of one, or a reslice."""
        sliced = self.children.setdefault(name, element)
        if sliced is element:
            return
        while outer := [s for s in sliced.slices if element.name.startswith(s.name + "/")]:
            sliced = outer[-1]
        sliced.slices.append(element)

    @property
    def name(self) -> str:
        """The name of the slice that this is, if it is one."""
        return str(self.definition.get("sliceName", ""))

    @property
    def min(self) -> int:
        """The fewest occurrences allowed."""
        return int(self.definition.get("min", 0))

    @property
    def max(self) -> int:
        """The most occurrences allowed."""
        most = str(self.definition.get("max", "*"))
        return int(most) if most.isdecimal() else UNBOUNDED

    @property
    def is_root(self) -> bool:
        """Whether this stands for the whole of its type."""
        return self is self.profile.root

    @property
    def only_names_a_type(self) -> bool:
        """Whether this is an element of R4 that asks nothing of a value but to be of its type."""
        definition = self.definition
        return (
            self.profile.is_base
            and not self.children
            and _UNDEMANDING.issuperset(definition)
            and definition.get("binding", _EXAMPLE).get("strength") == "example"
            and all(each.get("key") == "ele-1" for each in definition.get("constraint", ()))
            and all(map(_BARE_TYPE.issuperset, definition.get("type", ())))
        )

    def types(self) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """Each type that this allows: its name, and its entry in `type`."""
        for declared in self.definition.get("type", ()):
            if declared.get("code"):
                yield type_name(self.definition, declared), declared

    def declared(self, lineage: tuple[str, ...], key: str) -> list[Any]:
        """The `profile`, `targetProfile` or `aggregation` that applies to a value of one type.

        Entries of `type` are alternatives, so one that lists nothing lifts the restriction.
        """
        if not any(key in declared for declared in self.definition.get("type", ())):
            return []
        lists = [declared.get(key, ()) for name, declared in self.types() if name in lineage]
        return [item for items in lists for item in items] if all(lists) else []
