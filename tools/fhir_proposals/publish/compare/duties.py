"""Compare what is asked of systems: requirements, checked rules, the lifecycle, capabilities."""

from collections.abc import Iterator, Mapping
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.publish.compare.model import (
    Change,
    member_changes,
    rewordings,
    value_change,
)

Catalogue = Mapping[str, Any]
_EXPECTATION = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"


def compare_requirements(old: Catalogue, new: Catalogue) -> Iterator[Change]:
    """A SHALL that is new, reworded or laid on another actor breaks. No tool can read intent."""
    before, after = ({r["id"]: r for r in side.get("requirements", ())} for side in (old, new))
    for name in before | after:
        was, now = before.get(name, {}), after.get(name, {})
        binding = now.get("verb", "").startswith("SHALL")
        if not (was and now):
            yield Change(
                name, "requirement", was.get("sentence", ""), now.get("sentence", ""), binding
            )
            continue
        for key in ("verb", "sentence"):
            yield from value_change(name, key, was[key], now[key], binding)
        for change in member_changes(
            name, "actor", was["actors"], now["actors"], adding_breaks=True
        ):
            yield change._replace(breaking=change.breaking and binding)
        yield from rewordings(name, was, now, ("title", "reason"))


def compare_rules(old: Catalogue, new: Catalogue) -> Iterator[Change]:
    """The rules that no invariant can say. The others are compared within their profiles."""
    before, after = (
        {r["id"]: r for r in side.get("rules", ()) if not r.get("expression")}
        for side in (old, new)
    )
    for name in before | after:
        was, now = before.get(name), after.get(name)
        texts = [rule and f"{rule['severity']}: {rule['sentence']}" for rule in (was, now)]
        breaking = now is not None and now["severity"] == "error"
        yield from value_change(name, "rule", texts[0], texts[1], breaking)


def compare_transitions(old: Catalogue, new: Catalogue) -> Iterator[Change]:
    """A transition that is no longer permitted breaks."""
    before, after = (
        [f"{source} → {target}" for source, target in side.get("transitions", ())]
        for side in (old, new)
    )
    return member_changes("", "transition", before, after, adding_breaks=False)


def compare_capabilities(old: Resource, new: Resource) -> Iterator[Change]:
    """A capability that becomes a SHALL breaks."""
    before, after = dict(_capabilities(old)), dict(_capabilities(new))
    for name in before | after:
        now = after.get(name)
        yield from value_change(name, "capability", before.get(name), now, now == "SHALL")


def expectation(item: Mapping[str, Any]) -> str:
    """How strongly a CapabilityStatement asks for an item. Unmarked, it is a SHALL."""
    marks = (e["valueCode"] for e in item.get("extension", ()) if e["url"] == _EXPECTATION)
    return str(next(marks, "SHALL"))


def _capabilities(statement: Resource) -> Iterator[tuple[str, str]]:
    for rest in statement.get("rest", ()):
        for holder in (rest, *rest.get("resource", ())):
            where = f"{rest['mode']} {holder.get('type', 'system')}"
            yield where, expectation(holder)
            for part in ("interaction", "searchParam", "operation"):
                for item in holder.get(part, ()):
                    yield f"{where} {part} {item.get('code') or item['name']}", expectation(item)
            for profile in holder.get("supportedProfile", ()):
                yield f"{where} profile {profile}", expectation(holder)
            for key in ("versioning", "readHistory", "conditionalCreate", "updateCreate"):
                if value := holder.get(key):
                    yield f"{where} {key} {value}", expectation(holder)
