"""The dry run and the view, as a plan gives them."""

from collections.abc import Callable

import httpx

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.calls import Parts
from fhir_proposals.conformance.host.chart import (
    DOSE,
    RESTRICTED,
    SYNTHETIC,
    SyntheticChart,
    add_note,
    dose_in,
    operation,
)
from fhir_proposals.conformance.host.interfering import instead_of, show_reads
from fhir_proposals.conformance.host.scene import Scene
from fhir_proposals.conformance.running import Skipped, require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource, clone, dumps
from fhir_proposals.fhir.memory import Request

CHECKS = CheckTable[Scene]("plan")

_NOTE = "MedicationRequest.note"
_BLOCKED = ("conflict", "invalid", "denied")


def require_duplicate_search(s: Scene) -> None:
    """Skip the check unless the host's policy finds the chart's order when it is placed again."""
    again = s.plan(s.chart.create(s.chart.prescription()))
    if again.of_entries("outcome") == ["create"]:
        raise Skipped("The host's policy has no duplicate search for a MedicationRequest.")


def _sides(entry: Parts, before: Resource | None, after: Resource | None, case: str) -> None:
    if before:
        right = records.same_content(entry.resource("before"), before)
        require(right, f"The before of {case} is not the whole record as the Store has it.")
    if after:
        right = records.same_content(entry.resource("after"), after)
        require(right, f"The after of {case} is not exactly what was proposed.")


@CHECKS.check(
    "view-1 safety-2 safety-9", "A plan gives the patient, and each whole before and after"
)
def whole_diff(s: Scene) -> None:
    chart = s.chart
    false_before = records.complex_extension(
        s.guide.url("entry-expected-value"),
        ("path", "valueString", DOSE),
        ("value", "valueString", "12"),
    )
    patch, test = {**chart.raise_dose(), "extension": [false_before]}, chart.order_test()
    entries = (patch, test, chart.delete(chart.flag))
    for plan in (s.plan(*entries), s.review(s.queue(*entries))):
        s.outcomes(plan, ("update", "create", "delete"), "A patch, a create and a delete")
        require(plan.reference("patient") == chart.patient, "The plan does not name the patient.")
        require(plan.value("approvable") is True, "A sound proposal is not approvable.")
        targets = plan.of_entries("target")
        require(targets == [chart.order, None, chart.flag], "An entry's target is wrong.")
        update, create, delete = plan.each("entry")
        _sides(update, chart.read(chart.order), chart.with_raised_dose(), "a patch")
        _sides(create, None, test["resource"], "a create")
        _sides(delete, chart.read(chart.flag), None, "a delete")


@CHECKS.check("safety-5 drift-1", "An entry with no effect is shown as such")
def no_effect(s: Scene) -> None:
    chart = s.chart
    test, delete = chart.order_test(), chart.delete(chart.flag)
    found = chart.add(test["resource"])
    chart.remove(chart.flag)
    plan = s.plan(chart.raise_dose(10), test, delete)
    s.outcomes(plan, ("unchanged", "exists", "absent"), "A proposal with no effect")
    require(plan.of_entries("target")[1] == found, "The plan does not name the record that exists.")
    _sides(plan.each("entry")[1], chart.read(found), None, "a record that exists")
    chart.add(test["resource"])
    s.outcomes(s.plan(test), ["conflict"], "A create whose condition finds two records")


@CHECKS.check("patch-1 patch-2", "Each operation, on each kind of Core path, has its one meaning")
def patches(s: Scene) -> None:
    def notes(*texts: str) -> Callable[[Resource], None]:
        return lambda order: order.update(note=[{"text": text} for text in texts])

    new, advice = {"text": "New"}, "MedicationRequest.dosageInstruction[0].patientInstruction"
    by_dose = "MedicationRequest.dosageInstruction.doseAndRate.where(dose.ofType(Quantity).value"
    cases: dict[str, tuple[list[Resource], Callable[[Resource], object] | None]] = {
        "an add to a list": (
            [operation("add", "MedicationRequest", name="note", valueAnnotation=new)],
            notes("First", "Second", "New"),
        ),
        "an add of nested parts": (
            [
                operation(
                    "add",
                    "MedicationRequest",
                    name="substitution",
                    part=[{"name": "allowed", "valueBoolean": False}],
                )
            ],
            lambda order: order.update(substitution={"allowedBoolean": False}),
        ),
        "an insert, then a move": (
            [
                operation("insert", _NOTE, index=1, valueAnnotation=new),
                operation("move", _NOTE, source=0, destination=2),
            ],
            notes("New", "Second", "First"),
        ),
        "a delete that empties its parent": (
            [operation("delete", f"{_NOTE}.where(text = 'First' and time.empty()).text")],
            notes("Second"),
        ),
        "a replace by $this": (
            [operation("replace", f"{_NOTE}.text.where($this = 'Second')", valueMarkdown="New")],
            notes("First", "New"),
        ),
        "a replace by a number": (
            [
                operation(
                    "replace",
                    f"{by_dose} = 10.0 and dose.exists()).dose.ofType(Quantity).value",
                    valueInteger=15,
                )
            ],
            lambda order: dose_in(order).update(value=15),
        ),
        "a replace of a primitive that has extensions": (
            [operation("replace", advice, valueString="Take at night.")],
            lambda order: order["dosageInstruction"][0].update(patientInstruction="Take at night."),
        ),
        "a replace of several elements": (
            [operation("replace", f"{_NOTE}.text", valueMarkdown="New")],
            None,
        ),
        "a replace of nothing": (
            [operation("replace", f"{_NOTE}[2].text", valueMarkdown="New")],
            None,
        ),
        "an add of an element that is there": (
            [operation("add", "MedicationRequest", name="intent", valueCode="plan")],
            None,
        ),
    }
    for case, (operations, change) in cases.items():
        plan = s.plan(s.chart.patch(s.chart.order, *operations))
        s.outcomes(plan, ["update" if change else "invalid"], f"A patch with {case}")
        if change:
            expected = s.chart.read(s.chart.order)
            change(expected)
            _sides(plan.each("entry")[0], None, expected, case)


@CHECKS.check("validation-2", "A result that is invalid, or refers to nothing, is blocked")
def results(s: Scene) -> None:
    def citing(reference: str) -> Resource:
        return s.proposal(s.chart.order_test(supportingInfo=[{"reference": reference}]))

    no_intent = s.chart.patch(s.chart.order, operation("delete", "MedicationRequest.intent"))
    s.blocked(s.proposal(no_intent), "A patch that removes a required element")
    s.blocked(citing("Observation/never-stored"), "A reference to nothing")
    s.blocked(citing("Observation?code=2823-3"), "A reference that is a search")
    s.blocked(citing(SyntheticChart(s.store).evidence), "A reference to another patient's record")
    doomed = citing(s.chart.flag)
    doomed["entry"].append(s.chart.delete(s.chart.flag))
    s.blocked(doomed, "A reference to what the proposal deletes")


@CHECKS.check("validation-1", "A stored proposal that is invalid is shown so, and can be rejected")
def stored_invalid(s: Scene) -> None:
    misspelt = s.chart.patch(s.chart.order, operation("delete", "MedicationRequest.notes"))
    task = s.bare_task(s.proposal(misspelt, s.chart.order_test()))
    plan = s.review(task)
    stopped = plan.value("approvable") is False and plan.findings("error")
    require(stopped, "An invalid stored proposal is shown as approvable.")
    s.refused(s.approve(task), "blocked", "An approval of an invalid stored proposal")
    s.reject(task)


@CHECKS.check("changeset-2", "A Task that names the wrong patient is not approved")
def wrong_patient(s: Scene) -> None:
    task = s.bare_task(s.proposal(), "", **{"for": SyntheticChart(s.store).subject})
    s.refused(s.approve(task), "blocked", "An approval of a Task that is for another patient")


@CHECKS.check("validation-3", "No proposal may change the records of a review")
def review_records(s: Scene) -> None:
    task = s.submit()
    decision, s = s.foreign_approval(task, s.colleague), s.another()
    forged = {k: v for k, v in s.chart.read(decision).items() if k != "id"}
    extend = operation("replace", "Task.restriction.period.end", valueDateTime="2099-01-01")
    creation = {**s.chart.order_test(), "resource": forged}
    creation["request"] = {"method": "POST", "url": "Provenance"}
    for case, entry in {
        "A patch of a review's Task": s.chart.patch(task, extend),
        "A delete of a decision": s.chart.delete(decision),
        "A delete of a stored proposal": s.chart.delete(s.focus(task)),
        "A create of a decision": creation,
    }.items():
        call = s.try_plan(s.proposal(entry))
        blocked = any(each in _BLOCKED for each in call.out.of_entries("outcome"))
        require(blocked or call.refusal == "invalid-proposal", f"{case} is allowed.", str(call))


@CHECKS.check("safety-3", "What policy denies is denied by whichever path it is reached")
def resolved_change(s: Scene) -> None:
    def outcome(*operations: Resource) -> object:
        call = s.try_plan(s.proposal(s.chart.patch(s.chart.order, *operations)))
        return "invalid" if call.status != 200 else call.out.of_entries("outcome")[0]

    s.chart.label(s.chart.order, RESTRICTED)
    labels = "MedicationRequest.meta.security"
    if outcome(operation("delete", f"{labels}[1]")) != "denied":
        raise Skipped("The host's policy lets a proposal remove a security label.")
    for case, change in {
        "by replacing its parent": operation(
            "replace", "MedicationRequest.meta", valueMeta={"security": [SYNTHETIC]}
        ),
        "by deleting its parent": operation("delete", "MedicationRequest.meta"),
        "by a path that starts at a note": operation(
            "delete", f"{_NOTE}[0].select(%resource.meta.security[1])"
        ),
    }.items():
        require(outcome(change) in _BLOCKED, f"A label that policy protects is removed {case}.")


@CHECKS.check("validation-7", "An attachment's URL is checked, and warned of")
def attachments(s: Scene) -> None:
    def attaching(**attachment: str) -> Resource:
        payload = [{"contentAttachment": {"contentType": "text/plain", **attachment}}]
        message = {"resourceType": "Communication", "status": "completed", "payload": payload}
        return s.chart.create({**message, "subject": s.chart.subject})

    def binary(of: Resource) -> str:
        content = {"resourceType": "Binary", "contentType": "text/plain", "data": "SGVsbG8="}
        return s.chart.add({**content, "securityContext": of})

    s.blocked(s.proposal(attaching(url="Binary/never-stored")), "An attachment that is missing")
    theirs = f"{s.session.store_url}/{binary(SyntheticChart(s.store).subject)}"
    s.blocked(s.proposal(attaching(url=theirs)), "Another patient's attachment")
    inline = s.plan(attaching(data="SGVsbG8="))
    remote = s.plan(attaching(url=binary(s.chart.subject)))
    s.outcomes(remote, ["create"], "An attachment that is on the Store")
    warned = set(remote.findings()) - set(inline.findings())
    require(warned, "The plan does not warn of content that is only at a URL.")


@CHECKS.check("safety-4 drift-1", "Drift is a conflict, and a delete is never rebased")
def drift(s: Scene) -> None:
    chart = s.chart
    task = s.queue(chart.raise_dose(), chart.delete(chart.flag))
    s.review(task)
    chart.edit(chart.flag, lambda flag: flag.update(period={"start": "2026-01-01"}))
    if "rebase" in s.session.levels:
        chart.edit(chart.order, lambda order: dose_in(order).update(unit="g", code="g"))
    else:
        chart.edit(chart.order, add_note)
    s.outcomes(s.review(task), ("conflict", "conflict"), "A patch and a delete of edited records")
    s.refused(s.approve(task), "blocked", "An approval of a conflict")
    patch = chart.raise_dose()
    chart.remove(chart.order)
    s.outcomes(s.plan(patch, chart.order_test()), ("conflict", "create"), "A patch of nothing")


@CHECKS.check("drift-4", "A duplicate order is found, and another dose does not stand in for it")
def duplicates(s: Scene) -> None:
    require_duplicate_search(s)
    chart = s.chart
    s.outcomes(s.plan(chart.create(chart.prescription(20))), ["conflict"], "Another dose's order")
    paused = chart.add({**chart.prescription(), "status": "on-hold"})
    resume = operation("replace", "MedicationRequest.status", valueCode="active")
    s.outcomes(s.plan(chart.patch(paused, resume)), ["conflict"], "Resuming a duplicate")


@CHECKS.check("view-9", "The view warns of grounds that have changed, appeared or gone")
def grounds(s: Scene) -> None:
    chart = s.chart
    first, second, third = (chart.add(chart.allergy()) for _ in range(3))
    task, search = s.queue(chart.order_test()), f"AllergyIntolerance?patient={chart.patient}"
    s.list_search(task, f"{search}&_count=2", first, second, third)
    changes: dict[str, Callable[[], object]] = {
        "evidence that has changed": lambda: chart.edit(chart.evidence, add_note),
        "a record that a listed search now finds": lambda: chart.add(chart.allergy()),
        "a listed record that has changed": lambda: chart.edit(third, add_note),
        "a listed record that has gone": lambda: chart.remove(first),
    }
    warned = s.review(task).findings()
    for case, change in changes.items():
        change()
        earlier, warned = warned, s.review(task).findings()
        require(warned and warned != earlier, f"The view does not warn of {case}.")
    other = SyntheticChart(s.store)
    theirs = other.add(other.allergy())
    s.list_search(task, f"AllergyIntolerance?patient={other.patient}")
    plan = s.review(task)
    s.applied(s.approve(task), task, "An approval")
    told = dumps([plan.items, s.created("Provenance", "decision"), s.chart.read(task)])
    require(theirs not in told, "A search that only the Task lists found another patient's record.")


@CHECKS.check("review-6", "The view shows an earlier rejection of the same proposal or changes")
def earlier_rejection(s: Scene) -> None:
    proposal = s.proposal()
    s.reject(s.submit(proposal))
    for case, again in {
        "the same identifier": {**clone(proposal), "entry": [s.chart.raise_dose(15)]},
        "the same changes": s.proposal(),
    }.items():
        shown = " ".join(s.review(s.bare_task(again)).findings()).lower().replace("-", " ")
        require(
            "safety concern" in shown, f"The view omits the rejection of {case}, or its reason."
        )


@CHECKS.check("view-7", "A plan gives the state and the decisions so far")
def state(s: Scene) -> None:
    task = s.submit()
    decision = s.reject(task, "Check the potassium first.").reference("decision")
    plan = s.review(task)
    require(plan.value("state") == "rejected", "The plan does not give the Task's state.")
    shown = [
        [each.reference("reference"), each.reference("reviewer")]
        + [each.value(part) for part in ("verdict", "reason", "comment")]
        for each in plan.each("decision")
    ]
    true = [
        decision,
        s.reviewer.reference,
        "reject",
        "safety-concern",
        "Check the potassium first.",
    ]
    require(shown == [true], "The plan does not give the rejection as it was recorded.")
    withdrawn, overdue = s.submit(), {"period": {"end": records.instant(minutes=-1)}}
    s.withdraw(withdrawn)
    expired = s.bare_task(s.proposal(), restriction=overdue)
    for name, ended in {"rejected": task, "withdrawn": withdrawn, "expired": expired}.items():
        plan = s.review(ended)
        require(plan.value("state") == name, f"The plan does not say that a review is {name}.")
        require(plan.value("approvable") is False, f"A review that is {name} is approvable.")


@CHECKS.check("authority-5 safety-9", "No reference, paging link or redirect leads off the Store")
def other_origins(s: Scene) -> None:
    elsewhere = s.session.elsewhere

    def stayed(case: str) -> None:
        followed = any(request.url.path.endswith(("/1", "/Task")) for request in elsewhere.requests)
        require(not followed, f"The host followed {case} to another origin.")

    def link_away(_: Request, found: Resource) -> None:
        if found.get("type") == "searchset":
            found["link"] = [{"relation": "next", "url": f"{elsewhere.url}/Task?page=2"}]

    s.outcomes(s.plan(s.chart.order_test()), ["create"], "A new order")
    remote = f"{elsewhere.url}/Observation/1"
    s.try_plan(s.proposal(s.chart.order_test(supportingInfo=[{"reference": remote}])))
    stayed("a reference")
    task = s.bare_task(s.proposal(s.chart.order_test(), evidence=remote))
    s.call(f"{task}/$plan", None, s.reviewer)
    stayed("evidence")
    show_reads(s, link_away)
    s.call(f"{task}/$plan", None, s.reviewer)
    stayed("a paging link")
    moved = httpx.Response(307, headers={"Location": remote})
    s = s.another()
    # A host may take a batch that fails as a sign that the Store has none, and remember that.
    instead_of(s, lambda exchange: not exchange.kind, lambda *_: moved, always=True)
    s.call(f"{task}/$plan", None, s.reviewer)
    s.withdraw(task)
    stayed("a redirect")
