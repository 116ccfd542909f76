"""Keep state in the browser, where it can be neither read nor changed. So the host keeps none."""

import hmac
import json
import time
from hashlib import sha256
from itertools import count, takewhile
from typing import Any

from joserfc import jwe
from joserfc.errors import JoseError
from joserfc.jwk import OctKey
from starlette.requests import Request
from starlette.responses import Response

from fhir_proposals.host.limits import MAX_BODY

_HEADER = {"alg": "dir", "enc": "A256GCM"}
_REGISTRY = jwe.JWERegistry(algorithms=list(_HEADER.values()))
_REGISTRY.max_ciphertext_length = MAX_BODY  # The form of a large proposal is past the default.
_COOKIE_SIZE = 3800
"""A browser drops a cookie past 4,096 bytes, and two tokens can be longer than that."""


class Sealer:
    """Encrypts JSON for one purpose and a limited time. `scope` is what one host stands for."""

    def __init__(self, secret: str, scope: str) -> None:
        self._secret, self._scope = secret.encode(), scope

    def seal(self, purpose: str, content: Any, seconds: float) -> str:
        """The content as opaque text."""
        payload = json.dumps([time.time() + seconds, content], separators=(",", ":"))
        return jwe.encrypt_compact(dict(_HEADER), payload, self._key(purpose))

    def open(self, purpose: str, sealed: str) -> Any:
        """What was sealed for this purpose. None for anything else, or once its time is up."""
        try:
            opened = jwe.decrypt_compact(sealed, self._key(purpose), registry=_REGISTRY)
            until, content = json.loads(opened.plaintext or b"")
        except (JoseError, TypeError, ValueError):
            return None
        return content if time.time() < until else None

    def _key(self, purpose: str) -> OctKey:
        label = f"{self._scope} {purpose}".encode()
        return OctKey.import_key(hmac.digest(self._secret, label, "sha256"))


class SealedCookies:
    """Cookies that no script sees. `embedded` ones also work in another site's frame."""

    def __init__(self, sealer: Sealer, url: str, *, embedded: bool = False) -> None:
        self._sealer = sealer
        secure = url.startswith("https:")
        # A cookie is shared by every port of a machine, so its name says which host it is for.
        self._prefix = f"{'__Host-' * secure}review-{sha256(url.encode()).hexdigest()[:6]}"
        site = "None; Partitioned" if secure and embedded else "Lax"
        self._attributes = f"Path=/; HttpOnly; SameSite={site}{'; Secure' * secure}"

    def read(self, request: Request, name: str) -> Any:
        """A cookie's content, or None."""
        return self._sealer.open(name, "".join(self._parts(request, name)))

    def write(
        self, request: Request, response: Response, name: str, content: Any, seconds: float
    ) -> None:
        """Set a cookie, or with None remove it. It also goes when the browser is closed."""
        sealed = "" if content is None else self._sealer.seal(name, content, seconds)
        parts = [sealed[at : at + _COOKIE_SIZE] for at in range(0, len(sealed), _COOKIE_SIZE)]
        parts += ["; Max-Age=0"] * (len(self._parts(request, name)) - len(parts))
        for number, part in enumerate(parts):
            cookie = f"{self._prefix}-{name}-{number}={part}; {self._attributes}"
            response.headers.append("Set-Cookie", cookie)

    def _parts(self, request: Request, name: str) -> list[str]:
        found = (request.cookies.get(f"{self._prefix}-{name}-{n}", "") for n in count())
        return list(takewhile(bool, found))
