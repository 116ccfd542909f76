"""List the codes of a value set, where the definitions at hand are enough to do so."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from fhir_proposals.fhir.jsonio import Resource

if TYPE_CHECKING:
    from fhir_proposals.fhir.definitions.registry import Definitions

Codes = Mapping[str, frozenset[str]]
"""Codes by the URL of their system."""

_Members = set[tuple[str, str]]


class _NotEnumerable(Exception):
    """The value set draws on something that only a terminology server knows."""


def enumerate_codes(url: str, definitions: "Definitions") -> Codes | None:
    """Every code of a value set, or None if they cannot all be listed."""
    try:
        members = _members(url, definitions, ())
    except _NotEnumerable:
        return None
    by_system: dict[str, set[str]] = {}
    for system, code in members:
        by_system.setdefault(system, set()).add(code)
    return {system: frozenset(codes) for system, codes in sorted(by_system.items())}


def flatten(items: Iterable[Resource], key: str) -> Iterator[Resource]:
    """Walk a tree of concepts (`concept`) or of an expansion's entries (`contains`)."""
    for item in items:
        yield item
        yield from flatten(item.get(key, ()), key)


def _members(url: str, definitions: "Definitions", inside: tuple[str, ...]) -> _Members:
    value_set = definitions.resource("ValueSet", url)
    if value_set is None or url in inside:
        raise _NotEnumerable
    try:
        return _composed(value_set.get("compose"), definitions, (*inside, url))
    except _NotEnumerable:
        expansion = value_set.get("expansion", {})
        entries = list(flatten(expansion.get("contains", ()), "contains"))
        marks = [extension["url"] for extension in expansion.get("extension", ())]
        partial = any(mark.endswith(("toocostly", "unclosed")) for mark in marks)
        if not entries or partial or expansion.get("total", 0) > len(entries):
            raise
        return {(e["system"], e["code"]) for e in entries if "code" in e and "system" in e}


def _composed(compose: Any, definitions: "Definitions", inside: tuple[str, ...]) -> _Members:
    if not compose:
        raise _NotEnumerable
    members: _Members = set()
    for clause in compose.get("include", ()):
        members |= _selected(clause, definitions, inside)
    for clause in compose.get("exclude", ()):
        members -= _selected(clause, definitions, inside)
    return members


def _selected(clause: Resource, definitions: "Definitions", inside: tuple[str, ...]) -> _Members:
    parts = [_members(url, definitions, inside) for url in clause.get("valueSet", ())]
    if system := clause.get("system"):
        parts.append({(system, code) for code in _system_codes(clause, definitions)})
    return set.intersection(*parts) if parts else set()


def _system_codes(clause: Resource, definitions: "Definitions") -> set[str]:
    if "concept" in clause:
        return {concept["code"] for concept in clause["concept"]}
    code_system = definitions.code_system(clause["system"])
    if code_system is None or code_system.get("content") != "complete":
        raise _NotEnumerable
    concepts = {c["code"]: c for c in flatten(code_system.get("concept", ()), "concept")}
    codes = set(concepts)
    for rule in clause.get("filter", ()):
        codes &= _filtered(concepts, rule)
    return codes


def _filtered(concepts: Mapping[str, Resource], rule: Resource) -> set[str]:
    operator, value = rule["op"], rule["value"]
    if rule["property"] in ("concept", "code"):
        if operator == "is-a":
            return {value} | _descendants(concepts, value)
        if operator == "descendent-of":
            return _descendants(concepts, value)
        if operator == "is-not-a":
            return set(concepts) - {value} - _descendants(concepts, value)
    raise _NotEnumerable


def _descendants(concepts: Mapping[str, Resource], code: str) -> set[str]:
    """A hierarchy is given by nesting, or by properties where a concept has several parents."""
    children: dict[str, list[str]] = {}
    for name, concept in concepts.items():
        children.setdefault(name, []).extend(c["code"] for c in concept.get("concept", ()))
        for link in concept.get("property", ()):
            if link["code"] == "child":
                children[name].append(link.get("valueCode"))
            elif link["code"] in ("parent", "subsumedBy"):
                children.setdefault(link.get("valueCode"), []).append(name)
    found: set[str] = set()
    waiting = [code]
    while waiting:
        new = set(children.get(waiting.pop(), ())) - found
        found |= new
        waiting.extend(new)
    return found
