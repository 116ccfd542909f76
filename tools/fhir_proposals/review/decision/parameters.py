"""A review as the Parameters with which the guide's operation `Task/[id]/$plan` answers."""

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.portable import findings, parameter, portable_plan
from fhir_proposals.proposal.view.model import Flag
from fhir_proposals.proposal.view.standing import DecisionLine
from fhir_proposals.proposal.view.state import describe_earlier
from fhir_proposals.review.decision.preconditions import is_decidable
from fhir_proposals.review.decision.readiness import with_obstacles
from fhir_proposals.review.decision.review import Review, WeighedDecision
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import instant, link
from fhir_proposals.review.records.states import ProposalState


def plan_parameters(host: Host, review: Review) -> Resource:
    """A review as a ChangeProposalPlan. One with a Task also has its state, view and decisions."""
    if review.task and is_decidable(host, review.task):
        review = with_obstacles(host, review)
    plan = portable_plan(review.shown)
    plan["parameter"] += findings(
        _rejected_before(line) for line in review.history.decisions if line.earlier_task
    )
    task, stored = review.task, review.stored
    if task is None or stored is None:
        return plan
    if not is_decidable(host, task):
        for item in plan["parameter"]:
            if item["name"] == "approvable":
                item["valueBoolean"] = False
    lapsed = review.history.overdue and not task.state.is_under_way
    added = [
        parameter("task", valueReference=link(task.reference)),
        parameter("proposal", valueReference=link(stored.reference)),
        parameter("proposal-version", valueId=stored.version),
        parameter("state", valueCode=(ProposalState.EXPIRED if lapsed else task.state).value),
        review.expires and parameter("expires", valueDateTime=instant(review.expires)),
        parameter("view", valueString=review.view),
        *(_decision(host, weighed) for weighed in review.decisions),
    ]
    return {**plan, "parameter": [*plan["parameter"], *filter(None, added)]}


def _rejected_before(line: DecisionLine) -> Flag:
    why = ". ".join(filter(None, (line.reason_text, line.comment)))
    said = f"{describe_earlier(line)}. Rejected by {line.reviewer}: {why}"
    return Flag("warning", "review-6", said)


def _decision(host: Host, weighed: WeighedDecision) -> Resource:
    decision = weighed.decision
    known = decision.reason in host.guide.codes("rejection-reason")
    parts = [
        parameter("reference", valueReference=link(decision.reference)),
        parameter("verdict", valueCode="approve" if decision.approved else "reject"),
        parameter("reviewer", valueReference=link(decision.reviewer)),
        parameter("recorded", valueInstant=instant(decision.decided)),
        *(parameter("index", valueUnsignedInt=index) for index in sorted(decision.entries)),
        known and parameter("reason", valueCode=decision.reason),
        decision.comment and parameter("comment", valueString=decision.comment),
        decision.approved and parameter("counts", valueBoolean=not weighed.why_not),
        weighed.code and parameter("why-not", valueCode=weighed.code),
    ]
    return parameter("decision", part=list(filter(None, parts)))
