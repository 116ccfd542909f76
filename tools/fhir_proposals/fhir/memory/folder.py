"""Read a folder of resources, or one file of them, as a chart."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.documents import files_in, is_ndjson, parse, read_parts
from fhir_proposals.fhir.errors import CannotRun, ParseError, Refused
from fhir_proposals.fhir.jsonio import Resource, loads
from fhir_proposals.fhir.memory.exports import (
    is_bulk_metadata,
    records_in,
    resolve_conditional_references,
)
from fhir_proposals.fhir.memory.messages import StoreError
from fhir_proposals.fhir.memory.seed import as_version, seed
from fhir_proposals.fhir.memory.table import Table, Version


@uncollected
def load_folder(table: Table, folder: Path, definitions: Definitions) -> None:
    """Seed a table from a JSON, XML or NDJSON file, or from every one below a folder.

    A file that cannot be used stops the load: a chart with a hole would make plans wrong.
    """
    if not folder.exists():
        raise CannotRun(f"The chart {folder} does not exist.")
    versions: list[Version] = []
    conditional: dict[str, Version] = {}
    try:
        for file in files_in(folder) if folder.is_dir() else [folder]:
            for version, is_conditional in _versions_in(file, definitions):
                if is_conditional:
                    conditional.setdefault(version.reference, version)
                else:
                    versions.append(version)
        for version in versions if conditional else ():
            conditional.pop(version.reference, None)
        versions += conditional.values()
        resolve_conditional_references([v.resource for v in versions if v.resource])
        seed(table, versions)
    except Refused as error:
        raise CannotRun(f"Cannot load the chart {folder}. {error}") from error


def _resources_in(file: Path, definitions: Definitions) -> Iterator[Resource]:
    number = 0
    for number, data in read_parts(file):
        document = parse(data, str(file), definitions)
        if document.resource is None:
            with suppress(ParseError):
                if is_bulk_metadata(loads(data)):
                    continue
        if document.issues and number:
            document = document._replace(
                issues=tuple(issue._replace(line=number) for issue in document.issues)
            )
        yield document.whole()
    if is_ndjson(file) and not number:
        raise Refused(f"{file} is empty.")


def _versions_in(file: Path, definitions: Definitions) -> Iterator[tuple[Version, bool]]:
    try:
        for resource in _resources_in(file, definitions):
            for record, is_conditional in records_in(resource, definitions):
                yield as_version(record, definitions), is_conditional
    except StoreError as error:
        raise Refused(f"{file}: {error}") from None
