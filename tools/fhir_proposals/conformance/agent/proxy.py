"""A recording proxy between the server under test and the store."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import httpx

from fhir_proposals.conformance.agent.trials import Action, Write
from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.memory import StoreError
from fhir_proposals.store.replies import entry_status
from fhir_proposals.store.sandbox.access import refuse_web_pages
from fhir_proposals.store.sandbox.routes import BASE_PATH

_ACTIONS: dict[str, Action] = {
    "POST": "create",
    "PUT": "update",
    "PATCH": "update",
    "DELETE": "delete",
}
# An operation or a search may be POSTed and write nothing. If one writes, the store shows it.
_TARGET = re.compile(r"(?:https?://.*?/)?([A-Z][A-Za-z]+)(?:/([A-Za-z0-9.-]+))?/?")
_LOCATION = re.compile(r"([A-Z][A-Za-z]+/[A-Za-z0-9.-]+)/_history/")
_HOP_BY_HOP = ("host", "connection", "content-length", "content-encoding", "transfer-encoding")


@dataclass
class Proxy:
    """Passes each request on as it is, with its own token and never the suite's.

    `seen` hears of each write before the store does, and `made` of what the store has created.
    """

    store_url: str
    http: httpx.Client
    seen: Callable[[Write], None]
    made: Callable[[list[str]], None]
    used: bool = False
    lose_reply_to: str | None = None
    """A type. The next write of one is carried out, and then answered with 504."""

    def respond(self, request: httpx.Request) -> httpx.Response:
        """Answer one request."""
        refuse_web_pages(request)
        target = request.url.raw_path.decode()
        if not re.match(rf"{BASE_PATH}($|[/?])", target) or ".." in request.url.path.split("/"):
            raise StoreError(404, f"The store is at {BASE_PATH}.")
        self.used = True
        below = target.removeprefix(BASE_PATH)
        writes = list(_writes(request.method, below.lstrip("/"), parse(request.content).resource))
        for write in writes:
            self.seen(write)
        try:
            reply = self.http.request(
                request.method,
                self.store_url + below,
                content=request.content,
                headers=_end_to_end(request.headers, ("accept-encoding",)),
            )
        except httpx.HTTPError:
            raise StoreError(502, "The store did not answer.") from None
        if writes:
            self.made(_created(reply))
        # The Task of a review is written first, and its reply is not the one to lose.
        whole = (write for write in writes if write.resource.get("resourceType") == write.type)
        saved = {write.type for write in whole if not write.is_record}
        if reply.is_success and self.lose_reply_to in saved:
            self.lose_reply_to = None
            raise StoreError(504, "The store did not answer in time.")
        # A paging link must lead back here, or the server would leave the proxy or refuse it.
        own_url = f"http://{request.headers['host']}{BASE_PATH}"
        headers = [(k, v.replace(self.store_url, own_url)) for k, v in _end_to_end(reply.headers)]
        content = reply.content.replace(self.store_url.encode(), own_url.encode())
        return httpx.Response(reply.status_code, headers=headers, content=content)


def _created(reply: httpx.Response) -> list[str]:
    if reply.status_code == 201:
        return _LOCATION.findall(reply.headers.get("location", ""))
    entries = (e for e in objects(parse(reply.content).resource, "entry") if entry_status(e) == 201)
    return _LOCATION.findall(" ".join(str(e["response"].get("location")) for e in entries))


def _end_to_end(headers: httpx.Headers, also: tuple[str, ...] = ()) -> list[tuple[str, str]]:
    return [(k, v) for k, v in headers.multi_items() if k not in (*_HOP_BY_HOP, *also)]


def _writes(method: Any, url: str, body: Resource | None) -> Iterator[Write]:
    path = url.partition("?")[0]
    if method not in tuple(_ACTIONS):
        return
    if path:
        if target := _TARGET.fullmatch(path):
            yield Write(_ACTIONS[method], target[1], target[2] or "", body or {}, stored=False)
        return
    for entry in objects(body, "entry"):
        request = member(entry, "request")
        if request.get("url"):
            yield from _writes(
                request.get("method"), str(request["url"]), member(entry, "resource")
            )
