"""Fill in a policy's searches from an entry. Whatever the entry says stays one search value."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.fhirpath import Environment, Path
from fhir_proposals.proposal.metadata import objects
from fhir_proposals.proposal.policy.model import SearchRule, Write
from fhir_proposals.proposal.references import is_local, unversioned

_SPECIAL = re.compile(r"[\\,|$]")


def search_for(rule: SearchRule, write: Write, patient: str | None = None) -> str | None:
    """The URL-encoded search, or None if the entry lacks a value that it needs."""
    pairs = []
    for name, parts in rule.parameters:
        values = [""]
        for part in parts:
            found = [part] if isinstance(part, str) else _found(rule, part, write, patient)
            values = [start + end for start in values for end in found]
        if not values:
            return None
        pairs.append(f"{name}={quote(','.join(values), safe='')}")
    return f"{rule.type}?{'&'.join(pairs)}"


def _found(rule: SearchRule, expression: Path, write: Write, patient: str | None) -> list[str]:
    environment = Environment(variables={**write.variables(), "patient": patient})
    try:
        values = expression.values(write.after or write.before, environment)
    except Error as error:
        raise rule.scope.failure(str(error)) from None
    return list(dict.fromkeys(term for value in values for term in _terms(value)))


def _terms(value: Any) -> Iterator[str]:
    """A primitive, Reference, CodeableConcept, Coding or Identifier in search syntax."""
    if not isinstance(value, dict):
        yield str(value).lower() if isinstance(value, bool) else _escaped(value)
    elif isinstance(reference := value.get("reference"), str):
        if is_local(reference):
            yield unversioned(reference)
    elif "coding" in value:
        yield from (term for coding in objects(value, "coding") for term in _terms(coding))
    elif code := value.get("code") or value.get("value"):
        yield f"{_escaped(value.get('system', ''))}|{_escaped(code)}"


def _escaped(value: Any) -> str:
    return _SPECIAL.sub(r"\\\g<0>", str(value))
