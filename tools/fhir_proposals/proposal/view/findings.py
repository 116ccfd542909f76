"""Issues as flags: the field in words first, and the path second."""

import re
from collections.abc import Iterable, Iterator

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.text import printable, visible
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.view.model import Flag
from fhir_proposals.proposal.view.rows import LEVEL
from fhir_proposals.proposal.words import capitalised, element_words

_NO_INTENT = "cp-intent"
"""The validator's warning for what the flag `unsummarised` says."""
_NO_FIELD = re.compile(r"(Bundle(\.entry\[\d+\])?|[A-Z]\w*)?")
_IN_RECORD = re.compile(
    r"(?:Bundle\.entry\[\d+\]\.resource|(?!Bundle\b)[A-Z]\w*)\.(?!parameter)(.+)"
)
_MACHINERY = re.compile(r"\[\d+\]|\.?\w+\([^()]*\)|\[x\]|\.(?:doseAndRate|repeat|coding)\b")
_CHOSEN_TYPE = re.compile(r"(?<=[a-z])(Quantity|CodeableConcept|DateTime|Boolean|String)$")


def issue_flags(issues: Iterable[Issue], guide: Guide) -> Iterator[Flag]:
    """A flag for each issue, errors first."""
    for issue in sorted(issues, key=lambda issue: not issue.is_error):
        if issue.rule == _NO_INTENT:
            continue
        # The guide's warnings are advice to authors. As alarms they would dull the real ones.
        is_advice = not issue.is_error and issue.rule in guide.rules
        severity = "error" if issue.is_error else "information" if is_advice else issue.severity
        field = _field(issue.path)
        lead = f"{field}:" if field and field.lower() not in issue.message.lower() else ""
        lead = "For its author:" if is_advice else lead
        text = " ".join(filter(None, (lead, issue.message, issue.hint if issue.is_error else "")))
        unplaced = is_advice or _NO_FIELD.fullmatch(issue.path) or issue.path in issue.message
        yield Flag(
            severity,
            visible(issue.rule),
            printable(text),
            "" if unplaced else printable(issue.path),
        )


def _field(path: str) -> str:
    """`MedicationRequest.dosageInstruction[0].timing` as the words "dosage" and "timing"."""
    inside = _IN_RECORD.fullmatch(path)
    names = _MACHINERY.sub("", inside[1]).split(".") if inside else []
    return capitalised(LEVEL.join(element_words(_CHOSEN_TYPE.sub("", n)) for n in names if n))
