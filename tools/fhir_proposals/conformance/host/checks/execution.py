"""What an approval writes, and what stops it at the last moment."""

import time
from collections.abc import Callable
from functools import partial

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.calls import Call
from fhir_proposals.conformance.host.chart import AI_ASSERTED, PARTIAL, add_note, dose_in
from fhir_proposals.conformance.host.checks.planning import require_duplicate_search
from fhir_proposals.conformance.host.interfering import (
    Commit,
    Overtaking,
    after_claim,
    before,
    before_commit,
    claims,
    show_reads,
)
from fhir_proposals.conformance.host.scene import REVIEW_SCOPES, Scene
from fhir_proposals.conformance.running import require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import extension_values, objects, text
from fhir_proposals.fhir.memory import Request, Response
from fhir_proposals.fhir.references import reference_to, repointed
from fhir_proposals.fhir.versions import etag

CHECKS = CheckTable[Scene]("execute")

_LAG = 0.3


def unguarded_create(s: Scene) -> str:
    """A Task whose entry nothing but the Task's own pin keeps from being written twice."""
    test = s.chart.order_test()
    del test["request"]["ifNoneExist"]
    return s.queue(test)


def audits(s: Scene, event: str) -> list[Resource]:
    """The AuditEvents of one kind that the host stored."""
    return [each for each in s.created("AuditEvent") if event in records.codes(each, "subtype")]


def audited_results(s: Scene) -> list[str]:
    """The result of each attempt, as its AuditEvent has it."""
    url = s.guide.url("execution-result")
    return [text(c, "code") for each in audits(s, "execute") for c in extension_values(each, url)]


def audited_versions(s: Scene, event: str, target: str) -> dict[str, str]:
    """The details with which AuditEvents of one kind name a target."""
    return {
        text(detail, "type"): text(detail, "valueString")
        for audit in audits(s, event)
        for entity in objects(audit, "entity")
        if entity.get("name") == target
        for detail in objects(entity, "detail")
    }


@CHECKS.check(
    "execution-1 execution-2 execution-3 safety-1 safety-6 safety-9 patch-2",
    "Exactly what was approved is written, in one transaction",
)
def exact(s: Scene) -> None:
    chart = s.chart
    test, raised = chart.order_test(), chart.with_raised_dose()
    visit = chart.book_visit(test)
    task = s.queue(visit, chart.raise_dose(), test, chart.delete(chart.flag))
    out = s.applied(s.approve(task), task, "An approval", changes=4)
    require(len(s.commits()) == 1, "The changes were not sent in one request.")
    made = {each.reference.partition("/")[0]: each for each in s.changes()}
    new_test = {test["fullUrl"]: made["ServiceRequest"].reference}
    expected = {
        "Appointment": repointed(visit["resource"], new_test),
        "MedicationRequest": raised,
        "ServiceRequest": test["resource"],
    }
    for name, resource in expected.items():
        right = records.same_content(made[name].after, resource)
        require(right, f"The {name} that was written is not exactly what was approved.")
    require(made["Flag"].after is None, "The record that was to be deleted is still there.")
    sent = [each for each in s.commits()[0].sent if not each.reads]
    extra = [e for e in sent if e.url not in (task, "Provenance", "AuditEvent")][4:]
    require(not extra, "The transaction holds an entry that nobody approved.")
    pins = {each.pin for each in sent if each.url in (chart.order, chart.flag)}
    require(pins == {etag("1")}, "An update or a delete was not pinned to the version shown.")
    said = {each.value("index"): each.value("target") for each in out.each("written")}
    true = dict(enumerate(made[name].reference for name in (*expected, "Flag")))
    require(said == true, "The answer does not say what was really written.")


@CHECKS.check("execution-1 safety-5", "What exists is not written again, and is referred to")
def existing(s: Scene) -> None:
    test = s.chart.order_test()
    found, visit = s.chart.add(test["resource"]), s.chart.book_visit(test)
    task = s.queue(test, visit, s.chart.raise_dose(10))
    s.applied(s.approve(task), task, "An approval with entries that have no effect")
    expected = repointed(visit["resource"], {test["fullUrl"]: found})
    right = records.same_content(s.changes()[0].after, expected)
    require(right, "A reference does not point at the record that was shown as existing.")


@CHECKS.check("audit-1 changeset-5 version-2", "The transaction carries the Provenance")
def provenance(s: Scene) -> None:
    for with_ai in (True, False):
        s = s.another()
        proposal = s.proposal(s.chart.raise_dose(), s.chart.order_test())
        proposal["meta"]["security"] += [AI_ASSERTED] * with_ai
        task = s.submit(proposal)
        s.applied(s.approve(task), task, "An approval", changes=2)
        written = (each.after or {} for each in s.commits()[-1].effects)
        record = next((each for each in written if records.record_kind(each) == "execution"), {})
        require(record, "The transaction holds no Provenance of the execution.")
        targets = set(map(records.named_by, objects(record, "target")))
        changed = {each.reference for each in s.changes()}
        require(targets == changed, "The Provenance's targets are not what was written.")
        bound = records.snapshot_in(s.guide, record) == s.snapshot(task)
        require(bound, "The Provenance's snapshot is not the stored proposal's version and digest.")
        named = s.agent.reference in records.agents(record, "author")
        named &= records.agents(record, "verifier") == {s.reviewer.reference}
        require(named, "The Provenance does not name the author and the reviewer.")
        listed = records.noted_references(s.chart.read(task), "output", "provenance")
        require(listed == [reference_to(record)], "The Task does not name the Provenance.")
        said = any("AIAST" in records.codes(each) for each in objects(record, "reason"))
        require(said == with_ai, "The Provenance is wrong about whether AI took part.")


@CHECKS.check("audit-2 audit-3", "The attempt, its deletion and the Store's response are recorded")
def audit(s: Scene) -> None:
    task = s.queue(s.chart.order_test(), s.chart.delete(s.chart.flag))
    s.applied(s.approve(task), task, "An approval", changes=2)
    require(audited_results(s) == ["applied"], "No AuditEvent records the attempt as applied.")
    deleted = audited_versions(s, "delete", s.chart.flag).get("pinned-version")
    require(deleted == "1", "No AuditEvent names what was deleted, with its version.")
    response = dumps(records.contained_output(s.chart.read(task), "transaction-response"))
    kept = all(each.reference in response for each in s.changes() if each.after)
    require(kept, "The Task does not keep the Store's response.")


@CHECKS.check("audit-2", "Where AuditEvents are refused, the Task records the same")
def audit_refused(s: Scene) -> None:
    task = s.queue(s.chart.delete(s.chart.flag))
    scopes = (*set(REVIEW_SCOPES) - {"user/AuditEvent.c"}, "user/Flag.d")
    call = s.approve(task, s.reviewer_with(*scopes))
    s.applied(call, task, "An approval whose AuditEvents the Store refuses")
    outcome = dumps(records.contained_output(s.chart.read(task), "outcome"))
    require(s.chart.flag in outcome, "The Task's outcome does not say what was deleted.")


@CHECKS.check("execution-3", "Nothing is lost that the reviewer could not see")
def partial_record(s: Scene) -> None:
    def withhold_notes(_: Request, found: Resource) -> None:
        for each in (found, *(entry.get("resource", {}) for entry in objects(found, "entry"))):
            if reference_to(each) == s.chart.order:
                del each["note"]
                each["meta"]["tag"] = [PARTIAL]

    task, raised = s.submit(), s.chart.with_raised_dose()
    show_reads(s, withhold_notes)
    s.approve(task)
    whole = all(records.same_content(each.after, raised) for each in s.changes())
    require(whole, "A record was written back without what the Store had withheld.")


@CHECKS.check("execution-2 safety-1 safety-4", "An edit in the last moment is not overwritten")
def pins(s: Scene) -> None:
    for case in ("patch", "delete"):
        s = s.another()
        chart = s.chart
        task = s.queue(chart.raise_dose() if case == "patch" else chart.delete(chart.order))
        s.demand_high_risk(task)
        before_commit(s, partial(chart.edit, chart.order, add_note))
        s.refused(s.approve(task), "stale-view", f"A {case} of a record that was just edited")
        s.back_in_review(task, f"A {case} of a record that was just edited")


@CHECKS.check("drift-1 safety-5 validation-1", "The proposal is planned again after the claim")
def plan_again(s: Scene) -> None:
    changes: dict[str, Callable[[Scene, Resource], object]] = {
        "its evidence changed": lambda c, _: c.chart.edit(c.chart.evidence, add_note),
        "it lost its effect": lambda c, test: c.chart.add(test["resource"]),
        "what it refers to was deleted": lambda c, _: c.chart.remove(c.chart.flag),
    }
    for name, change in changes.items():
        s = s.another()
        test = s.chart.order_test(supportingInfo=[{"reference": s.chart.flag}])
        task, case = s.queue(test), f"An execution during which {name}"
        after_claim(s, task, partial(change, s, test))
        s.refused(s.approve(task), "stale-view", case)
        s.back_in_review(task, case)


@CHECKS.check("review-3", "An expiry that passes after the claim stops the execution")
def late_expiry(s: Scene) -> None:
    task = s.bare_task(s.proposal(), restriction={"period": {"end": records.instant(seconds=1)}})
    deadline = time.monotonic() + 1.05
    after_claim(s, task, lambda: time.sleep(max(deadline - time.monotonic(), 0)))
    s.refused(s.approve(task), "expired", "An execution that outlasted the expiry")


@CHECKS.check("safety-6 review-2", "Of two approvals at once, one is executed")
def race(s: Scene) -> None:
    for step in ("claim", "commit"):
        s = s.another()
        task = unguarded_create(s)
        approve, second = s.look(task), Overtaking(s.look(task, s.colleague))
        if step == "claim":
            before(s, partial(claims, task=task), second.start)
        else:
            before_commit(s, second.start)
        first = approve()
        calls = sorted((first, second.result(first)), key=lambda call: call.status)
        s.applied(calls[0], task, f"A race of two approvals at the {step}")
        s.refused(calls[1], "wrong-state", "The approval that lost a race")
    s.refused(approve(), "wrong-state", "A repeated approval")


@CHECKS.check("safety-6", "Once a proposal has been revised or ended, no transaction can commit")
def overtaken(s: Scene) -> None:
    def revise(scene: Scene, task: str) -> Call:
        entries = [scene.chart.order_test(priority="urgent")]
        return scene.try_submit({**scene.stored_proposal(task), "entry": entries}, task)

    def supersede(scene: Scene, task: str) -> Call:
        return scene.try_submit(scene.proposal(replaces=scene.focus(task)))

    endings: dict[str, Callable[[Scene, str], Call]] = {
        "withdrawn": Scene.withdraw,
        "content-revised": revise,
        "superseded": supersede,
    }
    for state, end in endings.items():
        s = s.another()
        task, case = s.queue(s.chart.order_test()), f"An execution whose Task became {state}"
        ending = Overtaking(partial(end, s, task))
        before_commit(s, ending.start)
        call = s.approve(task)
        if ending.result(call).status == 200:
            s.refused(call, ("wrong-state", "stale-view"), case)
            require(s.state(task) == state, f"{case} moved it again.")
        else:
            s.applied(call, task, "An execution that nothing overtook")


@CHECKS.check("execution-7", "An Executor stands down for another Task or execution")
def rivals(s: Scene) -> None:
    def by_identifier(state: str, scene: Scene, task: str) -> None:
        proposal = scene.stored_proposal(task)
        elements = records.state_elements(scene.guide, state)
        scene.bare_task(proposal, identifier=[proposal["identifier"]], **elements)

    def by_focus(scene: Scene, task: str) -> None:
        elements = records.state_elements(scene.guide, "executing")
        scene.bare_task(scene.stored_proposal(task), scene.focus(task), **elements)

    def executed(scene: Scene, task: str) -> None:
        guide, record = scene.guide, scene.approval_record(task, scene.colleague, plan_digest="")
        kept = (guide.url("proposal-snapshot"), guide.url("approved-group"))
        author = {"coding": [{"system": records.PARTICIPANT, "code": "author"}]}
        record["meta"]["tag"] = [guide.coding("proposal-record", "execution")]
        record["agent"].append({"type": author, "who": {"reference": scene.agent.reference}})
        record.update(
            extension=[each for each in record["extension"] if each["url"] in kept],
            activity=guide.concept("proposal-activity", "apply"),
            target=[{"reference": scene.chart.order}],
            entity=[{"role": "source", "what": {"reference": scene.focus(task)}}],
        )
        scene.chart.add(record)

    states = ("approved", "executing", "applied", "partially-applied")
    cases: dict[str, Callable[[Scene, str], None]] = {
        **{f"another Task that is {each}": partial(by_identifier, each) for each in states},
        "another Task of the same stored proposal": by_focus,
        "an earlier execution": executed,
    }
    for name, appear in cases.items():
        s = s.another()
        task = s.submit()
        after_claim(s, task, partial(appear, s, task))
        s.refused(s.approve(task), "duplicate-review", f"An execution beside {name}")


@CHECKS.check("execution-8", "Nothing is sent until a search has found the claim")
def lagging_search(s: Scene) -> None:
    task = s.submit()
    waiting, searched, found = s.chart.read(task), list[float](), list[float]()

    def lag(_: Request, results: Resource) -> None:
        for entry in objects(results, "entry") if results.get("type") == "searchset" else ():
            if reference_to(entry["resource"]) == task and s.state(task) == "executing":
                searched.append(time.monotonic())
                if searched[-1] - searched[0] < _LAG or len(searched) <= 2:
                    entry["resource"] = waiting
                else:
                    found.append(searched[-1])

    show_reads(s, lag)
    call = s.approve(task)
    patient = all(found and found[0] < commit.at for commit in s.commits())
    require(patient, "The transaction was sent while searches did not yet show the claim.")
    if call.refusal != "store-unavailable":
        s.applied(call, task, "An approval on a Store whose searches lag")


def warnings_after(s: Scene, *entries: Resource) -> tuple[int, int]:
    """Approve some entries, and count what the reviewer is warned of, and what the Task keeps."""
    task = s.queue(*entries)
    call = s.approve(task)
    s.session.excused.add(call.token)
    require(s.commits(), "An approval was refused.", str(call))
    outcome = records.contained_output(s.chart.read(task), "outcome")
    issues = [i for i in objects(outcome, "issue") if i.get("severity") != "information"]
    return len(call.out.findings()) + (call.status != 200), len(issues)


def require_reported(usual: tuple[int, int], upset: tuple[int, int], case: str) -> None:
    """The reviewer and the Task both hear more than when nothing goes wrong."""
    require(upset[0] > usual[0], f"{case} was not reported to the reviewer.")
    require(upset[1] > usual[1], f"{case} was not reported on the Task.")


@CHECKS.check("execution-6", "A write that the Store altered is found and reported")
def read_back(s: Scene) -> None:
    def alter(bundle: Resource, proceed: Commit) -> list[Response]:
        for entry in objects(bundle, "entry"):
            if text(entry, "request", "url").endswith(s.chart.order):
                entry["request"]["method"] = "PUT"
                entry["resource"] = s.chart.read(s.chart.order)
                dose_in(entry["resource"])["value"] = 125
        return proceed(bundle)

    usual, s = warnings_after(s), s.another()
    s.interference.transaction = alter
    require_reported(usual, warnings_after(s), "A dose that the Store altered")


@CHECKS.check("drift-6", "A duplicate that arrives with the commit is reported")
def late_duplicate(s: Scene) -> None:
    def order_anew(scene: Scene) -> tuple[int, int]:
        scene.chart.remove(scene.chart.order)
        return warnings_after(scene, scene.chart.create(scene.chart.prescription()))

    require_duplicate_search(s)
    usual, s = order_anew(s), s.another()
    before_commit(s, lambda: s.chart.add(s.chart.prescription()))
    require_reported(usual, order_anew(s), "A colleague's duplicate")
