"""The versions of a proposal's grounds, as a Task and a decision record them."""

import re

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import Resource, loads
from fhir_proposals.fhir.lookup import extension_values, extensions
from fhir_proposals.fhir.references import split_version, versioned
from fhir_proposals.guide import Guide
from fhir_proposals.review.records.elements import extension_value

EVIDENCE = "evidence"

Fingerprint = dict[str, dict[str, str]]
"""For `EVIDENCE` and for each search, the version of every record found, by its reference."""

_SEARCH = re.compile(r"[A-Z][A-Za-z]+\?.+")


def grounds_extensions(grounds: Fingerprint, guide: Guide) -> list[Resource]:
    """One extension for the evidence, if there is any, and one for each search."""
    written = []
    for source, versions in grounds.items():
        parts = [] if source == EVIDENCE else [{"url": "search", "valueString": source}]
        parts += (
            {"url": "version", "valueString": versioned(*item)} for item in sorted(versions.items())
        )
        written += [{"url": guide.url("grounds"), "extension": parts}] if parts else []
    return written


def read_fingerprint(holder: Resource, guide: Guide) -> Fingerprint | None:
    """What those extensions say, or None if there are none."""
    found = extensions(holder, guide.url("grounds"))
    grounds: Fingerprint = {EVIDENCE: {}}
    for item in found:
        source = str(extension_value(item, "search") or EVIDENCE)
        if source == EVIDENCE or _SEARCH.fullmatch(source):
            versions = map(str, extension_values(item, "version"))
            grounds.setdefault(source, {}).update(map(split_version, versions))
    return grounds if found else None


def first_fingerprint(written: str | None) -> Fingerprint | None:
    """What release 0.1 kept as JSON in a Task's input, where "?" marked withheld evidence."""
    try:
        return {
            source: {name: version for name, version in found.items() if version != "?"}
            for source, found in loads(written or "")["versions"].items()
        }
    except (ParseError, AttributeError, KeyError, TypeError):
        return None
