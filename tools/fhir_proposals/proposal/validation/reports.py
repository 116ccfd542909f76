"""Verdicts for other programs: OperationOutcome, SARIF and JUnit. Each is written as it comes."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.text import visible
from fhir_proposals.fhir.validation import RULES
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.validation.text import format_verdict
from fhir_proposals.proposal.validation.verdict import Verdict

_FILE = "http://hl7.org/fhir/StructureDefinition/operationoutcome-file"
_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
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


def sarif_report(verdicts: Iterable[Verdict], guide: Guide) -> Iterator[str]:
    """SARIF 2.1.0, for code scanning."""
    rules: dict[str, dict[str, Any]] = {}
    yield f'{{"$schema":"{_SARIF_SCHEMA}","version":"2.1.0",'
    yield '"runs":[{"columnKind":"unicodeCodePoints","results":['
    for verdict in verdicts:
        for issue in verdict.issues:
            yield f"{',' if rules else ''}\n{dumps(_sarif_result(issue, verdict))}"
            if issue.rule not in rules:
                rules[issue.rule] = _sarif_rule(issue, guide)
    driver = {
        "name": "fhir-proposals",
        "semanticVersion": guide.version,
        "informationUri": f"{guide.canonical}/manual/validate.html",
        "rules": [rules[rule] for rule in sorted(rules)],
    }
    yield f'\n],"tool":{dumps({"driver": driver})}}}]}}\n'


def _sarif_text(words: str) -> dict[str, str]:
    """In SARIF's plain text, braces make a placeholder (3.11.5) and brackets a link (3.11.6)."""
    doubled = visible(words.strip()).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[][\\]", r"\\\g<0>", doubled) if "](" in doubled else doubled}


def _sarif_rule(issue: Issue, guide: Guide) -> dict[str, Any]:
    """The description of the rule that an issue breaks."""
    if ours := guide.rules.get(issue.rule):
        full, fix = f"{ours.sentence} {ours.reason}", ours.hint
    elif general := RULES.get(issue.rule):
        full, fix = general.summary, general.hint
    elif issue.code == "invariant":
        full, fix = issue.message, issue.hint
    else:
        # The message of any other may quote the data, and would not describe the rule.
        full, fix = f"The input breaks the rule {issue.rule}.", ""
    return {
        "id": issue.rule,
        "shortDescription": _sarif_text(re.split(r"(?<=\.) (?=[A-Z`])", full, maxsplit=1)[0]),
        "fullDescription": _sarif_text(full),
        "help": _sarif_text(f"{fix} See {issue.link}"),
        "helpUri": issue.link,
    }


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
    return {
        "ruleId": issue.rule,
        "level": _LEVELS[issue.severity],
        "message": _sarif_text(f"{issue.message} {issue.hint}"),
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
