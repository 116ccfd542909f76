"""The definitions in one package: read at once, or listed by its index and read when needed."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.definitions.loaded import LoadedDefinition, is_definition
from fhir_proposals.fhir.documents import read_bytes
from fhir_proposals.fhir.errors import CannotRun, ParseError
from fhir_proposals.fhir.jsonio import Number, Resource, dumps, loads
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.packages.manifest import Manifest

_INDEX = ".index.json"
_INDEX_VERSION = 2
_INDEXED = ("resourceType", "id", "url", "version", "kind", "type", "supplements", "content")


@dataclass(frozen=True, eq=False)
class OpenPackage:
    """A package's manifest and definitions."""

    manifest: Manifest
    definitions: list[LoadedDefinition]

    def for_r4(self) -> "OpenPackage":
        """This package. Raises `CannotRun` if it is for another release."""
        if not self.manifest.is_for_r4:
            name, release = self.manifest.identity.name, self.manifest.fhir_versions[0]
            raise CannotRun(f"The package {name} is for FHIR {release}, not for R4 (4.0.1).")
        return self


def is_content(name: str) -> bool:
    """Whether a file below `package/` is the manifest or beside it, as examples are not."""
    return name.endswith(".json") and "/" not in name and not name.startswith(".")


def parse_json(data: bytes, location: Path, name: str) -> Any:
    """One file of a package. Raises `CannotRun`."""
    try:
        return loads(data)
    except ParseError as error:
        raise CannotRun(f"{location}: {name}: {error}") from None


def read_json(location: Path, wanted: Callable[[str], bool]) -> dict[str, Any]:
    """The wanted files of an archive or a folder, by name. Raises `CannotRun`."""
    if location.is_dir():
        folder = location / "package"
        names = sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*.json"))
        files: Iterable[tuple[str, bytes]] = (
            (name, read_bytes(folder / name)) for name in names if wanted(name)
        )
    else:
        # Imported here, since tarfile takes longer to import than an indexed package to open.
        from fhir_proposals.fhir.packages.archive import archived_files

        files = archived_files(location, wanted)
    contents = {name: parse_json(data, location, name) for name, data in files}
    check_manifest(contents.get("package.json"), location)
    return contents


def check_manifest(content: Any, location: Path) -> Manifest:
    """Read `package.json`. Raises `CannotRun` if there was none."""
    if not isinstance(content, dict):
        raise CannotRun(f"{location} is not a FHIR package: it has no package/package.json.")
    return Manifest.of(content)


def read_manifest(location: Path) -> Manifest:
    """The manifest of an archive or a folder. Raises `CannotRun`."""
    return Manifest.of(read_json(location, "package.json".__eq__)["package.json"])


def read_whole(location: Path) -> OpenPackage:
    """Read every definition of an archive or a folder. Raises `CannotRun`."""
    files = read_json(location, is_content)
    manifest = Manifest.of(files.pop("package.json"))
    return OpenPackage(manifest, [LoadedDefinition(c) for c in files.values() if is_definition(c)])


def read_indexed(location: Path) -> OpenPackage | None:
    """List an unpacked package by its index. None if that is absent, old or incomplete."""
    folder = location / "package"
    try:
        index = json.loads((folder / _INDEX).read_bytes())
        rows = {row["filename"]: row for row in index["files"]}
        names = set(os.listdir(folder))  # noqa: PTH208 (no Path for each of thousands of files)
    except (OSError, ValueError, RecursionError, LookupError, TypeError):
        return None
    # The first version of the format does not say which code systems are supplements.
    if index.get("index-version") != _INDEX_VERSION or not rows.keys() <= names:
        return None
    read = partial(_read_file, location)
    found = [LoadedDefinition(row, read) for row in rows.values() if is_definition(row)]
    for guide in (each.about for each in found if each.resource_type == "ImplementationGuide"):
        # A guide's own resource may be megabytes, and validation needs it only for this key.
        guide["global"] = b'"global"' in read_bytes(folder / guide["filename"])
    unlisted = sorted(filter(is_content, names - rows.keys() - {"package.json"}))
    contents = (read({"filename": name}) for name in unlisted)
    found += map(LoadedDefinition, filter(is_definition, contents))
    return OpenPackage(check_manifest(read({"filename": "package.json"}), location), found)


def _read_file(location: Path, row: Resource) -> Any:
    """A cached file was checked when it was installed, and the strict parser is 3 times slower."""
    name = row["filename"]
    data = read_bytes(location / "package" / name)
    try:
        return json.loads(data, parse_float=Number)
    except (ValueError, RecursionError):
        return parse_json(data, location, name)


def index_row(name: str, content: Any) -> dict[str, str]:
    """A file's row in `.index.json`, as FHIR's package specification has it."""
    return {"filename": name} | {key: value for key in _INDEXED if (value := text(content, key))}


def write_index(folder: Path, rows: Iterable[dict[str, str]]) -> None:
    """Write `.index.json`."""
    index = {"index-version": _INDEX_VERSION, "files": [r for r in rows if "resourceType" in r]}
    (folder / _INDEX).write_text(dumps(index), encoding="utf-8")
