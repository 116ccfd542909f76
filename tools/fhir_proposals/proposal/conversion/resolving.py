"""Settle requested changes against a chart: which record, which version, and what result."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at, one_or_more, text
from fhir_proposals.fhir.patch import apply_json_patch, apply_patch
from fhir_proposals.fhir.references import (
    parse_reference,
    reference_to,
    split_version,
    unversioned,
    versioned,
)
from fhir_proposals.fhir.versions import is_partial, version_of
from fhir_proposals.proposal.changes import content
from fhir_proposals.proposal.chart import is_local
from fhir_proposals.proposal.conversion.requested import RequestedChange
from fhir_proposals.proposal.conversion.tidying import with_stored_digits, without_empties
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.subjects import may_have_subject
from fhir_proposals.proposal.words import listing

_REPLAY = re.compile(r"identifier=[A-Za-z0-9._~:/@-]+\|[A-Za-z0-9._~:/@-]+")


class SettledChange(NamedTuple):
    """A write with both its sides. A delete has no `after`.

    A create has no `before`, unless its `ifNoneExist` found that record.
    """

    request: RequestedChange
    before: Resource | None
    after: Resource | None
    names: tuple[str, ...] = ()
    """What other writes may call it."""


def settle(
    changes: Sequence[RequestedChange], reading: Reading, notes: list[str], *, pin_current: bool
) -> list[SettledChange]:
    """Each change with its record at the version that its author read. Raises `Refused`."""
    changes = _without_conditions(changes, reading)
    reading.read(
        (name for change in changes for name in _made_up_names(change)),
        needed=[unversioned(change.url) for change in changes if change.url],
    )
    pins = [_pin(change, reading, pin_current) for change in changes]
    reading.read((), needed=pins)
    return [_settled(c, pin, reading, notes) for c, pin in zip(changes, pins, strict=True)]


def encoded_search(change: RequestedChange, search: str, reading: Reading) -> str:
    """A search as a chart takes it. A server may ignore a parameter, so each must be R4's."""
    path, _, query = search.partition("?")
    resource_type = reading.localised(f"{path}/id").removesuffix("/id")
    if resource_type not in reading.definitions.resource_types:
        raise change.refusal(f"{search} is not a search of this chart.")
    known = reading.definitions.search_parameters(resource_type)
    pairs = [tuple(map(unquote, pair.partition("=")[::2])) for pair in query.split("&")]
    for name, value in pairs:
        if name.partition(":")[0].partition(".")[0] not in known or not value:
            raise change.refusal(f'In {search}, "{name}" is unknown or has no value.')
    return f"{resource_type}?" + "&".join(f"{quote(n, ':')}={quote(v, '')}" for n, v in pairs)


def only_match(change: RequestedChange, search: str, found: Iterable[Resource]) -> str:
    """The reference to what a search found, or "" if it found nothing."""
    names = list(map(reference_to, found))
    if len(names) > 1:
        raise change.refusal(f"{search} finds {listing(names)}. Name the one that is meant.")
    return next(iter(names), "")


def _condition(change: RequestedChange) -> str:
    if change.if_none_exist:
        query = change.if_none_exist.rpartition("?")[2]
        return f"{change.body['resourceType']}?{query}"
    return change.url if "?" in change.url else ""


def _replay_condition(resource: Any, query: str) -> str:
    """A search, if it may be a proposal's `ifNoneExist` for this resource. Otherwise ""."""
    carried = one_or_more(at(resource, "identifier"))
    conditions = (f"identifier={each.get('system')}|{each.get('value')}" for each in carried)
    return query if _REPLAY.fullmatch(query) and query in conditions else ""


def _without_conditions(
    changes: Sequence[RequestedChange], reading: Reading
) -> list[RequestedChange]:
    """The changes with a plain reference for each search, or as creates where none is found."""
    searches = [(each := _condition(c)) and encoded_search(c, each, reading) for c in changes]
    results = reading.search(filter(None, searches))
    plain = []
    for change, search in zip(changes, searches, strict=True):
        match = search and only_match(change, _condition(change), results[search])
        kept = search and _replay_condition(change.body, unquote(search.partition("?")[2]))
        if change.if_none_exist and match:
            # The plan says of a patient's own record that it exists, and checks whose it is.
            if not (kept and may_have_subject(change.body["resourceType"], reading.definitions)):
                change = replace(change, url=match)
        elif match:
            change = replace(change, url=match)
        elif search and change.verb == "put" and not any(change.versions):
            change = replace(change, verb="create", url="")
        elif search and change.verb != "create":
            raise change.refusal(f"{change.url} finds nothing in the chart.")
        if change.verb != "create":
            change = replace(change, url=reading.localised(change.url))
            if not is_local(change.url, reading.definitions):
                raise change.refusal(
                    f'"{change.url}" does not name a record of this chart. Give its Type/id, or'
                    " leave out the id and the version of a new one."
                )
        plain.append(replace(change, if_none_exist=kept))
    return plain


def _made_up_names(change: RequestedChange) -> list[str]:
    """The `Type/id` that an author gave a new resource, which the server will not keep."""
    if change.verb != "create":
        return []
    parsed = parse_reference(change.full_url)
    named = [reference_to(change.body)] if text(change.body, "id") else []
    return named + ([parsed.name] if parsed else [])


def _pin(change: RequestedChange, reading: Reading, pin_current: bool) -> str:
    """What to read as the version that the author read. "" for what is to be created."""
    if change.verb == "create":
        return ""
    target, in_url = split_version(change.url)
    current, named = reading.records[target], {in_url, *change.versions} - {""}
    if len(named) > 1:
        raise change.refusal(f"This names versions {listing(sorted(named))} of {target}. Keep one.")
    if current is None:
        if change.verb == "put" and not named:
            return ""
        raise change.refusal(f"{target} is not in the chart.")
    if not named and not pin_current:
        raise change.refusal(
            f"This does not say which version of {target} it was made from, so an edit made since"
            " could be undone unseen. Give the meta.versionId that was read, or pass --pin-current"
            " if the record cannot have changed."
        )
    return target if named <= {version_of(current)} else versioned(target, named.pop())


def _settled(
    change: RequestedChange, pin: str, reading: Reading, notes: list[str]
) -> SettledChange:
    if not pin:
        names = (change.full_url, *_made_up_names(change))
        if change.verb == "put":
            notes.append(f"{change.place}: {change.url} is not in the chart, so it is created.")
            if text(change.body, "resourceType") != change.url.partition("/")[0]:
                raise change.refusal(f"The resource is not of the type that {change.url} names.")
            names = (change.full_url, change.url)
        existing = reading.records[change.url] if change.url else None
        if existing and not _may_match_wrongly(change, reading):
            return SettledChange(change, existing, existing, names)  # Any match will do.
        return SettledChange(change, existing, without_empties(change.body), names)
    before, (target, version) = reading.records.get(pin), split_version(pin)
    # A server without history may answer a versioned read with whatever version it has.
    if before is None or version not in ("", version_of(before)):
        raise change.refusal(
            f"The chart cannot supply version {version} of {target}. It is at version"
            f" {version_of(reading.records[target]) or 'unknown'}: read it again, and edit that."
        )
    if change.verb == "delete":
        return SettledChange(change, before, None)
    after = with_stored_digits(without_empties(_result(change, before, reading)), before)
    return SettledChange(change, before, after, (change.full_url,) * (change.verb != "patch"))


def _may_match_wrongly(change: RequestedChange, reading: Reading) -> bool:
    """Whether a condition could find another person, or another of a patient's records."""
    kind = change.body["resourceType"]
    is_by_identifier = bool(change.if_none_exist)
    return (
        not is_by_identifier if kind == "Patient" else may_have_subject(kind, reading.definitions)
    )


def _result(change: RequestedChange, before: Resource, reading: Reading) -> Resource:
    try:
        if isinstance(change.body, list):
            return apply_json_patch(before, change.body)
        if change.verb == "patch":
            return apply_patch(before, change.body, reading.definitions)
    except Refused as error:
        raise change.refusal(f"The patch does not fit {reference_to(before)}. {error}") from None
    if is_partial(change.body) and not is_partial(before):
        raise change.refusal(
            "This is marked as only part of the record, so the rest would be removed. Edit the"
            " whole record, or give a patch."
        )
    # A `meta` that only names the version does not remove labels and profiles.
    edited: Resource = change.body
    return edited if "meta" in content(edited) else {**edited, "meta": before.get("meta")}
