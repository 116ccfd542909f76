"""Answer searches from indexes. One is built when a search first needs it, then kept up."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable
from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory.query import Query, SearchCriterion, fold
from fhir_proposals.fhir.memory.table import Table, Version
from fhir_proposals.fhir.memory.terms import terms_of
from fhir_proposals.fhir.references import parse_relative


class _Column:
    """One search parameter of one type: each resource's terms, and each term's resources."""

    def __init__(self, stale: set[str]) -> None:
        self.stale = stale
        self.terms: dict[str, set[Any]] = {}
        self.ids: dict[Hashable, set[str]] = {}
        self._dates: list[Any] | None = None

    def set_terms(self, resource_id: str, terms: set[Any]) -> None:
        self._dates = None
        for term in self.terms.pop(resource_id, ()):
            self.ids[term].discard(resource_id)
            if not self.ids[term]:
                del self.ids[term]
        if terms:
            self.terms[resource_id] = terms
        for term in terms:
            self.ids.setdefault(term, set()).add(resource_id)

    def holders(self, terms: Iterable[Hashable]) -> list[set[str]]:
        return [self.ids[term] for term in terms if term in self.ids]

    def sought(self, criterion: SearchCriterion) -> Iterable[Hashable]:
        """The terms of which a match must have one."""
        if not criterion.within:
            return criterion.terms
        dates = self._dates = self._dates or sorted(self.ids)
        return (
            date
            for start, end in criterion.within
            for date in dates[bisect_left(dates, (start,)) : bisect_left(dates, (end,))]
        )

    def satisfies(self, resource_id: str, criterion: SearchCriterion) -> bool:
        terms = self.terms.get(resource_id, set())
        if criterion.test:
            return any(map(criterion.test, terms)) != criterion.negated
        return terms.isdisjoint(criterion.terms) == criterion.negated


class SearchIndex:
    """Search over a table."""

    def __init__(self, table: Table, definitions: Definitions) -> None:
        self._table = table
        self._definitions = definitions
        self._columns: dict[tuple[str, str], _Column] = {}

    def matches(self, query: Query) -> list[Version]:
        """Every resource that meets the criteria, in order."""
        checks = [(self._column(query.type, c.parameter), c) for c in query.criteria]
        lookups = [
            column.holders(column.sought(c))
            for column, c in checks
            if (c.terms or c.within) and not c.negated
        ]
        if lookups:
            # Start from the rarest term, so that one patient's search costs what it finds.
            rarest = min(lookups, key=lambda holders: sum(map(len, holders)))
            found = self._newest(query.type, set().union(*rarest))
        else:
            found = self._table.living(query.type)
        found = [v for v in found if all(column.satisfies(v.id, c) for column, c in checks)]
        for parameter, descending in reversed(query.order):
            found = self._sorted(found, query.type, parameter, descending)
        return found

    def included(self, query: Query, page: list[Version]) -> list[Version]:
        """What `_include` and `_revinclude` add to a page of matches."""
        found: list[Version] = []
        for link in query.includes:
            if link.source == query.type:
                column = self._column(link.source, link.parameter)
                targets = (t for version in page for t in self._targets(column, version))
                found += (target for target in targets if link.target in ("", target.type))
        for link in query.reverse_includes:
            if link.target in ("", query.type):
                column = self._column(link.source, link.parameter)
                holders = column.holders(version.reference for version in page)
                found += self._newest(link.source, set().union(*holders))
        distinct = {version.location: version for version in found}
        for version in page:
            distinct.pop(version.location, None)
        return list(distinct.values())

    def _targets(self, column: _Column, source: Version) -> Iterable[Version]:
        texts = sorted(term for term in column.terms.get(source.id, ()) if isinstance(term, str))
        for local in filter(None, map(parse_relative, texts)):
            target = self._table.find(local.type, local.id, local.version or None)
            if target and target.resource is not None:
                yield target

    def _newest(self, resource_type: str, ids: set[str]) -> list[Version]:
        versions = (self._table.versions(resource_type, each)[-1] for each in ids)
        return sorted(versions, key=self._table.age)

    def _sorted(
        self, found: list[Version], resource_type: str, parameter: Resource, descending: bool
    ) -> list[Version]:
        terms = self._column(resource_type, parameter).terms
        extreme = max if descending else min
        keys = {v.id: _sort_keys(parameter["type"], terms.get(v.id, ())) for v in found}
        valued = [version for version in found if keys[version.id]]
        valued.sort(key=lambda version: extreme(keys[version.id]), reverse=descending)
        return valued + [version for version in found if not keys[version.id]]

    def _column(self, resource_type: str, parameter: Resource) -> _Column:
        key = resource_type, parameter["code"]
        if key not in self._columns:
            self._columns[key] = _Column(self._table.follow(resource_type))
        column = self._columns[key]
        for resource_id in column.stale:
            latest = self._table.find(resource_type, resource_id)
            resource = latest.resource if latest else None
            terms = terms_of(resource, parameter, self._definitions) if resource else ()
            column.set_terms(resource_id, set(terms))
        column.stale.clear()
        return column


def _sort_keys(kind: str, terms: Iterable[Any]) -> list[Any]:
    if kind == "date":
        return list(terms)
    if kind == "token":
        return [code for _, code in terms if code is not None]
    if kind == "reference":
        return [term for term in terms if isinstance(term, str) and "/" in term]
    return [fold(term) for term in terms]
