"""What has happened to a proposal so far."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from fhir_proposals.proposal.digest import has_digest
from fhir_proposals.proposal.view import (
    DecisionLine,
    Revision,
    Standing,
    describe_revision,
    patient_name,
)
from fhir_proposals.proposal.words import listing
from fhir_proposals.review.decision.counting import decisions_on, demands_of, weigh
from fhir_proposals.review.decision.resending import earlier_rejections, rejection_searches
from fhir_proposals.review.decision.review import Review, WeighedDecision
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import Decision, decision_search
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import as_task
from fhir_proposals.review.records.tracing import traced_writes


def with_history(host: Host, review: Review) -> Review:
    """The review with its decisions so far, and with earlier rejections of the same changes."""
    task, now = review.task, host.clock()
    searches = [decision_search(host.guide, target=task.reference)] if task else []
    executions = list(filter(None, map(host.local, task.outputs("provenance")))) if task else []
    review.chart.store.prefetch(executions, [*searches, *rejection_searches(host, review)])
    own = decisions_on(host, task, review.chart.store) if task else []
    earlier = [each for each in earlier_rejections(host, review) if each.decision not in own]
    decisions = (*(each.decision for each in earlier), *own)
    people = host.readable((decision.reviewer for decision in decisions), review.chart)
    names = {reference: patient_name(person) for reference, person in people.items()}

    weighed: list[WeighedDecision] = []
    applied = None
    if task and (task.state.is_applied or (task.state.is_under_way and not task.is_abandoned(now))):
        last = next((d for d in own if d.reference == task.last_decision), None)
        weighed = [WeighedDecision(decision, _why_unused(decision, last, task)) for decision in own]
        everything = frozenset(range(len(review.plan.entries)))
        applied = (last.entries if last else everything) if task.state.is_applied else None
    elif task:
        weighed = weigh(host, review, own)
    lines = [
        *(
            replace(_line(review, d, names), earlier_task=d.task or d.reference, related=related)
            for d, related in earlier
        ),
        *(replace(_line(review, d, names), counts=not why, why_not=why) for d, why, _ in weighed),
    ]
    history = Standing(
        overdue=task is not None and task.state.is_open and task.is_overdue(now),
        decisions=tuple(lines),
        approvals=_progress(review, weighed) if review.state.is_waiting else "",
        applied=applied,
        written=None if applied is None else _written(host, review, executions),
    )
    return replace(review, history=history, decisions=tuple(weighed))


def revised_since(
    host: Host, review: Review, reviewer: str | None = None, version: str | None = None
) -> Revision | None:
    """An earlier version and what has changed since, or None if there was no revision.

    The version is the one named, else the last that `reviewer` decided on, else the one before.
    """
    stored, task = review.stored, review.task
    if not (stored and task and (version or review.state is ProposalState.CONTENT_REVISED)):
        return None

    def candidates() -> Iterator[tuple[str, str | None, str | None]]:
        for decision, *_ in reversed(review.decisions):
            if decision.reviewer == reviewer:
                yield decision.proposal, decision.version, decision.digest
        # The Task's history is followed, since a revision can move a proposal into an envelope.
        for old in filter(None, (as_task(host, r) for r in host.client.history(task.reference))):
            yield old.focus, old.proposal_version, old.digest

    focus = stored.reference
    if version is None:
        others = (
            (f, v) for f, v, said in candidates() if said and not has_digest(stored.bundle, said)
        )
        focus, version = next(others, (focus, None))
    if version is None:
        return None
    earlier = load_proposal(host, focus, version)
    pinned = {entry.index: entry.pinned for entry in review.plan.entries if entry.pinned}
    changes = describe_revision(earlier.bundle, stored.bundle, host.context, pinned)
    return Revision(version, tuple(changes))


def groups_of(review: Review, entries: Collection[int]) -> tuple[str, ...]:
    """The groups that these entries make up, or none if they are the whole proposal."""
    groups = tuple(group.id for group in review.plan.groups if set(group.entries) <= set(entries))
    return groups if len(groups) < len(review.plan.groups) else ()


def _written(host: Host, review: Review, executions: Sequence[str]) -> frozenset[int] | None:
    """The plan of an applied review cannot tell which entries had no effect when it ran."""
    for provenance in host.readable(executions, review.chart.store).values():
        with suppress(LookupError):
            return frozenset(w.entry for w in traced_writes(host, provenance, review.proposal)[0])
    return None


def _why_unused(decision: Decision, last: Decision | None, task: ReviewTask) -> str:
    """Of a review that has run or is running: why an approval is not among those that it took."""
    if not decision.approved:
        return ""
    if last and decision.version != last.version:
        return "the proposal was revised afterwards"
    alike = last and (decision.plan_digest, decision.entries) == (last.plan_digest, last.entries)
    return "" if alike and decision.reference in task.decisions else "it never took effect"


def _progress(review: Review, weighed: Sequence[WeighedDecision]) -> str:
    parts = []
    for entries, count in Counter(
        d.entries for d, why, _ in weighed if d.approved and not why
    ).items():
        groups = groups_of(review, entries)
        scope = f" for group{'s' * (len(groups) > 1)} {listing(groups, 99)}" if groups else ""
        parts.append(f"{count} of the {demands_of(review, entries).reviewers} approvals{scope}")
    return "; ".join(parts)


def _line(review: Review, decision: Decision, names: Mapping[str, str]) -> DecisionLine:
    guide, current = review.plan.context.guide, has_digest(review.proposal, decision.digest)
    return DecisionLine(
        decision.reference,
        decision.reviewer,
        decision.approved,
        decision.decided,
        name=names.get(decision.reviewer, ""),
        version=decision.version,
        groups=groups_of(review, decision.entries) if current else (),
        reason=decision.reason,
        reason_text=guide.codes("rejection-reason").get(decision.reason, ""),
        comment=decision.comment,
    )
