"""Find the reviews that a proposal already has, so that it never gets a second way to run."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import TYPE_CHECKING

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, one_or_more
from fhir_proposals.fhir.references import reference_to, references_in
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.errors import WrongState, still_running, write_in_doubt
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import (
    Decision,
    decision_search,
    kind_of,
    read_decisions,
)
from fhir_proposals.review.records.elements import (
    HOLDERS,
    identifier_token,
    record_token,
    search_url,
)
from fhir_proposals.review.records.release_0_1 import DecisionAsTask
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import tasks_among, update_task

if TYPE_CHECKING:
    from fhir_proposals.proposal.model import Plan

DUPLICATE = "duplicate-review"
"""The guide's refusal, and our rule, for a proposal that is under review or applied elsewhere."""


@dataclass(frozen=True)
class Trail:
    """What a server holds about one proposal."""

    tasks: list[ReviewTask]
    executions: list[str]
    """The Provenances of its writes. They outlive a Task that is overwritten or deleted."""
    decisions: list[Decision]

    @property
    def applied_as(self) -> str | None:
        """The record that says that it has run, if any does."""
        done = (task.reference for task in self.tasks if task.state.is_applied)
        return next(chain(done, self.executions), None)

    def rival_of(self, task: ReviewTask, now: datetime) -> str | None:
        """Why this Task must not run, if the proposal has run or may be running under another.

        Creates race, so a proposal can come to have two Tasks. Each executor looks only after it
        has moved its own to `executing`. So of two, at least one sees the other and stands down.
        """
        if self.applied_as:
            return f"This proposal has already been applied, as {self.applied_as} records."
        for other in self.tasks:
            given_up = isinstance(other, DecisionAsTask) and other.is_abandoned(now)
            running = other.state.is_under_way or other.is_in_doubt
            if other.reference != task.reference and running and not given_up:
                return f"The same proposal may be running now, as {other.reference}."
        return None


def trail_searches(host: Host, identifier: Resource | None, copies: Sequence[str]) -> list[str]:
    """The searches for what carries an identifier, and for what is about some stored copies."""
    searches = []
    if any_copy := ",".join(copies):
        searches += [
            search_url("Task", focus=any_copy),
            decision_search(host.guide, target=any_copy),
            search_url("Provenance", _tag=record_token(host.guide, "execution"), entity=any_copy),
        ]
    if identifier:
        token = identifier_token(identifier)
        searches += (search_url(kind, identifier=token) for kind in ("Task", *HOLDERS))
    return searches


def trail_of(
    host: Host,
    identifier: Resource | None = None,
    focus: str | None = None,
    chart: Chart | None = None,
) -> Trail:
    """Follow a proposal by its identifier, by one stored copy of it, or by both."""
    chart = chart or host.client
    copies = list(filter(None, [focus and host.local(focus)]))
    found = search_all(chart, trail_searches(host, identifier, copies))
    # Each result is checked, in case the server matched loosely.
    named = [resource for resource in found if identifier and carries(resource, identifier)]
    held = (reference_to(resource) for resource in named if resource["resourceType"] in HOLDERS)
    others = [name for name in held if name not in copies]
    found += search_all(chart, trail_searches(host, None, others))
    copies += others
    return Trail(
        [
            task
            for task in tasks_among(host, found)
            if host.local(task.focus) in copies
            or (identifier and carries(task.resource, identifier))
        ],
        [reference_to(r) for r in found if _is_execution_of(host, r, copies)],
        [decision for decision in read_decisions(host, found) if decision.proposal in copies],
    )


def open_reviews(host: Host, identifier: Resource, chart: Chart | None = None) -> list[ReviewTask]:
    """A proposal's Tasks that could still run. Raises if it has, or is running synchronously."""
    trail = trail_of(host, identifier, chart=chart)
    if trail.applied_as:
        raise WrongState(
            f"This proposal has already been applied, as {trail.applied_as} records. To propose "
            "any of it again, give it a new identifier.",
            refusal=DUPLICATE,
        )
    for task in trail.tasks:
        if task.is_in_doubt:
            raise write_in_doubt(task.reference, DUPLICATE)
        if task.is_synchronous and task.state.is_under_way and not task.is_abandoned(host.clock()):
            raise still_running(task.reference, DUPLICATE)
    return [task for task in trail.tasks if task.state.is_open or task.awaits_decision]


def queued_among(host: Host, tasks: Iterable[ReviewTask]) -> ReviewTask | None:
    """The one of a proposal's `open_reviews` that is in the queue, if any is."""
    return next((t for t in tasks if not (t.is_synchronous or t.is_overdue(host.clock()))), None)


def replaced_reviews(host: Host, plan: "Plan") -> list[ReviewTask]:
    """The Tasks of the proposals that this one replaces. Raises if one cannot be superseded."""
    tasks = []
    for uri in plan.metadata.replaces:
        focus = host.named(uri, "a proposal to replace", HOLDERS)
        # A mistyped id must not leave the old proposal in the queue.
        if host.client.read_many([focus])[focus] is None:
            raise WrongState(
                f"This proposal replaces {focus}, which is not on the server. In "
                "proposal-replaces, give the reference under which the earlier one was stored.",
                refusal="blocked",
            )
        trail = trail_of(host, focus=focus)
        if any(task.patient and host.local(task.patient) != plan.patient for task in trail.tasks):
            raise WrongState(
                f"This proposal replaces {focus}, which is for another patient.", refusal="blocked"
            )
        if trail.applied_as:
            raise _too_late(focus)
        tasks += trail.tasks
    return tasks


def supersede(host: Host, task: ReviewTask) -> None:
    """Close a review in favour of another. Raises if it has been applied."""

    def superseded(current: ReviewTask) -> ReviewTask:
        if current.state.is_applied:
            raise _too_late(current.reference)
        if not current.state.is_open and current.state is not ProposalState.DRAFT:
            return current
        overdue = current.is_overdue(host.clock())
        return current.returned(ProposalState.EXPIRED if overdue else ProposalState.SUPERSEDED)

    update_task(host, task, superseded)


def _too_late(replaced: str) -> WrongState:
    return WrongState(
        f"This proposal replaces {replaced}, which has been applied. Draft it again from the "
        "chart as it is now."
    )


def carries(resource: Resource, identifier: Resource) -> bool:
    """Whether a resource really has an identifier, in case a server matched loosely."""
    carried = one_or_more(resource.get("identifier"))
    return identifier_token(identifier) in map(identifier_token, carried)


def _is_execution_of(host: Host, resource: Resource, copies: Collection[str]) -> bool:
    """Whether this is the Provenance of the writes of one of these stored proposals."""
    if kind_of(resource, host.guide) != "execution":
        return False
    return any(host.local(name) in copies for name in references_in(objects(resource, "entity")))
