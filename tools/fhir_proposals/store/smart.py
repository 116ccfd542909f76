"""Get tokens from a SMART authorization server, and renew them before they expire."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.httpx_client import OAuth2Client
from authlib.oauth2.rfc7523 import PrivateKeyJWT
from joserfc import jwk
from joserfc.errors import JoseError

from fhir_proposals.fhir.documents import Source, display_name, read_bytes
from fhir_proposals.fhir.errors import CannotRun, ParseError
from fhir_proposals.fhir.jsonio import decode, loads
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.text import visible
from fhir_proposals.store.connection import is_loopback, parse_base
from fhir_proposals.store.credentials import BearerAuth
from fhir_proposals.store.errors import BadResponse, Unauthorized, Unavailable

EVERYTHING = "system/*.cruds"

_TIMEOUT = 30.0
_ASSERTION_LIFETIME = 240
"""SMART allows five minutes. The rest is for a clock that runs ahead."""

_ALGORITHMS = {"": "RS384", "P-256": "ES256", "P-384": "ES384", "P-521": "ES512"}


def _discover(base_url: str) -> str:
    """The token endpoint in a FHIR server's `.well-known/smart-configuration`."""
    url = f"{parse_base(base_url)}/.well-known/smart-configuration"
    try:
        response = httpx2.get(url, headers={"Accept": "application/json"}, **http_options(url))
        found = response.json() if response.is_success else None
    except httpx2.HTTPError:
        raise Unavailable(f"Cannot read {url}.") from None
    except ValueError:
        found = None
    if not (endpoint := text(found, "token_endpoint")):
        raise BadResponse(f"{url} names no token_endpoint, so its URL has to be configured.")
    return endpoint


def http_options(url: str) -> dict[str, Any]:
    """Settings for a call to an authorization server. Raises `CannotRun` for plain HTTP."""
    parsed = parse_base(url.partition("?")[0])
    local = is_loopback(parsed.host)
    if parsed.scheme != "https" and not local:
        raise CannotRun(f"Credentials would travel to {parsed.host} unencrypted. Use https://.")
    return {"timeout": _TIMEOUT, "trust_env": not local}


@contextmanager
def asking_for_tokens(url: str) -> Iterator[None]:
    """Raise what goes wrong at an authorization server's endpoint as a `ServerError`."""
    try:
        yield
    except AuthlibBaseError as error:
        said = visible(f"{error.error}. {error.description or ''}".strip())[:300]
        raise Unauthorized(f"{url} gave no token: {said}", 401) from None
    except httpx2.HTTPError:
        raise Unavailable(f"Cannot get a token: {url} is not answering.") from None
    except (KeyError, TypeError, ValueError):
        raise BadResponse(f"{url} did not answer with a token.") from None


class _Renewing(BearerAuth):
    """Keeps one token for all threads, and gets another when it is old or has been refused."""

    def __init__(self, base_url: str, token_url: str | None, clock: Callable[[], float]) -> None:
        super().__init__(self._current)
        self._base_url, self._token_url, self._clock = base_url, token_url, clock
        self._lock = threading.Lock()
        self._access, self._renew_at = "", 0.0

    def refused(self, token: str) -> None:
        with self._lock:
            if token == self._access:
                self._access = ""

    def _request(self, token_url: str) -> Mapping[str, Any]:
        raise NotImplementedError

    def _current(self) -> str:
        with self._lock:
            if not self._access or self._clock() >= self._renew_at:
                self._renew()
            return self._access

    def _renew(self) -> None:
        url = self._token_url = self._token_url or _discover(self._base_url)
        asked_at = self._clock()
        with asking_for_tokens(url):
            granted = self._request(url)
            access, lifetime = granted["access_token"], float(granted.get("expires_in") or "inf")
        self._access, self._renew_at = access, asked_at + lifetime - min(60.0, lifetime / 4)


class BackendServices(_Renewing):
    """SMART Backend Services: a client that signs in as itself, with its private key.

    `key` is a file in PEM, or a JSON Web Key or key set. `key_id` is its `kid` as registered, by
    default the key's own or else its thumbprint. The token endpoint is discovered from `base_url`.
    """

    def __init__(
        self,
        base_url: str,
        client_id: str,
        key: Source,
        *,
        key_id: str | None = None,
        scope: str = EVERYTHING,
        token_url: str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        super().__init__(base_url, token_url, clock)
        self._client_id, self._key, self._scope = client_id, _private_key(key), scope
        self._method = PrivateKeyJWT(
            alg=self._key.alg or _ALGORITHMS.get(str(self._key.get("crv", ""))),
            headers={"typ": "JWT", "kid": key_id or self._key.kid or self._key.thumbprint()},
            expires_in=_ASSERTION_LIFETIME,
        )

    def _request(self, token_url: str) -> Mapping[str, Any]:
        with OAuth2Client(
            self._client_id, self._key, self._method, scope=self._scope, **http_options(token_url)
        ) as client:
            return client.fetch_token(token_url, grant_type="client_credentials")


class RefreshToken(_Renewing):
    """A person's sign-in, kept alive by its refresh token.

    Many servers replace a refresh token each time it is used. `save` is given the new one. Where
    processes share the token, `lock()` is held from reading it until the new one is saved.
    """

    def __init__(
        self,
        base_url: str,
        client_id: str,
        refresh_token: str | Callable[[], str],
        *,
        client_secret: str | None = None,
        save: Callable[[str], object] | None = None,
        lock: Callable[[], AbstractContextManager[object]] = nullcontext,
        token_url: str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        super().__init__(base_url, token_url, clock)
        self._client_id, self._secret = client_id, client_secret
        self._refresh_token, self._save, self._shared_lock = refresh_token, save, lock

    def _request(self, token_url: str) -> Mapping[str, Any]:
        with self._shared_lock():
            return self._refresh(token_url)

    def _refresh(self, token_url: str) -> Mapping[str, Any]:
        source = self._refresh_token
        used = source if isinstance(source, str) else source()
        with OAuth2Client(self._client_id, self._secret, **http_options(token_url)) as client:
            granted = client.refresh_token(token_url, refresh_token=used)
        if (fresh := granted.get("refresh_token", used)) != used:
            self._refresh_token = fresh if isinstance(source, str) else source
            if self._save:
                self._save(fresh)
        return granted


def _private_key(path: Source) -> jwk.Key:
    try:
        content = decode(read_bytes(path)).strip()
        if content.startswith("{"):
            written = loads(content)
            keys = [jwk.import_key(each) for each in written.get("keys", [written])]
        else:
            keys = [_from_pem(content)]
        return next(key for key in keys if key.is_private and key.key_type in ("RSA", "EC"))
    except (JoseError, KeyError, ParseError, StopIteration, TypeError, ValueError):
        raise CannotRun(
            f"{display_name(path)} holds no RSA or EC private key, in PEM without a password or "
            "as a JSON Web Key."
        ) from None


def _from_pem(pem: str) -> jwk.Key:
    try:
        return jwk.RSAKey.import_key(pem)
    except JoseError:
        return jwk.ECKey.import_key(pem)
