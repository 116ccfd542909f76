"""Real FHIR servers on loopback: started here, or named by an environment variable."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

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
    """The base URL of Medplum's router, which never rolls a transaction back."""
    return _attached_or_started(MEDPLUM_VARIABLE, medplum_command)
