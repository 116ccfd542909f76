"""Put the host on a port."""

import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from fhir_proposals.store.sandbox.server import listen


def serve(app: ASGIApp, address: str, port: int, ready: Callable[[str], None]) -> None:
    """Answer until interrupted. `ready` is given the URL of the pages once the port is open."""
    config = uvicorn.Config(
        app,
        ws="none",
        access_log=False,  # A URL can hold a patient's id, or a sign-in's code.
        log_config=None,
        server_header=False,
        # Longer than clients keep an idle connection, so that no decision meets a closing one.
        timeout_keep_alive=120,
        timeout_graceful_shutdown=30,
    )
    with listen(port, address) as listener:
        shown = f"[{address}]" if listener.family == socket.AF_INET6 else address
        ready(f"http://{shown}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])
