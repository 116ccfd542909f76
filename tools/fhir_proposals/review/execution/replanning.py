"""Plan once more, just before the transaction, to see that nothing has moved."""

from fhir_proposals.fhir.issues import has_errors
from fhir_proposals.proposal.drift.effect import changed_effects
from fhir_proposals.proposal.groups import select
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.decision.charts import CachedChart
from fhir_proposals.review.decision.grounds import read_grounds
from fhir_proposals.review.decision.preparing import plan_under
from fhir_proposals.review.decision.server_rules import server_findings
from fhir_proposals.review.execution.claim import Approval
from fhir_proposals.review.execution.failures import CannotExecute, execution_issue
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.marker import Marker
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.trail import rival_of


def plan_again(host: Host, approval: Approval, marker: Marker) -> list[EntryPlan]:
    """Plan afresh. Gives the writes, rebased, if they still mean what the reviewer saw."""
    review, stored = approval.review, approval.stored
    if rival := rival_of(host, marker, stored.bundle):
        raise CannotExecute("moved", [execution_issue("duplicate-review", rival)])
    current = load_proposal(host, marker.focus)
    if (current.reference, current.version) != (stored.reference, stored.version):
        raise CannotExecute("moved", [execution_issue("revised", "The proposal was revised.")])
    if marker.is_overdue(host.clock()):
        raise CannotExecute("moved", [execution_issue("expired", "The proposal expired.")])

    chart = CachedChart(host.client)
    plan = plan_under(host, review.proposal, chart)
    indexes = [entry.index for entry in approval.chosen.entries]
    reasons = changed_effects(review.plan, plan, indexes)
    grounds = read_grounds(host, plan, chart)
    reasons += grounds.moved_since(review.grounds.fingerprint())
    reasons += (line for line in grounds.unchecked if line not in review.grounds.unchecked)
    issues = [execution_issue("drift", reason) for reason in reasons]
    if plan.groups != review.plan.groups:
        raise CannotExecute(
            "drift", issues or [execution_issue("drift", "The entries now group differently.")]
        )
    chosen = select(plan, approval.chosen.groups)
    if not chosen.ok:
        drifted = any(entry.outcome is Outcome.CONFLICT for entry in chosen.entries)
        raise CannotExecute("drift" if drifted else "validation", chosen.issues)
    if chosen.demands != approval.chosen.demands and not issues:
        issues.append(execution_issue("drift", "Policy now asks something else of the review."))
    if issues:
        raise CannotExecute("drift", issues)

    entries = [entry for entry in chosen.entries if entry.outcome.writes]
    findings = [issue for found in server_findings(host, entries).values() for issue in found]
    if has_errors(findings):
        raise CannotExecute("validation", findings)
    return entries
