"""Judge a create or a patch against the records that a policy's duplicate search found.

A duplicate is a clinical matter, so it is judged on the chart as the whole proposal would leave
it: stopping an order makes room for its successor. A patch counts only where it makes two
records alike that were not, as resuming a held order can.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import StoreError
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.changes import compare
from fhir_proposals.proposal.chart import memory_chart
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.policy.model import SearchRule
from fhir_proposals.proposal.policy.searches import Marks, marks_of, references_followed
from fhir_proposals.proposal.words import element_words

MOST_SHOWN = 5
"""How many of the records that a create collides with are kept. One is enough to stop it."""
_MOST_CLASHES = 50
"""After so many the create is a conflict, though an identical record might yet have come."""

Likeness = Literal["identical", "clashing", "similar", "unrelated"]


class Search(NamedTuple):
    """A rule, filled in from one entry."""

    rule: SearchRule
    query: str


@dataclass
class Findings:
    """How the chart's records relate to one create."""

    identical: dict[str, Resource] = field(default_factory=dict)
    clashing: dict[str, Resource] = field(default_factory=dict)
    """The same thing, ordered differently."""
    similar: dict[str, Resource] = field(default_factory=dict)
    """Alike only in name, or told apart by the rule's `unless`. The create goes ahead."""
    differences: list[str] = field(default_factory=list)
    """In what the clashing records differ."""
    needs: set[int] = field(default_factory=set)
    """The entries that change or delete a found record, and so alter these findings."""
    is_complete: bool = True
    """Whether there was a code to compare on both sides, as far as can be told."""


class _Marked(NamedTuple):
    resource: Resource
    marks: Marks


class _Candidate(NamedTuple):
    record: Resource
    now: _Marked
    afterwards: _Marked | None
    """None if the proposal takes it out of the search's results."""
    changed_by: int | None


class Duplicates:
    """The results of a plan's duplicate searches, indexed so that each create costs little."""

    def __init__(
        self,
        entries: Sequence[EntryPlan],
        searches: Mapping[int, Sequence[Search]],
        results: Mapping[str, Sequence[Resource]],
        reading: Reading,
    ) -> None:
        self._results = results
        self._reading = reading
        self._by_target = {entry.target: entry for entry in entries if entry.target}
        self._created = {e.full_url: e.proposed for e in entries if e.method == "POST"}
        self._indexes: dict[Search, tuple[dict[str, list[_Candidate]], bool]] = {}
        compared = [
            (search.rule, side)
            for index, own in searches.items()
            for search in own
            for side in (entries[index].proposed, entries[index].before)
        ]
        for rule, query in {search: None for own in searches.values() for search in own}:
            compared += [(rule, side) for r in results[query] for side in (r, self._patched(r))]
        reading.read(
            reference
            for rule, resource in compared
            if resource is not None
            for reference in references_followed(rule, resource)
        )

    def marks(self, rule: SearchRule, resource: Resource) -> Marks:
        """What a rule's `match` finds in a resource. Raises `RuleFailed`."""
        return marks_of(rule, resource, self._resolve)

    def findings(
        self, entry: EntryPlan, searches: Sequence[Search], earlier: Collection[Search]
    ) -> Findings:
        """What these searches found that bears on an entry. Raises `RuleFailed`.

        `earlier` are those of the searches that a patch's target met before the patch.
        """
        found, known = Findings(), self._reading.definitions
        for search in searches:
            new = self._marked(search.rule, entry.after or {})
            old = self._marked(search.rule, entry.before or {}) if search in earlier else None
            index, is_complete = self._index(search)
            if old is None or old.marks != new.marks:
                found.is_complete &= is_complete and new.marks.is_complete and bool(new.marks.codes)
            for candidate in _candidates(new.marks, index):
                if reference_to(candidate.record) == entry.target:
                    continue
                likeness, differences = _compared(search.rule, new, candidate.afterwards, known)
                if old is not None:
                    was = _compared(search.rule, old, candidate.now, known)[0]
                    if was in (likeness, "identical", "clashing"):
                        continue
                if candidate.changed_by is not None and (
                    likeness != _compared(search.rule, new, candidate.now, known)[0]
                ):
                    found.needs.add(candidate.changed_by)
                if likeness != "unrelated":
                    getattr(found, likeness)[reference_to(candidate.record)] = candidate.record
                    found.differences += differences
                if len(found.identical) >= MOST_SHOWN or len(found.clashing) >= _MOST_CLASHES:
                    return found
        return found

    def _resolve(self, reference: str) -> Resource | None:
        return self._created.get(reference) or self._reading.records.get(reference)

    def _marked(self, rule: SearchRule, resource: Resource) -> _Marked:
        local = self._reading.with_local_references(resource)
        return _Marked(local, self.marks(rule, local))

    def _patched(self, record: Resource) -> Resource | None:
        other = self._by_target.get(reference_to(record))
        return (other.after or other.proposed) if other else None

    def _index(self, search: Search) -> tuple[dict[str, list[_Candidate]], bool]:
        """A search's results by each of their marks, and whether all marks could be read."""
        if search not in self._indexes:
            index: dict[str, list[_Candidate]] = {}
            is_complete = True
            for record in self._results[search.query]:
                candidate = self._candidate(search, record)
                sides = [side.marks for side in (candidate.now, candidate.afterwards) if side]
                is_complete &= all(marks.is_complete for marks in sides)
                for mark in {mark for marks in sides for mark in marks.codes | marks.names}:
                    index.setdefault(mark, []).append(candidate)
            self._indexes[search] = index, is_complete
        return self._indexes[search]

    def _candidate(self, search: Search, record: Resource) -> _Candidate:
        now = self._marked(search.rule, record)
        other, patched = self._by_target.get(reference_to(record)), self._patched(record)
        if other is not None and other.method == "DELETE":
            return _Candidate(record, now, None, other.index)
        if other is None or patched is None:
            return _Candidate(record, now, now, None)
        afterwards = self._marked(search.rule, patched)
        # Our search must have agreed with the chart's before it may overrule it.
        stays = is_found(search.query, afterwards.resource) is not False or not is_found(
            search.query, now.resource
        )
        return _Candidate(record, now, afterwards if stays else None, other.index)


def _candidates(marks: Marks, index: Mapping[str, Sequence[_Candidate]]) -> Iterator[_Candidate]:
    seen = set()
    for mark in (*sorted(marks.codes), *sorted(marks.names)):
        for candidate in index.get(mark, ()):
            if (reference := reference_to(candidate.record)) not in seen:
                seen.add(reference)
                yield candidate


def is_found(query: str, record: Resource) -> bool | None:
    """Whether a search would find a stored record. None if only the chart could say."""
    try:
        return bool(memory_chart([record]).search_many([query])[query])
    except StoreError:
        return None


def _compared(
    rule: SearchRule, new: _Marked, old: _Marked | None, definitions: Definitions
) -> tuple[Likeness, list[str]]:
    """How alike a record and a create are, and in what they differ if they clash."""
    if old is None:
        return "unrelated", []
    if new.marks.codes.isdisjoint(old.marks.codes):
        return "unrelated" if new.marks.names.isdisjoint(old.marks.names) else "similar", []
    variables = {"after": new.resource, "existing": old.resource}
    if rule.unless and rule.scope.ask(rule.unless, new.resource, variables):
        return "similar", []
    differences = [
        element_words(leaf[0])
        for change in compare(old.resource, new.resource, definitions)
        # A flag such as `doNotPerform` says the same when it is false and when it is absent.
        if not all(side is None or side is False for side in (change.before, change.after))
        for leaf in change.leaves()
        if leaf[-1] != "display"
        for path in rule.same + (() if change.kind == "remove" else rule.same_if_given)
        if leaf[: len(path)] == path
    ]
    if new.marks.contradicts(old.marks):
        differences.append("code")
    return "clashing" if differences else "identical", differences
