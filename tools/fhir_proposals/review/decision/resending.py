"""Find out whether what a proposal asks for has been rejected before."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import chain

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.patch import PatchError, apply_patch
from fhir_proposals.fhir.references import versioned
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.metadata import text_of
from fhir_proposals.proposal.substances import any_same, substances_of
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


def earlier_rejections(host: Host, review: Review) -> list[Decision]:
    """The rejections of this proposal, or of any of its changes, oldest first."""
    chart, focus = review.chart.store, review.stored.reference if review.stored else None
    found = trail_of(host, identifier_of(review.proposal, host.guide), focus, chart).decisions
    tasks = tasks_among(host, search_all(chart, _rejected_searches(host, review)))
    found += _repeated(host, review, {task.reference for task in tasks} - {review.reference})
    rejections = {decision.reference: decision for decision in found if not decision.approved}
    return sorted(rejections.values(), key=lambda decision: decision.decided)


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


def _repeated(host: Host, review: Review, tasks: Collection[str | None]) -> Iterator[Decision]:
    """The rejections under these Tasks, of a version that shares a change with this proposal."""
    if not tasks:
        return
    chart = review.chart.store
    search = decision_search(host.guide, target=",".join(sorted(filter(None, tasks))))
    decisions = read_decisions(host, search_all(chart, [search]))
    rejected = [d for d in decisions if d.task in tasks and not d.approved]
    # The current version too, since a server need not keep history.
    names = {d.reference: (versioned(d.proposal, d.version), d.proposal) for d in rejected}
    stored = host.readable(chain.from_iterable(names.values()), chart)
    ours = {mark for marks in _marks(review.proposal, host.guide) for mark in marks}
    targets = {entry.target: entry.before or {} for entry in review.plan.entries if entry.target}

    def is_repeated(theirs: Resource) -> bool:
        return (
            any(marks <= ours for marks in _marks(theirs, host.guide))
            or _patches_as_replaced(theirs, review.proposal, targets, host)
            or _patches_as_replaced(review.proposal, theirs, targets, host)
        )

    for decision in rejected:
        copies = filter(None, map(stored.get, names[decision.reference]))
        with suppress(CannotRun):
            held = next((each for each in copies if version_of(each) == decision.version), None)
            if held and is_repeated(unpack_proposal(held).bundle):
                yield decision


def _marks(proposal: Resource, guide: Guide) -> Iterator[set[tuple[str, str]]]:
    """Ways to know each entry again: as data, by its line, and a patch by its main operations.

    A redraft keeps the whole of at least one, whatever it adds.
    """
    for entry in objects(proposal, "entry"):
        url, resource = text(entry, "request", "url"), member(entry, "resource")
        whole = {key: item for key, item in resource.items() if key not in _NOT_THE_CHANGE}
        for parts in filter(None, ([whole], _main_operations(entry))):
            yield {(url, _URN.sub("", dumps(part, sort_keys=True))) for part in parts}
        if line := text_of(entry, "entry-intent", guide):
            yield {(url, line)}


def _patches_as_replaced(
    patching: Resource, replacing: Resource, targets: Mapping[str, Resource], host: Host
) -> bool:
    """Whether one proposal patches into a record what the other writes in its successor.

    A new dose can be asked for by an edit of the order, or by stopping it and making another.
    """
    entries = objects(replacing, "entry")
    touched = targets.keys() & {text(entry, "request", "url") for entry in entries}
    created = [member(e, "resource") for e in entries if text(e, "request", "method") == "POST"]
    for entry in objects(patching, "entry"):
        url = text(entry, "request", "url")
        if url not in touched or not (main := _main_operations(entry)):
            continue
        patch = {"resourceType": "Parameters", "parameter": main}
        for new in (each for each in created if _could_succeed(each, targets[url])):
            with suppress(PatchError):
                if apply_patch(new, patch, host.definitions) == new:
                    return True
    return False


def _could_succeed(new: Resource, old: Resource) -> bool:
    """Whether it is of the same type, and not known to be about something else."""
    if new.get("resourceType") != old.get("resourceType"):
        return False
    ours, theirs = substances_of(new, {}), substances_of(old, {})
    return not (ours and theirs) or any_same(ours, theirs)


def _main_operations(entry: Resource) -> list[Resource]:
    is_patch = text(entry, "request", "method") == "PATCH"
    return list(filter(_is_main, objects(entry.get("resource"), "parameter"))) if is_patch else []


def _is_main(operation: Resource) -> bool:
    """Whether an operation writes data, and not prose or bookkeeping."""
    parts = {text(part, "name"): text(part, "valueString") for part in objects(operation, "part")}
    element = [*parts.get("path", "").split(".")[1:], parts.get("name", "")][0].partition("[")[0]
    return element not in (*_NOT_THE_CHANGE, "note") and not parts.get("value")
