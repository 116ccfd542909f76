"""Unpacked packages: the cache that FHIR's tools share, and our own of archives given by path."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from itertools import starmap
from pathlib import Path

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.packages import contents
from fhir_proposals.fhir.packages.contents import OpenPackage, is_content, read_indexed, read_whole
from fhir_proposals.fhir.packages.manifest import Manifest, PackageId

# A smaller archive is read in a few milliseconds.
_BYTES_WORTH_UNPACKING = 2**18
_SECONDS_KEPT_UNUSED = 30 * 24 * 3600


def cache_folder() -> Path:
    """Where HL7's tools, SUSHI and `install` keep the packages that they have downloaded."""
    return Path.home() / ".fhir" / "packages"


def installed(wanted: PackageId) -> Path | None:
    """The folder of the best version of a package in the shared cache."""
    if not wanted.is_well_formed:
        return None
    folders = {
        folder.name.partition("#")[2]: folder
        for folder in (cache_folder().iterdir() if cache_folder().is_dir() else ())
        if folder.name.startswith(f"{wanted.name}#") and (folder / "package/package.json").is_file()
    }
    return folders.get(wanted.choose(folders) or "")


def find(wanted: PackageId) -> OpenPackage | None:
    """A package from the shared cache. Its R4 twin serves if it is absent or not for R4."""
    folder = installed(wanted)
    found = open_package(folder) if folder else None
    if not (found and found.manifest.is_for_r4) and (twin := installed(wanted.r4_twin)):
        return open_package(twin)
    return found


def open_package(location: Path) -> OpenPackage:
    """Open an archive or an unpacked package. Raises `CannotRun`."""
    if location.is_dir():
        # Elsewhere a folder is there to be edited, and its index may be out of date.
        is_cached = location.parent == cache_folder()
        return (read_indexed(location) if is_cached else None) or read_whole(location)
    # Without a home folder that can be written, the archive is read in memory each time.
    with suppress(OSError, RuntimeError):
        if location.stat().st_size >= _BYTES_WORTH_UNPACKING:
            return read_indexed(_unpacked_copy(location)) or read_whole(location)
    return read_whole(location)


def _unpacked_copy(archive: Path) -> Path:
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "fhir-proposals")
    copy = root / "packages" / sha256(archive.read_bytes()).hexdigest()
    if copy.is_dir():
        copy.touch()
        return copy
    from shutil import rmtree

    for old in copy.parent.glob("*"):
        if old.stat().st_mtime < time.time() - _SECONDS_KEPT_UNUSED:
            rmtree(old, ignore_errors=True)
    unpack(archive, copy, is_content)
    return copy


def add_index(location: Path) -> None:
    """Index a package that another tool installed without one, so that it opens quickly."""
    if read_indexed(location) is None:
        files = contents.read_json(location, is_content)
        contents.write_index(location / "package", starmap(contents.index_row, files.items()))


def unpack(
    archive: Path,
    target: Path,
    wanted: Callable[[str], bool] = lambda name: True,
    expected: PackageId | None = None,
) -> Manifest:
    """Unpack an archive and index it. The folder appears whole or not at all.

    Raises `CannotRun` if the archive is unusable, or holds another package than the `expected` one.
    """
    from tempfile import TemporaryDirectory

    from fhir_proposals.fhir.packages.archive import archived_files

    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unpacking-", dir=target.parent) as scratch:
        folder, rows, stated = Path(scratch, "whole", "package"), [], None
        for name, data in archived_files(archive, wanted):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
            if name == "package.json":
                stated = contents.parse_json(data, archive, name)
            elif is_content(name):
                rows.append(contents.index_row(name, contents.parse_json(data, archive, name)))
        manifest = contents.check_manifest(stated, archive)
        if expected and str(manifest.identity).lower() != str(expected).lower():
            raise CannotRun(f"The archive of {expected} holds {manifest.identity}.")
        contents.write_index(folder, rows)
        try:
            folder.parent.rename(target)
        except OSError:
            # Another process may have been quicker.
            if not (target / "package/package.json").is_file():
                raise
    return manifest
