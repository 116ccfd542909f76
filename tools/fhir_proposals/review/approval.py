"""Approve a proposal and execute it, in the guide's seven steps. Nothing else writes to a chart.

The transaction updates the commit marker under a pin, so whether it committed can always be read
from the marker, and sending it again is harmless.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from fhir_proposals.fhir.errors import Error
from fhir_proposals.review.decision.authority import identified
from fhir_proposals.review.decision.counting import progress_message
from fhir_proposals.review.decision.preconditions import (
    approvable,
    as_it_is_now,
    check_confirmed,
    check_open,
    check_version,
    check_view,
    current_marker,
    synchronous_reviews,
)
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import NotAllowed
from fhir_proposals.review.execution.attempt import Approval, CannotExecute
from fhir_proposals.review.execution.claim import claim, is_running, task_of
from fhir_proposals.review.execution.failures import (
    FAILURES,
    audit_attempt,
    check_not_overwritten,
    classify_failure,
    give_up,
    overtaken,
)
from fhir_proposals.review.execution.replanning import plan_again
from fhir_proposals.review.execution.transaction import build_transaction, committed_marker
from fhir_proposals.review.execution.verification import verify
from fhir_proposals.review.execution.writes import check_server
from fhir_proposals.review.host import TRANSIENT, Host, Reviewer
from fhir_proposals.review.records.decisions import decision_record, store_decision
from fhir_proposals.review.records.marker import Marker, read_marker
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import store_proposal
from fhir_proposals.review.records.trail import replaced_reviews, supersede
from fhir_proposals.review.result import Result
from fhir_proposals.store.errors import (
    Conflict,
    Forbidden,
    Gone,
    NotFound,
    PartlyApplied,
    Unavailable,
    Unreachable,
)


def approve(
    host: Host,
    review: Review,
    reviewer: Reviewer,
    *,
    view: str,
    groups: Iterable[str] = (),
    shown_at: datetime | None = None,
    confirmed: Collection[int] | None = None,
) -> Result:
    """Record an approval of the view with this hash and, if it is the last needed, execute.

    The host's token must be the reviewer's own. A review from `prepare` is stored first. An `Error`
    other than `OutcomeUnknown` means that this call changed nothing in the chart.

    `confirmed` holds the indexes of the entries that the reviewer confirmed one by one. If it is
    given, it must have all of `to_confirm`. If not, asking that is the caller's job.
    """
    # 1. Check.
    reviewer = identified(host, reviewer)
    marker = current_marker(host, review)
    if marker is not None:
        check_open(host, marker)
        check_version(review, marker)
        to_close = []
    else:
        to_close = synchronous_reviews(host, review) + replaced_reviews(host, review.plan)
    check_view(review, view)
    review = as_it_is_now(host, review, marker)
    check_view(review, view)
    chosen = approvable(host, review, reviewer, groups)
    if confirmed is not None:
        check_confirmed(chosen, confirmed)
    # 2. Probe.
    check_server(host, chosen)
    try:
        # 3. Record.
        for earlier in to_close:
            supersede(host, earlier)
        stored = review.stored or store_proposal(host, review.proposal, review.plan.patient)
        review = replace(review, stored=stored)
        by_group = {g.id: g.entries for g in review.plan.groups if g.id in chosen.groups}
        record = decision_record(
            host,
            stored,
            reviewer,
            task=task_of(marker),
            view=review.view,
            risk=chosen.demands.risk,
            shown_at=shown_at,
            groups=by_group,
        )
        decision = store_decision(host, record, stored, reviewer)
        # 4. Claim.
        marker, others = claim(host, review, marker, reviewer, chosen, decision)
    except Forbidden as error:
        raise NotAllowed(
            f"The server does not let this token record an approval by {reviewer.reference}. "
            f"Nothing was changed in the chart.\n{error}"
        ) from None
    if marker.state is ProposalState.EXECUTING:
        verifiers = {**others, decision: reviewer}
        return _execute(host, Approval(review, stored, chosen, by_group, verifiers), marker)
    if marker.input("canary"):
        message = (
            "This was a canary: a proposal with a planted fault, to test the review. Nothing was "
            f"changed in the chart. The fault: {marker.input('canary')}"
        )
        return Result(marker.reference, marker.state, message, "canary", decision=decision)
    message = progress_message(review, chosen, reviewer, others)
    return Result(marker.reference, marker.state, message, decision=decision)


def _execute(host: Host, approval: Approval, marker: Marker) -> Result:
    """Execute under a marker that `approval` has moved to `executing`."""
    in_doubt = False
    last_sent = None
    attempt = 0
    while True:
        sent = None
        try:
            if attempt:
                marker = read_marker(host, marker.reference)
                if not is_running(marker, approval):
                    result = overtaken(host, approval, marker, last_sent)
                    break
            # 5. Plan again.
            replanned = plan_again(host, approval, marker)
            # 6. Send one transaction.
            bundle = build_transaction(host, approval, marker, replanned.entries)
            sent = last_sent = replanned
            response = host.client.transaction(bundle)
        except (CannotExecute, Error) as error:
            retry = isinstance(error, (*TRANSIENT, Conflict, NotFound, Gone))
            # A gateway can answer 503 after the server committed, or resend and pass on the 412.
            in_doubt |= bool(sent) and retry and not isinstance(error, Unreachable)
            unanswered = isinstance(error, TRANSIENT) and not isinstance(error, Unavailable)
            failed = classify_failure(error, sent.entries if sent else ())
            if not retry or isinstance(error, PartlyApplied) or not host.back_off(attempt, error):
                result = give_up(host, approval, marker, failed, last_sent if in_doubt else None)
                break
            if sent:
                audit_attempt(
                    host, approval, "unknown" if unanswered else FAILURES[failed.failure][0]
                )
            attempt += 1
        else:
            # 7. Verify.
            return verify(host, committed_marker(approval, marker), replanned, response)
    if in_doubt and not result.applied:
        check_not_overwritten(host, marker)
    return result
