"""Say what a terminology server calls the codes that a proposal writes.

A reviewer reads names, and the chart acts on codes. The author wrote both.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.validation import Coding, TerminologyServer
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.concepts import is_drug, names_another
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.words import listing

_WORD = re.compile(r"[^\W\d_]{3,}")
_COMMON_WORDS = frozenset({
    "and", "the", "with", "for", "oral", "tablet", "capsule", "solution", "injection", "mcg",
    "hydrochloride", "sodium", "extended", "release", "disorder", "finding", "procedure",
})  # fmt: skip


def with_code_names(
    entries: Sequence[EntryPlan], server: TerminologyServer | None, context: Context
) -> tuple[list[EntryPlan], list[Issue]]:
    """The entries with the server's name for each new code, and a note of names left unchecked.

    Codes of the systems that the definitions hold are the validator's to check.
    """
    named, unchecked = list(entries), []
    for entry in (entry for entry in entries if entry.outcome.writes):
        known = set(_codings(entry.basis))
        for coding, label in dict.fromkeys(_codings(entry.proposed)):
            held = context.definitions.code_system(coding.system) or {}
            if (coding, label) in known or held.get("content") == "complete":
                continue
            if server and (name := server.validate_code(coding, None).display):
                named[entry.index] = _named(named[entry.index], coding, label, name)
            elif label or coding.display:
                unchecked.append(coding.system)
    if not unchecked:
        return named, []
    checker = "The terminology server does not know" if server else "No terminology server checked"
    message = f"The names of the new codes are the author's. {checker} {listing(unchecked)}."
    return named, [Issue("information", "names-unchecked", message, "Bundle")]


def _named(entry: EntryPlan, coding: Coding, label: str, name: str) -> EntryPlan:
    said = f"The terminology server calls the code {coding.code} “{name}”"
    for own in (label, coding.display):
        concept = {"text": own, "coding": [{"system": coding.system, "display": name}]}
        is_unrelated = _words(own) and _words(name) and _words(own).isdisjoint(_words(name))
        if is_unrelated or (is_drug(concept) and names_another(concept)):
            message = f"{said}, but the author calls it “{own}”. The chart will act on the code."
            misnamed = replace(entry, misnamed=(*entry.misnamed, name))
            return misnamed.noting([entry.issue("code-name-differs", message, "warning")])
    return entry.noting([entry.issue("code-name", f"{said}.", "information")])


def _words(name: str) -> set[str]:
    return set(_WORD.findall(name.casefold())) - _COMMON_WORDS


def _codings(resource: Resource | None) -> Iterator[tuple[Coding, str]]:
    """Each coding of each CodeableConcept, with that concept's text."""
    containers: list[Any] = [resource or {}]
    for container in containers:
        if isinstance(container, dict) and "coding" in container:
            for each in objects(container, "coding"):
                coding = Coding(*(text(each, key) for key in Coding._fields))
                if coding.system and coding.code:
                    yield coding, text(container, "text")
        items = container.values() if isinstance(container, dict) else container
        containers += [item for item in items if isinstance(item, (dict, list))]
