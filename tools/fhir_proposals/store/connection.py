"""Send requests to one origin and no other, within limits of time and size."""

import ipaddress
import ssl
import time
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Self

import httpx

from fhir_proposals.fhir.errors import CannotRun, ParseError
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.fhir.limits import MAX_BYTES
from fhir_proposals.store.credentials import Credential, auth_for, parse_headers
from fhir_proposals.store.errors import (
    BadResponse,
    ServerError,
    Unavailable,
    UnknownOutcome,
    Unreachable,
)
from fhir_proposals.store.replies import Reply, failure

FHIR_JSON = "application/fhir+json"
MAX_REDIRECTS = 5
MAX_WAIT = 60.0
"""A server that asks for a longer pause gets an error in place of a retry."""

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_SHORTEST_SECRET = 8


def is_loopback(host: str) -> bool:
    """Whether a host name can only mean this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def parse_base(text: str) -> httpx.URL:
    """A server's base URL. No message repeats the text, which may hold a password."""
    try:
        url = httpx.URL(text.strip().rstrip("/"))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise CannotRun("A server's URL looks like https://host/fhir, with http:// or https://.")
    if url.userinfo or url.query or url.fragment:
        raise CannotRun("A server's URL has no password, query or fragment. Pass a bearer token.")
    return url


class Connection:
    """HTTP to one FHIR server. Reads are retried; a write is sent once."""

    def __init__(
        self,
        base_url: str,
        credential: Credential = None,
        *,
        headers: Mapping[str, str] | None = None,
        transport: httpx.BaseTransport | None = None,
        timeout: float = 30.0,
        retries: int = 2,
        sleep: Callable[[float], None] = time.sleep,
        allow_http: bool = False,
    ) -> None:
        self._base = parse_base(base_url)
        self.base_url = str(self._base)
        auth = auth_for(credential)
        added = parse_headers(f"{name}: {value}" for name, value in (headers or {}).items())
        self._secret_headers = ("Authorization", *added)
        self._timeout, self._retries, self._sleep = timeout, retries, sleep
        secure = self._base.scheme == "https"
        local = transport is not None or is_loopback(self._base.host)
        self._private = secure or local or allow_http
        if auth or added:
            self._check_private()
        self._http = httpx.Client(
            auth=auth,
            headers={"Accept": FHIR_JSON, "Cache-Control": "no-cache", **added},
            timeout=timeout,
            transport=transport,
            # A proxy from the environment has no business with this machine's own traffic.
            trust_env=not local,
            # Loading the certificate authorities takes longer than most commands do.
            verify=secure or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )

    def under(self, credential: Credential) -> Self:
        """The same sockets under another credential, and with cookies of its own."""
        self._check_private()
        other = copy(self)
        other._http = copy(self._http)
        other._http.auth, other._http.cookies = auth_for(credential) or httpx.Auth(), {}
        return other

    def close(self) -> None:
        """Close the sockets."""
        self._http.close()

    def send(
        self,
        method: str,
        path: str | httpx.URL,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        *,
        writes: bool = False,
        padded_to: int = 0,
    ) -> Reply:
        """One call, to a path below the base or a URL from `link`. Raises `ServerError`."""
        url = f"{self.base_url}/{path}".removesuffix("/") if isinstance(path, str) else path
        content = None if body is None else dumps(body).encode().ljust(padded_to)
        sent = {**({"Content-Type": FHIR_JSON} if content else {}), **(headers or {})}
        try:
            request = self._http.build_request(method, url, content=content, headers=sent)
        except httpx.InvalidURL as error:
            raise CannotRun(f"This request cannot be sent: {error}") from None
        attempt = 0
        while True:
            try:
                return self._attempt(request, writes)
            except Unavailable as error:
                wait = 0.25 * 4**attempt if error.retry_after is None else error.retry_after
                if writes or attempt >= self._retries or wait > MAX_WAIT:
                    raise
            self._sleep(wait)
            attempt += 1

    def link(self, text: str, what: str, after: httpx.URL | None = None) -> httpx.URL:
        """A URL that the server gave. The token goes with it, so it must be the server's own."""
        try:
            url = (after or httpx.URL(f"{self.base_url}/")).join(text)
        except (httpx.InvalidURL, ValueError):
            raise BadResponse(f"The server sent a {what} that is not a URL.") from None
        if _origin(url) != _origin(self._base) or url.userinfo:
            raise BadResponse(
                f"The server sent a {what} to {_origin(url)}, which was not followed because it "
                f"is not {_origin(self._base)}. Check the base URL, and that you are signed in."
            )
        return url

    def _check_private(self) -> None:
        if not self._private:
            raise CannotRun(
                f"The token would travel to {self._base.host} unencrypted. Use https://, or set "
                "FHIR_ALLOW_HTTP=1 if you trust that network."
            )

    def _attempt(self, request: httpx.Request, writes: bool) -> Reply:
        # A query can hold patient data, and messages end up in logs.
        call = f"{request.method} {request.url.copy_with(query=None)}"
        reply = self._exchange(request, call, writes)
        for _ in range(MAX_REDIRECTS):
            if request.method != "GET" or reply.status // 100 != 3:
                break
            url = self.link(reply.headers.get("location", ""), "redirect", request.url)
            request = httpx.Request(
                "GET", url, headers=request.headers, extensions=request.extensions
            )
            reply = self._exchange(request, call, writes)

        if reply.status >= 400:
            raise failure(reply, call, writes=writes)
        if reply.status >= 300:
            # 303 is how a server points at the result of a write that it has carried out.
            kind = UnknownOutcome if writes and reply.status == 303 else BadResponse
            raise kind(f"{call} was redirected ({reply.status}). Check the base URL.", reply.status)
        if reply.foreign:
            raise (UnknownOutcome if writes else BadResponse)(
                f"{call} gave {reply.foreign}. Check the base URL, and that you are signed in.",
                reply.status,
            )
        return reply

    def _exchange(self, request: httpx.Request, call: str, writes: bool) -> Reply:
        try:
            response = self._http.send(request, stream=True)
            try:
                data = self._download(response)
            finally:
                response.close()
        except httpx.RequestError as error:
            # httpx's exception holds the request, and so the token.
            raise self._no_reply(error, call, writes) from None
        except (Unavailable, BadResponse) as error:
            # No token could be had, so the request was not sent, or only to get a 401.
            raise Unreachable(str(error)) from None
        for name in self._secret_headers if response.status_code >= 400 else ():
            secret = response.request.headers.get(name, "").rpartition(" ")[2]
            if len(secret) >= _SHORTEST_SECRET:
                data = data.replace(secret.encode(), b"<token>")
        return _reply(response, data)

    def _download(self, response: httpx.Response) -> bytes:
        deadline = time.monotonic() + self._timeout
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > MAX_BYTES:
                break
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the answer came too slowly")
        return bytes(data)

    def _no_reply(self, error: httpx.RequestError, call: str, writes: bool) -> ServerError:
        if isinstance(error, _NEVER_SENT):
            return Unreachable(
                f"Cannot connect to {_origin(self._base)}: {str(error) or 'timed out'}."
            )
        if isinstance(error, httpx.TimeoutException):
            cause = f"{call} had no answer within {self._timeout:g} s"
        else:
            cause = f"The connection broke during {call}"
        if writes:
            return UnknownOutcome(f"{cause}, so it may or may not have taken effect.")
        return Unavailable(f"{cause}.")


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _reply(response: httpx.Response, data: bytes) -> Reply:
    resource, foreign = None, ""
    if data.lstrip().startswith(b"<"):
        is_fhir = b"http://hl7.org/fhir" in data[:300]
        foreign = "XML, though JSON was asked for" if is_fhir else "an HTML page, not FHIR"
    elif data.strip():
        try:
            value = loads(data)
        except ParseError as error:
            foreign = f"not FHIR JSON ({error.message.rstrip('.')})"
        else:
            is_resource = isinstance(value, dict) and isinstance(value.get("resourceType"), str)
            resource, foreign = (value, "") if is_resource else (None, "JSON that is not FHIR")
    return Reply(response.status_code, response.headers, resource, foreign)
