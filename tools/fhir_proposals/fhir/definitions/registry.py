"""Look up definitions: R4's own, and those of guides loaded on top of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from os import PathLike
from typing import Any

from fhir_proposals.fhir.definitions.concepts import Concepts
from fhir_proposals.fhir.definitions.index import CORE_INDEX, Index
from fhir_proposals.fhir.definitions.loaded import LoadedDefinition, is_definition
from fhir_proposals.fhir.definitions.numbering import best_version, version_fits, version_order
from fhir_proposals.fhir.definitions.types import CORE_BASE, Type, types_of
from fhir_proposals.fhir.definitions.value_sets import Codes, Membership, membership
from fhir_proposals.fhir.jsonio import Resource, as_resource
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.text import visible


class _Core:
    """R4 itself, read once and shared by every `Definitions`."""

    def __init__(self) -> None:
        self.index = Index(CORE_INDEX)
        self.kinds: dict[str, str] = self.index.get("about", "kinds")
        self.members: dict[tuple[str, str], Resource] = {}
        self.types: dict[str, Type] = {}
        self.alone = Definitions(self)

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

    def __init__(
        self,
        r4: _Core,
        loaded: tuple[LoadedDefinition, ...] = (),
        missing: tuple[str, ...] = (),
        allowed_extensions: tuple[str, ...] = (),
    ) -> None:
        self._r4 = r4
        self._types = r4.types
        self._loaded = loaded
        self.missing = missing
        """Each package that a loaded one depends on, and that could not be loaded."""
        self.allowed_extensions = allowed_extensions
        """The prefixes of the URLs of extensions that need no definition."""
        self._by_url: dict[tuple[str, str], dict[str, LoadedDefinition]] = {}
        for each in loaded:
            self._by_url.setdefault((each.resource_type, each.url), {})[each.version] = each
        self._remembered = lru_cache(maxsize=4096)(self._find)
        self._snapshots: dict[int, Resource] = {}
        self._strays: dict[int, list[str]] = {}
        self._concepts: dict[int, Concepts] = {}
        self._memberships: dict[tuple[int, str], Membership] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._loaded, self.missing, self.allowed_extensions)

    def extended(
        self,
        resources: Iterable[Resource | LoadedDefinition],
        *,
        missing: Iterable[str] = (),
        allowed_extensions: Iterable[str] = (),
    ) -> "Definitions":
        """These definitions and more. Of two with one URL and one version the later wins."""
        if isinstance(resources, Mapping | str | PathLike):
            raise TypeError("`resources` is a list of resources. Give a path as `definitions`.")
        given = (r if isinstance(r, LoadedDefinition) else as_resource(r) for r in resources)
        more = (
            each if isinstance(each, LoadedDefinition) else LoadedDefinition(each)
            for each in given
            if isinstance(each, LoadedDefinition) or is_definition(each)
        )
        return Definitions(
            self._r4,
            (*self._loaded, *more),
            tuple(dict.fromkeys((*self.missing, *missing))),
            (*self.allowed_extensions, *allowed_extensions),
        )

    @property
    def release(self) -> "Definitions":
        """The release of FHIR that these are loaded on. It has all that `type` gives."""
        return self._r4.alone

    def where_to_get(self) -> str:
        """Advice on a definition that is not loaded."""
        if not self.missing:
            return "Add its package with --ig."
        return (
            f"It may be in a dependency that is missing: {visible(', '.join(self.missing))}. "
            "Get that with `fhir-proposals install`, or give it to --ig."
        )

    def listed(self, resource_type: str) -> Iterator[LoadedDefinition]:
        """The definitions of one type that were loaded on top of R4, without reading them."""
        return (each for each in self._loaded if each.resource_type == resource_type)

    def loaded(self, resource_type: str) -> Iterator[Resource]:
        """The same, read. A large package has thousands."""
        return (each.read() for each in self.listed(resource_type))

    def versions(self, resource_type: str, url: str) -> list[str]:
        """The versions of one definition that were loaded on top of R4, the latest last."""
        return sorted(self._by_url.get((resource_type, url), ()), key=version_order)

    def type(self, name: str) -> Type | None:
        """An R4 type by name (`string`, `Quantity`, `Patient`) or path (`Patient.contact`)."""
        return self._types.get(name) or self._r4.type(name)

    def known_type(self, name: str) -> Type:
        """A type that is known to exist, because a definition names it."""
        found = self._types.get(name) or self._r4.type(name)
        assert found is not None, name
        return found

    @cached_property
    def resource_types(self) -> frozenset[str]:
        """The names that `resourceType` may hold."""
        return frozenset(name for name, kind in self._r4.kinds.items() if kind == "resource")

    def resource(self, resource_type: str, canonical: str) -> Resource | None:
        """A conformance resource by `url`, which is its latest version, or by `url|version`.

        `1.2` and `1.2.x` are the highest such version. No other version stands in for a missing
        one. `url|` prefers a definition that has no version.
        """
        # Input chooses the URLs, so the answers that are kept are limited in number and in size.
        return (self._remembered if len(canonical) < 256 else self._find)(resource_type, canonical)

    def _find(self, resource_type: str, canonical: str) -> Resource | None:
        found = self._loaded_at(resource_type, canonical)
        return found.read() if found else self._built_in(resource_type, canonical)

    def constrained_type(self, canonical: str) -> str:
        """The type that a profile is for, or "". A package's index spares reading the profile."""
        found = self._loaded_at("StructureDefinition", canonical)
        indexed = text(found.about, "type") if found else ""
        return indexed or text(self.resource("StructureDefinition", canonical), "type")

    def _loaded_at(self, resource_type: str, canonical: str) -> LoadedDefinition | None:
        url, bar, wanted = canonical.partition("|")
        if not (held := self._by_url.get((resource_type, url))):
            return None
        if bar and wanted in held:
            return held[wanted]
        version = best_version(held, wanted) if wanted else max(held, key=version_order)
        if version is not None:
            return held[version]
        # Codes that name no version of their own cannot be said to be of another.
        return held.get("") if resource_type in ("CodeSystem", "ValueSet") else None

    def _built_in(self, resource_type: str, canonical: str) -> Resource | None:
        url, _, wanted = canonical.partition("|")
        found = self._r4.member(resource_type, url)
        return found if found and (not wanted or _answers_to(found, wanted)) else None

    def urls(self, resource_type: str) -> list[str]:
        """The URL of every known conformance resource of one type."""
        loaded = (each.url for each in self.listed(resource_type))
        return [*self._r4.index.keys(resource_type), *loaded]

    def structure(self, canonical: str) -> Resource | None:
        """A StructureDefinition with its snapshot, by URL or by the name of an R4 type."""
        url = canonical if ":" in canonical else CORE_BASE + canonical
        found = self.resource("StructureDefinition", url)
        if found is None or "snapshot" in found:
            return found
        if id(found) not in self._snapshots:
            from fhir_proposals.fhir.definitions.snapshots import laid_over_base

            strays: list[str] = []
            made = laid_over_base(found, self, strict=False, strays=strays)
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

    def pinned_versions(self, system: str) -> Sequence[str]:
        """The versions of a code system that loaded value sets name."""
        return self._pins.get(system, ()) if len(self.versions("CodeSystem", system)) > 1 else ()

    @cached_property
    def _pins(self) -> dict[str, list[str]]:
        pins: dict[str, list[str]] = {}
        for value_set in self.loaded("ValueSet"):
            for clause in objects(value_set.get("compose"), "include"):
                system, version = text(clause, "system"), text(clause, "version")
                if version:
                    named = self.versions("CodeSystem", system) if version == "*" else [version]
                    pins[system] = list(dict.fromkeys((*pins.get(system, ()), *named)))
        return pins

    def supplements(self, url: str) -> list[Resource]:
        """The loaded supplements of a code system."""
        return [
            each.read()
            for each in self.listed("CodeSystem")
            if text(each.about, "supplements").partition("|")[0] == url
        ]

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
        if resource_type := self._type_by_url.get(url):
            return self.resource(resource_type, canonical) or self.resource(resource_type, url)
        sections = ("CodeSystem", "StructureDefinition", "ValueSet", "other")
        return next(filter(None, (self._r4.member(section, url) for section in sections)), None)

    @cached_property
    def _type_by_url(self) -> dict[str, str]:
        return {each.url: each.resource_type for each in self._loaded}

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


def _answers_to(built_in: Resource, version: str) -> bool:
    """Whether a built-in definition serves for a version.

    HL7 releases its terminology and extensions several times a year, and the index holds the sum of
    their editions. The rest is R4 itself, whose corrections 4.0.0 and 4.0.1 are one release.
    """
    if built_in.get("type") == "Extension" or built_in.get("version") != "4.0.1":
        return True
    is_of_r4 = built_in["url"].startswith("http://hl7.org/fhir/")
    return not is_of_r4 or version == "4.0.0" or version_fits("4.0.1", version)


def _unpickled(*parts: Any) -> Definitions:
    return Definitions(core()._r4, *parts)


@cache
def core() -> Definitions:
    """Plain R4."""
    return _Core().alone
