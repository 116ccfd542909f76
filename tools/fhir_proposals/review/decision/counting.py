"""Find the decisions on a Task, from any host, and work out which approvals count."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime

from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.digest import has_digest
from fhir_proposals.proposal.groups import Selection
from fhir_proposals.proposal.policy.demands import Demands, strictest
from fhir_proposals.proposal.words import listing
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.decision.authority import (
    REVIEWER_TYPES,
    people_behind,
    why_not_concerned,
    why_not_independent,
    why_not_qualified,
)
from fhir_proposals.review.decision.grounds import read_grounds
from fhir_proposals.review.decision.review import Review, WeighedDecision
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.elements import LATEST, read_instant
from fhir_proposals.review.records.fingerprints import EVIDENCE
from fhir_proposals.review.records.release_0_1 import DecisionAsTask
from fhir_proposals.review.records.task import ReviewTask


def decisions_on(host: Host, task: ReviewTask, chart: Chart) -> list[Decision]:
    """Those that a search finds, and those that the Task lists, in case search lags."""
    found = search_all(chart, [decision_search(host.guide, target=task.reference)])
    missed = sorted(set(task.decisions) - set(map(reference_to, found)))
    decisions = read_decisions(host, [*found, *host.readable(missed, chart).values()])
    return [d for d in decisions if d.task == task.reference or isinstance(task, DecisionAsTask)]


def weigh(host: Host, review: Review, decisions: Sequence[Decision]) -> list[WeighedDecision]:
    """A waiting Task's decisions, and whether each approval counts for the entries it lists."""
    assert review.task is not None
    approvals = [decision for decision in decisions if decision.approved]
    rejected = max((d.decided for d in decisions if not d.approved), default=None)
    named = [*review.authors, *review.task.editors, *(decision.reviewer for decision in approvals)]
    person = people_behind(host, named if approvals else (), review.chart)
    counted: set[tuple[str, frozenset[int]]] = set()
    weighed = []
    for decision in reversed(decisions):
        code = why = ""
        if decision.approved:
            code, why = next(_faults(host, review, decision, rejected, person), ("", ""))
            key = person[decision.reviewer], decision.entries
            if not why and key in counted:
                code, why = "repeated", "the same person has approved it again since"
            elif not why:
                counted.add(key)
        weighed.append(WeighedDecision(decision, why, code))
    return weighed[::-1]


def other_approvals(
    host: Host, review: Review, reviewer: Reviewer, chosen: Selection
) -> dict[str, Reviewer]:
    """The other people whose approvals count with this one, by their decisions, as of now.

    With one reviewer required, no stored decision is even read: it is evidence, not authority.
    """
    if chosen.demands.reviewers == 1 or review.task is None:
        return {}
    entries = {entry.index for entry in chosen.entries}
    counting = [
        decision
        for decision, why_not, _ in weigh(
            host, review, decisions_on(host, review.task, host.client)
        )
        if decision.approved and not why_not and decision.entries == entries
    ]
    person = people_behind(
        host, [reviewer.reference, *(d.reviewer for d in counting)], review.chart
    )
    return {
        d.reference: Reviewer(d.reviewer, d.qualifications, d.on_behalf_of)
        for d in counting
        if person[d.reviewer] != person[reviewer.reference]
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


def _faults(
    host: Host,
    review: Review,
    decision: Decision,
    rejected: datetime | None,
    person: Mapping[str, str],
) -> Iterator[tuple[str, str]]:
    """The tests that an approval fails, in the guide's order, each with its code and a clause."""
    stored, task, demands = review.stored, review.task, demands_of(review, decision.entries)
    assert stored is not None
    assert task is not None
    same_version = (decision.proposal, decision.version) == (stored.reference, stored.version)
    if not (same_version and has_digest(stored.bundle, decision.digest)):
        yield "version", "the proposal has been revised since"
    if rejected and decision.decided <= rejected:
        yield "rejected", "the proposal has been rejected since"
    if not decision.plan_digest:
        yield "plan", "it was given under release 0.1, which did not record the plan. Ask again"
    if decision.plan_digest != review.plan_digest:
        yield "plan", "the chart has changed since"
    if not _has_same_grounds(host, review, decision):
        yield "grounds", "the evidence, or what policy watches, has changed since"
    if why := why_not_qualified(decision.reviewer, decision.qualifications, demands):
        yield "qualification", why
    if (host.local(decision.reviewer) or "").partition("/")[0] not in REVIEWER_TYPES:
        yield "reviewer", "it is not by a person on this server"
    if why := why_not_concerned(host, review, decision.reviewer):
        yield "reviewer", why
    if why := why_not_independent(decision.reviewer, demands, review.authors, task.editors, person):
        yield "reviewer", why
    if demands.reviewers == 1:
        yield "", "it never took effect"
    if not review.plan.policy.decisions_protected:
        yield "", "policy does not say that the server protects decisions from forgery"


def _has_same_grounds(host: Host, review: Review, decision: Decision) -> bool:
    theirs = [source for source in decision.grounds if source != EVIDENCE]
    now = read_grounds(host, review.plan, review.chart, (*review.rules.searches, *theirs))
    versions = now.fingerprint()
    unlisted = (
        r for s in now.found.keys() - decision.grounds.keys() for r in now.found[s].values()
    )
    updated = (read_instant(text(record, "meta", "lastUpdated")) or LATEST for record in unlisted)
    return all(versions.get(source) == seen for source, seen in decision.grounds.items()) and all(
        time <= decision.stored_at for time in updated
    )
