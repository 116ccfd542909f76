"""How a client proves who it is: a token, a function that gives one, or any `httpx.Auth`."""

import re
from collections.abc import Callable, Generator, Iterable
from typing import TypeAlias

import httpx

from fhir_proposals.fhir.errors import CannotRun

Credential: TypeAlias = str | Callable[[], str] | httpx.Auth | None

_HEADER = re.compile(r"([!#$%&'*+.^_`|~0-9A-Za-z-]+):[ \t]*([ -~]*)")


class BearerAuth(httpx.Auth):
    """Ask for the token before each request, and once more if the server answers 401."""

    def __init__(self, token: Callable[[], str]) -> None:
        self._token = token

    def refused(self, token: str) -> None:
        """Called when the server has refused a token, before the next is asked for."""

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        """A write may be sent again here, since one that gets a 401 was not carried out."""
        sent = _bare(self._token())
        request.headers["Authorization"] = f"Bearer {sent}"
        if (yield request).status_code == 401:
            self.refused(sent)
            if (fresh := _bare(self._token())) != sent:
                request.headers["Authorization"] = f"Bearer {fresh}"
                yield request


def auth_for(credential: Credential) -> httpx.Auth | None:
    """A credential as httpx takes it."""
    if isinstance(credential, httpx.Auth) or not credential:
        return credential or None
    if isinstance(credential, str):
        token = _bare(credential)
        return BearerAuth(lambda: token)
    if not callable(credential):
        kind = type(credential).__name__
        raise TypeError(f"A token is text, a function that gives it or an httpx.Auth, not {kind}.")
    return BearerAuth(credential)


def parse_headers(lines: Iterable[str]) -> dict[str, str]:
    """Headers from lines of `Name: value`. No message repeats one, since it may be a secret."""
    found = [_HEADER.fullmatch(line.strip()) for line in lines if line.strip()]
    if not all(found):
        raise CannotRun("A header is written `Name: value`, in ASCII and on one line.")
    return {header[1]: header[2] for header in found if header}


def _bare(token: object) -> str:
    bare = token.strip().removeprefix("Bearer ") if isinstance(token, str) else ""
    if not bare:
        raise CannotRun("The token is empty, or is not text.")
    if not re.fullmatch(r"[!-~]+", bare):
        raise CannotRun("The token holds a space, a line break or a character outside ASCII.")
    return bare
