"""Ask the Store's authorization server whose a token is."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from http.cookiejar import DefaultCookiePolicy
from typing import Any, NamedTuple

import httpx
from joserfc import jws
from joserfc.errors import JoseError

from fhir_proposals.fhir.lookup import at, text
from fhir_proposals.host.refusals import EXPIRED, Refusal
from fhir_proposals.review import Host, NotAPerson, Reviewer, reviewer_for
from fhir_proposals.store.credentials import Credential, auth_for
from fhir_proposals.store.errors import BadResponse, Unavailable
from fhir_proposals.store.smart import http_options


class Caller(NamedTuple):
    """What the authorization server says of a token."""

    user: str
    """Its `fhirUser`. A backend service has none."""
    patient: str = ""
    """The id of the patient in context."""
    expires: float | None = None

    def reviewer(self, host: Host) -> Reviewer:
        """The caller with their qualifications, which `host` reads under their own token."""
        try:
            return reviewer_for(host, self.user)
        except NotAPerson:
            stranger = f"{self.user}, who is no person on {host.chart.base_url}"
            named = stranger if self.user else "no fhirUser"
            raise NotAPerson(f"Only a person decides, and this token names {named}.") from None


class AuthorizationServer:
    """The server that issues the Store's tokens. Nothing is asked of it until a call needs that.

    It is found through the Store's SMART configuration, or else through `issuer`'s OpenID one.
    `credential` is the host's own for introspection, which otherwise uses the caller's token.
    """

    def __init__(self, store: str, issuer: str | None, credential: Credential) -> None:
        self.store = store
        self._discovery = (
            f"{issuer.rstrip('/')}/.well-known/openid-configuration"
            if issuer
            else f"{store}/.well-known/smart-configuration"
        )
        self._auth = auth_for(credential)
        self._http = httpx.Client(
            headers={"Accept": "application/json"}, **http_options(self._discovery)
        )
        # It is shared by all callers, so it must not carry one's cookies to the next.
        self._http.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))

    @cached_property
    def configuration(self) -> Mapping[str, Any]:
        """The discovery document."""
        return self.fetch(self._discovery)

    def endpoint(self, name: str) -> str:
        """A URL in the discovery document, to which it is safe to send a secret."""
        if not (url := text(self.configuration, name)):
            raise BadResponse(f"{self._discovery} names no {name}.")
        http_options(url)
        return url

    def fetch(self, url: str) -> dict[str, Any]:
        """One of the server's public documents."""
        return _document(url, self._send("GET", url, None))

    def introspect(self, token: str) -> Caller:
        """Whose an active token is. It is asked each time, so a revocation counts at once."""
        url = self.endpoint("introspection_endpoint")
        response = self._send("POST", url, self._auth or auth_for(token), {"token": token})
        # A server that takes the caller's token as the credential refuses a dead one outright.
        is_dead = response.status_code == 401 and self._auth is None
        answer = {} if is_dead else _document(url, response)
        expires = _expiry(answer) or _expiry(_unverified_claims(token))
        if expires is not None and expires <= time.time():
            raise Refusal("token-expired", EXPIRED)
        if answer.get("active") is not True:
            raise Refusal(
                "unauthenticated", "The token is not active: it is unknown, expired or revoked."
            )
        return Caller(text(answer, "fhirUser"), text(answer, "patient"), expires)

    def _send(
        self, method: str, url: str, auth: httpx.Auth | None, form: Mapping[str, str] | None = None
    ) -> httpx.Response:
        try:
            return self._http.request(method, url, auth=auth, data=form)
        except httpx.HTTPError:
            # The exception holds the request, and so the token.
            raise Unavailable(f"{url} is not answering.") from None


def _document(url: str, response: httpx.Response) -> dict[str, Any]:
    with suppress(ValueError):
        if response.is_success and isinstance(found := response.json(), dict):
            return found
    raise BadResponse(
        f"{url} answered {response.status_code}, and not as an authorization server does, so "
        "this host cannot tell who is calling. Its operator has to check its settings."
    )


def _expiry(claims: object) -> float | None:
    expires = at(claims, "exp")
    return expires if isinstance(expires, int | float) else None


def _unverified_claims(token: str) -> object:
    """What a JWT says of itself. That can only get it refused, and words the refusal."""
    try:
        return json.loads(jws.extract_compact(token.encode()).payload)
    except (JoseError, ValueError, RecursionError):
        return None
