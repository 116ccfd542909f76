"""What an author does: submit, revise and withdraw. And handing a review to someone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import as_resource
from fhir_proposals.proposal.metadata import read_metadata
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.decision.authority import REVIEWER_TYPES
from fhir_proposals.review.decision.fork import ask_servers
from fhir_proposals.review.decision.history import with_history
from fhir_proposals.review.decision.preparing import draft_review, with_author
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.decision.rules import rules_for, with_rules
from fhir_proposals.review.errors import Blocked, NextStep, WrongState
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import compact, link, pointed_at
from fhir_proposals.review.records.marker import Marker, read_marker, save_marker, update_marker
from fhir_proposals.review.records.projection import (
    expiry_restriction,
    project_task,
    projected_elements,
)
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import (
    StoredProposal,
    discard_proposal,
    load_proposal,
    replace_proposal,
    store_proposal,
)
from fhir_proposals.review.records.trail import (
    open_reviews,
    replaced_reviews,
    supersede,
    task_search,
)
from fhir_proposals.review.result import Result
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Forbidden, Rejected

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
    review = draft_review(host, proposal, rules_for(host), CachedChart(host.client), author)
    earlier = open_reviews(host, review.proposal)
    if queued := [m for m in earlier if m.is_task and not m.is_overdue(host.clock())]:
        return _same_as(host, review, queued[0], canary)
    review = _fit_for_review(host, review, fork)
    expires = _expiry(host, review, expires)
    replaced = replaced_reviews(host, review.plan)
    for overdue in (marker for marker in earlier if marker.is_task):
        supersede(host, overdue)

    stored = store_proposal(host, review.proposal, review.plan.patient)
    marker = _new_task(host, review, stored, expires).with_inputs(
        {"canary": [canary] if canary else []}
    )
    based_on = [link(old.reference) for old in replaced if old.is_task]
    marker = marker.with_elements(owner=link(owner), basedOn=based_on)
    # An interrupted synchronous review is closed too, which leaves one way for this to run.
    interrupted = (old for old in earlier if not old.is_task)
    marker = _enqueue(host, marker, stored, (*replaced, *interrupted))
    if host.local(marker.focus) != stored.reference:  # The same proposal, from someone quicker.
        discard_proposal(host, stored)
        return _same_as(host, review, marker, canary)
    submitted = _submitted(host, review, marker, stored, created=True)
    return replace(submitted, superseded=tuple(old.reference for old in replaced))


def _new_task(host: Host, review: Review, stored: StoredProposal, expires: datetime) -> Marker:
    projected = project_task(
        review.proposal,
        focus=stored.reference,
        patient=review.plan.patient,
        expires=expires,
        guide=host.guide,
    )
    unsigned = Marker(projected, host.guide).with_elements(requester=None)
    described = _describing(host, unsigned, review, stored)
    # `Review.authors` starts with the one that the stored proposal names.
    requester = next(iter(described.inputs("author")), None)
    return described.with_elements(authoredOn=host.now(), requester=requester)


def _enqueue(host: Host, new: Marker, stored: StoredProposal, replaced: Sequence[Marker]) -> Marker:
    """Create a Task, unless the proposal has an open one, and close those that it replaces.

    A successor starts as a draft. So nothing is closed for a Task that the server refuses, and
    the two are never open to approval together.
    """
    if replaced:
        new = new.in_state(ProposalState.DRAFT)
    body = new.body(host.now())
    # This also finds the draft of an interrupted submission, which is then completed.
    search = task_search(host, body["identifier"][0], "draft,requested,accepted,in-progress")
    try:
        made = host.with_retries(
            lambda: host.client.create(body, if_none_exist=search.split("?")[1])
        )
    except (Forbidden, Rejected):
        discard_proposal(host, stored)
        raise
    marker = read_marker(host, made.reference)
    if marker.state is not ProposalState.DRAFT:
        return marker
    try:
        for old in replaced:
            supersede(host, old)
    except WrongState:
        withdraw(host, marker.reference, "What it replaces was applied first.")
        raise
    return save_marker(host, marker.moved(ProposalState.PENDING_REVIEW))


def revise(
    host: Host,
    reference: str,
    proposal: Any,
    *,
    author: str | None = None,
    editor: str | None = None,
    expires: datetime | None = None,
    fork: FhirClient | None = None,
) -> Submitted:
    """Store a new version of a waiting or rejected proposal. Every approval so far is void.

    `editor` is a reviewer who made this version. The author then stays the same, and the editor
    may approve it, unless policy asks for someone else.
    """
    marker = _task(host, reference)
    old = load_proposal(host, marker.focus)
    return store_revision(host, marker, old, proposal, author, editor, expires, fork)


def store_revision(
    host: Host,
    marker: Marker,
    old: StoredProposal,
    proposal: Any,
    author: str | None = None,
    editor: str | None = None,
    expires: datetime | None = None,
    fork: FhirClient | None = None,
) -> Submitted:
    """`revise`, of the version `old` and no later one."""
    _revised(marker)  # Refuse a closed review before anything is stored.
    if editor is not None:
        if author is not None:
            raise CannotRun("A version has an author or an editor, not both.")
        editor = host.named(editor, "an editor", REVIEWER_TYPES)
        if original := read_metadata(old.bundle, host.guide).author:
            proposal = with_author(host, as_resource(proposal), original)
    review = draft_review(host, proposal, rules_for(host, marker), CachedChart(host.client), author)
    review = _fit_for_review(host, review, fork)
    if (patient := host.local(pointed_at(marker.resource, "for"))) != review.plan.patient:
        raise WrongState(
            f"{marker.reference} is about {patient}, and this version is about "
            f"{review.plan.patient}. Withdraw it and submit a new proposal."
        )
    open_reviews(host, review.proposal)  # Refuses what has been applied under another Task.
    replaced = [m for m in replaced_reviews(host, review.plan) if m.reference != marker.reference]
    restriction = expiry_restriction(_expiry(host, review, expires))
    nothing_new = (
        marker.digest == old.digest == review.digest
        and marker.input("grounds") == review.grounds.to_text()
        and expires is None
        and not marker.is_overdue(host.clock())
    )
    if nothing_new and marker.state.is_waiting:
        return _submitted(host, review, marker, old, created=False)
    for other in replaced:
        supersede(host, other)
    stored = old
    if old.digest != review.digest:
        stored = replace_proposal(host, old, review.proposal, review.plan.patient)

    def revised(current: Marker) -> Marker:
        if current.state.is_applied:
            if current.digest == stored.digest:  # A reviewer was very quick.
                return current
            raise WrongState(
                f"Too late: {current.reference} was {current.state.words} at version "
                f"{current.proposal_version} while you were revising it. Your version will never "
                "run. Submit any further change as a new proposal."
            )
        if current.proposal_version != marker.proposal_version and current.digest != stored.digest:
            raise WrongState(f"Someone else revised {current.reference} meanwhile.")
        voided = _revised(current).with_outputs("decision", []).with_contained("outcome", None)
        known = current.resource.get("identifier", [])
        added = [item for item in [review.proposal["identifier"]] if item not in known]
        described = _describing(host, voided, review, stored)
        if editor is not None:
            # What has moved since the draft stays in view, since its author has not seen that.
            kept = {code: current.inputs(code) for code in ("grounds", "grounds-changed")}
            editors = map(link, dict.fromkeys((*current.editors, editor)))
            described = described.with_inputs({**kept, "editor": list(editors)})
        return described.with_elements(restriction=restriction, identifier=known + added)

    return _submitted(host, review, update_marker(host, marker, revised), stored, created=True)


def withdraw(host: Host, reference: str, reason: str = "") -> Result:
    """Take a proposal back. Once this returns, no execution of it can commit."""

    def withdrawn(marker: Marker) -> Marker:
        if marker.state is ProposalState.WITHDRAWN:
            return marker
        moved = marker.returned(ProposalState.WITHDRAWN)
        return moved.because(compact({"text": reason.strip()}))

    marker = update_marker(host, read_marker(host, reference), withdrawn)
    return Result(marker.reference, marker.state, "Withdrawn. Nothing was changed in the chart.")


def assign(host: Host, reference: str, owner: str | None) -> Result:
    """Route a review to someone, or with None to nobody. It grants no authority."""
    owner = owner and host.named(owner, "an owner", OWNER_TYPES)

    def assigned(marker: Marker) -> Marker:
        if not marker.state.is_waiting:
            raise WrongState(
                f"{marker.reference} is {marker.state.words}, so there is no review to hand over."
            )
        return marker.with_elements(owner=link(owner))

    marker = update_marker(host, _task(host, reference), assigned)
    return Result(marker.reference, marker.state, f"Assigned to {owner or 'nobody'}.")


def _task(host: Host, reference: str) -> Marker:
    marker = read_marker(host, reference)
    if not marker.is_task:
        raise CannotRun(f"{marker.reference} is a synchronous review, and this needs a Task.")
    return marker


def _revised(marker: Marker) -> Marker:
    return marker.returned(ProposalState.CONTENT_REVISED)


def _fit_for_review(host: Host, review: Review, fork: FhirClient | None) -> Review:
    if not review.plan.ok:
        raise Blocked(
            "No reviewer could approve this, so it was not stored.", review.plan.all_issues
        )
    if review.plan.patient is None:
        raise Blocked("A review Task is for one patient, and this proposal names none.", [])
    review = ask_servers(host, review, fork)
    if not review.ok:
        notes = [issue for issues in review.notes.values() for issue in issues]
        raise Blocked("A server refuses the results of this proposal, so it was not stored.", notes)
    return review


def _expiry(host: Host, review: Review, expires: datetime | None) -> datetime:
    latest = host.clock() + review.plan.policy.expiry
    if expires is None:
        return latest
    if expires.tzinfo is None or not host.clock() < expires <= latest:
        raise CannotRun(
            "The expiry must have a time zone, and lie between now and the latest that policy "
            f"allows, {latest:%Y-%m-%d %H:%M %Z}."
        )
    return expires


def _describing(host: Host, marker: Marker, review: Review, stored: StoredProposal) -> Marker:
    """A Task that describes this version of its proposal."""
    authors = host.authors((*marker.authors, *review.authors))
    values: dict[str, list[Any]] = {
        "proposal-version": [stored.version],
        "proposal-digest": [stored.digest],
        "risk-tier": [host.guide.coding("risk-tier", review.plan.demands.risk)],
        "author": list(authors.values()),
        "grounds": [review.grounds.to_text()],
        "grounds-changed": list(review.notices),
    }
    projected = projected_elements(stored.bundle, stored.reference, host.guide)
    return with_rules(host, marker.with_elements(**projected).with_inputs(values), review.plan)


def _submitted(
    host: Host, review: Review, marker: Marker, stored: StoredProposal, *, created: bool
) -> Submitted:
    authors = tuple(dict.fromkeys((*review.authors, *marker.authors)))
    review = with_history(host, replace(review, marker=marker, stored=stored, authors=authors))
    return Submitted(
        marker.reference,
        stored.reference,
        stored.version,
        stored.digest,
        stored.enveloped,
        created,
        review,
    )


def _same_as(host: Host, review: Review, marker: Marker, canary: str | None) -> Submitted:
    if bool(canary) != bool(marker.input("canary")):
        raise WrongState(
            f"{marker.reference} already holds this proposal, and only one of the two is a canary. "
            "Withdraw it first."
        )
    stored = load_proposal(host, marker.focus)
    if stored.digest != review.digest:
        raise WrongState(
            f"{marker.reference} already holds a different version of this proposal. A revision "
            "replaces that version.",
            NextStep("revise", marker.reference),
        )
    return _submitted(host, review, marker, stored, created=False)
