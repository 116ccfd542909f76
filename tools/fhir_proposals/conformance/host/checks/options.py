"""The options Rebase, Groups and Watch."""

from collections.abc import Callable

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.chart import (
    DOSE,
    RESTRICTED,
    add_note,
    dose_in,
    operation,
)
from fhir_proposals.conformance.host.checks.execution import audited_versions
from fhir_proposals.conformance.host.interfering import show_reads
from fhir_proposals.conformance.host.scene import Scene
from fhir_proposals.conformance.running import Skipped, require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import Request, StoreError

REBASE = CheckTable[Scene]("rebase", "rebase")
GROUPS = CheckTable[Scene]("groups", "groups")
WATCH = CheckTable[Scene]("watch", "watch")


@REBASE.check("safety-4 drift-7 execution-1 audit-2", "A harmless edit is shown, kept and audited")
def harmless_edit(s: Scene) -> None:
    task = s.submit()
    s.chart.edit(s.chart.order, add_note)
    plan, expected = s.review(task), s.chart.with_raised_dose()
    s.outcomes(plan, ["rebase"], "A change of dose after a new note")
    told = " ".join(
        [*plan.findings("warning", "information"), *map(str, plan.of_entries("summary"))]
    )
    shown = "dry cough" in told or "note" in told.lower()
    require(shown, "The view does not say what someone else changed.")
    s.applied(s.approve(task), task, "An approval of a rebase")
    kept = records.same_content(s.chart.read(s.chart.order), expected)
    require(kept, "The rebased record does not hold both changes, and only those.")
    versions = audited_versions(s, "rebase", s.chart.order)
    audited = [versions.get("pinned-version"), versions.get("rebased-version")] == ["1", "2"]
    require(audited, "No AuditEvent records the rebase, with both versions.")


@REBASE.check("drift-2 safety-4 validation-6", "An edit of a guarded element is a conflict")
def guarded(s: Scene) -> None:
    edits: dict[str, Callable[[Resource], object]] = {
        "the unit": lambda order: dose_in(order).update(unit="g", code="g"),
        "the dosage's text": lambda order: order["dosageInstruction"][0].update(text="Weekly"),
        "the status": lambda order: order.update(status="stopped"),
        "the drug": lambda order: order.update(medicationCodeableConcept={"text": "Warfarin"}),
        "a modifier": lambda order: order.update(doNotPerform=True),
        "a security label": lambda order: order["meta"]["security"].append(RESTRICTED),
    }
    for name, edit in edits.items():
        s = s.another()
        entry = s.chart.raise_dose()
        s.chart.edit(s.chart.order, edit)
        s.outcomes(s.plan(entry), ["conflict"], f"A change of dose after an edit of {name}")

    s = s.another()
    chart = s.chart
    chart.edit(chart.order, lambda order: order.update(status="on-hold"))
    resume = operation("replace", "MedicationRequest.status", valueCode="active")
    entry = chart.patch(chart.order, resume)
    chart.edit(chart.order, lambda order: dose_in(order).update(value=100))
    s.outcomes(s.plan(entry), ["conflict"], "Resuming an order whose dose has changed")
    awaited = chart.observation()
    value = awaited.pop("valueQuantity")
    result = chart.add(awaited)
    entry = chart.patch(result, operation("add", "Observation", name="value", valueQuantity=value))
    chart.edit(result, lambda record: record.update(dataAbsentReason={"text": "Haemolysed"}))
    s.outcomes(s.plan(entry), ["conflict"], "A patch whose result is no longer valid")
    task = s.submit()
    s.add_input(task, "required-pin", valueBoolean=True)
    chart.edit(chart.order, add_note)
    s.outcomes(s.review(task), ["conflict"], "Drift where the Task demands the pin")


@REBASE.check("drift-3", "Without the pinned version, any drift is a conflict")
def no_history(s: Scene) -> None:
    def forget(request: Request, _: Resource) -> None:
        if request.url.startswith(f"{s.chart.order}/_history"):
            raise StoreError(404, "This Store keeps no history.")

    still_true = records.complex_extension(
        s.guide.url("entry-expected-value"),
        ("path", "valueString", DOSE),
        ("value", "valueString", "10"),
    )
    entry = {**s.chart.raise_dose(), "extension": [still_true]}
    s.chart.edit(s.chart.order, add_note)
    show_reads(s, forget)
    s.outcomes(s.plan(entry), ["conflict"], "Drift from a version that cannot be read")


def _three_groups(s: Scene) -> str:
    """The visit refers to the test, which shares a name with the dose. The others stand alone."""
    chart = s.chart
    together = {"extension": [{"url": s.guide.url("entry-group"), "valueString": "titration"}]}
    test, result = chart.order_test() | together, chart.create(chart.observation())
    delete, dose = chart.delete(chart.flag), chart.raise_dose() | together
    return s.queue(delete, chart.book_visit(test), result, dose, test)


@GROUPS.check("group-1 group-2 group-3 execution-1", "Only the approved groups run, and only once")
def partial_approval(s: Scene) -> None:
    task = _three_groups(s)
    groups = s.review(task).of_entries("group")
    require(groups == ["1", "2", "3", "2", "2"], "The entries are not grouped as the guide says.")
    approve_rest = s.look(task, s.colleague, group=["1", "3"])
    s.answered(s.approve(task, group="2"), "An approval of one group")
    written = sorted(each.reference.partition("/")[0] for each in s.changes())
    whole = written == ["Appointment", "MedicationRequest", "ServiceRequest"]
    require(whole, "What was written is not exactly the approved group.")
    require(s.state(task) == "partially-applied", "The Task is not partially-applied.")
    listed = records.approved_entries(s.guide, s.created("Provenance", "decision")[0])
    require(listed == [1, 3, 4], "The decision does not list exactly the approved entries.")
    s.refused(approve_rest(), "wrong-state", "An approval of the groups that were left out")


@GROUPS.check("group-2", "A blocked entry blocks only its own group")
def blocked_group(s: Scene) -> None:
    task = _three_groups(s)
    s.chart.edit(s.chart.order, lambda order: order.update(status="stopped"))
    s.refused(s.approve(task, group="2"), "blocked", "An approval of a group with a conflict")
    s.answered(s.approve(task, group="1"), "An approval of a sound group beside a blocked one")
    require(len(s.changes()) == 1, "What was written is not exactly the approved group.")


@GROUPS.check("group-2", "A selection that needs an entry that it leaves out is refused")
def needed_entry(s: Scene) -> None:
    chart = s.chart
    new_order = chart.create(chart.prescription(20))
    if s.plan(new_order).value("approvable"):
        raise Skipped("The host's policy has no duplicate search for a MedicationRequest.")
    stop = operation("replace", "MedicationRequest.status", valueCode="stopped")
    task = s.queue(chart.patch(chart.order, stop), new_order)
    s.refused(s.approve(task, group="2"), "blocked", "A new order without the stop of the old")


@WATCH.check("drift-5", "Policy's watched searches are added to a Task's grounds")
def watched_searches(s: Scene) -> None:
    allergy = f"{s.chart.add(s.chart.allergy())}/_history/1"

    def watches(task: str) -> bool:
        grounds = records.grounds_in(s.guide, s.chart.read(task))
        return any(allergy in found for search, found in grounds.items() if search)

    if not watches(s.submit()):
        raise Skipped("The host's policy does not watch the allergies for a medication order.")
    task = s.bare_task(s.proposal(s.chart.raise_dose(15)))
    s.applied(s.approve(task), task, "An approval of a bare Task")
    require(watches(task), "A bare Task was updated without the watched searches.")
