"""Load conformance resources from packages, folders, files and the FHIR package cache."""

import gzip
import os
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.documents import Source, files_in, parse, read_bytes, read_resource
from fhir_proposals.fhir.errors import CannotRun, ParseError, Refused
from fhir_proposals.fhir.jsonio import Resource, loads
from fhir_proposals.fhir.limits import MAX_BYTES, MAX_PACKAGE_BYTES, MAX_PACKAGE_FILES

_BUILT_IN = ("hl7.fhir.r4.core", "hl7.fhir.core")


class Package(NamedTuple):
    """A FHIR package."""

    manifest: dict[str, Any]
    resources: list[Resource]
    """Those beside the manifest, which leaves out the examples."""
    other: dict[str, Any]
    """The JSON files of `package/other`, by name."""


def load(sources: Iterable[Source], onto: Definitions) -> Definitions:
    """Add definitions, with those of their dependencies that the package cache holds.

    A source is a package, a folder, a file, or `name#version`. Raises `CannotRun`.
    """
    seen = set(_BUILT_IN)
    try:
        resources = [r for source in sources for r in _resources(os.fspath(source), seen)]
    except Refused as error:
        raise CannotRun(str(error)) from None
    return onto.extended(resources) if resources else onto


def cache_folder() -> Path:
    """Where HL7's tools and SUSHI keep the packages that they have downloaded."""
    return Path.home() / ".fhir" / "packages"


def read_package(path: Source) -> Package:
    """Read a `package.tgz` in memory, or the folder that one unpacks to. Raises `CannotRun`."""
    location = Path(path)
    files = _unpacked_files(location) if location.is_dir() else _archived_files(location)
    manifest, resources, other = None, [], {}
    for name, data in files:
        try:
            content = loads(data)
        except ParseError as error:
            raise CannotRun(f"{location}: {name}: {error}") from None
        if name == "package.json":
            manifest = content
        elif name.startswith("other/"):
            other[name.removeprefix("other/")] = content
        elif isinstance(content, dict) and isinstance(content.get("resourceType"), str):
            resources.append(content)
    if not isinstance(manifest, dict):
        raise CannotRun(f"{location} is not a FHIR package: it has no package/package.json.")
    return Package(manifest, resources, other)


def _resources(source: str, seen: set[str]) -> list[Resource]:
    path = Path(source)
    if not path.exists() and "#" in source:
        if source.partition("#")[0] in _BUILT_IN:
            return []
        path = cache_folder() / source
        if not path.is_dir():
            raise CannotRun(
                f"{source} is not in the FHIR package cache, {cache_folder()}. Nothing is "
                "downloaded: give the path of its package.tgz, or install it with another tool."
            )
    if source.lower().endswith((".tgz", ".tar.gz")) or (path / "package/package.json").is_file():
        found = _with_dependencies(read_package(path), seen)
    elif path.is_dir():
        documents = (parse(read_bytes(file), str(file)) for file in _single_resource_files(path))
        found = [d.whole() for d in documents if not _is_something_else(d.issues)]
    else:
        found = [read_resource(source)]
    found = [inner for resource in found for inner in _unbundled(resource)]
    if not any(isinstance(resource.get("url"), str) for resource in found):
        raise CannotRun(f"{source} holds no profile, value set or other definition with a URL.")
    return found


def _single_resource_files(folder: Path) -> Iterator[Path]:
    return (file for file in files_in(folder) if file.suffix.lower() in (".json", ".xml"))


def _is_something_else(issues: Iterable[Any]) -> bool:
    """A project's folder also holds settings and the like. Broken FHIR is not passed over."""
    return any(
        issue.severity == "fatal" and issue.rule in ("not-a-resource", "xml-namespace")
        for issue in issues
    )


def _unbundled(resource: Resource) -> list[Resource]:
    entries = resource.get("entry") if resource["resourceType"] == "Bundle" else None
    if not isinstance(entries, list):
        return [resource]
    inner = (entry.get("resource") for entry in entries if isinstance(entry, dict))
    return [r for r in inner if isinstance(r, dict) and isinstance(r.get("resourceType"), str)]


def _with_dependencies(package: Package, seen: set[str]) -> list[Resource]:
    name = str(package.manifest.get("name"))
    versions = package.manifest.get("fhirVersions")
    if isinstance(versions, list) and versions and not any(str(v)[:3] == "4.0" for v in versions):
        raise CannotRun(f"The package {name} is for FHIR {versions[0]}, not for R4 (4.0.1).")
    seen.add(name)
    resources: list[Resource] = []
    dependencies = package.manifest.get("dependencies")
    for needed, version in dependencies.items() if isinstance(dependencies, dict) else ():
        # One that is absent shows when something refers to it, as an unknown profile or value set.
        cached = cache_folder() / f"{needed}#{version}"
        if needed not in seen and cached.parent == cache_folder() and cached.is_dir():
            resources += _with_dependencies(read_package(cached), seen)
    return resources + package.resources


def _content_name(place: PurePath) -> str | None:
    """A file's name below `package/`, if it is one that we read."""
    wanted = place.parent.parts in (("package",), ("package", "other"))
    if wanted and place.suffix == ".json" and not place.name.startswith("."):
        return place.relative_to("package").as_posix()
    return None


def _unpacked_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted((folder / "package").rglob("*.json")):
        if name := _content_name(file.relative_to(folder)):
            yield name, read_bytes(file)


class _BoundedGzip(gzip.GzipFile):
    """tarfile reads an extended header whole, however large that header claims to be."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > MAX_BYTES:
            raise tarfile.TarError(f"a part of it is over the limit of {MAX_BYTES // 2**20} MB")
        return super().read(size)


def _archived_files(path: Path) -> Iterator[tuple[str, bytes]]:
    try:
        with _BoundedGzip(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            for count, member in enumerate(archive, 1):
                place = PurePosixPath(member.name.replace("\\", "/"))
                if place.is_absolute() or ".." in place.parts or member.issym() or member.islnk():
                    raise tarfile.TarError(f"'{member.name}' points outside its folder")
                if count > MAX_PACKAGE_FILES:
                    raise tarfile.TarError(f"it is over the limit of {MAX_PACKAGE_FILES:,} files")
                if member.offset_data + member.size > MAX_PACKAGE_BYTES:
                    limit = MAX_PACKAGE_BYTES // 2**20
                    raise tarfile.TarError(f"it unpacks to more than the limit of {limit:,} MB")
                if (name := _content_name(place)) and (content := archive.extractfile(member)):
                    yield name, content.read(min(member.size, MAX_BYTES + 1))
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CannotRun(f"{path} is not a usable FHIR package: {error}.") from None
    except OSError as error:
        raise CannotRun(f"Cannot read {path}: {error.strerror}.") from None
