"""Start a host, or wait for one, until it answers and uses the suite's Store."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import httpx

from fhir_proposals.conformance.host.calls import Call
from fhir_proposals.conformance.host.scene import HostUnderTest, Scene
from fhir_proposals.conformance.process import ShellCommand
from fhir_proposals.conformance.running import NoAnswer
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.lookup import extension_values

Starter = Callable[..., AbstractContextManager[str]]
"""Takes the base URL of a Store and, for Separate records, that of a chart server. Its block has a
new host on those, and gives the host's URL."""

_PAUSE = 0.05


def client_for(url: str, timeout: float) -> httpx.Client:
    """A client of a host. It ignores proxies, which could not lead the host back to the Store."""
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.query:
        raise CannotRun(f"{url!r} is not a base URL such as http://127.0.0.1:8000/fhir.")
    # A host may close its connection after an error, and the next call must not fail for that.
    fresh = httpx.Limits(max_keepalive_connections=0)
    return httpx.Client(base_url=parsed, timeout=timeout, trust_env=False, limits=fresh)


def _metadata(http: httpx.Client) -> Call:
    """Its status is 0 if nothing answers."""
    call = Call("metadata", None, token="")
    with suppress(NoAnswer):
        call.send(http)
    return call


def host_command(shell_command: str, url: str, wait: float = 60.0) -> Starter:
    """Start a host that will answer at `url`.

    The command finds the Store in FHIR_BASE_URL, and any chart server in FHIR_CHART_URL.
    """

    @contextmanager
    def start(store_url: str, chart_url: str = "") -> Iterator[str]:
        servers = {"FHIR_BASE_URL": store_url, "FHIR_CHART_URL": chart_url}
        with client_for(url, wait) as http:
            if _metadata(http).status:
                raise CannotRun(f"Something already answers at {url}. Stop it, or give no command.")
            with ShellCommand(shell_command, {**os.environ, **servers}) as process:
                deadline = time.monotonic() + wait
                while not _metadata(http).status:
                    if process.status:
                        raise CannotRun(f"The host's command ended with status {process.status}.")
                    if time.monotonic() > deadline:
                        raise CannotRun(f"After {wait:g} s, nothing answers at {url}.")
                    time.sleep(_PAUSE)
                yield url

    return start


def await_host(
    session: HostUnderTest, wait: float, notify: Callable[[str], None]
) -> frozenset[str]:
    """The levels that a host declares, once it is ready. Raises `CannotRun` if it never is."""
    url, deadline = str(session.http.base_url).rstrip("/"), time.monotonic() + wait

    def until(ready: Callable[[], object], awaited: str, pause: float) -> None:
        told = False
        while not ready():
            if time.monotonic() > deadline:
                raise CannotRun(f"Gave up after {wait:g} s of waiting for {awaited}.")
            if not told:
                notify(f"Waiting for {awaited}.")
            told = True
            time.sleep(pause)

    def uses_the_store() -> bool:
        scene = Scene(session)
        with suppress(NoAnswer):
            scene.try_plan(scene.proposal())
        session.calls.clear()
        return session.store.was_asked

    store = f"the Store at {session.store_url}"
    until(
        lambda: _metadata(session.http).status == 200,
        f"{url}/metadata, from a host on {store}",
        _PAUSE,
    )
    until(uses_the_store, f"the host at {url} to use {store}", 10 * _PAUSE)
    declared = session.store.guide.url("conformance-level")
    return frozenset(map(str, extension_values(_metadata(session.http).answer, declared)))
