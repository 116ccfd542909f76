"""After the claim, look for other executions: of this proposal, and for this patient.

No pin covers another Task, or the result of a search. But each executor looks only after its own
claim, so of two that run at once, at least one sees the other.
"""

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.review.charts import CachedChart, search_all
from fhir_proposals.review.execution.attempt import Approval, CannotExecute, execution_issue
from fhir_proposals.review.execution.probing import witness_searches
from fhir_proposals.review.host import ATTEMPTS, TRANSIENT, Host
from fhir_proposals.review.records.fingerprints import EVIDENCE
from fhir_proposals.review.records.storage import identifier_of, load_proposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import read_task, task_search, tasks_among
from fhir_proposals.review.records.trail import DUPLICATE, Trail, trail_of, trail_searches
from fhir_proposals.store.scratch import LONGEST_LAG, lag_waits


def check_rivals(host: Host, approval: Approval, task: ReviewTask) -> CachedChart:
    """Raise `CannotExecute` if another execution could clash, and does not end soon.

    Gives the searches that showed it, which have caught up with the claim.
    """
    attempt = 0
    while True:
        chart, trail, neighbours = _look(host, approval, task)
        if rival := trail.rival_of(task, host.clock()):
            raise CannotExecute("moved", [execution_issue(DUPLICATE, rival)])
        busy = [other.reference for other in neighbours if _may_clash(host, approval, other)]
        if not busy:
            return chart
        # Of two that wait for each other, the one with the later id gives up sooner.
        yields = attempt >= ATTEMPTS // 2 and min(busy) < task.reference
        if yields or not host.back_off(attempt):
            message = (
                f"{busy[0]} is being applied for this patient at this moment, and may add a "
                "duplicate or something that clashes. Look again when it has finished."
            )
            if doubts := [o.reference for o in neighbours if o.reference in busy and o.is_in_doubt]:
                message = (
                    f"It is not yet known whether {doubts[0]} was saved for this patient, and it "
                    "may be a duplicate or something that clashes. That has to be settled first."
                )
            raise CannotExecute("moved", [execution_issue("concurrent-review", message)])
        attempt += 1


def _look(
    host: Host, approval: Approval, task: ReviewTask
) -> tuple[CachedChart, Trail, list[ReviewTask]]:
    """The proposal's trail, and the patient's other executions, once search has caught up.

    A search that finds this claim has also found whatever was written before it.
    """
    stored, patient = approval.stored, approval.review.plan.patient
    identifier = identifier_of(stored.bundle, host.guide)
    searches = trail_searches(host, identifier, [stored.reference])
    running = [task_search("in-progress", patient=host.in_chart(patient))] if patient else []
    queries = [*searches, *running, *witness_searches(host, task)]
    for waited in lag_waits(host.sleep):
        chart = CachedChart(host.client)
        chart.prefetch(queries=queries)
        # The first is by focus. Some servers answer a search by identifier sooner than any other.
        found = tasks_among(host, search_all(chart, searches[:1]))
        if any(each.reference == task.reference and approval.holds(each) for each in found):
            if waited:  # The others may have been answered a moment before it caught up.
                chart = CachedChart(host.client)
                chart.prefetch(queries=queries)
            others = tasks_among(host, search_all(chart, running))
            neighbours = [other for other in others if other.reference != task.reference]
            return chart, trail_of(host, identifier, stored.reference, chart), neighbours
        if not approval.holds(read_task(host, task.reference)):
            raise CannotExecute("moved", [])
    message = (
        f"A search for Tasks by focus did not find {task.reference} as it now is, within "
        f"{LONGEST_LAG:.0f} s. So it could also miss a duplicate or a new allergy."
    )
    raise CannotExecute("transient", [execution_issue("search-lags", message)])


def _may_clash(host: Host, approval: Approval, other: ReviewTask) -> bool:
    """Whether another execution is writing a type of record that this plan searches."""
    review = approval.review
    written = {entry.type for entry in approval.chosen.entries}
    searched = {rule.type for rule in review.plan.policy.duplicates} & written
    searched |= {e.type for e in approval.chosen.entries if text(e.entry, "request", "ifNoneExist")}
    searched |= {search.partition("?")[0] for search in review.grounds.found if search != EVIDENCE}
    if not searched or not other.state.is_under_way or other.is_abandoned(host.clock()):
        return False
    try:
        entries = objects(load_proposal(host, other.focus).bundle, "entry")
    except TRANSIENT:
        raise
    except CannotRun:
        return True
    return any(text(entry, "request", "url").partition("/")[0] in searched for entry in entries)
