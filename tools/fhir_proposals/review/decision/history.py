"""What has happened to a proposal so far."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from fhir_proposals.fhir.lookup import member
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.view import (
    DecisionLine,
    Revision,
    Standing,
    describe_revision,
    patient_name,
)
from fhir_proposals.proposal.words import listing
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.decision.counting import demands_of, why_not_counted
from fhir_proposals.review.decision.resending import earlier_rejections, rejected_search
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.marker import Marker
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.trail import identifier_searches


def with_history(host: Host, review: Review) -> Review:
    """The review with its decisions so far, and with earlier rejections of the same changes."""
    marker, guide = review.marker, host.guide
    review.chart.prefetch(queries=_first_searches(host, review))
    earlier, own = earlier_rejections(host, review), _own_decisions(host, review)
    names = _names(host, review.chart, [decision.reviewer for decision in (*earlier, *own)])
    lines = tuple(
        replace(_line(review, d, names, guide), earlier_task=d.task or d.reference) for d in earlier
    )
    overdue = marker is not None and marker.state.is_open and marker.is_overdue(host.clock())
    review = replace(review, history=Standing(overdue=overdue, decisions=lines))
    if marker is None or not own:
        return review

    applied, approvals = None, ""
    if marker.state.is_applied or marker.state.is_under_way:
        last = next((d for d in own if [d.reference] == marker.decisions[-1:]), None)
        why_not = {d.reference: _why_unused(d, last, marker) for d in own if d.approved}
        applied = last.entries if last and marker.state.is_applied else None
    else:
        why_not = why_not_counted(host, review, marker, own, review.chart)
        approvals = _progress(review, [d for d in own if why_not.get(d.reference) == ""])
    for decision in own:
        reason = why_not.get(decision.reference, "")
        lines += (
            replace(_line(review, decision, names, guide), counts=not reason, why_not=reason),
        )
    history = replace(review.history, decisions=lines, approvals=approvals, applied=applied)
    return replace(review, history=history)


def revised_since(
    host: Host, review: Review, reviewer: str | None = None, version: str | None = None
) -> Revision | None:
    """An earlier version and what has changed since, or None if there was no revision.

    The version is the one named, else the last that `reviewer` decided on, else the one before.
    """
    stored = review.stored
    if stored is None or (version is None and review.state is not ProposalState.CONTENT_REVISED):
        return None
    earlier = None
    if version is None and reviewer is not None:
        theirs = [d for d in _own_decisions(host, review) if d.reviewer == reviewer]
        version = next(
            (
                d.version
                for d in reversed(theirs)
                if d.digest != stored.digest and d.proposal == stored.reference
            ),
            None,
        )
    if version is not None:
        earlier = load_proposal(host, stored.reference, version)
    elif review.marker is not None:
        # The Task's history is followed, since a revision can move a proposal into an envelope.
        markers = (
            Marker(item, host.guide) for item in host.client.history(review.marker.reference)
        )
        for marker in markers:
            if marker.digest not in (None, stored.digest):
                earlier = load_proposal(host, marker.focus, marker.proposal_version)
                break
    if earlier is None:
        return None
    return Revision(
        earlier.version, tuple(describe_revision(earlier.bundle, stored.bundle, host.context))
    )


def groups_of(review: Review, entries: Collection[int]) -> tuple[str, ...]:
    """The groups that these entries make up, or none if they are the whole proposal."""
    groups = tuple(group.id for group in review.plan.groups if set(group.entries) <= set(entries))
    return groups if len(groups) < len(review.plan.groups) else ()


def _first_searches(host: Host, review: Review) -> Iterator[str]:
    yield from identifier_searches(host, member(review.proposal, "identifier"))
    if review.plan.patient:
        yield rejected_search(host, review.plan.patient)
    if review.marker:
        yield _own_search(host, review.marker)


def _own_search(host: Host, marker: Marker) -> str:
    return decision_search(host.guide, target=marker.reference if marker.is_task else marker.focus)


def _own_decisions(host: Host, review: Review) -> list[Decision]:
    found = search_all(review.chart, [_own_search(host, review.marker)]) if review.marker else []
    return read_decisions(found, host.guide)


def _why_unused(decision: Decision, last: Decision | None, marker: Marker) -> str:
    if last and decision.version != last.version:
        return "the proposal was revised afterwards"
    alike = last and (decision.view, decision.entries) == (last.view, last.entries)
    return "" if alike and decision.reference in marker.decisions else "it never took effect"


def _progress(review: Review, counting: Sequence[Decision]) -> str:
    if not review.state.is_open:
        return ""
    parts = []
    for entries, count in Counter(decision.entries for decision in counting).items():
        groups = groups_of(review, entries)
        scope = f" for group{'s' * (len(groups) > 1)} {listing(groups, 99)}" if groups else ""
        parts.append(f"{count} of the {demands_of(review, entries).reviewers} approvals{scope}")
    return "; ".join(parts)


def _names(host: Host, chart: Chart, reviewers: Sequence[str]) -> dict[str, str]:
    reading = Reading(chart, host.definitions)
    reading.read(reviewers)
    return {name: patient_name(r) for name in reviewers if (r := reading.records.get(name))}


def _line(
    review: Review, decision: Decision, names: Mapping[str, str], guide: Guide
) -> DecisionLine:
    return DecisionLine(
        decision.reference,
        decision.reviewer,
        decision.approved,
        decision.decided,
        name=names.get(decision.reviewer, ""),
        version=decision.version,
        groups=groups_of(review, decision.entries) if decision.digest == review.digest else (),
        reason=decision.reason,
        reason_text=guide.codes("rejection-reason").get(decision.reason, ""),
        comment=decision.comment,
    )
