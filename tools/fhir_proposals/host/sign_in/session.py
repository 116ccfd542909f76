"""A signed-in reviewer, and the token that their requests go under."""

import math
import secrets
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from fhir_proposals.host.authorization import Caller
from fhir_proposals.store.credentials import BearerAuth

LIFETIME = 12 * 3600

_MARGIN = 30
"""A token with fewer seconds left is renewed before it is used."""


class Tokens(NamedTuple):
    """What an authorization server granted."""

    access: str
    expires: float | None = None
    refresh: str = ""


class Session(NamedTuple):
    """What the session's cookie holds."""

    tokens: Tokens
    user: str
    name: str
    patient: str
    """The id of the patient that an EHR launched with."""
    form_key: str
    """Every form repeats it, which a page of another site cannot."""
    until: float

    @property
    def caller(self) -> Caller:
        """The reviewer, as their sign-in named them."""
        return Caller(self.user, self.patient, self.tokens.expires)


def new_session(tokens: Tokens, caller: Caller, name: str) -> Session:
    """A session that starts now."""
    until = time.time() + LIFETIME
    return Session(tokens, caller.user, name, caller.patient, secrets.token_urlsafe(24), until)


class SessionAuth(BearerAuth):
    """Signs one page's requests, and renews a token that is nearly spent or has been refused."""

    def __init__(self, tokens: Tokens, renew: Callable[[Tokens], Tokens] | None) -> None:
        super().__init__(self.current)
        self.tokens, self._renew = tokens, renew if tokens.refresh else None
        self._lock = threading.Lock()
        self._renewed_early = False

    def current(self) -> str:
        """The access token. Raises `Unauthorized` if it is due for renewal and that is refused."""
        with self._lock:
            is_due = (self.tokens.expires or math.inf) - _MARGIN <= time.time()
            # Only once, since some servers' tokens never have longer left than that.
            if self._renew and is_due and not self._renewed_early:
                self.tokens, self._renewed_early = self._renew(self.tokens), True
            return self.tokens.access

    def refused(self, token: str) -> None:
        with self._lock:
            if self._renew and token == self.tokens.access:
                self.tokens = self._renew(self.tokens)
