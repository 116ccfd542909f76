"""Who may call the sandbox, and what they may do."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import httpx

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.documents import Source, display_name
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.fhir.memory.messages import StoreError
from fhir_proposals.fhir.references import (
    parse_reference,
    parse_relative,
    reference_to,
    references_in,
)
from fhir_proposals.guide import Guide
from fhir_proposals.store.connection import is_loopback

_SCOPE = re.compile(r"(patient|user|system)/(\*|[A-Z][A-Za-z]+)\.(read|write|\*|(?=.)c?r?u?d?s?)")
_FIRST_VERSION_SCOPES = {"read": "rs", "write": "cud", "*": "cruds"}
_VERBS = {"c": "create", "r": "read", "u": "update", "d": "delete", "s": "search"}


@dataclass(frozen=True)
class Identity:
    """Who a token stands for, and its SMART scopes: `user/Task.crus`, `user/*.read`."""

    reference: str
    scopes: tuple[str, ...] = ("user/*.cruds",)
    patient: str = ""
    """The `Patient/id` to whom its `patient/` scopes are confined."""

    def __post_init__(self) -> None:
        # An absolute one names a person on a chart server, where this holds only review records.
        if not parse_reference(self.reference):
            raise CannotRun("An identity is a reference such as Practitioner/123.")
        if self.patient and _patient_named(self.patient) != self.patient:
            raise CannotRun("A token's patient is a reference such as Patient/123.")
        for scope in self.scopes:
            found = _SCOPE.fullmatch(scope)
            if found and found[1] == "patient" and not self.patient:
                raise CannotRun(f"{scope} needs a patient, such as `patient: Patient/123`.")
            if not found or found[2] not in {"*", *core().resource_types}:
                raise CannotRun(f"{scope!r} is not a scope such as user/Task.crus or user/*.read.")

    def require(self, permission: str, resource_type: str) -> None:
        """Raise a 403 unless a scope grants one letter of `cruds` on a type."""
        if not self._levels(permission, resource_type):
            raise StoreError(403, f"{self.reference} may not {_VERBS[permission]} {resource_type}.")

    def reaches(self, permission: str, resource: Resource) -> bool:
        """False if only a `patient/` scope grants this, and the record is of other patients."""
        if not self.patient or self._levels(permission, resource["resourceType"]) - {"patient"}:
            return True
        named = set(map(_patient_named, [reference_to(resource), *references_in(resource)])) - {""}
        return not named or self.patient in named

    def _levels(self, permission: str, resource_type: str) -> set[str]:
        return {
            scope[1]
            for scope in filter(None, map(_SCOPE.fullmatch, self.scopes))
            if scope[2] in ("*", resource_type)
            and permission in _FIRST_VERSION_SCOPES.get(scope[3], scope[3])
        }

    def require_own_decision(self, resource: Resource, guide: Guide, store: MemoryStore) -> None:
        """Raise a 403 if this is a decision that names anyone else, so that none can be forged."""
        if not _is_decision(resource, guide):
            return
        names = [self.reference]
        # Someone whom this store does not hold is the person of that id on the review's chart.
        if parse_relative(self.reference) and store.read(self.reference) is None:
            names += (f"{base}/{self.reference}" for base in _charts_of(resource, guide, store))
        agents = [member(agent, "who").get("reference") for agent in objects(resource, "agent")]
        if len(agents) != 1 or agents[0] not in names:
            raise StoreError(
                403,
                "Only the one agent that a decision names may write it. This token is of "
                f"{self.reference}, and a person on another server is named by their full URL.",
            )


def _charts_of(decision: Resource, guide: Guide, store: MemoryStore) -> list[str]:
    """The base URL of the chart server, if the decision is on one Task, and that names one."""
    targets = (text(target, "reference") for target in objects(decision, "target"))
    tasks = [store.read(name) for name in targets if name.startswith("Task/")]
    return [
        text(item, "valueUrl")
        for item in objects(tasks[0] if len(tasks) == 1 else None, "input")
        for coding in objects(member(item, "type"), "coding")
        if (coding.get("system"), coding.get("code")) == (guide.system("task-input"), "chart")
    ]


def _patient_named(reference: str) -> str:
    parsed = parse_reference(reference)
    return parsed.name if parsed and parsed.type == "Patient" else ""


def _is_decision(resource: Resource, guide: Guide) -> bool:
    """A reader may know a decision by its tag or by its activity, so either is guarded."""
    if resource.get("resourceType") != "Provenance":
        return False
    marks = [
        (guide.system("proposal-record"), "decision"),
        (guide.system("proposal-activity"), "approve"),
        (guide.system("proposal-activity"), "reject"),
    ]
    codings = objects(member(resource, "meta"), "tag") + objects(
        member(resource, "activity"), "coding"
    )
    return any((coding.get("system"), coding.get("code")) in marks for coding in codings)


def identify(request: httpx.Request, tokens: Mapping[str, Identity] | None) -> Identity | None:
    """Whose token a request carries. None if the sandbox is open to all."""
    if tokens is None:
        return None
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise StoreError(401, "This sandbox needs a bearer token.")
    if token not in tokens:
        raise StoreError(401, "This sandbox does not know that token.")
    return tokens[token]


def refuse_web_pages(request: httpx.Request) -> None:
    """Any page in the user's browser can send requests to loopback. None may use the sandbox."""
    # A page can have its own name resolve to this machine, and is then of the "same origin".
    if not is_loopback(request.url.host):
        raise StoreError(403, "Call the sandbox as 127.0.0.1 or localhost.")
    headers = request.headers
    opened_by_user = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    from_page = headers.get("sec-fetch-site", "none") != "none" and not opened_by_user
    if from_page or "origin" in headers:
        raise StoreError(403, "The sandbox does not answer web pages.")


def load_tokens(path: Source) -> dict[str, Identity]:
    """Read YAML that maps each token to an `identity` and its `scopes`. No error shows a token."""
    import yaml

    from fhir_proposals.guide.source import read_settings

    name, root = display_name(path), read_settings(path)
    if not isinstance(root, yaml.MappingNode) or not root.value:
        raise CannotRun(f"{name} must map each token to its identity and scopes.")

    tokens: dict[str, Identity] = {}
    for key, value in root.value:
        pairs = value.value if isinstance(value, yaml.MappingNode) else []
        fields = {str(field.value): node.value for field, node in pairs}
        try:
            if not isinstance(key.value, str) or not re.fullmatch(r"[!-~]+", key.value):
                raise CannotRun("A token is ASCII text with no spaces.")
            if key.value in tokens:
                raise CannotRun("This token is given twice.")
            if len(pairs) != len(fields) or fields.keys() - {"patient"} != {"identity", "scopes"}:
                raise CannotRun("A token has an identity and scopes, and perhaps a patient.")
            scopes = fields["scopes"]
            if not isinstance(scopes, str):
                scopes = " ".join(str(getattr(node, "value", "?")) for node in scopes)
            tokens[key.value] = Identity(
                str(fields["identity"]), tuple(scopes.split()), str(fields.get("patient", ""))
            )
        except CannotRun as error:
            raise CannotRun(f"{name}:{key.start_mark.line + 1}: {error}") from None
    return tokens
