"""Read review Tasks from the server, and update them under a pin."""

from collections.abc import Callable, Iterable

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import references_in, repointed
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.review.errors import (
    NextStep,
    NoSuchReview,
    OtherRules,
    UnsafeServer,
    WrongState,
)
from fhir_proposals.review.host import ATTEMPTS, TRANSIENT, Host
from fhir_proposals.review.records.decisions import read_decisions
from fhir_proposals.review.records.elements import HOLDERS, read_instant, search_token, search_url
from fhir_proposals.review.records.projection import FULFILL
from fhir_proposals.review.records.release_0_1 import DecisionAsTask, decision_as_task
from fhir_proposals.review.records.states import state_of
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.store.errors import Conflict, Forbidden


class Moved(WrongState):
    """Someone else updated the Task first."""

    def __init__(self, task: ReviewTask):
        self.task = task
        super().__init__(
            f"Someone else changed {task.reference} meanwhile, and it is now {task.state.words}. "
            "Look at it again."
        )


def as_task(host: Host, resource: Resource) -> ReviewTask | None:
    """A resource as a review, with its references relative. None if it is something else."""
    if absolute := [name for name in references_in(resource) if "://" in name]:
        resource = repointed(resource, {name: host.relative(name) or name for name in absolute})
    if resource["resourceType"] == "Provenance":
        return decision_as_task(resource, host.guide)
    task = ReviewTask(resource, host.guide)
    holder = (host.local(task.focus) or "").partition("/")[0]
    return task if resource.get("intent") == "proposal" and holder in HOLDERS else None


def tasks_among(host: Host, resources: Iterable[Resource]) -> list[ReviewTask]:
    """The reviews among some resources, each once. Those in no state are left out."""
    tasks = filter(None, (as_task(host, resource) for resource in resources))
    return list({t.reference: t for t in tasks if state_of(t.resource, host.guide)}.values())


def task_search(statuses: str, **filters: str | int) -> str:
    """The guide's search for reviews, which also finds a bare Task."""
    code = search_token(FULFILL["system"], FULFILL["code"])
    return search_url("Task", intent="proposal", code=code, status=statuses, **filters)


def read_task(host: Host, reference: str, chart: Chart | None = None) -> ReviewTask:
    """Read a review by its Task, whose bare id will do, or by a decision on it."""
    spelt = reference if "/" in reference else f"Task/{reference.strip()}"
    local = host.named(spelt, "a review", ("Task", "Provenance"))
    resource = (chart or host.client).read_many([local])[local]
    if resource is None:
        raise NoSuchReview(f"There is no {local} on this server.", NextStep("queue"))
    if (task := as_task(host, resource)) is None:
        decided_on = next((d.task for d in read_decisions(host, [resource])), None)
        if decided_on is None:
            raise NoSuchReview(
                f"{local} is not the review of a proposal that is stored on this server."
            )
        return read_task(host, decided_on, chart)
    if not task.version:
        raise UnsafeServer("This server keeps no versions, so no step of a review can be pinned.")
    return task


def create_task(host: Host, task: ReviewTask, unless: str | None = None) -> ReviewTask:
    """Store a new Task, or give the one that the search `unless` finds."""
    body, condition = task.body(host.now()), unless and unless.partition("?")[2]
    made = host.with_retries(lambda: host.client.create(body, if_none_exist=condition))
    sent_back = made.resource and as_task(host, made.resource)
    return sent_back if sent_back and sent_back.version else read_task(host, made.reference)


def save_task(host: Host, task: ReviewTask) -> ReviewTask:
    """Write a changed Task, pinned to the version that it was made from. Raises `Moved`."""
    check_same_server(host, task)
    task = _hosted(host, task).with_elements(lastModified=(now := host.now()))
    may_have_landed = False
    attempt = 0
    while True:
        try:
            written = host.client.update(task.body(now), version=task.version)
            break
        except Conflict:
            current = read_task(host, task.reference)
            if may_have_landed and _identifying_parts(current) == _identifying_parts(task):
                return current
            raise Moved(current) from None
        except TRANSIENT as error:
            # The pin makes a repeat harmless: if the first write landed, the second conflicts.
            may_have_landed = True
            if not host.back_off(attempt, error):
                raise
        attempt += 1
    if written.version is None:
        raise UnsafeServer("This server does not say which version an update made.")
    return task.paired().with_elements(meta={"versionId": written.version})


def update_task(
    host: Host, task: ReviewTask, change: Callable[[ReviewTask], ReviewTask]
) -> ReviewTask:
    """Save `change(task)`, working it out afresh whenever someone else got there first.

    `change` raises if the step no longer makes sense, and returns its argument if it is done.
    """
    for _ in range(ATTEMPTS):
        changed = change(task)
        if changed is task:
            return task
        try:
            return save_task(host, changed)
        except Moved as moved:
            task = moved.task
        except Forbidden:
            # A server may protect decisions from everyone. This one can hardly be running still.
            if isinstance(task, DecisionAsTask) and task.is_abandoned(host.clock()):
                return changed
            raise
    raise Moved(task)


def is_for_our_chart(host: Host, task: ReviewTask) -> bool:
    """Whether a Task names this host's chart server, or names none where it has none."""
    named = str(task.input("chart") or "").rstrip("/")
    return named == (host.chart_server.base_url if host.chart_server else "")


def check_same_server(host: Host, task: ReviewTask) -> None:
    """Refuse a review of another server's chart, in which the same ids mean other records."""
    if not is_for_our_chart(host, task):
        theirs = task.input("chart") or host.client.base_url
        raise OtherRules(
            f"{task.reference} is about the chart at {theirs}, "
            f"and this host's is at {host.chart.base_url}.",
            refusal="unsupported",
        )


def _hosted(host: Host, task: ReviewTask) -> ReviewTask:
    if task.is_hosted:
        return task
    try:
        return task.describing(load_proposal(host, task.focus))
    except TRANSIENT:
        raise
    except CannotRun:
        return task  # A Task whose proposal has gone can still be closed.


def _identifying_parts(task: ReviewTask) -> tuple[object, ...]:
    return (
        task.state,
        task.decisions,
        task.digest,
        task.is_in_doubt,
        read_instant(task.resource.get("lastModified")),
    )
