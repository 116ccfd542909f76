"""Put a proposal in the queue, take it back, or hand its review to someone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.proposal.metadata import is_same_submission
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.decision.fork import ask_servers
from fhir_proposals.review.decision.history import with_history
from fhir_proposals.review.decision.preparing import draft_review
from fhir_proposals.review.decision.readiness import with_untested
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.decision.rules import rules_for
from fhir_proposals.review.errors import Blocked, NextStep, WrongState, still_running
from fhir_proposals.review.execution.obstacles import check_known, read_capabilities
from fhir_proposals.review.execution.probing import probe_for_submission
from fhir_proposals.review.execution.size import check_size
from fhir_proposals.review.host import Host
from fhir_proposals.review.recording import based_on, new_task, removed_if_unsafe
from fhir_proposals.review.records.elements import compact, identifier_token, link, search_url
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import (
    StoredProposal,
    discard_proposal,
    identifier_of,
    load_proposal,
    store_proposal,
)
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import (
    create_task,
    read_task,
    save_task,
    task_search,
    update_task,
)
from fhir_proposals.review.records.trail import (
    DUPLICATE,
    open_reviews,
    queued_among,
    replaced_reviews,
    supersede,
)
from fhir_proposals.review.result import Result
from fhir_proposals.review.separate.limits import writes_to_store
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Conflict, Forbidden, Rejected

OWNER_TYPES = (
    *("Practitioner", "PractitionerRole", "CareTeam", "Organization"),
    *("HealthcareService", "Patient", "RelatedPerson"),
)


@dataclass(frozen=True)
class Submitted:
    """A version of a proposal that is waiting for review."""

    task: str
    proposal: str
    version: str
    digest: str
    enveloped: bool
    created: bool
    """False if the server already had exactly this, so that nothing was added."""
    review: Review
    superseded: tuple[str, ...] = ()


def submit(
    host: Host,
    proposal: Any,
    *,
    author: str | None = None,
    owner: str | None = None,
    expires: datetime | None = None,
    fork: FhirClient | None = None,
    canary: str | None = None,
    confirm_synthetic: bool = False,
) -> Submitted:
    """Check a proposal, store it without executing it, and queue a Task for its review.

    This is also how a synchronous review is deferred. Submitting the same proposal again adds
    nothing. What its `proposal-replaces` names is superseded. `canary` says what fault was planted
    in it: a canary never executes.
    """
    if canary is not None and not (confirm_synthetic and canary.strip()):
        raise CannotRun(
            "A canary needs a description of its fault, and may go only into a server that you "
            "confirm holds synthetic data alone."
        )
    owner = owner and host.named(owner, "an owner", OWNER_TYPES)
    review = draft_review(host, proposal, rules_for(host), host.cached_chart(), author)
    earlier = open_reviews(host, review.proposal["identifier"])
    if queued := queued_among(host, earlier):
        return _same_as(host, review, queued, canary)
    review = fit_for_review(host, review, fork)
    expires = expiry_for(host, review, expires)
    replaced = replaced_reviews(host, review.plan)
    for unfinished in earlier:  # Overdue or synchronous. Closing it leaves one way for this to run.
        supersede(host, unfinished)

    stored = store_proposal(host, review.proposal, review.plan.patient)
    task = new_task(host, review, stored, expires).with_inputs({"canary": filter(None, [canary])})
    task = task.with_elements(owner=link(owner), basedOn=based_on(replaced))
    task = _enqueue(host, task, stored, replaced, writes_to_store(host, review.plan.writes))
    if host.local(task.focus) != stored.reference:  # The same proposal, from someone quicker.
        discard_proposal(host, stored)
        return _same_as(host, review, task, canary)
    submitted = as_submitted(host, review, task, stored, created=True)
    return replace(submitted, superseded=tuple(old.reference for old in replaced))


def _enqueue(
    host: Host,
    new: ReviewTask,
    stored: StoredProposal,
    replaced: Sequence[ReviewTask],
    writes: Sequence[EntryPlan],
) -> ReviewTask:
    """Create a Task, unless the proposal has an open one, and close those that it replaces.

    A successor starts as a draft. So nothing is closed for a Task that the server refuses, and
    the two are never open to approval together.
    """
    # This also finds the draft of an interrupted submission, which is then completed.
    token = identifier_token(identifier_of(stored.bundle, host.guide))
    try:
        task = _create_unless_open(
            host, new.in_state(ProposalState.DRAFT) if replaced else new, token
        )
    except (Forbidden, Rejected):
        discard_proposal(host, stored)
        raise
    if task.is_synchronous:
        discard_proposal(host, stored)
        raise still_running(task.reference, DUPLICATE)
    if host.local(task.focus) == stored.reference:
        with removed_if_unsafe(host, task, new=True):
            task = probe_for_submission(host, task, writes)
    if task.state is not ProposalState.DRAFT:
        return task
    try:
        for old in replaced:
            supersede(host, old)
    except WrongState:
        withdraw(host, task.reference, "What it replaces was applied first.")
        raise
    return save_task(host, task.moved(ProposalState.PENDING_REVIEW))


def _create_unless_open(host: Host, task: ReviewTask, token: str) -> ReviewTask:
    with suppress(Rejected):
        search = task_search("draft,requested,accepted,in-progress", identifier=token)
        return create_task(host, task, search)
    # Some servers take only an identifier as the condition, and that also finds a closed Task.
    with suppress(Conflict):
        found = create_task(host, task, search_url("Task", identifier=token))
        if found.state.is_open or found.state is ProposalState.DRAFT:
            return found
    return create_task(host, task)


def withdraw(host: Host, reference: str, reason: str = "") -> Result:
    """Take a proposal back. Once this returns, no execution of it can commit."""

    def withdrawn(task: ReviewTask) -> ReviewTask:
        if task.state is ProposalState.WITHDRAWN:
            return task
        moved = task.returned(ProposalState.WITHDRAWN)
        return moved.with_elements(statusReason=compact({"text": reason.strip()}))

    task = update_task(host, read_task(host, reference), withdrawn)
    return Result(task.reference, task.state, "Withdrawn. Nothing was changed in the chart.")


def assign(host: Host, reference: str, owner: str | None) -> Result:
    """Route a review to someone, or with None to nobody. It grants no authority."""
    owner = owner and host.named(owner, "an owner", OWNER_TYPES)

    def assigned(task: ReviewTask) -> ReviewTask:
        if not task.state.is_waiting or task.is_synchronous:
            raise WrongState(
                f"{task.reference} is {task.state.words}, so there is no review to hand over."
            )
        return task.with_elements(owner=link(owner))

    task = update_task(host, read_task(host, reference), assigned)
    return Result(task.reference, task.state, f"Assigned to {owner or 'nobody'}.")


def fit_for_review(host: Host, review: Review, fork: FhirClient | None) -> Review:
    """The review with what the servers say. Refuses what no reviewer could approve."""
    if not review.plan.ok:
        raise Blocked(
            "No reviewer could approve this, so it was not stored.", review.plan.all_issues
        )
    if review.plan.patient is None:
        raise Blocked("A review Task is for one patient, and this proposal names none.", [])
    writes = writes_to_store(host, review.plan.writes)
    read_capabilities(host)
    check_known(host, writes)
    if host.chart_server is None:
        check_size(host, review)
    review = ask_servers(host, review, fork)
    if not review.ok:
        notes = [issue for issues in review.notes.values() for issue in issues]
        raise Blocked("A server refuses the results of this proposal, so it was not stored.", notes)
    return review


def expiry_for(host: Host, review: Review, expires: datetime | None) -> datetime:
    """The expiry that was asked for, or else the latest that policy allows."""
    latest = host.clock() + review.plan.policy.expiry
    if expires is None:
        return latest
    if expires.tzinfo is None or not host.clock() < expires <= latest:
        raise CannotRun(
            "The expiry must have a time zone, and lie between now and the latest that policy "
            f"allows, {latest:%Y-%m-%d %H:%M %Z}."
        )
    return expires


def as_submitted(
    host: Host, review: Review, task: ReviewTask, stored: StoredProposal, *, created: bool
) -> Submitted:
    """What to answer once a version is stored and its Task describes it."""
    authors = tuple(dict.fromkeys((*review.authors, *task.authors)))
    review = with_history(host, replace(review, task=task, stored=stored, authors=authors))
    review = with_untested(host, review)  # The probe on its Task may have settled some.
    return Submitted(
        task.reference,
        stored.reference,
        stored.version,
        stored.digest,
        stored.enveloped,
        created,
        review,
    )


def _same_as(host: Host, review: Review, task: ReviewTask, canary: str | None) -> Submitted:
    if bool(canary) != bool(task.input("canary")):
        raise WrongState(
            f"{task.reference} already holds this proposal, and only one of the two is a canary. "
            "Withdraw it first."
        )
    stored = load_proposal(host, task.focus)
    if not is_same_submission(stored.bundle, review.proposal, host.guide):
        raise WrongState(
            f"{task.reference} already holds a different version of this proposal. A revision "
            "replaces that version.",
            NextStep("revise", task.reference),
            refusal=DUPLICATE,
        )
    return as_submitted(host, review, task, stored, created=False)
