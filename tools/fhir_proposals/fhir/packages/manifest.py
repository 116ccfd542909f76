"""What a package says of itself, and how one package names another."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions.numbering import best_version
from fhir_proposals.fhir.lookup import text, texts

# Both become part of a folder's name and of a URL.
_NAME = r"[A-Za-z0-9][\w.-]*"
_VERSION = r"[\w*][\w.*+$-]*"
_BUILT_IN = ("hl7.fhir.r4.core", "hl7.fhir.core")


class PackageId(NamedTuple):
    """A package by name, in a version that may be `2.0.x`, `2.0` or `latest`."""

    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name}#{self.version}"

    @classmethod
    def typed(cls, words: str, *, needs_version: bool = False) -> "PackageId | None":
        """Read `name#version`, `name@version` or a bare name. None if it is none of them."""
        found = re.fullmatch(f"({_NAME})(?:[#@]({_VERSION}))?", words.strip(), re.ASCII)
        if not found or (needs_version and not found[2]):
            return None
        return cls(found[1], found[2] or "latest")

    @property
    def is_well_formed(self) -> bool:
        """Whether it is safe to use in a path."""
        return PackageId.typed(str(self)) == self

    @property
    def is_built_in(self) -> bool:
        """Whether this is R4 itself."""
        return self.name in _BUILT_IN

    @property
    def r4_twin(self) -> "PackageId":
        """HL7 publishes a package that serves several releases again as `name.r4`."""
        return self._replace(name=re.sub(r"\.r\d+b?$", "", self.name) + ".r4")

    def choose(self, versions: Iterable[str]) -> str | None:
        """The best of a package's versions, if any will do."""
        return best_version(versions, "*" if self.version == "latest" else self.version)


class Manifest(NamedTuple):
    """The part of `package.json` that loading needs."""

    identity: PackageId
    fhir_versions: tuple[str, ...]
    dependencies: tuple[PackageId, ...]

    @classmethod
    def of(cls, content: dict[str, Any]) -> "Manifest":
        """Read the JSON."""
        releases = (*texts(content, "fhirVersions"), *texts(content, "fhir-version-list"))
        identity = PackageId(text(content, "name"), text(content, "version"))
        needed = (each for each in _dependencies(content) if not each.is_built_in)
        return cls(identity, releases, tuple(needed))

    @property
    def is_for_r4(self) -> bool:
        """Whether it declares R4, or no release at all."""
        return not self.fhir_versions or any(v[:3] == "4.0" for v in self.fhir_versions)


def _dependencies(content: dict[str, Any]) -> Iterator[PackageId]:
    listed = content.get("dependencies")
    for key, value in listed.items() if isinstance(listed, dict) else ():
        # An alias is `"alias@npm:name": "1.0.0"` in FHIR, and `"alias": "npm:name@1.0.0"` in npm.
        name, version = key.rpartition("@npm:")[2], str(value)
        if version.startswith("npm:"):
            name, _, version = version[4:].partition("@")
        yield PackageId(name, version or "latest")
