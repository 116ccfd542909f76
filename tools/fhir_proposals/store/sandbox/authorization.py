"""SMART discovery and token introspection, so that a Review host can learn who is calling."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urljoin

import httpx

from fhir_proposals.store.sandbox.access import Identity, identify

DISCOVERY = ".well-known/smart-configuration"
INTROSPECTION = ".well-known/introspect"


def smart_configuration(base: str) -> dict[str, Any]:
    """The sandbox issues no tokens, so it has no other endpoint."""
    return {
        "introspection_endpoint": f"{base}/{INTROSPECTION}",
        "capabilities": ["permission-patient", "permission-user", "permission-v1", "permission-v2"],
    }


def introspect(request: httpx.Request, tokens: Mapping[str, Identity], base: str) -> dict[str, Any]:
    """RFC 7662's answer about the token in a request's form. Any known token may ask."""
    asked = httpx.QueryParams(request.content.decode(errors="replace")).get("token", "")
    identify(request, tokens)
    if (identity := tokens.get(asked)) is None:
        return {"active": False}
    patient = {"patient": identity.patient.partition("/")[2]} if identity.patient else {}
    return {
        "active": True,
        "scope": " ".join(identity.scopes),
        "sub": identity.reference,
        "fhirUser": urljoin(f"{base}/", identity.reference),
        **patient,
    }
