"""Find the earlier rejections of what a proposal asks for, or of another change to its targets.

One dose can be written in many ways, such as an edit, a replacement order or another strength. So a
rejected change to the same record is shown too, with its summary, and the reviewer compares them.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.references import versioned
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.metadata import read_metadata, text_of
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.elements import search_token, search_url
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import identifier_of, unpack_proposal
from fhir_proposals.review.records.task_store import task_search, tasks_among
from fhir_proposals.review.records.trail import trail_of, trail_searches

_URN = re.compile(r"urn:uuid:[0-9a-f-]{36}")
_NOT_THE_CHANGE = ("id", "identifier", "meta", "text", "authoredOn", "created", "recordedDate")


class EarlierRejection(NamedTuple):
    """A rejection under another Task, or of a copy."""

    decision: Decision
    related: str = ""
    """The summary of what was rejected, unless this proposal repeats all of that."""


def earlier_rejections(host: Host, review: Review) -> list[EarlierRejection]:
    """Those of this proposal, of any of its changes or of a change to a target, oldest first."""
    chart, focus = review.chart.store, review.stored.reference if review.stored else None
    same = trail_of(host, identifier_of(review.proposal, host.guide), focus, chart).decisions
    tasks = tasks_among(host, search_all(chart, _rejected_searches(host, review)))
    found = [EarlierRejection(decision) for decision in same if not decision.approved]
    found += _overlapping(host, review, {task.reference for task in tasks} - {review.reference})
    once = {each.decision.reference: each for each in found}
    return sorted(once.values(), key=lambda each: each.decision.decided)


def rejection_searches(host: Host, review: Review) -> list[str]:
    """The searches that `earlier_rejections` starts with, so that they can go in one request."""
    copies = [review.stored.reference] if review.stored else []
    trail = trail_searches(host, identifier_of(review.proposal, host.guide), copies)
    return [*trail, *_rejected_searches(host, review)]


def _rejected_searches(host: Host, review: Review) -> list[str]:
    """For the patient's Tasks that are rejected, and those that were before they were revised."""
    if not review.plan.patient:
        return []
    patient = host.in_chart(review.plan.patient)
    tag = search_token(host.guide.system("proposal-state"), ProposalState.REJECTED)
    return [task_search("rejected", patient=patient), search_url("Task", patient=patient, _tag=tag)]


def _overlapping(
    host: Host, review: Review, tasks: Collection[str | None]
) -> Iterator[EarlierRejection]:
    """The rejections under these Tasks, of a version that shares a change or a target."""
    if not tasks:
        return
    chart = review.chart.store
    search = decision_search(host.guide, target=",".join(sorted(filter(None, tasks))))
    decisions = read_decisions(host, search_all(chart, [search]))
    rejected = [d for d in decisions if d.task in tasks and not d.approved]
    # The current version too, since a server need not keep history.
    names = {d.reference: (versioned(d.proposal, d.version), d.proposal) for d in rejected}
    stored = host.readable(chain.from_iterable(names.values()), chart)
    entries, targets = objects(review.proposal, "entry"), _targets(review.proposal)
    ours = {mark for entry in entries for marks in _marks(entry, host.guide) for mark in marks}
    for decision in rejected:
        copies = filter(None, map(stored.get, names[decision.reference]))
        if not (held := next((c for c in copies if version_of(c) == decision.version), None)):
            continue
        with suppress(CannotRun):
            theirs = unpack_proposal(held).bundle
            repeated = [
                any(marks <= ours for marks in _marks(entry, host.guide))
                for entry in objects(theirs, "entry")
            ]
            if any(repeated) or targets & _targets(theirs):
                summary = read_metadata(theirs, host.guide).summary or "No summary"
                yield EarlierRejection(decision, "" if all(repeated) else summary)


def _marks(entry: Resource, guide: Guide) -> Iterator[set[tuple[str, str]]]:
    """Ways to know an entry again: as data, by its line, and a patch by its main operations.

    A redraft keeps the whole of at least one, whatever it adds.
    """
    url, resource = text(entry, "request", "url"), member(entry, "resource")
    whole = {key: item for key, item in resource.items() if key not in _NOT_THE_CHANGE}
    for parts in filter(None, ([whole], _main_operations(entry))):
        yield {(url, _URN.sub("", dumps(part, sort_keys=True))) for part in parts}
    if line := text_of(entry, "entry-intent", guide):
        yield {(url, line)}


def _targets(proposal: Resource) -> set[str]:
    requests = (member(entry, "request") for entry in objects(proposal, "entry"))
    return {text(each, "url") for each in requests if text(each, "method") != "POST"}


def _main_operations(entry: Resource) -> list[Resource]:
    is_patch = text(entry, "request", "method") == "PATCH"
    return list(filter(_is_main, objects(entry.get("resource"), "parameter"))) if is_patch else []


def _is_main(operation: Resource) -> bool:
    """Whether an operation writes data, and not prose or bookkeeping."""
    parts = {text(part, "name"): text(part, "valueString") for part in objects(operation, "part")}
    element = [*parts.get("path", "").split(".")[1:], parts.get("name", "")][0].partition("[")[0]
    return element not in (*_NOT_THE_CHANGE, "note") and not parts.get("value")
