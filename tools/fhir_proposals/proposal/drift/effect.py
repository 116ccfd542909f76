"""Compare the plan that a reviewer saw with a fresh one, just before executing."""

from collections.abc import Iterable, Iterator

from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.drift import same_changes
from fhir_proposals.proposal.model import EntryPlan, Outcome, Plan
from fhir_proposals.proposal.policy.demands import strictest

_WARNINGS_FROM_THE_CHART = ("similar-exists", "still-referenced")
"""These leave an outcome as it is, but a reviewer who had seen them might have said no."""


def changed_effects(shown: Plan, fresh: Plan, indexes: Iterable[int] | None = None) -> list[str]:
    """Why `fresh` no longer does what `shown` did, for the entries given. A rebase is no reason."""
    if shown.digest != fresh.digest:
        return ["The proposal was revised."]
    reasons = [issue.message for issue in fresh.issues if issue.is_error]
    if shown.patient != fresh.patient:
        reasons.append("It now concerns another patient.")
    for index in range(len(shown.entries)) if indexes is None else indexes:
        differences = _differences(shown.entries[index], fresh.entries[index])
        reasons += (f"Change {index + 1}: {difference}" for difference in differences)
    return reasons


def settled(outcome: Outcome) -> Outcome:
    """An outcome, counting a rebase as the update that it amounts to."""
    return Outcome.UPDATE if outcome is Outcome.REBASE else outcome


def _differences(shown: EntryPlan, fresh: EntryPlan) -> Iterator[str]:
    if settled(shown.outcome) is not settled(fresh.outcome) or fresh.outcome.blocks:
        causes = [i.message for i in fresh.issues if i.is_error or i.rule == fresh.reason]
        yield from causes or [f"It was '{shown.outcome}', and is now '{fresh.outcome}'."]
        return
    if not same_changes(shown.changes, fresh.changes):
        yield "It would now change other fields or values than those shown."
    if list(map(reference_to, shown.existing)) != list(map(reference_to, fresh.existing)):
        yield "It now collides with another record than the one shown."
    for issue in fresh.issues:
        if issue.rule in _WARNINGS_FROM_THE_CHART and issue not in shown.issues:
            yield issue.message
    if not set(fresh.needs) <= set(shown.needs):
        yield "It now depends on another of the proposal's changes."
    if strictest([shown.demands, fresh.demands]) != shown.demands:
        yield "Policy now demands more of its review."
