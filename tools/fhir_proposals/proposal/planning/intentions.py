"""What each entry of a proposal asks for, before any chart is read."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.lookup import member
from fhir_proposals.fhir.references import unversioned
from fhir_proposals.fhir.versions import pinned_version
from fhir_proposals.proposal.changes import compare
from fhir_proposals.proposal.chart import is_local
from fhir_proposals.proposal.metadata import HOW_TO_PROPOSE
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.proposal.planning.standards import Standards

_INTENDED = {"POST": Outcome.CREATE, "PATCH": Outcome.UPDATE, "DELETE": Outcome.DELETE}


def validated(bundle: Resource, standards: Standards) -> tuple[list[Issue], list[EntryPlan]]:
    """The proposal's own issues, and each entry as what it intends, or as invalid."""
    if (kind := bundle.get("resourceType")) != "Bundle":
        message = f'A proposal is a "Bundle", not a "{kind}".'
        return [Issue("error", "not-a-bundle", message, hint=HOW_TO_PROPOSE)], []
    written = bundle.get("entry")
    written = written if isinstance(written, list) and len(written) <= MAX_ENTRIES else []
    whole: list[Issue] = []
    by_entry: defaultdict[object, list[Issue]] = defaultdict(list)
    for issue in standards.proposal_issues(bundle):
        in_entry = written and len(issue.pointer) > 1 and issue.pointer[0] == "entry"
        (by_entry[issue.pointer[1]] if in_entry else whole).append(issue)
    if not written and not has_errors(whole):
        whole.append(Issue("error", "no-entries", "The proposal has no entries.", "Bundle"))
    # The validator may have given up early, so the entries that it did not fault are not sound.
    if any(
        issue.code == "too-costly" for issues in (whole, *by_entry.values()) for issue in issues
    ):
        unchecked = Issue("error", "unchecked", "There were too many errors to check this.")
        for index in range(len(written)):
            by_entry[index] += [] if has_errors(by_entry[index]) else [unchecked]
    known = standards.context.definitions
    return whole, [_intention(i, entry, by_entry[i], known) for i, entry in enumerate(written)]


def _intention(
    index: int, written: Any, issues: list[Issue], definitions: Definitions
) -> EntryPlan:
    entry = written if isinstance(written, dict) else {}
    request = member(entry, "request")
    method, url = str(request.get("method")), str(request.get("url"))
    unplanned = EntryPlan(
        index, entry, Outcome.INVALID, full_url=str(entry.get("fullUrl")), issues=tuple(issues)
    )
    # Nothing is read on the strength of the validator's word alone.
    addressed = (
        url in definitions.resource_types if method == "POST" else is_local(url, definitions)
    )
    if method not in _INTENDED or not addressed or url != unversioned(url):
        unclear = unplanned.issue("request", "This is not a plain create, patch or delete.")
        return unplanned if has_errors(issues) else unplanned.noting([unclear])
    target = "" if method == "POST" else url
    known = partial(replace, unplanned, method=method, type=url.partition("/")[0], target=target)
    if has_errors(issues):
        return known()
    if target:
        return known(outcome=_INTENDED[method], pinned_version=pinned_version(entry))
    resource = entry["resource"]
    changes = compare(None, resource, definitions)
    return known(outcome=Outcome.CREATE, after=resource, proposed=resource, changes=changes)
