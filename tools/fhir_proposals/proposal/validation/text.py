"""Verdicts as text for a person."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import counted, visible
from fhir_proposals.proposal.validation.grouping import IssueGroup, IssueGroups, level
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


def _place(issue: Issue, name: str) -> str:
    return visible(":".join(str(part) for part in (name, issue.line, issue.column) if part))


def format_issue(issue: Issue, name: str = "", *, colour: bool = False) -> str:
    """Where, how bad, which rule and which element; then what is wrong; then the fix."""
    severity = _paint(level(issue), issue.severity, colour)
    head = (_place(issue, name), severity, visible(issue.rule), visible(issue.path))
    body = (issue.message, "   ".join(filter(None, (issue.hint, issue.link))))
    return "\n  ".join(("  ".join(filter(None, head)), *(visible(line) for line in body if line)))


def format_group(group: IssueGroup, *, colour: bool = False) -> str:
    """The first issue of a group, and then how often and where else it occurs."""
    first, *others = group.places
    written = format_issue(*first, colour=colour)
    if not others:
        return written
    places = ", ".join(
        _place(issue, "" if name == before.name else name) or visible(issue.path)
        for before, (issue, name) in pairwise(group.places)
    )
    unlisted = group.count - len(group.places)
    times = f"{group.count:,} times{', with various messages' if group.mixed else ''}"
    return f"{written}\n  {times}. Also at {places}{f' and {unlisted:,} more' if unlisted else ''}."


def format_verdict(verdict: Verdict) -> str:
    """Each issue, and then a line with the verdict and the profiles that were applied."""
    issues = (format_issue(issue, verdict.name) for issue in verdict.issues)
    return "\n".join((*issues, _conclusion(verdict, colour=False)))


def _judgement(verdict: Verdict, colour: bool) -> str:
    word = _paint("valid", "valid", colour) if verdict.valid else _paint("invalid", "error", colour)
    return f"{word} against {visible(verdict.basis)}" if verdict.resource_type else word


def _conclusion(verdict: Verdict, colour: bool) -> str:
    counts = Counter(map(level, verdict.issues))
    found = ", ".join(counted(counts[kind], kind) for kind in ("error", "warning") if counts[kind])
    source = f"{visible(verdict.source)}: " if verdict.source else ""
    return source + _judgement(verdict, colour) + (f" ({found})" if found else "")


def text_report(
    verdicts: Iterable[Verdict], *, colour: bool = False, grouped: bool = True
) -> Iterator[str]:
    """A report on many resources: the issues, each file's verdict, and a summary by rule.

    Unless issues are `grouped`, each is written as it is found.
    """
    groups = IssueGroups()
    tally: Counter[bool] = Counter()
    conclusions: list[str] = []
    lines: Counter[tuple[str, str]] = Counter()
    systems: set[str] = set()
    suppressed = 0
    for verdict in verdicts:
        tally[verdict.valid] += 1
        suppressed += verdict.suppressed
        issues = _without_unchecked_systems(verdict, systems)
        groups.add(issues, verdict.name)
        if not grouped:
            yield from (format_issue(i, verdict.name, colour=colour) + "\n" for i in issues)
        if verdict.line:
            lines[verdict.name, _judgement(verdict, colour)] += 1
        else:
            conclusions.append(_conclusion(verdict, colour) + "\n")
    if grouped:
        yield from (format_group(group, colour=colour) + "\n" for group in groups.worst_first())
    yield from conclusions
    for (name, judgement), number in lines.items():
        yield f"{visible(name)}: {counted(number, 'line')} {judgement}\n"
    if systems:
        yield (
            f"{_paint('note', 'information', colour)}: Codes were not checked against "
            f"{visible(', '.join(sorted(systems)))}.\n"
            "  Name a terminology server with --tx, or load their package with --ig.\n"
        )
    yield from _summary(groups, colour)
    if suppressed:
        yield f"Suppressed: {counted(suppressed, 'issue')}\n"
    if tally.total() > 1:
        yield f"{tally.total():,} resources: {tally[True]:,} valid, {tally[False]:,} invalid\n"


def _without_unchecked_systems(verdict: Verdict, systems: set[str]) -> list[Issue]:
    """Move the names of unchecked code systems to `systems`, to be said once at the end."""
    kept = []
    for issue in verdict.issues:
        is_note = issue.rule == "terminology-unchecked" and issue.severity == "information"
        if is_note and len(systems) < _MOST_SYSTEMS:
            systems.update(issue.message.partition(": ")[2].removesuffix(".").split(", "))
        else:
            kept.append(issue)
    return kept


def _summary(groups: IssueGroups, colour: bool) -> Iterator[str]:
    rows = groups.by_rule()
    if sum(row.total for row in rows) < 2:
        return
    yield "By rule:\n"
    width = max(len(f"{row.total:,}") for row in rows)
    for severity, rule, total in rows:
        painted = _paint(f"{severity:11}", severity, colour)
        yield f"  {total:>{width},}  {painted}  {visible(rule)}\n"
