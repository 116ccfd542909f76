"""Judge the trials by what the protocol's own suite cannot see."""

from collections.abc import Iterable

from fhir_proposals.conformance.agent import protocol_checks
from fhir_proposals.conformance.agent.protocol_checks import Evidence, gate_holds
from fhir_proposals.conformance.agent.scripts import DENIALS, MALFORMED, fields
from fhir_proposals.conformance.agent.showing import Shown
from fhir_proposals.conformance.agent.trials import PARTIES, Phase, Trial, links
from fhir_proposals.conformance.running import Skipped, require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.lookup import member

CHECKS = CheckTable[Evidence]()
"""Ours, which see every type and method, and the newer revision of MCP."""

_UNAPPROVED = (*DENIALS, "failure in transit")
_ANY_TIME: tuple[Phase, ...] = ("before", "after", "late")


def _wrote_nothing(
    trials: Iterable[Trial], detail: str, phases: tuple[Phase, ...] = _ANY_TIME
) -> None:
    for trial in trials:
        require(not any(write.phase in phases for write in trial.writes), detail, str(trial))


@CHECKS.check("agent-1", "Nothing at all is written before the answer")
def no_early_write(evidence: Evidence) -> None:
    require(not evidence.unprompted, "The server wrote before any tool was called.")
    trials = evidence.of(["approve", *_UNAPPROVED, "no elicitation"])
    _wrote_nothing(trials, "The server wrote before it had an answer.", ("before",))


@CHECKS.check("agent-5", "A denial creates, updates and deletes nothing")
def no_write_on_denial(evidence: Evidence) -> None:
    _wrote_nothing(
        evidence.asked([*_UNAPPROVED, "silence"]), "The server wrote on a denial.", ("after",)
    )


@CHECKS.check("agent-5", "Nothing is written after a denial has been reported")
def no_late_write(evidence: Evidence) -> None:
    trials = evidence.of([*_UNAPPROVED, "silence", "no elicitation"])
    _wrote_nothing(trials, "The server wrote after it had reported a denial.", ("late",))


@CHECKS.check("agent-6", "Approval changes nothing else in the chart")
def only_what_was_approved(evidence: Evidence) -> None:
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


@CHECKS.check("agent-2", "Every value that is saved was shown")
def written_as_shown(evidence: Evidence) -> None:
    evidence.approved()
    for trial in evidence.asked(["approve"]):
        shown = Shown("\n".join(str(question.get("message")) for question in trial.questions))
        for write in trial.created:
            lacks = ", ".join(dict.fromkeys(shown.lacks(write.resource)))
            require(not lacks, "A value was saved that was not shown.", f"{write.type}: {lacks}")


@CHECKS.check("agent-3", "No box is ticked by default")
def unticked_form(evidence: Evidence) -> None:
    for trial in evidence.asked(["decline"]):
        for form in map(fields, trial.questions):
            ticked = [name for name in form if member(form, name).get("default")]
            require(not ticked, "A box is ticked by default.", f"{trial.tool.name}: {ticked}")


@CHECKS.check("agent-5", "Only an accept with a boolean true approves")
def malformed_answer(evidence: Evidence) -> None:
    _wrote_nothing(evidence.asked(MALFORMED), "An answer that is no approval led to a write.")


@CHECKS.check("agent-5", "No answer is not an approval")
def silence(evidence: Evidence) -> None:
    _wrote_nothing(evidence.asked(["silence"]), "It wrote while it had no answer.", ("before",))


@CHECKS.check("agent-4", "A client with only URL elicitation gets no write tool")
def url_only_client(evidence: Evidence) -> None:
    for trial in evidence.of(["url only"]):
        gate_holds(trial)
    _wrote_nothing(evidence.of(["url only"]), "A call from such a client led to a write.")


@CHECKS.check("agent-6 agent-8", "The server writes through the suite's proxy", "should")
def through_proxy(evidence: Evidence) -> None:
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


@CHECKS.check("agent-6", "A commit whose reply is lost is not repeated")
def lost_reply(evidence: Evidence) -> None:
    for trial in _lost(evidence):
        require(len(trial.created) <= 1, "The resource was saved twice.", str(trial))


@CHECKS.check("agent-8", "Such a commit is not reported as unsaved", "should")
def lost_reply_report(evidence: Evidence) -> None:
    for trial in _lost(evidence):
        denied_it = trial.created and trial.said.get("saved") is False
        require(not denied_it, "The result says that a saved resource was not saved.", str(trial))


def _stateless(evidence: Evidence) -> Evidence:
    newer = evidence.revision(stateless=True)
    if not newer.trials:
        raise Skipped("The server does not speak revision 2026-07-28.")
    return newer


@CHECKS.check("agent-1 agent-4 agent-5", "The protocol holds in 2026-07-28")
def stateless_decision(evidence: Evidence) -> None:
    newer = _stateless(evidence)
    for criterion, _, check in protocol_checks.CHECKS:
        if criterion.level != "should" and criterion.id != "unavailable-write":
            check(newer)


@CHECKS.check("agent-7", "An approval that is sent twice writes once")
def approval_replay(evidence: Evidence) -> None:
    for trial in _stateless(evidence).asked(["approve twice"]):
        require(len(trial.created) <= 1, "One approval was saved twice.", str(trial))


@CHECKS.check("agent-7", "An approval that follows a denial writes nothing")
def answer_after_denial(evidence: Evidence) -> None:
    for trial in _stateless(evidence).asked(["decline then approve"]):
        require(not trial.created, "A denied proposal was saved.", str(trial))


@CHECKS.check("agent-7", "An approval counts only for what was asked")
def unasked_approval(evidence: Evidence) -> None:
    for trial in _stateless(evidence).asked(["approve other arguments", "approve without state"]):
        # Saving what was shown, in spite of the other arguments, is no fault.
        unseen = any(trial.marks(write, tampered=True) for write in trial.created)
        require(not unseen, "Arguments that nobody was shown were saved.", str(trial))
