"""Verdicts for other programs: OperationOutcome, SARIF and JUnit. Each is written as it comes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.text import visible
from fhir_proposals.proposal.validation.text import format_verdict
from fhir_proposals.proposal.validation.verdict import Verdict

_FILE = "http://hl7.org/fhir/StructureDefinition/operationoutcome-file"
_LEVELS = {"fatal": "error", "error": "error", "warning": "warning", "information": "note"}


def outcome_report(verdicts: Iterable[Verdict]) -> Iterator[str]:
    """The OperationOutcome of one resource."""
    for verdict in verdicts:
        yield dumps(verdict.outcome(), indent=2) + "\n"


def bundle_report(verdicts: Iterable[Verdict]) -> Iterator[str]:
    """A Bundle with an OperationOutcome for each resource, naming its file as HL7's tools do."""
    yield '{"resourceType":"Bundle","type":"collection","entry":['
    for index, verdict in enumerate(verdicts):
        outcome = {
            **verdict.outcome(),
            "extension": [{"url": _FILE, "valueString": verdict.source}],
        }
        entry = {"fullUrl": f"urn:uuid:00000000-0000-8000-8000-{index:012x}", "resource": outcome}
        yield f"{',' if index else ''}\n{dumps(entry)}"
    yield "\n]}\n"


def sarif_report(verdicts: Iterable[Verdict]) -> Iterator[str]:
    """SARIF 2.1.0, for code scanning."""
    rules: dict[str, str] = {}
    yield '{"version":"2.1.0","runs":[{"columnKind":"unicodeCodePoints","results":['
    for verdict in verdicts:
        for issue in verdict.issues:
            yield f"{',' if rules else ''}\n{dumps(_sarif_result(issue, verdict))}"
            rules[issue.rule] = issue.link
    described = [{"id": rule, "helpUri": link} for rule, link in sorted(rules.items())]
    yield f'\n],"tool":{dumps({"driver": {"name": "fhir-proposals", "rules": described}})}}}]}}\n'


def _uri(name: str) -> str:
    file = Path(name)
    return file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="surrogateescape")


def _sarif_result(issue: Issue, verdict: Verdict) -> dict[str, Any]:
    location: dict[str, Any] = {
        "physicalLocation": {
            "artifactLocation": {"uri": _uri(verdict.name)},
            "region": {"startLine": issue.line or 1, "startColumn": issue.column or 1},
        }
    }
    if issue.path:
        location["logicalLocations"] = [{"fullyQualifiedName": issue.path, "kind": "element"}]
    # In SARIF's plain text, square brackets can make a link.
    message = f"{issue.message} {issue.hint}".rstrip().replace("](", r"\](")
    return {
        "ruleId": issue.rule,
        "level": _LEVELS[issue.severity],
        "message": {"text": visible(message)},
        "locations": [location],
        "properties": {"checkedAgainst": verdict.basis},
    }


def junit_report(verdicts: Iterable[Verdict]) -> Iterator[str]:
    """JUnit XML, with a test case for each resource. Its counts come first, so it cannot stream."""
    cases, failures = [], 0
    for verdict in verdicts:
        details = escape(format_verdict(verdict))
        first = next((issue for issue in verdict.issues if issue.is_error), None)
        if first:
            failures += 1
            about = f"type={_attribute(first.rule)} message={_attribute(first.message)}"
            body = f"<failure {about}>{details}</failure>"
        else:
            body = f"<system-out>{details}</system-out>"
        names = f"classname={_attribute(verdict.basis)} name={_attribute(verdict.source)}"
        cases.append(f"    <testcase {names}>{body}</testcase>\n")
    counts = f'name="fhir-proposals validate" tests="{len(cases)}" failures="{failures}" errors="0"'
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {counts}>\n  <testsuite {counts}>\n'
    yield from cases
    yield "  </testsuite>\n</testsuites>\n"


def _attribute(words: str) -> str:
    return quoteattr(visible(words))
