"""Ask a server's `$validate` about a proposal's results, and read its refusals as issues."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from fhir_proposals.fhir.issues import Issue, Severity, has_errors
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import compact, inherited_labels
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import (
    Forbidden,
    ServerError,
)
from fhir_proposals.store.replies import errors_in

_Findings = dict[int | None, list[Issue]]
_IN_ENTRY = re.compile(r"Bundle\.entry\[(\d+)\](?:\.resource(?:/\*.*?\*/)?)?(.*)")
_CLAIMED_PROFILE = re.compile(r"\.meta\.profile(\[\d+\])?$")


def server_findings(host: Host, entries: Sequence[EntryPlan]) -> _Findings:
    """What the server's `$validate` says about the results of these entries."""
    try:
        return host.with_retries(lambda: validation_findings(host.chart, entries, "server"))
    except Forbidden:
        unasked = "Your token may not use this server's $validate, so its own rules went unchecked."
        return {None: [Issue("warning", "server", unasked, code="forbidden")]}


def issues_of(error: ServerError, sent: Sequence[EntryPlan], rule: str = "server") -> list[Issue]:
    """A refusal as issues: its OperationOutcome, or else the error's message.

    The server counts the entries of the transaction, which starts with those `sent`. The
    issues count those of the proposal.
    """
    indexes = {place: entry.index for place, entry in enumerate(sent)}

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


def validation_findings(client: FhirClient, entries: Sequence[EntryPlan], rule: str) -> _Findings:
    """The faults that these entries would add, in the eyes of one server's `$validate`."""
    results = [(entry, entry.after) for entry in entries if entry.after is not None]
    found = _validate(client, results, rule)
    # A fault that a record already has is not this proposal's, and must not block it for ever.
    faulty = [(e, e.before) for e, _ in results if e.before and found.get(e.index)]
    for index, old in _validate(client, faulty, rule).items():
        if index is not None:
            known = Counter(map(_fingerprint, old))
            found[index] = [issue for issue in found[index] if _is_new(issue, known)]
    return found


def _fingerprint(issue: Issue) -> tuple[str, str]:
    return re.sub(r"\[\d+\]", "", issue.path), issue.message


def _is_new(issue: Issue, known: Counter[tuple[str, str]]) -> bool:
    known[_fingerprint(issue)] -= 1
    return known[_fingerprint(issue)] < 0


def _validate(
    client: FhirClient, results: Sequence[tuple[EntryPlan, Resource]], rule: str
) -> _Findings:
    """One request for all. A collection also lets `urn:uuid` references resolve."""
    found: _Findings = defaultdict(list)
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
    meta = {**resource.get("meta", {}), "security": inherited_labels(resource)}
    return compact({**resource, "meta": compact(meta)})


def _issue(item: Resource, rule: str) -> Issue:
    severities: dict[Any, Severity] = {"warning": "warning", "information": "information"}
    said = item.get("details", {}).get("text") or item.get("diagnostics") or item.get("code")
    where = next(iter(item.get("expression") or item.get("location") or []), "")
    speaker = "The fork" if rule == "fork" else "The server"
    severity = severities.get(item.get("severity"), "error")
    return Issue(severity, rule, f"{speaker} says: {said}", str(where), code="processing")
