"""Plan once more just before the transaction, and once after it, to see that nothing moved."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.drift.effect import changed_effects
from fhir_proposals.proposal.groups import select
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.decision.grounds import read_grounds
from fhir_proposals.review.decision.preconditions import edited_by_others
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.decision.server_rules import server_findings
from fhir_proposals.review.execution.attempt import (
    Approval,
    CannotExecute,
    Replanned,
    execution_issue,
)
from fhir_proposals.review.execution.order import in_sending_order
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.task import ReviewTask


def plan_again(host: Host, approval: Approval, task: ReviewTask) -> Replanned:
    """Plan afresh. Raises `CannotExecute` unless the writes still mean what the reviewer saw."""
    seen, stored = approval.review, approval.stored
    chart = host.cached_chart()
    chart.store.expect([stored.reference])
    chart.prefetch(
        [*filter(None, map(host.local, seen.authors)), *seen.chart.read],
        seen.searches,
    )
    current = load_proposal(host, task.focus, chart=chart.store)
    if (current.reference, current.version) != (stored.reference, stored.version):
        raise CannotExecute("moved", [execution_issue("revised", "The proposal was revised.")])
    if task.is_overdue(host.clock()):
        raise CannotExecute("moved", [execution_issue("expired", "The proposal expired.")])

    now = _replanned(host, seen, chart)
    indexes = [entry.index for entry in approval.chosen.entries]
    issues = [execution_issue("drift", reason) for reason in _what_moved(seen, now, indexes)]
    if now.plan.groups != seen.plan.groups:
        regrouped = execution_issue("drift", "The entries now group differently.")
        raise CannotExecute("drift", issues or [regrouped])
    chosen = select(now.plan, approval.chosen.groups)
    if not chosen.ok:
        # It could be approved a moment ago, so whatever blocks it now is a change in the chart.
        raise CannotExecute("drift", chosen.issues)
    issues += (
        edited_by_others(entry)
        for entry in chosen.entries
        if entry.before and now.targets.get(entry.index) != seen.targets.get(entry.index)
    )
    issues += (
        execution_issue("drift", f"Someone else has edited {name}.")
        for name, content in seen.defining.items()
        if now.defining.get(name) != content
    )
    if chosen.demands != approval.chosen.demands and not issues:
        issues.append(execution_issue("drift", "Policy now asks something else of the review."))
    if issues:
        raise CannotExecute("drift", issues)

    entries = in_sending_order([entry for entry in chosen.entries if entry.outcome.writes])
    findings = [issue for found in server_findings(host, entries).values() for issue in found]
    if has_errors(findings):
        raise CannotExecute("validation", findings)
    return Replanned(now, entries)


def written_meanwhile(
    host: Host, sent: Replanned, ours: Collection[str], chart: Chart
) -> list[Issue]:
    """After the commit: what others wrote since the last look, which no pin could have stopped.

    `ours` are the records that the transaction wrote. They are taken as they were before it.
    """
    before = sent.review.chart
    after = host.cached_chart()
    after.read.update(before.read)
    for query, found in chart.search_many(list(before.found)).items():
        after.found[query] = [
            *(record for record in found if reference_to(record) not in ours),
            *(record for record in before.found[query] if reference_to(record) in ours),
        ]
    if all(
        _versions(after.found[query]) == _versions(found) for query, found in before.found.items()
    ):
        return []
    news = _what_moved(
        sent.review, _replanned(host, sent.review, after), [e.index for e in sent.entries]
    )
    return [
        Issue(
            "warning",
            "written-meanwhile",
            "Someone else wrote to the chart as this was saved, so check for a duplicate or a "
            f"clash. {line}",
            code="conflict",
        )
        for line in news
    ]


def _replanned(host: Host, review: Review, chart: CachedChart) -> Review:
    plan = review.rules.plan(host, review.proposal, chart)
    return replace(
        review,
        plan=plan,
        chart=chart,
        grounds=read_grounds(host, plan, chart, review.rules.searches),
    )


def _what_moved(seen: Review, now: Review, indexes: Sequence[int]) -> list[str]:
    return [
        *changed_effects(seen.plan, now.plan, indexes),
        *now.grounds.moved_since(seen.grounds.fingerprint()),
        *(line for line in now.grounds.unchecked if line not in seen.grounds.unchecked),
    ]


def _versions(records: Iterable[Resource]) -> dict[str, str]:
    return {reference_to(record): version_of(record) for record in records}
