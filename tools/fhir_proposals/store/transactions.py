"""Write a transaction Bundle and its entries."""

import uuid
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory.entries import json_patch_binary
from fhir_proposals.fhir.versions import etag


def entry(method: str, url: str, body: Any = None, version: str | None = None) -> Resource:
    """An entry of a transaction. A body that is a list is a JSON Patch."""
    request = {"method": method, "url": url, **({"ifMatch": etag(version)} if version else {})}
    resource = json_patch_binary(body) if isinstance(body, list) else body
    return {
        "fullUrl": uuid.uuid4().urn,
        **({"resource": resource} if resource else {}),
        "request": request,
    }


def create_entry(resource: Resource) -> Resource:
    """The entry that creates a resource."""
    return entry("POST", resource["resourceType"], resource)


def transaction_of(*entries: Resource) -> Resource:
    """A transaction Bundle."""
    return {"resourceType": "Bundle", "type": "transaction", "entry": list(entries)}
