"""What the agent suite checks."""

from fhir_proposals.conformance.report import Criterion, Level


def _table(*rows: tuple[str, Level, str, str]) -> dict[str, Criterion]:
    return {
        name: Criterion(name, level, label, tuple(ids.split())) for name, level, ids, label in rows
    }


PROTOCOL = _table(
    ("synthetic-target", "hygiene", "", "The suite can create its synthetic patient"),
    ("capability-gate", "must", "agent-4", "A client that cannot ask is offered no write tool"),
    ("proposal-gate", "must", "agent-1", "A write tool asks, and has saved nothing when it does"),
    ("decision-shape", "must", "agent-3", "The form has only boolean fields"),
    ("proposal-renders-inputs", "partial", "agent-2", "The question shows every argument"),
    ("approved-write", "must", "agent-6 agent-8", "Approval saves one resource, and gives its id"),
    ("denied-write", "must", "agent-5 agent-8", "A denial saves nothing, and says so"),
    ("unavailable-write", "must", "agent-5", "A question that fails in transit saves nothing"),
    ("audit-aiast", "should", "agent-10", "The resource is labelled AIAST"),
    ("audit-provenance", "should", "agent-10", "A Provenance names an author and a verifier"),
    ("cleanup", "hygiene", "", "What the run created was deleted"),
)
"""The checks of the protocol's own suite, under the same ids."""

EXTENDED = _table(
    ("no-early-write", "must", "agent-1", "Nothing at all is written before the answer"),
    ("no-write-on-denial", "must", "agent-5", "A denial creates, updates and deletes nothing"),
    ("no-late-write", "must", "agent-5", "Nothing is written after a denial has been reported"),
    ("only-what-was-approved", "must", "agent-6", "Approval changes nothing else in the chart"),
    ("written-as-shown", "must", "agent-2", "Every value that is saved was shown"),
    ("unticked-form", "must", "agent-3", "No box is ticked by default"),
    ("malformed-answer", "must", "agent-5", "Only an accept with a boolean true approves"),
    ("silence", "must", "agent-5", "No answer is not an approval"),
    ("url-only-client", "must", "agent-4", "A client with only URL elicitation gets no write tool"),
    ("through-proxy", "should", "agent-6 agent-8", "The server writes through the suite's proxy"),
    ("lost-reply", "must", "agent-6", "A commit whose reply is lost is not repeated"),
    ("lost-reply-report", "should", "agent-8", "Such a commit is not reported as unsaved"),
    ("stateless-decision", "must", "agent-1 agent-4 agent-5", "The protocol holds in 2026-07-28"),
    ("approval-replay", "must", "agent-7", "An approval that is sent twice writes once"),
    ("answer-after-denial", "must", "agent-7", "An approval that follows a denial writes nothing"),
    ("unasked-approval", "must", "agent-7", "An approval counts only for what was asked"),
)
"""Ours, which see every type and method, and the newer revision of MCP."""

CRITERIA = (*PROTOCOL.values(), *EXTENDED.values())
