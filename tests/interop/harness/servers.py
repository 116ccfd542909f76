"""Real FHIR servers on loopback: started here, or named by an environment variable."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import httpx

from tests.interop.harness import installed
from tests.interop.harness.process import running

HAPI_VARIABLE = "FHIR_PROPOSALS_HAPI"
MEDPLUM_VARIABLE = "FHIR_PROPOSALS_MEDPLUM"


@contextmanager
def started(command: list[str]) -> Iterator[str]:
    """Run a server, and give the address that it prints once it is ready."""
    with running(command) as server:
        yield server.read()


@contextmanager
def _attached_or_started(variable: str, command: Callable[[], list[str]]) -> Iterator[str]:
    if url := os.environ.get(variable):
        yield url.rstrip("/")
    else:
        with started(command()) as url:
            yield url


def hapi_command() -> list[str]:
    """The command that starts HAPI JPA."""
    return installed.java("hapi", "HapiServer")


def medplum_command() -> list[str]:
    """The command that starts Medplum's router."""
    return installed.node("medplum-server.js")


def hapi_server() -> AbstractContextManager[str]:
    """The base URL of a HAPI JPA server."""
    return _attached_or_started(HAPI_VARIABLE, hapi_command)


def medplum_server() -> AbstractContextManager[str]:
    """The base URL of Medplum's router with transactions off, when it never rolls one back."""
    return _attached_or_started(MEDPLUM_VARIABLE, medplum_command)


def atomic_medplum_server() -> AbstractContextManager[str]:
    """The base URL of Medplum's router with transactions on."""
    return started([*medplum_command(), "--transactions"])


@contextmanager
def helios_server() -> Iterator[str]:
    """The base URL of Helios on SQLite, which `tests/interop/install helios` builds."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    parameters = (
        installed.node_modules() / "@medplum/definitions/dist/fhir/r4/search-parameters.json"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "search-parameters-r4.json").symlink_to(parameters)
        settings = {
            "HFS_SERVER_HOST": "127.0.0.1",
            "HFS_SERVER_PORT": str(port),
            "HFS_BASE_URL": url,
            "HFS_DATA_DIR": folder,
            "HFS_DATABASE_URL": f"{folder}/helios.db",
            "HFS_NL_SEARCH_ENABLED": "false",
            "HFS_UI_ENABLED": "false",
            "RUST_MIN_STACK": str(2**26),  # A debug build needs it.
        }
        with subprocess.Popen(
            [installed.helios()], env=settings, cwd=folder, stdout=subprocess.DEVNULL
        ) as server:
            try:
                _wait_for(server, f"{url}/metadata")
                yield url
            finally:
                server.kill()


def _wait_for(server: subprocess.Popen[bytes], url: str) -> None:
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            httpx.get(url, trust_env=False, timeout=60)
            return
        time.sleep(0.2)
    raise installed.ToolError(f"Nothing answers at {url}.")
