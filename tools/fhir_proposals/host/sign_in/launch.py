"""SMART App Launch, standalone or from an EHR, with PKCE."""

import secrets
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.httpx_client import OAuth2Client
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from fhir_proposals.fhir.errors import CannotRun, Error
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.text import visible
from fhir_proposals.host.authorization import AuthorizationServer, Caller
from fhir_proposals.host.sign_in.session import Tokens
from fhir_proposals.store.errors import Unauthorized
from fhir_proposals.store.smart import asking_for_tokens, http_options

SCOPE = "openid fhirUser online_access user/*.cruds"

_SHORTEST_SECRET = 32
_SIGNATURES = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_CLOCK_SKEW = 60
_SHARED_RENEWAL = 30
"""For so many seconds, a request that still has the old cookie is given the same new tokens."""


@dataclass(frozen=True)
class SignIn:
    """How the pages sign a reviewer in, as a client registered with the authorization server.

    `url` is where browsers reach the pages. Register `url/callback` as the redirect URI, and
    `url/launch` as the launch URL. `session_secret` encrypts sessions, so every process needs the
    same one. Without `client_secret` the client is a public one.
    """

    client_id: str
    url: str
    session_secret: str = field(repr=False)
    client_secret: str | None = field(default=None, repr=False)
    scope: str = SCOPE

    def __post_init__(self) -> None:
        http_options(self.url)
        if len(self.session_secret) < _SHORTEST_SECRET:
            raise CannotRun(
                f"The session secret needs at least {_SHORTEST_SECRET} random characters, such as "
                "`openssl rand -hex 32` gives."
            )


class PendingLaunch(NamedTuple):
    """What the browser keeps while it is at the authorization server."""

    state: str
    verifier: str
    nonce: str


class AppLaunch:
    """The OAuth client of the pages."""

    def __init__(self, settings: SignIn, server: AuthorizationServer) -> None:
        self._settings, self._server = settings, server
        self._lock = threading.Lock()
        self._renewed: dict[str, tuple[float, Tokens]] = {}

    def begin(self, issuer: str | None, launch: str | None) -> tuple[str, PendingLaunch]:
        """Where to send the browser. An EHR gives `issuer`, its FHIR base, and `launch`."""
        if issuer is not None and issuer.rstrip("/") != self._server.store:
            raise CannotRun("This review service is not set up for the system that opened it.")
        pending = PendingLaunch(*(secrets.token_urlsafe(48) for _ in PendingLaunch._fields))
        scopes = self._settings.scope.split()
        if launch:
            scopes = [*(each for each in scopes if not each.startswith("launch")), "launch"]
        with self._client("authorization_endpoint") as (client, endpoint):
            url, _ = client.create_authorization_url(
                endpoint,
                pending.state,
                pending.verifier,
                nonce=pending.nonce,
                scope=" ".join(scopes),
                aud=self._server.store,
                launch=launch or None,
            )
        return url, pending

    def finish(self, pending: PendingLaunch, answer: Mapping[str, str]) -> tuple[Tokens, Caller]:
        """Trade the code in the server's answer for tokens, and say whose they are."""
        if not answer.get("code"):
            said = visible(answer.get("error_description") or answer.get("error", "no code"))
            raise Unauthorized(f"The sign-in was not completed: {said[:200]}", 401)
        with self._client("token_endpoint") as (client, endpoint):
            granted = client.fetch_token(
                endpoint,
                grant_type="authorization_code",
                code=answer["code"],
                code_verifier=pending.verifier,
            )
            tokens = _tokens(granted)
        user = text(self._identity(granted, pending.nonce), "fhirUser")
        user = user or self._server.introspect(tokens.access).user
        return tokens, Caller(user, text(granted, "patient"), tokens.expires)

    def renew(self, old: Tokens) -> Tokens:
        """New tokens. Two tabs share them: a server may take a second use of one for a theft."""
        with self._lock:
            now = time.monotonic()
            self._renewed = {key: kept for key, kept in self._renewed.items() if kept[0] > now}
            if old.access not in self._renewed:
                with self._client("token_endpoint") as (client, endpoint):
                    granted = client.refresh_token(endpoint, refresh_token=old.refresh, scope="")
                    self._renewed[old.access] = (now + _SHARED_RENEWAL, _tokens(granted))
            return self._renewed[old.access][1]

    def revoke(self, tokens: Tokens) -> None:
        """End the tokens at the server, if it lets us, so that a copy of the cookie is useless."""
        with suppress(Error), self._client("revocation_endpoint") as (client, endpoint):
            for token in filter(None, (tokens.refresh, tokens.access)):
                client.revoke_token(endpoint, token)

    def _identity(self, granted: Mapping[str, Any], nonce: str) -> Mapping[str, Any]:
        if "id_token" not in granted:
            return {}
        keys: Any = self._server.fetch(self._server.endpoint("jwks_uri"))
        issuer: Any = {"essential": True, "value": self._server.endpoint("issuer")}
        expected = {"client_id": self._settings.client_id, "nonce": nonce}
        try:
            signed = jwt.decode(granted["id_token"], KeySet.import_key_set(keys), _SIGNATURES)
            claims = CodeIDToken(signed.claims, signed.header, {"iss": issuer}, expected)
            claims.validate(leeway=_CLOCK_SKEW)
        except (AuthlibBaseError, JoseError, KeyError, TypeError, ValueError) as error:
            raise Unauthorized(f"The proof of who you are is not valid: {error}", 401) from None
        return signed.claims

    @contextmanager
    def _client(self, name: str) -> Iterator[tuple[OAuth2Client, str]]:
        settings, endpoint = self._settings, self._server.endpoint(name)
        with (
            asking_for_tokens(endpoint),
            OAuth2Client(
                settings.client_id,
                settings.client_secret,
                redirect_uri=f"{settings.url.rstrip('/')}/callback",
                code_challenge_method="S256",
                **http_options(endpoint),
            ) as client,
        ):
            yield client, endpoint


def _tokens(granted: Mapping[str, Any]) -> Tokens:
    expires = time.time() + float(granted["expires_in"]) if granted.get("expires_in") else None
    return Tokens(granted["access_token"], expires, granted.get("refresh_token") or "")
