"""Find out whether what a proposal asks for has been rejected before."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.references import versioned
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.metadata import text_of
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.elements import search_token, search_url
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import identifier_of, unpack_proposal
from fhir_proposals.review.records.task_store import task_search, tasks_among
from fhir_proposals.review.records.trail import trail_of, trail_searches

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
    stored = host.readable((versioned(d.proposal, d.version) for d in rejected), chart)
    ours = set(_changes(review.proposal, host.guide))
    for decision in rejected:
        with suppress(CannotRun):
            held = stored.get(versioned(decision.proposal, decision.version))
            if held and not ours.isdisjoint(_changes(unpack_proposal(held).bundle, host.guide)):
                yield decision


def _changes(proposal: Resource, guide: Guide) -> Iterator[tuple[str, str]]:
    """Each entry as data and by its generated line. A redraft keeps at least one."""
    for entry in objects(proposal, "entry"):
        url = text(entry, "request", "url")
        for part in _parts(entry):
            yield url, re.sub(r"urn:uuid:[0-9a-f-]{36}", "", dumps(part, sort_keys=True))
        if line := text_of(entry, "entry-intent", guide):
            yield url, line


def _parts(entry: Resource) -> list[Resource]:
    """A create as a whole, and a patch by its operations, since a redraft may add others."""
    resource = member(entry, "resource")
    whole = {key: item for key, item in resource.items() if key not in _NOT_THE_CHANGE}
    operations = (
        objects(resource, "parameter") if resource.get("resourceType") == "Parameters" else []
    )
    return [whole, *(each for each in operations if _element_of(each) not in _NOT_THE_CHANGE)]


def _element_of(operation: Resource) -> str:
    """The element of a record that an operation's path begins with, or that it adds."""
    parts = {text(part, "name"): text(part, "valueString") for part in objects(operation, "part")}
    return [*parts.get("path", "").split(".")[1:], parts.get("name", "")][0]
