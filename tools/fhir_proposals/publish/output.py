"""Put a finished build into the output folder, touching only files that a build wrote.

The folder holds a manifest of those files with their digests. Anything else in it, and any of
our files that someone has since edited, is somebody's work.
"""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from fhir_proposals.fhir.errors import CannotRun

MANIFEST = ".fhir-proposals-build.json"
_FORMAT = 1
_LISTED = 5


def check_destination(out: Path, sources: Iterable[Path]) -> None:
    """Refuse, before any work is done, a destination that cannot or must not take a build."""
    if out.exists() and not out.is_dir():
        raise CannotRun(f"{out} is a file. The output must be a folder.")
    where = out.resolve()
    for source in (source.resolve() for source in sources):
        if where.is_relative_to(source) or source.parent == where:
            raise CannotRun(
                f"{out} would mix the output with the guide's source in {source}. "
                "Choose a folder of its own."
            )


def check_apart(first: Path, second: Path) -> None:
    """Refuse two destinations of which one would replace the other's files."""
    one, other = first.resolve(), second.resolve()
    if one.is_relative_to(other) or other.is_relative_to(one):
        raise CannotRun(f"{first} and {second} overlap. Choose a separate folder for each.")


def install(built: Path, out: Path) -> None:
    """Make `out` hold the files of `built`, completely or not at all."""
    new = {
        path.relative_to(built).as_posix(): _digest(path)
        for path in sorted(built.rglob("*"))
        if path.is_file()
    }
    manifest = json.dumps({"format": _FORMAT, "files": new}, indent=1, sort_keys=True)
    try:
        (built / MANIFEST).write_text(manifest + "\n", encoding="utf-8", newline="\n")
        ours = _unedited(out)
        changed = [name for name, digest in new.items() if ours.get(name) != digest]
        _refuse_to_overwrite(out, [name for name in changed if name not in ours], new)
        stale = [name for name in ours if name not in new]
        out.mkdir(parents=True, exist_ok=True)
        _swap(built, out, [*changed, MANIFEST], stale)
    except OSError as error:
        raise CannotRun(f"Cannot write the output to {out}: {error}") from error


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _unedited(out: Path) -> dict[str, str]:
    """The files that the last build wrote and that are still as it left them."""
    path = out / MANIFEST
    if not path.exists():
        return {}
    try:
        listed = dict(json.loads(path.read_bytes())["files"])
    except (ValueError, KeyError, TypeError) as error:
        raise CannotRun(
            f"{path} is damaged, so the last build's files cannot be told from yours. "
            "Empty the folder or choose another."
        ) from error
    return {
        name: digest
        for name, digest in listed.items()
        if _is_plain(out, name) and (out / name).is_file() and _digest(out / name) == digest
    }


def _is_plain(out: Path, name: str) -> bool:
    """Whether `name` really lies in `out`: no `..`, absolute path or symbolic link on the way."""
    root = out.resolve()
    path = root / name
    return path.resolve() == path and path.is_relative_to(root)


def _refuse_to_overwrite(out: Path, names: Iterable[str], new: Mapping[str, str]) -> None:
    def in_the_way(name: str) -> bool:
        path = out / name
        if not _is_plain(out, name) or any(parent.is_file() for parent in path.parents):
            return True
        # Identical bytes lose nothing. They are what an interrupted build leaves behind.
        return path.exists() and not (path.is_file() and _digest(path) == new[name])

    if blocked := [name for name in names if in_the_way(name)]:
        more = f" and {len(blocked) - _LISTED} more" if len(blocked) > _LISTED else ""
        raise CannotRun(
            f"The build would overwrite what it did not write, or what was edited since, in {out}: "
            f"{', '.join(blocked[:_LISTED])}{more}. Nothing was changed. "
            "Move those files away or choose another folder."
        )


def _swap(built: Path, out: Path, changed: list[str], stale: list[str]) -> None:
    """Copy beside the destination first, so that the switch is renames, which can be undone."""
    moves: list[tuple[Path, Path]] = []

    def move(source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
        moves.append((source, target))

    with tempfile.TemporaryDirectory(prefix=".building-", dir=out) as scratch:
        incoming, outgoing = Path(scratch, "new"), Path(scratch, "old")
        for name in changed:
            (incoming / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(built / name, incoming / name)
        try:
            for name in stale:
                move(out / name, outgoing / name)
            for name in changed:
                if (out / name).exists():
                    move(out / name, outgoing / name)
                move(incoming / name, out / name)
        except BaseException:
            for source, target in reversed(moves):
                target.rename(source)
            raise
    for name in stale:
        for folder in Path(name).parents[:-1]:
            with suppress(OSError):  # not empty
                (out / folder).rmdir()
