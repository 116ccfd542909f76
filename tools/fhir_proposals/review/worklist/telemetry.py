"""How reviewers decide, read from the stored decisions. Synchronous reviews count too."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import versioned
from fhir_proposals.proposal.digest import has_digest
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.elements import PAGE, instant, read_instant
from fhir_proposals.review.records.storage import unpack_proposal
from fhir_proposals.review.worklist.listing import review_tasks

EXPORT_FORMAT = 1


@dataclass(frozen=True)
class Tally:
    """The decisions of one reviewer, or of all. Canaries count only as caught or missed."""

    approved: int
    rejected: int
    synchronous: int
    seconds_looking: float | None
    """The median from being shown the view to deciding, where the host said when it was shown."""
    seconds_waiting: float | None
    """The median from submission to decision, for queued reviews."""
    canaries_caught: int
    canaries_missed: int

    @property
    def approval_rate(self) -> float | None:
        decided = self.approved + self.rejected
        return self.approved / decided if decided else None


@dataclass(frozen=True)
class Stats:
    """Figures about review. They name reviewers, and hold nothing about patients."""

    reviewers: Mapping[str, Tally]
    overall: Tally
    states: Mapping[str, int]
    """How many queued Tasks are in each state."""
    reasons: Mapping[str, int]
    """How often each reason for rejection was given."""
    canaries_seeded: int


def stats(host: Host, *, since: datetime | None = None) -> Stats:
    """Tally the decisions, all of them or those since a time."""
    submitted, canaries = {}, set()
    synchronous: set[str | None] = {None}  # Under release 0.1, those had no Task.
    states: Counter[str] = Counter()
    for task in review_tasks(host, host.guide.lifecycle.states):
        if task.is_synchronous:
            synchronous.add(task.reference)
        else:
            states[task.state.value] += 1
            submitted[task.reference] = read_instant(task.resource.get("authoredOn"))
        if task.input("canary"):
            canaries.add(task.reference)

    def tally(decisions: Sequence[Decision]) -> Tally:
        real = [d for d in decisions if d.task not in canaries]
        planted = [d for d in decisions if d.task in canaries]
        looks = [(d.decided - d.shown).total_seconds() for d in real if d.shown]
        waits = [
            (d.decided - start).total_seconds()
            for d in real
            if (start := submitted.get(d.task or ""))
        ]
        return Tally(
            approved=sum(d.approved for d in real),
            rejected=sum(not d.approved for d in real),
            synchronous=sum(d.task in synchronous for d in real),
            seconds_looking=median(looks) if looks else None,
            seconds_waiting=median(waits) if waits else None,
            canaries_caught=sum(not d.approved for d in planted),
            canaries_missed=sum(d.approved for d in planted),
        )

    decisions = _decisions(host, since)
    by_reviewer = defaultdict(list)
    for decision in decisions:
        by_reviewer[decision.reviewer].append(decision)
    reasons = Counter(d.reason for d in decisions if not d.approved and d.task not in canaries)
    return Stats(
        {name: tally(by_reviewer[name]) for name in sorted(by_reviewer)},
        tally(decisions),
        {state: states[state] for state in host.guide.lifecycle.states if states[state]},
        dict(reasons.most_common()),
        len(canaries),
    )


def rejections(host: Host, *, since: datetime | None = None) -> Iterator[Resource]:
    """Each rejection with the version that was rejected, for evaluating an author.

    These hold patient data. `proposal` is None where that version can no longer be read.
    """
    canaries = {
        m.reference for m in review_tasks(host, host.guide.lifecycle.states) if m.input("canary")
    }
    rejected = [d for d in _decisions(host, since) if not d.approved and d.task not in canaries]
    for start in range(0, len(rejected), PAGE):
        page = [(d, versioned(d.proposal, d.version)) for d in rejected[start:][:PAGE]]
        found = host.client.read_many([name for _, name in page if host.local(name)])
        for decision, name in page:
            yield {
                "format": EXPORT_FORMAT,
                "decision": decision.reference,
                "task": decision.task,
                "reviewer": decision.reviewer,
                "decided": instant(decision.decided),
                "reason": decision.reason,
                "comment": decision.comment,
                "digest": decision.digest,
                "proposal": _bundle(found.get(name), decision),
            }


def _bundle(resource: Resource | None, decision: Decision) -> Resource | None:
    try:
        stored = resource and unpack_proposal(resource)
    except CannotRun:
        return None
    return stored.bundle if stored and has_digest(stored.bundle, decision.digest) else None


def _decisions(host: Host, since: datetime | None) -> list[Decision]:
    """Each decision once. Confirming the same view again after an interruption is not a new one."""
    filters = {"recorded": "ge" + instant(since)} if since else {}
    found = host.client.iter_search(decision_search(host.guide, **filters))
    first: dict[object, Decision] = {}
    for decision in read_decisions(host, found):
        key = (decision.proposal, decision.version, decision.view, decision.approved)
        first.setdefault((decision.reviewer, *key), decision)
    return list(first.values())
