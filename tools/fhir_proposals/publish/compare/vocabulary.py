"""Compare code systems and value sets."""

from collections.abc import Iterator, Mapping
from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.definitions.concepts import Concepts
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.publish.compare.model import (
    Difference,
    member_changes,
    rewordings,
    shown,
    value_change,
)


def compare_code_systems(old: Resource, new: Resource) -> Iterator[Difference]:
    """Codes that came or went, and what changed about the rest."""
    for key in ("content", "caseSensitive"):
        yield from value_change("", key, old.get(key), new.get(key), True)
    before, after = Concepts(old).by_code, Concepts(new).by_code
    yield from member_changes("", "code", before, after, adding_breaks=False)
    for code in (code for code in after if code in before):
        was, now = before[code], after[code]
        # Validators check a Coding's display against the code system.
        yield from value_change(code, "display", was.get("display"), now.get("display"), True)
        yield from rewordings(code, was, now, ("definition",))
        yield from member_changes(
            code, "property", _properties(was), _properties(now), adding_breaks=False
        )


def _properties(concept: Mapping[str, Any]) -> list[str]:
    return [
        f"{item['code']} = {shown(value)}"
        for item in concept.get("property", ())
        for key, value in item.items()
        if key.startswith("value")
    ]


def compare_value_sets(
    old: Resource, new: Resource, old_definitions: Definitions, new_definitions: Definitions
) -> Iterator[Difference]:
    """By their codes where both can be listed, and otherwise by how they are composed."""
    before, after = old_definitions.codes(old["url"]), new_definitions.codes(new["url"])
    if before is not None and after is not None:
        was, now = (
            [f"{system}#{code}" for system, codes in listed.items() for code in codes]
            for listed in (before, after)
        )
        yield from member_changes("", "code", was, now, adding_breaks=False)
        return
    for part in ("include", "exclude"):
        was, now = _selections(old, part), _selections(new, part)
        yield from member_changes("", part, was, now, adding_breaks=part == "exclude")


def _selections(value_set: Resource, part: str) -> list[str]:
    selections = []
    for item in value_set.get("compose", {}).get(part, ()):
        codes = [f"{item.get('system')}#{concept['code']}" for concept in item.get("concept", ())]
        selections += codes or [shown(item)]
    return selections
