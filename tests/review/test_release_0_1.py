"""What release 0.1 stored opens whole, and nothing that it applied runs again.

`release_0_1/` holds every version of every record that 0.1.0 itself wrote to its sandbox in these
cases, with the proposals that it was given and the transactions that were cut off on their way.
"""

from datetime import datetime, timedelta
from pathlib import Path

import httpx
import pytest

from fhir_proposals import validate
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.review import (
    Host,
    OtherRules,
    Reviewer,
    WrongState,
    approve,
    open_review,
    prepare,
    queue,
    reconcile,
    rejections,
    stats,
    submit,
    sweep,
)
from fhir_proposals.store.errors import Conflict
from tests.review.wire import client_through

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).with_name("release_0_1")
INDEX = loads((FOLDER / "cases.json").read_bytes())
CASES = INDEX["cases"]
RECORDS = (FOLDER / "records.ndjson").read_bytes().splitlines()
DOCTOR, NURSE = Reviewer(INDEX["doctor"]), Reviewer(INDEX["nurse"])
STATES = {
    "waiting": "pending-review",
    "enveloped": "pending-review",
    "revised": "content-revised",
    "executing": "executing",
    "applied": "applied",
    "partially applied": "partially-applied",
    "applied, not read back": "applied",
    "synchronous, applied": "applied",
    "synchronous, not read back": "applied",
    "synchronous, executing": "executing",
    "synchronous, returned": "pending-review",
}


def host_on(respond, later=timedelta(hours=1), **options):
    now = datetime.fromisoformat(INDEX["written"]) + later
    return Host(client_through(respond), clock=lambda: now, sleep=lambda _: None, **options)


@pytest.fixture
def host(tap, sandbox_verdicts):
    tap.sandbox.store.load(map(loads, RECORDS))
    host = host_on(tap.respond)
    host.client.delete(INDEX["deleted"])
    host.probed.update(sandbox_verdicts)
    return host


def readings(host):
    return len(host.client.search("Observation"))


def approved(host, review, reviewer=DOCTOR):
    return approve(host, review, reviewer, view=review.view)


def opened(host, case):
    return open_review(host, CASES[case]["reference"])


def test_every_review_opens_with_its_state_decisions_and_digest(host):
    reviews = {case: opened(host, case) for case in STATES}
    assert {case: review.state for case, review in reviews.items()} == STATES
    for case, review in reviews.items():
        assert "edited after it was submitted" not in review.text()
        assert bool(review.decisions) == (case not in ("waiting", "enveloped"))
    assert reviews["partially applied"].history.applied == {0}
    assert "Wrong arm" in reviews["revised"].html()
    assert reviews["revised"].history.revision.since == "1"


def test_the_queue_the_statistics_and_the_rejections_hold_all_of_it(host):
    assert len(queue(host)) == 5
    overall = stats(host).overall
    assert (overall.approved, overall.rejected, overall.synchronous) == (9, 2, 5)
    assert [bool(row["proposal"]) for row in rejections(host)] == [True, True]
    assert "Not her cuff" in prepare(host, CASES["synchronous, rejected"]["proposal"]).html()


@pytest.mark.parametrize("case", [case for case, state in STATES.items() if "applied" in state])
def test_what_was_applied_says_what_it_wrote_and_cannot_run_again(host, case):
    before, review = readings(host), opened(host, case)
    proposal = CASES[case].get("proposal", review.proposal)
    result = reconcile(host, review.reference)
    assert (result.applied, result.issues, result.next_step) == (True, (), None)
    assert [write.entry for write in result.written] == sorted(review.history.applied)
    for again in (
        lambda: approved(host, review),
        lambda: submit(host, proposal),
        lambda: approved(host, prepare(host, proposal)),
    ):
        with pytest.raises(WrongState, match="applied"):
            again()
    assert readings(host) == before


@pytest.mark.parametrize("case", [case for case, state in STATES.items() if "applied" not in state])
def test_what_was_not_applied_can_be_approved_and_then_runs_once(host, case):
    before, result = readings(host), approved(host, opened(host, case))
    assert (result.applied, result.issues) == (True, ())
    assert validate(host.client.read(result.reference), ["ChangeProposalHostedTask"]).valid
    if "transaction" in CASES[case]:
        with pytest.raises(Conflict):
            host.client.transaction(CASES[case]["transaction"])
    with pytest.raises(WrongState):
        approved(host, opened(host, case), NURSE)
    assert readings(host) == before + 1


def test_a_synchronous_transaction_on_its_way_is_stopped_by_apply_or_else_respected(host, tap):
    case = CASES["synchronous, executing"]
    at_once = host_on(tap.respond, timedelta(seconds=1))
    with pytest.raises(WrongState, match="may be running"):
        submit(at_once, case["proposal"])
    assert not reconcile(at_once, case["reference"]).applied
    with pytest.raises(Conflict):
        host.client.transaction(case["transaction"])


def test_a_colleague_gets_past_a_stuck_decision_that_the_server_will_not_let_change(host, tap):
    def protecting(request):
        refused = request.method == "PUT" and "/Provenance/" in request.url.path
        return httpx.Response(403) if refused else tap.respond(request)

    host = host.under(client_through(protecting))
    assert approved(host, opened(host, "synchronous, executing"), NURSE).applied
    with pytest.raises(WrongState, match="already been applied"):
        approved(host, opened(host, "synchronous, executing"))


def test_a_first_approval_stays_visible_and_is_asked_for_again(host, tap):
    case = CASES["first approval"]
    with pytest.raises(OtherRules, match=r"hospital\.yaml"):
        opened(host, "first approval")
    host = host_on(tap.respond, policy=parse_policy(case["policy"], "hospital.yaml"))
    review = opened(host, "first approval")
    assert [(each.decision.reviewer, each.code) for each in review.decisions] == [
        (NURSE.reference, "plan")
    ]
    first = approved(host, review, Reviewer(DOCTOR.reference, ("prescriber",)))
    assert (first.applied, "given under release 0.1" in first.message) == (False, True)
    again = Reviewer(NURSE.reference, ("prescriber",))
    assert approved(host, opened(host, "first approval"), again).applied


def test_a_waiting_task_still_knows_what_its_author_relied_on(host):
    review = opened(host, "waiting")
    (evidence,) = review.plan.metadata.evidence
    host.client.update({**host.client.read(evidence), "status": "amended"})
    for _ in range(2):  # The sweep rewrites the record of the grounds.
        assert "The evidence changed" in dumps(opened(host, "waiting").json())
        sweep(host)
