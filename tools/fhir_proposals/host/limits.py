"""How much one caller may send, and how often."""

import asyncio
import math
import time
from collections import OrderedDict
from collections.abc import Callable
from hashlib import sha256

from starlette.requests import ClientDisconnect, Request

from fhir_proposals.host.refusals import Refusal

MAX_BODY = 10 * 2**20
BODY_TIMEOUT = 30.0
REQUESTS_PER_MINUTE = 1200

_CALLERS = 10_000


class RateLimit:
    """A token bucket for each recent caller. Use it only from the event loop."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        if per_minute < 1:
            raise ValueError("The rate is at least one request a minute.")
        self._per_minute, self._clock = per_minute, clock
        self._buckets: OrderedDict[bytes, tuple[float, float]] = OrderedDict()

    def count(self, caller: str) -> None:
        """Refuse a caller who has used up their requests."""
        key, now, refill = sha256(caller.encode()).digest(), self._clock(), self._per_minute / 60
        left, then = self._buckets.pop(key, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * refill)
        self._buckets[key] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _CALLERS:
            self._buckets.popitem(last=False)
        if left < 1:
            message = f"That is more than {self._per_minute:,} requests a minute. Wait a moment."
            raise Refusal("throttled", message, wait=math.ceil((1 - left) / refill))


async def read_body(request: Request) -> bytes:
    """A request's body. One that is too large is refused without being read to its end."""
    too_large = Refusal("too-large", f"The request is past the limit of {MAX_BODY // 2**20} MB.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BODY:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_TIMEOUT):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        message = f"The request did not arrive whole within {BODY_TIMEOUT:g} s."
        raise Refusal("bad-request", message) from None
    return bytes(body)
