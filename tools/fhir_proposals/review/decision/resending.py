"""Find out whether what a proposal asks for has been rejected before."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.metadata import text_of
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.elements import record_token, search_url
from fhir_proposals.review.records.marker import Marker, markers_among
from fhir_proposals.review.records.storage import unpack_proposal
from fhir_proposals.review.records.trail import trail_of

_NOT_THE_CHANGE = ("id", "identifier", "meta", "text", "authoredOn", "created", "recordedDate")


def earlier_rejections(host: Host, review: Review) -> list[Decision]:
    """The rejections, under other Tasks, of this proposal or of any of its changes."""
    chart, identifier = review.chart, member(review.proposal, "identifier")
    rejections = [d for d in trail_of(host, identifier, chart=chart).decisions if not d.approved]
    if review.plan.patient:
        tasks = markers_among(host, search_all(chart, [rejected_search(host, review.plan.patient)]))
        if repeated := [task.reference for task in _repeated(host, review, tasks)]:
            search = decision_search(host.guide, target=",".join(repeated))
            found = read_decisions(search_all(chart, [search]), host.guide)
            rejections += [d for d in found if not d.approved and d.task in repeated]
    own = review.reference or ""
    others = {d.reference: d for d in rejections if d.task != own}
    return sorted(others.values(), key=lambda decision: decision.decided)


def rejected_search(host: Host, patient: str) -> str:
    """The search for a patient's rejected reviews."""
    code = record_token(host.guide, "review")
    return search_url("Task", code=code, patient=patient, status="rejected")


def _repeated(host: Host, review: Review, tasks: Sequence[Marker]) -> Iterator[Marker]:
    tasks = [task for task in tasks if task.reference != review.reference]
    reading = Reading(review.chart, host.definitions)
    reading.read(task.focus for task in tasks)
    ours = set(_changes(review.proposal, host.guide)) if tasks else set()
    for task in tasks:
        with suppress(CannotRun):
            held = reading.records.get(task.focus)
            if held and not ours.isdisjoint(_changes(unpack_proposal(held).bundle, host.guide)):
                yield task


def _changes(proposal: Resource, guide: Guide) -> Iterator[tuple[str, str]]:
    """Each entry twice, as data and by its generated line. A redraft keeps at least one."""
    for entry in objects(proposal, "entry"):
        url, resource = text(entry, "request", "url"), member(entry, "resource")
        content = {key: item for key, item in resource.items() if key not in _NOT_THE_CHANGE}
        yield url, re.sub(r"urn:uuid:[0-9a-f-]{36}", "", dumps(content, sort_keys=True))
        if line := text_of(entry, "entry-intent", guide):
            yield url, line
