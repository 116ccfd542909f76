"""What a validator has compiled so far. Threads share it.

Nothing here is locked: compiling twice is harmless, and `setdefault` makes every thread use the
same result.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE, Definitions, Type
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.lookup import extension_values, objects, text
from fhir_proposals.fhir.validation.schema.codes import Terminology
from fhir_proposals.fhir.validation.schema.elements import Element, Profile
from fhir_proposals.fhir.validation.wording import quoted

_IMPOSED = CORE_BASE + "structuredefinition-imposeProfile"
_PROFILE_ELEMENT = CORE_BASE + "elementdefinition-profile-element"


class Catalog:
    """Profiles, compiled when they are first needed."""

    def __init__(
        self, definitions: Definitions, terminology: Terminology, allow_example_urls: bool
    ) -> None:
        self.definitions = definitions
        self.terminology = terminology
        self.allow_example_urls = allow_example_urls
        self._profiles: dict[int, Profile] = {}
        self._by_url: dict[str, Profile] = {}

    def profile(self, canonical: str) -> Profile | None:
        """A profile, an extension or a base type, by its URL."""
        if known := self._by_url.get(canonical):
            return known
        structure = self.definitions.structure(canonical) if ":" in canonical else None
        if structure is None:
            return None
        if id(structure) not in self._profiles:
            elements = objects(structure.get("snapshot"), "element")
            if not text(structure, "type") or not all(text(e, "path") for e in elements or [{}]):
                name = quoted(structure["url"])
                raise CannotRun(f"The profile {name} lacks its type, or the path of an element.")
            is_base = structure["url"] == CORE_BASE + structure["type"]
            self._profiles.setdefault(id(structure), Profile(structure, is_base))
        if "|" not in canonical:
            self._by_url[canonical] = self._profiles[id(structure)]
        return self._profiles[id(structure)]

    @cached_property
    def extensions_by_name(self) -> Mapping[str, str]:
        """The URLs that an unknown extension may have meant, by their last segment."""
        return {url.rpartition("/")[2]: url for url in self.definitions.urls("StructureDefinition")}

    def structures_under(self, base: str) -> list[str]:
        """The URLs of the profiles and extensions that begin with some text."""
        urls = self._structures
        return urls[bisect_left(urls, base) : bisect_left(urls, base + "\U0010ffff")]

    @cached_property
    def _structures(self) -> list[str]:
        return sorted(self.extensions_by_name.values())

    @cached_property
    def code_systems(self) -> list[str]:
        """The URLs that an unknown system may have meant."""
        return self.definitions.urls("CodeSystem")

    @cached_property
    def global_profiles(self) -> Mapping[str, list[str]]:
        """The profiles that loaded guides apply to every resource of a type."""
        found: dict[str, list[str]] = {}
        for guide in self.definitions.listed("ImplementationGuide"):
            for rule in objects(guide.read(), "global") if guide.about.get("global") else ():
                found.setdefault(text(rule, "type"), []).append(text(rule, "profile"))
        return found

    def implied(self, kind: Type, elements: Iterable[Element]) -> tuple[Element, ...]:
        """Some definitions, R4's own of the type before them, and all that they bring in."""
        base = self.profile(CORE_BASE + kind.name.partition(".")[0])
        assert base is not None
        found = list(dict.fromkeys([base.by_id[kind.name], *elements]))
        for element in found:  # The list grows as it is read.
            found += [e for e in dict.fromkeys(self._brought_in(element, kind)) if e not in found]
        return tuple(found)

    def _brought_in(self, element: Element, kind: Type) -> Iterator[Element]:
        if reference := element.definition.get("contentReference"):
            url, _, target = reference.partition("#")
            source = self.profile(url) if url else element.profile
            if source and target in source.by_id and not element.children:
                yield source.by_id[target]
        choices = self.type_profiles(element, kind)
        if len(choices) == 1:
            yield from filter(None, choices.values())
        if element.is_root:
            for url in extension_values(element.profile.structure, _IMPOSED):
                if (imposed := self.profile(url)) and imposed.type in kind.lineage:
                    yield imposed.root

    def type_profiles(self, element: Element, kind: Type) -> dict[str, Element | None]:
        """The profiles of which a value must fit one, by URL. None stands for an unknown one."""
        found: dict[str, Element | None] = {}
        for url in element.declared(kind.lineage, "profile"):
            profile = self.profile(url)
            if profile is None:
                found[url] = None
            elif profile.type in kind.lineage or _profile_element(element, url):
                found[url] = self.profiled_element(element, url)
        return found

    def profiled_element(self, element: Element, url: str) -> Element | None:
        """What a profile that an element's type lists says of it: its root, or a named part."""
        profile, part = self.profile(url), _profile_element(element, url)
        if profile is None:
            return None
        return profile.by_id.get(part) if part else profile.root

    def type_of_profile(self, canonical: str) -> str | None:
        """The type that a profile constrains. R4's own resources are not read to find that out."""
        name = canonical.partition("|")[0].removeprefix(CORE_BASE)
        if name in self.definitions.resource_types or name in ("Resource", "DomainResource"):
            return name
        return self.definitions.constrained_type(canonical) or None


def _profile_element(element: Element, url: str) -> Any:
    """The id of the part of a profile that applies, where that is not the whole of it."""
    for _, declared in element.types():
        for listed, extra in zip(
            declared.get("profile", ()), declared.get("_profile", ()), strict=False
        ):
            if listed == url:
                return next(iter(extension_values(extra, _PROFILE_ELEMENT)), None)
    return None
