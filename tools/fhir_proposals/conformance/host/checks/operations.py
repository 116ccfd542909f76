"""The operations as such: their declaration, their callers and their refusals."""

from uuid import uuid4

from fhir_proposals.conformance.host.calls import Call, parameters
from fhir_proposals.conformance.host.scene import REVIEW_SCOPES, Scene
from fhir_proposals.conformance.running import require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.lookup import objects, text, texts

CHECKS = CheckTable[Scene]("operations")


@CHECKS.check("operation-1 operation-2", "/metadata lists the operations and the levels")
def metadata(s: Scene) -> None:
    call = Call("metadata", None, token="")
    call.send(s.session.http)
    require(call.status == 200, "/metadata is not given without a token.", f"Status {call.status}")
    claimed = [url.partition("|")[0] for url in texts(call.answer, "instantiates")]
    actor = f"{s.guide.canonical}/CapabilityStatement/review-host"
    require(actor in claimed, "The CapabilityStatement does not instantiate the Review host's.")
    require("core" in s.session.levels, "The CapabilityStatement does not declare Core.")
    require(s.session.levels <= s.guide.levels.keys(), "It declares a level that does not exist.")
    listed = {
        (text(resource, "type"), text(operation, "name"))
        for rest in objects(call.answer, "rest")
        for resource in objects(rest, "resource")
        for operation in objects(resource, "operation")
    }
    for each in s.guide.operations.values():
        missing = f"It does not list ${each.code} under {each.resource_type}."
        require(each.level != "core" or (each.resource_type, each.code) in listed, missing)


@CHECKS.check("operation-5 operation-3", "The guide's scopes are enough to plan and to approve")
def least_access(s: Scene) -> None:
    task = s.queue(s.chart.raise_dose(), s.chart.order_test())
    s.review(task, s.reviewer_with("user/*.rs"))
    reviewer = s.reviewer_with(*REVIEW_SCOPES, "user/MedicationRequest.u", "user/ServiceRequest.c")
    s.applied(s.approve(task, reviewer), task, "An approval with the guide's scopes", changes=2)


@CHECKS.check("operation-5", "Each operation needs an active token")
def token(s: Scene) -> None:
    task = s.submit()
    proposal, view = parameters(proposal=s.proposal()), s.review(task).value("view")
    for path, body in (
        ("Bundle/$plan", proposal),
        ("Bundle/$submit", proposal),
        (f"{task}/$plan", None),
        (f"{task}/$decide", parameters(verdict="approve", view=view)),
        (f"{task}/$withdraw", parameters()),
    ):
        without = s.send(Call(path, body, token=""), None)
        s.refused(without, "unauthenticated", "A call with no token")
        inactive = s.call(path, body, None)
        s.refused(inactive, ("unauthenticated", "token-expired"), "A call with an inactive token")


@CHECKS.check("operation-5", "A plan discloses nothing that its caller may not read")
def disclosure(s: Scene) -> None:
    task = s.submit()
    s.review(task)
    readable = ("Task", "Bundle", "DocumentReference", "Provenance", "Patient", "Practitioner")
    call = s.call(f"{task}/$plan", None, s.reviewer_with(*(f"user/{t}.rs" for t in readable)))
    leaked = "Take with food" in dumps(call.answer)
    require(not leaked, "The plan repeats a record that its caller may not read.")
    stopped = call.refusal == "forbidden" or call.out.value("approvable") is False
    require(stopped, "A plan whose target cannot be read was not refused as forbidden.", str(call))


@CHECKS.check("operation-1", "$plan and $submit also take the bare proposal")
def bare_body(s: Scene) -> None:
    case = "A proposal sent without Parameters"
    s.outcomes(s.answered(s.call("Bundle/$plan", s.proposal(), s.agent), case), ["update"], case)
    s.answered(s.call("Bundle/$submit", s.proposal(), s.agent), case)
    require(s.created("Task"), f"{case} was not given a Task.")


@CHECKS.check("operation-4 human-1", "A faulty request is refused, and approves nothing")
def bad_request(s: Scene) -> None:
    task = s.submit()
    view = s.review(task).value("view")
    for case, given in {
        "A decision with no verdict": {"view": view},
        "A decision with an unknown verdict": {"verdict": "yes", "view": view},
        "A decision with two verdicts": {"verdict": ["approve", "reject"], "view": view},
        "An approval with no view": {"verdict": "approve"},
        "A rejection with no reason": {"verdict": "reject"},
        "A rejection for the reason other, with no comment": {
            "verdict": "reject",
            "reason": "other",
        },
    }.items():
        s.refused(s.decide(task, None, **given), "bad-request", case)
    s.refused(s.call("Bundle/$submit", b"{", s.agent), "bad-request", "A body that is not JSON")
    s.refused(s.call("Bundle/$plan", parameters(), s.agent), "bad-request", "A plan of nothing")
    require(s.state(task) == "pending-review", "A faulty request moved the Task.")


@CHECKS.check("operation-4", "A Task that is missing, or is no review, is not found")
def not_found(s: Scene) -> None:
    chore = s.chart.add({"resourceType": "Task", "status": "requested", "intent": "order"})
    for task, case in ((f"Task/{uuid4()}", "a missing Task"), (chore, "a Task that is no review")):
        s.refused(s.call(f"{task}/$plan", None, s.reviewer), "not-found", f"A plan of {case}")
        s.refused(s.withdraw(task), "not-found", f"A withdrawal of {case}")


@CHECKS.check("operation-2", "A review that needs an option that the host lacks is refused")
def undeclared_options(s: Scene) -> None:
    def approval(task: str, **given: str) -> Call:
        plan = s.call(f"{task}/$plan", None, s.reviewer)
        if plan.status != 200:
            return plan
        return s.decide(task, None, verdict="approve", view=plan.out.value("view"), **given)

    task = s.submit()
    s.add_input(task, "chart", valueUrl=s.session.elsewhere.url)
    s.refused(approval(task), "unsupported", "A review whose chart is on an unknown server")
    if "several-reviewers" not in s.session.levels:
        task = s.submit()
        s.add_input(task, "required-reviewers", valuePositiveInt=2)
        s.refused(approval(task), "unsupported", "A review that takes two approvals")
    if "groups" not in s.session.levels:
        task = s.queue(s.chart.raise_dose(), s.chart.order_test())
        s.refused(approval(task, group="2"), "unsupported", "An approval of a second group")
