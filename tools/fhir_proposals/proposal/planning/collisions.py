"""Find out whether the chart already holds what a proposal would create, or bring back into force.

A transaction deletes, then creates, then patches. So `ifNoneExist` cannot match what the proposal
deletes, but does match what it is about to patch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at, one_or_more
from fhir_proposals.fhir.references import reference_to, unversioned
from fhir_proposals.proposal.changes import compare, content
from fhir_proposals.proposal.drift import classify_create
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.proposal.planning.duplicates import (
    MOST_SHOWN,
    Duplicates,
    Findings,
    Search,
    is_found,
)
from fhir_proposals.proposal.planning.permission import write_of
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.policy.judge import applies
from fhir_proposals.proposal.policy.model import Policy, ResolvedWrite, RuleFailed, SearchRule
from fhir_proposals.proposal.policy.searches import search_for
from fhir_proposals.proposal.subjects import subjects
from fhir_proposals.proposal.words import element_words, listing, noun

_BOOKKEEPING = ("identifier", "meta", "text", "authoredOn", "created")
_NOT_ORDERED = ("proposal", "plan", "directive", "option")


def with_collisions(
    entries: Sequence[EntryPlan], reading: Reading, policy: Policy
) -> list[EntryPlan]:
    """The entries, each classified against the chart's records and against the other entries."""
    creates = [entry for entry in entries if entry.outcome is Outcome.CREATE]
    classified = list(entries)
    searches: dict[int, list[Search]] = {}
    earlier: dict[int, list[Search]] = {}
    for entry in entries:
        try:
            if entry.outcome is Outcome.CREATE:
                classified[entry.index], searches[entry.index] = _of_create(entry, reading, policy)
            elif entry.outcome in (Outcome.UPDATE, Outcome.REBASE):
                own, earlier[entry.index] = _of_patch(entry, reading, policy)
                searches |= {entry.index: own} if own else {}
        except RuleFailed as failure:
            classified[entry.index] = entry.denied_by(failure)
    replays = {entry.index: query for entry in creates if (query := _replay_search(entry))}
    results = reading.search(
        [*replays.values(), *(search.query for own in searches.values() for search in own)]
    )

    duplicates = Duplicates(entries, searches, results, reading)
    deleters = {entry.target: entry.index for entry in entries if entry.method == "DELETE"}
    first_with: dict[tuple[str, str], int] = {}
    for index, own in searches.items():
        entry = classified[index]
        try:
            found = duplicates.findings(entry, own, met := earlier.get(index, ()))
            repeats = _repeated(entry, [s for s in own if s not in met], duplicates, first_with)
        except RuleFailed as failure:
            classified[index] = entry.denied_by(failure)
            continue
        matches = results[replays[index]] if index in replays else []
        found.needs |= {deleters[name] for name in map(reference_to, matches) if name in deleters}
        standing = [record for record in matches if reference_to(record) not in deleters]
        classified[index] = _classified(
            entry, standing[:MOST_SHOWN], found, reading.definitions
        ).noting(repeats)
    for index, issue in _shared_identifiers(creates):
        classified[index] = classified[index].noting([issue])
    return classified


def _replay_search(entry: EntryPlan) -> str | None:
    token = entry.entry["request"].get("ifNoneExist", "").removeprefix("identifier=")
    return f"{entry.type}?identifier={quote(token, safe='')}" if token else None


def _of_create(
    entry: EntryPlan, reading: Reading, policy: Policy
) -> tuple[EntryPlan, list[Search]]:
    """A create's duplicate searches, and the create, marked if none could be filled in."""
    rules = [rule for rule in policy.duplicates if entry.type == rule.type]
    if not rules or entry.after is None:
        return entry, []
    write = write_of(entry)
    filled = [_filled(rule, write, entry.after, reading) for rule in rules]
    own = [search for search in filled if search and search.query]
    return entry.noting([_unchecked(entry)] if any(filled) and not own else []), own


def _of_patch(
    entry: EntryPlan, reading: Reading, policy: Policy
) -> tuple[list[Search], list[Search]]:
    """The searches in which a patch could make a duplicate, and those its target met before."""
    own, met = [], []
    for rule in (rule for rule in policy.duplicates if entry.type == rule.type):
        assert entry.before is not None
        assert entry.after is not None
        write = write_of(entry)
        search = _filled(rule, write, entry.after, reading)
        if not (search and search.query):
            continue
        changed = {leaf[0] for leaf in write.leaves}
        was, now = (
            is_found(search.query, reading.with_local_references(side))
            for side in (entry.before, entry.after)
        )
        if was is None:
            # Only the chart can run this search, so go by the names of its parameters.
            enters = any(name.lower() in search.query.replace("-", "") for name in changed)
        else:
            enters = bool(now) and not was
        enters |= _is_acted_on(entry.after) and not _is_acted_on(entry.before)
        if not enters and _filled(rule, write, entry.before, reading) == search:
            if rule.words.isdisjoint(changed):
                continue
            met.append(search)
        own.append(search)
    return own, met


def _is_acted_on(record: Resource) -> bool:
    """A plan or a prohibition may stand beside an order, though a search finds both."""
    return record.get("intent") not in _NOT_ORDERED and not record.get("doNotPerform")


def _filled(
    rule: SearchRule, write: ResolvedWrite, record: Resource, reading: Reading
) -> Search | None:
    """A rule's search for one side of a write, with no query if a value is missing.

    None if the rule is not about that side.
    """
    local = reading.with_local_references(record)
    side = replace(write, before=None, after=local)
    if not applies(rule.scope, side):
        return None
    patient = next(map(unversioned, subjects(local, reading.definitions)), None)
    return Search(rule, search_for(rule, side, patient) or "")


def _unchecked(entry: EntryPlan) -> Issue:
    message = (
        f"Check that the chart does not already have this {noun(entry.type)}. A code or reference"
        " that the comparison needs is missing or could not be read."
    )
    return entry.issue("duplicates-unchecked", message, "warning")


def _classified(
    entry: EntryPlan, matches: Sequence[Resource], found: Findings, definitions: Definitions
) -> EntryPlan:
    if entry.outcome.blocks:
        return entry
    entry = entry.needing(found.needs)
    thing, identical = noun(entry.type), list(found.identical.values())
    if entry.method == "PATCH" and (twins := found.identical | found.clashing):
        message = (
            f"The chart already has this {thing} ({listing(twins)}), so this change would put it"
            " there twice. Stop or change that one in the same proposal."
        )
        entry = replace(
            entry, reason="makes-duplicate", existing=tuple(twins.values())[:MOST_SHOWN]
        )
        return entry.noting([entry.issue(entry.reason, message)], Outcome.CONFLICT)
    # Sorted, so that every host names the same record and gets the same plan digest.
    if existing := sorted(matches or identical, key=lambda record: str(record.get("id"))):
        drift = classify_create(thing, matches, identical)
        issue = entry.issue(drift.reason, drift.message, drift.severity)
        entry = replace(entry, outcome=drift.outcome, reason=drift.reason, existing=tuple(existing))
        issues = [issue]
        if lost := missing_from(existing[0], entry.proposed or {}, definitions):
            message = f"The existing record differs in its {listing(lost)}, and will stay as it is."
            issues.append(entry.issue("existing-differs", message, "warning"))
        return entry.noting(issues, Outcome.CONFLICT)
    if found.clashing:
        message = (
            f"The chart already has this {thing} ({listing(found.clashing)}), but with a different"
            f" {listing(found.differences)}. Change or stop that one rather than add another."
        )
        clashing = tuple(found.clashing.values())[:MOST_SHOWN]
        entry = replace(entry, reason="near-duplicate", existing=clashing)
        return entry.noting([entry.issue(entry.reason, message)], Outcome.CONFLICT)
    if found.similar:
        message = (
            f"The chart has a similar {thing} ({listing(found.similar)}). This one would stand"
            " beside it."
        )
        entry = entry.noting([entry.issue("similar-exists", message, "warning")])
    return entry if found.is_complete else entry.noting([_unchecked(entry)])


def missing_from(existing: Resource, created: Resource, definitions: Definitions) -> list[str]:
    """The elements, in words, in which a create says something that an existing record does not."""
    return [
        element_words(change.steps[0].name)
        for change in compare(content(existing), content(created), definitions)
        if change.kind in ("add", "change")
        and change.steps[0].name not in _BOOKKEEPING
        and any(leaf[-1] != "display" for leaf in change.leaves())
    ]


def _repeated(
    entry: EntryPlan,
    searches: Sequence[Search],
    duplicates: Duplicates,
    first_with: dict[tuple[str, str], int],
) -> list[Issue]:
    """A warning if an earlier entry is of the same thing. `first_with` learns of this one."""
    keys = [
        (query, code)
        for rule, query in searches
        for code in duplicates.marks(rule, entry.proposed or {}).codes
    ]
    first = min((first_with.setdefault(key, entry.index) for key in keys), default=entry.index)
    message = f"Change {first + 1} adds the same {noun(entry.type)}."
    return [] if first == entry.index else [entry.issue("repeated", message, "warning")]


def _shared_identifiers(creates: Sequence[EntryPlan]) -> Iterator[tuple[int, Issue]]:
    carriers: dict[tuple[str, str], list[int]] = {}
    for entry in creates:
        for identifier in one_or_more(at(entry.proposed, "identifier")):
            search = f"identifier={identifier.get('system')}|{identifier.get('value')}"
            carriers.setdefault((entry.type, search), []).append(entry.index)
    for entry in creates:
        sharing = carriers.get((entry.type, entry.entry["request"].get("ifNoneExist")), ())
        other = next((index for index in sharing if index != entry.index), None)
        if other is not None:
            message = (
                f"Change {other + 1} has the same identifier, so a server could skip this one."
            )
            yield entry.index, entry.issue("shared-identifier", message)
