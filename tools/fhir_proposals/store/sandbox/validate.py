"""The `$validate` operation. An invalid resource is a 200; a 4xx means that nothing was judged."""

from collections.abc import Callable
from typing import NamedTuple

import httpx

from fhir_proposals.fhir.documents import Document
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.fhir.jsonio import Pointer, Resource
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.memory.messages import StoreError
from fhir_proposals.proposal.validation import Checker
from fhir_proposals.store.errors import ServerError
from fhir_proposals.store.replies import is_a
from fhir_proposals.store.sandbox.media import document_in

_MODES = ("create", "update", "delete", "profile")


class _Input(NamedTuple):
    resource: Resource | None
    pointer: Pointer
    """Where the resource is in the body."""
    values: list[tuple[str, str]]
    """The other parameters."""


def validate(
    request: httpx.Request,
    resource_type: str,
    resource_id: str,
    checker: Checker,
    stored: Callable[[], Resource | None],
) -> Resource:
    """Answer `[type/[id/]]$validate`. `stored` reads the instance that the URL names."""
    document = document_in(request) if request.content else None
    given = _unwrap(document, resource_type)
    values = [*request.url.params.multi_items(), *given.values]
    profiles = [value for name, value in values if name == "profile"]
    mode = dict(values).get("mode", "")
    _check_parameters(values, mode, profiles, resource_id)

    resource = stored() if resource_id and given.resource is None else given.resource
    if resource is None:
        raise StoreError(400, "Send a resource, bare or in a Parameters as `resource`.")
    if mode == "delete":
        return to_outcome([])  # The store lets anything that exists be deleted.
    if resource_type and resource.get("resourceType") != resource_type:
        raise StoreError(400, f"The resource is not a {resource_type}, as the URL says.")
    try:
        verdict = checker.check(resource, profiles)
    except CannotRun as error:
        raise StoreError(502 if isinstance(error, ServerError) else 400, str(error)) from None

    issues = list(verdict.issues)
    if mode == "update" and resource.get("id") != resource_id:
        issues.append(Issue("error", "", f"An update of this URL needs the id {resource_id!r}."))
    if document and given.resource is not None:
        moved = (issue._replace(pointer=given.pointer + issue.pointer) for issue in issues)
        issues = document.located([*document.issues, *moved])
    return verdict._replace(issues=tuple(issues)).outcome()


def _unwrap(document: Document | None, resource_type: str) -> _Input:
    body = document.resource if document else None
    parameters = objects(body, "parameter") if is_a(body, "Parameters") else []
    holders = [p for p in parameters if p.get("name") == "resource"]
    # A bare Parameters, such as a patch, is told from the operation's own by having no `resource`.
    is_bare_parameters = resource_type in ("", "Parameters") and not holders
    if body is None or not is_a(body, "Parameters") or is_bare_parameters:
        return _Input(body, (), [])
    if len(holders) > 1 or not all(isinstance(p.get("resource"), dict) for p in holders):
        raise StoreError(400, "The parameter `resource` holds one resource.")
    values = [(str(p.get("name")), _text_of(p)) for p in parameters if p.get("name") != "resource"]
    if not holders:
        return _Input(None, (), values)
    pointer = ("parameter", body["parameter"].index(holders[0]), "resource")
    return _Input(holders[0]["resource"], pointer, values)


def _text_of(parameter: Resource) -> str:
    for key, value in parameter.items():
        if key.startswith("value") and isinstance(value, str):
            return value
    raise StoreError(400, f"The parameter {parameter.get('name')!r} needs a uri or a code.")


def _check_parameters(
    values: list[tuple[str, str]], mode: str, profiles: list[str], resource_id: str
) -> None:
    for name, _ in values:
        # A misspelt `profile` that was passed over would turn a failure into a pass.
        if name not in ("profile", "mode", "_format", "_pretty"):
            raise StoreError(400, f"$validate takes resource, profile and mode, not {name!r}.")
    if mode and mode not in _MODES:
        raise StoreError(400, f"The mode is one of {', '.join(_MODES)}.")
    if mode == "profile" and not profiles:
        raise StoreError(400, "The mode `profile` needs a profile.")
    if mode in ("update", "delete") and not resource_id:
        raise StoreError(400, f"The mode `{mode}` needs the URL Type/id/$validate.")
