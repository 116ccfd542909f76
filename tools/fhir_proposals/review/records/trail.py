"""Find the reviews that a proposal already has, so that it never gets a second way to run."""

from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.errors import WrongState, still_running
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.audit import executed_proposal
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.elements import (
    HOLDERS,
    pointed_at,
    record_token,
    search_token,
    search_url,
)
from fhir_proposals.review.records.marker import Marker, markers_among, update_marker
from fhir_proposals.review.records.states import ProposalState

if TYPE_CHECKING:
    from fhir_proposals.proposal.model import Plan


@dataclass(frozen=True)
class Trail:
    """What a server holds about one proposal."""

    markers: list[Marker]
    """Tasks first."""
    executions: list[str]
    """The Provenances of its writes. They outlive a marker that is overwritten or deleted."""
    decisions: list[Decision]

    @property
    def applied_as(self) -> str | None:
        """The record that says that it has run, if any does."""
        done = (m.reference for m in self.markers if m.state.is_applied)
        return next(chain(done, self.executions), None)


def task_search(host: Host, identifier: Resource, statuses: str) -> str:
    """The search for the review Tasks of the proposal with this identifier."""
    return search_url(
        "Task",
        identifier=_token(identifier),
        code=record_token(host.guide, "review"),
        status=statuses,
    )


def identifier_searches(host: Host, identifier: Resource) -> list[str]:
    """The searches for the Tasks and the stored copies of the proposal with this identifier."""
    if "value" not in identifier:
        return []
    return [
        task_search(host, identifier, "requested,accepted,in-progress,failed,completed"),
        *(search_url(kind, identifier=_token(identifier)) for kind in HOLDERS),
    ]


def trail_of(
    host: Host,
    identifier: Resource | None = None,
    focus: str | None = None,
    chart: Chart | None = None,
) -> Trail:
    """Follow a proposal by its identifier, by one stored copy of it, or by both."""
    chart = chart or host.client
    named = _named(host, chart, identifier) if identifier and "value" in identifier else []
    held = [reference_to(item) for item in named if item["resourceType"] in HOLDERS]
    copies = list(dict.fromkeys(filter(None, [focus and host.local(focus), *held])))
    any_copy = ",".join(copies)
    searches = [
        search_url("Task", focus=any_copy),
        decision_search(host.guide, target=any_copy),
        search_url("Provenance", _tag=record_token(host.guide, "execution"), entity=any_copy),
    ]
    found = search_all(chart, searches) if copies else []
    # Each result is checked, in case the server matched loosely.
    about = (m for m in markers_among(host, found) if host.local(m.focus) in copies)
    markers = {m.reference: m for m in chain(markers_among(host, named), about)}
    return Trail(
        sorted(markers.values(), key=lambda marker: not marker.is_task),
        [reference_to(r) for r in found if executed_proposal(r, host.guide) in copies],
        [d for d in read_decisions(found, host.guide) if host.local(d.proposal) in copies],
    )


def open_reviews(host: Host, proposal: Resource) -> list[Marker]:
    """The open markers of a proposal, Tasks first. Raises if it has run, or may be running."""
    trail = trail_of(host, proposal["identifier"])
    if trail.applied_as:
        raise WrongState(
            f"This proposal has already been applied, as {trail.applied_as} records. To propose "
            "any of it again, give it a new identifier."
        )
    for marker in trail.markers:
        if marker.state.is_under_way and not marker.is_task:
            raise still_running(marker.reference)
    return [marker for marker in trail.markers if marker.state.is_open]


def rival_of(host: Host, marker: Marker, proposal: Resource) -> str | None:
    """A sentence, if a proposal has run or may be running although this marker does not say so.

    Creates race, so a proposal can come to have two. Each executor looks only after it has moved
    its own to `executing`. So of two, at least one sees the other and stands down.
    """
    identifier = proposal.get("identifier")
    trail = trail_of(host, identifier if isinstance(identifier, dict) else None, marker.focus)
    if trail.applied_as:
        return f"This proposal has already been applied, as {trail.applied_as} records."
    for other in trail.markers:
        if other.reference != marker.reference and other.state.is_under_way:
            return f"The same proposal may be running now, as {other.reference}."
    return None


def replaced_reviews(host: Host, plan: "Plan") -> list[Marker]:
    """The markers of the proposals that this one replaces. Raises if one cannot be superseded."""
    markers = []
    for uri in plan.metadata.replaces:
        focus = host.named(uri, "a proposal to replace", HOLDERS)
        # A mistyped id must not leave the old proposal in the queue.
        if host.client.read_many([focus])[focus] is None:
            raise WrongState(
                f"This proposal replaces {focus}, which is not on the server. In "
                "proposal-replaces, give the reference under which the earlier one was stored."
            )
        trail = trail_of(host, focus=focus)
        for marker in trail.markers:
            patient = host.local(pointed_at(marker.resource, "for"))
            if marker.is_task and patient != plan.patient:
                raise WrongState(f"This proposal replaces {focus}, which is for another patient.")
        if trail.applied_as:
            raise _too_late(focus)
        markers += trail.markers
    return markers


def supersede(host: Host, marker: Marker) -> None:
    """Close a review in favour of another. Raises if it has been applied."""

    def superseded(current: Marker) -> Marker:
        if current.state.is_applied:
            raise _too_late(current.reference)
        if current.state is ProposalState.DRAFT:
            return current.moved(ProposalState.WITHDRAWN)
        if not current.state.is_open:
            return current
        overdue = current.is_overdue(host.clock())
        return current.returned(ProposalState.EXPIRED if overdue else ProposalState.SUPERSEDED)

    update_marker(host, marker, superseded)


def _too_late(replaced: str) -> WrongState:
    return WrongState(
        f"This proposal replaces {replaced}, which has been applied. Draft it again from the "
        "chart as it is now."
    )


def _named(host: Host, chart: Chart, identifier: Resource) -> list[Resource]:
    """The Tasks and stored copies that really carry an identifier."""

    def carried(resource: Resource) -> list[Resource]:
        held = resource.get("identifier", [])
        return held if isinstance(held, list) else [held]

    found = search_all(chart, identifier_searches(host, identifier))
    return [item for item in found if _token(identifier) in map(_token, carried(item))]


def _token(identifier: Resource) -> str:
    return search_token(str(identifier.get("system", "")), str(identifier.get("value", "")))
