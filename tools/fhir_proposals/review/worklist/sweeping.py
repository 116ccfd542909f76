"""Expire, re-evaluate and tidy the open reviews. A sweep never executes anything."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain
from typing import Literal

from fhir_proposals.fhir.errors import CannotRun, Error
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.decision.preparing import review_of
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.execution.recovery import reconcile_task
from fhir_proposals.review.host import Host
from fhir_proposals.review.recording import with_watches
from fhir_proposals.review.records.elements import is_older, search_token, search_url
from fhir_proposals.review.records.fingerprints import EVIDENCE
from fhir_proposals.review.records.states import OPEN, ProposalState
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import Moved, save_task
from fhir_proposals.review.worklist.listing import review_tasks
from fhir_proposals.review.worklist.lockstep import in_lockstep
from fhir_proposals.store.errors import ServerError
from fhir_proposals.store.scratch import PROBE_TAG, is_probe_record

GRACE = timedelta(minutes=10)
"""How long an execution is left alone. Ending one early is safe, but wastes an approval."""

_AT_ONCE = 100
_ABOUT_THE_SERVER = (401, 429, 502, 503, 504)
"""Answers that the next review would get too. Any other spoils only the one in hand."""

Action = Literal["unchanged", "expired", "flagged", "cleared", "returned", "applied", "error"]

# What a create or a delete that has become a no-op means for its author.
_NO_OPS = {
    Outcome.EXISTS: "What it creates is now in the chart already.",
    Outcome.ABSENT: "What it deletes has already gone.",
    Outcome.UNCHANGED: "The chart already says what it would write.",
}


@dataclass(frozen=True)
class Swept:
    """What a sweep did with one review. It holds no chart text, so it can be logged."""

    reference: str
    action: Action
    detail: str = ""
    patient: str = ""
    watching: frozenset[str] = frozenset()
    """The records that it rests on, as `Type/id`, and the types that it searches."""


def sweep(
    host: Host, *, patients: Iterable[str] | None = None, grace: timedelta = GRACE
) -> list[Swept]:
    """Look at every open review, or at those of some patients."""
    # All are listed first: changing a Task would move it between the pages of the search.
    if patients is None:
        tasks = review_tasks(host, (*OPEN, ProposalState.DRAFT))
        _remove_probes(host, grace)
    else:
        tasks = [task for name in patients for task in review_tasks(host, OPEN, patient=name)]
    swept: list[Swept] = []
    for start in range(0, len(tasks), _AT_ONCE):
        swept += _sweep_page(host, tasks[start : start + _AT_ONCE], grace)
    return swept


def _sweep_page(host: Host, tasks: Sequence[ReviewTask], grace: timedelta) -> Iterator[Swept]:
    swept = in_lockstep(
        CachedChart(host.client), tasks, lambda task, chart: _sweep_one(host, task, chart, grace)
    )
    for task, outcome in zip(tasks, swept, strict=True):
        try:
            yield outcome.result()
        except Moved:
            yield Swept(task.reference, "unchanged", patient=task.patient)
        except ServerError as error:
            if error.unanswered or error.status in _ABOUT_THE_SERVER:
                raise
            # A server's own words may quote the chart.
            answer = error.status or "something other than what was asked for"
            yield Swept(task.reference, "error", f"The server answered {answer}.")
        except Error as error:
            yield Swept(task.reference, "error", str(error))


def _sweep_one(host: Host, task: ReviewTask, chart: Chart, grace: timedelta) -> Swept:
    name, patient = task.reference, task.patient
    if task.state.is_under_way and not is_older(task.resource, grace, host.clock()):
        return Swept(name, "unchanged", patient=patient)
    if task.is_in_doubt:
        reconcile_task(host, task)
        return Swept(name, "applied", "Its write was found in the chart.", patient)
    if task.is_overdue(host.clock()):
        save_task(host, task.returned(ProposalState.EXPIRED))
        return Swept(name, "expired", patient=patient)
    if task.state is ProposalState.DRAFT or (task.is_synchronous and task.awaits_decision):
        return Swept(name, "unchanged", patient=patient)
    if (paired := task.paired()) is not task:
        task = save_task(host, paired)
    if not task.state.is_waiting:
        action: Action = "applied" if reconcile_task(host, task).applied else "returned"
        return Swept(name, action, "Its execution was interrupted.", patient)

    stored = load_proposal(host, task.focus, chart=chart)
    review = review_of(host, task, stored, CachedChart(host.chart_server or chart))
    if review.grounds.unchecked or review.grounds.withheld:
        # What cannot be seen must not clear a flag.
        raise CannotRun("The server would not show all of its evidence and watched searches.")
    flags, kinds = _flags(review)
    action = "unchanged"
    if flags != task.inputs("grounds-changed"):
        save_task(host, with_watches(task, review).with_inputs({"grounds-changed": flags}))
        action = "flagged" if flags else "cleared"
    return Swept(name, action, ", ".join(kinds), patient, _watch_set(host, review))


def _flags(review: Review) -> tuple[list[str], list[str]]:
    """Why the author should look again: in words for the Task, and as codes for a log."""
    plan = review.plan
    flags = list(review.notices)
    kinds = ["grounds"] if flags else []
    for issue in plan.all_issues:
        if issue.is_error:
            flags.append(issue.message)
            kinds.append(issue.rule)
    for entry in plan.entries:
        if entry.outcome in _NO_OPS:
            flags.append(f"{entry.target or entry.type}: {_NO_OPS[entry.outcome]}")
            kinds.append(entry.outcome.value)
    return list(dict.fromkeys(flags)), list(dict.fromkeys(kinds))


def _watch_set(host: Host, review: Review) -> frozenset[str]:
    plan = review.plan
    assert review.stored is not None
    return frozenset(
        (
            *(() if host.chart_server else [review.stored.reference]),
            *(entry.target or entry.type for entry in plan.entries),
            *(name for found in review.grounds.found.values() for name in found),
            *(search.partition("?")[0] for search in review.grounds.found if search != EVIDENCE),
        )
    )


def _remove_probes(host: Host, grace: timedelta) -> None:
    """Delete what a process left when it was killed during its probe."""
    tag = search_token(PROBE_TAG["system"], PROBE_TAG["code"])
    with suppress(ServerError):  # They are inert, and this token need not be able to.
        searches = [search_url(kind, _tag=tag) for kind in ("Basic", "Bundle")]
        for resource in chain(*host.client.search_many(searches).values()):
            # Deleting a probe's record while it runs could turn its verdict.
            if is_probe_record(resource) and is_older(resource, max(grace, GRACE), host.clock()):
                host.client.delete(reference_to(resource))
