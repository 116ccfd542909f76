"""After the commit: read back, compare with the dry run, and keep the response.

The changes are in the chart by now, so nothing here may turn the result into a failure.
"""

from collections.abc import Sequence
from dataclasses import replace

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.charts import ChartAtVersions
from fhir_proposals.review.decision.preparing import pinned_versions
from fhir_proposals.review.decision.rules import rules_for
from fhir_proposals.review.errors import NextStep
from fhir_proposals.review.execution.attempt import Replanned
from fhir_proposals.review.execution.read_back import not_as_approved, read_back
from fhir_proposals.review.execution.replanning import written_meanwhile
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import compact
from fhir_proposals.review.records.release_0_1 import DecisionAsTask
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import read_task, update_task
from fhir_proposals.review.records.tracing import traced_writes
from fhir_proposals.review.records.trail import trail_of
from fhir_proposals.review.result import ACTIONS, ChartWrite, Result
from fhir_proposals.store.replies import written

_STATUSES = {"create": "201 Created", "update": "200 OK", "delete": "204 No Content"}


def verify(
    host: Host, task: ReviewTask, sent: Replanned, response: Resource, notes: Sequence[Issue]
) -> Result:
    """Finish an execution whose response arrived. `task` is as the transaction left it."""
    entries = sent.entries
    result = applied_result(task.reference, task.state, task.decisions[-1], entries)
    result = replace(result, issues=tuple(notes))
    try:
        writes, issues = [], list(notes)
        for entry, answer in zip(entries, response["entry"], strict=False):
            made = written(answer, entry.target)
            version = None if entry.method == "DELETE" else made.version
            writes.append(ChartWrite(entry.index, ACTIONS[entry.method], made.reference, version))
            if entry.method == "POST" and not made.created:
                issues.append(not_as_approved(entry, f"{made.reference} was already there"))
        writes.sort(key=lambda write: write.entry)
        provenance = written(response["entry"][len(entries)]).reference
        result = replace(result, written=tuple(writes), provenance=provenance)
        chart = host.cached_chart()
        chart.store.expect([task.reference])
        chart.prefetch([write.reference for write in writes], sent.review.chart.found)
        issues += read_back(host, {entry.index: entry for entry in entries}, writes, chart)
        issues += written_meanwhile(host, sent, {write.reference for write in writes}, chart)
        result = replace(result, issues=tuple(issues))
        return keep_response(
            host, read_task(host, task.reference, chart.store), result, _slimmed(response)
        )
    except (Error, LookupError) as error:
        return unfinished(result, error)


def verify_later(
    host: Host, task: ReviewTask, message: str = "", sent: Replanned | None = None
) -> Result:
    """Describe a committed execution from its Provenance, and finish its records if need be."""
    result = Result(
        task.reference,
        task.state,
        message or _applied_message(task.state),
        issues=(*task.issues, *task.audit_facts),
        decision=task.last_decision,
    )
    try:
        # Another host may have kept no link to its Provenance.
        linked = filter(None, map(host.local, task.outputs("provenance")))
        found = next(linked, None) or next(iter(trail_of(host, focus=task.focus).executions), None)
        if found is None:
            said = f"{task.reference} says that it was applied."
            return replace(result, message=said, issues=(_UNRECORDED,))
        result = replace(result, provenance=found)
        stored = load_proposal(host, task.focus, task.proposal_version)
        writes, bases = traced_writes(host, host.client.read(found), stored.bundle)
        pinned = pinned_versions(stored.bundle)
        rebased = tuple(name for name, version in bases.items() if pinned.get(name) != version)
        result = replace(result, written=tuple(writes), rebased=rebased)
        if task.outputs("transaction-response"):
            return result
        plan = rules_for(host).plan(
            host, stored.bundle, ChartAtVersions(host.chart, pinned | bases)
        )
        issues = read_back(host, {entry.index: entry for entry in plan.entries}, writes, host.chart)
        if sent:
            issues += written_meanwhile(host, sent, {w.reference for w in writes}, host.chart)
        issues += task.audit_facts
        result = replace(result, issues=tuple(issues))
        if isinstance(task, DecisionAsTask):
            return result
        return keep_response(host, task, result, response_of(writes), _REBUILT)
    except (Error, LookupError, ValueError) as error:
        return unfinished(result, error)


_UNRECORDED = Issue(
    "error",
    "no-provenance",
    "No Provenance records any write, so the changes may never have been made.",
)

_REBUILT = Issue(
    "information",
    "response-rebuilt",
    "The server's response was lost, and has been rebuilt from the Provenance.",
    code="informational",
)


def applied_result(
    task: str, state: ProposalState, decision: str, entries: Sequence[EntryPlan]
) -> Result:
    """What to tell a reviewer whose approval of these writes has been carried out."""
    nothing = "Approved, and nothing was written: none of it had any effect on this chart."
    rebased = tuple(entry.target for entry in entries if entry.outcome is Outcome.REBASE)
    message = _applied_message(state) if entries else nothing
    return Result(task, state, message, rebased=rebased, decision=decision)


def _applied_message(state: ProposalState) -> str:
    return "Applied." if state is ProposalState.APPLIED else "The approved groups were applied."


def unfinished(result: Result, error: Exception) -> Result:
    """A result whose changes are saved, although its records are not complete."""
    message = (
        f"{result.message} The changes are saved, but their records are not complete: {error}\n"
        "Reconciling completes the records."
    )
    return replace(result, message=message, next_step=NextStep("reconcile", result.reference))


def keep_response(
    host: Host, task: ReviewTask, result: Result, response: Resource, *notes: Issue
) -> Result:
    """Keep the response, and what the checks found, on the applied Task."""

    def completed(current: ReviewTask) -> ReviewTask:
        if current.outputs("transaction-response"):
            return current
        issues = (*result.issues, *notes)
        current = current.with_contained("transaction-response", response)
        return current.with_contained("outcome", to_outcome(issues) if issues else None)

    update_task(host, task, completed)
    return result


def _slimmed(response: Resource) -> Resource:
    """The response without the resources, which would copy the chart into the Task."""
    kept = ("status", "location", "etag", "lastModified")
    answers = (entry.get("response", {}) for entry in response["entry"])
    return _response([{key: answer[key] for key in kept if key in answer} for answer in answers])


def response_of(writes: Sequence[ChartWrite]) -> Resource:
    """A transaction response for writes that have none."""
    return _response([{"status": _STATUSES[w.action], "location": w.reference} for w in writes])


def _response(answers: Sequence[Resource]) -> Resource:
    entries = [{"response": answer} for answer in answers]
    return compact({"resourceType": "Bundle", "type": "transaction-response", "entry": entries})
