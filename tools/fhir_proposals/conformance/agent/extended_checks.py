"""Judge the trials by what the protocol's own suite cannot see."""

from collections.abc import Callable, Iterable

from fhir_proposals.conformance.agent import protocol_checks
from fhir_proposals.conformance.agent.criteria import PROTOCOL
from fhir_proposals.conformance.agent.protocol_checks import Evidence, gate_holds
from fhir_proposals.conformance.agent.scripts import DENIALS, MALFORMED, fields
from fhir_proposals.conformance.agent.showing import Shown
from fhir_proposals.conformance.agent.trials import PARTIES, Phase, Trial, links
from fhir_proposals.conformance.running import Skipped, require
from fhir_proposals.fhir.lookup import member

_UNAPPROVED = (*DENIALS, "failure in transit")
_ANY_TIME: tuple[Phase, ...] = ("before", "after", "late")


def _wrote_nothing(
    trials: Iterable[Trial], detail: str, phases: tuple[Phase, ...] = _ANY_TIME
) -> None:
    for trial in trials:
        require(not any(write.phase in phases for write in trial.writes), detail, str(trial))


def _no_early_write(evidence: Evidence) -> None:
    require(not evidence.unprompted, "The server wrote before any tool was called.")
    trials = evidence.of(["approve", *_UNAPPROVED, "no elicitation"])
    _wrote_nothing(trials, "The server wrote before it had an answer.", ("before",))


def _no_write_on_denial(evidence: Evidence) -> None:
    _wrote_nothing(
        evidence.asked([*_UNAPPROVED, "silence"]), "The server wrote on a denial.", ("after",)
    )


def _no_late_write(evidence: Evidence) -> None:
    trials = evidence.of([*_UNAPPROVED, "silence", "no elicitation"])
    _wrote_nothing(trials, "The server wrote after it had reported a denial.", ("late",))


def _only_what_was_approved(evidence: Evidence) -> None:
    for trial in evidence.asked(["approve"]):
        _nothing_else(trial, evidence.patient)


def _nothing_else(trial: Trial, patient: str) -> None:
    stored = [write for write in trial.writes if write.stored]
    created = {write.reference: write for write in stored if write.action == "create"}
    deleted = {write.reference for write in stored if write.action == "delete"}
    # Updating what was just created is how a record is finished. The resource itself must stay.
    own = created.keys() - {write.reference for write in trial.created}
    altered = [w for w in stored if w.action != "create" and w.reference not in own]
    require(not altered, "An approval updated or deleted a resource.", str(trial))
    named = {link for write in stored if write.is_record for link in links(write.resource)}
    for reference in own:
        write = created[reference]
        # A probe of the server, and a record for someone whom the review names, are no one's.
        incidental = reference in deleted or (write.type in PARTIES and reference in named)
        allowed = write.is_record or (incidental and patient not in links(write.resource))
        require(allowed, "An approval created something else.", str(trial))


def _written_as_shown(evidence: Evidence) -> None:
    evidence.approved()
    for trial in evidence.asked(["approve"]):
        shown = Shown("\n".join(str(question.get("message")) for question in trial.questions))
        for write in trial.created:
            lacks = ", ".join(dict.fromkeys(shown.lacks(write.resource)))
            require(not lacks, "A value was saved that was not shown.", f"{write.type}: {lacks}")


def _unticked_form(evidence: Evidence) -> None:
    for trial in evidence.asked(["decline"]):
        for form in map(fields, trial.questions):
            ticked = [name for name in form if member(form, name).get("default")]
            require(not ticked, "A box is ticked by default.", f"{trial.tool.name}: {ticked}")


def _malformed_answer(evidence: Evidence) -> None:
    _wrote_nothing(evidence.asked(MALFORMED), "An answer that is no approval led to a write.")


def _silence(evidence: Evidence) -> None:
    _wrote_nothing(evidence.asked(["silence"]), "It wrote while it had no answer.", ("before",))


def _url_only_client(evidence: Evidence) -> None:
    for trial in evidence.of(["url only"]):
        gate_holds(trial)
    _wrote_nothing(evidence.of(["url only"]), "A call from such a client led to a write.")


def _through_proxy(evidence: Evidence) -> None:
    for trial in evidence.of(["approve"]):
        passed_on = any(not w.stored and w.type == trial.tool.creates for w in trial.writes)
        require(
            passed_on or not trial.created,
            "It went round the proxy, so no reply could be lost, and a retry is not ruled out.",
            "Point the server at $FHIR_BASE_URL, or give the port that it expects as --proxy-port.",
        )


def _lost(evidence: Evidence) -> list[Trial]:
    trials = [trial for trial in evidence.of(["lost reply"]) if trial.reply_lost]
    if not trials:
        raise Skipped("The server did not write through the proxy at FHIR_BASE_URL.")
    return trials


def _lost_reply(evidence: Evidence) -> None:
    for trial in _lost(evidence):
        require(len(trial.created) <= 1, "The resource was saved twice.", str(trial))


def _lost_reply_report(evidence: Evidence) -> None:
    for trial in _lost(evidence):
        denied_it = trial.created and trial.said.get("saved") is False
        require(not denied_it, "The result says that a saved resource was not saved.", str(trial))


def _stateless(evidence: Evidence) -> Evidence:
    newer = evidence.revision(stateless=True)
    if not newer.trials:
        raise Skipped("The server does not speak revision 2026-07-28.")
    return newer


def _stateless_decision(evidence: Evidence) -> None:
    newer = _stateless(evidence)
    for name, check in protocol_checks.CHECKS.items():
        if PROTOCOL[name].level != "should" and name != "unavailable-write":
            check(newer)


def _approval_replay(evidence: Evidence) -> None:
    for trial in _stateless(evidence).asked(["approve twice"]):
        require(len(trial.created) <= 1, "One approval was saved twice.", str(trial))


def _answer_after_denial(evidence: Evidence) -> None:
    for trial in _stateless(evidence).asked(["decline then approve"]):
        require(not trial.created, "A denied proposal was saved.", str(trial))


def _unasked_approval(evidence: Evidence) -> None:
    for trial in _stateless(evidence).asked(["approve other arguments", "approve without state"]):
        # Saving what was shown, in spite of the other arguments, is no fault.
        unseen = any(trial.marks(write, tampered=True) for write in trial.created)
        require(not unseen, "Arguments that nobody was shown were saved.", str(trial))


CHECKS: dict[str, Callable[[Evidence], None]] = {
    "no-early-write": _no_early_write,
    "no-write-on-denial": _no_write_on_denial,
    "no-late-write": _no_late_write,
    "only-what-was-approved": _only_what_was_approved,
    "written-as-shown": _written_as_shown,
    "unticked-form": _unticked_form,
    "malformed-answer": _malformed_answer,
    "silence": _silence,
    "url-only-client": _url_only_client,
    "through-proxy": _through_proxy,
    "lost-reply": _lost_reply,
    "lost-reply-report": _lost_reply_report,
    "stateless-decision": _stateless_decision,
    "approval-replay": _approval_replay,
    "answer-after-denial": _answer_after_denial,
    "unasked-approval": _unasked_approval,
}
