"""The interactions that make a version: create, update, patch and delete."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource, clone, same
from fhir_proposals.fhir.memory.entries import json_patch_in
from fhir_proposals.fhir.memory.messages import Guard, Request, Response, StoreError
from fhir_proposals.fhir.memory.query import pairs_in
from fhir_proposals.fhir.memory.reads import Reader
from fhir_proposals.fhir.memory.table import Table, Version
from fhir_proposals.fhir.references import parse_relative
from fhir_proposals.fhir.versions import version_in

Relink = Callable[[Resource, Resource | None], Resource]
"""Takes what is about to be stored and what it replaces, and gives what to store."""

_PERMISSIONS = {"POST": "c", "PUT": "u", "PATCH": "u", "DELETE": "d"}


def _as_it_is(resource: Resource, _before: Resource | None) -> Resource:
    return resource


@dataclass(frozen=True)
class Writer:
    """Writes to a table."""

    table: Table
    reader: Reader
    definitions: Definitions
    clock: Callable[[], datetime]
    new_id: Callable[[str, str | None], str]

    def write(self, request: Request, guard: Guard) -> Response:
        """Answer a write that stands alone."""
        resource_type, resource_id = self.target(request, guard)
        if resource_id:
            return self.change(request, resource_type, resource_id, guard)
        if found := self.duplicate(request, resource_type, guard):
            return unchanged(found)
        return self.create(request, self.new_id(resource_type, None), guard)

    def target(self, request: Request, guard: Guard) -> tuple[str, str]:
        """Check a write's URL, body and permission. Gives its type, and its id unless a POST."""
        method = request.method
        if method not in _PERMISSIONS:
            raise StoreError(405, f"This store does not support the method {method!r}.")
        path, _, text = request.url.partition("?")
        if pairs_in(text):
            raise StoreError(400, f"This store does not support a conditional {method} by URL.")
        local = parse_relative(path)
        if (method == "POST") == bool(local) or (local and local.version):
            form = "Type" if method == "POST" else "Type/id"
            raise StoreError(400, f"The URL of a {method} is {form}, not {path!r}.")
        resource_type = self.reader.known_type(local.type if local else path)
        resource_id = local.id if local else ""
        guard.allow(_PERMISSIONS[method], resource_type)
        if method == "POST" and request.if_none_exist is not None:
            guard.allow("s", resource_type)  # The answer may be what the condition found.
        if method in ("POST", "PUT"):
            _check_identity(request.body, resource_type, resource_id)
        return resource_type, resource_id

    def duplicate(self, request: Request, resource_type: str, guard: Guard) -> Version | None:
        """The resource that a conditional create finds already there."""
        if request.if_none_exist is None:
            return None
        condition = request.if_none_exist.removeprefix(f"{resource_type}?").removeprefix("?")
        return self.reader.only_match(f"{resource_type}?{condition}", request.base, guard)

    def create(
        self, request: Request, resource_id: str, guard: Guard, relink: Relink = _as_it_is
    ) -> Response:
        """Store a POST's resource under a new id."""
        resource_type = request.body["resourceType"]
        if self.table.find(resource_type, resource_id):
            raise StoreError(409, f"The id {resource_type}/{resource_id} is taken.")
        after = {**relink(request.body, None), "id": resource_id}
        guard.accept(None, after)
        return self._append("POST", resource_type, resource_id, after, 201)

    def change(
        self,
        request: Request,
        resource_type: str,
        resource_id: str,
        guard: Guard,
        relink: Relink = _as_it_is,
    ) -> Response:
        """Carry out a PUT, PATCH or DELETE."""
        method = request.method
        if method == "PATCH":
            self.reader.existing(resource_type, resource_id, None)
        latest = self.table.find(resource_type, resource_id)
        before = latest.resource if latest else None
        _check_pin(request, latest)
        if method == "DELETE":
            if before is None:
                return Response(204)
            guard.accept(before, None)
            return self._append(method, resource_type, resource_id, None, 204)

        after = request.body
        if method == "PATCH" and before is not None:
            after = self._patched(before, request)
            _check_identity(after, resource_type, resource_id)
        after = relink(after, before)
        guard.accept(before, after)
        if latest and before and same(_content(before), _content(after)):
            return unchanged(latest)
        return self._append(method, resource_type, resource_id, after, 200 if before else 201)

    def _patched(self, before: Resource, request: Request) -> Resource:
        from fhir_proposals.fhir.patch import PatchError, apply_json_patch, apply_patch

        patch = request.body
        kind = patch.get("resourceType") if isinstance(patch, dict) else None
        if kind == "Binary":
            patch = json_patch_in(patch)
        try:
            if kind == "Parameters":
                return apply_patch(before, patch, self.definitions)
            if isinstance(patch, list):
                return apply_json_patch(before, patch)
        except PatchError as error:
            status = 400 if error.reason == "malformed" else 422
            raise StoreError(status, f"The patch cannot be applied. {error}") from error
        raise StoreError(400, "A patch is a Parameters resource, a JSON Patch, or one in a Binary.")

    def _append(
        self, method: str, resource_type: str, resource_id: str, after: Resource | None, status: int
    ) -> Response:
        number = _next_number(self.table.versions(resource_type, resource_id))
        updated = self.clock().isoformat(timespec="milliseconds")
        stored = None
        if after is not None:
            content = clone(_content(after))
            meta = {"versionId": number, "lastUpdated": updated, **content.pop("meta")}
            stored = {"resourceType": resource_type, "id": resource_id, "meta": meta, **content}
        version = Version(resource_type, resource_id, number, stored, method, updated)
        self.table.append(version)
        return Response(status, stored, version.location if stored else "")


def unchanged(version: Version) -> Response:
    """The response to a write that had nothing to do."""
    return Response(200, version.resource, version.location)


def _check_identity(resource: object, resource_type: str, resource_id: str) -> None:
    if not isinstance(resource, dict) or resource.get("resourceType") != resource_type:
        raise StoreError(400, f"The resource must be a {resource_type}, as its URL says.")
    if resource_id and resource.get("id") != resource_id:
        raise StoreError(400, f"The resource must have the id {resource_id!r}, as its URL says.")
    if not isinstance(resource.get("meta", {}), dict):
        raise StoreError(400, "The resource's meta must be an object.")


def _check_pin(request: Request, latest: Version | None) -> None:
    if request.if_match is None:
        return
    pin = version_in(request.if_match)
    if not pin:
        raise StoreError(400, f'A pin is written W/"version", not {request.if_match!r}.')
    if latest is None or latest.resource is None:
        raise StoreError(412, f"{request.url} is pinned to version {pin}, but is not there.")
    if latest.version != pin:
        raise StoreError(
            412, f"{request.url} is pinned to version {pin}, but is at version {latest.version}."
        )


def _content(resource: Resource) -> Resource:
    """A resource without what the store sets in its `meta`."""
    meta = resource.get("meta", {})
    kept = {key: value for key, value in meta.items() if key not in ("versionId", "lastUpdated")}
    return {**resource, "meta": kept}


def _next_number(versions: list[Version]) -> str:
    """The next version: one more than the last that is a number, as not all need be."""
    last = next((int(v.version) for v in reversed(versions) if v.version.isdecimal()), 0)
    return str(max(last, len(versions)) + 1)
