"""The store as its callers see it: locked, atomic, and handing out copies."""

import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Self

from fhir_proposals.fhir.jsonio import Resource, clone
from fhir_proposals.fhir.memory.entries import entries_of, request_in
from fhir_proposals.fhir.memory.messages import Guard, Request, Response, StoreError
from fhir_proposals.fhir.memory.reads import Reader
from fhir_proposals.fhir.memory.seed import as_version, seed
from fhir_proposals.fhir.memory.table import Table, Version
from fhir_proposals.fhir.memory.transaction import Transaction
from fhir_proposals.fhir.memory.writes import Writer
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.fhir.references import parse_relative

_OPEN = Guard()


def _now() -> datetime:
    return datetime.now(UTC)


def _random_id(_resource_type: str, _full_url: str | None) -> str:
    return str(uuid.uuid4())


class MemoryStore:
    """A versioned FHIR store, safe to share between threads. It is a `Chart`.

    It neither validates what it is given nor checks that references resolve. `new_id` takes a
    resource type and the entry's `fullUrl`, if there is one.
    """

    def __init__(
        self,
        definitions: Packages = None,
        *,
        clock: Callable[[], datetime] = _now,
        new_id: Callable[[str, str | None], str] = _random_id,
    ) -> None:
        self._definitions = open_definitions(definitions)
        self._lock = threading.RLock()
        self._table = Table()
        self._reader = Reader(self._table, self._definitions)
        self._writer = Writer(self._table, self._reader, self._definitions, clock, new_id)
        self._listeners: list[Callable[[Resource], None]] = []

    @classmethod
    def from_folder(cls, path: str | PathLike[str], definitions: Packages = None) -> Self:
        """The resources in a folder. Those with one id and several versions are its history."""
        from fhir_proposals.fhir.memory.folder import load_folder

        store = cls(definitions)
        load_folder(store._table, Path(path), store._definitions)
        return store

    def load(self, resources: Iterable[Resource]) -> None:
        """Add resources under their own ids and versions. One with no version gets version 1."""
        with self._lock, self._table.all_or_nothing():
            seed(self._table, (as_version(clone(each), self._definitions) for each in resources))

    def read(self, ref: str) -> Resource | None:
        """`Type/id` or `Type/id/_history/version`, or None if it is absent or deleted."""
        local = parse_relative(ref)
        with self._lock:
            found = self._table.find(local.type, local.id, local.version or None) if local else None
        return clone(found.resource) if found else None

    def read_many(self, refs: Sequence[str]) -> dict[str, Resource | None]:
        """Several reads, with no write between them."""
        with self._lock:
            return {ref: self.read(ref) for ref in refs}

    def search(self, query: str) -> list[Resource]:
        """Every match of `Type?name=value`. Raises `UnsupportedSearch`."""
        with self._lock:
            return _copies(self._reader.matches(query))

    def search_many(self, queries: Sequence[str]) -> dict[str, list[Resource]]:
        """Several searches, with no write between them."""
        with self._lock:
            return {query: self.search(query) for query in queries}

    def history(self, ref: str) -> list[Resource]:
        """The versions of `Type/id`, newest first, without its deletions."""
        resource_type, _, resource_id = ref.partition("/")
        with self._lock:
            return _copies(reversed(self._table.versions(resource_type, resource_id)))

    def resources(self) -> list[Resource]:
        """The newest version of everything that is not deleted."""
        with self._lock:
            return _copies(v for name in self._table.types() for v in self._table.living(name))

    def handle(self, request: Request, guard: Guard = _OPEN, *, copy: bool = True) -> Response:
        """Answer one interaction. Raises `StoreError`.

        Without `copy` the answer holds the store's own resources, which must not be changed.
        """
        with self._committing():
            if request.method == "GET":
                response = self._reader.get(request, guard)
            else:
                response = self._writer.write(request, guard)
        return _copy(response) if copy else response

    def transaction(self, bundle: Resource, guard: Guard = _OPEN, base: str = "") -> list[Response]:
        """Carry out all of a Bundle's entries, or raise `StoreError` and carry out none."""
        with self._committing():
            responses = Transaction(self._writer, guard, base).run(bundle)
        return [_copy(response) for response in responses]

    def batch(
        self, bundle: Resource, guard: Guard = _OPEN, base: str = "", *, copy: bool = True
    ) -> list[Response]:
        """Carry out each of a Bundle's entries on its own. One that fails gives its outcome."""
        responses = []
        for entry in entries_of(bundle):
            try:
                responses.append(self.handle(request_in(entry, base), guard, copy=copy))
            except StoreError as error:
                responses.append(Response(error.status, error.outcome()))
        return responses

    def watch(self, listener: Callable[[Resource], None]) -> None:
        """Call `listener` with each resource that is created or updated, once it is committed."""
        self._listeners.append(listener)

    @contextmanager
    def _committing(self) -> Iterator[None]:
        with self._lock, self._table.all_or_nothing():
            length = len(self._table.log)
            yield
            written = self._table.log[length:]
        for listener in self._listeners:
            for resource in _copies(written):
                listener(resource)


def _copies(versions: Iterable[Version]) -> list[Resource]:
    return [clone(version.resource) for version in versions if version.resource is not None]


def _copy(response: Response) -> Response:
    return replace(response, resource=clone(response.resource))
