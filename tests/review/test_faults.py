"""Exactly once, all or nothing, only as approved, and no edit lost, whatever goes wrong."""

import multiprocessing
import os
import random
import re
import signal
from collections import Counter
from dataclasses import replace

import pytest

from fhir_proposals.review import ProposalState, approval
from fhir_proposals.review.execution import sending
from fhir_proposals.review.execution.attempt import Replanned
from fhir_proposals.review.execution.order import in_sending_order
from fhir_proposals.review.records.trail import Trail
from fhir_proposals.review.result import Result
from fhir_proposals.store.sandbox import running
from tests.review import process
from tests.review.simulation import RIVALS, Simulation, cast, random_run

SEEDS = int(os.environ.get("FHIR_PROPOSALS_FAULT_SEEDS", 500))


def requests_in(**scenario):
    simulation = Simulation(0, **scenario)
    executor = simulation.add("executor")
    simulation.run()
    assert simulation.judge()
    return executor.requests


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_of_faults_and_races_breaks_nothing(seed):
    random_run(seed)


@pytest.mark.slow
def test_hundreds_of_seeded_faults_and_races_break_nothing():
    seen = Counter()
    for seed in range(SEEDS):
        try:
            rivals, applied = random_run(seed)
        except BaseException as error:
            error.add_note(f"The seed is {seed}.")
            raise
        seen.update((rival, applied) for rival in rivals)
    # Each race was both won and lost, or the runs would prove little.
    assert all(seen[rival, applied] >= 3 for rival in RIVALS for applied in (True, False)), seen


@pytest.mark.slow
@pytest.mark.parametrize("synchronous", [False, True], ids=["task", "synchronous"])
@pytest.mark.parametrize("fault", ["cut before", "cut after"])
def test_a_cut_at_any_request_is_ridden_out(fault, synchronous):
    scenario = {"synchronous": synchronous, "probed": synchronous}
    requests_in(**scenario)  # The first run may also probe.
    for number in range(requests_in(**scenario)):
        simulation = Simulation(number, **scenario)
        executor = simulation.add("executor", {number: fault})
        simulation.run()
        assert not executor.faults
        assert getattr(executor.outcome, "applied", False), (number, executor.outcome)
        assert simulation.judge()


class Assassin:
    """Serves the current simulation, and kills the client's process at one of its requests."""

    def aim(self, simulation, number):
        self.simulation, self.countdown = simulation, number

    def respond(self, request):
        self.countdown -= 1
        response = self.simulation.sandbox.respond(request)
        if self.countdown == -1:
            os.kill(self.victim.pid, signal.SIGKILL)
        return response


@pytest.mark.slow
def test_a_process_killed_at_any_request_leaves_what_apply_or_sweep_can_settle():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([process.__name__])
    assassin, outcomes = Assassin(), []
    with running(assassin) as url:
        # Being killed before a request leaves what being killed after the one before it leaves.
        for number in range(200):
            simulation = Simulation(number)
            assassin.aim(simulation, number)
            words = ["approve", simulation.task, "--server", url, "--view", simulation.review.view]
            words += ["--reviewer", simulation.ward.doctor]
            assassin.victim = context.Process(target=process.run, args=(words,))
            assassin.victim.start()
            assassin.victim.join(60)
            simulation.check_reports = lambda applied: None
            outcomes.append(simulation.judge())
            if assassin.victim.exitcode != -signal.SIGKILL:
                break
    assert assassin.victim.exitcode == 0
    assert outcomes == sorted(outcomes), "once committed, it stays committed"
    assert outcomes.count(False) > 20
    assert outcomes.count(True) > 2


def without_pins(monkeypatch, unpinned):
    build = sending.build_transaction

    def weakened(*arguments, **options):
        bundle = build(*arguments, **options)
        for entry in filter(unpinned, bundle["entry"]):
            entry["request"].pop("ifMatch", None)
        return bundle

    monkeypatch.setattr(sending, "build_transaction", weakened)


def an_unpinned_marker(monkeypatch):
    without_pins(monkeypatch, lambda entry: entry["request"]["url"].startswith("Task/"))


def an_unpinned_patch(monkeypatch):
    without_pins(monkeypatch, lambda entry: entry["request"]["method"] == "PATCH")


def an_unpinned_delete(monkeypatch):
    without_pins(monkeypatch, lambda entry: entry["request"]["method"] == "DELETE")


def failure_reported_without_a_fence(monkeypatch):
    def give_up(host, approval, marker, failed, in_doubt):
        return Result(marker.reference, ProposalState.FAILED, "Not saved.", failed.failure)

    monkeypatch.setattr(approval, "give_up", give_up)


def no_look_for_a_second_marker(monkeypatch):
    monkeypatch.setattr(Trail, "rival_of", lambda *_: None)


def a_rebase_of_anything(monkeypatch):
    def check(host, approval, marker):
        now = host.client.read_many([e.target for e in approval.chosen.entries if e.target])
        entries = [
            replace(e, current_version=now[e.target]["meta"]["versionId"]) if e.target else e
            for e in approval.chosen.entries
        ]
        return Replanned(approval.review, in_sending_order(entries))

    monkeypatch.setattr(approval, "plan_again", check)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("weaken", "kind", "rival", "harm"),
    [
        (an_unpinned_marker, "creates", "withdrawal", "despite a withdrawal|late request"),
        (an_unpinned_patch, "titration", "new unit", "another unit"),
        (an_unpinned_delete, "titration", "edit of the deleted", "a lost edit"),
        (failure_reported_without_a_fence, "creates", None, "failure was reported"),
        (no_look_for_a_second_marker, "creates", "executor", "a duplicate write"),
        (a_rebase_of_anything, "titration", "new unit", "another unit"),
    ],
)
def test_the_same_runs_catch_a_weakened_executor(weaken, kind, rival, harm, monkeypatch):
    weaken(monkeypatch)
    for seed in range(SEEDS):
        # To save time, only the runs that could show this weakness.
        drawn, _, rivals = cast(random.Random(seed))
        if drawn == kind and rival in (None, *rivals):
            try:
                random_run(seed)
            except AssertionError as error:
                if re.search(harm, str(error)):
                    return
    pytest.fail("No run noticed.")
