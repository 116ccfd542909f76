"""Find out what a server can be trusted with, by test transactions on a review's own Task.

So a reviewer needs no access but the guide's. What cannot be tried there, such as the pin of a
DELETE, comes from an operator's probe, or from Basic records if this token may write those.
"""

from collections.abc import Sequence
from contextlib import suppress

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.errors import NO_PROVENANCE, UnsafeServer, unsafe_server
from fhir_proposals.review.execution.obstacles import (
    NO_TRANSACTIONS,
    check_known,
    needs_of,
)
from fhir_proposals.review.execution.order import circle_in
from fhir_proposals.review.execution.samples import (
    FIDELITY,
    is_same_apart_from_samples,
    stale_version,
    try_samples,
    without_samples,
)
from fhir_proposals.review.execution.size import too_large
from fhir_proposals.review.execution.writes import clinical_entries, needs_to_patch
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import link, search_url
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import update_task
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.errors import (
    Conflict,
    Forbidden,
    NotFound,
    PartlyApplied,
    Rejected,
    Unavailable,
)
from fhir_proposals.store.scratch import PROBE_TAG, is_probe_record
from fhir_proposals.store.transactions import create_entry, entry, transaction_of

_TRANSACTIONS = (Ability.PINNED_PUT, Ability.ATOMIC_TRANSACTIONS)


def probe_for_submission(host: Host, task: ReviewTask, entries: Sequence[EntryPlan]) -> ReviewTask:
    """Refuse what no reviewer could apply here. Gives the Task as it is afterwards.

    What this token cannot establish is left to the approval.
    """
    needs = _needs(entries)
    with suppress(Forbidden):
        _check_updates(host, task, entries)
        _try_creates(host, task, entries)
        is_open = task.awaits_decision or task.state is ProposalState.DRAFT
        if is_open and needs & FIDELITY - host.probed.keys():
            tried = try_samples(host, task, needs & FIDELITY)
            task = update_task(host, tried, without_samples)
    host.try_on_scratch([*sorted(needs), *_hopes(entries)])
    check_known(host, entries)
    return task


def probe_for_approval(
    host: Host, task: ReviewTask, entries: Sequence[EntryPlan], reviewer: str
) -> ReviewTask:
    """Establish what these writes rely on, or raise `UnsafeServer`. Gives the Task to claim from.

    Whether the test transaction left anything behind is for `confirm_atomic` to find.
    """
    check_known(host, entries)
    if not host.probed.keys() >= set(_TRANSACTIONS):
        try:
            _fail_at_pin(host, task, [create_entry(_witness(host, task, reviewer))])
        except (NotFound, Rejected) as error:
            # It did not get as far as the pin, so it proves nothing.
            if host.try_on_scratch(_TRANSACTIONS):
                if error.unsupported:
                    takes_some = would_accept(host, task, [])
                    raise unsafe_server(NO_PROVENANCE if takes_some else NO_TRANSACTIONS) from None
                raise unsafe_server(f"The server refused a test transaction. {error}") from None
    host.try_on_scratch(_hopes(entries))
    check_known(host, entries)
    wanted = _needs(entries) | {need for each in entries for need in needs_to_patch(each)}
    tried = try_samples(host, task, wanted)
    try:
        clinical_entries(host, entries)
    except UnsafeServer:
        update_task(host, tried, without_samples)
        raise
    # The claim looks at a Task afresh only if its pin fails, so nobody's step may be adopted here.
    if tried is not task and is_same_apart_from_samples(tried, task):
        return task.with_elements(meta={"versionId": tried.version})
    return task


def witness_searches(host: Host, task: ReviewTask) -> list[str]:
    """The search for what a test transaction may have left behind, while that is not known."""
    known = Ability.ATOMIC_TRANSACTIONS in host.probed
    return [] if known else [search_url("Provenance", target=task.reference)]


def confirm_atomic(host: Host, task: ReviewTask, caught_up: Chart) -> None:
    """Settle atomicity, from a chart whose searches have caught up with the claim on `task`.

    Finding nothing left behind counts only if the search finds the decision, which came later.
    """
    for found in caught_up.search_many(witness_searches(host, task)).values():
        if any(map(is_probe_record, found)):
            host.probed[Ability.ATOMIC_TRANSACTIONS] = False
        elif task.decisions[-1] in map(reference_to, found):
            # Another thread may have seen the opposite meanwhile, and that stands.
            host.probed.setdefault(Ability.ATOMIC_TRANSACTIONS, True)
        else:
            raise Unavailable(
                f"A search under this token does not find {task.decisions[-1]}, so it cannot show "
                "that the server runs transactions all or nothing. An operator can probe the "
                "server once, and give the host the result."
            )
    check_known(host)


def would_accept(host: Host, task: ReviewTask, entries: Sequence[Resource]) -> bool:
    """Whether an atomic server takes a transaction with these entries. Nothing is written."""
    try:
        _fail_at_pin(host, task, entries)
    except (Forbidden, NotFound, Rejected):
        return False
    return True


def _check_updates(host: Host, task: ReviewTask, entries: Sequence[EntryPlan]) -> None:
    """Refuse a server that ignores pins, or that takes fewer updates at once than these need."""
    try:
        if Ability.PINNED_PUT not in host.probed:
            _fail_at_pin(host, task, [])
    except (NotFound, Rejected) as error:
        if error.unsupported:
            raise unsafe_server(NO_TRANSACTIONS) from None
    check_known(host)
    updates = sum(each.method == "PATCH" for each in entries)
    if updates > host.accepted.updates and host.probed.get(Ability.PINNED_PUT):
        # These come after the stale pin, so the server does not get as far as storing them.
        body = task.in_state(ProposalState.WITHDRAWN).body(host.now())
        names = (f"{body['id'][:50]}-probe-{number}" for number in range(updates))
        copies = [entry("PUT", f"Task/{n}", {**body, "id": n}, stale_version(task)) for n in names]
        try:
            _fail_at_pin(host, task, [], copies)
        except Rejected as error:
            raise too_large(f"{updates + 1} updates", error) from None
        host.accepted.updates = updates


def _try_creates(host: Host, task: ReviewTask, entries: Sequence[EntryPlan]) -> None:
    """See whether the server objects to what a commit creates, before it gets to a stale pin.

    Getting that far proves little, since some servers look at the pins first.
    """
    if not host.probed.get(Ability.PINNED_PUT):
        return
    if Ability.PROVENANCE not in host.probed:
        try:
            _fail_at_pin(host, task, [], [create_entry(_witness(host, task, "A submission"))])
            host.probed.setdefault(Ability.PROVENANCE, True)
        except (Forbidden, NotFound, Rejected) as error:
            if error.unsupported:
                raise unsafe_server(NO_PROVENANCE) from None
    if Ability.CIRCULAR_REFERENCES not in host.probed and circle_in(entries):
        # An author may create Tasks. These are closed, and about nobody.
        sample = {"resourceType": "Task", "status": "cancelled", "intent": "unknown"}
        first, second = (create_entry({**sample, "meta": {"tag": [PROBE_TAG]}}) for _ in range(2))
        second["resource"]["basedOn"] = [link(first["fullUrl"])]
        if would_accept(host, task, [first, second]):
            first["resource"]["basedOn"] = [link(second["fullUrl"])]
            if not would_accept(host, task, [first, second]):
                host.probed[Ability.CIRCULAR_REFERENCES] = False


def _hopes(entries: Sequence[EntryPlan]) -> list[Ability]:
    """What is worth testing, but need not be known: without it the commit fails as a whole."""
    return [Ability.CIRCULAR_REFERENCES] if circle_in(entries) else []


def _needs(entries: Sequence[EntryPlan]) -> set[Ability]:
    return {ability for each in entries for ability in needs_of(each)}


def _fail_at_pin(
    host: Host, task: ReviewTask, before: Sequence[Resource], after: Sequence[Resource] = ()
) -> None:
    """Send a transaction that has to fail at a stale pin on the Task, and note how it ends."""
    stale = entry("PUT", task.reference, task.body(host.now()), stale_version(task))
    try:
        host.with_retries(lambda: _send(host, transaction_of(*before, stale, *after)))
    except Conflict:
        host.probed.setdefault(Ability.PINNED_PUT, True)


def _send(host: Host, transaction: Resource) -> None:
    try:
        host.client.transaction(transaction)
    except PartlyApplied:
        host.probed[Ability.ATOMIC_TRANSACTIONS] = False
    else:
        host.probed[Ability.PINNED_PUT] = False


def _witness(host: Host, task: ReviewTask, agent: str) -> Resource:
    return {
        "resourceType": "Provenance",
        "meta": {"tag": [PROBE_TAG]},
        "target": [link(task.reference)],
        "recorded": host.now(),
        "activity": {"text": "A test of this server, which should have left no record"},
        "agent": [{"who": {"display": agent}}],
    }
