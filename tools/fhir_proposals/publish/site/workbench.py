"""The checks behind the try-it page.

They run on Pyodide, so this may import only `fhir`, `guide` and `proposal`.
"""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.text import counted, visible
from fhir_proposals.proposal.chart import Chart, folder_chart
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.validation import Checker
from fhir_proposals.proposal.validation.grouping import IssueGroup, IssueGroups, level
from fhir_proposals.proposal.validation.recognise import BUNDLE
from fhir_proposals.proposal.view import build_view, render_html

_SENTENCE_END = re.compile(r"(?<=[.?]) ")
_OPTION = re.compile(r"[ `]--[a-z]")
_NO_OPTIONS = "This page has only R4 and this guide. `fhir-proposals validate` can check more."


@dataclass(frozen=True)
class Workbench:
    """Validates under one guide, and plans against one chart."""

    checker: Checker
    chart: Chart

    def judge(self, text: str | bytes) -> str:
        """Validate a resource, and plan it if it is a valid proposal. The result is JSON."""
        document = parse(text)
        verdict = self.checker.check_document(document)
        counts = Counter(map(level, verdict.issues))
        found = ", ".join(counted(counts[k], k) for k in ("error", "warning") if counts[k])
        state = "valid" if verdict.valid else "invalid"
        basis = f" against {visible(verdict.basis)}" if verdict.resource_type else ""
        headline = state.capitalize() + basis + (f" ({found})" if found else "")
        page = None
        if verdict.valid and BUNDLE in self.checker.kinds(verdict.profiles):
            page, applies = self.review_page(document.whole())
            if not applies:
                state = "blocked"
                headline += ", but it cannot be applied to the example chart"
        findings = [self._finding(group) for group in IssueGroups(verdict.issues).worst_first()]
        return dumps(
            {"state": state, "headline": f"{headline}.", "findings": findings, "plan": page}
        )

    def review_page(self, proposal: Resource) -> tuple[str, bool]:
        """What a reviewer would see, as HTML, and whether the proposal could be applied."""
        planned = plan(proposal, self.chart, guide=self.checker.guide)
        return render_html(build_view(planned)), planned.ok

    def _finding(self, group: IssueGroup) -> dict[str, Any]:
        issue = group.issue
        return {
            "severity": level(issue),
            "rule": visible(issue.rule),
            # The rule is on this site, wherever that is being served from.
            "link": issue.link.removeprefix(self.checker.guide.canonical + "/"),
            "path": visible(issue.path),
            "message": visible(issue.message),
            "hint": visible(_without_options(issue.hint)),
            "places": [(i.line, i.column) for i, _ in group.places if i.line],
            "count": group.count,
            "mixed": group.mixed,
        }


def bundled_workbench(chart_folder: str) -> Workbench:
    """The page's entry point. In a browser the bundled guide is the one that was published."""
    return Workbench(Checker(), folder_chart(chart_folder))


def _without_options(hint: str) -> str:
    """A hint may name an option of the command line, or say to load a package. The page cannot."""
    sentences = _SENTENCE_END.split(hint)
    kept = [sentence for sentence in sentences if not _OPTION.search(sentence)]
    is_possible = kept == sentences and "load " not in hint.lower()
    return hint if is_possible else " ".join([*kept, _NO_OPTIONS])
