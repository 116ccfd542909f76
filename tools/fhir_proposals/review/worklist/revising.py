"""Store a new version of a proposal, which voids every approval so far."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import as_resource
from fhir_proposals.proposal.digest import has_digest
from fhir_proposals.proposal.metadata import read_metadata
from fhir_proposals.review.decision.authority import REVIEWER_TYPES
from fhir_proposals.review.decision.preparing import draft_review, with_author
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.decision.rules import rules_for
from fhir_proposals.review.errors import WrongState
from fhir_proposals.review.execution.probing import probe_for_submission
from fhir_proposals.review.host import AUTHOR_TYPES, Host
from fhir_proposals.review.recording import for_version
from fhir_proposals.review.records.elements import link
from fhir_proposals.review.records.fingerprints import EVIDENCE
from fhir_proposals.review.records.projection import expiry_restriction
from fhir_proposals.review.records.release_0_1 import DecisionAsTask
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import (
    StoredProposal,
    identifier_of,
    load_proposal,
    replace_proposal,
)
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import read_task, update_task
from fhir_proposals.review.records.trail import open_reviews, replaced_reviews, supersede
from fhir_proposals.review.separate.limits import writes_to_store
from fhir_proposals.review.worklist.submitting import (
    Submitted,
    as_submitted,
    expiry_for,
    fit_for_review,
)
from fhir_proposals.store.client import FhirClient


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

    `editor` is whoever made this version, if they are not to become its author. The editor may
    approve it, unless policy asks for someone else. Only a person who is not an author already can
    be one, and any other is recorded as an author.
    """
    task = read_task(host, reference)
    if isinstance(task, DecisionAsTask):
        raise CannotRun(f"{task.reference} is a synchronous review, and this needs a Task.")
    if editor is not None:
        if author is not None:
            raise CannotRun("A version has an author or an editor, not both.")
        editor = host.named(editor, "an editor", AUTHOR_TYPES)
        if editor.partition("/")[0] not in REVIEWER_TYPES or editor in task.authors:
            author, editor = editor, None
    old = load_proposal(host, task.focus)
    return store_revision(host, task, old, proposal, author, editor, expires, fork)


def store_revision(
    host: Host,
    task: ReviewTask,
    old: StoredProposal,
    proposal: Any,
    author: str | None = None,
    editor: str | None = None,
    expires: datetime | None = None,
    fork: FhirClient | None = None,
) -> Submitted:
    """`revise`, of the version `old` and no later one."""
    # Refuse a closed review before anything is stored.
    task.returned(ProposalState.CONTENT_REVISED)
    bundle = as_resource(proposal)
    # The same file could also be submitted, so the Task is found by what that would be known by.
    identifier = identifier_of(bundle, host.guide)
    if "identifier" not in bundle:
        bundle = {**bundle, "identifier": identifier_of(old.bundle, host.guide)}
    original = read_metadata(old.bundle, host.guide).author
    if editor and original:
        bundle = with_author(host, bundle, original)
    review = draft_review(host, bundle, rules_for(host, task), host.cached_chart(), author)
    review = fit_for_review(host, review, fork)
    if task.patient and host.local(task.patient) != review.plan.patient:
        raise WrongState(
            f"{task.reference} is about {task.patient}, and this version is about "
            f"{review.plan.patient}. Withdraw it and submit a new proposal.",
            refusal="blocked",
        )
    probe_for_submission(host, task, writes_to_store(host, review.plan.writes))
    open_reviews(host, identifier)  # Refuses what has been applied under another Task.
    replaced = [t for t in replaced_reviews(host, review.plan) if t.reference != task.reference]
    restriction = expiry_restriction(expiry_for(host, review, expires))
    unchanged = old.is_copy_of(review.proposal)
    if unchanged and expires is None and _is_up_to_date(host, task, old, review):
        return as_submitted(host, review, task, old, created=False)
    for other in replaced:
        supersede(host, other)
    stored = old if unchanged else replace_proposal(host, old, review.proposal, review.plan.patient)
    # A bare Task does not name the author of the version that this one replaces.
    review = replace(review, authors=tuple(filter(None, (*review.authors, original))))

    def revised(current: ReviewTask) -> ReviewTask:
        if current.state.is_applied:
            if current.digest == stored.digest:  # A reviewer was very quick.
                return current
            raise WrongState(
                f"Too late: {current.reference} was {current.state.words} at version "
                f"{current.proposal_version} while you were revising it. Your version will never "
                "run. Submit any further change as a new proposal."
            )
        if current.digest not in (task.digest, old.digest, stored.digest):
            raise WrongState(f"Someone else revised {current.reference} meanwhile.")
        voided = current.returned(ProposalState.CONTENT_REVISED).with_inputs({"synchronous": []})
        voided = voided.with_outputs("decision", []).with_contained("outcome", None)
        if current.state is ProposalState.REJECTED:
            voided = voided.as_once_rejected()
        described = for_version(host, voided, review, stored).with_identifiers(identifier)
        if editor is not None:
            described = _edited(described, current, editor)
        return described.with_elements(
            restriction=restriction, **{"for": link(review.plan.patient)}
        )

    return as_submitted(host, review, update_task(host, task, revised), stored, created=True)


def _is_up_to_date(host: Host, task: ReviewTask, stored: StoredProposal, review: Review) -> bool:
    now = review.grounds.as_cited()
    return (
        task.state.is_waiting
        and has_digest(stored.bundle, task.digest or "")
        and (task.grounds or {EVIDENCE: {}}) == now
        and not task.is_overdue(host.clock())
    )


def _edited(task: ReviewTask, before: ReviewTask, editor: str) -> ReviewTask:
    """What has moved since the draft stays in view, since the author has not seen that."""
    editors = map(link, dict.fromkeys((*before.editors, editor)))
    kept = {"editor": editors, "grounds-changed": before.inputs("grounds-changed")}
    return task.with_inputs(kept).with_grounds({**(task.grounds or {}), **(before.grounds or {})})
