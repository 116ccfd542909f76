"""Look for a write on the chart server, and record one that is there in the Store."""

from collections.abc import Sequence
from dataclasses import replace

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.fhir.lookup import one_or_more, text
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.charts import REFUSALS, search_all
from fhir_proposals.review.execution.attempt import Approval, Replanned
from fhir_proposals.review.execution.read_back import holds_content, read_back
from fhir_proposals.review.execution.replanning import written_meanwhile
from fhir_proposals.review.execution.transaction import audit_facts, record_entries
from fhir_proposals.review.execution.verification import (
    applied_result,
    keep_response,
    response_of,
    unfinished,
)
from fhir_proposals.review.host import ATTEMPTS, Host
from fhir_proposals.review.records.elements import identifier_token, search_url
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import Moved, read_task
from fhir_proposals.review.records.trail import carries
from fhir_proposals.review.result import ChartWrite, Result
from fhir_proposals.review.separate.lag import wait_until_searchable
from fhir_proposals.store.errors import Conflict
from fhir_proposals.store.transactions import transaction_of


def look_for(host: Host, entry: EntryPlan) -> ChartWrite | None:
    """The write, if the chart shows that it was made. None does not show that it was not."""
    if entry.method == "POST":
        return _created(host, entry)
    now = host.chart.read_many([entry.target])[entry.target]
    if entry.method == "DELETE":
        return ChartWrite(entry.index, "delete", entry.target) if now is None else None
    if now is None or entry.after is None or not holds_content(host, now, entry.after):
        return None
    return ChartWrite(entry.index, "update", entry.target, version_of(now))


def record_write(
    host: Host,
    approval: Approval,
    now: Replanned,
    write: ChartWrite,
    notes: Sequence[Issue] = (),
) -> Result:
    """Store the Provenance, the AuditEvents and the applied Task, and then check the chart.

    The chart holds the change by now, so nothing here may turn the result into a failure.
    """
    (entry,), writes, reference = now.entries, [write], approval.review.reference
    assert reference is not None
    result = applied_result(reference, approval.applied_state, approval.decision, now.entries)
    result = replace(result, written=(write,))
    lag, unseen = wait_until_searchable(host, entry, write)
    # The Provenance names a new record by where it is, since no transaction will fill that in.
    made = [replace(entry, full_url=write.reference)]
    try:
        task, facts = _commit(host, approval, reference, now._replace(entries=made), notes, lag)
        provenance = next(filter(None, map(host.local, task.outputs("provenance"))), None)
        result = replace(result, provenance=provenance)
        issues = [*facts, *unseen, *read_back(host, {entry.index: entry}, writes, host.chart)]
        issues += written_meanwhile(host, now, {write.reference}, host.chart)
        result = replace(result, issues=tuple(issues))
        return keep_response(host, task, result, response_of(writes), *notes)
    except Error as error:
        return unfinished(result, error)


def _commit(
    host: Host,
    approval: Approval,
    reference: str,
    now: Replanned,
    notes: Sequence[Issue],
    lag: float,
) -> tuple[ReviewTask, list[Issue]]:
    """Gives the applied Task, and the facts of any AuditEvents that the Store refuses."""
    facts: list[Issue] = []

    def attempt() -> ReviewTask:
        task = read_task(host, reference)
        if task.state.is_applied:
            return task
        # Whatever someone has made of the Task meanwhile, the write is in the chart.
        done = task.in_state(approval.applied_state).with_decisions(approval.decision)
        done = done.with_search_lag(lag).with_contained(
            "outcome", to_outcome([*notes, *facts]) if notes or facts else None
        )
        host.client.transaction(
            transaction_of(*record_entries(host, approval, done, now, audited=not facts))
        )
        return read_task(host, reference)

    for _ in range(ATTEMPTS):
        try:
            return host.with_retries(attempt), facts
        except Conflict:
            continue
        except REFUSALS:
            if facts:
                raise
            facts += audit_facts(approval, now)
    raise Moved(read_task(host, reference))


def _created(host: Host, entry: EntryPlan) -> ChartWrite | None:
    """By the identifier that the plan found on no record. By another, the content must match."""
    proposed = entry.after or entry.proposed or {}
    own = one_or_more(proposed.get("identifier"))
    condition = text(entry.entry, "request", "ifNoneExist")
    for identifier in (each for each in own if each.get("system") and each.get("value")):
        unique = condition == f"identifier={identifier['system']}|{identifier['value']}"
        search = search_url(entry.type, identifier=identifier_token(identifier))
        for record in search_all(host.chart, [search]):
            if carries(record, identifier) and (unique or holds_content(host, record, proposed)):
                return ChartWrite(
                    entry.index, "create", reference_to(record), version_of(record) or None
                )
    return None
