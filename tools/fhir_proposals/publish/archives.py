"""Sets of files, and zips of them that come out the same on every build."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path


def files_under(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """A folder's files by path, without hidden ones and what Python or an editor leaves behind."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        prefix + path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(
            part.startswith((".", "__pycache__")) or part.endswith("~") for part in path.parts
        )
    }


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files by path."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """A zip of `files`, by path, that says nothing of when or where it was made."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
