"""The sandbox's REST API, as a function from a request to a response."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import httpx

from fhir_proposals.fhir.documents import Source
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import Guard, MemoryStore, Request, Response, StoreError
from fhir_proposals.fhir.memory.entries import response_entry
from fhir_proposals.fhir.opening import Packages
from fhir_proposals.fhir.references import ID
from fhir_proposals.fhir.versions import etag
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import open_context
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox.access import Identity, identify, load_tokens, refuse_web_pages
from fhir_proposals.store.sandbox.authorization import (
    DISCOVERY,
    INTROSPECTION,
    introspect,
    smart_configuration,
)
from fhir_proposals.store.sandbox.capabilities import capability_statement
from fhir_proposals.store.sandbox.media import (
    body_of,
    displayable,
    is_for_a_person,
    media_type,
    reply,
    wanted_format,
)
from fhir_proposals.store.sandbox.subscriptions import Subscriptions
from fhir_proposals.store.sandbox.welcome import directions, welcome

if TYPE_CHECKING:
    from fhir_proposals.fhir.validation import TerminologyServer
    from fhir_proposals.proposal.validation import Checker

BASE_PATH = "/fhir"

_VALIDATE = re.compile(rf"(?:(?P<type>[A-Za-z]+)/(?:(?P<id>{ID})/)?)?(?:\$|%24)validate")
_FORM = "application/x-www-form-urlencoded"


class Sandbox:
    """A FHIR server over a `MemoryStore`, with the guide's `$validate`.

    Without `tokens` it is open. `artifacts` are served and cannot be changed.
    """

    BASE_URL = f"http://localhost{BASE_PATH}"
    """Where `client` and `transport` take the sandbox to be. No socket is opened."""

    def __init__(
        self,
        store: MemoryStore | None = None,
        *,
        tokens: Mapping[str, Identity] | None = None,
        guide: Guide | None = None,
        definitions: Packages = None,
        terminology: "TerminologyServer | None" = None,
        artifacts: Iterable[Resource] = (),
        validate_writes: bool = False,
    ) -> None:
        self.store = store or MemoryStore()
        self._tokens = tokens
        self.guide, self._definitions = open_context(guide, definitions)
        self._terminology = terminology
        self._validate_writes = validate_writes
        self._subscriptions = Subscriptions(self.store)
        fixed = {(each["resourceType"], each["id"]): each for each in artifacts}
        self._artifacts = frozenset(fixed)
        self.store.load(fixed.values())

    def transport(self) -> httpx.BaseTransport:
        """A transport that calls this sandbox in process."""
        return httpx.MockTransport(self.respond)

    def client(self, token: str | None = None) -> FhirClient:
        """A client that calls this sandbox in process."""
        return FhirClient(self.BASE_URL, token, transport=self.transport())

    def respond(self, request: httpx.Request) -> httpx.Response:
        """Answer one request."""
        if is_for_a_person(request):
            return displayable(self._respond(request, pretty=True))
        return self._respond(request, pretty=request.url.params.get("_pretty") == "true")

    def _respond(self, request: httpx.Request, *, pretty: bool) -> httpx.Response:
        form = "json"
        try:
            refuse_web_pages(request)
            if (about_tokens := self._about_tokens(request)) is not None:
                return httpx.Response(200, json=about_tokens, headers={"Cache-Control": "no-store"})
            if is_for_a_person(request) and request.url.path.rstrip("/") in ("", BASE_PATH):
                return welcome(_base_of(request), needs_token=self._tokens is not None)
            form = wanted_format(request)
            response = self._route(request)
        except StoreError as error:
            challenge = {"WWW-Authenticate": "Bearer"} if error.status == 401 else {}
            return reply(error.status, error.outcome(), form, challenge, pretty=pretty)
        headers, resource = {}, response.resource
        if response.location:
            headers["ETag"] = etag(response.location.rpartition("/")[2])
            if request.method not in ("GET", "HEAD"):
                headers["Location"] = f"{_base_of(request)}/{response.location}"
                resource = None if _wants_no_resources(request) else resource
        return reply(response.status, resource, form, headers, pretty=pretty)

    def check_write(self, before: Resource | None, resource: Resource | None) -> None:
        """Raise `StoreError` for a write that nobody may make. None is absent, or deleted."""
        if before and (before["resourceType"], before["id"]) in self._artifacts:
            raise StoreError(405, "The guide's artifacts cannot be changed.")
        if resource and resource["resourceType"] == "Subscription":
            self._subscriptions.check(resource)
        if resource and self._validate_writes:
            issues = self._checker.check(resource, ["core"]).issues
            if faults := tuple(issue for issue in issues if issue.is_error):
                raise StoreError(422, f"The {resource['resourceType']} is not valid.", faults)

    @cached_property
    def _checker(self) -> "Checker":
        from fhir_proposals.proposal.validation import Checker

        return Checker(self.guide, self._definitions, self._terminology)

    @cached_property
    def _metadata(self) -> Resource:
        return capability_statement(self.guide, self._definitions)

    def _about_tokens(self, request: httpx.Request) -> dict[str, Any] | None:
        asked = request.method, request.url.path.removeprefix(f"{BASE_PATH}/")
        if self._tokens is not None and asked == ("GET", DISCOVERY):
            return smart_configuration(_base_of(request))
        if self._tokens is not None and asked == ("POST", INTROSPECTION):
            return introspect(request, self._tokens, _base_of(request))
        return None

    def _route(self, request: httpx.Request) -> Response:
        method = "GET" if request.method == "HEAD" else request.method
        target, _, query = request.url.raw_path.decode().partition("?")
        if not f"{target}/".startswith(f"{BASE_PATH}/"):
            raise StoreError(404, directions(_base_of(request)))
        path = target.removeprefix(BASE_PATH).strip("/")
        if (method, path) == ("GET", "metadata"):
            return Response(200, self._metadata)

        guard = _Caller(self, identify(request, self._tokens))
        if (operation := _VALIDATE.fullmatch(path)) and method in ("GET", "POST"):
            return self._validate(request, operation["type"] or "", operation["id"] or "", guard)
        if "$" in path:
            raise StoreError(404, "The sandbox's only operation is POST $validate.")
        if not path:
            if method != "POST":
                raise StoreError(400, directions(_base_of(request)))
            return self._bundle(request, guard)
        if method == "POST" and path.endswith("/_search"):
            if request.content and media_type(request) != _FORM:
                raise StoreError(415, f"Send Content-Type: {_FORM}.")
            method, path, body = "GET", path.removesuffix("/_search"), None
            query = "&".join(filter(None, (query, request.content.decode(errors="replace"))))
        else:
            body = body_of(request)
        url = f"{path}?{query}" if query else path
        pin, condition = request.headers.get("if-match"), request.headers.get("if-none-exist")
        asked = Request(method, url, body, pin, condition, _base_of(request))
        return self.store.handle(asked, guard, copy=False)  # The answer is only serialised.

    def _validate(
        self, request: httpx.Request, resource_type: str, resource_id: str, guard: Guard
    ) -> Response:
        from fhir_proposals.store.sandbox.validate import validate

        def stored() -> Resource | None:
            return self.store.handle(
                Request("GET", f"{resource_type}/{resource_id}"), guard
            ).resource

        if resource_type and resource_type not in self._definitions.resource_types:
            raise StoreError(404, f"R4 has no resource type {resource_type!r}.")
        return Response(200, validate(request, resource_type, resource_id, self._checker, stored))

    def _bundle(self, request: httpx.Request, guard: Guard) -> Response:
        bundle, base = body_of(request), _base_of(request)
        kind = bundle.get("type") if bundle["resourceType"] == "Bundle" else None
        if kind not in ("transaction", "batch"):
            raise StoreError(400, "Only a Bundle of type transaction or batch is sent to the base.")
        if kind == "transaction":
            responses = self.store.transaction(bundle, guard, base)
        else:
            responses = self.store.batch(bundle, guard, base, copy=False)
        entries: list[Any] = [response_entry(each, base) for each in responses]
        if _wants_no_resources(request):
            for asked, answer in zip(bundle.get("entry", ()), entries, strict=True):
                if "resource" in answer and asked["request"]["method"] != "GET":
                    del answer["resource"]
                    answer.pop("fullUrl", None)
        answered = {"resourceType": "Bundle", "type": f"{kind}-response"}
        return Response(200, {**answered, "entry": entries} if entries else answered)


@dataclass(frozen=True)
class _Caller(Guard):
    """The sandbox's rules as they apply to one request."""

    sandbox: Sandbox
    identity: Identity | None

    def allow(self, permission: str, resource_type: str) -> None:
        if self.identity:
            self.identity.require(permission, resource_type)

    def reaches(self, permission: str, resource: Resource) -> bool:
        return self.identity is None or self.identity.reaches(permission, resource)

    def accept(self, before: Resource | None, after: Resource | None) -> None:
        if self.identity:
            permission = "c" if before is None else "d" if after is None else "u"
            for record in filter(None, (before, after)):
                self.identity.require_own_decision(record, self.sandbox.guide, self.sandbox.store)
                if not self.identity.reaches(permission, record):
                    raise StoreError(403, f"This token is only for {self.identity.patient}.")
            if after and after["resourceType"] == "Subscription":
                self.identity.require("s", str(after.get("criteria")).partition("?")[0])
        self.sandbox.check_write(before, after)


def _base_of(request: httpx.Request) -> str:
    return f"http://{request.url.netloc.decode()}{BASE_PATH}"


def _wants_no_resources(request: httpx.Request) -> bool:
    return "return=minimal" in request.headers.get("prefer", "")


def open_sandbox(
    chart: Source | None = None,
    *,
    tokens: Source | None = None,
    igs: Sequence[str] = (),
    tx: str | None = None,
    validate_writes: bool = False,
) -> Sandbox:
    """The sandbox that `fhir-proposals serve` runs, from the values of its options."""
    from fhir_proposals.guide import load
    from fhir_proposals.store.environment import access_in
    from fhir_proposals.store.terminology import RemoteTerminology

    guide, definitions = open_context(definitions=igs)
    return Sandbox(
        None if chart is None else MemoryStore.from_folder(chart),
        tokens=None if tokens is None else load_tokens(tokens),
        guide=guide,
        definitions=definitions,
        terminology=RemoteTerminology(tx, **access_in(os.environ, "FHIR_TX_", tx)) if tx else None,
        artifacts=load(canonical=guide.canonical).resources,
        validate_writes=validate_writes,
    )
