"""Find out whether the chart already holds what a proposal would create.

A transaction deletes, then creates, then patches. So `ifNoneExist` cannot match what the proposal
deletes, but does match what it is about to patch. A duplicate is a clinical matter, and is judged
on the chart as the whole proposal would leave it: stopping an order makes room for its successor.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import quote

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import UnsupportedSearch
from fhir_proposals.proposal.changes import compare, content
from fhir_proposals.proposal.chart import memory_chart
from fhir_proposals.proposal.drift import classify
from fhir_proposals.proposal.metadata import objects
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.proposal.policy.judge import applies, write_of
from fhir_proposals.proposal.policy.model import Policy, RuleFailed, SearchRule
from fhir_proposals.proposal.policy.searches import search_for
from fhir_proposals.proposal.reading import Reading
from fhir_proposals.proposal.references import reference_to, subjects
from fhir_proposals.proposal.words import element_words, listing, noun

_BOOKKEEPING = ("identifier", "meta", "text", "authoredOn", "created")
_MOST_SHOWN = 5
"""Matches of one search. One is enough to stop a create, and every entry would repeat the rest."""


@dataclass(frozen=True)
class _Searches:
    """What to ask the chart about one create."""

    replay: str | None
    duplicates: Mapping[str, SearchRule]
    issues: tuple[Issue, ...]


class _Found(NamedTuple):
    """The matches of one search that the proposal leaves standing, and who retires the others."""

    records: Sequence[Resource] = ()
    retired_by: Sequence[int] = ()


def with_collisions(
    entries: Sequence[EntryPlan], reading: Reading, policy: Policy
) -> list[EntryPlan]:
    """The entries, with each create classified against the chart and against the other creates."""
    creates = [entry for entry in entries if entry.outcome is Outcome.CREATE]
    searches = {entry.index: _searches(entry, reading, policy) for entry in creates}
    replays = {each.replay: None for each in searches.values() if each.replay}
    results = reading.search(
        [*replays, *(q for each in searches.values() for q in each.duplicates)]
    )
    by_target = {entry.target: entry for entry in entries if entry.target}
    found = {
        query: _standing(query, records, by_target, once_patched=query not in replays)
        for query, records in results.items()
    }
    clashes = dict(_clashes(creates, searches))
    classified = list(entries)
    for entry in creates:
        own = searches[entry.index]
        result = _classified(entry, own, found).noting(own.issues, Outcome.DENIED)
        clash = clashes.get(entry.index)
        classified[entry.index] = result.noting([clash] if clash else [])
    return classified


def _searches(entry: EntryPlan, reading: Reading, policy: Policy) -> _Searches:
    token = entry.entry["request"].get("ifNoneExist", "").removeprefix("identifier=")
    replay = f"{entry.type}?identifier={quote(token, safe='')}" if token else None
    rules = [rule for rule in policy.duplicates if entry.type == rule.type]
    if not rules or entry.proposed is None:
        return _Searches(replay, {}, ())
    write = write_of(entry)
    patient = next(map(reading.localised, subjects(entry.proposed)), None)
    try:
        rules = [rule for rule in rules if applies(rule.scope, write)]
        queries = {query: rule for rule in rules if (query := search_for(rule, write, patient))}
    except RuleFailed as failure:
        return _Searches(replay, {}, (entry.issue("policy-failed", str(failure)),))
    if queries or not rules:
        return _Searches(replay, queries, ())
    message = (
        f"The chart was not searched for the same {noun(entry.type)}, because this one lacks a"
        " code or reference that the search needs."
    )
    return _Searches(replay, {}, (entry.issue("duplicates-unchecked", message, "warning"),))


def _standing(
    query: str,
    records: Sequence[Resource],
    by_target: Mapping[str, EntryPlan],
    *,
    once_patched: bool,
) -> _Found:
    standing, retired_by = [], []
    for record in records:
        other = by_target.get(reference_to(record))
        if other and (
            other.method == "DELETE" or (once_patched and not _still_found(other, query))
        ):
            retired_by.append(other.index)
        else:
            standing.append(record)
    return _Found(standing[:_MOST_SHOWN], retired_by)


def _classified(entry: EntryPlan, searches: _Searches, found: Mapping[str, _Found]) -> EntryPlan:
    replay = found.get(searches.replay or "", _Found())
    results = (replay, *(found[query] for query in searches.duplicates))
    if needs := sorted({index for result in results for index in result.retired_by}):
        entry = replace(entry, needs=tuple(needs))
    candidates = {
        reference_to(record): (record, _unlike(entry, record, rule))
        for query, rule in searches.duplicates.items()
        for record in found[query].records
    }
    duplicates = [record for record, differences in candidates.values() if not differences]
    if existing := replay.records or duplicates:
        drift = classify(entry.entry, matches=replay.records, duplicates=duplicates)
        issue = entry.issue(
            drift.reason, drift.message, "error" if drift.outcome.blocks else "warning"
        )
        entry = replace(entry, outcome=drift.outcome, reason=drift.reason, existing=tuple(existing))
        return entry.noting([issue, *_lost(entry, existing[0])], Outcome.CONFLICT)
    if candidates:
        unlike = listing(name for _, differences in candidates.values() for name in differences)
        message = (
            f"The chart already has this {noun(entry.type)} ({listing(candidates)}), but with a"
            f" different {unlike}. Change or stop that one rather than add another."
        )
        similar = tuple(record for record, _ in candidates.values())
        entry = replace(entry, reason="near-duplicate", existing=similar)
        return entry.noting([entry.issue(entry.reason, message)], Outcome.CONFLICT)
    return entry


def _still_found(patch: EntryPlan, query: str) -> bool:
    patched = patch.after or patch.proposed
    if patched is None or patch.basis is None:
        return True
    try:
        was, now = (memory_chart([r]).search_many([query])[query] for r in (patch.basis, patched))
    except UnsupportedSearch:
        return True
    # Our search must have agreed with the chart's before it may overrule it.
    return bool(now) or not was


def _unlike(entry: EntryPlan, duplicate: Resource, rule: SearchRule) -> list[str]:
    return [
        element_words(leaf[0])
        for change in compare(duplicate, entry.proposed)
        for leaf in change.leaves()
        if leaf[-1] != "display" and any(leaf[: len(path)] == path for path in rule.same)
    ]


def _lost(entry: EntryPlan, existing: Resource) -> Iterator[Issue]:
    """What the create says and the existing record does not. None of it will be written."""
    lost = [
        element_words(change.steps[0].name)
        for change in compare(content(existing), content(entry.proposed or {}))
        if change.kind in ("add", "change") and change.steps[0].name not in _BOOKKEEPING
    ]
    if lost:
        message = f"The existing record differs in its {listing(lost)}, and will stay as it is."
        yield entry.issue("existing-differs", message, "warning")


def _clashes(
    creates: Sequence[EntryPlan], searches: Mapping[int, _Searches]
) -> Iterator[tuple[int, Issue]]:
    """Creates that collide with one another. For one entry, the graver issue comes last."""
    first_with: dict[str, int] = {}
    carriers: dict[tuple[str, str], list[int]] = {}
    for entry in creates:
        for query in searches[entry.index].duplicates:
            if (first := first_with.setdefault(query, entry.index)) != entry.index:
                message = f"Change {first + 1} adds the same {noun(entry.type)}."
                yield entry.index, entry.issue("repeated", message, "warning")
        for identifier in _identifiers(entry.proposed or {}):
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


def _identifiers(resource: Resource) -> list[Resource]:
    single = resource.get("identifier")
    return [single] if isinstance(single, dict) else objects(resource, "identifier")
