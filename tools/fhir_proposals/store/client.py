"""A FHIR REST client that keeps data exact, and does not take a server's answers on trust."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.memory.entries import JSON_PATCH
from fhir_proposals.fhir.references import parse_relative, unversioned
from fhir_proposals.fhir.versions import etag
from fhir_proposals.store.connection import Connection
from fhir_proposals.store.credentials import Credential
from fhir_proposals.store.errors import (
    BadResponse,
    Conflict,
    Forbidden,
    Gone,
    NotFound,
    PartlyApplied,
    Rejected,
    TooLarge,
    Unauthorized,
    UnknownOutcome,
)
from fhir_proposals.store.paging import all_entries, resources_in
from fhir_proposals.store.replies import (
    Reply,
    Written,
    entry_status,
    errors_in,
    explanation,
    is_a,
    located,
)

PAGE_SIZE = 500
CONCURRENT_READS = 8

# Without this, a server may drop a parameter that it does not know, and match too much.
_STRICT = {"Prefer": "handling=strict"}
_REPRESENTATION = {"Prefer": "return=representation"}
_TYPE = re.compile(r"[A-Z][A-Za-z]+")
_COUNT = re.compile(r"(?<=[?&]_count=)[0-9]{1,9}")
_SHORTER_PAGES = (100, 20)
_SMALL_BATCH = 20
_BATCH_LIMIT_SECONDS = 60
_T = TypeVar("_T")


@dataclass
class _Learned:
    """The most that a server has been found to take at once. Its clients share this."""

    page_size: int = PAGE_SIZE
    batch_size: int = MAX_ENTRIES
    batch_size_until: float = 0
    """When to try more again. The refusal may have been for one caller's token or search."""


class FhirClient:
    """One FHIR server under one token. It is a `Chart`, and safe to share between threads.

    `token` is a bearer token, or a function that gives the current one. `auth` is any other way to
    sign a request, such as `BackendServices`. `headers` go with every request.

    Failures raise the subclasses of `store.errors.ServerError`. A read that meets a passing fault
    is tried `retries` more times. A write is never sent twice.
    """

    def __init__(
        self,
        base_url: str,
        token: Credential = None,
        *,
        auth: httpx.Auth | None = None,
        headers: Mapping[str, str] | None = None,
        transport: httpx.BaseTransport | None = None,
        timeout: float = 30.0,
        retries: int = 2,
        sleep: Callable[[float], None] = time.sleep,
        allow_http: bool = False,
    ) -> None:
        if not isinstance(base_url, str | httpx.URL):
            raise TypeError(f"`base_url` is a URL as text, not a {type(base_url).__name__}.")
        if token and auth:
            raise TypeError("Give a token or `auth`, not both.")
        self._connection = Connection(
            base_url,
            token or auth,
            headers=headers,
            transport=transport,
            timeout=timeout,
            retries=retries,
            sleep=sleep,
            allow_http=allow_http,
        )
        self.base_url, self.sleep = self._connection.base_url, sleep
        self._capabilities: Resource = {}  # Filled in place, since `under` shares it.
        self._capabilities_lock = threading.Lock()
        self._learned = _Learned()
        self._has_resources = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections."""
        self._connection.close()

    def under(self, token: Credential) -> Self:
        """This client for another caller. The two share connections, so close only the first."""
        other = copy(self)
        other._connection = self._connection.under(token)
        return other

    def relative(self, reference: str) -> str | None:
        """A reference as `Type/id[/_history/version]`, or None if it is not to this server."""
        local = reference.removeprefix(f"{self.base_url}/")
        return local if parse_relative(local) else None

    def capabilities(self) -> Resource:
        """The server's CapabilityStatement, which is read once."""
        with self._capabilities_lock:
            if not self._capabilities:
                try:
                    self._capabilities |= self._get("metadata", "CapabilityStatement")
                except NotFound as error:
                    message = f"{self.base_url} has no /metadata. Check the base URL."
                    raise BadResponse(message, error.status, error.outcome) from None
            return self._capabilities

    def read(self, ref: str) -> Resource:
        """`Type/id` or `Type/id/_history/version`. Raises `NotFound` or `Gone`."""
        return _as_asked(ref, self._connection.send("GET", _local(ref)).resource)

    def read_many(self, refs: Sequence[str]) -> dict[str, Resource | None]:
        """Several reads at once. None is what is absent, deleted, or in a history not kept."""
        wanted = [ref for ref in dict.fromkeys(refs) if parse_relative(ref)]
        found = self._gathered(wanted, ())[0]
        found |= _concurrently(self._find, [ref for ref in wanted if ref not in found])
        self._has_resources |= any(found.values())
        if found and not self._has_resources:
            # A wrong base URL gives 404 for everything too, but has no /metadata.
            with suppress(Unauthorized, Forbidden):
                self.capabilities()
        return {ref: found.get(ref) for ref in refs}

    def search(self, query: str) -> list[Resource]:
        """Every resource on every page of `Type?name=value`, with any that it includes."""
        return list(self.iter_search(query))

    def iter_search(self, query: str) -> Iterator[Resource]:
        """`search`, reading each page only when it is needed."""
        return resources_in(self._entries(self._first_page(_search_url(query))))

    def search_many(self, queries: Sequence[str]) -> dict[str, list[Resource]]:
        """Several searches at once."""
        found = self._gathered((), queries)[1]
        left = [query for query in dict.fromkeys(queries) if query not in found]
        return found | _concurrently(self.search, left)

    def gather(
        self, refs: Sequence[str], queries: Sequence[str]
    ) -> tuple[dict[str, Resource | None], dict[str, list[Resource]]]:
        """Reads and searches in one request. What the server refuses is left out."""
        wanted = [ref for ref in refs if parse_relative(ref)]
        read, found = self._gathered(wanted, queries)
        if self._learned.batch_size == 0 or len(wanted) + len(queries) < 2:
            with suppress(Forbidden, NotFound, Rejected):
                found |= self.search_many([query for query in queries if query not in found])
            with suppress(Forbidden, NotFound, Rejected):
                read |= self.read_many([ref for ref in wanted if ref not in read])
        self._has_resources |= any(read.values())
        return read, found

    def history(self, ref: str = "") -> list[Resource]:
        """The versions of `Type/id`, of a type or of everything, newest first, less deletions."""
        return [
            entry["resource"]
            for entry in self.history_entries(ref)
            if member(entry, "resource") and member(entry, "request").get("method") != "DELETE"
        ]

    def history_entries(self, ref: str = "", *, since: str = "") -> Iterator[Resource]:
        """The Bundle entries of a history, deletions included, from the instant `since` on."""
        scope = ref if not ref or _TYPE.fullmatch(ref) else _local(ref)
        query = f"_count={PAGE_SIZE}" + (f"&_since={quote(since)}" if since else "")
        return self._entries(self._first_page(f"{scope}/_history?{query}".removeprefix("/")))

    def create(self, resource: Resource, *, if_none_exist: str | None = None) -> Written:
        """Store a new resource, unless the search `if_none_exist` finds one."""
        condition = {} if if_none_exist is None else {"If-None-Exist": _encoded(if_none_exist)}
        return _written(self._write("POST", _type_of(resource), resource, None, condition))

    def update(self, resource: Resource, *, version: str | None = None) -> Written:
        """Replace a resource. Raises `Conflict` if it is no longer at `version`."""
        ref = _local(f"{_type_of(resource)}/{resource.get('id', '')}")
        return _written(self._write("PUT", ref, resource, version, {}), ref)

    def patch(
        self, ref: str, patch: Resource | list[Any], *, version: str | None = None
    ) -> Written:
        """Send a FHIRPath Patch, or the list that is a JSON Patch."""
        media = {"Content-Type": JSON_PATCH} if isinstance(patch, list) else {}
        return _written(self._write("PATCH", _local(ref), patch, version, media), ref)

    def delete(self, ref: str, *, version: str | None = None) -> None:
        """Delete a resource. Some servers ignore `version`: `store.probe` finds out."""
        self._write("DELETE", _local(ref), None, version, {})

    def transaction(self, bundle: Resource, *, padded_to: int = 0) -> Resource:
        """Run a transaction and give its response. Raises `PartlyApplied` if an entry failed.

        `padded_to` fills it with spaces up to that many bytes, to test a limit on size.
        """
        headers = {"Prefer": "return=minimal"}
        reply = self._connection.send("POST", "", bundle, headers, writes=True, padded_to=padded_to)
        response = _answering(bundle, reply, writes=True)
        for index, entry in enumerate(objects(response, "entry")):
            if not 200 <= (status := entry_status(entry)) < 400:
                outcome = member(member(entry, "response"), "outcome") or None
                raise PartlyApplied(
                    f"The server accepted the transaction, but entry {index} failed with {status}, "
                    f"so others may have been written. {explanation(outcome)}".rstrip(),
                    status,
                    outcome,
                    response,
                )
        return response

    def batch(self, entries: list[Resource]) -> list[Resource]:
        """Send Bundle entries as a batch, and give the response's entries in the same order."""
        if not entries:
            return []
        bundle = {"resourceType": "Bundle", "type": "batch", "entry": entries}
        writes = any(entry["request"]["method"] != "GET" for entry in entries)
        reply = self._connection.send("POST", "", bundle, _STRICT, writes=writes)
        return objects(_answering(bundle, reply, writes=writes), "entry")

    def validate(self, resource: Resource, profile: str | None = None) -> Resource | None:
        """The OperationOutcome of the server's `$validate`, or None if it has no such thing."""
        path, body = f"{_type_of(resource)}/$validate", resource
        # More servers take a bare resource than a wrapped one, but a bare Parameters is ambiguous.
        if is_a(resource, "Parameters"):
            named = [{"name": "profile", "valueUri": profile}] if profile else []
            parameters = [{"name": "resource", "resource": resource}, *named]
            body = {"resourceType": "Parameters", "parameter": parameters}
        elif profile:
            path += f"?profile={quote(profile)}"
        try:
            outcome = self._connection.send("POST", path, body).resource
        except NotFound:
            return None
        except TooLarge:
            raise
        except (Rejected, Conflict) as error:
            # Some servers answer an invalid resource with a 4xx, as they do an unknown operation.
            unknown = any(
                issue.get("code") == "not-supported" for issue in errors_in(error.outcome)
            )
            return None if unknown or error.status in (405, 501) else error.outcome
        return outcome if is_a(outcome, "OperationOutcome") else None

    def _write(
        self, method: str, path: str, body: Any, version: str | None, headers: dict[str, str]
    ) -> Reply:
        pin = {} if version is None else {"If-Match": etag(quote(version, safe=""))}
        return self._connection.send(
            method, path, body, _REPRESENTATION | pin | headers, writes=True
        )

    def _get(self, path: str | httpx.URL, resource_type: str) -> Resource:
        resource = self._connection.send("GET", path, headers=_STRICT).resource
        if resource is None or not is_a(resource, resource_type):
            raise BadResponse(f"{self.base_url} did not answer with a {resource_type}.")
        return resource

    def _find(self, ref: str) -> Resource | None:
        try:
            return self.read(ref)
        except (NotFound, Gone):
            return None
        except Rejected:
            if ref != unversioned(ref):
                return None
            raise

    def _gathered(
        self, refs: Sequence[str], queries: Sequence[str]
    ) -> tuple[dict[str, Resource | None], dict[str, list[Resource]]]:
        """What a batch answers. The caller sends whatever is missing or failed singly."""
        urls = {query: self._paged(_search_url(query)) for query in queries}
        answers = self._batched(list(dict.fromkeys((*urls.values(), *refs))))
        read: dict[str, Resource | None] = {}
        for ref in refs:
            if (status := entry_status(answers.get(ref, {}))) == 200:
                read[ref] = _as_asked(ref, answers[ref].get("resource"))
            elif status in (404, 410):
                read[ref] = None
        found: dict[str, list[Resource]] = {}
        for query, url in urls.items():
            entry = answers.get(url, {})
            if entry_status(entry) == 200 and is_a(entry.get("resource"), "Bundle"):
                found[query] = list(resources_in(self._entries(entry["resource"])))
        return read, found

    def _batched(self, urls: list[str]) -> dict[str, Resource]:
        answers: dict[str, Resource] = {}
        learned = self._learned
        if learned.batch_size_until <= time.monotonic():
            learned.batch_size = MAX_ENTRIES
        while len(urls) > 1 and (part := urls[len(answers) :][: learned.batch_size]):
            try:
                entries = self.batch([{"request": {"method": "GET", "url": url}} for url in part])
            except (Rejected, NotFound, BadResponse, Forbidden) as error:
                if (error.status or 0) < 400:
                    break  # A redirect or a page for people says nothing about batches.
                if isinstance(error, Forbidden):  # Some refuse every POST of a read-only token.
                    self._learned = learned = replace(learned)
                # Servers cap a batch's size. One that refuses a small batch has none.
                is_capped = len(part) > _SMALL_BATCH and not isinstance(error, Forbidden)
                learned.batch_size_until = time.monotonic() + _BATCH_LIMIT_SECONDS
                learned.batch_size = len(part) // 2 if is_capped else 0
            else:
                answers.update(zip(part, entries, strict=True))
        return answers

    def _paged(self, url: str, most: int = 0) -> str:
        """A search or history whose pages are no longer than the server is known to allow."""
        most = most or self._learned.page_size
        return _COUNT.sub(lambda count: str(min(int(count[0]), most)), url)

    def _first_page(self, url: str) -> Resource:
        """Some servers refuse a long page, where others shorten it."""
        url = self._paged(url)
        try:
            return self._get(url, "Bundle")
        except Rejected as error:
            for size in _SHORTER_PAGES if error.status == 400 else ():
                if self._paged(url, size) != url:
                    with suppress(Rejected):
                        page = self._get(self._paged(url, size), "Bundle")
                        self._learned.page_size = size
                        return page
            raise

    def _entries(self, first_page: Resource) -> Iterator[Resource]:
        def follow(url: str) -> Resource:
            return self._get(self._connection.link(url, "paging link"), "Bundle")

        return all_entries(first_page, follow)


def _local(ref: str) -> str:
    if not parse_relative(ref):
        raise CannotRun(f"{ref!r} is not a reference such as Task/123.")
    return ref


def _type_of(resource: Resource) -> str:
    name = str(resource.get("resourceType", ""))
    if not _TYPE.fullmatch(name):
        raise CannotRun(f"{name!r} is not a resource type.")
    return name


def _encoded(query: str) -> str:
    """Escape what a URL cannot hold, and leave alone what is escaped already."""
    return quote(query, safe="%&=+,:/$")


def _search_url(query: str) -> str:
    resource_type, _, text = query.partition("?")
    if not _TYPE.fullmatch(resource_type):
        raise CannotRun(f"A search starts with a resource type, not {resource_type!r}.")
    size = "" if "&_count=" in f"&{text}" else f"_count={PAGE_SIZE}"
    return f"{resource_type}?" + "&".join(filter(None, (_encoded(text), size)))


def _as_asked(ref: str, resource: Any) -> Resource:
    """Another resource, or another version, would put the wrong "before" in front of a reviewer."""
    resource_type, resource_id, *history = ref.split("/")
    if not is_a(resource, resource_type) or resource.get("id") != resource_id:
        raise BadResponse(f"Asked for {ref}, the server sent something else.")
    if history and member(resource, "meta").get("versionId", history[1]) != history[1]:
        raise BadResponse(f"Asked for {ref}, the server sent another version.")
    asked: Resource = resource
    return asked


def _written(reply: Reply, ref: str = "") -> Written:
    location = reply.headers.get("location") or reply.headers.get("content-location") or ref
    return located(reply.status, location, reply.headers.get("etag", ""), reply.resource)


def _answering(request: Resource, reply: Reply, *, writes: bool) -> Resource:
    """The Bundle that answers a batch or transaction entry for entry."""
    response = reply.resource or {}
    expected = len(request.get("entry", ()))
    if not is_a(response, "Bundle") or len(objects(response, "entry")) != expected:
        message = f"The server did not answer each entry of the {request.get('type')}."
        raise (UnknownOutcome if writes else BadResponse)(message, reply.status)
    return response


def _concurrently(call: Callable[[str], _T], keys: list[str]) -> dict[str, _T]:
    if len(keys) < 2:
        return {key: call(key) for key in keys}
    with ThreadPoolExecutor(CONCURRENT_READS) as pool:
        return dict(zip(keys, pool.map(call, keys), strict=True))
