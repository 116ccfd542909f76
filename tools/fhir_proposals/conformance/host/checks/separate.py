"""The option Separate records.

The suite's one Store answers at a second address too, as the chart server. So a check tells the two
apart by where a request was sent.
"""

import httpx

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.calls import Call, parameters
from fhir_proposals.conformance.host.chart import add_note
from fhir_proposals.conformance.host.checks.execution import unguarded_create
from fhir_proposals.conformance.host.checks.failures import applied_with_answer_lost
from fhir_proposals.conformance.host.interfering import (
    before,
    before_commit,
    failure,
    instead_of_commit,
)
from fhir_proposals.conformance.host.scene import Scene
from fhir_proposals.conformance.host.store import Exchange
from fhir_proposals.conformance.running import require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects

LEVEL = "separate-records"
CHECKS = CheckTable[Scene](LEVEL, LEVEL)


def _is_marked(task: Resource) -> bool:
    return bool(records.noted(task, "output", "write-sent"))


def _set(s: Scene, task: str, side: str, code: str, value: str) -> None:
    """Give one of a Task's inputs or outputs another value."""

    def change(record: Resource) -> None:
        for item in objects(record, side):
            if code in records.codes(item.get("type")):
                item.update({key: value for key in item if key.startswith("value")})

    s.chart.edit(task, change)


def _in_doubt(s: Scene, lost: httpx.Response | None = None) -> str:
    """A Task whose write was held up on its way, and got no answer."""
    task = unguarded_create(s)
    instead_of_commit(s, lambda *_: lost or failure(504))
    call = s.approve(task)
    require(len(s.commits()) < 2, "A write that got no answer was sent again.", str(call))
    s.refused(call, "outcome-unknown", "An approval whose write cannot be found")
    return task


def _age(s: Scene, task: str, minutes: float) -> None:
    then = records.instant(minutes=-minutes)
    _set(s, task, "output", "write-sent", then)
    s.move(task, "executing", lastModified=then)


def _still_in_doubt(s: Scene, task: str, case: str) -> None:
    require(len(s.commits()) == 1, f"{case} sent the write again.")
    held = s.state(task) == "executing" and _is_marked(s.chart.read(task))
    require(held, f"{case} ended the doubt about a write.")


def _settle(s: Scene, task: str, *, written: bool, target: str | None = None) -> Call:
    body = parameters(written=written, target=target, comment="I have looked at the chart.")
    return s.call(f"{task}/$settle", body, s.colleague)


@CHECKS.check("separate-1", "The chart server gets one plain write, and the Store the records")
def one_write(s: Scene) -> None:
    task, chart_url = s.queue(s.chart.order_test()), s.session.chart_url
    named = records.noted(s.chart.read(task), "input", "chart") == [chart_url]
    require(named, "The Task does not name the chart server.")
    s.applied(s.approve(task), task, "An approval of one new record")
    writes = [each for each in s.exchanges() if not all(sent.reads for sent in each.sent)]
    there = [each for each in writes if str(each.request.url).startswith(chart_url)]
    plain = [(each.kind, each.aims_at_chart) for each in there] == [("", True)]
    require(plain, "The chart server was not sent one plain write, and no other.")
    require(s.created("Provenance", "execution"), "No Provenance records the write.")


@CHECKS.check("separate-1", "A proposal with two writes is refused at submission")
def two_writes(s: Scene) -> None:
    entries = s.chart.order_test(), s.chart.create(s.chart.allergy())
    s.refused(s.try_submit(s.proposal(*entries)), "unsupported", "A proposal with two writes")
    require(not s.created("Task"), "A proposal with two writes was given a Task.")


@CHECKS.check("separate-1", "A Task about another chart server is refused")
def other_chart(s: Scene) -> None:
    task = unguarded_create(s)
    approve = s.look(task)
    _set(s, task, "input", "chart", "https://ehr.example.org/fhir")
    s.refused(approve(), "unsupported", "An approval of a Task about another chart server")


@CHECKS.check("safety-4", "An update goes under a pin, or not at all")
def pinned_update(s: Scene) -> None:
    submitted = s.try_submit(s.proposal())
    if submitted.refusal in ("unsafe-store", "unsupported"):
        return
    task = s.answered(submitted, "A valid proposal's $submit").reference("task")
    before_commit(s, lambda: s.chart.edit(s.chart.order, add_note))
    call = s.approve(task)
    s.untouched("An update of a record that was edited at the last moment")
    require(call.status != 200, "An update that was not made was reported as applied.")


@CHECKS.check("separate-2", "The Task is marked, under a pin, before the write is sent")
def marked_first(s: Scene) -> None:
    task, marks = unguarded_create(s), []
    before_commit(s, lambda: marks.append(_is_marked(s.chart.read(task))))
    s.applied(s.approve(task), task, "An approval of one new record")
    require(marks == [True], "The write was sent before the Task was marked.")

    def marks_it(exchange: Exchange) -> bool:
        return any(_is_marked(each.resource) for each in exchange.sent)

    raced = s.another()
    taken = unguarded_create(raced)
    before(raced, marks_it, lambda: raced.move(taken, "pending-review"))
    raced.approve(taken)
    raced.untouched("An approval whose Task was taken from it before the mark")


@CHECKS.check("separate-2", "A write whose answer is lost is found, and not repeated")
def lost_reply(s: Scene) -> None:
    applied_with_answer_lost(s, "A write")


@CHECKS.check("separate-2 separate-3", "A write that cannot be found is never sent again")
def lost_request(s: Scene) -> None:
    for status in (408, 503):
        s = s.another()
        _still_in_doubt(s, _in_doubt(s, failure(status)), f"An approval that met a {status}")


@CHECKS.check("separate-2", "A write that is refused returns the Task to review")
def refused_write(s: Scene) -> None:
    task, case = unguarded_create(s), "A write that met a 422"
    instead_of_commit(s, lambda *_: failure(422))
    s.refused(s.approve(task), "store-rejected", case)
    s.back_in_review(task, case)
    require(not _is_marked(s.chart.read(task)), f"{case} left the Task marked.")


@CHECKS.check("separate-3", "No software ends the doubt about a write")
def stays_in_doubt(s: Scene) -> None:
    task = _in_doubt(s)
    _age(s, task, 4)
    _settle(s, task, written=False)
    _still_in_doubt(s, task, "Settling it as not written after four minutes")
    _age(s, task, 60)
    s.approve(task, s.colleague)
    _still_in_doubt(s, task, "Another approval")
    s.withdraw(task)
    _still_in_doubt(s, task, "A withdrawal")
    s.try_submit({**s.stored_proposal(task), "entry": [s.chart.order_test()]}, task)
    _still_in_doubt(s, task, "A revision")


@CHECKS.check("separate-3", "A person can settle the doubt, either way", "should")
def settled(s: Scene) -> None:
    task = _in_doubt(s)
    _age(s, task, 5.5)
    s.answered(_settle(s, task, written=False), "Settling a write after five minutes")
    s.back_in_review(task, "Settling a write as not written")
    s.applied(s.approve(task), task, "An approval of a Task that was settled as not written")

    s = s.another()
    task = _in_doubt(s)
    s.store.carry_out(s.commits()[0])
    call = _settle(s, task, written=True, target=s.changes()[0].reference)
    s.applied(call, task, "Settling a write that arrived late")
