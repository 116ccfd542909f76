"""Read a `package.tgz`, within limits and with no name that leaves its folder."""

import gzip
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.limits import MAX_BYTES, MAX_PACKAGE_BYTES, MAX_PACKAGE_FILES


class _BoundedGzip(gzip.GzipFile):
    """tarfile reads an extended header whole, however large that header claims to be."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > MAX_BYTES:
            raise tarfile.TarError(f"a part of it is over the limit of {MAX_BYTES // 2**20} MB")
        return super().read(size)


def archived_files(path: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """The wanted files of a `package.tgz`, by their names below `package/`. Raises `CannotRun`."""
    try:
        with _BoundedGzip(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            for count, member in enumerate(archive, 1):
                place = PurePosixPath(member.name.replace("\\", "/"))
                # On Windows a name with a drive, such as `package/C:x`, replaces the folder.
                leaves = ".." in place.parts or any(part[1:2] == ":" for part in place.parts)
                if place.is_absolute() or leaves or member.issym() or member.islnk():
                    raise tarfile.TarError(f"'{member.name}' points outside its folder")
                if count > MAX_PACKAGE_FILES:
                    raise tarfile.TarError(f"it is over the limit of {MAX_PACKAGE_FILES:,} files")
                if member.offset_data + member.size > MAX_PACKAGE_BYTES:
                    limit = MAX_PACKAGE_BYTES // 2**20
                    raise tarfile.TarError(f"it unpacks to more than the limit of {limit:,} MB")
                folder, _, name = place.as_posix().partition("/")
                if folder == "package" and name and member.isfile() and wanted(name):
                    content = archive.extractfile(member)
                    assert content is not None
                    yield name, content.read(min(member.size, MAX_BYTES + 1))
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CannotRun(f"{path} is not a usable FHIR package: {error}.") from None
    except OSError as error:
        raise CannotRun(f"Cannot read {path}: {error.strerror}.") from None
