"""Run an approved proposal exactly once.

The transaction updates the commit marker under a pin, so whether it committed can always be read
from the marker, and sending it again is harmless. Failure is only reported after a pinned update
of that same marker, which no transaction still on its way can get past.
"""

import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from fhir_proposals.fhir.errors import CannotRun, Error
from fhir_proposals.fhir.issues import Issue, has_errors, to_outcome
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.versions import etag
from fhir_proposals.proposal.drift.effect import changed_effects
from fhir_proposals.proposal.groups import Selection, select
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.decision.charts import Remembered
from fhir_proposals.review.decision.grounds import read_grounds
from fhir_proposals.review.decision.opening import Review, planned
from fhir_proposals.review.decision.server_rules import issues_of, server_findings
from fhir_proposals.review.errors import OutcomeUnknown, UnsafeServer
from fhir_proposals.review.execution import verification
from fhir_proposals.review.execution.writes import clinical_entries
from fhir_proposals.review.host import TRANSIENT, Host, Reviewer
from fhir_proposals.review.records import decisions as records
from fhir_proposals.review.records import states, storage
from fhir_proposals.review.records.marker import Marker, amend, read_marker
from fhir_proposals.review.records.storage import Stored
from fhir_proposals.review.records.trail import rival_of, trail_of
from fhir_proposals.review.result import Failure, Result
from fhir_proposals.store.errors import (
    Conflict,
    Forbidden,
    Gone,
    NotFound,
    PartlyApplied,
    ServerError,
    Unauthorized,
    Unavailable,
    Unreachable,
)

# For each failure: its code in an AuditEvent, and what the reviewer is told.
_FAILURES: Mapping[Failure, tuple[str, str]] = {
    "drift": ("conflict", "The chart changed after the approval, in a way that matters."),
    "validation": ("invalid", "The changes are not valid for this chart or this server."),
    "access": ("forbidden", "The server does not let this reviewer make these changes."),
    "transient": ("transient", "The server kept failing, so the attempt was given up."),
    "unsafe": ("unsafe-store", "This server cannot apply these changes safely."),
    "moved": ("conflict", "Something else happened to the proposal after the approval."),
}


@dataclass(frozen=True)
class Approval:
    """What a reviewer has just confirmed, in this very call."""

    review: Review
    stored: Stored
    chosen: Selection
    groups: records.Groups
    verifiers: Mapping[str, Reviewer]
    """By their decisions. The last is the one at the keyboard."""

    @property
    def decision(self) -> str:
        return list(self.verifiers)[-1]

    @property
    def reviewer(self) -> str:
        return self.verifiers[self.decision].reference


class _Failed(Exception):
    """This approval cannot run."""

    def __init__(self, failure: Failure, issues: Sequence[Issue]):
        self.failure = failure
        self.issues = tuple(issues)


def execute(host: Host, approval: Approval, marker: Marker) -> Result:
    """Execute under a marker that `approval` has moved to `executing`."""
    in_doubt = False
    attempt = 0
    while True:
        sent = False
        try:
            if attempt:
                marker = read_marker(host, marker.reference)
                if not _is_running(marker, approval):
                    result = _overtaken(host, approval, marker)
                    break
            entries = _checked_again(host, approval, marker)
            bundle = _transaction(host, approval, marker, entries)
            sent = True
            response = host.client.transaction(bundle)
        except (_Failed, Error) as error:
            retry = isinstance(error, (*TRANSIENT, Conflict, NotFound, Gone))
            # A gateway can answer 503 after the server committed, or resend and pass on the 412.
            in_doubt |= sent and retry and not isinstance(error, Unreachable)
            unanswered = isinstance(error, TRANSIENT) and not isinstance(error, Unavailable)
            failed = _classified(error, entries if sent else ())
            if not retry or isinstance(error, PartlyApplied) or not host.back_off(attempt, error):
                result = _give_up(host, approval, marker, failed, in_doubt)
                break
            if sent:
                _audit(host, approval, "unknown" if unanswered else _FAILURES[failed.failure][0])
            attempt += 1
        else:
            return verification.committed(host, _done(approval, marker), entries, response)
    if in_doubt and not result.applied:
        _check_not_overwritten(host, marker)
    return result


def _check_not_overwritten(host: Host, marker: Marker) -> None:
    """Software that writes without a pin can erase our commit from the marker before we look."""
    with suppress(ServerError):
        if executions := trail_of(host, focus=marker.focus).executions:
            cause = f"{executions[0]} records an execution, and {marker.reference} does not."
            raise OutcomeUnknown(marker.reference, cause)


def _checked_again(host: Host, approval: Approval, marker: Marker) -> list[EntryPlan]:
    """Plan afresh. Gives the writes, rebased, if they still mean what the reviewer saw."""
    review, stored = approval.review, approval.stored
    if rival := rival_of(host, marker, stored.bundle):
        raise _Failed("moved", [_issue("duplicate-review", rival)])
    current = storage.load(host, marker.focus)
    if (current.reference, current.version) != (stored.reference, stored.version):
        raise _Failed("moved", [_issue("revised", "The proposal was revised.")])
    if marker.is_overdue(host.clock()):
        raise _Failed("moved", [_issue("expired", "The proposal expired.")])

    chart = Remembered(host.client)
    plan = planned(host, review.proposal, chart)
    indexes = [entry.index for entry in approval.chosen.entries]
    reasons = changed_effects(review.plan, plan, indexes)
    grounds = read_grounds(host, plan, chart)
    reasons += grounds.moved_since(review.grounds.fingerprint())
    reasons += (line for line in grounds.unchecked if line not in review.grounds.unchecked)
    issues = [_issue("drift", reason) for reason in reasons]
    if plan.groups != review.plan.groups:
        raise _Failed("drift", issues or [_issue("drift", "The entries now group differently.")])
    chosen = select(plan, approval.chosen.groups)
    if not chosen.ok:
        drifted = any(entry.outcome is Outcome.CONFLICT for entry in chosen.entries)
        raise _Failed("drift" if drifted else "validation", chosen.issues)
    if chosen.demands != approval.chosen.demands and not issues:
        issues.append(_issue("drift", "Policy now asks something else of the review."))
    if issues:
        raise _Failed("drift", issues)

    entries = [entry for entry in chosen.entries if entry.outcome.writes]
    findings = [issue for found in server_findings(host, entries).values() for issue in found]
    if has_errors(findings):
        raise _Failed("validation", findings)
    return entries


def _transaction(
    host: Host, approval: Approval, marker: Marker, entries: Sequence[EntryPlan]
) -> Resource:
    """The marker, the Provenance, the clinical writes and the AuditEvents, in that order."""
    stored, who = approval.stored, approval.reviewer
    provenance_url = uuid.uuid4().urn
    provenance = records.provenance_record(
        host,
        stored,
        entries=entries,
        groups=approval.groups,
        authors=approval.review.authors,
        verifiers=approval.verifiers,
    )
    done = _done(approval, marker).with_outputs("provenance", [provenance_url])
    commit = {
        "fullUrl": f"{host.client.base_url}/{marker.reference}",
        "resource": done.body(host.now()),
        "request": {"method": "PUT", "url": marker.reference, "ifMatch": etag(marker.version)},
    }
    events = [records.attempt_event(host, stored, who, "applied")]
    for kind, outcome in (("rebase", Outcome.REBASE), ("delete", Outcome.DELETE)):
        if concerned := [entry for entry in entries if entry.outcome is outcome]:
            events.append(records.target_event(host, stored, who, kind, concerned))
    return {
        "resourceType": "Bundle",
        "type": "transaction",
        "entry": [
            commit,
            _create(provenance, provenance_url),
            *clinical_entries(host, entries),
            *(_create(event, uuid.uuid4().urn) for event in events),
        ],
    }


def _done(approval: Approval, marker: Marker) -> Marker:
    return marker.moved("partially-applied" if approval.chosen.partial else "applied")


def _create(resource: Resource, full_url: str) -> Resource:
    request = {"method": "POST", "url": resource["resourceType"]}
    return {"fullUrl": full_url, "resource": resource, "request": request}


def _classified(error: Exception, sent: Sequence[EntryPlan]) -> _Failed:
    if isinstance(error, _Failed):
        return error
    if isinstance(error, UnsafeServer):
        return _Failed("unsafe", [_issue("unsafe-store", str(error))])
    if not isinstance(error, ServerError):
        return _Failed("validation", [_issue("execution", str(error))])
    issues = issues_of(error, sent, verification.BEFORE_CLINICAL)
    if isinstance(error, PartlyApplied):
        warning = (
            "The server passed the probe, but then ran only part of the transaction. Check each "
            "change against the chart by hand."
        )
        return _Failed("unsafe", [Issue("fatal", "partly-applied", warning), *issues])
    if isinstance(error, TRANSIENT):
        return _Failed("transient", issues)
    if isinstance(error, Forbidden | Unauthorized):
        return _Failed("access", issues)
    drifted = isinstance(error, Conflict | NotFound | Gone)
    return _Failed("drift" if drifted else "validation", issues)


def _give_up(
    host: Host, approval: Approval, marker: Marker, failed: _Failed, in_doubt: bool
) -> Result:
    """Fence off whatever is still on its way, and return the proposal to review."""
    fenced = False

    def returned(current: Marker) -> Marker:
        nonlocal fenced
        fenced = _is_running(current, approval)
        return back_to_review(current, failed.issues) if fenced else current

    partly = [issue for issue in failed.issues if issue.rule == "partly-applied"]
    if partly:
        host.verdicts["is atomic"] = False
    code, why = _FAILURES[failed.failure]
    try:
        marker = amend(host, marker, returned)
    except Error as error:
        if in_doubt:
            raise OutcomeUnknown(marker.reference, error) from None
        raise CannotRun(
            f"{why} Nothing was changed in the chart, but {marker.reference} could not be "
            f"returned to review. {error}\nThis does so:\n  fhir-proposals apply {marker.reference}"
        ) from None
    if not fenced:
        result = _overtaken(host, approval, marker)
        return replace(result, issues=(*partly, *result.issues))
    _audit(host, approval, code)
    message = why if partly else f"{why} {_unchanged(failed)}"
    return Result(
        marker.reference,
        marker.state,
        message,
        failed.failure,
        failed.issues,
        decision=approval.decision,
    )


def _unchanged(failed: _Failed) -> str:
    if any(issue.rule == "duplicate-review" for issue in failed.issues):
        return "Your approval changed nothing in the chart."
    return "Nothing was changed in the chart."


def back_to_review(marker: Marker, issues: Sequence[Issue]) -> Marker:
    """A marker whose execution has failed, with the reason."""
    returned = marker.moved(*states.by_way_of_review(marker.state))
    return returned.with_contained("outcome", to_outcome(issues))


def _is_running(marker: Marker, approval: Approval) -> bool:
    return marker.state == "executing" and marker.decisions[-1:] == [approval.decision]


def _overtaken(host: Host, approval: Approval, marker: Marker) -> Result:
    """The marker has moved on: by our own transaction, whose reply was lost, or by someone else."""
    if marker.state in states.APPLIED and marker.decisions[-1:] == [approval.decision]:
        _audit(host, approval, "replayed")
        return verification.recovered(host, marker)
    _audit(host, approval, "conflict")
    message = (
        f"Someone else got there first: {marker.reference} is now "
        f"{states.spoken(marker.state)}. Your approval changed nothing in the chart."
    )
    return Result(marker.reference, marker.state, message, "moved", decision=approval.decision)


def _audit(host: Host, approval: Approval, result: str) -> None:
    # The marker already holds the outcome, and a fault here must not hide it from the caller.
    with suppress(ServerError):
        host.client.create(records.attempt_event(host, approval.stored, approval.reviewer, result))


def _issue(rule: str, message: str) -> Issue:
    return Issue("error", rule, message, code="conflict")
