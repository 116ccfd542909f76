"""Cache the reads of one review, or read the chart as it was before a proposal ran."""

from collections.abc import Mapping, Sequence

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import versioned
from fhir_proposals.proposal.chart import Addressed, Chart


class _Wrapper:
    def __init__(self, chart: Chart):
        self._chart = chart

    def relative(self, reference: str) -> str | None:
        return self._chart.relative(reference) if isinstance(self._chart, Addressed) else None


class CachedChart(_Wrapper):
    """Asks for nothing twice, so that several plans share their round trips and see one chart."""

    def __init__(self, chart: Chart):
        super().__init__(chart)
        self._read: dict[str, Resource | None] = {}
        self._found: dict[str, list[Resource]] = {}

    def read_many(self, refs: Sequence[str]) -> Mapping[str, Resource | None]:
        if missing := [ref for ref in dict.fromkeys(refs) if ref not in self._read]:
            self._read.update(self._chart.read_many(missing))
        return {ref: self._read[ref] for ref in refs}

    def search_many(self, queries: Sequence[str]) -> Mapping[str, list[Resource]]:
        if missing := [query for query in dict.fromkeys(queries) if query not in self._found]:
            self._found.update(self._chart.search_many(missing))
        return {query: self._found[query] for query in queries}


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
