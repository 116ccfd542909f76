"""A view: a plan put into words. Every text in it is safe to show, as `quoting` makes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.text import counted
from fhir_proposals.proposal.drift.effect import settled
from fhir_proposals.proposal.model import EntryPlan, Plan
from fhir_proposals.proposal.view.quoting import safe, without_isolates
from fhir_proposals.proposal.view.standing import Standing
from fhir_proposals.proposal.view.word_diff import Passage, word_diff
from fhir_proposals.proposal.words import listing, noun

Summariser = Callable[[EntryPlan], str | None]
"""Writes an entry's line, or returns None for a shape that it does not know."""

Renderer = Callable[[EntryPlan], Sequence[tuple[str, str]] | None]
"""Gives labels and texts to show above an entry's diff, or None for a shape it does not know."""

_LONG_TEXT = 80


class Row(NamedTuple):
    """One field. `kind` is add, remove, change or move, or keep for one that is only shown."""

    kind: str
    field: str
    before: str = ""
    after: str = ""
    """Like `before`, it may have several lines."""
    remark: str = ""
    repeats: bool = False
    """Whether another row's remark has said this, so that a person need not be shown it."""

    @property
    def passages(self) -> list[Passage]:
        """For a long text that is mostly kept, what is kept, removed and added, without quotes."""
        sides = [without_isolates(side) for side in (self.before, self.after)]
        is_text = all(side.startswith("“") and side.endswith("”") for side in sides)
        if not is_text or max(map(len, sides)) <= _LONG_TEXT:
            return []
        passages = word_diff(sides[0][1:-1], sides[1][1:-1])
        kept = sum(len(passage.text) for passage in passages if passage.kind == "keep")
        return passages if 3 * kept >= min(map(len, sides)) else []


class Flag(NamedTuple):
    """Something to notice. `severity` is error, warning or information."""

    severity: str
    rule: str
    text: str
    path: str = ""
    """Where, for whoever has to correct it. It is shown after the text."""


def warning(rule: str, text: str) -> Flag:
    """A flag that does not block approval."""
    return Flag("warning", rule, text)


class Record(NamedTuple):
    """A record in the chart that the proposal does not change."""

    reference: str
    line: str
    rows: tuple[Row, ...] = ()
    passages: tuple[str, ...] = ()
    """Its long texts. `line` would cut them short, and a planted instruction would be in one."""
    cited: str = ""
    """Of evidence that has changed since: its line as it was cited. The rest is as it is now."""


@dataclass(frozen=True)
class EntryView:
    """One entry."""

    plan: EntryPlan
    line: str
    """Generated from the dry run. It labels `rows`, and never replaces them."""
    about: str
    """The target and the version that the author read, or the type of a new record."""
    now: str
    """The target of a patch as it is now, in a few words. A rebase can alter it."""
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
    def kind(self) -> str:
        """The type of record in words."""
        return safe(noun(self.plan.type).capitalize())

    @property
    def all_flags(self) -> list[Flag]:
        """Its flags and notes, the gravest first."""
        return sorted(
            (*self.flags, *self.notes),
            key=lambda f: (f.severity != "error", f.severity != "warning"),
        )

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
    """Where its review stands, if it is stored."""

    @cached_property
    def hash(self) -> str:
        """Identifies the proposal and all that is shown of it, bar a harmless rebase."""
        heading = (self.patient, self.patient_details, self.summary, self.facts, self.evidence)
        entries = [entry.binding() for entry in self.entries]
        bound = (self.plan.digest, *heading, self.groups, self.flags, self.demands, entries)
        return f"sha256:{sha256(dumps((*bound, *self.grounds)).encode()).hexdigest()}"

    @property
    def demands(self) -> str:
        """The risk tier, and whom the review needs."""
        demands = self.plan.demands
        held = f" qualified as {listing(map(safe, demands.qualifications), 99)}"
        reviewers = counted(demands.reviewers, "reviewer") + (
            held if demands.qualifications else ""
        )
        return f"{demands.risk.capitalize()} risk. Needs {reviewers}."

    @property
    def warnings(self) -> list[Flag]:
        """What should give pause about the whole proposal. A confirmation repeats these."""
        return [flag for flag in (*self.flags, *self.notes) if flag.severity != "information"]

    @property
    def is_open(self) -> bool:
        """Whether its review has neither ended nor run out of time."""
        return self.standing is None or self.standing.is_open

    @property
    def ok(self) -> bool:
        """Whether all of it can be approved. A server's findings count, as the plan's do."""
        notes = (*self.notes, *(note for entry in self.entries for note in entry.notes))
        return self.plan.ok and self.is_open and all(n.severity != "error" for n in notes)
