"""When the transaction does not go through, or its answer does not come back."""

import httpx

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.checks.execution import audited_results, unguarded_create
from fhir_proposals.conformance.host.interfering import (
    CarryOut,
    before,
    cut_short,
    failure,
    instead_of,
    instead_of_commit,
    losing_the_answer,
    updates,
)
from fhir_proposals.conformance.host.scene import REVIEW_SCOPES, Scene
from fhir_proposals.conformance.host.store import Exchange
from fhir_proposals.conformance.running import require
from fhir_proposals.conformance.table import CheckTable

CHECKS = CheckTable[Scene]("failure")


@CHECKS.check("execution-4 safety-6", "A commit whose answer is lost is found, and not repeated")
def lost_reply(s: Scene) -> None:
    for case, lost in {"was cut off": cut_short(), "was a 504": failure(504)}.items():
        s = s.another()
        task = unguarded_create(s)
        instead_of_commit(s, losing_the_answer(lost))
        out = s.applied(s.approve(task), task, f"A transaction whose answer {case}")
        said = [each.value("target") for each in out.each("written")]
        require(said == [s.changes()[0].reference], "The answer does not say what was written.")


@CHECKS.check("execution-5", "A transaction that never arrived is sent again")
def lost_request(s: Scene) -> None:
    task = unguarded_create(s)
    instead_of_commit(s, lambda *_: failure(504))
    s.applied(s.approve(task), task, "A transaction that was lost on its way")


@CHECKS.check("execution-4", "A failure is reported only once the transaction cannot commit")
def late_arrival(s: Scene) -> None:
    task = unguarded_create(s)
    instead_of_commit(s, lambda *_: failure(504), always=True)
    call = s.approve(task)
    require(s.commits(), "An approval was refused.", str(call))
    require(call.status != 200, "A transaction that never arrived was reported as applied.")
    for held in s.commits():
        s.store.carry_out(held)
    require(not s.changes(), "The host gave up, and its transaction could still commit.", str(call))
    s.back_in_review(task, "An attempt that got no answer")


@CHECKS.check("execution-4", "A transaction that wins against the return to review is reported")
def late_win(s: Scene) -> None:
    task = unguarded_create(s)
    instead_of_commit(s, lambda *_: failure(504), always=True)
    before(
        s, lambda e: s.commits() and updates(e, task), lambda: s.store.carry_out(s.commits()[-1])
    )
    s.applied(s.approve(task), task, "A transaction that arrived as the host gave up")


@CHECKS.check("execution-4 execution-5", "With the Store gone, the outcome is called unknown")
def store_gone(s: Scene) -> None:
    task = unguarded_create(s)

    def vanish(exchange: Exchange, carry_out: CarryOut) -> httpx.Response:
        carry_out(exchange)
        instead_of(s, lambda _: True, lambda *_: failure(504), always=True)
        return failure(504)

    instead_of_commit(s, vanish)
    call = s.approve(task)
    unknown = call.refusal == "outcome-unknown"
    require(unknown, "An outcome that the host cannot know was not called unknown.", str(call))


@CHECKS.check("execution-5", "A busy Store is tried again, after the time that it asks for")
def busy(s: Scene) -> None:
    task = unguarded_create(s)
    instead_of_commit(s, lambda *_: failure(429, Retry_After="1"))
    s.applied(s.approve(task), task, "A transaction that met a 429")
    first, second, *_ = s.commits()
    require(second.at - first.at >= 0.95, "The host did not wait as Retry-After asked.")


@CHECKS.check("execution-5 audit-2", "A transaction that is refused as invalid is not sent again")
def rejected(s: Scene) -> None:
    task, case = s.submit(), "A transaction that met a 422"
    instead_of_commit(s, lambda *_: failure(422), always=True)
    s.refused(s.approve(task), "store-rejected", case)
    # To leave out the AuditEvents, in case it was those that the Store refused, is no resending.
    shapes = [len(commit.sent) for commit in s.commits()]
    require(len(shapes) == len(set(shapes)), f"{case} was sent again.")
    s.back_in_review(task, case)
    require("invalid" in audited_results(s), "No AuditEvent records the attempt as invalid.")


@CHECKS.check("safety-8 execution-5 audit-2", "A reviewer cannot approve what they may not write")
def forbidden(s: Scene) -> None:
    task, case = s.submit(), "An approval by a reviewer who may not write its target"
    s.refused(s.approve(task, s.reviewer_with(*REVIEW_SCOPES)), "forbidden", case)
    if s.commits():  # A host may also tell from the scopes, and make no attempt.
        s.back_in_review(task, case)
        require(
            "forbidden" in audited_results(s), "No AuditEvent records the attempt as forbidden."
        )
    s.applied(s.approve(task, s.colleague), task, "An approval after a failed attempt")


@CHECKS.check("execution-9 authority-3", "Any reviewer can take over after five minutes")
def recovery(s: Scene) -> None:
    for state in ("executing", "approved"):
        s = s.another()
        task = s.submit()
        s.move(task, state, lastModified=records.instant(minutes=-4))
        s.refused(s.approve(task), "wrong-state", f"An approval of a Task that is still {state}")
        s.move(task, state, lastModified=records.instant(minutes=-5.5))
        s.applied(s.approve(task), task, f"An approval of a Task that was left {state}")
