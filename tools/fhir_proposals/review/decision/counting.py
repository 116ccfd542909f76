"""Whose stored approvals count towards a review that needs several, and why another does not."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.groups import Selection
from fhir_proposals.proposal.policy.demands import Demands, strictest
from fhir_proposals.proposal.words import listing
from fhir_proposals.review.decision.authority import REVIEWER_TYPES, people_behind, why_barred
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.elements import EARLIEST
from fhir_proposals.review.records.marker import Marker


def why_not_counted(
    host: Host, review: Review, marker: Marker, decisions: Sequence[Decision], chart: Chart
) -> dict[str, str]:
    """For each approval among a Task's decisions, why it does not count, or "" if it does."""
    approvals = [decision for decision in decisions if decision.approved]
    rejected = max((d.decided for d in decisions if not d.approved), default=EARLIEST)
    named = [*review.authors, *marker.editors, *(decision.reviewer for decision in approvals)]
    person = people_behind(host, named if approvals else (), chart)
    counted: set[tuple[str, frozenset[int]]] = set()
    reasons = {}
    for decision in approvals:
        key = person[decision.reviewer], decision.entries
        reasons[decision.reference] = (
            _outdated(review, marker, decision, rejected)
            or _unfit(host, review, marker, decision, person)
            or ("the same person had already approved it" if key in counted else "")
        )
        if not reasons[decision.reference]:
            counted.add(key)
    return reasons


def standing_approvals(
    host: Host, review: Review, marker: Marker, reviewer: Reviewer, chosen: Selection
) -> dict[str, Reviewer]:
    """The other people whose approvals count with this one, by their decisions.

    With one reviewer required, no stored decision is even read: it is evidence, not authority.
    """
    if chosen.demands.reviewers == 1:
        return {}
    found = host.client.search(decision_search(host.guide, target=marker.reference))
    decisions = read_decisions(found, host.guide)
    why_not = why_not_counted(host, review, marker, decisions, review.chart)
    entries = {entry.index for entry in chosen.entries}
    counting = [d for d in decisions if why_not.get(d.reference) == "" and d.entries == entries]
    person = people_behind(
        host, [reviewer.reference, *(d.reviewer for d in counting)], review.chart
    )
    return {
        decision.reference: Reviewer(
            decision.reviewer, decision.qualifications, decision.on_behalf_of
        )
        for decision in counting
        if person[decision.reviewer] != person[reviewer.reference]
    }


def progress_message(
    review: Review, chosen: Selection, reviewer: Reviewer, others: Mapping[str, Reviewer]
) -> str:
    """What to tell a reviewer whose approval is not the last: whose count with it, and why not."""
    scope = f", on group {listing(chosen.groups, 99)}" if chosen.partial else ""
    lines = [
        f"That is {len(others) + 1} of the {chosen.demands.reviewers} approvals that policy asks "
        f"for{scope}. Nothing runs until the last is given."
    ]
    for line in review.history.decisions:
        who = line.name or line.reviewer
        if line.reference in others:
            lines.append(f"  {who} has approved it too.")
        elif line.approved and line.reviewer != reviewer.reference:
            theirs = f"group {listing(line.groups, 99)}" if line.groups else "the whole proposal"
            same = line.groups == (chosen.groups if chosen.partial else ())
            why = line.why_not or ("it is your own" if same else f"it is for {theirs}")
            lines.append(f"  The approval by {who} does not count with yours: {why}.")
    return "\n".join(lines)


def demands_of(review: Review, entries: Collection[int]) -> Demands:
    """What approving these entries takes."""
    return strictest(entry.demands for entry in review.plan.entries if entry.index in entries)


def _outdated(review: Review, marker: Marker, decision: Decision, rejected: datetime) -> str:
    stored = review.stored
    assert stored is not None
    decided_on = (decision.proposal, decision.version, decision.digest)
    if decided_on != (stored.reference, stored.version, review.digest):
        return "the proposal has been revised since"
    if decision.decided <= rejected:
        return "the proposal has been rejected since"
    if demands_of(review, decision.entries).reviewers == 1:
        return "it never took effect"
    if decision.task != marker.reference or decision.reference not in marker.decisions:
        return "the Task does not list it"
    if decision.view != review.view:
        return "the chart has changed since"
    return ""


def _unfit(
    host: Host, review: Review, marker: Marker, decision: Decision, person: Mapping[str, str]
) -> str:
    if not review.plan.policy.decisions_protected:
        return "policy does not say that the server protects decisions from forgery"
    if (host.local(decision.reviewer) or "").partition("/")[0] not in REVIEWER_TYPES:
        return "it is not by a person on this server"
    reviewer = Reviewer(decision.reviewer, decision.qualifications)
    demands = demands_of(review, decision.entries)
    return why_barred(reviewer, demands, review.authors, marker.editors, person)
