"""Cache the reads of one review, or read the chart as it was before a proposal ran."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import versioned
from fhir_proposals.proposal.chart import Addressed, Chart
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Forbidden, NotFound, Rejected

REFUSALS = (Forbidden, NotFound, Rejected)
"""How a server says that it lacks a search, or that this token may not have something."""


class _Wrapper:
    def __init__(self, chart: Chart):
        self._chart = chart

    def relative(self, reference: str) -> str | None:
        return self._chart.relative(reference) if isinstance(self._chart, Addressed) else None


class CachedChart(_Wrapper):
    """Asks for nothing twice, so that several plans share their round trips and see one chart."""

    def __init__(self, chart: Chart, store: Chart | None = None):
        super().__init__(chart)
        self.store: CachedChart = self if store is None else CachedChart(store)
        """The same for the records of review, which may be on another server."""
        self.read: dict[str, Resource | None] = {}
        self.found: dict[str, list[Resource]] = {}
        self.asked: dict[str, None] = {}
        """The searches that were needed so far, in order. `found` also has those prefetched."""
        self._expected: tuple[list[str], list[str]] = ([], [])

    def read_many(self, refs: Sequence[str]) -> Mapping[str, Resource | None]:
        if any(self._expected) and _missing(refs, self.read):
            self.prefetch(refs)
        if missing := _missing(refs, self.read):
            self.read.update(self._chart.read_many(missing))
        return {ref: self.read[ref] for ref in refs}

    def search_many(self, queries: Sequence[str]) -> Mapping[str, list[Resource]]:
        if any(self._expected) and _missing(queries, self.found):
            self.prefetch(queries=queries)
        if missing := _missing(queries, self.found):
            self.found.update(self._chart.search_many(missing))
        self.asked.update(dict.fromkeys(queries))
        return {query: self.found[query] for query in queries}

    def expect(self, refs: Iterable[str] = (), queries: Iterable[str] = ()) -> None:
        """Let what will be needed travel with the next request."""
        self._expected[0].extend(refs)
        self._expected[1].extend(queries)

    def ask_again(self, earlier: "CachedChart") -> None:
        """Repeat the reads and searches of an earlier cache, in one request to each server."""
        self.store.expect(earlier.store.read, earlier.store.found)
        self.prefetch(earlier.read, earlier.found)

    def prefetch(self, refs: Iterable[str] = (), queries: Iterable[str] = ()) -> None:
        """Ask in one request for what will be needed. A refusal is left to whoever needs it."""
        self.expect(refs, queries)
        (refs, queries), self._expected = self._expected, ([], [])
        if isinstance(self._chart, FhirClient):
            read, found = self._chart.gather(
                _missing(refs, self.read), _missing(queries, self.found)
            )
            self.read.update(read)
            self.found.update(found)


def _missing(wanted: Iterable[str], held: Container[str]) -> list[str]:
    return [key for key in dict.fromkeys(wanted) if key not in held]


class ChartAtVersions(_Wrapper):
    """The chart before a proposal ran: its targets at `versions`, and none of its creates."""

    def __init__(self, chart: Chart, versions: Mapping[str, str]):
        super().__init__(chart)
        self._versions = versions

    def read_many(self, refs: Sequence[str]) -> Mapping[str, Resource | None]:
        asked = {ref: versioned(ref, self._versions.get(ref)) for ref in refs}
        found = self._chart.read_many(list(dict.fromkeys(asked.values())))
        return {ref: found[earlier] for ref, earlier in asked.items()}

    def search_many(self, queries: Sequence[str]) -> Mapping[str, list[Resource]]:
        return {query: [] for query in queries}


def search_all(chart: Chart, queries: Sequence[str]) -> list[Resource]:
    """What some searches find, less those that are refused."""
    try:
        return list(chain(*chart.search_many(queries).values()))
    except REFUSALS:
        # A host that has only envelopes, say, may lack the other types.
        return [
            found for query in queries if len(queries) > 1 for found in search_all(chart, [query])
        ]
