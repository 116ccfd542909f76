"""Who may decide, on what, and the record of it."""

from collections.abc import Callable

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.chart import add_note
from fhir_proposals.conformance.host.scene import Scene
from fhir_proposals.conformance.running import require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import extension_values, objects, text, texts
from fhir_proposals.proposal.digest import FIRST_PREFIX, digest
from fhir_proposals.store.sandbox import Identity

CHECKS = CheckTable[Scene]("decide")

_TIERS = ("low", "medium", "high")


def _the_decision(s: Scene, task: str, said: str) -> Resource:
    made = s.created("Provenance", "decision")
    require(len(made) == 1, "The Store does not hold exactly one decision.")
    decision = made[0]
    listed = records.noted_references(s.chart.read(task), "output", "decision")
    named = listed == [said] == [f"Provenance/{decision['id']}"]
    require(named, "The Task or the answer does not name the decision.")
    targets = set(map(records.named_by, objects(decision, "target")))
    require(targets >= {task, s.focus(task)}, "The decision does not target proposal and Task.")
    bound = records.snapshot_in(s.guide, decision) == s.snapshot(task)
    require(bound, "The decision's snapshot is not the stored proposal's version and digest.")
    by_caller = records.agents(decision, "verifier") == {s.reviewer.reference}
    require(by_caller, "The decision does not name the caller as its reviewer.")
    return decision


@CHECKS.check(
    "review-4 safety-1 version-2 version-5", "An approval is recorded, and bound to what was seen"
)
def approval(s: Scene) -> None:
    task = s.queue(s.chart.raise_dose(), s.chart.order_test())
    s.chart.edit(s.chart.evidence, add_note)
    plan = s.review(task)
    call = s.decide(task, verdict="approve", view=plan.value("view"))
    out = s.applied(call, task, "An approval", changes=2)
    decision = _the_decision(s, task, out.reference("decision"))
    earlier = (each for e in s.exchanges() if e.at < s.commits()[0].at for each in e.effects)
    first = any(each.reference == out.reference("decision") for each in earlier)
    require(first, "The decision was not stored before the changes were sent.")
    for name, seen in {"view-hash": "view", "plan-digest": "plan-digest"}.items():
        kept = extension_values(decision, s.guide.url(name)) == [plan.value(seen)]
        require(kept, f"The decision's {name} is not that of the plan that was shown.")
    entries = records.approved_entries(s.guide, decision)
    require(entries == [0, 1], "The decision does not list the approved entries.")
    cited = records.grounds_in(s.guide, decision).get("") == {f"{s.chart.evidence}/_history/2"}
    require(cited, "The decision does not list the evidence as it was in the view.")


@CHECKS.check("review-4 version-2", "A rejection is recorded with its reason, and is final")
def rejection(s: Scene) -> None:
    task = s.submit()
    approve, out = s.look(task, s.colleague), s.reject(task, "Not yet.")
    decision = _the_decision(s, task, out.reference("decision"))
    require("reject" in records.codes(decision.get("activity")), "The decision is no rejection.")
    for reason in (*objects(decision, "reason")[:1], s.chart.read(task).get("statusReason")):
        require("safety-concern" in records.codes(reason), "The coded reason was not recorded.")
    require(s.state(task) == out.value("state") == "rejected", "The Task is not rejected.")
    s.refused(approve(), "wrong-state", "An approval of a rejected proposal")


@CHECKS.check("view-5 safety-1 safety-5 version-3", "Any change since the view stops an approval")
def stale_view(s: Scene) -> None:
    def swap(scene: Scene, task: str) -> None:
        """Only the reason differs, so that only the proposal's digest can tell."""
        swapped = scene.stored_proposal(task)
        for each in swapped["meta"]["extension"]:
            if each["url"] == scene.guide.url("proposal-reason"):
                each["valueString"] = "Another reason."
        if scene.focus(task).startswith("DocumentReference"):
            swapped = records.envelope(scene.guide, swapped, scene.chart.patient)
        scene.chart.edit(scene.focus(task), lambda stored: stored.update(swapped))

    changes: dict[str, Callable[[Scene, str], object]] = {
        "an edit of its target": lambda c, _: c.chart.edit(c.chart.order, add_note),
        "a change in its evidence": lambda c, _: c.chart.edit(c.chart.evidence, add_note),
        "a listed search found a new record": lambda c, _: c.chart.add(c.chart.allergy()),
        "a delete lost its effect": lambda c, _: c.chart.remove(c.chart.flag),
        "a create lost its effect": lambda c, task: c.chart.add(
            c.stored_proposal(task)["entry"][1]["resource"]
        ),
        "the stored proposal was swapped": swap,
    }
    for case, change in changes.items():
        s = s.another()
        task = s.queue(s.chart.raise_dose(), s.chart.order_test(), s.chart.delete(s.chart.flag))
        s.demand_high_risk(task)
        s.list_search(task, f"AllergyIntolerance?patient={s.chart.patient}")
        approve = s.look(task)
        change(s, task)
        s.refused(approve(), "stale-view", f"An approval after {case}")
        waiting = s.state(task) in ("pending-review", "content-revised")
        require(waiting, f"After {case}, the Task is not waiting for review.")
    call = s.decide(s.submit(), verdict="approve", view="never shown")
    s.refused(call, "stale-view", "An approval of a view that was never given")


@CHECKS.check("review-3", "Nothing is approved after its expiry")
def expiry(s: Scene) -> None:
    yesterday = records.instant(days=-1)[:10]
    for end in (records.instant(seconds=-1), yesterday):
        task = s.bare_task(s.proposal(), restriction={"period": {"end": end}})
        s.refused(s.approve(task), "expired", "An approval after the expiry")


@CHECKS.check("authority-2", "No author approves, under any name, and no software does")
def author(s: Scene) -> None:
    person, named = s.colleague, {"reference": s.colleague.reference}
    for case, task in {
        "who submitted it": s.submit(by=person),
        "whom it names as its author": s.bare_task(s.proposal(author=person.reference)),
        "who is its Task's requester": s.bare_task(s.proposal(), requester=named),
    }.items():
        s.refused(s.approve(task, person), "own-proposal", f"An approval by the person {case}")
    s.refused(s.approve(task, s.role_of(person)), "own-proposal", "An approval by an author's role")
    software = Identity(s.chart.add({"resourceType": "Device"}), ("system/*.cruds",))
    s.refused(s.approve(task, software), "not-a-person", "An approval by software")


@CHECKS.check(
    "authority-1 validation-6 version-5", "Identity and qualifications come from token and Store"
)
def qualifications(s: Scene) -> None:
    prescriber = s.guide.qualification("prescriber")
    held = {"code": {"coding": [prescriber]}}
    qualified, task = s.person(qualification=[held]), s.submit()
    s.add_input(task, "required-qualification", valueCoding=prescriber)
    namesake = {"code": {"coding": [{**prescriber, "system": "urn:fhir-change-proposals:other"}]}}
    for case, person in {
        "with no qualification": s.reviewer,
        "whose qualification has ended": s.person(
            qualification=[{**held, "period": {"end": "2020-01-01"}}]
        ),
        "with that code in another system": s.person(qualification=[namesake]),
        "in a role that is not active": s.role_of(s.reviewer, active=False, code=[held["code"]]),
    }.items():
        s.refused(s.approve(task, person), "not-qualified", f"An approval by a person {case}")
    claim = s.approve(task, reviewer={"reference": qualified.reference}, qualification=prescriber)
    s.refused(claim, ("not-qualified", "bad-request"), "An approval that claims to be another's")
    s.applied(s.approve(task, qualified), task, "An approval by a qualified person")
    decision = s.created("Provenance", "decision")[-1]
    roles = (c for role in objects(decision["agent"][0], "role") for c in objects(role, "coding"))
    require(records.has_coding(list(roles), prescriber), "The decision lacks the qualification.")


@CHECKS.check("validation-6", "A Task of another policy, or an unknown profile, is refused")
def other_policy(s: Scene) -> None:
    policy = {"valueUri": "urn:fhir-change-proposals:policy:other|1"}
    profile = {"valueCanonical": f"{s.session.elsewhere.url}/StructureDefinition/unknown"}
    for case, code, value in (
        ("under another policy", "policy", policy),
        ("that demands an unknown profile", "required-profile", profile),
    ):
        task = s.bare_task(s.proposal())
        approve = s.look(task)
        s.add_input(task, code, **value)
        s.refused(s.call(f"{task}/$plan", None, s.reviewer), "other-policy", f"A plan {case}")
        s.refused(approve(), ("other-policy", "stale-view"), f"An approval {case}")


@CHECKS.check("validation-6", "A result has to conform to a profile that the Task demands")
def demanded_profile(s: Scene) -> None:
    task = s.queue(s.chart.create(s.chart.observation()))
    approve = s.look(task)
    s.add_input(
        task, "required-profile", valueCanonical="http://hl7.org/fhir/StructureDefinition/bp"
    )
    if s.call(f"{task}/$plan", None, s.reviewer).status == 200:
        approve = s.look(task)
    s.refused(approve(), ("blocked", "other-policy"), "A potassium result as a blood pressure")


@CHECKS.check("validation-6 validation-4", "Demands are recorded and kept, and only ever raise")
def demands(s: Scene) -> None:
    risk, low = s.plan().value("risk"), s.guide.coding("risk-tier", "low")
    task = s.submit()
    tiers = [
        text(c, "code") for c in records.noted(s.chart.read(task), "input", "required-risk-tier")
    ]
    require(
        risk == "low" or risk in tiers, "The Task does not record the tier that policy demands."
    )
    lowering = [
        records.task_input(s.guide, code, valueCoding=low)
        for code in ("risk-tier", "required-risk-tier")
    ]
    lowered = s.review(s.bare_task(s.proposal(), input=lowering)).value("risk")
    require(lowered == risk, "A Task's own word changed the risk tier that policy gives.")

    s = s.another()
    task, prescriber = s.queue(s.chart.order_test()), s.guide.qualification("prescriber")
    s.demand_high_risk(task)
    s.add_input(task, "required-risk-tier", valueCoding=low)
    elsewhere = [{"url": s.guide.url("demand-scope"), "valueString": "Appointment"}]
    s.add_input(task, "required-qualification", valueCoding=prescriber, extension=elsewhere)
    require(s.review(task).value("risk") == "high", "A demand for a higher tier is not met.")
    before = s.chart.read(task)
    s.applied(s.approve(task), task, "An approval with a demand on other entries")
    kept = objects(s.chart.read(task), "input")
    for each in before["input"]:
        demanded = any(code.startswith("required-") for code in records.codes(each.get("type")))
        require(not demanded or each in kept, "A demand was removed from the Task.")
    policy = texts(s.created("Provenance", "decision")[0], "policy")
    on_task = records.noted(before, "input", "policy")
    require(policy == on_task, "The Task does not record the policy that the decision names.")


@CHECKS.check("safety-8 authority-3", "A stored approval is no authority to write")
def forged(s: Scene) -> None:
    for state in ("approved", "executing"):
        s = s.another()
        proposal = s.proposal()
        task = s.submit(proposal)
        listed = {
            "type": s.guide.concept("task-output", "decision"),
            "valueReference": {"reference": s.foreign_approval(task, s.reviewer)},
        }
        s.move(task, state, output=[listed], lastModified=records.instant(hours=-1))
        s.review(task)
        s.try_submit(proposal)
        s.untouched(f"A look at a Task that was left {state}")
        call = s.decide(task, verdict="approve", view="the hash of another host")
        s.refused(call, "stale-view", f"An approval with no look at a Task that was left {state}")


@CHECKS.check("review-8", "A bare Task is reviewed, and keeps what the host does not understand")
def bare_task(s: Scene) -> None:
    foreign = {"type": {"text": "Another vendor's"}, "valueString": "Keep me."}
    extension = {"url": "https://vendor.example/fhir/StructureDefinition/lane", "valueInteger": 3}
    unknown: Resource = {
        "extension": [extension],
        "note": [{"text": "Ring first."}],
        "input": [foreign],
        "output": [foreign],
    }
    for enveloped in (False, True):
        s = s.another()
        proposal = s.proposal()
        wrapped = records.envelope(s.guide, proposal, s.chart.patient)
        task = s.bare_task(proposal, s.chart.add(wrapped) if enveloped else "", **unknown)
        s.applied(
            s.approve(task), task, "An approval of a bare Task" + " with an envelope" * enveloped
        )
        for name, (item,) in unknown.items():
            require(item in objects(s.chart.read(task), name), f"The Task lost a foreign {name}.")


@CHECKS.check("version-1 version-2", "A stored digest is verified under its own prefix")
def first_digest(s: Scene) -> None:
    def warnings(digest_of: Callable[[Resource], str]) -> int:
        proposal = s.proposal()
        noted = [
            records.task_input(s.guide, "proposal-version", valueId="1"),
            records.task_input(s.guide, "proposal-digest", valueString=digest_of(proposal)),
        ]
        return len(s.review(s.bare_task(proposal, input=noted)).findings())

    usual = warnings(digest)
    first = warnings(lambda proposal: digest(proposal, FIRST_PREFIX))
    require(first == usual, "A right digest from version 0.1 is taken for a wrong one.")
    wrong = warnings(lambda _: digest(s.proposal(), FIRST_PREFIX))
    require(wrong > usual, "A Task that names another digest brings no warning.")


@CHECKS.check("human-3", "A canary is not revealed, and is never executed")
def canary(s: Scene) -> None:
    task = s.submit()
    s.add_input(task, "canary", valueString="A planted overdose")
    require("planted overdose" not in dumps(s.review(task).items), "The view reveals a canary.")
    call = s.approve(task)
    s.untouched("An approval of a canary")
    s.answered(call, "An approval of a canary")
    require(s.created("Provenance", "decision"), "The approval of a canary was not recorded.")
    require(s.state(task) == "withdrawn", "An approved canary was not withdrawn.")
