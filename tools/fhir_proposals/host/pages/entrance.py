"""The pages that sign a reviewer in and out."""

import re
import secrets
import time
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from fhir_proposals.host.authorization import AuthorizationServer, Caller
from fhir_proposals.host.pages.rendering import names_of, page
from fhir_proposals.host.refusals import Refusal
from fhir_proposals.host.sign_in.launch import AppLaunch, PendingLaunch, SignIn
from fhir_proposals.host.sign_in.sealing import SealedCookies, Sealer
from fhir_proposals.host.sign_in.session import Session, Tokens, new_session
from fhir_proposals.review import Host

_SESSION, _LAUNCH = "session", "launch"
_LAUNCH_SECONDS = 900
_LAUNCHES = 3
"""How many tabs may be at the authorization server at once."""

_RETURN_TO = re.compile(r"/(statistics|reviews/[A-Za-z0-9.-]+)")


class Entrance:
    """With `sign_in`, App Launch. Without, a reviewer gives a token or picks one of `stand_ins`."""

    def __init__(
        self,
        host: Host,
        authorization: AuthorizationServer,
        sign_in: SignIn | None,
        stand_ins: Mapping[str, str],
        *,
        embedded: bool,
    ) -> None:
        self._host, self._authorization, self._stand_ins = host, authorization, stand_ins
        self._url, store = sign_in.url.rstrip("/") if sign_in else "", host.chart.base_url
        self.launch = AppLaunch(sign_in, authorization) if sign_in else None
        secret = sign_in.session_secret if sign_in else secrets.token_hex()
        self.sealer = Sealer(secret, store)
        self.cookies = SealedCookies(self.sealer, f"{self._url} {store}", embedded=embedded)

    def root(self, request: Request) -> str:
        """The path that the pages are below, as the browser has it."""
        return urlsplit(self._url).path if self._url else str(request.scope.get("root_path", ""))

    def session(self, request: Request) -> Session | None:
        """The session in a request's cookies."""
        kept = self.cookies.read(request, _SESSION)
        return Session(Tokens(*kept[0]), *kept[1:]) if kept else None

    def keep(self, request: Request, response: Response, session: Session | None) -> None:
        """Have the browser keep a session, or with None forget it."""
        seconds = session.until - time.time() if session else 0
        self.cookies.write(request, response, _SESSION, session, seconds)

    def invitation(self, request: Request, status: int = 200, why: str = "") -> Response:
        """The page that asks a reviewer to sign in, and then leads back to where they were."""
        inside = request.url.path.removeprefix(request.scope.get("root_path", ""))
        was_at = _RETURN_TO.match(inside)
        return page(
            "sign_in",
            status,
            root=self.root(request),
            reviewer=None,
            why=why,
            next=was_at[0] if was_at else "",
            launches=self.launch is not None,
            stand_ins=list(self._stand_ins),
        )

    def begin(self, request: Request, _: QueryParams) -> Response:
        """Send the browser to the authorization server."""
        query = request.query_params
        url, pending = self._app_launch().begin(query.get("iss"), query.get("launch"))
        response = RedirectResponse(url, 303)
        waiting = [[pending, query.get("next", "")[:100]], *self._waiting(request)][:_LAUNCHES]
        self.cookies.write(request, response, _LAUNCH, waiting, _LAUNCH_SECONDS)
        if "launch" in query:
            # Whoever the EHR is open for now must not find the last person's session.
            self.keep(request, response, None)
        return response

    def finish(self, request: Request, _: QueryParams) -> Response:
        """Take the browser back from the authorization server."""
        waiting = self._waiting(request)
        for pending, then in waiting:
            if pending.state == request.query_params.get("state"):
                tokens, caller = self._app_launch().finish(pending, request.query_params)
                response = self._admit(request, tokens, caller, then)
                waiting.remove((pending, then))
                self.cookies.write(request, response, _LAUNCH, waiting or None, _LAUNCH_SECONDS)
                return response
        message = "That sign-in took too long, or was not started in this browser."
        raise Refusal("unauthenticated", message)

    def take_token(self, request: Request, form: QueryParams) -> Response:
        """Sign in with a token from elsewhere."""
        if self.launch:
            raise Refusal("not-found", "There is no such page.")
        token = self._stand_ins.get(form.get("stand-in", "")) or form.get("token", "")
        token = token.strip().removeprefix("Bearer ")
        caller = self._authorization.introspect(token)
        return self._admit(request, Tokens(token, caller.expires), caller, form.get("next", ""))

    def leave(self, request: Request, session: Session) -> Response:
        """Sign out."""
        if self.launch:
            self.launch.revoke(session.tokens)
        response = RedirectResponse(f"{self.root(request)}/", 303)
        self.keep(request, response, None)
        return response

    def _admit(self, request: Request, tokens: Tokens, caller: Caller, then: str) -> Response:
        host = self._host.as_caller(tokens.access)
        person = caller.reviewer(host).reference
        path = then if _RETURN_TO.fullmatch(then) else "/"
        response = RedirectResponse(self.root(request) + path, 303)
        self.keep(request, response, new_session(tokens, caller, names_of(host, [person])[person]))
        return response

    def _waiting(self, request: Request) -> list[tuple[PendingLaunch, str]]:
        kept = self.cookies.read(request, _LAUNCH) or []
        return [(PendingLaunch(*pending), then) for pending, then in kept]

    def _app_launch(self) -> AppLaunch:
        if self.launch is None:
            raise Refusal("not-found", "This review service has not been set up for sign-in.")
        return self.launch
