"""The operations over HTTP, in JSON and XML."""

import re
from collections.abc import Sequence
from functools import cache, partial

import httpx
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.issues import to_outcome
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import StoreError
from fhir_proposals.fhir.references import ID
from fhir_proposals.guide import Guide, load
from fhir_proposals.guide.model import HostOperation
from fhir_proposals.host.authorization import AuthorizationServer
from fhir_proposals.host.limits import RateLimit, read_body
from fhir_proposals.host.operations.answers import ANSWERS, IN_PLACE_OF_A_PROPOSAL, OperationCall
from fhir_proposals.host.operations.capabilities import capability_statement, levels_of
from fhir_proposals.host.operations.parameters import read_arguments
from fhir_proposals.host.refusals import Refusal, refusing
from fhir_proposals.review import Host
from fhir_proposals.store.sandbox.media import reply, wanted_format

_CALL = re.compile(rf"(?P<type>\w+)(?:/(?P<id>{ID}))?/\$(?P<code>[a-z-]+)")
_BEARER = re.compile(r"Bearer +([!-~]+)", re.IGNORECASE)


def operations_app(
    host: Host, authorization: AuthorizationServer, rate: RateLimit, origins: Sequence[str]
) -> Starlette:
    """The application at the host's FHIR base. It takes no cookie, only a bearer token."""
    operations = _Operations(host, authorization, rate)
    cors = Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=("GET", "POST"),
        allow_headers=("Authorization", "Cache-Control", "Prefer"),
        expose_headers=("Retry-After",),
    )
    methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    route = Route("/{call:path}", operations.respond, methods=methods)
    return Starlette(routes=[route], middleware=[cors])


class _Operations:
    def __init__(self, host: Host, authorization: AuthorizationServer, rate: RateLimit) -> None:
        self._host, self._authorization, self._rate = host, authorization, rate
        known = (host.guide.operations[name] for name in ANSWERS)
        self._offered = [each for each in known if each.level in levels_of(host)]
        self._metadata = capability_statement(host, self._offered)
        self._inputs = _inputs_by_operation(host.guide.canonical)

    async def respond(self, request: Request) -> Response:
        send = partial(_response, request)
        if request.path_params["call"] == "metadata" and request.method in ("GET", "HEAD"):
            return send(200, self._metadata)
        try:
            operation, task = self._called(request)
            if not (bearer := _BEARER.fullmatch(request.headers.get("authorization", "").strip())):
                message = "There is no token. Send Authorization: Bearer, with one for the Store."
                raise Refusal("unauthenticated", message)
            self._rate.count(bearer[1])
            with refusing():
                caller = await run_in_threadpool(self._authorization.introspect, bearer[1])
                host = self._host.as_caller(bearer[1])
            body = await read_body(request) if request.method == "POST" else b""

            def answered() -> Response:
                with refusing(lambda: caller.expires):
                    resource = parse(body, "The body", host.definitions).whole() if body else None
                    arguments = read_arguments(resource, self._inputs[operation.id], host.guide)
                    answer = ANSWERS[operation.id](OperationCall(host, caller, task, arguments))
                    parameters = list(filter(None, answer))
                return send(200, {"resourceType": "Parameters", "parameter": parameters})

            return await run_in_threadpool(answered)
        except Refusal as refusal:
            guide = self._host.guide
            return send(
                guide.refusals[refusal.code].status, _outcome(refusal, guide), refusal.headers
            )

    def _called(self, request: Request) -> tuple[HostOperation, str]:
        call = _CALL.fullmatch(request.path_params["call"])
        asked = call and (call["type"], bool(call["id"]), call["code"])
        for operation in self._offered:
            if call and asked == (operation.resource_type, operation.on_instance, operation.code):
                may_get = operation.on_instance and not operation.writes
                if request.method != "POST" and not (may_get and request.method in ("GET", "HEAD")):
                    raise Refusal("bad-request", f"Call ${operation.code} with POST.")
                if unread := request.query_params.keys() - {"_format", "_pretty"}:
                    message = f'Give "{min(unread)[:50]}" in the body, and not in the URL.'
                    raise Refusal("bad-request", message)
                return operation, f"{call['type']}/{call['id']}" if call["id"] else ""
        raise Refusal(
            "not-found",
            "This is a Review host, which has only the operations that /metadata lists. Read and "
            f"search on the Store, {self._host.client.base_url}.",
        )


@cache
def _inputs_by_operation(canonical: str) -> dict[str, list[Resource]]:
    """The guide is read in full, since its compact form holds only what validation needs."""
    return {
        resource["id"]: _inputs(resource)
        for resource in load(canonical=canonical).resources
        if resource["resourceType"] == "OperationDefinition"
    }


def _inputs(definition: Resource) -> list[Resource]:
    inputs = {each["name"]: each for each in definition["parameter"] if each["use"] == "in"}
    if "proposal" in inputs:
        inputs |= {each["name"]: each for each in IN_PLACE_OF_A_PROPOSAL}
    return list(inputs.values())


def _outcome(refusal: Refusal, guide: Guide) -> Resource:
    details = {**guide.concept("refusal", refusal.code), "text": str(refusal)}
    first = {"severity": "error", "code": guide.refusals[refusal.code].issue_type}
    further = to_outcome(refusal.issues)["issue"] if refusal.issues else []
    return {"resourceType": "OperationOutcome", "issue": [{**first, "details": details}, *further]}


def _response(
    request: Request, status: int, resource: Resource, headers: dict[str, str] | None = None
) -> Response:
    query = dict(request.query_params)
    asked = {name: query[name][:100] for name in ("_format",) if name in query}
    try:
        form = wanted_format(httpx.Request("GET", "/", params=asked, headers=request.headers.raw))
    except StoreError:
        form = "json"
    sent = reply(status, resource, form, headers, pretty=query.get("_pretty") == "true")
    return Response(sent.content, status, sent.headers)
