"""The interactions that change nothing: read, search and history."""

import re

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.memory.messages import (
    Guard,
    Request,
    Response,
    StoreError,
    UnsupportedSearch,
)
from fhir_proposals.fhir.memory.paging import Pages, SearchResult, within_reach
from fhir_proposals.fhir.memory.query import DEFAULT_PAGE, pairs_in, parse_query, whole_number
from fhir_proposals.fhir.memory.search_index import SearchIndex
from fhir_proposals.fhir.memory.spans import span_of
from fhir_proposals.fhir.memory.table import Table, Version
from fhir_proposals.fhir.references import ID, parse_relative, versioned

_HISTORY = re.compile(rf"(?:(?P<type>[A-Za-z]+)/(?:(?P<id>{ID})/)?)?_history")


class Reader:
    """Reads a table."""

    def __init__(self, table: Table, definitions: Definitions) -> None:
        self._table = table
        self._definitions = definitions
        self._index = SearchIndex(table, definitions)
        self._pages = Pages(self._index)

    def get(self, request: Request, guard: Guard) -> Response:
        """Answer a GET."""
        path, _, text = request.url.partition("?")
        if local := parse_relative(path):
            guard.allow("r", self.known_type(local.type))
            if pairs := pairs_in(text):
                raise UnsupportedSearch(f"This store cannot read with {pairs[0][0]!r}.")
            found = self.existing(local.type, local.id, local.version or None)
            if not within_reach([found], "r", guard):
                raise StoreError(403, f"{local.name} is outside this token's scopes.")
            return Response(200, found.resource, found.location)
        history = _HISTORY.fullmatch(path)
        resource_type = history["type"] if history else path
        permission = "r" if history and history["id"] else "s"
        guard.allow(permission, "*" if resource_type is None else self.known_type(resource_type))
        if page := self._pages.following(request, guard):
            return Response(200, page)
        if history:
            result, offset = self._history(path, resource_type, history["id"], text), 0
        else:
            query = parse_query(path, text, self._definitions, request.base)
            result = SearchResult(path, self._index.matches(query), query.count, query)
            offset = query.offset
        result = result._replace(versions=within_reach(result.versions, permission, guard))
        return Response(200, self._pages.first(result, offset, request, guard))

    def known_type(self, name: str) -> str:
        """The name, if it is that of a resource type."""
        if name not in self._definitions.resource_types:
            raise StoreError(404, f"This store has no resource type or interaction {name!r}.")
        return name

    def existing(self, resource_type: str, resource_id: str, version: str | None) -> Version:
        """A version that holds a resource."""
        found = self._table.find(resource_type, resource_id, version)
        name = versioned(f"{resource_type}/{resource_id}", version)
        if found is None:
            raise StoreError(404, f"{name} does not exist.")
        if found.resource is None:
            raise StoreError(410, f"{name} has been deleted.")
        return found

    def matches(self, search: str) -> list[Version]:
        """Every match of `Type?name=value`."""
        resource_type, _, text = search.partition("?")
        if resource_type not in self._definitions.resource_types:
            raise UnsupportedSearch(f"A search starts with a resource type, not {resource_type!r}.")
        return self._index.matches(parse_query(resource_type, text, self._definitions))

    def only_match(self, search: str, base: str, guard: Guard) -> Version | None:
        """What the search of a conditional create or reference finds."""
        resource_type, _, text = search.partition("?")
        query = parse_query(self.known_type(resource_type), text, self._definitions, base)
        if not query.criteria:
            raise StoreError(400, "A condition needs at least one search parameter.")
        found = within_reach(self._index.matches(query), "s", guard)
        if len(found) > 1:
            raise StoreError(412, f"The condition matches {len(found)} {resource_type} resources.")
        return found[0] if found else None

    def _history(
        self, path: str, resource_type: str | None, resource_id: str | None, text: str
    ) -> SearchResult:
        if resource_type and resource_id:
            versions = self._table.versions(resource_type, resource_id)
            if not versions:
                raise StoreError(404, f"{resource_type}/{resource_id} does not exist.")
        else:
            versions = [v for v in self._table.log if resource_type in (None, v.type)]
        count = DEFAULT_PAGE
        for name, value in pairs_in(text):
            if name == "_count":
                count = whole_number(name, value)
            elif name == "_since" and (since := span_of(value.replace(" ", "+"))):
                dated = ((version, span_of(version.updated)) for version in versions)
                versions = [version for version, at in dated if at and at.start >= since.start]
            else:
                raise UnsupportedSearch(f"This store cannot list history with {name}={value}.")
        return SearchResult(path, versions[::-1], count, None)
