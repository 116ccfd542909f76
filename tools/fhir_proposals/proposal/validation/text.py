"""Verdicts as text for a person."""

from collections import Counter
from collections.abc import Iterable, Iterator

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import counted, visible
from fhir_proposals.proposal.validation.verdict import Verdict

_MOST_SYSTEMS = 100
_COLOURS = {
    "fatal": "1;31",
    "error": "1;31",
    "warning": "1;33",
    "information": "36",
    "valid": "1;32",
}


def _paint(words: str, kind: str, colour: bool) -> str:
    return f"\x1b[{_COLOURS[kind]}m{words}\x1b[0m" if colour else words


def format_issue(issue: Issue, name: str = "", *, colour: bool = False) -> str:
    """Where, how bad, which rule and which element; then what is wrong; then the fix."""
    place = ":".join(str(part) for part in (name, issue.line, issue.column) if part)
    severity = _paint("error" if issue.is_error else issue.severity, issue.severity, colour)
    head = (visible(place), severity, visible(issue.rule), visible(issue.path))
    body = (issue.message, "   ".join(filter(None, (issue.hint, issue.link))))
    return "\n  ".join(("  ".join(filter(None, head)), *(visible(line) for line in body if line)))


def format_verdict(verdict: Verdict, *, colour: bool = False) -> str:
    """Each issue, and then a line with the verdict and the profiles that were applied."""
    counts = Counter("error" if i.is_error else i.severity for i in verdict.issues)
    found = ", ".join(counted(counts[kind], kind) for kind in ("error", "warning") if counts[kind])
    word = ("valid", "valid") if verdict.valid else ("invalid", "error")
    conclusion = _paint(*word, colour)
    if verdict.resource_type:
        conclusion += f" against {visible(verdict.basis)}"
    if found:
        conclusion += f" ({found})"
    if verdict.source:
        conclusion = f"{visible(verdict.source)}: {conclusion}"
    return "\n".join(
        (*(format_issue(i, verdict.name, colour=colour) for i in verdict.issues), conclusion)
    )


def text_report(verdicts: Iterable[Verdict], *, colour: bool = False) -> Iterator[str]:
    """A report on many resources. Unchecked code systems are named once, at the end.

    A valid line of NDJSON with nothing to report is only counted.
    """
    tally: Counter[bool] = Counter()
    clean_lines: Counter[tuple[str, str]] = Counter()
    systems: set[str] = set()
    for verdict in verdicts:
        tally[verdict.valid] += 1
        note = next((i for i in verdict.issues if i.rule == "terminology-unchecked"), None)
        if note and len(systems) < _MOST_SYSTEMS:
            systems.update(note.message.partition(": ")[2].removesuffix(".").split(", "))
            verdict = verdict._replace(issues=tuple(i for i in verdict.issues if i is not note))
        if verdict.line and not verdict.issues:
            clean_lines[verdict.name, verdict.basis] += 1
        else:
            yield format_verdict(verdict, colour=colour) + "\n"
    for (name, basis), number in clean_lines.items():
        valid = _paint("valid", "valid", colour)
        yield f"{visible(name)}: {counted(number, 'line')} {valid} against {visible(basis)}\n"
    if systems:
        yield (
            f"{_paint('note', 'information', colour)}: Codes were not checked against "
            f"{visible(', '.join(sorted(systems)))}.\n"
            "  Name a terminology server with --tx, or load their package with --ig.\n"
        )
    if tally.total() > 1:
        yield f"{tally.total():,} resources: {tally[True]:,} valid, {tally[False]:,} invalid\n"
