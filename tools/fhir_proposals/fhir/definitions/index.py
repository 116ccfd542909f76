"""The file that holds R4's definitions, of which a run reads only the few that it needs.

One line of JSON gives the span of each member by section and key. After it come a dictionary for
zlib, which lets even small members compress well, and the members. A zip file would take longer
to open than a small validation takes to run.
"""

import json
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.jsonio import Number

CORE_INDEX = Path(__file__).with_name("r4.index")


class Index:
    """Reads members on demand."""

    def __init__(self, path: Path) -> None:
        header, _, self._body = path.read_bytes().partition(b"\n")
        dictionary_size, sections = json.loads(header)
        self._dictionary = self._body[:dictionary_size]
        self._sections: dict[str, dict[str, list[int]]] = sections

    def keys(self, section: str) -> Iterable[str]:
        """The keys of one section."""
        return self._sections.get(section, {}).keys()

    def get(self, section: str, key: str) -> Any:
        """A fresh copy of one member, or None."""
        span = self._sections.get(section, {}).get(key)
        if span is None:
            return None
        packed = self._body[span[0] : span[0] + span[1]]
        text = zlib.decompressobj(zdict=self._dictionary).decompress(packed)
        return json.loads(text, parse_float=Number)


def write_index(path: Path, sections: Mapping[str, Mapping[str, Any]], samples: list[Any]) -> None:
    """Write an index. `samples` are typical members, from which the dictionary is made."""
    dictionary = b"".join(map(_encode, samples))[-32768:]
    body = bytearray(dictionary)
    spans: dict[str, dict[str, list[int]]] = {}
    for section, members in sections.items():
        for key in sorted(members):
            packer = zlib.compressobj(9, zdict=dictionary)
            packed = packer.compress(_encode(members[key])) + packer.flush()
            spans.setdefault(section, {})[key] = [len(body), len(packed)]
            body += packed
    path.write_bytes(_encode([len(dictionary), spans]) + b"\n" + body)


def _encode(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()
