"""Approve or reject what was shown. Approval is the only way to a clinical write."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.groups import Selection, select
from fhir_proposals.review.decision.authority import check_authority, identified, standing_approvals
from fhir_proposals.review.decision.opening import Review, prepare, review_of
from fhir_proposals.review.errors import Blocked, NotAllowed, StaleView, WrongState, listed
from fhir_proposals.review.execution.executor import Approval, execute
from fhir_proposals.review.execution.writes import clinical_entries
from fhir_proposals.review.host import TRANSIENT, Host, Reviewer
from fhir_proposals.review.records import decisions as records
from fhir_proposals.review.records import elements, states, storage
from fhir_proposals.review.records import projection as task
from fhir_proposals.review.records.marker import Marker, amend, make_marker, read_marker
from fhir_proposals.review.records.storage import Stored
from fhir_proposals.review.records.trail import open_reviews, replaced_reviews, rival_of, supersede
from fhir_proposals.review.result import Result
from fhir_proposals.store.errors import Forbidden, Rejected


def check_approval(
    host: Host, review: Review, reviewer: Reviewer, groups: Iterable[str] = ()
) -> Selection:
    """What approving `groups` would run. Raises where `approve` would refuse, and writes nothing.

    Call it before asking the reviewer, so that nobody studies what they cannot approve.
    """
    if review.marker is None:
        _synchronous_reviews(host, review)
        replaced_reviews(host, review.plan)
    else:
        _check_open(host, review.marker)
        if rival := rival_of(host, review.marker, review.proposal):
            raise WrongState(rival)
    return _approvable(host, review, identified(host, reviewer), groups)


def _approvable(host: Host, review: Review, reviewer: Reviewer, groups: Iterable[str]) -> Selection:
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


def check_server(host: Host, chosen: Selection) -> None:
    """Probe the server, and refuse one that could not apply these entries safely."""
    try:
        clinical_entries(host, [entry for entry in chosen.entries if entry.outcome.writes])
    except Forbidden as error:
        raise NotAllowed(
            "This token may not write the Basic records with which the server is tested before "
            f"any change, so it cannot approve. Nothing was changed in the chart.\n{error}"
        ) from None


def approve(
    host: Host,
    review: Review,
    reviewer: Reviewer,
    *,
    view: str,
    groups: Iterable[str] = (),
    shown_at: datetime | None = None,
) -> Result:
    """Record an approval of the view with this hash and, if it is the last needed, execute.

    The host's token must be the reviewer's own. A review from `prepare` is stored first. An `Error`
    other than `OutcomeUnknown` means that this call changed nothing in the chart.
    """
    reviewer = identified(host, reviewer)
    marker = _still_current(host, review)
    if marker is not None:
        _check_open(host, marker)
        _check_version(review, marker)
        to_close = []
    else:
        to_close = _synchronous_reviews(host, review) + replaced_reviews(host, review.plan)
    _check_view(review, view)
    review = _as_it_is_now(host, review, marker)
    _check_view(review, view)
    chosen = _approvable(host, review, reviewer, groups)
    check_server(host, chosen)
    try:
        for earlier in to_close:
            supersede(host, earlier)
        stored = review.stored or storage.store(host, review.proposal, review.plan.patient)
        review = replace(review, stored=stored)
        by_group = {g.id: g.entries for g in review.plan.groups if g.id in chosen.groups}
        record = records.decision_record(
            host,
            stored,
            reviewer,
            task=_task_of(marker),
            view=review.view,
            risk=chosen.demands.risk,
            shown_at=shown_at,
            groups=by_group,
        )
        decision = _record(host, record, stored, reviewer)
        marker, others = _begin(host, review, marker, reviewer, chosen, decision)
    except Forbidden as error:
        raise NotAllowed(
            f"The server does not let this token record an approval by {reviewer.reference}. "
            f"Nothing was changed in the chart.\n{error}"
        ) from None
    if marker.state == "executing":
        verifiers = {**others, decision: reviewer}
        return execute(host, Approval(review, stored, chosen, by_group, verifiers), marker)
    if marker.input("canary"):
        message = (
            "This was a canary: a proposal with a planted fault, to test the review. Nothing was "
            f"changed in the chart. The fault: {marker.input('canary')}"
        )
        return Result(marker.reference, marker.state, message, "canary", decision=decision)
    message = (
        f"That is {len(others) + 1} of the {chosen.demands.reviewers} approvals that policy asks "
        "for. Nothing runs until the last is given."
    )
    return Result(marker.reference, marker.state, message, decision=decision)


def reject(
    host: Host,
    review: Review,
    reviewer: Reviewer,
    *,
    reason: str,
    comment: str = "",
    view: str | None = None,
    shown_at: datetime | None = None,
) -> Result:
    """Record a rejection, with a code of `rejection-reason`. The author may then revise."""
    reviewer = identified(host, reviewer)
    if reason not in (reasons := host.guide.codes("rejection-reason")):
        raise CannotRun(f'"{reason}" is not a reason. Choose from: {", ".join(reasons)}.')
    if reason == "other" and not comment.strip():
        raise CannotRun('The reason "other" needs a comment that says what it is.')
    if view is not None:
        _check_view(review, view)
    why = elements.compact(
        {**host.guide.concept("rejection-reason", reason), "text": comment.strip()}
    )

    def rejected(marker: Marker) -> Marker:
        _check_version(review, marker)
        moved = marker.moved(*states.by_way_of_review(marker.state, "rejected"))
        return _as_decided(review, moved).because(why)

    marker = _still_current(host, review)
    if marker is None:
        for earlier in _synchronous_reviews(host, review):
            supersede(host, earlier)  # Or its interrupted approval could still be resumed.
    else:
        rejected(marker)  # Refuse a closed review before a decision is on record.
    stored = review.stored or storage.store(host, review.proposal, review.plan.patient)
    record = records.decision_record(
        host,
        stored,
        reviewer,
        task=_task_of(marker),
        view=review.view,
        risk=review.plan.demands.risk,
        shown_at=shown_at,
        rejection=why,
    )
    decision = _record(host, record, stored, reviewer)
    message = "Rejected. Nothing was changed in the chart."
    if marker is None:
        return Result(decision, "rejected", message, decision=decision)
    marker = amend(host, marker, lambda current: _listing(rejected(current), decision))
    if marker.input("canary"):
        message += f" Well caught: this was a canary. Its planted fault: {marker.input('canary')}"
    return Result(marker.reference, marker.state, message, decision=decision)


def _begin(
    host: Host,
    review: Review,
    marker: Marker | None,
    reviewer: Reviewer,
    chosen: Selection,
    decision: str,
) -> tuple[Marker, dict[str, Reviewer]]:
    """The marker once it has this decision, and the other approvals that count with it."""
    try:
        if marker is None:
            return make_marker(host, decision), {}
        return _claim(host, review, marker, reviewer, chosen, decision)
    except TRANSIENT as error:
        name = marker.reference if marker else decision
        raise CannotRun(
            f"Nothing was changed in the chart, but {name} may have been marked as executing. "
            f"{error}\nIf approving again is refused for that, run:\n  fhir-proposals apply {name}"
        ) from None


def _claim(
    host: Host,
    review: Review,
    marker: Marker,
    reviewer: Reviewer,
    chosen: Selection,
    decision: str,
) -> tuple[Marker, dict[str, Reviewer]]:
    """List the decision on the marker and, if it completes the approval, take the right to run."""
    others: dict[str, Reviewer] = {}

    def claimed(current: Marker) -> Marker:
        nonlocal others
        _check_open(host, current)
        _check_version(review, current)
        others = standing_approvals(host, review, current, reviewer, chosen)
        decided = _listing(_as_decided(review, current), decision)
        if current.input("canary"):
            withdrawn = decided.moved(*states.by_way_of_review(current.state, "withdrawn"))
            return withdrawn.because({"text": "A canary is never executed."})
        if len(others) + 1 < chosen.demands.reviewers:
            return decided
        running = decided.moved(*states.by_way_of_review(current.state, "approved", "executing"))
        return running.with_contained("outcome", None)

    marker = amend(host, marker, claimed)
    return marker, others


def _synchronous_reviews(host: Host, review: Review) -> list[Marker]:
    """The reviews of a proposal in hand that came to nothing. Refuses one that is queued."""
    markers = open_reviews(host, review.proposal)
    for marker in markers:
        if marker.is_task and not marker.is_overdue(host.clock()):
            raise WrongState(
                f"This proposal is already in the queue as {marker.reference}. Decide on it there."
            )
    return markers


def _listing(marker: Marker, decision: str) -> Marker:
    return marker.with_outputs("decision", [*marker.outputs("decision"), decision])


def _as_decided(review: Review, marker: Marker) -> Marker:
    """Make a Task name the version that was decided on, in case another tool revised it."""
    stored = review.stored
    if stored is None or not marker.is_task or marker.proposal_version == stored.version:
        return marker
    versions = {"proposal-version": [stored.version], "proposal-digest": [stored.digest]}
    projected = task.projected(stored.bundle, stored.reference)
    # A Task must have one, even while a proposal with no summary is being rejected.
    projected["description"] = projected["description"] or marker.resource.get("description")
    return marker.with_elements(**projected).with_inputs(versions)


def _task_of(marker: Marker | None) -> str | None:
    return marker.reference if marker and marker.is_task else None


def _record(host: Host, record: Resource, stored: Stored, reviewer: Reviewer) -> str:
    """Store a decision once, even if a reply is lost."""
    sent = False

    def attempt() -> str:
        nonlocal sent
        if sent:
            search = records.decision_search(host.guide, target=stored.reference)
            for found in host.client.search(search):
                if all(same(found.get(k), record[k]) for k in ("recorded", "agent", "extension")):
                    return reference_to(found)
        try:
            return host.client.create(record).reference
        except TRANSIENT:
            sent = True
            raise

    try:
        return host.patiently(attempt)
    except Rejected:
        if strangers := host.absent(filter(None, (reviewer.reference, reviewer.on_behalf_of))):
            raise CannotRun(
                f"There is no {strangers[0]} on this server, and it stores no decision by someone "
                "it does not know. Nothing was changed in the chart."
            ) from None
        raise


def _still_current(host: Host, review: Review) -> Marker | None:
    """The marker as it is now, after the time that the reviewer took."""
    if review.marker is None or review.stored is None:
        return None
    marker = read_marker(host, review.marker.reference)
    if marker.state not in states.APPLIED:
        now = storage.load(host, marker.focus)
        if (now.reference, now.version) != (review.stored.reference, review.stored.version):
            raise _revised(marker)
    return marker


def _as_it_is_now(host: Host, review: Review, marker: Marker | None) -> Review:
    if marker is None or review.stored is None:
        fresh = prepare(host, review.proposal)
    else:
        fresh = review_of(host, marker, review.stored, host.client)
    authors = tuple(dict.fromkeys((*fresh.authors, *review.authors)))
    return replace(fresh, authors=authors, notes=review.notes)


def _check_version(review: Review, marker: Marker) -> None:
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


def _check_view(review: Review, view: str) -> None:
    if view.strip().removeprefix("sha256:") != review.view.removeprefix("sha256:"):
        message = (
            "That is not the hash of the current view, as `show` gives it. Since it was shown, "
            "something has changed: the proposal, its targets, its evidence, or what policy "
            "watches, such as allergies and medication. Nothing was changed. Look at it again."
        )
        # The earlier view is not known, so these are only the likely causes.
        revised = ["The proposal has been revised."] if review.state == "content-revised" else []
        moved = [Issue("warning", "notice", notice) for notice in (*revised, *review.notices)]
        for entry in review.plan.entries:
            if not entry.outcome.writes:
                moved += (i for i in entry.issues if i.is_error or i.rule == entry.reason)
        raise StaleView("\n".join([message, *listed(moved)]))


def _check_open(host: Host, marker: Marker) -> None:
    name, state = marker.reference, marker.state
    if state in states.APPLIED:
        raise WrongState(f"{name} has already been {states.spoken(state)}. It never runs twice.")
    if state in states.UNDER_WAY:
        raise WrongState(
            f"{name} has been approved and may be running now. If that was interrupted, this "
            f"finds out how far it got:\n  fhir-proposals apply {name}"
        )
    if state not in (*states.WAITING, "failed"):
        raise WrongState(f"{name} is {states.spoken(state)}, so it cannot be approved.")
    if marker.is_overdue(host.clock()):
        expires = task.expiry_of(marker.resource)
        raise WrongState(
            f"{name} expired on {expires:%Y-%m-%d at %H:%M %Z}. Its author can submit a fresh one."
        )


def _check_patient(host: Host, review: Review) -> None:
    named = elements.pointed_at(review.marker.resource, "for") if review.marker else ""
    if named and host.local(named) != review.plan.patient:
        raise WrongState(
            f"{review.reference} is filed under {named}, but its changes concern "
            f"{review.plan.patient or 'no patient'}. It cannot be approved."
        )
