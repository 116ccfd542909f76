"""Ask servers about their own rules: `$validate`, and a trial run on a disposable fork."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue, Severity, has_errors
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.decision.opening import Notes, Review
from fhir_proposals.review.host import Host
from fhir_proposals.review.records import elements
from fhir_proposals.store.client import FhirClient, written
from fhir_proposals.store.errors import (
    Conflict,
    Forbidden,
    NotFound,
    PartlyApplied,
    Rejected,
    ServerError,
    UnknownOutcome,
)
from fhir_proposals.store.replies import errors_in
from fhir_proposals.store.scratch import Scratch, text_of

FORK_DEPTH = 3
"""How many references away from the proposal a record is still copied to the fork."""

_IN_ENTRY = re.compile(r"Bundle\.entry\[(\d+)\](?:\.resource(?:/\*.*?\*/)?)?(.*)")
_CLAIMED_PROFILE = re.compile(r"\.meta\.profile(\[\d+\])?$")


def ask_servers(host: Host, review: Review, fork: FhirClient | None = None) -> Review:
    """The review with what the server, and the fork if there is one, say about its results.

    An error from either stands in the way of approval. The host's server is not written to.
    """
    entries = [entry for entry in review.plan.entries if entry.outcome.writes]
    notes = {index: list(issues) for index, issues in server_findings(host, entries).items()}
    if fork is not None:
        for index, issues in _fork_findings(host, fork, entries).items():
            notes.setdefault(index, []).extend(issues)
    return replace(review, notes=notes)


def server_findings(host: Host, entries: Sequence[EntryPlan]) -> Notes:
    """What the server's `$validate` says about the results of these entries."""
    try:
        return host.patiently(lambda: _findings(host.client, entries, "server"))
    except Forbidden:
        unasked = "Your token may not use this server's $validate, so its own rules went unchecked."
        return {None: [Issue("warning", "server", unasked, code="forbidden")]}


def issues_of(
    error: ServerError, sent: Sequence[EntryPlan], first: int = 0, rule: str = "server"
) -> list[Issue]:
    """A refusal as issues: its OperationOutcome, or else the error's message.

    The server counts the entries of the transaction, in which those `sent` start at `first`. The
    issues count those of the proposal.
    """
    indexes = {place: entry.index for place, entry in enumerate(sent, first)}

    def placed(issue: Issue) -> Issue:
        if (located := _IN_ENTRY.match(issue.path)) is None:
            return issue
        index = indexes.get(int(located[1]))
        rest = issue.path.partition("]")[2]
        return issue._replace(path="" if index is None else f"Bundle.entry[{index}]{rest}")

    issues = [placed(_issue(item, rule)) for item in (error.outcome or {}).get("issue", [])]
    if has_errors(issues):
        return issues
    return [Issue("error", rule, str(error), code="exception"), *issues]


def _findings(client: FhirClient, entries: Sequence[EntryPlan], rule: str) -> Notes:
    results = [(entry, entry.after) for entry in entries if entry.after is not None]
    found = _validate(client, results, rule)
    # A fault that a record already has is not this proposal's, and must not block it for ever.
    faulty = [(e, e.before) for e, _ in results if e.before and has_errors(found.get(e.index, ()))]
    for index, old in _validate(client, faulty, rule).items():
        known = {(issue.path, issue.message) for issue in old}
        found[index] = [
            issue._replace(severity="warning", hint="The record already has this fault.")
            if issue.is_error and (issue.path, issue.message) in known and index is not None
            else issue
            for issue in found.get(index, [])
        ]
    return found


def _validate(
    client: FhirClient, results: Sequence[tuple[EntryPlan, Resource]], rule: str
) -> dict[int | None, list[Issue]]:
    """One request for all. A collection also lets `urn:uuid` references resolve."""
    found: dict[int | None, list[Issue]] = defaultdict(list)
    members = [
        {
            "fullUrl": f"{client.base_url}/{entry.target}" if entry.target else entry.full_url,
            "resource": _without_ai_label(resource),
        }
        for entry, resource in results
    ]
    collection = {"resourceType": "Bundle", "type": "collection"}
    outcome = client.validate({**collection, "entry": members}) if members else None
    for item in (outcome or {}).get("issue", []):
        issue = _issue(item, rule)
        located = _IN_ENTRY.match(issue.path)
        # Our own validator has given the advice, so only what the server would refuse is kept.
        if not issue.is_error:
            continue
        # Not knowing a profile is no fault of the record's, and HAPI stores it all the same.
        if _CLAIMED_PROFILE.search(issue.path):
            issue = issue._replace(severity="warning")
        if located and int(located[1]) < len(results):
            entry = results[int(located[1])][0]
            found[entry.index].append(issue._replace(path=entry.type + located[2]))
        else:
            found[None].append(issue)
    # Some servers answer an operation that they lack with an error like any other.
    if list(found) == [None] and errors_in(client.validate(collection)):
        return {}
    return dict(found)


def _without_ai_label(resource: Resource) -> Resource:
    """A server with only R4's own terminology calls that label an error, and yet stores it."""
    meta = {**resource.get("meta", {}), "security": elements.inherited_labels(resource)}
    return elements.compact({**resource, "meta": elements.compact(meta)})


def _issue(item: Resource, rule: str) -> Issue:
    severities: dict[Any, Severity] = {"warning": "warning", "information": "information"}
    said = item.get("details", {}).get("text") or item.get("diagnostics") or item.get("code")
    where = next(iter(item.get("expression") or item.get("location") or []), "")
    speaker = "The fork" if rule == "fork" else "The server"
    severity = severities.get(item.get("severity"), "error")
    return Issue(severity, rule, f"{speaker} says: {said}", str(where), code="processing")


def _fork_findings(host: Host, fork: FhirClient, entries: Sequence[EntryPlan]) -> Notes:
    if _is_same_server(host.client, fork):
        raise CannotRun("The fork must be a disposable server, not the one that holds the chart.")
    made: list[str] = []
    try:
        copies = _copy(host, fork, entries, made)
        on_fork = [_moved(host, entry, copies) for entry in entries]
        notes = {index: list(said) for index, said in _findings(fork, on_fork, "fork").items()}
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
        wanted = {host.local(link) for link in elements.references_in(frontier)} - {None, *records}
        found = host.client.read_many(sorted(map(str, wanted))) if wanted else {}
        frontier = [resource for resource in found.values() if resource]
        records.update({name: resource for name, resource in found.items() if resource})
    if not records:
        return {}
    urns = {name: uuid.uuid4().urn for name in records}
    creates = [
        {
            "fullUrl": urns[name],
            "resource": _detached(host, {**elements.unversioned(resource), "id": None}, urns),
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
        renamed = {**elements.unversioned(resource), "id": target.partition("/")[2] or None}
        detached: Resource = _detached(host, renamed, copies)
        return detached

    return replace(entry, target=target, before=on_fork(entry.before), after=on_fork(entry.after))


def _trial(fork: FhirClient, entries: Sequence[EntryPlan], made: list[str]) -> list[Issue]:
    methods = {"POST": "POST", "PATCH": "PUT", "DELETE": "DELETE"}
    requests = [
        elements.compact(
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
            response = fork.transaction(_transaction(entries))
    except PartlyApplied as error:
        response = error.response
        raise
    finally:
        created = [
            written(result).reference
            for asked, result in zip(entries, response.get("entry", []), strict=False)
            if asked["request"]["method"] == "POST"
            and str(result.get("response", {}).get("status")).startswith("201")
        ]
        made += created
    return created


def _clean(fork: FhirClient, made: Iterable[str]) -> None:
    deletes = [{"request": {"method": "DELETE", "url": name}} for name in made]
    try:
        if deletes:
            fork.transaction(_transaction(deletes))
    except ServerError as error:
        raise CannotRun(
            f"{len(deletes)} copies of the patient's records could not be deleted from the fork "
            f"at {fork.base_url}. Wipe it. {error}"
        ) from None


def _transaction(entries: list[Resource]) -> Resource:
    return {"resourceType": "Bundle", "type": "transaction", "entry": entries}
