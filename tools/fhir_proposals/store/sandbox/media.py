"""The bodies of requests and responses: FHIR JSON, FHIR XML and JSON Patch."""

import re
from typing import Any

import httpx

from fhir_proposals.fhir.documents import Document, parse
from fhir_proposals.fhir.errors import ParseError, Refused
from fhir_proposals.fhir.jsonio import Resource, dumps, loads
from fhir_proposals.fhir.limits import MAX_BYTES
from fhir_proposals.fhir.memory.entries import JSON_PATCH
from fhir_proposals.fhir.memory.messages import StoreError

TOO_LARGE = f"The body is larger than the limit of {MAX_BYTES // 2**20} MB."

_FORMATS = {
    **dict.fromkeys(("json", "application/fhir+json", "application/json"), "json"),
    **dict.fromkeys(("xml", "application/fhir+xml", "application/xml", "text/xml"), "xml"),
}
_ANY = ("*/*", "application/*", "")
# A browser runs the scripts in an XML document's XHTML, and narrative is anybody's text.
INERT = {
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def media_type(request: httpx.Request) -> str:
    """A request's Content-Type without its parameters."""
    header: str = request.headers.get("content-type", "")
    return header.partition(";")[0].strip().lower()


def is_for_a_person(request: httpx.Request) -> bool:
    """Whether a browser is opening this address. It then asks first for HTML."""
    return request.method == "GET" and request.headers.get("accept", "").startswith("text/html")


def displayable(response: httpx.Response) -> httpx.Response:
    """A browser saves FHIR's media types to a file, or with an error status shows nothing."""
    kind = response.headers.get("content-type", "")
    kind = kind.replace("fhir+json", "json").replace("application/fhir+xml", "text/plain")
    response.headers["Content-Type"] = kind or "text/plain"
    return response


def wanted_format(request: httpx.Request) -> str:
    """`json` or `xml`: by `_format`, else by Accept, else as the request was written."""
    asked = request.url.params.get("_format", "").replace(" ", "+")
    if is_for_a_person(request):
        asked = asked or "json"  # A browser also lists XML, which the person did not ask for.
    offers = (asked or request.headers.get("accept", "")).lower().split(",")
    for offer in sorted(offers, key=_quality, reverse=True):
        name = offer.partition(";")[0].strip()
        if name in _FORMATS:
            return _FORMATS[name]
        if name in _ANY:
            return _FORMATS.get(media_type(request), "json")
    raise StoreError(406, "The sandbox writes application/fhir+json and application/fhir+xml.")


def _quality(offer: str) -> float:
    found = re.search(r";\s*q=([01](?:\.[0-9]*)?)", offer)
    # Of two that are equally welcome, the more specific wins.
    return float(found[1] if found else 1) - ("*" in offer) / 10_000


def document_in(request: httpx.Request) -> Document:
    """The resource in a request, with whatever faults its text has short of being unreadable."""
    if media_type(request) not in _FORMATS:
        raise StoreError(415, "Send Content-Type: application/fhir+json or application/fhir+xml.")
    document = parse(request.content, "The body")
    if document.resource is None:
        raise StoreError(400, "The body cannot be read.", document.issues)
    return document


def body_of(request: httpx.Request) -> Any:
    """What a write carries: a resource, or a JSON Patch."""
    if request.method not in ("POST", "PUT", "PATCH"):
        return None
    if request.method == "PATCH" and media_type(request) == JSON_PATCH:
        try:
            return loads(request.content)
        except ParseError as error:
            raise StoreError(400, f"The body cannot be read: {error}") from None
    document = document_in(request)
    if document.issues:
        raise StoreError(400, "Part of the body cannot be read.", document.issues)
    return document.resource


def reply(
    status: int,
    resource: Resource | None,
    form: str = "json",
    headers: dict[str, str] | None = None,
    *,
    pretty: bool = False,
) -> httpx.Response:
    """A response that holds a resource as `json` or `xml`."""
    sent = {**INERT, **(headers or {})}
    if resource is None:
        return httpx.Response(status, headers=sent)
    text = dumps(resource, indent=2 if pretty else None)
    if form == "xml":
        from fhir_proposals.fhir.xmlio import to_xml

        try:
            text = to_xml(resource)
        except Refused:
            # The write may be committed, so the status must stand. JSON can hold anything.
            form = "json"
    sent["Content-Type"] = f"application/fhir+{form}; charset=utf-8"
    return httpx.Response(status, headers=sent, content=text.encode())
