"""Put the operations and the pages together."""

import re
from collections.abc import Iterable

from starlette.applications import Starlette
from starlette.routing import Mount

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.host.authorization import AuthorizationServer
from fhir_proposals.host.limits import REQUESTS_PER_MINUTE, RateLimit
from fhir_proposals.host.operations.routes import operations_app
from fhir_proposals.review import Host
from fhir_proposals.store.credentials import Credential

_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?")


def review_app(
    host: Host,
    *,
    origins: Iterable[str] = (),
    issuer: str | None = None,
    introspection: Credential = None,
    requests_per_minute: int = REQUESTS_PER_MINUTE,
) -> Starlette:
    """An ASGI application with the guide's operations below `/fhir`.

    `host` gives the Store and the rules. Its own token is never used: each call runs under its
    caller's. `origins` are the web applications that may call the operations. `issuer` is the
    OpenID provider, if the Store has no SMART configuration. `introspection` is the host's own
    credential for asking whose a token is.
    """
    authorization = AuthorizationServer(host.client.base_url, issuer, introspection)
    rate = RateLimit(requests_per_minute)
    operations = operations_app(host, authorization, rate, _checked(origins))
    return Starlette(routes=[Mount("/fhir", operations)])


def _checked(origins: Iterable[str]) -> list[str]:
    listed = [origins] if isinstance(origins, str) else origins
    tidy = [origin.strip().lower().removesuffix("/") for origin in listed]
    if wrong := [origin for origin in tidy if not _ORIGIN.fullmatch(origin)]:
        raise CannotRun(f'"{wrong[0]}" is not an origin such as https://app.example.org.')
    return tidy
