"""Put the host on a port."""

import gc
import socket

import uvicorn
from starlette.types import ASGIApp


def url_of(listener: socket.socket) -> str:
    """The URL of an open port."""
    address, port = listener.getsockname()[:2]
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Answer until interrupted."""
    config = uvicorn.Config(
        app,
        ws="none",
        access_log=False,  # A URL can hold a patient's name, or a sign-in's code.
        log_config=None,
        server_header=False,
        # Longer than clients keep an idle connection, so that no decision meets a closing one.
        timeout_keep_alive=120,
        timeout_graceful_shutdown=30,
    )
    # httpx leaves cycles behind, and the thresholds of a short command would let them pile up.
    # Full collections are cheap once everything that was loaded at the start is left out of them.
    gc.freeze()
    gc.set_threshold(50_000, 1, 1)
    uvicorn.Server(config).run([listener])
