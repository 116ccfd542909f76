"""What must hold before a decision is recorded. Nothing here writes."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.proposal.groups import Selection, select
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.words import element_words, listing
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.decision.authority import check_authority, identified
from fhir_proposals.review.decision.history import with_history
from fhir_proposals.review.decision.preparing import draft_review, review_of
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.decision.rules import rules_for
from fhir_proposals.review.errors import (
    Blocked,
    StaleView,
    Unconfirmed,
    WrongState,
    issue_lines,
    still_running,
)
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.elements import pointed_at
from fhir_proposals.review.records.marker import Marker, read_marker
from fhir_proposals.review.records.projection import expiry_of
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.trail import open_reviews, replaced_reviews, rival_of


def check_approval(
    host: Host, review: Review, reviewer: Reviewer, groups: Iterable[str] = ()
) -> Selection:
    """What approving `groups` would run. Raises where `approve` would refuse, and writes nothing.

    Call it before asking the reviewer, so that nobody studies what they cannot approve.
    """
    if review.marker is None:
        synchronous_reviews(host, review)
        replaced_reviews(host, review.plan)
    else:
        check_open(host, review.marker)
        if rival := rival_of(host, review.marker, review.proposal):
            raise WrongState(rival)
    return approvable(host, review, identified(host, reviewer), groups)


def approvable(host: Host, review: Review, reviewer: Reviewer, groups: Iterable[str]) -> Selection:
    """These groups, if the plan and policy let this reviewer approve them."""
    chosen = select(review.plan, tuple(groups) or None)
    if not chosen.ok:
        raise Blocked("This cannot be approved as it stands.", chosen.issues)
    indexes = (None, *(entry.index for entry in chosen.entries))
    notes = [issue for index in indexes for issue in review.notes.get(index, ())]
    if has_errors(notes):
        raise Blocked("This cannot be approved, because a server refuses its results.", notes)
    _check_patient(host, review)
    check_authority(host, review, reviewer, chosen)
    return chosen


def synchronous_reviews(host: Host, review: Review) -> list[Marker]:
    """The reviews of a proposal in hand that came to nothing. Refuses one that is queued."""
    markers = open_reviews(host, review.proposal)
    for marker in markers:
        if marker.is_task and not marker.is_overdue(host.clock()):
            raise WrongState(
                f"This proposal is already in the queue as {marker.reference}. Decide on it there."
            )
    return markers


def current_marker(host: Host, review: Review) -> Marker | None:
    """The marker as it is now, after the time that the reviewer took."""
    if review.marker is None or review.stored is None:
        return None
    marker = read_marker(host, review.marker.reference)
    if not marker.state.is_applied:
        now = load_proposal(host, marker.focus)
        if (now.reference, now.version) != (review.stored.reference, review.stored.version):
            raise _revised(marker)
    return marker


def as_it_is_now(host: Host, review: Review, marker: Marker | None) -> Review:
    """The review again, against the chart as it is after the time that the reviewer took."""
    chart = CachedChart(host.client)
    chart.prefetch(review.chart.read, review.chart.found)
    if marker is None or review.stored is None:
        fresh = draft_review(host, review.proposal, rules_for(host), chart)
    else:
        fresh = review_of(host, marker, review.stored, chart)
    authors = tuple(dict.fromkeys((*fresh.authors, *review.authors)))
    return with_history(host, replace(fresh, authors=authors, notes=review.notes))


def check_version(review: Review, marker: Marker) -> None:
    """A revision writes its version on the marker, which is how it voids a decision in flight."""
    seen, stored = review.marker, review.stored
    assert seen is not None
    assert stored is not None
    known = ((seen.focus, seen.proposal_version), (stored.reference, stored.version))
    if (marker.focus, marker.proposal_version) not in known:
        raise _revised(marker)


def _revised(marker: Marker) -> StaleView:
    return StaleView(
        f"{marker.reference} was revised after it was shown to you, so your decision was not "
        "taken. Look at it again."
    )


def check_view(review: Review, view: str) -> None:
    """Refuse a decision on anything but the current view, and say what may have moved."""
    if view.strip().removeprefix("sha256:") == review.view.removeprefix("sha256:"):
        return
    message = (
        "That is not the hash of the current view. Since it was shown, something has changed: the "
        "proposal, its targets, its evidence, or what policy watches, such as allergies and "
        "medication. Nothing was changed. Look at it again."
    )
    # The earlier view is not known, so these are only the likely causes.
    notices = list(review.notices)
    if review.state is ProposalState.CONTENT_REVISED:
        notices.insert(0, "The proposal has been revised.")
    if any(line.earlier_task for line in review.history.decisions):
        notices.append("The same change has been rejected.")
    moved = [Issue("warning", "notice", notice) for notice in notices]
    for entry in review.plan.entries:
        if not entry.outcome.writes:
            moved += (i for i in entry.issues if i.is_error or i.rule == entry.reason)
        elif entry.rebased:
            moved.append(edited_by_others(entry))
    raise StaleView("\n".join([message, *issue_lines(moved)]))


def edited_by_others(entry: EntryPlan) -> Issue:
    """Says in which elements someone else has edited an entry's target since the draft."""
    fields = listing(element_words(change.names[0]) for change in entry.rebased)
    return entry.issue(
        "edited", f"Someone else has edited {entry.target}: its {fields or 'content'}."
    )


def to_confirm(chosen: Selection) -> list[int]:
    """The indexes of the entries that a reviewer has to confirm one by one."""
    return [entry.index for entry in chosen.entries if entry.risk == "high"]


def check_confirmed(chosen: Selection, confirmed: Collection[int]) -> None:
    """Refuse an approval unless each high-risk entry was confirmed."""
    if left := [index for index in to_confirm(chosen) if index not in confirmed]:
        raise Unconfirmed(left)


def check_open(host: Host, marker: Marker) -> None:
    """Refuse a review that is closed, running or past its expiry."""
    name, state = marker.reference, marker.state
    if state.is_applied:
        raise WrongState(f"{name} has already been {state.words}. It never runs twice.")
    if state.is_under_way:
        raise still_running(name)
    if not state.is_open:
        raise WrongState(f"{name} is {state.words}, so it cannot be approved.")
    if marker.is_overdue(host.clock()):
        expires = expiry_of(marker.resource)
        raise WrongState(
            f"{name} expired on {expires:%Y-%m-%d at %H:%M %Z}. Its author can submit a fresh one."
        )


def _check_patient(host: Host, review: Review) -> None:
    named = pointed_at(review.marker.resource, "for") if review.marker else ""
    if named and host.local(named) != review.plan.patient:
        raise WrongState(
            f"{review.reference} is filed under {named}, but its changes concern "
            f"{review.plan.patient or 'no patient'}. It cannot be approved."
        )
