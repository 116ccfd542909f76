"""Put the sandbox on a loopback port."""

import asyncio
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

import httpx

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.limits import MAX_BYTES
from fhir_proposals.fhir.memory import StoreError
from fhir_proposals.store.sandbox.media import TOO_LARGE, reply
from fhir_proposals.store.sandbox.routes import BASE_PATH

if TYPE_CHECKING:
    import uvicorn
    from starlette.requests import Request
    from starlette.types import Receive, Scope, Send

HOST = "127.0.0.1"
BODY_TIMEOUT = 60.0
# The work is Python's, which runs one thread at a time. A few keep one long request from holding up
# the rest; more only take memory.
_THREADS = 4


class Responder(Protocol):
    """A `Sandbox`, or anything else that answers requests."""

    def respond(self, request: httpx.Request) -> httpx.Response:
        """Answer one request."""


def serve(sandbox: Responder, port: int, ready: Callable[[str], None]) -> None:
    """Answer until interrupted. `ready` is given the base URL once the port is open."""
    server = _server(sandbox)
    with listen(port) as listener:
        ready(_base_url(listener))
        server.run([listener])


@contextmanager
def running(sandbox: Responder, port: int = 0) -> Iterator[str]:
    """Answer in a thread until the block ends, and give the base URL. Port 0 is any free one."""
    server = _server(sandbox)
    with listen(port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield _base_url(listener)
        finally:
            server.should_exit = True
            thread.join()


def listen(port: int, address: str = HOST) -> socket.socket:
    """An open port, or an error that says why not."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise CannotRun(f"Cannot listen on port {port}: {cause}. Choose another.") from None
    # Headers and body go out separately, and the second would wait 40 ms for the first's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _base_url(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}{BASE_PATH}"


def _server(sandbox: Responder) -> "uvicorn.Server":
    import anyio
    import uvicorn
    from starlette.requests import ClientDisconnect, Request
    from starlette.responses import Response

    threads = anyio.CapacityLimiter(_THREADS)

    async def application(scope: "Scope", receive: "Receive", send: "Send") -> None:
        try:
            request = await _received(Request(scope, receive))
            answer = await anyio.to_thread.run_sync(sandbox.respond, request, limiter=threads)
        except StoreError as error:
            answer = reply(error.status, error.outcome())
        except ClientDisconnect:
            return
        await Response(answer.content, answer.status_code, answer.headers)(scope, receive, send)

    return uvicorn.Server(
        uvicorn.Config(
            application,
            lifespan="off",
            ws="none",
            access_log=False,  # A search's URL holds patient data.
            log_config=None,
            proxy_headers=False,
            server_header=False,
            # Longer than clients keep an idle connection, so that no write meets a closing one.
            timeout_keep_alive=120,
            timeout_graceful_shutdown=2,
        )
    )


async def _received(request: "Request") -> httpx.Request:
    if int(request.headers.get("content-length", 0)) > MAX_BYTES:
        raise StoreError(413, TOO_LARGE)
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_TIMEOUT):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise StoreError(413, TOO_LARGE)
    except TimeoutError:
        raise StoreError(408, f"The body did not arrive within {BODY_TIMEOUT:g} s.") from None
    path, query = request.scope["raw_path"], request.scope["query_string"]
    target = (path + b"?" + query if query else path).decode("latin-1")
    try:
        url = httpx.URL(f"http://{request.headers.get('host', HOST)}{target}")
    except (httpx.InvalidURL, ValueError):
        raise StoreError(400, "The URL is malformed or too long.") from None
    return httpx.Request(request.method, url, headers=request.headers.raw, content=bytes(body))
