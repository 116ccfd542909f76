"""Compare what is asked of systems: requirements, rules, lifecycle, prose and capabilities."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values
from fhir_proposals.publish.compare.model import (
    Difference,
    member_changes,
    rewordings,
    value_change,
)

Catalogue = Mapping[str, Any]
_EXPECTATION = "http://hl7.org/fhir/StructureDefinition/capabilitystatement-expectation"


def compare_requirements(old: Catalogue, new: Catalogue) -> Iterator[Difference]:
    """A SHALL that is new, reworded or laid on another actor breaks. No tool can read intent."""
    before, after = ({r["id"]: r for r in side.get("requirements", ())} for side in (old, new))
    for name in before | after:
        was, now = before.get(name, {}), after.get(name, {})
        binding = now.get("verb", "").startswith("SHALL")
        if not (was and now):
            yield Difference(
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


def compare_rules(old: Catalogue, new: Catalogue) -> Iterator[Difference]:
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
        if was and now:
            for key in ("profile", "context"):
                yield from value_change(name, key, was.get(key), now.get(key), breaking)
            yield from rewordings(name, was, now, ("reason", "hint"))


def compare_transitions(old: Catalogue, new: Catalogue) -> Iterator[Difference]:
    """A transition that is no longer permitted, to anyone or to one actor, breaks."""
    before, after = (
        {f"{step['source']} → {step['target']}": step for step in side.get("transitions", ())}
        for side in (old, new)
    )
    yield from member_changes("", "transition", before, after, adding_breaks=False)
    for name in (name for name in after if name in before):
        was, now = before[name], after[name]
        yield from member_changes(name, "actor", was["actors"], now["actors"], adding_breaks=False)
        yield from rewordings(name, was, now, ("when",))


def compare_pages(old: Catalogue, new: Catalogue) -> Iterator[Difference]:
    """The normative pages define the requirements' terms and procedures, so any edit may break."""
    before, after = old.get("pages", {}), new.get("pages", {})
    for name in before | after:
        was, now = before.get(name, []), after.get(name, [])
        for kind, *ends in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
            if kind != "equal":
                gone, come = was[ends[0] : ends[1]], now[ends[2] : ends[3]]
                yield Difference(name, "text", "\n".join(gone), "\n".join(come), True)


def compare_capabilities(old: Resource, new: Resource) -> Iterator[Difference]:
    """A capability that becomes a SHALL breaks, and so does a new meaning of Must Support."""
    before, after = dict(_capabilities(old)), dict(_capabilities(new))
    for name in before | after:
        now = after.get(name)
        yield from value_change(name, "capability", before.get(name), now, now == "SHALL")
    yield from value_change("", "must support", _must_support(old), _must_support(new), True)


def _must_support(statement: Resource) -> str:
    texts = (rest.get("documentation", "") for rest in statement.get("rest", ()))
    return " ".join(text.partition("\n")[0] for text in texts if text.startswith("Must Support:"))


def expectation(item: Mapping[str, Any]) -> str:
    """How strongly a CapabilityStatement asks for an item. Unmarked, it is a SHALL."""
    return str(next(iter(extension_values(item, _EXPECTATION)), "SHALL"))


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
