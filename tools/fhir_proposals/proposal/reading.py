"""Read a chart in a few large steps, and remember what was read."""

from collections.abc import Iterable

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.chart import Addressed, Chart
from fhir_proposals.proposal.references import is_local


class Reading:
    """One plan's look at a chart. Each record is read once, so the plan agrees with itself."""

    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._addressed = chart if isinstance(chart, Addressed) else None
        self.records: dict[str, Resource | None] = {}

    def localised(self, reference: str) -> str:
        """A reference without the chart's own base URL."""
        if self._addressed and "://" in reference:
            return self._addressed.relative(reference) or reference
        return reference

    def read(self, references: Iterable[str]) -> None:
        """Read, in one step, those of these references that are to this chart."""
        wanted = [
            reference
            for reference in dict.fromkeys(references)
            if reference not in self.records and is_local(self.localised(reference))
        ]
        local = {reference: self.localised(reference) for reference in wanted}
        unread = [ref for ref in dict.fromkeys(local.values()) if ref not in self.records]
        found = self._chart.read_many(unread) if unread else {}
        self.records.update({reference: found.get(reference) for reference in unread})
        self.records.update({written: self.records[ref] for written, ref in local.items()})

    def search(self, queries: Iterable[str]) -> dict[str, list[Resource]]:
        """Run searches in one step. Matches are in id order, whatever the server's order."""
        wanted = list(dict.fromkeys(queries))
        found = self._chart.search_many(wanted) if wanted else {}
        return {
            query: sorted(
                (r for r in found[query] if r.get("resourceType") == query.partition("?")[0]),
                key=lambda resource: str(resource.get("id")),
            )
            for query in wanted
        }
