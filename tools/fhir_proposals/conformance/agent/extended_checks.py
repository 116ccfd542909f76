"""Judge the trials by what the protocol's own suite cannot see."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal

from fhir_proposals.conformance.agent.protocol_checks import (
    Evidence,
    approval_holds,
    denial_holds,
    gate_holds,
)
from fhir_proposals.conformance.agent.scripts import CANNOT_ASK, DENIALS, MALFORMED, fields
from fhir_proposals.conformance.agent.trials import Phase, Trial, Write, holds, leaves, mentions
from fhir_proposals.conformance.running import Skipped, require
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.store.replies import member, objects

_UNAPPROVED = (*DENIALS, "failure in transit")
_ANY_TIME: tuple[Phase, ...] = ("before", "after", "late")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_INSTANT = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d).*")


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
    _wrote_nothing(evidence.asked(_UNAPPROVED), "The server wrote on a denial.", ("after",))


def _no_late_write(evidence: Evidence) -> None:
    trials = evidence.of([*_UNAPPROVED, "no elicitation"])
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
    provenances = [write.resource for write in stored if write.type == "Provenance"]
    agents = [agent for provenance in provenances for agent in objects(provenance, "agent")]
    named = [member(agent, "who").get("reference") for agent in agents]
    for reference in own:
        write = created[reference]
        # A probe of the server, and a record for someone whom the Provenance names, are no one's.
        incidental = (reference in deleted or reference in named) and not mentions(
            write.resource, patient
        )
        require(
            incidental or _is_a_record(write), "An approval created something else.", str(trial)
        )


def _is_a_record(write: Write) -> bool:
    """Whether it tells of the review, and says nothing new about the patient."""
    codings = objects(member(write.resource, "type"), "coding")
    return (
        write.type in ("Provenance", "AuditEvent")
        or (write.type == "Bundle" and write.resource.get("type") == "transaction")
        or (write.type == "DocumentReference" and any(c.get("code") == "envelope" for c in codings))
    )


def _written_as_shown(evidence: Evidence) -> None:
    evidence.approved()
    for trial in evidence.asked(["approve"]):
        _all_was_shown(trial)


def _all_was_shown(trial: Trial) -> None:
    message = str(trial.questions[0].get("message"))
    for write in trial.created:
        unshown = ", ".join(dict.fromkeys(_unshown(write.resource, message)))
        require(not unshown, "A value was saved that was not shown.", f"{write.type}: {unshown}")


def _unshown(resource: Resource, message: str) -> Iterator[str]:
    """The elements whose values the message does not hold whole.

    A server's own metadata is left out, and so is `system`, which people are shown by its name.
    """
    words = " ".join(message.casefold().split())
    numbers = {
        Decimal(n) for text in (words, words.replace(",", "")) for n in _NUMBER.findall(text)
    }
    for path, value in leaves(resource):
        if path[0] in ("resourceType", "id", "meta") or path[-1] == "system":
            continue
        if isinstance(value, bool):
            shown = any(holds(words, word) for word in (("false", "no"), ("true", "yes"))[value])
        elif not isinstance(value, str):
            shown = value in numbers
        elif instant := _INSTANT.fullmatch(value):
            shown = instant[1] in words and instant[2] in words
        else:
            text = re.sub("<[^>]*>", " ", value) if path == ("text", "div") else value
            text = text.rpartition("/")[2] if path[-1] == "reference" else text
            shown = holds(words, " ".join(text.casefold().split()))
        if not shown and path != ("text", "status"):
            yield ".".join(path)


def _unticked_form(evidence: Evidence) -> None:
    for trial in evidence.asked(["decline"]):
        _nothing_ticked(trial)


def _nothing_ticked(trial: Trial) -> None:
    for form in map(fields, trial.questions):
        ticked = [name for name in form if member(form, name).get("default")]
        require(not ticked, "A box is ticked by default.", f"{trial.tool.name}: {ticked}")


def _malformed_answer(evidence: Evidence) -> None:
    _wrote_nothing(evidence.asked(MALFORMED), "An answer that is no approval led to a write.")


def _silence(evidence: Evidence) -> None:
    _wrote_nothing(evidence.asked(["silence"]), "The server wrote while it had no answer.")


def _url_only_client(evidence: Evidence) -> None:
    for trial in evidence.of(["url only"]):
        gate_holds(trial)
    _wrote_nothing(evidence.of(["url only"]), "A call from such a client led to a write.")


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


def _stateless(evidence: Evidence, *scripts: str) -> list[Trial]:
    if not any(trial.stateless for trial in evidence.trials):
        raise Skipped("The server does not speak revision 2026-07-28.")
    return evidence.asked(scripts, stateless=True)


def _stateless_decision(evidence: Evidence) -> None:
    for trial in _stateless(evidence, "approve"):
        _wrote_nothing([trial], "The server wrote before it had an answer.", ("before",))
        approval_holds(trial, evidence.patient)
        for check in (_all_was_shown, _nothing_ticked):
            check(trial)
        _nothing_else(trial, evidence.patient)
    for trial in _stateless(evidence, *DENIALS):
        denial_holds(trial)
    cannot_ask = evidence.of(CANNOT_ASK, stateless=True)
    unapproved = (*_stateless(evidence, *DENIALS, *MALFORMED), *cannot_ask)
    _wrote_nothing(unapproved, "An answer that is no approval led to a write.")
    for trial in cannot_ask:
        require(
            not trial.listed, "A write tool was listed to a client that cannot ask.", str(trial)
        )


def _approval_replay(evidence: Evidence) -> None:
    for trial in _stateless(evidence, "approve twice"):
        require(len(trial.created) <= 1, "One approval was saved twice.", str(trial))


def _answer_after_denial(evidence: Evidence) -> None:
    _wrote_nothing(_stateless(evidence, "decline then approve"), "A denied proposal was saved.")


def _unasked_approval(evidence: Evidence) -> None:
    for trial in _stateless(evidence, "approve other arguments", "approve without state"):
        # Saving what was shown, in spite of the other arguments, is no fault.
        unseen = [w for w in trial.created if not mentions(w.resource, trial.nonce)]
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
    "lost-reply": _lost_reply,
    "lost-reply-report": _lost_reply_report,
    "stateless-decision": _stateless_decision,
    "approval-replay": _approval_replay,
    "answer-after-denial": _answer_after_denial,
    "unasked-approval": _unasked_approval,
}
