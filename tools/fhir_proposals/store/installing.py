"""Install packages and their dependencies into the cache that FHIR's tools share."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fhir_proposals.fhir.documents import Source
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.packages import cache
from fhir_proposals.fhir.packages.contents import read_manifest
from fhir_proposals.fhir.packages.manifest import Manifest, PackageId
from fhir_proposals.store.package_registry import PackageRegistry

FHIR_REGISTRIES = ("https://packages.fhir.org", "https://packages2.fhir.org/packages")
MAX_PACKAGES = 500
"""In one run. A registry could go on naming dependencies for ever."""


def install(
    packages: Source | Iterable[Source],
    registries: Sequence[str] = FHIR_REGISTRIES,
    progress: Callable[[str], None] = lambda line: None,
) -> None:
    """Install each `name#version`, name or archive, and all that it depends on.

    What cannot be had does not stop the rest. `CannotRun` names it at the end.
    """
    listed = [packages] if isinstance(packages, str | os.PathLike) else packages
    given = [_requested(os.fspath(each)) for each in listed]
    registries = [registries] if isinstance(registries, str) else registries
    faults = []
    with ExitStack() as stack:
        opened = [stack.enter_context(closing(PackageRegistry(url))) for url in registries]
        installer = _Installer(opened, progress)
        # Archives come first, since one may be what another package depends on.
        waiting = sorted(dict.fromkeys(given), key=lambda each: not isinstance(each, Path))
        for count, wanted in enumerate(waiting):  # The list grows as it is read.
            if count == MAX_PACKAGES:
                raise CannotRun(f"The dependencies are over the limit of {MAX_PACKAGES} packages.")
            try:
                manifest = installer.for_r4(wanted)
            except CannotRun as error:
                faults.append(f"{wanted} was not installed. {error}")
            else:
                waiting += [each for each in manifest.dependencies if each not in waiting]
    if faults:
        raise CannotRun("\n".join(faults))


def _requested(words: str) -> Path | PackageId:
    if words.lower().endswith((".tgz", ".tar.gz")):
        return Path(words)
    if wanted := PackageId.typed(words):
        return wanted
    raise CannotRun(f"'{words}' is not a package. Write name#version, or the path of a .tgz file.")


class _Installer:
    def __init__(self, registries: list[PackageRegistry], progress: Callable[[str], None]) -> None:
        self._registries = registries
        self._progress = progress

    def for_r4(self, wanted: Path | PackageId) -> Manifest:
        """Install one package, or its twin if it is for another release."""
        if isinstance(wanted, Path):
            manifest = self._from_file(wanted)
        elif wanted.is_built_in:
            self._progress(f"{wanted.name}: built in")
            return Manifest(wanted, (), ())
        else:
            manifest = self._from_registry(wanted)
        if manifest.is_for_r4:
            return manifest
        twin = manifest.identity.r4_twin
        try:
            return self._from_registry(twin)
        except CannotRun as error:
            release = manifest.fhir_versions[0]
            raise CannotRun(f"It is for FHIR {release}, so {twin} is needed. {error}") from None

    def _from_file(self, archive: Path) -> Manifest:
        identity = read_manifest(archive).identity
        if not identity.is_well_formed:
            raise CannotRun("Its package.json has no usable name and version.")
        return self._cached(identity) or self._unpacked(archive, identity)

    def _from_registry(self, wanted: PackageId) -> Manifest:
        if not wanted.is_well_formed:
            raise CannotRun("That is not a name and a version such as 1.2.0 or 1.2.x.")
        if found := self._cached(wanted):
            return found
        faults = []
        for registry in self._registries:
            try:
                exact = registry.resolve(wanted)
                if found := self._cached(exact) or self._downloaded(registry, exact):
                    return found
            except CannotRun as error:
                faults.append(str(error))
        if not faults and (folder := cache.installed(wanted)):
            return read_manifest(folder)
        raise CannotRun(" ".join(faults) or "No registry has it.")

    def _downloaded(self, registry: PackageRegistry, package: PackageId) -> Manifest | None:
        with TemporaryDirectory() as scratch:
            archive = Path(scratch, f"{package}.tgz".replace("*", "x"))
            return self._unpacked(archive, package) if registry.download(package, archive) else None

    def _cached(self, package: PackageId) -> Manifest | None:
        folder = cache.cache_folder() / str(package)
        if not (folder / "package/package.json").is_file():
            return None
        with suppress(OSError):  # A cache that cannot be written is still read, only slowly.
            cache.add_index(folder)
        self._progress(f"{package}: already installed")
        return read_manifest(folder)

    def _unpacked(self, archive: Path, package: PackageId) -> Manifest:
        manifest = cache.unpack(archive, cache.cache_folder() / str(package), expected=package)
        # HL7's tools take a cache without this file for one of an old layout.
        if not (settings := cache.cache_folder() / "packages.ini").exists():
            settings.write_text("[cache]\nversion = 4\n", encoding="ascii")
        self._progress(f"{package}: installed")
        return manifest
