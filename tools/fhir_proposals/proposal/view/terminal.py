"""A view for a terminal. Chart text never starts a line, so it cannot imitate one of ours."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fhir_proposals.fhir.text import is_right_to_left, isolated, printable
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.proposal.view.model import EntryView, Flag, Row, View
from fhir_proposals.proposal.view.quoting import from_to
from fhir_proposals.proposal.view.rows import shown
from fhir_proposals.proposal.view.standing import Standing
from fhir_proposals.proposal.view.state import (
    heading,
    history,
    is_void,
    obstacle,
    outcome_of,
    status,
    tally,
    verdict,
)
from fhir_proposals.proposal.view.summaries import ranked
from fhir_proposals.proposal.view.word_diff import Passage
from fhir_proposals.proposal.view.wrapping import columns, wrap

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN = "1", "2", "31", "32", "33", "36"
_KINDS = {
    "add": ("+", _GREEN),
    "remove": ("-", _RED),
    "change": ("~", _YELLOW),
    "move": ("^", _YELLOW),
    "keep": (" ", _DIM),
}
_OUTCOMES = {
    Outcome.CREATE: _KINDS["add"],
    Outcome.UPDATE: _KINDS["change"],
    Outcome.REBASE: _KINDS["change"],
    Outcome.DELETE: _KINDS["remove"],
}
_SEVERITIES = {
    "error": ("Error", _RED),
    "warning": ("Check", _YELLOW),
    "information": ("Note", _CYAN),
}
_INDENT = " " * 4
_LABEL_WIDTH = 14
_WIDEST_FIELD = 40
_MOST_LISTED = 10
_MARKS = {"keep": "{}", "remove": "[-{}-]", "add": "{{+{}+}}"}
_LIKE_A_MARK = re.compile(r"(?<=\[)(?=-)|(?<=-)(?=\])|(?<=\{)(?=\+)|(?<=\+)(?=\})")


def render_text(view: View, *, color: bool = False, width: int = 100) -> str:
    """The whole view, with no final line break."""
    return "\n".join(_Screen(color, max(width, 60)).view(view))


def row_line(row: Row) -> str:
    """One row on one line."""
    value = from_to(row.before, row.after) if row.before and row.after else row.before or row.after
    value = _marked(passages) if (passages := row.passages) else value
    line = f"{_KINDS[row.kind][0]} {row.field}: {value}".removesuffix(": ") + _remark(row)
    return line.replace("\n", " ↵ ")


def _marked(passages: Sequence[Passage]) -> str:
    """A long text once, with [-removed-] and {+added+} words."""
    text = "".join(_MARKS[kind].format(_LIKE_A_MARK.sub(r"\\", words)) for kind, words in passages)
    return "“" + "\n".join(map(isolated, text.split("\n"))) + "”"


def _remark(row: Row) -> str:
    return f" · {row.remark}" if row.remark else ""


def _mark(entry: EntryView, view: View) -> tuple[str, str]:
    outcome = outcome_of(entry, view)
    if is_void(entry, view):
        return "x", _DIM
    return _OUTCOMES.get(outcome) or (("!", _RED) if outcome.blocks else ("=", _CYAN))


@dataclass(frozen=True)
class _Screen:
    color: bool
    width: int

    def view(self, view: View) -> Iterator[str]:
        if view.standing:
            yield from self.standing(view.standing)
        yield from self.fact("Patient", view.patient, _BOLD)
        if view.patient_details:
            yield from self.fact("", view.patient_details)
        yield from self.edits(view)
        yield from self.summary(view)
        for label, text in view.facts:
            yield from self.fact(label, text)
        for place, record in enumerate(view.evidence):
            yield from self.fact("" if place else "Evidence", f"{record.line} ({record.reference})")
            if record.cited:
                yield from self.fact("", f"Changed since it was cited as: {record.cited}", _YELLOW)
            for text in record.passages:
                yield from self.wrapped(" " * (_LABEL_WIDTH + 2), text)
        flags = [*view.flags, *view.notes]
        if view.warnings:
            yield ""
            yield from self.flags(view.warnings, "")
        for entry in view.entries:
            yield ""
            yield from self.entry(entry, view)
        yield ""
        for place, group in enumerate(view.groups):
            yield from self.fact("" if place else "Groups", group)
        for flag in flags:
            if flag.severity == "information":
                yield from self.fact("Note", flag.text, _DIM)
        yield from self.fact("Plan", f"{tally(view)}.", _BOLD)
        style = f"{_BOLD};{_GREEN if view.ok else _RED if view.is_open else _CYAN}"
        demands = f" {view.demands}" if view.is_open else ""
        yield from self.fact("Review", f"{verdict(view)}.{demands}", style)
        yield from self.fact("View", view.hash, _DIM)

    def standing(self, standing: Standing) -> Iterator[str]:
        lines = [self.paint(title, _BOLD)] if (title := heading(standing)) else []
        for flag in history(standing):
            style = _YELLOW if flag.severity == "warning" else ""
            lines += self.wrapped("  ", flag.text, style=style, hang=6)
        if revision := standing.revision:
            lines += ["", printable(f"Revised since version {revision.since}:")]
            for line in revision.changes or ["Nothing differs."]:
                lines += self.wrapped("  ", printable(line), hang=6)
        yield from [*lines, ""] if lines else ()

    def edits(self, view: View) -> Iterator[str]:
        """What others changed since the draft comes first: the author did not know of it."""
        edited = [entry for entry in view.entries if entry.meanwhile]
        for entry in edited:
            yield ""
            yield self.paint("Changed by others since the draft:", f"{_BOLD};{_YELLOW}")
            record = f"In the record of change {entry.number}, {entry.now or entry.kind}"
            yield from self.wrapped(_INDENT, record, style=_DIM)
            yield from self.rows(entry.meanwhile, _INDENT)
        yield from [""] if edited else ()

    def summary(self, view: View) -> Iterator[str]:
        entries = ranked(view.plan.entries, view.entries)
        listed = entries if len(entries) <= _MOST_LISTED else entries[: _MOST_LISTED - 1]
        for place, entry in enumerate(listed):
            label = ("" if place else "Summary").ljust(_LABEL_WIDTH)
            yield from self.wrapped(f"{label}{_mark(entry, view)[0]} ", entry.line, _DIM)
        if len(listed) < len(entries):
            yield from self.fact("", f"and {len(entries) - len(listed)} more changes")

    def entry(self, entry: EntryView, view: View) -> Iterator[str]:
        mark, colour = _mark(entry, view)
        yield from self.wrapped(f"{mark} {entry.number}. ", entry.line, f"{_BOLD};{colour}", _BOLD)
        group = f"group {entry.plan.group}" if view.groups else ""
        details = " · ".join(filter(None, (entry.about, f"{entry.plan.risk} risk", group)))
        yield from self.wrapped(f"{_INDENT}{status(entry, view)}: ", details, colour, _DIM, hang=6)
        if why := obstacle(entry, view):
            yield from self.wrapped(_INDENT, why, style=_RED)
        now = entry.now if view.is_open else ""
        for label, text in (("The record now", now), ("Author says", entry.stated)):
            if text:
                yield from self.wrapped(f"{_INDENT}{label}: ", text, _DIM, _DIM, hang=6)
        for label, text in entry.highlights:
            yield from self.wrapped(f"{_INDENT}* ", f"{label}: {text}")
        yield from self.flags(entry.all_flags, _INDENT)
        skipped = outcome_of(entry, view) in (Outcome.EXISTS, Outcome.ABSENT)
        rows = [row._replace(kind="keep") for row in entry.rows] if skipped else entry.rows
        yield from self.rows(rows, _INDENT)
        for record in entry.existing:
            yield self.paint(f"{_INDENT}Already in the chart, as {record.reference}:", _CYAN)
            yield from self.rows(record.rows, _INDENT)

    def rows(self, rows: Sequence[Row], indent: str) -> Iterator[str]:
        rows = shown(rows)
        widths = [columns(row.field) for row in rows]
        widest = min(_WIDEST_FIELD, self.width * 2 // 5)
        column = max((width for width in widths if width <= widest), default=0)
        for row, width in zip(rows, widths, strict=True):
            mark, colour = _KINDS[row.kind]
            lead = f"{indent}{mark} {row.field}{' ' * (column - width)}  "
            if width > column:
                yield from self.wrapped(f"{indent}{mark} ", row.field, colour, colour)
                lead = " " * (len(indent) + column + 4)
            if row.before and row.after:
                yield from self.sides(row, lead, colour)
            else:
                yield from self.wrapped(lead, (row.before or row.after) + _remark(row), colour)

    def sides(self, row: Row, lead: str, colour: str) -> Iterator[str]:
        remark = _remark(row)
        both = f"{row.before} → {row.after}{remark}"
        if passages := row.passages:
            yield from self.wrapped(lead, _marked(passages) + remark, colour)
        elif columns(lead + both) <= self.width and "\n" not in both and not is_right_to_left(both):
            yield f"{self.paint(lead, colour)}{row.before} → {self.paint(row.after, _BOLD)}{remark}"
        else:
            yield from self.wrapped(lead, row.before, colour)
            yield from self.wrapped("→ ".rjust(columns(lead)), row.after + remark, colour, _BOLD)

    def flags(self, flags: Iterable[Flag], indent: str) -> Iterator[str]:
        for flag in flags:
            label, colour = _SEVERITIES[flag.severity]
            yield from self.wrapped(f"{indent}{label}: ", flag.text, f"{_BOLD};{colour}")
            if flag.path:
                yield from self.wrapped(f"{indent}{' ' * len(label)}  at ", flag.path, _DIM, _DIM)

    def fact(self, label: str, text: str, style: str = "") -> Iterator[str]:
        return self.wrapped(label.ljust(_LABEL_WIDTH), text, _DIM, style)

    def wrapped(
        self, lead: str, text: str, lead_style: str = "", style: str = "", hang: int = 0
    ) -> Iterator[str]:
        indent = columns(lead)
        if "\n" not in text and indent + columns(text) <= self.width:
            yield self.paint(lead, lead_style) + self.paint(text, style)
            return
        margin = " " * (hang or indent)
        room = max(self.width - len(margin), 10)
        line, *further = text.split("\n")
        first, *rest = wrap(line, self.width - indent, room)
        yield self.paint(lead, lead_style) + self.paint(first, style)
        yield from (margin + self.paint(piece, style) for piece in rest)
        # The bar shows that these lines are still inside the quotation.
        for line in further:
            for piece in wrap(line, room - 2, room - 2):
                yield f"{margin}{self.paint('│', _DIM)} {self.paint(piece, style)}".rstrip(" ")

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.color and style and text.strip() else text
