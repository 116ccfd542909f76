"""The state of a review in words, the same for every format."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from fhir_proposals.fhir.text import printable
from fhir_proposals.proposal.drift.effect import settled
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.proposal.view.model import EntryView, Flag, View
from fhir_proposals.proposal.view.quoting import quoted, safe
from fhir_proposals.proposal.view.standing import OPEN_STATES, DecisionLine, Standing
from fhir_proposals.proposal.words import listing

_WRITES = {
    Outcome.CREATE: ("to add", "added"),
    Outcome.UPDATE: ("to change", "changed"),
    Outcome.DELETE: ("to delete", "deleted"),
}
_OTHERS = {
    Outcome.EXISTS: ("Already in the chart", "already in the chart"),
    Outcome.UNCHANGED: ("No effect", "with no effect"),
    Outcome.ABSENT: ("Not in the chart", "not in the chart"),
    Outcome.CONFLICT: ("Conflict", "in conflict"),
    Outcome.DENIED: ("Not allowed", "not allowed"),
    Outcome.INVALID: ("Invalid", "invalid"),
}
_EFFECTS = {
    "POST": (Outcome.CREATE, Outcome.EXISTS),
    "PATCH": (Outcome.UPDATE, Outcome.UNCHANGED),
    "DELETE": (Outcome.DELETE, Outcome.ABSENT),
}
"""What became of an approved entry that was written, and of one that was not."""
_OBSTACLES = {
    Outcome.CONFLICT: "This no longer fits the chart. Its author must look again and redraft it.",
    Outcome.DENIED: "Local policy does not let a proposal make this change.",
    Outcome.INVALID: "This cannot be saved as it is written. Its author must correct it.",
}
_BESIDES_WAITING = {
    "draft": "A draft, not yet offered for review",
    "approved": "Approved, and not yet applied",
    "executing": "Approved, and being applied",
    "failed": "Approved, but the attempt to apply it failed",
}


def verdict(view: View) -> str:
    """Whether the proposal can be approved, or how its review ended."""
    standing = view.standing or Standing()
    if not view.is_open:
        return f"No longer in review: {_state(standing)}"
    if not view.ok:
        return "Cannot be approved as it stands"
    writes = any(entry.outcome.writes for entry in view.plan.entries)
    waiting = "Ready for review" if writes else "Nothing would be written"
    return _BESIDES_WAITING.get(standing.state, waiting)


def is_left_out(entry: EntryView, view: View) -> bool:
    """Whether an approval of other groups left this entry out, so that it will never run."""
    applied = view.standing.applied if view.standing else None
    return applied is not None and entry.plan.index not in applied


def is_void(entry: EntryView, view: View) -> bool:
    """Whether the review is over and this entry did not run."""
    ran = view.standing is not None and view.standing.applied is not None
    return is_left_out(entry, view) if ran else not view.is_open


def outcome_of(entry: EntryView, view: View) -> Outcome:
    """An entry's outcome: as planned or, once it has run, as the record of the writes has it."""
    plan, written = entry.plan, view.standing.written if view.standing else None
    if written is None or is_left_out(entry, view) or plan.method not in _EFFECTS:
        return plan.outcome
    return _EFFECTS[plan.method][plan.index not in written]


def status(entry: EntryView, view: View) -> str:
    """What will become, or became, of an entry."""
    outcome = settled(outcome_of(entry, view))
    if is_left_out(entry, view):
        return "Left out, not approved"
    if outcome not in _WRITES:
        return _OTHERS[outcome][0]
    done = _WRITES[outcome][1]
    if view.is_open:
        return f"Will be {done}"
    return f"Not {done}" if is_void(entry, view) else done.capitalize()


def obstacle(entry: EntryView, view: View) -> str:
    """Why a blocked entry cannot be approved and who can cure that, or ""."""
    has_cause = any(flag.severity == "error" for flag in entry.flags)
    return _OBSTACLES.get(entry.plan.outcome, "") if view.is_open and has_cause else ""


def tally(view: View) -> str:
    """ "2 to add, 1 to change, 0 to delete", and whatever else there is."""
    live = [outcome_of(entry, view) for entry in view.entries if not is_void(entry, view)]
    if not (live or view.is_open):
        return "Nothing was written"
    count = Counter(map(settled, live))
    left_out, tense = len(view.entries) - len(live), 0 if view.is_open else 1
    return ", ".join([
        *(f"{count[outcome]} {words[tense]}" for outcome, words in _WRITES.items()),
        *(f"{count[outcome]} {words}" for outcome, (_, words) in _OTHERS.items() if count[outcome]),
        *([f"{left_out} left out"] if left_out else []),
    ])  # fmt: skip


def heading(standing: Standing) -> str:
    """ "Task/7: pending review, version 2", or "" for a proposal that is not stored."""
    version = f", version {safe(standing.version)}" if standing.version else ""
    return standing.reference and f"{safe(standing.reference)}: {_state(standing)}{version}"


def history(standing: Standing) -> Iterator[Flag]:
    """What has happened to a review. What should give a reviewer pause is a warning."""
    for decision in standing.decisions:
        severity = "information" if decision.approved else "warning"
        yield Flag(severity, "decision", _decided(decision, standing))
    if standing.approvals and standing.is_open:
        yield Flag("information", "approvals", f"So far: {printable(standing.approvals)}")
    lead = "The last attempt failed" if standing.applied is None else "Read back"
    for failure in standing.failures:
        yield Flag("warning", "failure", f"{lead}: {printable(failure)}")
    if standing.note:
        yield Flag("information", "withdrawn", f"Withdrawn: {safe(standing.note)}")
    if standing.expires and (standing.is_open or _state(standing) == "expired"):
        word = "Expires" if standing.is_open else "Expired"
        yield Flag("information", "expiry", f"{word} {_time(standing.expires)}")
    if standing.owner:
        yield Flag("information", "owner", f"Assigned to {safe(standing.owner)}")
    if standing.applied is not None:
        text = "Below is what was proposed, against the chart as its author read it."
        yield Flag("information", "applied", text)


def _state(standing: Standing) -> str:
    ran_out = standing.overdue and standing.state in OPEN_STATES
    return "expired" if ran_out else safe(standing.state.replace("-", " "))


def _decided(decision: DecisionLine, standing: Standing) -> str:
    who = safe(decision.reviewer)
    who = f"{printable(decision.name)} ({who})" if decision.name else who
    line = f"{'Approved' if decision.approved else 'Rejected'} by {who}, {_time(decision.decided)}"
    if decision.earlier_task:
        line = f"{describe_earlier(decision)}. {line}"
    elif decision.version not in ("", standing.version):
        line += f" (version {safe(decision.version)})"
    if groups := decision.groups:
        line += f", for group{'s' * (len(groups) > 1)} {listing(map(safe, groups), len(groups))}"
    why = filter(None, (safe(decision.reason_text), decision.comment and quoted(decision.comment)))
    line = ": ".join(filter(None, (line, ". ".join(why))))
    if not decision.counts and not decision.earlier_task:
        line += f". Does not count: {printable(decision.why_not or 'it never took effect')}"
    return line


def describe_earlier(decision: DecisionLine) -> str:
    """What a rejection under another Task was of."""
    task = safe(decision.earlier_task)
    if decision.related:
        return f"A related proposal, {task}, was {quoted(decision.related.removesuffix('.'))}"
    return f"Proposed before, as {task}"


def _time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M %Z}"
