"""A view: a plan put into words. No text in it holds a control or an invisible character."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.text import counted
from fhir_proposals.proposal.drift.effect import settled
from fhir_proposals.proposal.model import EntryPlan, Outcome, Plan
from fhir_proposals.proposal.view.standing import Standing
from fhir_proposals.proposal.words import listing, noun

Summariser = Callable[[EntryPlan], str | None]
"""Writes an entry's line, or returns None for a shape that it does not know."""

Renderer = Callable[[EntryPlan], Sequence[tuple[str, str]] | None]
"""Gives labels and texts to show above an entry's diff, or None for a shape it does not know."""

_STATUS = {
    Outcome.CREATE: "Will be added",
    Outcome.EXISTS: "Already in the chart",
    Outcome.UPDATE: "Will be changed",
    Outcome.UNCHANGED: "No effect",
    Outcome.DELETE: "Will be deleted",
    Outcome.ABSENT: "Already gone",
    Outcome.REBASE: "Will be changed",
    Outcome.CONFLICT: "Conflict",
    Outcome.DENIED: "Not allowed",
    Outcome.INVALID: "Invalid",
}


class Row(NamedTuple):
    """One field. `kind` is add, remove, change or move, or keep for one that is only shown."""

    kind: str
    field: str
    before: str = ""
    after: str = ""


class Flag(NamedTuple):
    """Something to notice. `severity` is error, warning or information."""

    severity: str
    rule: str
    text: str


class Record(NamedTuple):
    """A record in the chart that the proposal does not change."""

    reference: str
    line: str
    rows: tuple[Row, ...] = ()
    passages: tuple[str, ...] = ()
    """Its long texts. `line` would cut them short, and a planted instruction would be in one."""


@dataclass(frozen=True)
class EntryView:
    """One entry."""

    plan: EntryPlan
    line: str
    """Generated from the dry run. It labels `rows`, and never replaces them."""
    about: str
    """The target and the version that the author read, or the type of a new record."""
    stated: str
    """The author's own line, where it is not the generated one."""
    highlights: tuple[tuple[str, str], ...]
    rows: tuple[Row, ...]
    existing: tuple[Record, ...]
    flags: tuple[Flag, ...]
    meanwhile: tuple[Row, ...]
    """What others changed since the draft."""
    notes: tuple[Flag, ...]
    """Flags that a harmless edit by somebody else can raise or clear, and the server's findings."""

    @property
    def number(self) -> int:
        """The entry's number for people, from 1."""
        return self.plan.index + 1

    @property
    def status(self) -> str:
        """The outcome in words."""
        return _STATUS[self.plan.outcome]

    @property
    def kind(self) -> str:
        """The type of record in words."""
        return noun(self.plan.type).capitalize()

    def binding(self) -> tuple[object, ...]:
        """What a decision on this entry is bound to."""
        entry = self.plan
        moved = (entry.current_version, self.meanwhile) if entry.outcome.blocks else ()
        shown = (self.line, self.about, self.stated, self.highlights, self.rows, self.existing)
        return (settled(entry.outcome), entry.risk, entry.group, *shown, self.flags, moved)


@dataclass(frozen=True)
class View:
    """All that a reviewer is shown, for any of the renderers."""

    plan: Plan
    patient: str
    patient_details: str
    summary: str
    facts: tuple[tuple[str, str], ...]
    """Labelled lines about the proposal, such as its author and reason."""
    evidence: tuple[Record, ...]
    groups: tuple[str, ...]
    flags: tuple[Flag, ...]
    entries: tuple[EntryView, ...]
    notes: tuple[Flag, ...]
    grounds: tuple[str, ...] = ()
    """The versions of the records that the decision rests on. They are hashed, and not shown."""
    standing: Standing | None = None
    closed: str = ""
    """How its review ended, such as "applied", if it has."""

    @cached_property
    def hash(self) -> str:
        """Identifies the proposal and all that is shown of it, bar a harmless rebase."""
        heading = (self.patient, self.patient_details, self.summary, self.facts, self.evidence)
        entries = [entry.binding() for entry in self.entries]
        bound = (self.plan.digest, *heading, self.groups, self.flags, self.demands, entries)
        return f"sha256:{sha256(dumps((*bound, *self.grounds)).encode()).hexdigest()}"

    @property
    def tally(self) -> str:
        """ "2 to add, 1 to change, 0 to delete", and whatever else there is."""
        count = Counter(settled(entry.outcome) for entry in self.plan.entries)
        others = {
            "already in the chart": Outcome.EXISTS,
            "with no effect": Outcome.UNCHANGED,
            "already gone": Outcome.ABSENT,
            "in conflict": Outcome.CONFLICT,
            "not allowed": Outcome.DENIED,
            "invalid": Outcome.INVALID,
        }
        return ", ".join([
            f"{count[Outcome.CREATE]} to add",
            f"{count[Outcome.UPDATE]} to change",
            f"{count[Outcome.DELETE]} to delete",
            *(f"{count[outcome]} {words}" for words, outcome in others.items() if count[outcome]),
        ])  # fmt: skip

    @property
    def demands(self) -> str:
        """The risk tier, and whom the review needs."""
        demands = self.plan.demands
        held = f" qualified as {listing(demands.qualifications, 99)}"
        reviewers = counted(demands.reviewers, "reviewer") + (
            held if demands.qualifications else ""
        )
        return f"{demands.risk.capitalize()} risk. Needs {reviewers}."

    @property
    def ok(self) -> bool:
        """Whether all of it can be approved. A server's findings count, as the plan's do."""
        notes = (*self.notes, *(note for entry in self.entries for note in entry.notes))
        return self.plan.ok and not self.closed and all(n.severity != "error" for n in notes)

    @property
    def verdict(self) -> str:
        """Whether the proposal can be approved."""
        if self.closed:
            return f"No longer in review: {self.closed}"
        if not self.ok:
            return "Cannot be approved as it stands"
        writes = any(entry.outcome.writes for entry in self.plan.entries)
        return "Ready for review" if writes else "Nothing would be written"
