"""Look up definitions: R4's own, and those of guides loaded on top of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from fhir_proposals.fhir.definitions.concepts import Concepts
from fhir_proposals.fhir.definitions.index import CORE_INDEX, Index
from fhir_proposals.fhir.definitions.types import CORE_BASE, Type, types_of
from fhir_proposals.fhir.definitions.value_sets import Codes, Membership, membership
from fhir_proposals.fhir.jsonio import Resource


class _Core:
    """R4 itself, read once and shared by every `Definitions`."""

    def __init__(self) -> None:
        self.index = Index(CORE_INDEX)
        self.kinds: dict[str, str] = self.index.get("about", "kinds")
        self.members: dict[tuple[str, str], Resource] = {}
        self.types: dict[str, Type] = {}

    def member(self, section: str, key: str) -> Resource | None:
        found = self.members.get((section, key))
        # Misses are not remembered: their keys come from input, and would fill a server's memory.
        if found is None and (read := self.index.get(section, key)) is not None:
            found = self.members.setdefault((section, key), read)
        return found

    def type(self, name: str) -> Type | None:
        root = name.partition(".")[0]
        if name not in self.types and root in self.kinds:
            structure = self.member("StructureDefinition", CORE_BASE + root)
            assert structure is not None
            base = self.type(structure.get("baseDefinition", "").removeprefix(CORE_BASE))
            if root not in self.types:
                self.types.update(types_of(structure, base.lineage if base else ()))
        return self.types.get(name)


class Definitions:
    """An unchanging set of definitions. What it returns is shared: copy before you change it."""

    def __init__(self, r4: _Core, loaded: tuple[Resource, ...] = ()) -> None:
        self._r4 = r4
        self._types = r4.types
        self._loaded = loaded
        self._by_url: dict[tuple[str, str], Resource] = {}
        for resource in loaded:
            self._by_url[resource["resourceType"], resource["url"]] = resource
            self._by_url["", resource["url"]] = resource
            if version := resource.get("version"):
                self._by_url[resource["resourceType"], f"{resource['url']}|{version}"] = resource
        self._snapshots: dict[int, Resource] = {}
        self._strays: dict[int, list[str]] = {}
        self._concepts: dict[int, Concepts] = {}
        self._memberships: dict[tuple[int, str], Membership] = {}

    def extended(self, resources: Iterable[Resource]) -> "Definitions":
        """These definitions and more. Of two with one URL the later wins."""
        canonical = (r for r in resources if isinstance(r.get("url"), str))
        return Definitions(self._r4, (*self._loaded, *canonical))

    def loaded(self, resource_type: str) -> Iterator[Resource]:
        """The resources of one type that were loaded on top of R4."""
        return (r for r in self._loaded if r["resourceType"] == resource_type)

    def type(self, name: str) -> Type | None:
        """An R4 type by name (`string`, `Quantity`, `Patient`) or path (`Patient.contact`)."""
        return self._types.get(name) or self._r4.type(name)

    @cached_property
    def resource_types(self) -> frozenset[str]:
        """The names that `resourceType` may hold."""
        return frozenset(name for name, kind in self._r4.kinds.items() if kind == "resource")

    def resource(self, resource_type: str, canonical: str) -> Resource | None:
        """A conformance resource by `url` or `url|version`; failing that version, any other."""
        url = canonical.partition("|")[0]
        return (
            self._by_url.get((resource_type, canonical))
            or self._by_url.get((resource_type, url))
            or self._r4.member(resource_type, url)
        )

    def urls(self, resource_type: str) -> list[str]:
        """The URL of every known conformance resource of one type."""
        return [
            *self._r4.index.keys(resource_type),
            *(r["url"] for r in self.loaded(resource_type)),
        ]

    def structure(self, canonical: str) -> Resource | None:
        """A StructureDefinition with its snapshot, by URL or by the name of an R4 type."""
        url = canonical if ":" in canonical else CORE_BASE + canonical
        found = self.resource("StructureDefinition", url)
        if found is None or "snapshot" in found:
            return found
        if id(found) not in self._snapshots:
            from fhir_proposals.fhir.snapshot import with_snapshot

            strays: list[str] = []
            made = with_snapshot(found, self, strict=False, strays=strays)
            base = self.structure(found["baseDefinition"])
            self._strays[id(made)] = [*self.strays(base or {}), *strays]
            self._snapshots.setdefault(id(found), made)
        return self._snapshots[id(found)]

    def strays(self, structure: Resource) -> Sequence[str]:
        """The elements left out of what `structure` gave, since its base does not have them."""
        return self._strays.get(id(structure), ())

    def prose(self, url: str) -> Mapping[str, Mapping[str, str]]:
        """`short` and `definition` by element id, which R4's structures here leave out."""
        return self._r4.member("prose", url) or {}

    def code_system(self, canonical: str) -> Resource | None:
        """A CodeSystem by URL."""
        return self.resource("CodeSystem", canonical)

    def concepts(self, code_system: Resource) -> Concepts:
        """The index of a CodeSystem that `code_system` gave."""
        if id(code_system) not in self._concepts:
            self._concepts[id(code_system)] = Concepts(code_system)
        return self._concepts[id(code_system)]

    def codes(self, value_set: str) -> Codes | None:
        """A value set's codes by system, or None if they cannot all be listed."""
        known = self.membership(value_set)
        return None if known.open else known.codes

    def membership(self, value_set: str, only: str = "") -> Membership:
        """The codes of a value set that can be listed, and the systems of those that cannot.

        Given `only`, the answer holds for that code system alone, and may be far quicker.
        """
        found = self.resource("ValueSet", value_set)
        # Input names the system, so an unknown one must not get a place of its own.
        if only and (self.code_system(only) or {}).get("url") != only:
            only = ""
        if (id(found), only) not in self._memberships:
            self._memberships[id(found), only] = membership(found, self, only)
        return self._memberships[id(found), only]

    def defined_at(self, canonical: str) -> Resource | None:
        """Whatever a URL names.

        Of R4's rarer kinds this has only `resourceType`, `type` and `base`. For the OID of one of
        its code systems, `names` is that system's URL.
        """
        url = canonical.partition("|")[0]
        sections = ("CodeSystem", "StructureDefinition", "ValueSet", "other")
        found = (self._r4.member(section, url) for section in sections)
        return self._by_url.get(("", url)) or next(filter(None, found), None)

    def elements_in_version(self, version: str) -> Mapping[str, Resource]:
        """The elements of a FHIR release, such as `5.0`, by path.

        One that an extension can carry has `types` or `elements`, and may be a `modifier`.
        """
        return self._r4.member("versions", version) or {}

    def search_parameters(self, resource_type: str) -> dict[str, Resource]:
        """R4's search parameters for a type by code, each with `type` and `expression`."""
        known = self.type(resource_type)
        return {
            code: parameter
            for name in reversed(known.lineage if known else ())
            for code, parameter in (self._r4.member("search", name) or {}).items()
        }


@cache
def core() -> Definitions:
    """Plain R4."""
    return Definitions(_Core())
