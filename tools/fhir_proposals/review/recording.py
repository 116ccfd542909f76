"""Put a review on the server: its proposal, its Task, and a reviewer's decision."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.groups import Selection
from fhir_proposals.review.decision.preconditions import unfinished_reviews
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.decision.rules import with_rules
from fhir_proposals.review.errors import UnsafeServer
from fhir_proposals.review.execution.samples import without_samples
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.decisions import (
    Groups,
    group_extensions,
    record_meta,
    snapshot_extension,
    store_decision,
    verifier_of,
)
from fhir_proposals.review.records.elements import compact, instant, link
from fhir_proposals.review.records.fingerprints import grounds_extensions
from fhir_proposals.review.records.projection import project_task
from fhir_proposals.review.records.release_0_1 import DecisionAsTask
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import StoredProposal, store_proposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import create_task, update_task
from fhir_proposals.review.records.trail import supersede


def new_task(host: Host, review: Review, stored: StoredProposal, expires: datetime) -> ReviewTask:
    """The Task for a proposal that has just been stored."""
    projected = project_task(
        stored.bundle,
        focus=stored.reference,
        patient=review.plan.patient,
        expires=expires,
        guide=host.guide,
    )
    unsigned = ReviewTask(projected, host.guide).with_elements(requester=None)
    if host.chart_server:
        unsigned = unsigned.with_inputs({"chart": [host.chart_server.base_url]})
    task = for_version(host, unsigned, review, stored)
    # `Review.authors` starts with the one that the stored proposal names.
    return task.with_elements(authoredOn=host.now(), requester=task.input("author"))


def for_version(host: Host, task: ReviewTask, review: Review, stored: StoredProposal) -> ReviewTask:
    """A Task that describes a new version of its proposal, with its authors, grounds and rules."""
    values: dict[str, list[Any]] = {
        "risk-tier": [host.guide.coding("risk-tier", review.plan.demands.risk)],
        "author": list(host.authors((*task.authors, *review.authors), review.chart).values()),
        "grounds-changed": list(review.notices),
    }
    task = task.describing(stored).with_inputs(values).with_grounds(review.grounds.as_cited())
    return with_rules(host, task, review.plan)


def with_task(host: Host, review: Review, replaced: Sequence[ReviewTask] = ()) -> Review:
    """A review that can take a decision. In synchronous review, its Task is made only now."""
    if review.task is not None and not isinstance(review.task, DecisionAsTask):
        return review
    # An interrupted approval of the same proposal is closed, which leaves one way for this to run.
    for earlier in (*unfinished_reviews(host, review, review.chart.store), *replaced):
        supersede(host, earlier)
    stored = review.stored or store_proposal(host, review.proposal, review.plan.patient)
    task = new_task(host, review, stored, host.clock() + review.plan.policy.expiry)
    task = task.in_state(ProposalState.DRAFT).with_inputs({"synchronous": [True]})
    task = task.with_elements(basedOn=based_on(replaced))
    if not host.link_envelopes:
        task = task.with_elements(**{"for": None})
    # A repeat after a lost reply leaves a second draft. It is in no queue, and expires.
    return replace(review, stored=stored, task=create_task(host, task))


@contextmanager
def removed_if_unsafe(host: Host, task: ReviewTask, *, new: bool = False) -> Iterator[None]:
    """If the block finds the server unsafe, take back a draft or new Task, and its proposal."""
    try:
        yield
    except UnsafeServer:
        if new or task.state is ProposalState.DRAFT:
            with suppress(Error):
                update_task(host, task, lambda current: current.returned(ProposalState.WITHDRAWN))
                host.client.delete(task.reference)
                host.client.delete(task.focus)
        raise


def based_on(replaced: Iterable[ReviewTask]) -> list[Resource | None]:
    """The `basedOn` of a Task that supersedes these."""
    return [link(old.reference) for old in replaced if not isinstance(old, DecisionAsTask)]


def record_decision(
    host: Host,
    review: Review,
    reviewer: Reviewer,
    shown_at: datetime | None,
    reason: Resource,
    chosen: Selection | None = None,
) -> str:
    """Store an approval of `chosen`, or without that a rejection, and give its reference."""
    task, stored, guide, decided = review.task, review.stored, host.guide, host.clock()
    assert task is not None
    assert stored is not None
    groups = entries_by_group(review, chosen) if chosen else {}
    risk = (chosen or review.plan).demands.risk
    period = shown_at and {"start": instant(min(shown_at, decided)), "end": instant(decided)}
    record = compact(
        {
            "resourceType": "Provenance",
            "meta": record_meta(stored, guide.coding("proposal-record", "decision")),
            "extension": [
                snapshot_extension(stored, guide),
                {"url": guide.url("view-hash"), "valueString": review.view},
                {"url": guide.url("plan-digest"), "valueString": review.plan_digest},
                *group_extensions(groups, guide),
                {"url": guide.url("risk-tier"), "valueCoding": guide.coding("risk-tier", risk)},
                *grounds_extensions(review.grounds.fingerprint(), guide),
            ],
            "target": [link(stored.reference), link(task.reference)],
            "occurredPeriod": period,
            "recorded": instant(decided),
            "policy": host.policy and [host.policy.canonical],
            "reason": [reason] if reason else None,
            "activity": guide.concept("proposal-activity", "approve" if groups else "reject"),
            "agent": [verifier_of(reviewer, guide)],
        }
    )
    return store_decision(host, record, reviewer)


def entries_by_group(review: Review, chosen: Selection) -> Groups:
    """The approved groups, as a record lists them."""
    return {group.id: group.entries for group in review.plan.groups if group.id in chosen.groups}


def as_decided(review: Review, task: ReviewTask, *decisions: str) -> ReviewTask:
    """A Task that lists these decisions, names the version that they are on, and has no samples."""
    assert review.stored is not None
    return without_samples(task).describing(review.stored).with_decisions(*decisions)


def with_watches(task: ReviewTask, review: Review) -> ReviewTask:
    """A Task whose grounds also list what this host watches, so that every host then looks."""
    return task.with_grounds({**review.grounds.as_cited(), **(task.grounds or {})})
