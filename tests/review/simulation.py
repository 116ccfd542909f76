"""One seeded run of executors, authors and colleagues against a network that fails.

Each actor is a thread, but only one runs at a time: at every request it hands control back, and
the seed picks who goes next. The verdict is read from the store, never from the executor.
"""

import random
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from unittest.mock import patch

import httpx

from fhir_proposals.fhir.errors import Error
from fhir_proposals.review import (
    OutcomeUnknown,
    Reviewer,
    approve,
    open_review,
    prepare,
    reconcile,
    revise,
    sweep,
    withdraw,
)
from fhir_proposals.store.sandbox import Sandbox
from tests.review.ward import Ward, dose_of
from tests.review.wire import is_commit, is_write
from tests.store.habits import Habits

FAULTS = ("cut before", "cut after", "delay", "busy", "kill before", "kill after", "outage")
RIVALS = (
    *("executor", "revision", "withdrawal", "apply", "sweep"),
    *("note", "new unit", "edit of the deleted"),
)
FIRST_DOSE, REVISED_DOSE = 20, 80
_VERDICTS = defaultdict(dict)


class Killed(BaseException):
    """The actor's process is gone, so not even its clean-up reaches the server."""


@dataclass
class Actor:
    name: str
    faults: dict = field(default_factory=dict)
    """By the number of the request, or by "commit" for the first clinical transaction."""
    requests: int = 0
    start: int | str = 0
    """It waits until the first actor has made this many requests, or is about to "commit"."""
    committing: bool = False
    dead: bool = False
    offline: bool = False
    finished: bool = False
    outcome: object = None
    turn: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(0))


class Simulation:
    def __init__(
        self, seed, *, kind="titration", synchronous=False, probed=True, sandbox=None, habits=()
    ):
        self.random = random.Random(seed)
        self.sandbox = sandbox or Sandbox()
        self.store = self.sandbox.store
        self.ward = ward = Ward(self.sandbox.client())
        self.server, self.verdicts = Habits(*habits, sandbox=self.sandbox), _VERDICTS[habits]
        self.respond = self.server.respond if habits else self.sandbox.respond
        ward.host = ward.host_with(client=self.server.client(self.respond), sleep=self.server.sleep)
        self.kind, self.probed = kind, probed
        self.proposal = self.draft(FIRST_DOSE)
        self.task = None if synchronous else ward.submit(self.proposal)
        self.review = prepare(ward.host, self.proposal) if synchronous else ward.look(self.task)
        self.actors, self.delayed = [], []
        self._paused = threading.Semaphore(0)

    def draft(self, dose):
        return (
            self.ward.creates(dose)
            if self.kind == "creates"
            else self.ward.titration(dose, delete=True)
        )

    def add(self, name, faults=None, start=0):
        actor = Actor(name, dict(faults or {}), start=start)
        client = self.server.client(lambda request: self._send(actor, request))
        host = self.ward.host_with(client=client)
        host.probed.update(self.verdicts if self.probed else {})
        work = self._work(name, host)

        def live():
            actor.turn.acquire()
            try:
                actor.outcome = work()
            except BaseException as error:
                actor.outcome = error
            if not actor.faults and actor.requests and not isinstance(actor.outcome, BaseException):
                self.verdicts.update(host.probed)
            actor.finished = True
            self._paused.release()

        threading.Thread(target=live, daemon=True).start()
        self.actors.append(actor)
        return actor

    def _work(self, name, host):
        ward, review = self.ward, self.review
        if name == "revision":
            revised = self.draft(REVISED_DOSE)
            return lambda: revise(host, self.task, revised)
        reviewer = Reviewer(self.random.choice([ward.doctor, ward.nurse]))
        return {
            "executor": lambda: approve(host, review, reviewer, view=review.view),
            "withdrawal": lambda: withdraw(host, self.task),
            "apply": lambda: [reconcile(host, task) for task in self.tasks()],
            "sweep": lambda: sweep(host, grace=timedelta()),
            "note": ward.add_note,
            "new unit": ward.change_unit,
            "edit of the deleted": lambda: ward.edit(
                ward.flag, lambda f: f.update(status="inactive")
            ),
        }[name]

    def _pause(self, actor):
        self._paused.release()
        actor.turn.acquire()

    def _send(self, actor, request):
        if actor.dead:
            raise Killed
        if actor.offline:
            raise httpx.ConnectError("down")
        actor.committing |= is_commit(request)
        self._pause(actor)
        fault = actor.faults.pop(actor.requests, None)
        if fault is None and is_commit(request):
            fault = actor.faults.pop("commit", None)
        actor.requests += 1
        if fault in (None, "cut after", "kill after"):
            response = self.respond(request)
        if fault is None:
            return response
        if fault == "busy":
            return httpx.Response(429, headers={"Retry-After": "1"})
        if fault in ("delay", "outage") and is_write(request):
            self.delayed.append(request)  # It arrives long after its sender stopped waiting.
        actor.offline = fault == "outage"
        actor.dead = fault.startswith("kill")
        raise Killed if actor.dead else httpx.ReadError("cut")

    @patch("fhir_proposals.store.client.CONCURRENT_READS", 1)
    def run(self):
        """Interleave the actors until all have finished. Each has one request at a time."""
        first = self.actors[0]

        def may_start(actor):
            if actor.start == "commit":
                return first.finished or first.committing
            return first.finished or first.requests >= actor.start

        while ready := [a for a in self.actors if not a.finished and may_start(a)]:
            if self.delayed and self.random.random() < 0.1:
                self.respond(self.delayed.pop(0))
            actor = self.random.choice(ready)
            strides = (1, 1, 2, 4) if actor is first else (1, 2, 4, 50)
            for _ in range(self.random.choice(strides)):
                committing = actor.committing
                actor.turn.release()
                assert self._paused.acquire(timeout=60), f"{actor.name} hangs"
                if actor.finished or actor.committing != committing:
                    break

    def tasks(self):
        if self.task:
            return [self.task]
        return [f"Task/{task['id']}" for task in self.store.search("Task")]

    def _tagged(self, code):
        return self.store.search(f"Provenance?_tag={code}")

    def deliver(self):
        while self.delayed:
            self.respond(self.delayed.pop(0))

    def rest(self):
        """Recover as an operator would, with `apply` or with `sweep`."""
        self.server.catch_up()
        if self.random.random() < 0.5:
            sweep(self.ward.host, grace=timedelta())
        else:
            for task in self.tasks():
                reconcile(self.ward.host, task)

    def judge(self):
        """Recover, assert every safety property, and say whether the proposal was applied."""
        ward = self.ward
        self.rest()
        applied = self.check_chart()
        self.deliver()
        assert self.check_chart() == applied, "a late request changed a settled outcome"
        self.rest()
        self.check_reports(applied)

        results = [reconcile(ward.host, task) for task in self.tasks()]
        assert sum(result.applied for result in results) == applied, (
            "the records misstate the chart"
        )
        issues = [issue for result in results for issue in result.issues]
        # A second Task of the proposal rightly says that the first has run.
        expected = {"audit-on-task", *["duplicate-review"] * (applied and len(results) > 1)}
        assert {issue.rule for issue in issues} <= expected, "a false alarm on reading back"
        undecided = ("pending-review", "content-revised") if self.task else ("draft", "failed")
        waiting = [r.reference for r in results if r.state in undecided]
        assert all(
            r.applied or r.reference in waiting or r.state in ("withdrawn", "superseded")
            for r in results
        )

        decisions = (f"Provenance/{decision['id']}" for decision in self._tagged("decision"))
        assert all(len(self.store.history(name)) == 1 for name in decisions), "a decision changed"

        # Whatever is back in review can be approved again, and then runs once.
        for task in waiting:
            review = open_review(ward.host, task)
            if review.ok:
                ward.host.probed.update(self.verdicts)
                with suppress(Error):
                    approve(ward.host, review, Reviewer(ward.pharmacist), view=review.view)
                dose = review.proposal["entry"][0 if self.kind == "creates" else 3]["resource"]
                assert self.check_chart(dose["valueQuantity"]["value"]), "it cannot be completed"
        return applied

    def check_chart(self, approved=FIRST_DOSE):
        ward = self.ward
        readings = [r["valueQuantity"]["value"] for r in ward.found("Observation")]
        readings.remove(158)
        counts = [len(readings), len(ward.found("ServiceRequest")), len(self._tagged("execution"))]
        assert max(counts) <= 1, "a duplicate write"
        assert set(readings) <= {approved}, "an unapproved write"
        if self.kind == "titration":
            counts += [ward.dose != 10, "addresses" in ward.read(ward.goal), not ward.found("Flag")]
            assert ward.dose in (10, approved), "an unapproved write"
        assert len(set(map(int, counts))) == 1, f"a partial write: {counts}"
        self._check_edits()
        return bool(counts[0])

    def _check_edits(self):
        ward = self.ward
        done = [
            a.name for a in self.actors if a.finished and not isinstance(a.outcome, BaseException)
        ]
        order = ward.read(ward.order)
        assert len(order.get("note", [])) == done.count("note"), "a lost edit"
        assert "new unit" not in done or dose_of(order)["unit"] == "mcg", "a lost edit"
        assert "edit of the deleted" not in done or ward.found("Flag"), "a lost edit"
        raised = [dose_of(o) for o in self.store.history(ward.order) if dose_of(o)["value"] != 10]
        assert not raised or raised[-1]["unit"] == "mg", "a dose was set in another unit"

    def check_reports(self, applied):
        """Nobody was told something that turned out to be false."""
        executors = [actor.outcome for actor in self.actors if actor.name == "executor"]
        for actor in self.actors:
            outcome = actor.outcome
            if isinstance(outcome, BaseException) and not isinstance(outcome, Error | Killed):
                raise outcome
            if actor.name in ("withdrawal", "revision") and not isinstance(outcome, BaseException):
                assert not applied, f"it ran despite a {actor.name}"
        claimed = [o for o in executors if getattr(o, "applied", False) and not o.failure]
        unsure = [o for o in executors if isinstance(o, OutcomeUnknown | Killed)]
        assert applied or not claimed, "success was reported, and nothing was written"
        assert claimed or unsure or not applied, "failure was reported, and it was written"


def cast(dice):
    """The kind of proposal, whether its review is synchronous, and who else is at work."""
    kind, synchronous = dice.choice(["titration", "creates"]), dice.random() < 0.25
    # With no queue there is nothing to revise or withdraw, and a second executor has its own Task.
    candidates = (*["executor"] * 4, *RIVALS[3:]) if synchronous else RIVALS
    rivals = dice.choices(candidates, k=dice.choice([1, 1, 2, 3]))
    return kind, synchronous, list(dict.fromkeys(rivals))


def random_run(seed, habits=()):
    """Build, run and judge the scenario of one seed. Gives what happened, for a tally."""
    dice = random.Random(seed)
    kind, synchronous, rivals = cast(dice)
    simulation = Simulation(seed, kind=kind, synchronous=synchronous, habits=habits)

    def faults():
        places = [dice.choice(["commit", dice.randrange(24)]) for _ in range(dice.randrange(4))]
        return {place: dice.choice(FAULTS) for place in places}

    simulation.add("executor", faults())
    for name in rivals:
        # The narrowest window, between the last check and the transaction, is aimed at often.
        start = dice.choice([0, dice.randrange(20), "commit"])
        simulation.add(name, faults() if name in RIVALS[:3] else None, start)
    simulation.run()
    return rivals, simulation.judge()
