"""Send an approval's one write to the chart server, at most once.

No pin on the Task can stop a write to another server. So the Task is marked first, and from then on
only a definite answer, a search that finds the write, or a person ends the doubt.
"""

from contextlib import suppress
from datetime import timedelta

from fhir_proposals.fhir.errors import Error
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.errors import WriteInDoubt
from fhir_proposals.review.execution.attempt import (
    Approval,
    CannotExecute,
    Replanned,
    execution_issue,
)
from fhir_proposals.review.execution.failures import classify_failure, give_up
from fhir_proposals.review.host import ATTEMPTS, Host
from fhir_proposals.review.records.elements import instant, without_version
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import Moved, save_task
from fhir_proposals.review.result import ACTIONS, ChartWrite, Result
from fhir_proposals.review.separate.aftermath import look_for, record_write
from fhir_proposals.review.separate.lag import wait_out_lag
from fhir_proposals.store.errors import ServerError, Unauthorized, Unreachable

SEND_WITHIN = timedelta(minutes=1)
"""A write is not sent later than this after its mark, so that a person who settles it can wait."""


def write_once(host: Host, approval: Approval, task: ReviewTask, now: Replanned) -> Result:
    """Steps 6 and 7, where the chart is on a server of its own."""
    (entry,) = now.entries
    marked = host.clock()
    try:
        task = save_task(host, task.with_write_sent(instant(marked)))
    except Moved as moved:
        return give_up(host, approval, moved.task, CannotExecute("moved", []), None)
    except Error as error:
        return give_up(host, approval, task, classify_failure(error, ()), None)
    if host.clock() - marked > SEND_WITHIN:
        slow = execution_issue("slow-store", "The Store took too long to mark the Task.")
        return give_up(host, approval, task, CannotExecute("transient", [slow]), None)
    try:
        write = _send(host, entry)
    except Error as error:
        if _wrote_nothing(error):
            return give_up(host, approval, task, classify_failure(error, [entry]), None)
        if (found := _wait_for(host, entry, approval.review.plan.patient)) is None:
            raise WriteInDoubt(task.reference, error) from None
        write = found
    return record_write(host, approval, now, write)


def _send(host: Host, entry: EntryPlan) -> ChartWrite:
    if entry.method == "DELETE":
        host.chart.delete(entry.target, version=entry.current_version)
        return ChartWrite(entry.index, "delete", entry.target)
    assert entry.after is not None
    resource = without_version(entry.after)
    if entry.method == "POST":
        made = host.chart.create({key: item for key, item in resource.items() if key != "id"})
    else:
        made = host.chart.update(resource, version=entry.current_version)
    return ChartWrite(entry.index, ACTIONS[entry.method], made.reference, made.version)


def _wrote_nothing(error: Error) -> bool:
    status = error.status if isinstance(error, ServerError) else None
    refused = 400 <= (status or 0) < 500 and status != 408  # A gateway can time out afterwards.
    return refused or isinstance(error, Unreachable | Unauthorized)


def _wait_for(host: Host, entry: EntryPlan, patient: str | None) -> ChartWrite | None:
    with suppress(Error):  # The write is sent, and a Store that fails must not hide that.
        wait_out_lag(host, patient)
    for attempt in range(ATTEMPTS):
        with suppress(Error):
            if found := look_for(host, entry):
                return found
        host.back_off(attempt)
    return None
