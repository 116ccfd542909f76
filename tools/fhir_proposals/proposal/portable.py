"""A plan as the guide's ChangeProposalPlan, which any host or application can read."""

from collections.abc import Iterable, Iterator
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.digest import SIDES, plan_digest
from fhir_proposals.proposal.model import EntryPlan, Outcome, Plan
from fhir_proposals.proposal.view.model import EntryView, Flag, View
from fhir_proposals.proposal.view.quoting import without_isolates
from fhir_proposals.proposal.view.state import outcome_of, status


def digest_of_plan(plan: Plan) -> str:
    """The plan digest, by which an approval counts on any host."""
    entries = (parameter("entry", part=list(_effect(plan, entry))) for entry in plan.entries)
    stated = parameter("proposal-digest", valueString=plan.digest)
    return plan_digest({"parameter": [stated, *entries]})


def portable_plan(view: View) -> Resource:
    """A view as the Parameters that `$plan` answers with, without those about a Task."""
    plan = view.plan
    demands, guide, metadata = plan.demands, plan.context.guide, plan.metadata
    parameters = [
        parameter("proposal-digest", valueString=plan.digest),
        parameter("plan-digest", valueString=digest_of_plan(plan)),
        plan.patient and parameter("patient", valueReference={"reference": plan.patient}),
        parameter(
            "summary", valueString=without_isolates(view.summary) or "The proposal has no changes."
        ),
        metadata.reason and parameter("reason", valueString=metadata.reason),
        *(parameter("evidence", valueUri=uri) for uri in metadata.evidence),
        parameter("approvable", valueBoolean=view.ok),
        parameter("risk", valueCode=demands.risk),
        parameter("reviewers", valuePositiveInt=demands.reviewers),
        *(
            parameter("qualification", valueCoding=guide.qualification(name))
            for name in demands.qualifications
        ),
        *findings((*view.flags, *view.notes)),
        *(_entry(view, entry) for entry in view.entries),
    ]
    return {"resourceType": "Parameters", "parameter": list(filter(None, parameters))}


def parameter(name: str, **content: Any) -> Resource:
    """One parameter or part, such as `parameter("state", valueCode="applied")`."""
    return {"name": name, **content}


def findings(flags: Iterable[Flag]) -> Iterator[Resource]:
    """The operations' `finding` parameters."""
    for flag in flags:
        parts = [
            parameter("severity", valueCode=flag.severity),
            parameter("text", valueString=without_isolates(flag.text)),
            flag.rule and parameter("rule", valueString=flag.rule),
        ]
        yield parameter("finding", part=list(filter(None, parts)))


def _entry(whole: View, view: EntryView) -> Resource:
    plan, entry = whole.plan, view.plan
    # The digest covers the outcome, so what became of the entry is said beside it.
    became = Flag("information", "", f"When it was applied: {status(view, whole).lower()}.")
    outcome, *sides = _effect(plan, entry)
    by_others = (
        f"Changed since the draft. {row.field}: {row.before or 'none'} → {row.after or 'none'}"
        for row in view.meanwhile
    )
    parts = [
        parameter("index", valueUnsignedInt=entry.index),
        outcome,
        entry.record and parameter("target", valueString=entry.record),
        parameter("group", valueString=entry.group),
        parameter("risk", valueCode=entry.risk),
        parameter("summary", valueString=without_isolates(view.line)),
        *sides,
        *findings(Flag("warning", "drift-7", line) for line in by_others),
        *findings((*view.flags, *view.notes)),
        *findings([became] if outcome_of(view, whole) is not entry.outcome else []),
    ]
    return parameter("entry", part=list(filter(None, parts)))


def _effect(plan: Plan, entry: EntryPlan) -> Iterator[Resource]:
    """The parts that the digest covers: the outcome, then the resources that it calls for."""
    yield parameter("outcome", valueCode=entry.outcome.value)
    before = entry.existing[0] if entry.outcome is Outcome.EXISTS else entry.before
    after = entry.after
    if after and entry.outcome is Outcome.CREATE:
        after = {key: value for key, value in after.items() if key not in ("id", "_id")}
    for side in SIDES.get(entry.outcome, ()):
        yield parameter(
            side, resource=plan.localised((before if side == "before" else after) or {})
        )
