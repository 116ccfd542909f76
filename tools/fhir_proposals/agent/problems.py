"""Tell an agent what to change, with whatever may quote the chart marked as untrusted."""

import secrets
from collections.abc import Iterable

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import visible
from fhir_proposals.proposal.model import Plan

_MOST = 20
_QUOTE_ONLY_REFERENCES = ("reference-missing",)


def untrusted(text: str, separator: str = "") -> str:
    """Text inside a tag that cannot be guessed, so that nothing in it can close the tag."""
    tag = f"chart-data-{secrets.token_hex(8)}"
    return separator.join((f"<{tag}>", visible(text), f"</{tag}>"))


def problems_of(plan: Plan) -> list[str]:
    """Why a plan cannot be approved or would write nothing, for each change in turn."""
    found = problems_in(plan.issues)
    for entry in plan.entries:
        change = f"Change {entry.index + 1} ({entry.target or f'the new {entry.type}'})"
        found += problems_in(entry.issues, change)
        if not (entry.outcome.writes or entry.outcome.blocks):
            found.append(f"{change} would write nothing: the chart is already so. Leave it out.")
    return found[:_MOST]


def problems_in(issues: Iterable[Issue], change: str = "") -> list[str]:
    """The errors among some issues, each with its rule, its place and its hint."""
    errors = {(i.rule, i.path, i.message): i for i in issues if i.is_error}
    return [_problem(issue, change) for issue in errors.values()][:_MOST]


def _problem(issue: Issue, change: str) -> str:
    if issue.rule in _QUOTE_ONLY_REFERENCES:
        return issue.message
    place = "" if change and issue.path.startswith("Bundle") else issue.path
    said = ": ".join(filter(None, (place, f"{issue.message} {issue.hint}".strip())))
    return f"{change or 'The proposal'} breaks the rule {issue.rule}. {untrusted(said)}"
