"""The option Several reviewers."""

from collections.abc import Callable
from functools import partial

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.calls import Call
from fhir_proposals.conformance.host.chart import add_note
from fhir_proposals.conformance.host.interfering import Overtaking, before, claims
from fhir_proposals.conformance.host.scene import Scene
from fhir_proposals.conformance.running import require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extensions

CHECKS = CheckTable[Scene]("several-reviewers", "several-reviewers")


def _needing_two(s: Scene) -> str:
    task = s.queue(s.chart.raise_dose(), s.chart.order_test())
    s.add_input(task, "required-reviewers", valuePositiveInt=2)
    return task


def _still_waiting(s: Scene, call: Call, task: str, case: str) -> None:
    require(not s.changes(), f"{case} was executed with too few approvals.")
    s.answered(call, case)
    waiting = s.state(task) in ("pending-review", "content-revised")
    require(waiting, f"{case} did not leave the Task waiting.")


def _counted(s: Scene, task: str) -> dict[str, tuple[object, object]]:
    return {
        each.reference("reference"): (each.value("counts"), each.value("why-not"))
        for each in s.review(task).each("decision")
    }


@CHECKS.check("approval-1 approval-2 validation-4 validation-6", "It takes two different people")
def two_people(s: Scene) -> None:
    task = _needing_two(s)
    s.add_input(task, "required-reviewers", valuePositiveInt=1)
    require(s.review(task).value("reviewers") == 2, "The plan does not ask for two approvals.")
    first = s.approve(task)
    _still_waiting(s, first, task, "A first approval")
    listed = records.noted_references(s.chart.read(task), "output", "decision")
    require(listed == [first.out.reference("decision")], "The Task does not list the approval.")
    again = s.approve(task, s.role_of(s.reviewer))
    _still_waiting(s, again, task, "A second approval by the same person")
    counted = list(_counted(s, task).values())
    once = counted == [(False, "repeated"), (True, None)]
    require(once, "The plan does not count one person's approvals once.", str(counted))
    s.applied(s.approve(task, s.colleague), task, "The last approval", changes=2)
    verifiers = records.agents(s.created("Provenance", "execution")[0], "verifier")
    require(len(verifiers) == 2, "The Provenance does not name both reviewers.")


@CHECKS.check("approval-1 approval-2", "Another host's approval counts, listed or not")
def other_host(s: Scene) -> None:
    task = _needing_two(s)
    decision = s.foreign_approval(task, s.colleague)
    counts = _counted(s, task).get(decision) == (True, None)
    require(counts, "The plan does not count another host's approval.", str(_counted(s, task)))
    s.applied(s.approve(task), task, "An approval after another host's", changes=2)


@CHECKS.check(
    "approval-1 approval-2 version-2 version-3", "An approval that fails a test does not count"
)
def uncounted(s: Scene) -> None:
    url, prescriber = s.guide.url, s.guide.qualification("prescriber")

    def altered(name: str, change: Callable[[Resource], object]) -> Callable[[Scene, str], str]:
        return lambda c, task: c.foreign_approval(
            task, c.colleague, lambda decision: change(extensions(decision, url(name))[0])
        )

    def followed_by(event: Callable[[Scene, str], object]) -> Callable[[Scene, str], str]:
        def arrange(scene: Scene, task: str) -> str:
            decision = scene.foreign_approval(task, scene.colleague)
            event(scene, task)
            return decision

        return arrange

    def revise(scene: Scene, task: str) -> None:
        stored = scene.stored_proposal(task)
        scene.submit({**stored, "entry": [scene.chart.raise_dose(15), stored["entry"][1]]}, task)

    def reject_elsewhere(scene: Scene, task: str) -> None:
        def rejection(decision: Resource) -> None:
            decision["activity"] = scene.guide.concept("proposal-activity", "reject")
            decision["reason"] = [scene.guide.concept("rejection-reason", "incomplete")]
            decision["extension"].remove(extensions(decision, url("approved-group"))[0])

        scene.foreign_approval(task, scene.person(), rejection)

    def demand_prescriber(scene: Scene, task: str) -> None:
        scene.add_input(task, "required-qualification", valueCoding=prescriber)
        scene.reviewer = scene.person(qualification=[{"code": {"coding": [prescriber]}}])

    def make_author(scene: Scene, task: str) -> None:
        scene.add_input(task, "author", valueReference={"reference": scene.colleague.reference})

    cases = {
        "version": followed_by(revise),
        "rejected": followed_by(reject_elsewhere),
        "plan": altered("plan-digest", lambda e: e.update(valueString=f"plan-sha256:{'0' * 64}")),
        "groups": altered("approved-group", lambda e: e["extension"].pop()),
        "grounds": followed_by(lambda c, _: c.chart.edit(c.chart.evidence, add_note)),
        "qualification": followed_by(demand_prescriber),
        "reviewer": followed_by(make_author),
    }
    for code, arrange in cases.items():
        s = s.another()
        task = _needing_two(s)
        decision = arrange(s, task)
        said = _counted(s, task).get(decision)
        _still_waiting(s, s.approve(task), task, f"A review whose other approval fails on {code}")
        # A plan judges an approval for the entries that it lists, so that test cannot fail there.
        explained = code == "groups" or said == (False, code)
        require(explained, f"The plan does not give {code} as why-not.", f"It gives {said}.")


@CHECKS.check("approval-1 safety-6", "Of two last approvals at once, one executes")
def last_two(s: Scene) -> None:
    task = _needing_two(s)
    s.foreign_approval(task, s.person())
    approve, second = s.look(task), Overtaking(partial(s.approve, task, s.colleague))
    before(s, partial(claims, task=task), second.start)
    first = approve()
    winner = min((first, second.result(first)), key=lambda call: call.status)
    s.applied(winner, task, "A race of two last approvals", changes=2)
