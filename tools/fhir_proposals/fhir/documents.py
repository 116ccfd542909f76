"""Read resources from files, folders and standard input, as JSON, XML or NDJSON."""

import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.errors import CannotRun, ParseError, Refused
from fhir_proposals.fhir.issues import LOSSLESS, Issue
from fhir_proposals.fhir.json_source import locate
from fhir_proposals.fhir.jsonio import Pointer, Resource, decode, loads
from fhir_proposals.fhir.limits import MAX_BYTES

Source = str | os.PathLike[str]
NDJSON_SUFFIXES = (".ndjson", ".jsonl")
SUFFIXES = (".json", ".xml", *NDJSON_SUFFIXES)


class Document(NamedTuple):
    """One parsed resource, and what is needed to point into its text."""

    name: str
    resource: Resource | None
    """None if the content could not be parsed, and then `issues` says why."""
    issues: tuple[Issue, ...] = ()
    """Faults of the text itself."""
    text: str = ""
    positions: Mapping[Pointer, tuple[int, int]] | None = None
    """XML's parser gives these as it goes. In JSON they are looked for when needed."""

    def located(self, issues: Iterable[Issue]) -> list[Issue]:
        """The issues with line and column: of their element, or else of its nearest ancestor."""
        located = list(issues)
        positions = self.positions
        if positions is None:
            positions = locate(self.text, [i.pointer for i in located]) if located else {}
        for index, issue in enumerate(located):
            if not issue.line:
                pointer = issue.pointer
                while pointer and pointer not in positions:
                    pointer = pointer[:-1]
                located[index] = issue.at_line(*positions.get(pointer, (1, 1)))
        return located

    def whole(self) -> Resource:
        """The resource. Raises `Refused` if any of the content could not be read."""
        for issue in (i for i in self.issues if i.rule not in LOSSLESS):
            where = f"{self.name}:{issue.line}:{issue.column}" if issue.line else self.name
            raise Refused(f"{where}: {issue.message} {issue.hint}".rstrip())
        assert self.resource is not None
        return self.resource


def parse(
    data: bytes | str, name: str = "<input>", definitions: Definitions | None = None
) -> Document:
    """Parse JSON or XML. Content that cannot be parsed gives a document with one fatal issue."""
    try:
        text = decode(data)
        if text.lstrip().startswith("<"):
            from fhir_proposals.fhir.xmlio.reader import read_xml

            resource, issues, positions = read_xml(text, definitions)
            return Document(name, resource, tuple(issues), text, positions)
        value = loads(text)
        if not isinstance(value, dict) or not isinstance(value.get("resourceType"), str):
            message = "This is not a FHIR resource."
            hint = 'A resource is one JSON object with a "resourceType".'
            raise ParseError("not-a-resource", message, 1, 1, hint)
    except ParseError as error:
        issue = Issue("fatal", error.rule, error.message, hint=error.hint, code="structure")
        return Document(name, None, (issue.at_line(error.line or 1, error.column or 1),))
    return Document(name, value, (), text)


def display_name(path: Source) -> str:
    """What messages call a source."""
    return "<stdin>" if path == "-" else os.fspath(path)


def read_bytes(path: Source) -> bytes:
    """A file, or standard input for `-`, up to just past the size that `parse` refuses."""
    with _open(path) as stream:
        # Asking for the limit at once would reserve that much memory for every small file.
        data = stream.read(2**16)
        return data + stream.read(MAX_BYTES) if len(data) == 2**16 else data


def read_resource(path: Source) -> Resource:
    """One resource. Raises `CannotRun` if it cannot be read, `Refused` if it cannot be parsed."""
    return parse(read_bytes(path), display_name(path)).whole()


def read_lines(path: Source) -> Iterator[tuple[int, bytes]]:
    """Stream the lines of NDJSON that are not blank, with their numbers, as UTF-8."""
    with _open(path) as raw:
        buffered = io.BufferedReader(raw)  # type: ignore[type-var]
        encoding = json.detect_encoding(buffered.peek(4)[:4])
        # A bad byte is passed on, so that it spoils its own line and no other.
        errors = "surrogateescape" if encoding.startswith("utf-8") else "surrogatepass"
        stream = io.TextIOWrapper(buffered, encoding, errors)
        try:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_BYTES + 1), ""), 1):
                if line.strip():
                    yield number, line.removesuffix("\n").encode(errors=errors)
                if len(line) > MAX_BYTES:
                    return
        except UnicodeDecodeError:
            raise Refused(f"{display_name(path)} ends in the middle of a character.") from None


def is_ndjson(path: Source) -> bool:
    """Whether a file's name says that it holds one resource on each line."""
    return os.fspath(path).lower().endswith(NDJSON_SUFFIXES)


def read_parts(path: Source) -> Iterable[tuple[int, bytes]]:
    """The numbered lines of an NDJSON file, or all of any other file under the number 0."""
    return read_lines(path) if is_ndjson(path) else [(0, read_bytes(path))]


def files_in(folder: Source) -> list[Path]:
    """The JSON, XML and NDJSON files below a folder, hidden ones and package manifests aside."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_cannot_list):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += (
            Path(parent, name)
            for name in names
            if name.lower().endswith(SUFFIXES)
            and not name.startswith(".")
            and name != "package.json"
        )
    return sorted(found)


def _cannot_list(error: OSError) -> None:
    raise CannotRun(f"Cannot read {error.filename}: {error.strerror}.")


def _open(path: Source) -> AbstractContextManager[BinaryIO]:
    if path == "-":
        return nullcontext(sys.stdin.buffer)
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise CannotRun(f"Cannot read {os.fspath(path)}: {error.strerror}.") from None
