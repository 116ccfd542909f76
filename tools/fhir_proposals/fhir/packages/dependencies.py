"""Find the packages that the given ones depend on, among themselves and in the package cache."""

from collections.abc import Iterable

from fhir_proposals.fhir.packages import cache
from fhir_proposals.fhir.packages.contents import OpenPackage
from fhir_proposals.fhir.packages.manifest import PackageId


class Dependencies:
    """All that some packages need. Several versions of one package are loaded side by side."""

    def __init__(self, given: Iterable[OpenPackage]) -> None:
        self._given = list(given)
        self._open = {package.manifest.identity: package for package in self._given}
        self._found: dict[PackageId, OpenPackage | None] = {}
        self.missing: list[str] = []
        """The dependencies that are not at hand for R4, as `name#version`."""
        self._needs: dict[OpenPackage, list[OpenPackage]] = {}
        waiting = list(self._given)
        for package in waiting:  # The list grows as it is read.
            if package not in self._needs:
                found = map(self._find, package.manifest.dependencies)
                self._needs[package] = list(filter(None, found))
                waiting += self._needs[package]
        self.closures = {package: self._closure(package, set()) for package in self._needs}
        """For each package, all that it needs, each after its own dependencies, and then itself."""

    def _find(self, wanted: PackageId) -> OpenPackage | None:
        if wanted not in self._found:
            found = self._among_given(wanted) or self._among_given(wanted.r4_twin)
            found = found or cache.find(wanted)
            if found and found.manifest.is_for_r4:
                self._found[wanted] = self._open.setdefault(found.manifest.identity, found)
            else:
                self._found[wanted] = None
                release = f" (for FHIR {found.manifest.fhir_versions[0]})" if found else ""
                self.missing.append(f"{wanted}{release}")
        return self._found[wanted]

    def _among_given(self, wanted: PackageId) -> OpenPackage | None:
        versions = {
            package.manifest.identity.version: package
            for package in self._given
            if package.manifest.identity.name == wanted.name
        }
        version = wanted.choose(versions)
        return None if version is None else versions[version]

    def _closure(self, package: OpenPackage, seen: set[OpenPackage]) -> list[OpenPackage]:
        if package in seen:
            return []
        seen.add(package)
        return [*(p for need in self._needs[package] for p in self._closure(need, seen)), package]
