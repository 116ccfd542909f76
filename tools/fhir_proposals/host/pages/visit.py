"""One request for a page by a signed-in reviewer."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from fhir_proposals.host.pages.rendering import page
from fhir_proposals.host.refusals import refusing
from fhir_proposals.host.sign_in.sealing import SealedCookies, Sealer
from fhir_proposals.host.sign_in.session import Session, SessionAuth
from fhir_proposals.review import Host

_NOTICE = "notice"
_NOTICE_SECONDS = 120
_LINES, _LINE_LENGTH = 8, 300
"""A notice travels in a cookie. The page beneath it has everything in full."""


class Notice(NamedTuple):
    """What came of the reviewer's last step, shown at the top of the next page."""

    tone: Literal["done", "note", "check", "stop"]
    title: str
    lines: Iterable[str] = ()
    refusal: str = ""
    attempt: str = ""
    """The `fingerprint` of the decision that was refused."""
    typed: Mapping[str, str] = {}
    """What had been filled in towards a rejection."""


@dataclass(frozen=True)
class Visit:
    """`host` is under the reviewer's token, and `root` is the path that the pages are below."""

    request: Request
    form: QueryParams
    host: Host
    session: Session
    auth: SessionAuth
    root: str
    sealer: Sealer
    cookies: SealedCookies

    @property
    def task(self) -> str:
        """The Task that the URL names."""
        return f"Task/{self.request.path_params['id']}"

    @property
    def review_path(self) -> str:
        """The page of that Task."""
        return f"{self.root}/reviews/{self.request.path_params['id']}"

    @property
    def user(self) -> str | None:
        """The reviewer, as `Type/id`."""
        return self.host.local(self.session.user)

    def refusing(self) -> AbstractContextManager[None]:
        """Raise errors as a `Refusal`, which names the token's expiry if that is the cause."""
        return refusing(lambda: self.auth.tokens.expires)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        """A page, with the reviewer's name above it. Showing it uses up any notice."""
        session = self.session
        # The template is given no token.
        reviewer = {"name": session.name, "form_key": session.form_key}
        now = self.host.clock()
        response = page(template, status, root=self.root, reviewer=reviewer, now=now, **values)
        if self.notice():
            self.cookies.write(self.request, response, _NOTICE, None, 0)
        return response

    def to_review(self, notice: Notice, query: str = "") -> Response:
        """Go on to the review's page, so that neither Back nor a reload sends a form again."""
        lines = [_cut(line) for line in notice.lines]
        if len(lines) > _LINES:
            lines[_LINES - 1 :] = [f"And {len(lines) - _LINES + 1:,} more."]
        response = RedirectResponse(self.review_path + (query and f"?{query}"), 303)
        kept = [self.review_path, self.session.form_key, notice._replace(lines=lines)]
        self.cookies.write(self.request, response, _NOTICE, kept, _NOTICE_SECONDS)
        return response

    def notice(self) -> Notice | None:
        """What `to_review` left for this page."""
        kept = self.cookies.read(self.request, _NOTICE)
        if not kept or "id" not in self.request.path_params:
            return None
        return Notice(*kept[2]) if kept[:2] == [self.review_path, self.session.form_key] else None


def _cut(line: str) -> str:
    return line if len(line) <= _LINE_LENGTH else f"{line[:_LINE_LENGTH]}…"
