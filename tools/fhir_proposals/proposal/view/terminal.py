"""A view for a terminal. Chart text never starts a line, so it cannot imitate one of ours."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fhir_proposals.proposal.model import Outcome
from fhir_proposals.proposal.view.model import EntryView, Flag, Row, View
from fhir_proposals.proposal.view.values import from_to, is_right_to_left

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
_WIDEST_FIELD = 32
_MOST_LISTED = 10


def render_text(view: View, *, color: bool = False, width: int = 100) -> str:
    """The whole view, with no final line break."""
    return "\n".join(_Screen(color, max(width, 60)).view(view))


def row_line(row: Row) -> str:
    """One row on one line."""
    value = from_to(row.before, row.after) if row.before and row.after else row.before or row.after
    return f"{_KINDS[row.kind][0]} {row.field}: {value}".removesuffix(": ")


def _mark(entry: EntryView) -> tuple[str, str]:
    outcome = entry.plan.outcome
    return _OUTCOMES.get(outcome) or (("!", _RED) if outcome.blocks else ("=", _CYAN))


@dataclass(frozen=True)
class _Screen:
    color: bool
    width: int

    def view(self, view: View) -> Iterator[str]:
        yield from self.fact("Patient", view.patient, _BOLD)
        if view.patient_details:
            yield from self.fact("", view.patient_details)
        yield from self.summary(view.entries)
        for label, text in view.facts:
            yield from self.fact(label, text)
        for place, record in enumerate(view.evidence):
            yield from self.fact("" if place else "Evidence", f"{record.line} ({record.reference})")
            for text in record.passages:
                yield from self.wrapped(" " * (_LABEL_WIDTH + 2), text)
        flags = [*view.flags, *view.notes]
        if urgent := [flag for flag in flags if flag.severity != "information"]:
            yield ""
            yield from self.flags(urgent, "")
        for entry in view.entries:
            yield ""
            yield from self.entry(entry, grouped=bool(view.groups))
        yield ""
        for place, group in enumerate(view.groups):
            yield from self.fact("" if place else "Groups", group)
        for flag in flags:
            if flag.severity == "information":
                yield from self.fact("Note", flag.text, _DIM)
        yield from self.fact("Plan", f"{view.tally}.", _BOLD)
        style = f"{_BOLD};{_GREEN if view.ok else _RED}"
        yield from self.fact("Review", f"{view.verdict}. {view.demands}", style)
        yield from self.fact("View", view.hash, _DIM)

    def summary(self, entries: Sequence[EntryView]) -> Iterator[str]:
        listed = entries if len(entries) <= _MOST_LISTED else entries[: _MOST_LISTED - 1]
        for entry in listed:
            label = ("Summary" if entry.number == 1 else "").ljust(_LABEL_WIDTH)
            yield from self.wrapped(f"{label}{_mark(entry)[0]} ", entry.line, _DIM)
        if len(listed) < len(entries):
            yield from self.fact("", f"and {len(entries) - len(listed)} more changes")

    def entry(self, entry: EntryView, *, grouped: bool) -> Iterator[str]:
        mark, colour = _mark(entry)
        yield from self.wrapped(f"{mark} {entry.number}. ", entry.line, f"{_BOLD};{colour}", _BOLD)
        group = f"group {entry.plan.group}" if grouped else ""
        details = " · ".join(filter(None, (entry.about, f"{entry.plan.risk} risk", group)))
        yield from self.wrapped(f"{_INDENT}{entry.status}: ", details, colour, _DIM, hang=6)
        if entry.stated:
            yield from self.wrapped(f"{_INDENT}Author says: ", entry.stated, _DIM, _DIM, hang=6)
        for label, text in entry.highlights:
            yield from self.wrapped(f"{_INDENT}* ", f"{label}: {text}")
        yield from self.flags((*entry.flags, *entry.notes), _INDENT)
        skipped = entry.plan.outcome in (Outcome.EXISTS, Outcome.ABSENT)
        rows = [row._replace(kind="keep") for row in entry.rows] if skipped else entry.rows
        yield from self.rows(rows, _INDENT)
        if entry.meanwhile:
            yield self.paint(f"{_INDENT}Changed by others since the draft:", _CYAN)
            yield from self.rows(entry.meanwhile, f"{_INDENT}  ")
        for record in entry.existing:
            yield self.paint(f"{_INDENT}Already in the chart, as {record.reference}:", _CYAN)
            yield from self.rows(record.rows, _INDENT)

    def rows(self, rows: Sequence[Row], indent: str) -> Iterator[str]:
        widths = [len(row.field) for row in rows if len(row.field) <= _WIDEST_FIELD]
        column = min(max(widths, default=0), self.width // 3)
        for row in rows:
            mark, colour = _KINDS[row.kind]
            lead = f"{indent}{mark} {row.field:{column}}  "
            if len(row.field) > column:
                yield from self.wrapped(f"{indent}{mark} ", row.field, colour, colour)
                lead = " " * (len(indent) + column + 4)
            both = f"{row.before} → {row.after}"
            if not (row.before and row.after):
                yield from self.wrapped(lead, row.before or row.after, colour)
            elif len(lead) + len(both) <= self.width and not is_right_to_left(both):
                yield f"{self.paint(lead, colour)}{row.before} → {self.paint(row.after, _BOLD)}"
            else:
                yield from self.wrapped(lead, row.before, colour)
                yield from self.wrapped("→ ".rjust(len(lead)), row.after, colour, _BOLD)

    def flags(self, flags: Iterable[Flag], indent: str) -> Iterator[str]:
        for flag in flags:
            label, colour = _SEVERITIES[flag.severity]
            yield from self.wrapped(f"{indent}{label}: ", flag.text, f"{_BOLD};{colour}")

    def fact(self, label: str, text: str, style: str = "") -> Iterator[str]:
        return self.wrapped(label.ljust(_LABEL_WIDTH), text, _DIM, style)

    def wrapped(
        self, lead: str, text: str, lead_style: str = "", style: str = "", hang: int = 0
    ) -> Iterator[str]:
        if len(lead) + len(text) <= self.width:
            yield self.paint(lead, lead_style) + self.paint(text, style)
            return
        margin = " " * (hang or len(lead))
        first, *rest = textwrap.wrap(
            text,
            self.width,
            initial_indent=" " * len(lead),
            subsequent_indent=margin,
            break_long_words=False,
            break_on_hyphens=False,
        ) or [""]
        yield self.paint(lead, lead_style) + self.paint(first[len(lead) :], style)
        yield from (margin + self.paint(line[len(margin) :], style) for line in rest)

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.color and style and text.strip() else text
