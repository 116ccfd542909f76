"""Tell whether a record that a person names can be what a lost write left in the chart.

A server may add to a record and respell it, so only what rules the record out is looked for.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.references import parse_relative, references_in
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.policy.searches import Marks, marks_in
from fhir_proposals.review.execution.read_back import history_of
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import read_instant

CLOCKS_DIFFER_BY = timedelta(minutes=5)
"""How far the chart server's clock may be behind that of the host that sent the write."""

_SUBJECT_MATTER = (
    *("code", "medication", "vaccineCode", "questionnaire", "serviceType"),
    *("payload", "description", "title", "type", "relationship", "category"),
)
"""The first of these elements that a record has says what it is about."""


def why_not_written(
    host: Host, entry: EntryPlan, name: str, patient: str | None, sent: datetime | None
) -> str:
    """Why the record `name` cannot show this write, as a clause. Nothing, if it can."""
    found = host.chart.read_many([name])[name]
    if found is None:
        return "" if entry.method == "DELETE" else "the chart has no such record"
    relative = Reading(host.chart, host.definitions).with_local_references
    record, *earlier = map(relative, (found, *history_of(host, name)))
    if entry.method != "POST":
        if _is_older(record, sent) or version_of(record) == entry.pinned_version:
            return "it has not changed since the write was sent"
        untouched = all(_is_as_before(entry, each) for each in (record, *earlier))
        return "it has been edited, but not in this way" if untouched else ""
    if patient and patient not in map(host.local, references_in(record)):
        return "it is not about this patient"
    if any(_is_older(each, sent) for each in (record, *earlier)):
        return "it was there before the write was sent"
    approved = relative(entry.after or entry.proposed or {})
    return "" if _is_about_the_same(host, approved, record) else "it is about something else"


def _is_older(record: Resource, sent: datetime | None) -> bool:
    stored = read_instant(text(record, "meta", "lastUpdated"))
    return bool(stored and sent and stored < sent - CLOCKS_DIFFER_BY)


def _is_as_before(entry: EntryPlan, record: Resource) -> bool:
    """Whether each element that an update changes is as it was before."""
    before, after = entry.before, entry.after
    if before is None or after is None:
        return False
    names = {name for name in {*before, *after} if not same(before.get(name), after.get(name))}
    changed = names - {"meta", "text"}
    return bool(changed) and all(same(before.get(name), record.get(name)) for name in changed)


def _is_about_the_same(host: Host, approved: Resource, record: Resource) -> bool:
    ours, theirs = (marks_in(objects(each, "identifier")) for each in (approved, record))
    if ours.contradicts(theirs):
        return False
    for element in _SUBJECT_MATTER:
        ours, theirs = _marks(host, approved, element), _marks(host, record, element)
        if ours.codes or ours.names:
            shared = ours.codes & theirs.codes or ours.names & theirs.names
            return bool(shared) and not ours.contradicts(theirs)
    return True


def _marks(host: Host, resource: Resource, element: str) -> Marks:
    """Those of an element in any of its types: a server may turn a drug's code into a link."""
    terms = list(_terms([value for key, value in resource.items() if key.startswith(element)]))
    links = [text(term, "reference") for term in terms]
    linked = {f"#{each.get('id')}": each for each in objects(resource, "contained")}
    linked |= host.readable(filter(parse_relative, links), host.chart)
    codes = (member(linked.get(link), "code") for link in links)
    return marks_in([code or term for code, term in zip(codes, terms, strict=True)])


def _terms(values: Sequence[Any]) -> Iterator[Resource]:
    for value in values:
        if isinstance(value, list):
            yield from _terms(value)
        elif isinstance(value, dict):
            yield value
            yield from _terms([value.get("contentString"), value.get("contentReference")])
        elif isinstance(value, str):
            yield {"text": value}
