"""Ask a terminology server about codes, with FHIR's `$validate-code`."""

import re
from collections.abc import Mapping
from typing import Any

import httpx

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.validation import CodeVerdict, Coding
from fhir_proposals.store.connection import Connection
from fhir_proposals.store.credentials import Credential
from fhir_proposals.store.errors import BadResponse, NotFound, Rejected
from fhir_proposals.store.replies import is_a

# R4 has no field for this, so older servers say it only in prose.
_UNKNOWN_SYSTEM = re.compile(
    r"unknown (code ?system|value ?set)"
    r"|(code ?system|value ?set)( \S+)? (is unknown|is not supported|(could not be|not) found)",
    re.IGNORECASE,
)


class RemoteTerminology:
    """A terminology server. It is sent only codes and displays."""

    def __init__(
        self,
        base_url: str,
        token: Credential = None,
        *,
        headers: Mapping[str, str] | None = None,
        transport: httpx.BaseTransport | None = None,
        allow_http: bool = False,
    ) -> None:
        self._connection = Connection(
            base_url, token, headers=headers, transport=transport, allow_http=allow_http
        )
        self._is_fhir = False

    def __reduce__(self) -> tuple[type["RemoteTerminology"], tuple[str]]:
        return RemoteTerminology, (self._connection.base_url,)

    def validate_code(self, coding: Coding, value_set: str | None) -> CodeVerdict:
        """Whether a code is in a value set or, given None, in its own code system."""
        result, answer = self._ask(coding, value_set)
        message = _value(answer, "message", "valueString") or ""
        display = _value(answer, "display", "valueString") or ""
        if result:
            # HAPI passes a wrong display, and says so only in its message.
            wrong = coding.display not in ("", display) and "display" in message.lower()
            return CodeVerdict(True, message, display, display_ok=not wrong)
        if result is None or _is_unknown_to_server(answer, message):
            return CodeVerdict(None, message)
        if coding.display:
            # Others fail it as they do a wrong code. Asking about the code alone tells which.
            result, answer = self._ask(coding._replace(display=""), value_set)
            display = _value(answer, "display", "valueString") or display
        return CodeVerdict(result, message, display, display_ok=not result)

    def _ask(self, coding: Coding, value_set: str | None) -> tuple[bool | None, Resource]:
        if value_set:
            url, _, version = value_set.partition("|")
            arguments = [
                ("url", "valueUri", url),
                ("valueSetVersion", "valueString", version),
                ("system", "valueUri", coding.system),
                ("systemVersion", "valueString", coding.version),
                ("inferSystem", "valueBoolean", not coding.system),
            ]
        else:
            arguments = [
                ("url", "valueUri", coding.system),
                ("version", "valueString", coding.version),
            ]
        arguments += [
            ("code", "valueCode", coding.code),
            ("display", "valueString", coding.display),
        ]
        parameters = [{"name": name, key: value} for name, key, value in arguments if value]
        path = f"{'ValueSet' if value_set else 'CodeSystem'}/$validate-code"
        try:
            body = {"resourceType": "Parameters", "parameter": parameters}
            answer = self._connection.send("POST", path, body).resource
        except (NotFound, Rejected):
            self._require_fhir_server()
            return None, {}
        result = _value(answer, "result", "valueBoolean")
        if answer is None or not isinstance(result, bool):
            raise BadResponse(f"{self._connection.base_url} did not answer {path} with a result.")
        return result, answer

    def _require_fhir_server(self) -> None:
        """A mistyped URL answers 404 too, and must not pass for a server that knows nothing."""
        if not self._is_fhir:
            try:
                found = self._connection.send("GET", "metadata").resource
            except (NotFound, Rejected):
                found = None
            if not is_a(found, "CapabilityStatement"):
                raise BadResponse(f"{self._connection.base_url} is not a FHIR server's base URL.")
            self._is_fhir = True


def _is_unknown_to_server(answer: Resource, message: str) -> bool:
    """A server also says `false` of a code whose system it has never heard of."""
    parameters = objects(answer, "parameter")
    issues = [issue for p in parameters for issue in objects(member(p, "resource"), "issue")]
    return (
        any(p.get("name") in ("x-unknown-system", "x-caused-by-unknown-system") for p in parameters)
        or any(issue.get("code") == "not-found" for issue in issues)
        or bool(_UNKNOWN_SYSTEM.search(message))
    )


def _value(answer: Resource | None, name: str, key: str) -> Any:
    return next((p.get(key) for p in objects(answer, "parameter") if p.get("name") == name), None)
