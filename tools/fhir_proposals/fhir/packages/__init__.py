"""Load conformance resources from packages, folders, files and the FHIR package cache."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.definitions.loaded import LoadedDefinition, is_definition
from fhir_proposals.fhir.documents import Source, files_in, parse, read_bytes, read_resource
from fhir_proposals.fhir.errors import CannotRun, Refused
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.packages import cache
from fhir_proposals.fhir.packages.contents import OpenPackage, is_content, read_json
from fhir_proposals.fhir.packages.dependencies import Dependencies
from fhir_proposals.fhir.packages.manifest import PackageId
from fhir_proposals.fhir.packages.pinning import pinned_definitions


class Package(NamedTuple):
    """A FHIR package."""

    manifest: dict[str, Any]
    resources: list[Resource]
    """Those beside the manifest, which leaves out the examples."""
    other: dict[str, Any]
    """The JSON files of `package/other`, by name."""


def read_package(path: Source) -> Package:
    """Read a `package.tgz` in memory, or the folder that one unpacks to. Raises `CannotRun`."""
    files = read_json(Path(path), lambda name: is_content(name.removeprefix("other/")))
    manifest = files.pop("package.json")
    other = {name[6:]: files.pop(name) for name in list(files) if name.startswith("other/")}
    contents = (content for content in files.values() if isinstance(content, dict))
    return Package(manifest, [c for c in contents if isinstance(c.get("resourceType"), str)], other)


def load(sources: Iterable[Source], onto: Definitions) -> Definitions:
    """Add definitions, with those of their dependencies that are given or in the package cache.

    A source is a package, a folder, a file, or `name#version`. The result's `missing` names the
    other dependencies. Raises `CannotRun`.
    """
    try:
        opened = {os.fspath(source): _open(os.fspath(source)) for source in sources}
    except Refused as error:
        raise CannotRun(str(error)) from None
    dependencies = Dependencies(each for each in opened.values() if isinstance(each, OpenPackage))
    by_package = pinned_definitions(dependencies.closures)
    found: list[LoadedDefinition] = []
    for source, content in opened.items():
        if isinstance(content, OpenPackage):
            content = [d for each in dependencies.closures[content] for d in by_package[each]]
        if content == []:
            raise CannotRun(f"{source} holds no profile, value set or other definition with a URL.")
        found += content or ()
    return onto.extended([*dict.fromkeys(found)], missing=dependencies.missing) if found else onto


def _open(source: str) -> OpenPackage | list[LoadedDefinition] | None:
    """A package, loose definitions, or None for R4 itself."""
    path = Path(source)
    if not path.exists() and (wanted := PackageId.typed(source, needs_version=True)):
        if wanted.is_built_in:
            return None
        if package := cache.find(wanted):
            return package.for_r4()
        raise CannotRun(
            f"{source} is not in the FHIR package cache, {cache.cache_folder()}. Run "
            f"`fhir-proposals install '{wanted}'`, or give the path of its package.tgz."
        )
    if source.lower().endswith((".tgz", ".tar.gz")) or (path / "package/package.json").is_file():
        return cache.open_package(path).for_r4()
    resources = _resources_in(path) if path.is_dir() else [read_resource(source)]
    return [LoadedDefinition(r) for each in resources for r in _unbundled(each) if is_definition(r)]


def _unbundled(resource: Resource) -> list[Any]:
    if resource["resourceType"] != "Bundle":
        return [resource]
    return [entry.get("resource") for entry in objects(resource, "entry")]


def _resources_in(folder: Path) -> list[Resource]:
    """A project's folder also holds settings and the like. Broken FHIR is not passed over."""
    files = (file for file in files_in(folder) if file.suffix.lower() in (".json", ".xml"))
    return [
        document.whole()
        for document in (parse(read_bytes(file), str(file)) for file in files)
        if not any(
            issue.severity == "fatal" and issue.rule in ("not-a-resource", "xml-namespace")
            for issue in document.issues
        )
    ]
