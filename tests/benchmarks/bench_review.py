"""How the lifecycle grows: with the queue, and with a proposal's entries.

Times are CPU seconds against the sandbox in the same process, so they include the server's work.
"""

import gc
import re
import time
from collections.abc import Iterable

from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.proposal.digest import digest
from fhir_proposals.proposal.planner import plan
from fhir_proposals.review import Reviewer, approve, queue, reject, revise, stats, submit, sweep
from fhir_proposals.store.sandbox import Sandbox
from tests.benchmarks.measure import Row
from tests.review.ward import Ward
from tests.review.wire import Tap, client_through

UUID = re.compile(r"\b[0-9a-f]{8}(?=(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
PER_PATIENT = 4


def backlog(size):
    """A server with `size` open proposals, half of them rejected once and revised."""
    template = Sandbox()
    ward = Ward(template.client())
    for draft in (ward.titration, ward.creates):
        ward.submit(draft(15))
        task = ward.submit(draft(40))
        reject(ward.host, ward.look(task), Reviewer(ward.doctor), reason="safety-concern")
        revise(ward.host, task, draft(20))
    originals = template.store.resources()
    text, tap = dumps(originals), Tap(Sandbox())
    for number in range(size // PER_PATIENT):
        # Each copy is another patient, so that nothing read for one serves the next.
        copy = UUID.sub(f"{number:08x}", text)
        for old, new in zip(originals, loads(copy), strict=True):
            if old["resourceType"] == "Bundle":
                copy = copy.replace(digest(old), digest(new))
        tap.sandbox.store.load(loads(copy))
    return ward.host_with(client=client_through(tap.respond)), tap


def wide(ward, size):
    """A proposal of `size` entries: half creates, half patches."""
    builder = ward.builder()
    for number in range(size // 2):
        builder.create(ward.observation(number))
        subject, text = {"reference": ward.patient}, {"text": f"Goal {number}"}
        goal = ward.add("Goal", lifecycleStatus="active", description=text, subject=subject)
        ward.update(builder, goal, lambda goal: goal.update(lifecycleStatus="completed"))
    return builder.build()


def timed(name, tap, work):
    tap.requests.clear()
    start = time.process_time()
    result = work()
    return result, Row(name, time.process_time() - start, note=f"{len(tap.requests)} requests")


def queues(size):
    host, tap = backlog(size)
    gc.freeze()  # A real server's records are not in our heap, for the collector to scan.
    items, row = timed(f"queue, {size:,} proposals", tap, lambda: queue(host))
    assert len(items) == size
    yield row
    swept, row = timed(f"sweep, {size:,} proposals", tap, lambda: sweep(host))
    assert [item.action for item in swept] == ["unchanged"] * size
    yield row
    figures, row = timed(f"stats, {size:,} proposals", tap, lambda: stats(host))
    assert figures.overall.rejected == size // 2
    gc.unfreeze()
    yield row


def approvals(size):
    tap = Tap(Sandbox())
    ward = Ward(client_through(tap.respond))
    proposal = wide(ward, size)
    planned, row = timed(
        f"plan on a server, {size:,} entries", tap, lambda: plan(proposal, ward.host.client)
    )
    assert planned.ok
    yield row
    submitted, row = timed(f"submit, {size:,} entries", tap, lambda: submit(ward.host, proposal))
    yield row

    def look_and_approve():
        review = ward.look(submitted.task)
        return approve(ward.host, review, Reviewer(ward.doctor), view=review.view)

    result, row = timed(f"approve, {size:,} entries", tap, look_and_approve)
    assert (len(result.written), result.issues) == (size, ())
    yield row


def run() -> Iterable[Row]:
    list(approvals(2))  # Loads the definitions.
    for size in (4, 500, 5_000):
        yield from approvals(size)
    for size in (1_000, 10_000):
        yield from queues(size)
