"""Let an agent learn what became of a proposal that it left in the queue."""

from typing import Annotated, Any

from pydantic import Field

from fhir_proposals.agent.arguments import Reference
from fhir_proposals.agent.desk import Desk
from fhir_proposals.agent.problems import problems_of
from fhir_proposals.proposal.view import DecisionLine


def read_proposal(
    desk: Desk, task: Annotated[Reference, Field(description="The task of a deferred result.")]
) -> Any:
    """Learn the state of a proposal that you made, what reviewers decided, and why.

    mustRevise says why it can no longer be approved, as when the chart has changed.
    """
    review = desk.own_review(task)
    view = review.shown
    standing = view.standing
    assert standing is not None
    ran = standing.applied
    return {
        "task": standing.reference,
        "state": "expired" if standing.overdue else standing.state,
        "saved": ran is not None,
        "expires": standing.expires and standing.expires.isoformat(),
        "approvals": standing.approvals,
        **({"mustRevise": problems_of(review.plan)} if view.is_open and not view.plan.ok else {}),
        "decisions": list(map(_decision, standing.decisions)),
        "changes": [
            {"summary": entry.line, "saved": index in (ran or ())}
            for index, entry in enumerate(view.entries)
        ],
    }


def _decision(line: DecisionLine) -> dict[str, Any]:
    said = {
        "verdict": "approve" if line.approved else "reject",
        "reviewer": line.reviewer,
        "decided": line.decided.isoformat(),
        "proposalVersion": line.version,
        "reason": line.reason,
        "meaning": line.reason_text,
        "comment": line.comment,
    }
    return {key: value for key, value in said.items() if value}
