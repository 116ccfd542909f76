"""What planning needs to read of a patient's record, wherever that record is kept."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable
from urllib.parse import quote

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource, as_resource
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.fhir.references import parse_relative, reference_to
from fhir_proposals.proposal.subjects import subjects

_REFERENCE_VALUE = re.compile(r"(?:(?<==)|(?<=%2C))(?=[A-Z][A-Za-z]+%2F)")
"""The start of each `Type/id` among the values of a URL-encoded search."""


class Chart(Protocol):
    """Read-only access in bulk, so that round trips need not grow with a proposal's entries.

    A chart that refuses a call raises a `CannotRun` whose `status` is the HTTP status.
    """

    def read_many(self, refs: Sequence[str]) -> Mapping[str, Resource | None]:
        """Read each `Type/id` or `Type/id/_history/v`. None means absent or deleted."""

    def search_many(self, queries: Sequence[str]) -> Mapping[str, list[Resource]]:
        """Run each URL-encoded `Type?a=b`, and return the matches of all its pages."""


@runtime_checkable
class Addressed(Protocol):
    """A chart with a base URL. Some servers write their own references as absolute URLs."""

    def relative(self, reference: str) -> str | None:
        """The reference without this chart's base URL, or None if it names another host."""


def is_local(reference: str, definitions: Definitions) -> bool:
    """Whether a reference is `Type/id`, with or without a version. Nothing else is ever read."""
    parsed = parse_relative(reference)
    return parsed is not None and parsed.type in definitions.resource_types


class _Export(MemoryStore):
    """A folder's records, which may come from a server that writes absolute references."""

    @cached_property
    def _base(self) -> str:
        """The URL, if any, under which every record that names a patient names one held here."""
        named = {s for record in self.resources() for s in subjects(record, self._definitions)}
        parts = [subject.rpartition("Patient/") for subject in named if "Patient/" in subject]
        bases = {base if self.read(kind + rest) else "" for base, kind, rest in parts}
        return bases.pop() if len(bases) == 1 else ""

    def relative(self, reference: str) -> str | None:
        local = reference.removeprefix(self._base)
        return local if is_local(local, self._definitions) else None

    def search(self, query: str) -> list[Resource]:
        spellings = {query: None, _REFERENCE_VALUE.sub(quote(self._base, safe=""), query): None}
        found = chain.from_iterable(map(super().search, spellings))
        return list({reference_to(record): record for record in found}.values())


def open_chart(chart: Chart | PathLike[str] | str) -> Chart:
    """The chart for a public function's argument: itself, or the one at a path."""
    if isinstance(chart, str | PathLike):
        return folder_chart(chart)
    if not (hasattr(chart, "read_many") and hasattr(chart, "search_many")):
        raise TypeError(f"`chart` is a `Chart` or a path, not a {type(chart).__name__}.")
    return chart


def folder_chart(path: PathLike[str] | str) -> Chart:
    """The chart in a folder, which may hold several versions of a resource."""
    return _Export.from_folder(Path(path))


def memory_chart(resources: Iterable[Any]) -> Chart:
    """A chart of dicts or fhir.resources models, with history as in `folder_chart`."""
    store = MemoryStore()
    store.load(map(as_resource, resources))
    return store
