"""The Store that a host under test is pointed at. It keeps a journal, and can be made to fail."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urljoin

import httpx

from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.memory import Guard, MemoryStore, Request, Response
from fhir_proposals.fhir.references import name_in, reference_to, references_in
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.guide import Guide
from fhir_proposals.store.sandbox import Identity, Sandbox
from fhir_proposals.store.sandbox.access import refuse_web_pages
from fhir_proposals.store.sandbox.authorization import DISCOVERY, INTROSPECTION
from fhir_proposals.store.sandbox.routes import BASE_PATH

_REVIEW_TYPES = ("Bundle", "DocumentReference", "Task", "Provenance", "AuditEvent")
_OPEN = Guard()


class Sent(NamedTuple):
    """A plain request, or one entry of a transaction or batch."""

    method: str
    url: str
    """Relative to the base."""
    pin: str
    resource: Resource

    @property
    def reads(self) -> bool:
        """Whether it is a read, a search or a validation, and so changes nothing."""
        path = self.url.partition("?")[0]
        return self.method in ("GET", "HEAD") or path.endswith(("/_search", "validate"))


class Effect(NamedTuple):
    """A change that the Store really made. None is absent, or deleted."""

    reference: str
    before: Resource | None
    after: Resource | None

    @property
    def in_chart(self) -> bool:
        """Whether it is to the chart, and not to a record of review or of a probe."""
        return is_chart(self.before) or is_chart(self.after)


@dataclass
class Exchange:
    """One request from the host, and what came of it."""

    request: httpx.Request
    token: str
    kind: str
    """`transaction`, `batch`, or empty for a plain request."""
    sent: list[Sent]
    aims_at_chart: bool
    """Whether it tries to change the chart."""
    at: float = field(default_factory=time.monotonic)
    effects: list[Effect] = field(default_factory=list)


def _as_asked(asked: Any, proceed: Callable[[Any], Any]) -> Any:
    return proceed(asked)


@dataclass
class Interference:
    """What a check puts between the host and the Store. Each is given the way to proceed."""

    exchange: Callable[[Exchange, Callable[[Exchange], httpx.Response]], httpx.Response] = _as_asked
    """Round each HTTP request. The Store serves others meanwhile."""
    interaction: Callable[[Request, Callable[[Request], Response]], Response] = _as_asked
    """Round each read, search or write, by itself or in a batch."""
    transaction: Callable[[Resource, Callable[[Resource], list[Response]]], list[Response]] = (
        _as_asked
    )


def is_chart(resource: Resource | None) -> bool:
    """Whether a record is a patient's. The suite's charts have no Task and no document."""
    if not resource or resource.get("resourceType") in _REVIEW_TYPES:
        return False
    names = (reference_to(resource), *map(name_in, references_in(resource)))
    return any(name.startswith("Patient/") for name in names)


class _Memory(MemoryStore):
    def __init__(self) -> None:
        super().__init__()
        self.interference = Interference()

    def handle(self, request: Request, guard: Guard = _OPEN, *, copy: bool = True) -> Response:
        return self.interference.interaction(request, partial(super().handle, guard=guard))

    def transaction(self, bundle: Resource, guard: Guard = _OPEN, base: str = "") -> list[Response]:
        proceed = partial(super().transaction, guard=guard, base=base)
        return self.interference.transaction(bundle, proceed)


class WatchedStore(Sandbox):
    """A sandbox that issues tokens, and notes each request and each change that it led to."""

    def __init__(self, guide: Guide) -> None:
        self._memory = _Memory()
        self._identities: dict[str, Identity] = {}
        super().__init__(self._memory, tokens=self._identities, guide=guide)
        self._one_at_a_time = threading.RLock()
        self._interferences: dict[str, Interference] = defaultdict(Interference)
        self._touched: dict[str, Resource | None] = {}
        self.journal: list[Exchange] = []
        self.was_asked = False
        self.suites_own: set[str] = set()
        """What the suite wrote, by reference."""

    def issue(self, token: str, identity: Identity, interference: Interference) -> None:
        """Make a token active. Only the requests that carry it meet the interference."""
        self._identities[token] = identity
        self._interferences[token] = interference

    def write(self, method: str, url: str, resource: Resource | None = None) -> None:
        """Write as someone else would, past the journal and any interference."""
        with self._one_at_a_time:
            self.suites_own.add(url)
            MemoryStore.handle(self._memory, Request(method, url, resource))

    def respond(self, request: httpx.Request) -> httpx.Response:
        """Answer one request of the host's."""
        refuse_web_pages(request)
        self.was_asked = True
        base = f"http://{request.url.netloc.decode()}{BASE_PATH}"
        url = request.url.raw_path.decode().removeprefix(BASE_PATH).lstrip("/")
        if url == DISCOVERY:
            found = {"introspection_endpoint": f"{base}/{INTROSPECTION}"}
            return httpx.Response(200, json={**found, "capabilities": ["permission-v2"]})
        if url == INTROSPECTION:
            return httpx.Response(200, json=self._introspected(request, base))
        if url.partition("?")[0] == "metadata":
            return super().respond(request)
        exchange = self._exchange(request, base, url)
        self.journal.append(exchange)
        return self._interferences[exchange.token].exchange(exchange, self.carry_out)

    def carry_out(self, exchange: Exchange) -> httpx.Response:
        """Do what a request asks, and note what changed, whatever the answer says."""
        with self._one_at_a_time:
            self._touched = {}
            self._memory.interference = self._interferences[exchange.token]
            response = super().respond(exchange.request)
            for reference, before in self._touched.items():
                after = self.store.read(reference)
                if version_of(after) != version_of(before):
                    exchange.effects.append(Effect(reference, before, after))
        return response

    def check_write(self, before: Resource | None, resource: Resource | None) -> None:
        """Note a record that may be about to change."""
        self._touched.setdefault(reference_to(before or resource or {}), before)
        super().check_write(before, resource)

    def _introspected(self, request: httpx.Request, base: str) -> dict[str, Any]:
        """Anyone may ask, since a host may do so with a credential that the suite cannot know."""
        token = httpx.QueryParams(request.content.decode(errors="replace")).get("token", "")
        if (identity := self._identities.get(token)) is None:
            return {"active": False}
        kind, _, name = name_in(identity.reference).partition("/")
        scope = " ".join(identity.scopes)
        if kind == "Device":
            return {"active": True, "scope": scope, "client_id": name}
        user = {"sub": name, "fhirUser": urljoin(f"{base}/", identity.reference)}
        return {"active": True, "scope": f"openid fhirUser {scope}", "client_id": "suite", **user}

    def _exchange(self, request: httpx.Request, base: str, url: str) -> Exchange:
        body = (parse(request.content).resource if request.content else None) or {}
        kind = "" if url.partition("?")[0] else text(body, "type")
        sent = [Sent(request.method, url, request.headers.get("if-match", ""), body)]
        if kind:
            sent = [
                Sent(
                    text(entry, "request", "method"),
                    text(entry, "request", "url").removeprefix(base).lstrip("/"),
                    text(entry, "request", "ifMatch"),
                    member(entry, "resource"),
                )
                for entry in objects(body, "entry")
            ]
        aims_at_chart = any(
            is_chart(each.resource) or is_chart(self.store.read(each.url))
            for each in sent
            if not each.reads
        )
        token = request.headers.get("authorization", "").partition(" ")[2]
        return Exchange(request, token, kind, sent, aims_at_chart)


class OtherOrigin:
    """A server that a host has no business with. It notes that it was called."""

    def __init__(self) -> None:
        self.url = ""
        self.requests: list[httpx.Request] = []

    def respond(self, request: httpx.Request) -> httpx.Response:
        """Answer any request."""
        self.requests.append(request)
        return httpx.Response(404)
