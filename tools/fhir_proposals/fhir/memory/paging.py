"""Search results and histories as Bundles, a page at a time."""

import secrets
from collections import OrderedDict
from typing import NamedTuple

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory.messages import Guard, Request, StoreError, UnsupportedSearch
from fhir_proposals.fhir.memory.query import MAX_PAGE, Query, pairs_in, whole_number
from fhir_proposals.fhir.memory.search_index import SearchIndex
from fhir_proposals.fhir.memory.table import Version
from fhir_proposals.fhir.versions import etag

MAX_OPEN_RESULTS = 256
"""Results of more than one page that are remembered. The least recently read is dropped."""

_HISTORY_STATUS = {"POST": "201 Created", "PUT": "200 OK", "PATCH": "200 OK"}


class SearchResult(NamedTuple):
    """Everything that a search or a history found, at the time that it was asked."""

    path: str
    versions: list[Version]
    page_size: int
    query: Query | None
    """None for a history."""


class Pages:
    """Keeps long results, so that a write between two pages neither hides nor repeats a match."""

    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        self._open: OrderedDict[str, SearchResult] = OrderedDict()

    def first(self, result: SearchResult, offset: int, request: Request, guard: Guard) -> Resource:
        """The first page of a new result."""
        return self._page(result, secrets.token_hex(8), offset, request, guard)

    def following(self, request: Request, guard: Guard) -> Resource | None:
        """The page that a `next` link names, or None if the request is not such a link."""
        path, _, text = request.url.partition("?")
        values = dict(pairs_in(text))
        if "_page" not in values:
            return None
        if values.keys() != {"_page", "_offset"}:
            raise UnsupportedSearch("Follow a paging link exactly as it was given.")
        result = self._open.get(values["_page"])
        if result is None or result.path != path:
            raise StoreError(410, "This page has expired. Search again.")
        offset = whole_number("_offset", values["_offset"])
        return self._page(result, values["_page"], offset, request, guard)

    def _page(
        self, result: SearchResult, key: str, offset: int, request: Request, guard: Guard
    ) -> Resource:
        base = f"{request.base}/" if request.base else ""
        end = offset + min(result.page_size, MAX_PAGE)
        # Whoever follows a link may not be who searched.
        page = within_reach(result.versions[offset:end], "s" if result.query else "r", guard)
        included = self._index.included(result.query, page) if result.query else []
        for resource_type in {version.type for version in included}:
            guard.allow("r", resource_type)
        included = within_reach(included, "r", guard)

        links = [{"relation": "self", "url": base + request.url}]
        if result.page_size and end < len(result.versions):
            self._open[key] = result
            self._open.move_to_end(key)
            if len(self._open) > MAX_OPEN_RESULTS:
                self._open.popitem(last=False)
            following = f"{base}{result.path}?_page={key}&_offset={end}"
            links.append({"relation": "next", "url": following})
        if result.query:
            entries = [_match(version, base, "match") for version in page]
            entries += (_match(version, base, "include") for version in included)
        else:
            entries = [_past(version, base) for version in page]
        bundle = {
            "resourceType": "Bundle",
            "type": "searchset" if result.query else "history",
            "total": len(result.versions),
            "link": links,
        }
        return {**bundle, "entry": entries} if entries else bundle


def within_reach(versions: list[Version], permission: str, guard: Guard) -> list[Version]:
    """Those versions that a caller may be given. A deletion tells nothing of the record."""
    return [v for v in versions if v.resource is None or guard.reaches(permission, v.resource)]


def _match(version: Version, base: str, mode: str) -> Resource:
    full_url = base + version.reference
    return {"fullUrl": full_url, "resource": version.resource, "search": {"mode": mode}}


def _past(version: Version, base: str) -> Resource:
    url = version.type if version.method == "POST" else version.reference
    status = _HISTORY_STATUS.get(version.method, "204 No Content")
    response = {"status": status, "etag": etag(version.version)}
    return {
        "fullUrl": base + version.reference,
        **({"resource": version.resource} if version.resource else {}),
        "request": {"method": version.method, "url": url},
        "response": {**response, "lastModified": version.updated} if version.updated else response,
    }
