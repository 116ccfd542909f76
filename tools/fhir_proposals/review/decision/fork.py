"""Ask the server about a proposal, and try it on copies of its records on a disposable fork."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import reference_to, references_in
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.decision.readiness import with_obstacles
from fhir_proposals.review.decision.review import Notes, Review
from fhir_proposals.review.decision.server_rules import (
    issues_of,
    server_findings,
    validation_findings,
)
from fhir_proposals.review.errors import TOO_LARGE
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import compact, without_version
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import (
    Conflict,
    Forbidden,
    NotFound,
    PartlyApplied,
    Rejected,
    ServerError,
    TooLarge,
    UnknownOutcome,
)
from fhir_proposals.store.replies import entry_status, written
from fhir_proposals.store.scratch import Scratch, text_of
from fhir_proposals.store.transactions import transaction_of

FORK_DEPTH = 3
"""How many references away from the proposal a record is still copied to the fork."""


def ask_servers(
    host: Host, review: Review, fork: FhirClient | None = None, *, probe: bool = False
) -> Review:
    """The review with what the server, and the fork if there is one, say about its results.

    An error from either stands in the way of approval. The host's server is not written to, but
    for the Basic records of `probe`, which is as for `with_obstacles`.
    """
    entries = review.plan.writes
    try:
        notes = defaultdict(list, server_findings(host, entries))
    except TooLarge:
        notes = defaultdict(list, {None: [Issue("error", "server", TOO_LARGE, code="too-long")]})
    if fork is not None:
        for index, issues in _fork_findings(host, fork, entries).items():
            notes[index] += issues
    return with_obstacles(host, replace(review, notes=dict(notes)), probe=probe)


def _fork_findings(host: Host, fork: FhirClient, entries: Sequence[EntryPlan]) -> Notes:
    if any(_is_same_server(client, fork) for client in {host.client, host.chart}):
        raise CannotRun("The fork must be a disposable server, not the one that holds the chart.")
    made: list[str] = []
    try:
        copies = _copy(host, fork, entries, made)
        on_fork = [_moved(host, entry, copies) for entry in entries]
        notes = validation_findings(fork, on_fork, "fork")
        notes.setdefault(None, []).extend(_trial(fork, on_fork, made))
        return notes
    except UnknownOutcome as error:
        raise CannotRun(
            f"The fork did not answer, and may still hold copies of the patient's records. {error}"
        ) from None
    finally:
        _clean(fork, made)


def _is_same_server(client: FhirClient, fork: FhirClient) -> bool:
    """One server has many URLs, so see whether a scratch record on the fork shows up on it."""
    if fork.base_url == client.base_url:
        return True
    with suppress(Forbidden, NotFound, Rejected), Scratch(fork) as scratch:
        witness = scratch.record("witness")
        name = reference_to(witness)
        return text_of(client.read_many([name])[name]) == text_of(witness)
    return False


def _copy(
    host: Host, fork: FhirClient, entries: Sequence[EntryPlan], made: list[str]
) -> dict[str, str]:
    """Copy the targets and what they refer to, under new ids: nothing on the fork is touched."""
    records = {entry.target: entry.before for entry in entries if entry.before}
    frontier: list[Any] = [[entry.before, entry.after] for entry in entries]
    for _ in range(FORK_DEPTH):
        wanted = {host.local(link) for link in references_in(frontier)} - {None, *records}
        found = host.chart.read_many(sorted(map(str, wanted))) if wanted else {}
        frontier = [resource for resource in found.values() if resource]
        records.update({name: resource for name, resource in found.items() if resource})
    urns = {name: uuid.uuid4().urn for name in records}
    creates = [
        {
            "fullUrl": urns[name],
            "resource": _detached(host, {**without_version(resource), "id": None}, urns),
            "request": {"method": "POST", "url": resource["resourceType"]},
        }
        for name, resource in records.items()
    ]
    try:
        return dict(zip(records, _run(fork, creates, made), strict=True))
    except (Rejected, Conflict, PartlyApplied) as error:
        raise CannotRun(f"The fork refused the copy of the chart. {error}") from None


def _detached(host: Host, value: Any, copies: dict[str, str]) -> Any:
    """A value whose references name the copies. One to anything else keeps only its text."""
    if isinstance(value, list):
        return [_detached(host, item, copies) for item in value]
    if not isinstance(value, dict):
        return value
    members = {key: _detached(host, item, copies) for key, item in value.items()}
    link = members.get("reference")
    if isinstance(link, str) and (local := host.local(link)):
        members["reference"] = copies.get(local)
        if local not in copies:
            members.setdefault("display", local)
    return {key: item for key, item in members.items() if item is not None}


def _moved(host: Host, entry: EntryPlan, copies: dict[str, str]) -> EntryPlan:
    target = copies.get(entry.target, "")

    def on_fork(resource: Resource | None) -> Resource | None:
        if resource is None:
            return None
        renamed = {**without_version(resource), "id": target.partition("/")[2] or None}
        detached: Resource = _detached(host, renamed, copies)
        return detached

    return replace(entry, target=target, before=on_fork(entry.before), after=on_fork(entry.after))


def _trial(fork: FhirClient, entries: Sequence[EntryPlan], made: list[str]) -> list[Issue]:
    methods = {"POST": "POST", "PATCH": "PUT", "DELETE": "DELETE"}
    requests = [
        compact(
            {
                "fullUrl": None if entry.target else entry.full_url,
                "resource": entry.after,
                "request": {"method": methods[entry.method], "url": entry.target or entry.type},
            }
        )
        for entry in entries
    ]
    try:
        _run(fork, requests, made)
    except (Rejected, Conflict, PartlyApplied) as error:
        return issues_of(error, entries, rule="fork")
    return [Issue("information", "fork", "The fork ran the transaction.", code="informational")]


def _run(fork: FhirClient, entries: list[Resource], made: list[str]) -> list[str]:
    """Run a transaction, noting what it created even if it fails half way."""
    response: Resource = {}
    try:
        if entries:
            response = fork.transaction(transaction_of(*entries))
    except PartlyApplied as error:
        response = error.response
        raise
    finally:
        created = [
            written(result).reference
            for asked, result in zip(entries, response.get("entry", []), strict=False)
            if asked["request"]["method"] == "POST" and entry_status(result) == 201
        ]
        made += created
    return created


def _clean(fork: FhirClient, made: Iterable[str]) -> None:
    deletes = [{"request": {"method": "DELETE", "url": name}} for name in made]
    try:
        if deletes:
            fork.transaction(transaction_of(*deletes))
    except ServerError as error:
        raise CannotRun(
            f"{len(deletes)} copies of the patient's records could not be deleted from the fork "
            f"at {fork.base_url}. Wipe it. {error}"
        ) from None
