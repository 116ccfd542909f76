"""The entries of transaction and batch Bundles, to and from requests and responses."""

import base64
from http import HTTPStatus
from typing import Any

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import Resource, dumps, loads
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.memory.messages import Request, Response, StoreError
from fhir_proposals.fhir.references import split_version
from fhir_proposals.fhir.versions import etag

JSON_PATCH = "application/json-patch+json"


def entries_of(bundle: Resource) -> list[Any]:
    """The entries of a transaction or batch."""
    entries = bundle.get("entry", [])
    if not isinstance(entries, list):
        raise StoreError(400, "Bundle.entry must be a list.")
    if len(entries) > MAX_ENTRIES:
        raise StoreError(413, f"The Bundle has more than the limit of {MAX_ENTRIES:,} entries.")
    return entries


def request_in(entry: Any, base: str) -> Request:
    """What an entry asks for."""
    request = entry.get("request") if isinstance(entry, dict) else None
    if not isinstance(request, dict) or not {"method", "url"} <= request.keys():
        raise StoreError(400, "The entry needs request.method and request.url.")
    for name in ("method", "url", "ifMatch", "ifNoneExist"):
        if not isinstance(request.get(name, ""), str):
            raise StoreError(400, f"request.{name} must be a string.")
    if not isinstance(entry.get("fullUrl", ""), str):
        raise StoreError(400, "fullUrl must be a string.")
    return Request(
        request["method"],
        request["url"].removeprefix(f"{base}/").removeprefix("/"),
        entry.get("resource"),
        request.get("ifMatch"),
        request.get("ifNoneExist"),
        base,
    )


def response_entry(response: Response, base: str = "") -> Resource:
    """A response as an entry of a transaction-response or batch-response."""
    written: Resource = {"status": f"{response.status} {HTTPStatus(response.status).phrase}"}
    if response.resource is None:
        return {"response": written}
    if response.status >= 400:
        return {"response": {**written, "outcome": response.resource}}
    entry: Resource = {"resource": response.resource, "response": written}
    if response.location:
        reference, version = split_version(response.location)
        written.update(location=response.location, etag=etag(version))
        if updated := response.resource["meta"].get("lastUpdated"):
            written["lastModified"] = updated
        if base:
            entry = {"fullUrl": f"{base}/{reference}", **entry}
    return entry


def json_patch_binary(operations: list[Any]) -> Resource:
    """A JSON Patch as the Binary that carries it in a transaction."""
    data = base64.b64encode(dumps(operations).encode()).decode()
    return {"resourceType": "Binary", "contentType": JSON_PATCH, "data": data}


def json_patch_in(binary: Resource) -> Any:
    """The JSON Patch that a Binary carries."""
    if binary.get("contentType") != JSON_PATCH:
        raise StoreError(400, f"A Binary that holds a patch has the contentType {JSON_PATCH}.")
    try:
        return loads(base64.b64decode("".join(str(binary.get("data")).split()), validate=True))
    except (ValueError, ParseError):
        raise StoreError(400, "The Binary's data is not JSON in base64.") from None
