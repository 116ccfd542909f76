"""Recognise resources, patches, Bundles and CDS Hooks, and read the writes that they ask for."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fhir_proposals.fhir.documents import Source, display_name, parse, read_parts
from fhir_proposals.fhir.errors import CannotRun, ParseError, Refused
from fhir_proposals.fhir.jsonio import Resource, as_resource, decode, dumps, loads
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.lookup import member, text
from fhir_proposals.fhir.memory import StoreError
from fhir_proposals.fhir.memory.entries import JSON_PATCH, entries_of, json_patch_in, request_in
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import security_labels, version_in, version_of
from fhir_proposals.guide import Guide
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.proposal.conversion.cds_hooks import is_cds_hooks, read_cds_hooks
from fhir_proposals.proposal.conversion.requested import RequestedChange, Requests, Verb
from fhir_proposals.proposal.metadata import read_metadata, text_of

_VERBS: dict[str, Verb] = {"POST": "create", "PUT": "put", "PATCH": "patch", "DELETE": "delete"}


def read_requests(
    documents: Any,
    targets: Sequence[str],
    suggestion: str | None,
    guide: Guide,
    *,
    files: bool = True,
) -> Requests:
    """Read one document or a list of them. With `files`, a text or a path names a file."""
    found = Requests()
    for place, document in _documents(documents, "The input", files):
        if isinstance(document, dict) and is_cds_hooks(document):
            read_cds_hooks(document, place, suggestion, found)
        elif text(document, "resourceType") == "Bundle":
            _read_bundle(document, place, guide, found)
        else:
            found.changes.append(_bare(document, place))
        if len(found.changes) > MAX_ENTRIES:
            raise Refused(f"A proposal has at most {MAX_ENTRIES:,} changes. Split the input.")
    _assign(targets, found.changes)
    return found


def _documents(given: Any, place: str, files: bool) -> Iterator[tuple[str, Any]]:
    """Each document with its name. What a file holds never names another file."""
    if files and isinstance(given, str | os.PathLike):
        for name, value in _in_file(given):
            yield from _documents(value, name, False)
    elif isinstance(given, list | tuple) and not _is_json_patch(given):
        for number, item in enumerate(given, 1):
            name = f"{place}, item {number}" if len(given) > 1 else place
            yield from _documents(item, name, files)
    else:
        # Our own copy, with a caller's floats as the decimals that they print as.
        yield place, loads(dumps(as_resource(given) if hasattr(given, "model_dump") else given))


def _in_file(path: Source) -> Iterator[tuple[str, Any]]:
    name = display_name(path)
    parts = list(read_parts(path))
    if not parts:
        raise Refused(f"{name} is empty.")
    for number, data in parts:
        try:
            is_xml = decode(data).lstrip().startswith("<")
            value = parse(data, name).whole() if is_xml else loads(data)
        except ParseError as error:
            where = f"{name}:{number or error.line or 1}:{error.column or 1}"
            raise Refused(f"{where}: {error.message} {error.hint}".rstrip()) from None
        yield (f"{name}:{number}" if number else name), value


def _is_json_patch(value: Sequence[Any]) -> bool:
    return any(isinstance(item, dict) and "op" in item for item in value)


def _bare(document: Any, place: str) -> RequestedChange:
    """A resource or a patch, with no request around it."""
    if isinstance(document, dict) and "op" in document:
        document = [document]
    kind = text(document, "resourceType")
    if isinstance(document, list) or kind == "Parameters" or _holds_json_patch(document):
        return _patch(RequestedChange(place, "patch", body=document))
    if not kind:
        raise Refused(
            f'{place}: This is not a FHIR resource, which has a "resourceType", nor a patch, nor'
            " a CDS Hooks response, card or suggestion."
        )
    if "id" not in document and not version_of(document):
        return RequestedChange(place, "create", body=document)
    url = reference_to(document) if "id" in document else ""
    return RequestedChange(place, "put", url, document, (version_of(document),))


def _holds_json_patch(resource: Any) -> bool:
    return text(resource, "resourceType") == "Binary" and resource.get("contentType") == JSON_PATCH


def _patch(change: RequestedChange) -> RequestedChange:
    """A patch out of its Binary, with the version that it tests for."""
    body = change.body
    if text(body, "resourceType") == "Binary":
        try:
            body = json_patch_in(body)
        except StoreError as error:
            raise change.refusal(str(error)) from None
    tested = (
        text(operation, "value")
        for operation in (body if isinstance(body, list) else ())
        if (text(operation, "op"), text(operation, "path")) == ("test", "/meta/versionId")
    )
    return replace(change, body=body, versions=(*change.versions, *tested))


def _read_bundle(bundle: Resource, place: str, guide: Guide, found: Requests) -> None:
    kind = bundle.get("type")
    if kind not in ("transaction", "batch", "collection", "searchset"):
        raise Refused(f"{place}: Give a Bundle of type transaction, batch or collection.")
    found.about.append(read_metadata(bundle, guide))
    found.identifiers.append(member(bundle, "identifier") or None)
    found.ai |= any(AI_ASSERTED.items() <= label.items() for label in security_labels(bundle))
    where = place
    try:
        for number, entry in enumerate(entries_of(bundle), 1):
            where = f"{place}, entry {number}"
            if kind in ("collection", "searchset") and not member(entry, "request"):
                change = _bare(member(entry, "resource"), where)
            elif text(entry, "request", "method").upper() in ("GET", "HEAD"):
                found.notes.append(f"{where} only reads, and is left out.")
                continue
            else:
                change = _entry(entry, where)
            intent, group = (text_of(entry, f"entry-{n}", guide) for n in ("intent", "group"))
            full_url = text(entry, "fullUrl")
            found.changes.append(replace(change, full_url=full_url, intent=intent, group=group))
    except StoreError as error:
        raise Refused(f"{where}: {error}") from None


def _entry(entry: Resource, place: str) -> RequestedChange:
    request = request_in(entry, "")
    verb, body = _VERBS.get(request.method.upper()), request.body
    if verb is None:
        raise Refused(f"{place}: The method must be POST, PUT, PATCH or DELETE.")
    kind = text(body, "resourceType")
    if verb != "delete" and not (kind or (verb == "patch" and isinstance(body, list))):
        raise Refused(f'{place}: A {request.method} needs a resource, with its "resourceType".')
    if verb == "create":
        if request.url.rstrip("/").rpartition("/")[2] != kind:
            raise Refused(f'{place}: The URL of this POST must be "{kind}", its resource\'s type.')
        return RequestedChange(place, verb, body=body, if_none_exist=request.if_none_exist or "")
    tag = request.if_match or "*"
    versions = ("" if tag == "*" else version_in(tag) or tag.removeprefix("W/"),)
    if verb == "patch":
        return _patch(RequestedChange(place, verb, request.url, body, versions))
    return RequestedChange(place, verb, request.url, body, (*versions, version_of(body)))


def _assign(targets: Sequence[str], changes: list[RequestedChange]) -> None:
    """Give each target to the next patch that has none, or else to the only resource."""
    waiting = [i for i, change in enumerate(changes) if change.verb == "patch" and not change.url]
    if not waiting and len(targets) == len(changes) == 1 and changes[0].verb != "delete":
        verb: Verb = "patch" if changes[0].verb == "patch" else "update"
        changes[0] = replace(changes[0], verb=verb, url=targets[0])
        return
    if len(targets) < len(waiting):
        raise changes[waiting[len(targets)]].refusal(
            "A patch does not say which record it is for. Name the record and the version that"
            " was read, with --target Type/id/_history/n."
        )
    if len(targets) > len(waiting):
        raise CannotRun(f"Give one target for each patch: there are {len(waiting)} patches.")
    for index, target in zip(waiting, targets, strict=True):
        changes[index] = replace(changes[index], url=target)
