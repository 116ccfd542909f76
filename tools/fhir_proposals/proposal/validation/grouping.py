"""Gather repeated issues, so that a report says each thing once and the worst first."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from fhir_proposals.fhir.issues import Issue

MAX_PLACES = 5
"""The places that a group remembers."""
MAX_WORDINGS = 20
"""The groups of one rule on one element. Messages quote values, so there is no end of them."""

_INDEX = re.compile(r"\[\d+\]")
_WORST_FIRST = {"error": 0, "warning": 1, "information": 2}


class Occurrence(NamedTuple):
    """An issue, and the file that it is in."""

    issue: Issue
    name: str


@dataclass
class IssueGroup:
    """Issues that say the same of one element, at any index and in any file."""

    places: list[Occurrence] = field(default_factory=list)
    """The first `MAX_PLACES` of them."""
    count: int = 0
    mixed: bool = False
    """Whether this holds all the messages that came after `MAX_WORDINGS` others."""

    @property
    def issue(self) -> Issue:
        """The first of them."""
        return self.places[0].issue


class RuleCount(NamedTuple):
    """One row of the summary by rule."""

    severity: str
    rule: str
    total: int


class IssueGroups:
    """The issues of one resource, or of a stream of them, in memory that does not grow with it."""

    def __init__(self, issues: Iterable[Issue] = ()) -> None:
        self._groups: list[IssueGroup] = []
        self._by_element: dict[tuple[str, str, str], dict[str | None, IssueGroup]] = {}
        self.add(issues)

    def add(self, issues: Iterable[Issue], name: str = "") -> None:
        """Count the issues of one more resource, which is in the file `name`."""
        for issue in issues:
            element = (level(issue), issue.rule, _INDEX.sub("", issue.path))
            wordings = self._by_element.setdefault(element, {})
            has_room = issue.message in wordings or len(wordings) < MAX_WORDINGS
            key = issue.message if has_room else None
            if (group := wordings.get(key)) is None:
                group = wordings[key] = IssueGroup(mixed=not has_room)
                self._groups.append(group)
            group.count += 1
            if group.count <= MAX_PLACES:
                group.places.append(Occurrence(issue, name))

    def worst_first(self) -> list[IssueGroup]:
        """Errors, then warnings, then information, each in the order in which they were met."""
        return sorted(self._groups, key=lambda group: _WORST_FIRST[level(group.issue)])

    def by_rule(self) -> list[RuleCount]:
        """How often each rule was broken: errors first, and then the commonest first."""
        totals: Counter[tuple[str, str]] = Counter()
        for group in self._groups:
            totals[level(group.issue), group.issue.rule] += group.count
        rows = (RuleCount(*key, total) for key, total in totals.items())
        return sorted(rows, key=lambda row: (_WORST_FIRST[row.severity], -row.total, row.rule))


def level(issue: Issue) -> str:
    """An issue's severity as a person is told it, to whom a fatal one is an error."""
    return "error" if issue.is_error else issue.severity
