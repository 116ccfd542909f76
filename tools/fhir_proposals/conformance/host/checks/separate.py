"""The option Separate records.

The suite's one Store answers at a second address too, as the chart server. So a check tells the two
apart by where a request was sent.
"""

from collections.abc import Callable

import httpx

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.calls import Call, parameters
from fhir_proposals.conformance.host.chart import add_note
from fhir_proposals.conformance.host.checks.execution import unguarded_create
from fhir_proposals.conformance.host.interfering import (
    before,
    before_commit,
    cut_short,
    failure,
    instead_of,
    instead_of_commit,
    losing_the_answer,
)
from fhir_proposals.conformance.host.scene import Scene
from fhir_proposals.conformance.host.store import Exchange
from fhir_proposals.conformance.running import Skipped, require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.references import name_in, references_in
from fhir_proposals.store.sandbox import Identity

LEVEL = "separate-records"
CHECKS = CheckTable[Scene](LEVEL, LEVEL)
LAG_ALLOWANCE = 120.0
"""Seconds that a host may wait for a lagging search: a minute before the write, and one after."""
_NO_PIN = ("unsafe-store", "unsupported")
_COMMENT = "I have looked at the chart."


def _is_marked(task: Resource) -> bool:
    return bool(records.noted(task, "output", "write-sent"))


def _marks(exchange: Exchange) -> bool:
    return any(_is_marked(each.resource) for each in exchange.sent)


def _set(s: Scene, task: str, side: str, code: str, value: str | None) -> None:
    """Give one of a Task's inputs or outputs another value, or with None remove it."""

    def change(record: Resource) -> None:
        for item in objects(record, side):
            if code in records.codes(item.get("type")):
                item.update({key: value for key in item if key.startswith("value")})
                if value is None:
                    record[side].remove(item)

    s.chart.edit(task, change)


def _writes(s: Scene) -> list[Exchange]:
    """The writes sent to the chart server. `commits` misses a DELETE of what is already gone."""
    there = (e for e in s.exchanges() if str(e.request.url).startswith(s.session.chart_url))
    return [each for each in there if not all(sent.reads for sent in each.sent)]


def _sent_once(s: Scene, call: Call, case: str) -> None:
    if call.refusal in _NO_PIN and not _writes(s):  # To refuse at submission is only advised.
        raise Skipped("The host queues this kind of write, and refuses it at approval.")
    require(_writes(s), f"{case} never reached the chart server.", str(call))
    require(len(_writes(s)) == 1, f"{case} was sent again.", str(call))


def _change(s: Scene, action: str) -> str | None:
    """A Task that updates or deletes the order. None, if the host knows of no pin for that."""
    entry = s.chart.raise_dose() if action == "update" else s.chart.delete(s.chart.order)
    call = s.try_submit(s.proposal(entry))
    if call.refusal in _NO_PIN:
        return None
    return s.answered(call, "A valid proposal's $submit").reference("task")


def _returned(s: Scene, task: str, call: Call, case: str) -> None:
    """The chart server refused the write, which leaves no doubt."""
    _sent_once(s, call, case)
    require(call.status != 200, f"{case} was reported as applied.")
    s.back_in_review(task, case)
    require(not _is_marked(s.chart.read(task)), f"{case} left the Task marked.")


def _in_doubt(s: Scene, task: str, status: int = 504, what: str = "A write") -> str:
    """Approve a Task, whose write is held up on its way and gets no clear answer."""
    instead_of_commit(s, lambda *_: failure(status))
    call, case = s.approve(task), f"{what} that met a {status} and cannot be found"
    _sent_once(s, call, case)
    s.refused(call, "outcome-unknown", case)
    _still_in_doubt(s, task, case)
    return task


def _age(s: Scene, task: str, minutes: float) -> None:
    then = records.instant(minutes=-minutes)
    _set(s, task, "output", "write-sent", then)
    s.move(task, "executing", lastModified=then)


def _still_in_doubt(s: Scene, task: str, case: str) -> None:
    require(len(_writes(s)) == 1, f"{case} sent the write again.")
    held = s.state(task) == "executing" and _is_marked(s.chart.read(task))
    require(held, f"{case} ended the doubt about a write.")


def _settle(
    s: Scene, task: str, *, written: bool, target: str | None = None, by: Identity | None = None
) -> Call:
    body = parameters(written=written, target=target, comment=_COMMENT)
    return s.call(f"{task}/$settle", body, by or s.colleague)


def _approve_afresh(s: Scene, task: str) -> Call:
    """Get the view and approve it. Gives the refusal of the view, if that is where it ends."""
    shown = s.call(f"{task}/$plan", None, s.reviewer)
    if shown.status != 200:
        return shown
    return s.decide(task, verdict="approve", view=shown.out.value("view"))


@CHECKS.check("separate-1", "The chart server gets one plain write, and the Store the records")
def one_write(s: Scene) -> None:
    test, chart_url = s.chart.order_test(), s.session.chart_url
    task = s.queue(test)
    named = records.noted(s.chart.read(task), "input", "chart") == [chart_url]
    require(named, "The Task does not name the chart server.")
    s.applied(s.approve(task), task, "An approval of one new record")
    plain = [(each.kind, each.aims_at_chart) for each in _writes(s)] == [("", True)]
    require(plain, "The chart server was not sent one plain write, and no other.")
    (made,) = s.changes()
    exact = records.same_content(made.after, test["resource"])
    require(exact, "The record that was written is not exactly what was approved.")
    require(s.created("Provenance", "execution"), "No Provenance records the write.")
    links = [text(s.chart.read(task), "for", "reference")]
    links += references_in(s.created("Provenance", "execution")[0])
    there = (s.chart.patient, made.reference, s.reviewer.reference)
    absolute = all(link.startswith(chart_url) for link in links if name_in(link) in there)
    require(absolute, "The records do not refer to the chart and to people by absolute URLs.")


@CHECKS.check("separate-1", "A proposal with two writes is refused at submission")
def two_writes(s: Scene) -> None:
    entries = s.chart.order_test(), s.chart.create(s.chart.allergy())
    s.refused(s.try_submit(s.proposal(*entries)), "unsupported", "A proposal with two writes")
    require(not s.created("Task"), "A proposal with two writes was given a Task.")


@CHECKS.check("separate-1", "A Task about another chart server, or about none, is refused")
def other_chart(s: Scene) -> None:
    for which, url in {"another": "https://ehr.example.org/fhir", "no": None}.items():
        s, case = s.another(), f"An approval of a Task about {which} chart server"
        task = unguarded_create(s)
        approve = s.look(task)
        _set(s, task, "input", "chart", url)
        call = approve()
        if call.refusal == "stale-view":  # A host's view hash may cover the input.
            call = _approve_afresh(s, task)
        s.untouched(case)
        s.refused(call, "unsupported", case)


def _goes_under_a_pin(s: Scene, action: str, what: str) -> None:
    expected = s.chart.with_raised_dose() if action == "update" else None
    if not (task := _change(s, action)):
        return
    call = s.approve(task)
    _sent_once(s, call, what)
    s.applied(call, task, what)
    after = s.chart.read(s.chart.order)
    exact = records.same_content(after, expected) if expected else not after
    require(exact, f"{what} did not do exactly what was approved.")

    raced, case = s.another(), f"{what} of a record that was edited at the last moment"
    if task := _change(raced, action):
        before_commit(raced, lambda: raced.chart.edit(raced.chart.order, add_note))
        call = raced.approve(task)
        raced.untouched(case)
        _returned(raced, task, call, case)


@CHECKS.check("safety-4", "An update goes under a pin, or is refused at submission")
def pinned_update(s: Scene) -> None:
    _goes_under_a_pin(s, "update", "An update")


@CHECKS.check("safety-4", "A delete goes under a pin, or is refused at submission")
def pinned_delete(s: Scene) -> None:
    _goes_under_a_pin(s, "delete", "A delete")


@CHECKS.check("separate-2", "The Task is marked, under a pin, before the write is sent")
def marked_first(s: Scene) -> None:
    task, marks = unguarded_create(s), []
    before_commit(s, lambda: marks.append(_is_marked(s.chart.read(task))))
    s.applied(s.approve(task), task, "An approval of one new record")
    require(marks == [True], "The write was sent before the Task was marked.")

    raced = s.another()
    taken = unguarded_create(raced)
    before(raced, _marks, lambda: raced.move(taken, "pending-review"))
    raced.approve(taken)
    raced.untouched("An approval whose Task was taken from it before the mark")

    lost = s.another()
    instead_of(lost, _marks, lambda *_: failure(504), always=True)
    lost.approve(unguarded_create(lost))
    lost.untouched("An approval whose mark never arrived")


def _is_found(s: Scene, queue: Callable[[Scene], str | None], what: str) -> None:
    for how, lost in {"was cut off": cut_short(), "was a 504": failure(504)}.items():
        s, case = s.another(), f"{what} whose answer {how}"
        if task := queue(s):
            instead_of_commit(s, losing_the_answer(lost))
            call = s.approve(task)
            _sent_once(s, call, case)
            s.applied(call, task, case)


@CHECKS.check("separate-2", "A write whose answer is lost is found, and not repeated")
def lost_reply(s: Scene) -> None:
    _is_found(s, unguarded_create, "A write")


@CHECKS.check("separate-2 separate-3", "A write that cannot be found is never sent again")
def lost_request(s: Scene) -> None:
    for status in (408, 500, 502, 503):
        s = s.another()
        _in_doubt(s, unguarded_create(s), status)


def _is_found_or_in_doubt(s: Scene, action: str, what: str) -> None:
    _is_found(s, lambda scene: _change(scene, action), what)
    if task := _change(s, action):
        _in_doubt(s, task, 502, what)


@CHECKS.check("separate-2 separate-3", "An update with no clear answer is looked for, not repeated")
def lost_update(s: Scene) -> None:
    _is_found_or_in_doubt(s, "update", "An update")
    s = s.another()

    def overtaken(*_: object) -> httpx.Response:
        s.chart.edit(s.chart.order, add_note)
        return failure(504)

    if task := _change(s, "update"):
        instead_of_commit(s, overtaken)
        call, case = s.approve(task), "A lost update of a record that someone else edited"
        s.refused(call, "outcome-unknown", case)
        _still_in_doubt(s, task, case)


@CHECKS.check("separate-2 separate-3", "A delete with no clear answer is looked for, not repeated")
def lost_delete(s: Scene) -> None:
    _is_found_or_in_doubt(s, "delete", "A delete")


@CHECKS.check("separate-2", "A write that is refused returns the Task to review")
def refused_write(s: Scene) -> None:
    task, case = unguarded_create(s), "A write that met a 422"
    instead_of_commit(s, lambda *_: failure(422))
    call = s.approve(task)
    s.refused(call, "store-rejected", case)
    _returned(s, task, call, case)

    s = s.another()
    task = unguarded_create(s)
    instead_of_commit(s, lambda *_: failure(429))
    _returned(s, task, s.approve(task), "A write that met a 429")


@CHECKS.check("separate-2", "A write whose records cannot be stored is still reported as applied")
def unrecorded_write(s: Scene) -> None:
    task, case = unguarded_create(s), "A write whose records the Store refused"
    instead_of(
        s, lambda e: e.kind == "transaction" and s.changes(), lambda *_: failure(422), always=True
    )
    call = s.approve(task)
    _sent_once(s, call, case)
    applied = call.out.value("state") == "applied"
    require(applied, f"{case} was not reported as applied.", str(call))
    held = s.state(task) == "applied" or _is_marked(s.chart.read(task))
    require(held, f"{case} left its Task free to run again.")
    require(call.out.each("finding"), f"{case} was reported with no finding.")


@CHECKS.check("separate-3", "No software ends the doubt about a write")
def stays_in_doubt(s: Scene) -> None:
    task = _in_doubt(s, unguarded_create(s))
    _age(s, task, 4)
    _settle(s, task, written=False)
    _still_in_doubt(s, task, "Settling it as not written after four minutes")
    _age(s, task, 60)
    software = Identity(s.chart.add({"resourceType": "Device"}), ("system/*.cruds",))
    revised = {**s.stored_proposal(task), "entry": [s.chart.order_test()]}
    attempts: dict[str, Callable[[], Call]] = {
        "Another approval": lambda: _approve_afresh(s, task),
        "A rejection": lambda: s.decide(task, verdict="reject", reason="safety-concern"),
        "A withdrawal": lambda: s.withdraw(task),
        "A revision": lambda: s.try_submit(revised, task),
        "Settling by software": lambda: _settle(s, task, written=False, by=software),
    }
    for case, attempt in attempts.items():
        attempt()
        _still_in_doubt(s, task, case)
    overdue = {"period": {"end": records.instant(minutes=-1)}}
    s.chart.edit(task, lambda record: record.update(restriction=overdue))
    for case, attempt in attempts.items():
        attempt()
        _still_in_doubt(s, task, f"{case} after the expiry")


@CHECKS.check("separate-3", "A person can settle the doubt, either way", "should")
def settled(s: Scene) -> None:
    task = _in_doubt(s, unguarded_create(s))
    s.refused(_settle(s, task, written=False), "wrong-state", "Settling as not written at once")
    other = s.chart.add({**s.chart.order_test()["resource"], "code": {"text": "Chest X-ray"}})
    call = _settle(s, task, written=True, target=other)
    s.refused(call, "bad-request", "Settling with a record that is about something else")
    _age(s, task, 5.5)
    s.answered(_settle(s, task, written=False), "Settling a write after five minutes")
    s.back_in_review(task, "Settling a write as not written")
    outcome = dumps(records.contained_output(s.chart.read(task), "outcome"))
    require(_COMMENT in outcome, "The Task's outcome lacks the comment of whoever settled it.")
    s.applied(s.approve(task), task, "An approval of a Task that was settled as not written")

    s = s.another()
    task = _in_doubt(s, unguarded_create(s))
    s.store.carry_out(s.commits()[0])
    call = _settle(s, task, written=True, target=s.changes()[0].reference)
    s.applied(call, task, "Settling a write that arrived late")
