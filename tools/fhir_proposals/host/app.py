"""Put the operations and the pages together."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote_plus

import httpx
from starlette.applications import Starlette
from starlette.routing import Mount

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.host.authorization import AuthorizationServer
from fhir_proposals.host.limits import REQUESTS_PER_MINUTE, RateLimit
from fhir_proposals.host.operations.routes import operations_app
from fhir_proposals.host.pages.entrance import Entrance
from fhir_proposals.host.pages.routes import page_routes
from fhir_proposals.host.sign_in.launch import SignIn
from fhir_proposals.review import Host
from fhir_proposals.store.credentials import Credential

_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?")


def review_app(
    host: Host,
    *,
    sign_in: SignIn | None = None,
    origins: Iterable[str] = (),
    frame_origins: Iterable[str] = (),
    issuer: str | None = None,
    introspection: Credential = None,
    requests_per_minute: int = REQUESTS_PER_MINUTE,
    stand_ins: Mapping[str, str] | None = None,
) -> Starlette:
    """An ASGI application with pages for reviewers, and the guide's operations below `/fhir`.

    `host` gives the Store and the rules. Its own token is never used: each call runs under its
    caller's. `origins` are the web applications that may call the operations, and `frame_origins`
    those that may show the pages in a frame. `issuer` is the OpenID provider, if the Store has no
    SMART configuration. `introspection` is the host's own credential for asking whose a token is.

    Without `sign_in` the pages open only on loopback. They then ask for a token, or offer
    `stand_ins`, which are the tokens of synthetic reviewers by name.
    """
    host.as_caller(None)  # Refuses a Store that tokens would reach unencrypted.
    if introspection is None and sign_in and sign_in.client_secret:
        introspection = httpx.BasicAuth(
            *map(quote_plus, (sign_in.client_id, sign_in.client_secret))
        )
    authorization = AuthorizationServer(host.chart.base_url, issuer, introspection)
    rate, framing = RateLimit(requests_per_minute), _checked(frame_origins)
    operations = operations_app(host, authorization, rate, _checked(origins))
    entrance = Entrance(host, authorization, sign_in, stand_ins or {}, embedded=bool(framing))
    pages = page_routes(host, entrance, rate, framing)
    return Starlette(routes=[Mount("/fhir", operations), *pages])


def _checked(origins: Iterable[str]) -> list[str]:
    listed = [origins] if isinstance(origins, str) else origins
    tidy = [origin.strip().lower().removesuffix("/") for origin in listed]
    if wrong := [origin for origin in tidy if not _ORIGIN.fullmatch(origin)]:
        raise CannotRun(f'"{wrong[0]}" is not an origin such as https://app.example.org.')
    return tidy
