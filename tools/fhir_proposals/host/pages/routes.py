"""Which page answers which URL, and what is checked before any does."""

import hmac
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fhir_proposals.host.limits import RateLimit, read_body
from fhir_proposals.host.pages import amending, deciding, inbox, reviewing, statistics
from fhir_proposals.host.pages.entrance import Entrance
from fhir_proposals.host.pages.notices import notice_of_refusal
from fhir_proposals.host.pages.rendering import assets, page, private_headers
from fhir_proposals.host.pages.visit import Visit
from fhir_proposals.host.refusals import SIGNED_OUT, Refusal, refusing
from fhir_proposals.host.sign_in.session import Session, SessionAuth
from fhir_proposals.review import Host
from fhir_proposals.store.connection import is_loopback

_Handler = Callable[[Request, QueryParams], Response]

_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_FORGED = "That form came from another site or an earlier sign-in, so nothing was done."
_DECISIONS = ("/approve", "/reject", "/settle")
_EXPIRED = "Your sign-in has expired."


def page_routes(
    host: Host, entrance: Entrance, rate: RateLimit, frame_origins: Sequence[str]
) -> list[Route]:
    """Every page."""
    pages = _Pages(host, entrance, rate, private_headers(frame_origins))
    for_reviewers: list[tuple[str, str, Callable[[Visit], Response]]] = [
        ("GET", "/", inbox.show),
        ("GET", "/reviews/{id}", reviewing.show),
        ("POST", "/reviews/{id}/approve", deciding.approve_shown),
        ("POST", "/reviews/{id}/reject", deciding.reject_shown),
        ("POST", "/reviews/{id}/check", deciding.find_out),
        ("POST", "/reviews/{id}/settle", deciding.settle_doubt),
        ("GET", "/reviews/{id}/amend", amending.show),
        ("POST", "/reviews/{id}/amend", amending.save),
        ("GET", "/statistics", statistics.show),
    ]
    handlers: list[tuple[str, str, _Handler]] = [
        *((method, path, partial(pages.visit, show)) for method, path, show in for_reviewers),
        ("GET", "/launch", entrance.begin),
        ("GET", "/callback", entrance.finish),
        ("POST", "/sign-in", entrance.take_token),
        (
            "POST",
            "/sign-out",
            lambda request, form: entrance.leave(request, _sender(request, form)),
        ),
        ("GET", "/{other:path}", _no_such_page),
    ]
    return [
        Route("/static/{name}", _static),
        *(Route(path, pages.endpoint(each), methods=[method]) for method, path, each in handlers),
    ]


class _Pages:
    def __init__(
        self, host: Host, entrance: Entrance, rate: RateLimit, headers: dict[str, str]
    ) -> None:
        self._host, self._entrance, self._rate, self._headers = host, entrance, rate, headers

    def endpoint(self, handler: _Handler) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            try:
                self._admit(request)
                form = QueryParams(await read_body(request) if request.method == "POST" else b"")
                with refusing():
                    response = await run_in_threadpool(handler, request, form)
            except Refusal as refusal:
                response = self._refused(request, refusal)
            response.headers.update(self._headers)
            return response

        return respond

    def visit(
        self, show: Callable[[Visit], Response], request: Request, form: QueryParams
    ) -> Response:
        entrance = self._entrance
        session = (
            _sender(request, form) if request.method == "POST" else request.state.review_session
        )
        if session is None:
            return entrance.invitation(request)
        auth = SessionAuth(session.tokens, entrance.launch.renew if entrance.launch else None)
        host = self._host.as_caller(auth)
        root = entrance.root(request)
        visit = Visit(request, form, host, session, auth, root, entrance.sealer, entrance.cookies)
        try:
            with visit.refusing():
                auth.current()
                if (auth.tokens.expires or float("inf")) <= time.time():
                    raise Refusal("token-expired", _EXPIRED)
                response = show(visit)
        except Refusal as refusal:
            if request.method == "GET" and (notice := visit.notice()):
                # What came of a decision matters more than why its review cannot be shown.
                path = visit.review_path
                response = visit.page("problem", notice=notice, cause=str(refusal), path=path)
            else:
                response = self._refused(request, refusal)
        if auth.tokens != session.tokens:
            entrance.keep(request, response, session._replace(tokens=auth.tokens))
        return response

    def _admit(self, request: Request) -> None:
        request.state.review_session = session = self._entrance.session(request)
        if self._entrance.launch is None and not is_loopback(request.url.hostname or ""):
            message = "Until sign-in is set up, these pages open only as 127.0.0.1 or localhost."
            raise Refusal("forbidden", message)
        if request.method == "POST" and _is_from_elsewhere(request):
            raise Refusal("forbidden", _FORGED)
        address = request.client.host if request.client else ""
        self._rate.count(session.form_key if session else f"from {address}")

    def _refused(self, request: Request, refusal: Refusal) -> Response:
        status = self._host.guide.refusals[refusal.code].status
        if refusal.code in SIGNED_OUT:
            why = _EXPIRED if refusal.code == "token-expired" else str(refusal)
            undone = "Your decision was not taken." * request.url.path.endswith(_DECISIONS)
            response = self._entrance.invitation(request, status, f"{why} {undone}".strip())
        else:
            session, root = request.state.review_session, self._entrance.root(request)
            reviewer = session and {"name": session.name, "form_key": session.form_key}
            notice = notice_of_refusal(refusal)
            response = page("problem", status, root=root, reviewer=reviewer, notice=notice)
        response.headers.update(refusal.headers)
        return response


def _sender(request: Request, form: QueryParams) -> Session:
    """The session that a form was made for."""
    session: Session | None = request.state.review_session
    if session is None:
        raise Refusal("unauthenticated", "You are not signed in.")
    if not hmac.compare_digest(form.get("key", "").encode(), session.form_key.encode()):
        raise Refusal("forbidden", _FORGED)
    return session


def _is_from_elsewhere(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and urlsplit(origin).netloc != request.url.netloc


def _no_such_page(request: Request, form: QueryParams) -> Response:
    raise Refusal("not-found", "There is no such page.")


async def _static(request: Request) -> Response:
    if (name := request.path_params["name"]) not in assets():
        return Response(status_code=404)
    # A page names each file together with a hash of their content.
    headers = {"Cache-Control": "max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}
    return Response(assets()[name], headers=headers, media_type=_TYPES[name.rpartition(".")[2]])
