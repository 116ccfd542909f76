"""The queue of reviews, read from the Tasks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.lookup import text
from fhir_proposals.proposal.validation.recognise import fitting_profile
from fhir_proposals.proposal.view import patient_name
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import Decision, decision_search, read_decisions
from fhir_proposals.review.records.elements import PAGE, party_in, pointed_at, read_instant
from fhir_proposals.review.records.projection import expiry_of
from fhir_proposals.review.records.states import OPEN, ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import is_for_our_chart, task_search, tasks_among

_TASKS_IN_A_SEARCH = 30
_NEVER = datetime.max.replace(tzinfo=UTC)

_IN_PART = "Only part of this was saved: "


@dataclass(frozen=True)
class QueueItem:
    """One review in the queue."""

    task: str
    state: ProposalState
    summary: str
    patient: str
    author: str
    owner: str
    risk: str
    """The tier when it was submitted. It sorts the queue, and gates nothing."""
    submitted: datetime | None
    expires: datetime | None
    flags: tuple[str, ...]
    """Why `sweep` thinks that the author should look again."""
    patient_name: str = ""
    """Empty if this token may not read the patient."""
    approvals: tuple[str, ...] = ()
    """Who has approved the same changes, on the same chart, as the last reviewer did. They are
    always fewer than `reviewers`, and opening the review says whether they still count."""
    reviewers: int = 1
    """How many approvals the Task says that it needs."""
    in_doubt: bool = False
    """Whether its write to a chart server has had no answer, so that it may need settling."""


class QueuePage(NamedTuple):
    """Part of the queue."""

    items: list[QueueItem]
    total: int
    """How many reviews match, on all pages."""


def queue(
    host: Host,
    *,
    patient: str | None = None,
    owner: str | None = None,
    author: str | None = None,
    states: Iterable[str] = OPEN,
    flagged: bool = False,
) -> list[QueueItem]:
    """The reviews in these states: the highest risk first, then the soonest to expire."""
    page = queue_page(
        host,
        patient=patient,
        owner=owner,
        author=author,
        states=states,
        flagged=flagged,
        limit=None,
    )
    return page.items


@uncollected
def queue_page(
    host: Host,
    *,
    patient: str | None = None,
    owner: str | None = None,
    author: str | None = None,
    states: Iterable[str] = OPEN,
    flagged: bool = False,
    offset: int = 0,
    limit: int | None = 50,
) -> QueuePage:
    """`queue`, a page at a time. Names and approvals are read only for that page."""
    filters = {}
    for name, reference in (("patient", patient), ("owner", owner), ("author", author)):
        if reference is not None:
            filters[name] = host.local(reference) or ""
            if not filters[name]:
                raise CannotRun(f'"{reference}" is not a reference to this server, as Type/id is.')
    # No search finds an author who is only displayed, as one who is not on the server is.
    author = filters.pop("author", None)
    wanted = set(states)
    # A synchronous review never waits in the queue. It is listed when its state is asked for.
    unlisted = wanted == set(OPEN)
    tasks = [
        task
        for task in review_tasks(host, wanted, **filters)
        if not (unlisted and task.is_synchronous)
        and (author is None or host.local(party_in(task.resource.get("requester"))) == author)
        and (not flagged or task.inputs("grounds-changed"))
    ]
    tiers = {code: -rank for rank, code in enumerate(host.guide.codes("risk-tier"))}
    tasks.sort(key=lambda t: (tiers.get(_risk(t), 1), expiry_of(t.resource) or _NEVER, t.reference))
    page = [(_item(task), task) for task in tasks[max(offset, 0) :][:limit]]
    patients = host.readable(sorted({item.patient for item, _ in page}), host.chart)
    names = {reference: patient_name(patient) for reference, patient in patients.items()}
    approvals = _approvals(host, [task for _, task in page])
    items = [
        replace(
            item, patient_name=names.get(item.patient, ""), approvals=approvals.get(item.task, ())
        )
        for item, _ in page
    ]
    return QueuePage(items, len(tasks))


def _approvals(host: Host, tasks: Sequence[ReviewTask]) -> dict[str, tuple[str, ...]]:
    waiting = {task.reference: task for task in tasks if task.state.is_waiting and task.decisions}
    names = list(waiting)
    searches = [
        decision_search(host.guide, target=",".join(names[start : start + _TASKS_IN_A_SEARCH]))
        for start in range(0, len(names), _TASKS_IN_A_SEARCH)
    ]
    approvals: dict[str, list[Decision]] = {name: [] for name in names}
    for decision in read_decisions(host, search_all(host.client, searches)):
        if (task := waiting.get(decision.task or "")) is None:
            continue
        if not decision.approved:
            approvals[task.reference].clear()
        elif (decision.proposal, decision.version) == (task.focus, task.proposal_version):
            approvals[task.reference].append(decision)
    return {name: _approvers(found, _reviewers(waiting[name])) for name, found in approvals.items()}


def _approvers(approvals: Sequence[Decision], needed: int) -> tuple[str, ...]:
    """Who gave the latest approval, or one that can count with it. That takes no plan to tell."""
    alike = dict.fromkeys(each.reviewer for each in approvals[::-1] if _agree(each, approvals[-1]))
    # The last approval that is needed runs the review, so one that is waiting has not had it.
    return tuple(alike)[: needed - 1][::-1]


def _agree(one: Decision, other: Decision) -> bool:
    shared = one.grounds.keys() & other.grounds.keys()
    same_grounds = all(one.grounds[source] == other.grounds[source] for source in shared)
    return same_grounds and (one.entries, one.plan_digest) == (other.entries, other.plan_digest)


def review_tasks(host: Host, states: Iterable[str], **filters: str) -> list[ReviewTask]:
    """The review Tasks in these states."""
    table, wanted = host.guide.lifecycle, set(states)
    if unknown := wanted - table.states.keys():
        raise CannotRun(f'"{min(unknown)}" is not a state. Choose from: {", ".join(table.states)}.')
    statuses = ",".join(sorted({table.states[state].status for state in wanted}))
    filters = {name: host.in_chart(reference) for name, reference in filters.items()}
    found = tasks_among(
        host, host.client.iter_search(task_search(statuses, _count=PAGE, **filters))
    )
    tasks = [task for task in found if task.state in wanted and is_for_our_chart(host, task)]
    # A bare Task is known by what its focus holds. A sweep must not expire other people's Tasks.
    held = host.readable((task.focus for task in tasks if not task.has_review_code), host.client)
    return [
        task
        for task in tasks
        if task.has_review_code or fitting_profile(held.get(task.focus, {}), host.guide)
    ]


def _item(task: ReviewTask) -> QueueItem:
    resource = task.resource
    is_partial = task.state is ProposalState.PARTIALLY_APPLIED
    return QueueItem(
        task=task.reference,
        state=task.state,
        summary=_IN_PART * is_partial + text(resource, "description"),
        patient=task.patient,
        author=party_in(resource.get("requester")),
        owner=pointed_at(resource, "owner"),
        risk=_risk(task),
        submitted=read_instant(resource.get("authoredOn")),
        expires=expiry_of(resource),
        flags=tuple(map(str, task.inputs("grounds-changed"))),
        reviewers=_reviewers(task),
        in_doubt=task.is_in_doubt,
    )


def _risk(task: ReviewTask) -> str:
    return text(task.inputs("risk-tier"), 0, "code")


def _reviewers(task: ReviewTask) -> int:
    return max([1, *(n for n in task.inputs("required-reviewers") if type(n) is int)])
