"""Rest-hook Subscriptions: an empty POST to this machine when a write matches a search."""

import re
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member
from fhir_proposals.fhir.memory import MemoryStore, Request, StoreError
from fhir_proposals.fhir.memory.spans import span_of
from fhir_proposals.fhir.versions import etag
from fhir_proposals.store.connection import is_loopback

DELIVERY_TIMEOUT = 5.0

_HEADER = re.compile(r"([A-Za-z0-9-]+): *([!-~](?:[ -~]*[!-~])?)")


class Subscriptions:
    """Activates the Subscriptions that are written to a store, and notifies them."""

    def __init__(self, store: MemoryStore) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._active: set[str] = set()
        self._waiting: set[str] = set()
        self._couriers = ThreadPoolExecutor(2, "subscription")
        store.watch(self._written)

    def check(self, subscription: Resource) -> None:
        """Refuse a Subscription that would be accepted and then never fire."""
        channel = member(subscription, "channel")
        if channel.get("type") != "rest-hook" or "payload" in channel:
            raise StoreError(422, "The sandbox has rest-hook Subscriptions with no payload.")
        if not _is_local_url(channel.get("endpoint")):
            raise StoreError(422, "The sandbox only calls http://127.0.0.1 or http://localhost.")
        if "end" in subscription and span_of(subscription["end"]) is None:
            raise StoreError(422, "Subscription.end is not an instant.")
        _headers(channel)
        self._store.search(_narrowed(subscription, "none"))

    def _written(self, resource: Resource) -> None:
        if resource["resourceType"] == "Subscription":
            self._activate(resource)
        for reference in list(self._active):
            subscription = self._store.read(reference)
            if subscription is None or _has_ended(subscription, resource):
                self._active.discard(reference)
            elif subscription.get("status") == "active" and self._matches(subscription, resource):
                self._notify(reference, subscription["channel"])

    def _activate(self, subscription: Resource) -> None:
        reference = f"Subscription/{subscription['id']}"
        try:
            self.check(subscription)
        except StoreError:
            self._active.discard(reference)  # It was written past the sandbox, into its store.
            return
        self._active.add(reference)
        if subscription.get("status") == "requested":
            active, pin = {**subscription, "status": "active"}, subscription["meta"]["versionId"]
            with suppress(StoreError):  # A later write got there first, and has its own turn.
                self._store.handle(Request("PUT", reference, active, etag(pin)))

    def _matches(self, subscription: Resource, resource: Resource) -> bool:
        search = _narrowed(subscription, resource["id"])
        return search.startswith(f"{resource['resourceType']}?") and bool(
            self._store.search(search)
        )

    def _notify(self, reference: str, channel: Resource) -> None:
        # A notice says only "look again", so one that is still waiting covers this write too.
        with self._lock:
            if reference not in self._waiting:
                self._waiting.add(reference)
                self._couriers.submit(self._deliver, reference, channel)

    def _deliver(self, reference: str, channel: Resource) -> None:
        with self._lock:
            self._waiting.discard(reference)
        with (
            suppress(httpx.HTTPError),
            httpx.stream(
                "POST",
                channel["endpoint"],
                headers=_headers(channel),
                timeout=DELIVERY_TIMEOUT,
                trust_env=False,
                verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            ),
        ):
            pass


def _has_ended(subscription: Resource, written: Resource) -> bool:
    end, now = span_of(subscription.get("end")), span_of(written["meta"]["lastUpdated"])
    return bool(end and now and now.start >= end.end)


def _narrowed(subscription: Resource, resource_id: str) -> str:
    resource_type, _, text = str(subscription.get("criteria")).partition("?")
    return f"{resource_type}?_id={resource_id}&{text}"


def _is_local_url(endpoint: object) -> bool:
    try:
        url = httpx.URL(str(endpoint))
    except httpx.InvalidURL:
        return False
    return url.scheme == "http" and is_loopback(url.host)


def _headers(channel: Resource) -> list[tuple[str, str]]:
    lines = channel.get("header", [])
    found = [_HEADER.fullmatch(str(line)) for line in lines] if isinstance(lines, list) else [None]
    if not all(found):
        raise StoreError(422, "Each of channel.header is one line, `Name: value`.")
    return [(header[1], header[2]) for header in found if header]
