"""What must hold before a decision is recorded. Nothing here writes."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.groups import Selection, select
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.words import element_words, listing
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
    write_in_doubt,
)
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.projection import expiry_of
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import identifier_of, load_proposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import read_task
from fhir_proposals.review.records.trail import (
    DUPLICATE,
    open_reviews,
    queued_among,
    replaced_reviews,
    trail_of,
)


def check_approval(
    host: Host, review: Review, reviewer: Reviewer, groups: Iterable[str] = ()
) -> Selection:
    """What approving `groups` would run. Raises where `approve` would refuse, and writes nothing.

    Call it before asking the reviewer, so that nobody studies what they cannot approve.
    """
    if review.task is None:
        unfinished_reviews(host, review, host.client)
        replaced_reviews(host, review.plan)
    else:
        check_open(host, review.task)
        trail = trail_of(host, identifier_of(review.proposal, host.guide), review.task.focus)
        if rival := trail.rival_of(review.task, host.clock()):
            raise WrongState(rival, refusal=DUPLICATE)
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


def unfinished_reviews(host: Host, review: Review, chart: Chart) -> list[ReviewTask]:
    """The reviews of a proposal in hand that came to nothing. Refuses one that is queued."""
    tasks = open_reviews(host, identifier_of(review.proposal, host.guide), chart)
    if queued := queued_among(host, tasks):
        raise WrongState(
            f"This proposal is already in the queue as {queued.reference}. Decide on it there.",
            refusal=DUPLICATE,
        )
    return tasks


def current_task(host: Host, review: Review, chart: Chart) -> ReviewTask | None:
    """The Task as it is now, after the time that the reviewer took. Refuses a later version."""
    if review.task is None or review.stored is None:
        return None
    task = read_task(host, review.task.reference, chart)
    check_decidable(host, task)
    now = load_proposal(host, task.focus, chart=chart)
    if (now.reference, now.version) != (review.stored.reference, review.stored.version):
        raise _revised(task)
    check_version(review, task)
    return task


def as_it_is_now(host: Host, review: Review, view: str) -> Review:
    """The review again, from the server as it is now. Refuses unless it is open and as shown."""
    chart = host.cached_chart()
    chart.store.expect(filter(None, [review.reference]))
    chart.ask_again(review.chart)
    task = current_task(host, review, chart.store)
    if task is None or review.stored is None:
        unfinished_reviews(host, review, chart.store)
        fresh = draft_review(host, review.proposal, rules_for(host), chart)
    else:
        check_open(host, task)
        fresh = review_of(host, task, review.stored, chart)
    authors = tuple(dict.fromkeys((*fresh.authors, *review.authors)))
    fresh = with_history(host, replace(fresh, authors=authors, notes=review.notes))
    check_view(fresh, view)
    check_view(review, view)
    return fresh


def check_version(review: Review, task: ReviewTask) -> None:
    """A revision writes its version on the Task, which is how it voids a decision in flight."""
    seen, stored = review.task, review.stored
    assert seen is not None
    assert stored is not None
    known = ((seen.focus, seen.proposal_version), (stored.reference, stored.version))
    if (task.focus, task.proposal_version) not in known:
        raise _revised(task)


def _revised(task: ReviewTask) -> StaleView:
    return StaleView(
        f"{task.reference} was revised after it was shown to you, so your decision was not "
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
    if any(not line.approved for line in review.history.decisions):
        notices.append("The same or a related change has been rejected.")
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


def is_decidable(host: Host, task: ReviewTask) -> bool:
    """Whether a Task's state lets a reviewer decide, if need be by taking over an execution."""
    return task.awaits_decision or task.is_abandoned(host.clock())


def check_decidable(host: Host, task: ReviewTask) -> None:
    """Refuse a decision on a review that is closed or running."""
    name, state = task.reference, task.state
    if is_decidable(host, task):
        return
    if task.is_in_doubt:
        raise write_in_doubt(name)
    if state.is_applied:
        raise WrongState(f"{name} has already been {state.words}. It never runs twice.")
    if state.is_under_way:
        raise still_running(name)
    refusal = "expired" if state is ProposalState.EXPIRED else ""
    raise WrongState(f"{name} is {state.words}, so it cannot be decided on.", refusal=refusal)


def check_open(host: Host, task: ReviewTask) -> None:
    """Refuse to approve a review that is closed, running or past its expiry."""
    check_decidable(host, task)
    if task.is_overdue(host.clock()):
        raise WrongState(
            f"{task.reference} expired on {expiry_of(task.resource):%Y-%m-%d at %H:%M %Z}. Its "
            "author can submit a fresh one.",
            refusal="expired",
        )


def _check_patient(host: Host, review: Review) -> None:
    named = review.task.patient if review.task else ""
    if named and host.local(named) != review.plan.patient:
        raise WrongState(
            f"{review.reference} is filed under {named}, but its changes concern "
            f"{review.plan.patient or 'no patient'}. It cannot be approved.",
            refusal="blocked",
        )
