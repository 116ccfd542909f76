"""Read what a server answered, and name the cause when it is a failure."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.references import parse_reference, reference_to
from fhir_proposals.fhir.versions import version_in, version_of
from fhir_proposals.store import errors

_MAX_EXPLANATION = 600
_CAUSES: dict[int, tuple[type[errors.ServerError], str]] = {
    401: (errors.Unauthorized, "the token is missing, wrong or expired"),
    403: (errors.Forbidden, "the token does not allow this"),
    404: (errors.NotFound, "it does not exist"),
    408: (errors.Unavailable, "the server gave up waiting for the request"),
    409: (errors.Conflict, "it conflicts with what the server holds"),
    410: (errors.Gone, "it has been deleted"),
    412: (errors.Conflict, "a pinned version or a condition no longer holds"),
    413: (errors.TooLarge, "it is too large for the server, so split it"),
    429: (errors.Unavailable, "the server is limiting the rate of requests"),
    501: (errors.Rejected, "the server does not support this"),
}


@dataclass(frozen=True)
class Reply:
    """A server's answer."""

    status: int
    headers: httpx.Headers
    resource: Resource | None
    """None if the body is empty or is not a resource."""
    foreign: str = ""
    """What the body is, if it is neither: "an HTML page"."""


@dataclass(frozen=True)
class Written:
    """Where a write ended up."""

    reference: str
    """`Type/id`."""
    version: str | None
    created: bool
    resource: Resource | None
    """As stored, if the server sent it back."""


def failure(reply: Reply, call: str, *, writes: bool) -> errors.ServerError:
    """The error for a reply whose status is 400 or more."""
    status, retry_after = reply.status, _retry_after(reply.headers.get("retry-after", ""))
    outcome = reply.resource if is_a(reply.resource, "OperationOutcome") else None
    kind, cause = _CAUSES.get(status, (errors.Rejected, "the server refused the request"))
    if status >= 500 and status not in _CAUSES:
        # A gateway also answers 503 when the server behind it went quiet after committing.
        declined = status == 503 and (outcome is not None or retry_after is not None)
        if writes and not declined:
            kind, cause = (
                errors.UnknownOutcome,
                "the server failed, and may or may not have written",
            )
        else:
            kind, cause = errors.Unavailable, "the server is failing or overloaded"
    elif reply.foreign and kind in (errors.NotFound, errors.Gone, errors.Rejected):
        # A web server's own 404 must never pass for "this resource is absent".
        kind, cause = errors.BadResponse, f"the answer is {reply.foreign}. Check the base URL"
    wait = f" It asks for a wait of {retry_after:.0f} s." if retry_after else ""
    message = f"{call} failed with {status}: {cause}.{wait} {explanation(outcome)}".rstrip()
    return kind(message, status, outcome, retry_after)


def is_a(resource: Any, resource_type: str) -> bool:
    """Whether a value is a resource of this type."""
    return isinstance(resource, dict) and resource.get("resourceType") == resource_type


def errors_in(outcome: Resource | None) -> list[Resource]:
    """The issues of an OperationOutcome that are errors."""
    return [i for i in objects(outcome, "issue") if i.get("severity") in ("error", "fatal")]


def explanation(outcome: Resource | None) -> str:
    """The errors of an OperationOutcome in the server's words, cut short."""
    texts = (member(i, "details").get("text") or i.get("diagnostics") for i in errors_in(outcome))
    said = " ".join(" ".join(text.split()) for text in texts if isinstance(text, str))
    if len(said) > _MAX_EXPLANATION:
        said = said[:_MAX_EXPLANATION] + "..."
    return f"The server says: {said}" if said else ""


def entry_status(entry: Resource) -> int:
    """The status of an entry of a transaction-response or batch-response. 0 if it has none."""
    digits = re.match(r"[0-9]{3}", str(member(entry, "response").get("status")))
    return int(digits[0]) if digits else 0


def written(entry: Resource, target: str = "") -> Written:
    """Where an entry of a transaction-response was written.

    Some servers give no location for an update, whose `target` is known anyway.
    """
    response = member(entry, "response")
    location, tag = str(response.get("location") or target), str(response.get("etag"))
    return located(entry_status(entry), location, tag, member(entry, "resource"))


def located(status: int, location: str, tag: str, resource: Resource | None) -> Written:
    """Servers differ in which of a location, an ETag and the resource they send: take any."""
    if not resource or "id" not in resource or is_a(resource, "OperationOutcome"):
        resource = None
    if resource and not parse_reference(location):
        location = reference_to(resource)
    found = parse_reference(location)
    if not found:
        raise errors.UnknownOutcome("The server did not say where it stored the resource.", status)
    if resource and reference_to(resource) != found.name:
        resource = None
    version = found.version or version_in(tag) or version_of(resource) or None
    return Written(found.name, version, status == 201, resource)


def _retry_after(header: str) -> float | None:
    if header.strip().isdecimal():
        return float(header)
    try:
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None
