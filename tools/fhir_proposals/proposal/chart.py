"""What planning needs to read of a patient's record, wherever that record is kept."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from fhir_proposals.fhir.jsonio import Resource, as_resource
from fhir_proposals.fhir.memory import MemoryStore


class Chart(Protocol):
    """Read-only access in bulk, so that round trips need not grow with a proposal's entries."""

    def read_many(self, refs: Sequence[str]) -> Mapping[str, Resource | None]:
        """Read each `Type/id` or `Type/id/_history/v`. None means absent or deleted."""

    def search_many(self, queries: Sequence[str]) -> Mapping[str, list[Resource]]:
        """Run each URL-encoded `Type?a=b`, and return the matches of all its pages."""


@runtime_checkable
class Addressed(Protocol):
    """A chart with a base URL. Some servers write their own references as absolute URLs."""

    def relative(self, reference: str) -> str | None:
        """The reference without this chart's base URL, or None if it names another host."""


def folder_chart(path: Path | str) -> Chart:
    """A folder of resources. Files with one id and different versions are its history."""
    return MemoryStore.from_folder(Path(path))


def memory_chart(resources: Iterable[Any]) -> Chart:
    """A chart of dicts or fhir.resources models, with history as in `folder_chart`."""
    store = MemoryStore()
    store.load(map(as_resource, resources))
    return store
