"""Read a folder of resources as a chart."""

from collections.abc import Iterator
from pathlib import Path

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.documents import (
    NDJSON_SUFFIXES,
    Document,
    files_in,
    parse,
    read_bytes,
    read_lines,
)
from fhir_proposals.fhir.errors import CannotRun, Refused
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory.messages import StoreError
from fhir_proposals.fhir.memory.seed import as_version, seed
from fhir_proposals.fhir.memory.table import Table, Version

_EXPORTS = ("collection", "searchset", "history")


def load_folder(table: Table, folder: Path, definitions: Definitions) -> None:
    """Seed a table from every JSON, XML and NDJSON file below a folder.

    A file that cannot be used stops the load: a chart with a hole would make plans wrong.
    """
    if not folder.is_dir():
        cause = "is a file, not a folder" if folder.exists() else "does not exist"
        raise CannotRun(f"The chart {folder} {cause}.")
    try:
        seed(table, (v for file in files_in(folder) for v in _versions_in(file, definitions)))
    except Refused as error:
        raise CannotRun(f"Cannot load the chart {folder}. {error}") from error


def _documents_in(file: Path) -> Iterator[Document]:
    if file.suffix.lower() not in NDJSON_SUFFIXES:
        yield parse(read_bytes(file), str(file))
        return
    number = 0
    for number, line in read_lines(file):
        document = parse(line, str(file))
        yield document._replace(issues=tuple(i._replace(line=number) for i in document.issues))
    if not number:
        raise Refused(f"{file} is empty.")


def _versions_in(file: Path, definitions: Definitions) -> Iterator[Version]:
    for document in _documents_in(file):
        try:
            yield from (as_version(each, definitions) for each in _unpacked(document.whole()))
        except StoreError as error:
            raise Refused(f"{document.name}: {error}") from None


def _unpacked(resource: Resource) -> Iterator[Resource]:
    """What a server exports in a Bundle is part of the chart. Any other Bundle is a record."""
    if resource["resourceType"] != "Bundle":
        yield resource
    elif resource.get("type") in _EXPORTS:
        yield from _exported(resource.get("entry", []))
    elif "id" in resource:
        yield resource
    else:
        raise StoreError(400, f"Only a Bundle of type {' or '.join(_EXPORTS)} is unpacked.")


def _exported(entries: object) -> Iterator[Resource]:
    if not isinstance(entries, list):
        raise StoreError(400, "Bundle.entry must be a list.")
    for index, entry in enumerate(entries):
        resource = entry.get("resource") if isinstance(entry, dict) else None
        if not isinstance(resource, dict):
            # Passing over a history's deletion would bring the resource back to life.
            raise StoreError(400, f"Entry {index} holds no resource; a chart has no deletions.")
        if resource.get("resourceType") != "OperationOutcome":
            yield resource
