"""Rest-hook Subscriptions that wake a watcher. They carry no payload."""

import hmac
import secrets
import threading
from collections.abc import Set
from contextlib import suppress
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import urlsplit

from fhir_proposals.review.host import TRANSIENT, Host
from fhir_proposals.review.records.elements import instant
from fhir_proposals.store.errors import ServerError

LIFETIME = timedelta(days=1)
"""A Subscription ends by itself after this, in case its watcher was killed."""

_HEADER = "X-Watch-Key"


class RestHook:
    """A listener on loopback, and one Subscription for each resource type that matters."""

    def __init__(self, host: Host, *, enabled: bool, endpoint: str | None, port: int):
        self._host = host
        self._key = secrets.token_urlsafe()
        self._woken = threading.Event()
        self._made: dict[str, tuple[str, datetime]] = {}
        self._asked: set[str] = set()
        self._server: ThreadingHTTPServer | None = None
        nearby = urlsplit(host.client.base_url).hostname in ("127.0.0.1", "localhost")
        if enabled and (endpoint or nearby):
            self._server = ThreadingHTTPServer(("127.0.0.1", port), self._handler())
            self._endpoint = endpoint or f"http://127.0.0.1:{self._server.server_port}/"

    def __enter__(self) -> Self:
        if self._server:
            threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for resource_type in list(self._made):
            self._cancel(resource_type)
        if self._server:
            self._server.shutdown()
            self._server.server_close()

    def woken(self) -> bool:
        """Whether a notification has come since the last call."""
        woken = self._woken.is_set()
        if woken:
            self._woken.clear()
        return woken

    def asked_for(self, types: Set[str]) -> bool:
        """Whether `cover` has been called for all these types."""
        return types <= self._asked

    def cover(self, types: Set[str]) -> bool:
        """Subscribe to these types. True if the server says that every Subscription is active.

        A server with Subscriptions turned off may still store one, which then stays `requested`.
        """
        for resource_type, (_, made) in list(self._made.items()):
            if self._host.clock() - made > LIFETIME / 2:
                self._cancel(resource_type)
        for resource_type in sorted(types - self._asked):
            if self._server:
                self._subscribe(resource_type)
            self._asked.add(resource_type)
        if not types <= self._made.keys():
            return False
        found = self._host.client.read_many([self._made[name][0] for name in types])
        return all(item and item.get("status") == "active" for item in found.values())

    def _subscribe(self, resource_type: str) -> None:
        now = self._host.clock()
        subscription = {
            "resourceType": "Subscription",
            "status": "requested",
            "end": instant(now + LIFETIME),
            "reason": "Re-evaluate pending change proposals.",
            "criteria": f"{resource_type}?",
            "channel": {
                "type": "rest-hook",
                "endpoint": self._endpoint,
                "header": [f"{_HEADER}: {self._key}"],
            },
        }
        try:
            self._made[resource_type] = self._host.client.create(subscription).reference, now
        except TRANSIENT:
            raise
        except ServerError:
            pass  # This server, or this token, has no Subscriptions. The watcher polls.

    def _cancel(self, resource_type: str) -> None:
        self._asked.discard(resource_type)
        with suppress(ServerError):
            self._host.client.delete(self._made.pop(resource_type)[0])

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        key, woken = self._key.encode(), self._woken

        class Handler(BaseHTTPRequestHandler):
            timeout = 5

            def do_POST(self) -> None:
                known = hmac.compare_digest(self.headers.get(_HEADER, "").encode(), key)
                if known:
                    woken.set()
                self.send_response(204 if known else 403)
                self.end_headers()

            def log_message(self, format: str, *args: object) -> None:
                pass

        return Handler
