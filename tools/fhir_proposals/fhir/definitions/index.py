"""The file that holds R4's definitions, of which a run reads only the few that it needs.

One line of JSON gives the size of each section's buckets, which follow it. A key's checksum picks
its bucket. A bucket is compressed lines of a key, a tab and JSON. So opening the file reads no list
of keys, and small members compress together. A zip file would take longer to open than a small
validation takes to run.
"""

import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.jsonio import Number

CORE_INDEX = Path(__file__).with_name("r4.index")
_BUCKET_BYTES = 64 * 1024


class Index:
    """Reads members on demand."""

    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        start = content.index(b"\n") + 1
        self._packed: dict[str, list[memoryview]] = {}
        for section, sizes in json.loads(content[:start]).items():
            self._packed[section] = []
            for size in sizes:
                self._packed[section].append(memoryview(content)[start : start + size])
                start += size
        self._opened: dict[tuple[str, int], dict[bytes, bytes]] = {}

    def keys(self, section: str) -> Iterator[str]:
        """The keys of one section."""
        return (key.decode() for packed in self._packed.get(section, ()) for key in _open(packed))

    def get(self, section: str, key: str) -> Any:
        """A fresh copy of one member, or None."""
        buckets = self._packed.get(section)
        if not buckets:
            return None
        wanted = key.encode(errors="replace")
        number = zlib.crc32(wanted) % len(buckets)
        if (section, number) not in self._opened:
            self._opened[section, number] = _open(buckets[number])
        found = self._opened[section, number].get(wanted)
        return None if found is None else json.loads(found, parse_float=Number)


def _open(packed: memoryview) -> dict[bytes, bytes]:
    lines = (line.partition(b"\t") for line in zlib.decompress(packed).split(b"\n") if line)
    return {key: member for key, _, member in lines}


def write_index(path: Path, sections: Mapping[str, Mapping[str, Any]]) -> None:
    """Write an index."""
    packed = {section: _pack(sections[section]) for section in sorted(sections)}
    header = _encode({section: list(map(len, buckets)) for section, buckets in packed.items()})
    path.write_bytes(b"".join([header, b"\n", *(b for each in packed.values() for b in each)]))


def _pack(members: Mapping[str, Any]) -> list[bytes]:
    encoded = {key.encode(): _encode(members[key]) for key in sorted(members)}
    size = sum(len(key) + len(member) for key, member in encoded.items())
    buckets: list[list[bytes]] = [[] for _ in range(size // _BUCKET_BYTES + 1)]
    for key, member in encoded.items():
        buckets[zlib.crc32(key) % len(buckets)].append(key + b"\t" + member)
    return [zlib.compress(b"\n".join(lines), 9) for lines in buckets]


def _encode(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()
