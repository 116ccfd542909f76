"""What the try-it page calls on Pyodide. It may import only `fhir`, `guide` and `proposal`."""

from functools import cache
from typing import Any

from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.text import visible
from fhir_proposals.proposal.chart import Chart, folder_chart
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.validation import Checker
from fhir_proposals.proposal.validation.recognise import BUNDLE
from fhir_proposals.proposal.view import build_view, render_html


@cache
def _tools(chart_folder: str) -> tuple[Checker, Chart]:
    return Checker(), folder_chart(chart_folder)


def judge(text: str, chart_folder: str = "chart") -> str:
    """Validate a resource, and plan it if it is a valid proposal. The result is JSON."""
    checker, chart = _tools(chart_folder)
    document = parse(text)
    verdict = checker.check_document(document)
    issues = [_shown(issue, checker.guide.canonical) for issue in verdict.issues]
    basis = f" against {verdict.basis}" if verdict.resource_type else ""
    result = {"state": "valid", "headline": f"Valid{basis}.", "issues": issues}
    if not verdict.valid or document.resource is None:
        errors = sum(issue.is_error for issue in verdict.issues)
        headline = f"Invalid{basis}: {errors} error{'s' * (errors > 1)}."
        result |= {"state": "invalid", "headline": headline}
    elif BUNDLE in checker.kinds(verdict.profiles):
        planned = plan(document.resource, chart)
        result["plan"] = render_html(build_view(planned))
        if not planned.ok:
            headline = f"Valid{basis}, but it cannot be applied to the example chart."
            result |= {"state": "blocked", "headline": headline}
    return dumps(result)


def _shown(issue: Issue, canonical: str) -> dict[str, Any]:
    texts = {name: visible(getattr(issue, name)) for name in ("rule", "path", "message", "hint")}
    # The rule is on this site, wherever that is being served from.
    link = issue.link.removeprefix(canonical + "/")
    return {**texts, "severity": issue.severity, "line": issue.line, "link": link}
