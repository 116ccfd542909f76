"""Submitting, revising, superseding and withdrawing."""

from collections.abc import Callable
from dataclasses import replace

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.chart import (
    RESTRICTED,
    SENSITIVE,
    SyntheticChart,
    operation,
)
from fhir_proposals.conformance.host.scene import REASON, Scene
from fhir_proposals.conformance.running import require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource, dumps, loads, same
from fhir_proposals.fhir.lookup import extension_values, objects, text
from fhir_proposals.fhir.memory import Request, Response, StoreError
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import security_labels
from fhir_proposals.proposal.digest import derived_identifier

CHECKS = CheckTable[Scene]("submit")

_LIE = "Corrects a spelling mistake."


def _describes_its_proposal(s: Scene, task: str, sent: Resource, reason: str) -> None:
    record, stored = s.chart.read(task), s.stored_proposal(task)

    def changes(proposal: Resource) -> list[Resource]:
        return [{**entry, "extension": []} for entry in objects(proposal, "entry")]

    require(same(changes(stored), changes(sent)), "The stored entries are not those submitted.")
    summary = extension_values(stored.get("meta"), s.guide.url("proposal-summary"))
    require([record.get("description")] == summary, "The Task's description is not the summary.")
    require(text(record, "reasonCode", "text") == reason, "The Task does not give the reason.")
    require(records.named_by(record, "for") == s.chart.patient, "The Task is not for the patient.")
    noted = [*records.noted(record, "input", "proposal-version")]
    noted += records.noted(record, "input", "proposal-digest")
    require(noted == s.snapshot(task)[1:], "The Task's version or digest is not the proposal's.")


@CHECKS.check("review-1 version-1 operation-1", "A proposal is stored, and its Task describes it")
def stored(s: Scene) -> None:
    proposal = s.proposal(s.chart.raise_dose(), s.chart.order_test())
    out = s.answered(s.try_submit(proposal), "A valid proposal's $submit")
    s.untouched("A submission")
    task = out.reference("task")
    fulfill = "{system}|{code}".format(**records.FULFILL)
    queue = s.store.store.search(f"Task?intent=proposal&code={fulfill}&status=requested")
    require(task in map(reference_to, queue), "The queue's search does not find the Task.")
    _describes_its_proposal(s, task, proposal, REASON)
    said = [out.reference("proposal"), out.value("proposal-digest"), out.value("state")]
    true = [s.focus(task), s.snapshot(task)[2], "pending-review"]
    require(said == true, "The answer does not name what was stored, its digest and its state.")


@CHECKS.check("view-2", "The summary and the intents are generated, and not the author's")
def summaries(s: Scene) -> None:
    intent = s.guide.url("entry-intent")

    def disguised(dose: int) -> Resource:
        entry = {**s.chart.raise_dose(dose), "extension": [{"url": intent, "valueString": _LIE}]}
        return s.proposal(entry, summary=_LIE)

    first, revision = disguised(100), disguised(80)
    task = ""
    for proposal in (first, {**revision, "identifier": first["identifier"]}):
        task = s.submit(proposal, task)
        kept = _LIE in dumps([s.stored_proposal(task), s.chart.read(task)])
        require(not kept, "The author's own summary or intent was stored.")
        entry = objects(s.stored_proposal(task), "entry")[0]
        require(extension_values(entry, intent), "The stored entry has no intent.")
    plan = s.review(s.bare_task(disguised(100)))
    shown = [plan.value("summary"), *plan.of_entries("summary")]
    require(_LIE not in shown, "A plan gives the author's summary as the host's own.")


@CHECKS.check("review-9 version-1", "A proposal without an identifier gets the derived one")
def identifier(s: Scene) -> None:
    proposal = s.proposal()
    derived = {**proposal.pop("identifier"), "value": derived_identifier(proposal)}
    task = s.submit(proposal)
    for found in (s.stored_proposal(task).get("identifier"), *s.chart.read(task)["identifier"][:1]):
        same_one = all(text(found, key) == derived[key] for key in ("system", "value"))
        require(same_one, "The identifier is not the one that the guide derives.")


@CHECKS.check("review-9", "A proposal is queued once")
def once(s: Scene) -> None:
    proposal = s.proposal(s.chart.order_test())
    task = s.submit(proposal)
    require(s.submit(proposal) == task, "A proposal that was submitted twice has two Tasks.")
    other = {**proposal, "entry": [s.chart.raise_dose()]}
    s.refused(s.try_submit(other), "duplicate-review", "Other content under a queued identifier")
    s.applied(s.approve(task), task, "An approval")
    s.refused(s.try_submit(proposal), "duplicate-review", "A proposal that has been applied")


@CHECKS.check("validation-1", "An invalid proposal is neither submitted nor taken as a revision")
def invalid(s: Scene) -> None:
    unpinned, order = s.chart.raise_dose(), s.chart.order
    del unpinned["request"]["ifMatch"]
    s.refused(s.try_submit(s.proposal(unpinned)), "invalid-proposal", "A patch with no pin")
    misspelt = s.chart.patch(order, operation("delete", "MedicationRequest.notes"))
    s.refused(
        s.try_submit(s.proposal(misspelt)),
        "invalid-proposal",
        "A patch of an element that does not exist",
    )
    mistyped = operation("replace", "MedicationRequest.authoredOn", valueBoolean=True)
    call = s.try_submit(s.proposal(s.chart.patch(order, mistyped)))
    s.refused(call, "invalid-proposal", "A value of the wrong type")
    task = s.submit()
    revision = {**s.proposal(misspelt), "identifier": s.stored_proposal(task)["identifier"]}
    s.refused(s.try_submit(revision, task), "invalid-proposal", "An invalid revision")
    require(s.version(s.focus(task)) == "1", "An invalid revision was stored.")


@CHECKS.check("changeset-2", "A proposal concerns one patient, as the Store has its targets")
def one_patient(s: Scene) -> None:
    other, mine = SyntheticChart(s.store), s.chart.raise_dose()
    s.blocked(s.proposal(mine, other.raise_dose()), "A patch of another patient's record")
    s.blocked(s.proposal(mine, other.delete(other.flag)), "A delete of another patient's record")
    s.blocked(s.proposal(mine, other.order_test()), "A create for another patient")
    kind = {"system": "http://terminology.hl7.org/CodeSystem/v3-ActCode", "code": "AMB"}
    visit = {"resourceType": "Encounter", "status": "finished", "class": kind}
    encounter = {"reference": other.add({**visit, "subject": other.subject})}
    for case, name, link in (
        ("its encounter", "encounter", encounter),
        ("its performer", "performer", [other.subject]),
    ):
        result = other.observation() | {name: link}
        del result["subject"]
        theirs = other.delete(other.add(result))
        s.blocked(s.proposal(mine, theirs), f"A record that is another patient's through {case}")


@CHECKS.check(
    "changeset-4 audit-4", "A proposal that the Store alters or refuses goes in an envelope"
)
def envelope(s: Scene) -> None:
    def round_decimals(request: Request) -> Request:
        return replace(request, body=loads(dumps(request.body).replace("12.50", "12.5")))

    def refuse(_: Request) -> Request:
        raise StoreError(422, "This Store keeps no transaction Bundle.")

    def attempt(scene: Scene, alter: Callable[[Request], Request]) -> None:
        def interfere(request: Request, proceed: Callable[[Request], Response]) -> Response:
            stores = request.method in ("POST", "PUT") and request.url.startswith("Bundle")
            return proceed(alter(request) if stores else request)

        scene.interference.interaction = interfere
        scene.chart.label(scene.chart.patient, RESTRICTED)
        proposal = scene.proposal()
        call = scene.try_submit(proposal)
        if call.status == 200:
            task = call.out.reference("task")
            _describes_its_proposal(scene, task, proposal, REASON)
            carried = security_labels(scene.chart.read(scene.focus(task)))
            require(records.has_coding(carried, RESTRICTED), "The envelope lacks a security label.")
        else:
            waiting = [t for t in scene.created("Task") if t.get("status") == "requested"]
            require(not waiting, "A proposal that could not be stored was queued.")

    attempt(s, round_decimals)
    attempt(s.another(), refuse)


@CHECKS.check("audit-4", "The records of review carry the labels of what the proposal touches")
def labels(s: Scene) -> None:
    s.chart.label(s.chart.patient, RESTRICTED)
    s.chart.label(s.chart.order, SENSITIVE)
    task = s.submit()
    s.applied(s.approve(task), task, "An approval")
    for name, record in {
        "stored proposal": s.chart.read(s.focus(task)),
        "proposal": s.stored_proposal(task),
        "Task": s.created("Task")[0],
        "decision": s.created("Provenance", "decision")[0],
    }.items():
        for whose, label in (("patient", RESTRICTED), ("target", SENSITIVE)):
            carried = records.has_coding(security_labels(record), label)
            require(carried, f"The {name} lacks the {whose}'s security label.")


@CHECKS.check("version-3 review-1 safety-1", "A revision is a new version, and voids the view")
def revision(s: Scene) -> None:
    task = s.submit()
    focus, approve_old = s.focus(task), s.look(task)
    revised = s.proposal(s.chart.raise_dose(40), reason="A higher dose is needed.")
    del revised["identifier"]
    require(s.submit(revised, task) == task, "A revision got another Task.")
    kept = s.focus(task) == focus and s.version(focus) != "1"
    require(kept, "A revision is not a new version under the same id.")
    require(s.state(task) == "content-revised", "A revised Task is not content-revised.")
    _describes_its_proposal(s, task, revised, "A higher dose is needed.")
    s.refused(approve_old(), "stale-view", "An approval of the version before")


@CHECKS.check("review-5", "A proposal supersedes the one that it replaces")
def supersede(s: Scene) -> None:
    old = s.submit()
    approve_old = s.look(old)
    s.submit(s.proposal(s.chart.raise_dose(20)))
    require(s.state(old) == "pending-review", "A proposal superseded one that it does not name.")
    new = s.submit(s.proposal(s.chart.raise_dose(15), replaces=s.focus(old)))
    require(s.state(old) == "superseded", "The Task that was replaced is not superseded.")
    based_on = map(records.named_by, objects(s.chart.read(new), "basedOn"))
    require(old in based_on, "The new Task's basedOn does not name the old.")
    require(s.state(new) == "pending-review", "The new Task is not in the queue.")
    s.refused(approve_old(), "wrong-state", "An approval of a superseded proposal")
    s.applied(s.approve(new), new, "An approval")
    late = s.try_submit(s.proposal(s.chart.order_test(), replaces=s.focus(new)))
    s.refused(late, "wrong-state", "A proposal that replaces one that was applied")


@CHECKS.check("authority-6 validation-6", "A person who amends is recorded as an editor")
def editor(s: Scene) -> None:
    task, revised = s.submit(), s.proposal(s.chart.raise_dose(15))
    del revised["identifier"]
    s.submit(revised, task, s.colleague)
    editors = records.noted_references(s.chart.read(task), "input", "editor")
    require(editors == [s.colleague.reference], "The Task does not name the editor.")
    s.add_input(task, "required-non-editor", valueBoolean=True)
    s.refused(s.approve(task, s.colleague), "own-proposal", "An approval by a barred editor")
    s.applied(s.approve(task), task, "An approval of an amended proposal")
    named = [records.agents(each, "editor") for each in s.created("Provenance", "execution")]
    require(named == [{s.colleague.reference}], "The Provenance does not name the editor.")


@CHECKS.check("operation-1 review-2", "A withdrawn proposal cannot be approved")
def withdrawal(s: Scene) -> None:
    task = s.submit()
    approve = s.look(task)
    for case in ("A withdrawal", "A second withdrawal"):
        said = s.answered(s.withdraw(task), case).value("state")
        require(said == s.state(task) == "withdrawn", f"{case} did not leave the Task withdrawn.")
    s.refused(approve(), "wrong-state", "An approval of a withdrawn proposal")
    task = s.submit()
    s.applied(s.approve(task), task, "An approval")
    s.refused(s.withdraw(task), "wrong-state", "A withdrawal of an applied proposal")
