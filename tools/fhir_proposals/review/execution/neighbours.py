"""Keep two proposals for one patient from both passing a check that the other's writes would fail.

No pin covers the result of a search. But each executor looks for the others only after its own
claim, so of two that run at once, at least one sees the other and lets it finish first.
"""

from collections.abc import Set
from datetime import timedelta

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.execution.attempt import Approval, CannotExecute, execution_issue
from fhir_proposals.review.host import ATTEMPTS, TRANSIENT, Host
from fhir_proposals.review.records.elements import is_older, record_token, search_url
from fhir_proposals.review.records.marker import Marker, markers_among
from fhir_proposals.review.records.storage import load_proposal

GRACE = timedelta(minutes=10)
"""How long an execution is taken to be alive. Ending one early is safe, but wastes an approval."""


def wait_for_neighbours(host: Host, approval: Approval, marker: Marker) -> None:
    """Wait while another execution is writing a type of record that this plan searches."""
    attempt = 0
    while busy := _busy_neighbours(host, approval, marker):
        # Of two that wait for each other, the one with the later id gives up sooner.
        yields = attempt >= ATTEMPTS // 2 and min(busy) < marker.reference
        if yields or not host.back_off(attempt):
            message = (
                f"{busy[0]} is being applied for this patient at this moment, and may add a "
                "duplicate or something that clashes. Look again when it has finished."
            )
            raise CannotExecute("moved", [execution_issue("concurrent-review", message)])
        attempt += 1


def _busy_neighbours(host: Host, approval: Approval, marker: Marker) -> list[str]:
    plan = approval.review.plan
    written = {entry.type for entry in approval.chosen.entries}
    searched = {rule.type for rule in plan.policy.duplicates} & written
    searched |= {watch.search.partition("?")[0] for watch in plan.watches}
    if not searched or plan.patient is None:
        return []
    code = record_token(host.guide, "review")
    search = search_url("Task", code=code, patient=plan.patient, status="in-progress")
    return [
        other.reference
        for other in markers_among(host, search_all(host.client, [search]))
        if other.reference != marker.reference
        and other.state.is_under_way
        and not is_older(other.resource, GRACE, host.clock())
        and _may_write(host, other, searched)
    ]


def _may_write(host: Host, other: Marker, types: Set[str]) -> bool:
    try:
        entries = objects(load_proposal(host, other.focus).bundle, "entry")
    except TRANSIENT:
        raise
    except CannotRun:
        return True
    return any(text(entry, "request", "url").partition("/")[0] in types for entry in entries)
