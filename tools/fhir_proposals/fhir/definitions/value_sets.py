"""List the codes of a value set, where the definitions at hand are enough to do so."""

from collections.abc import Mapping
from functools import reduce
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions.concepts import flatten
from fhir_proposals.fhir.definitions.protocol import DefinitionSource
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects

Codes = Mapping[str, frozenset[str]]
"""Codes by the URL of their system."""

ANY_SYSTEM = "*"


class Membership(NamedTuple):
    """What the definitions at hand say of a value set."""

    codes: Codes
    """Codes that are certainly in it."""
    open: frozenset[str]
    """Systems, or `ANY_SYSTEM`, from which it may hold further codes."""


class _Part(NamedTuple):
    members: set[tuple[str, str]]
    open: set[str]

    def may_hold(self, system: str) -> bool:
        return system in self.open or ANY_SYSTEM in self.open


class _NotEnumerable(Exception):
    """A clause draws on something that only a terminology server knows."""


class _Listing(NamedTuple):
    """One listing in progress."""

    definitions: DefinitionSource
    only: str
    pins: dict[tuple[str, str], str]
    """By system and code, the version of the system that it was taken from, if one was named."""
    inside: tuple[Resource, ...] = ()
    """The value sets that lead here, since one may include itself."""

    def find(self, resource_type: str, canonical: str) -> Resource | None:
        """A definition by its URL, or by `#id` in the nearest value set that contains one."""
        if not canonical.startswith("#"):
            return self.definitions.resource(resource_type, canonical)
        contained = (each for outer in self.inside[::-1] for each in objects(outer, "contained"))
        return next((each for each in contained if each.get("id") == canonical[1:]), None)


def membership(
    value_set: Resource | None, definitions: DefinitionSource, only: str = ""
) -> Membership:
    """List a value set's codes, as far as that can be done.

    Given `only`, the answer holds for that code system alone, and the others are not read.
    """
    members, open_systems = _members(value_set, _Listing(definitions, only, {}))
    by_system: dict[str, set[str]] = {}
    for system, code in members:
        by_system.setdefault(system, set()).add(code)
    codes = {system: frozenset(codes) for system, codes in sorted(by_system.items())}
    return Membership(codes, frozenset(open_systems))


def _members(value_set: Resource | None, listing: _Listing) -> _Part:
    if value_set is None or any(value_set is outer for outer in listing.inside):
        return _Part(set(), {ANY_SYSTEM})
    expansion = value_set.get("expansion", {})
    # Whether an expansion is needed depends on all of the systems.
    only = "" if expansion else listing.only
    inner = listing._replace(only=only, inside=(*listing.inside, value_set))
    composed = _composed(value_set.get("compose"), inner)
    entries = list(flatten(expansion.get("contains", ()), "contains"))
    if not composed.open or not entries:
        return composed
    listed = {(e["system"], e["code"]) for e in entries if "code" in e and "system" in e}
    marks = [extension["url"] for extension in expansion.get("extension", ())]
    partial = any(mark.endswith(("toocostly", "unclosed")) for mark in marks)
    if partial or expansion.get("total", 0) > len(entries):
        return _Part(composed.members | listed, composed.open)
    return _Part(listed, set())


def _composed(compose: Any, listing: _Listing) -> _Part:
    if not compose:
        return _Part(set(), {ANY_SYSTEM})
    whole = _Part(set(), set())
    for clause in compose.get("include", ()):
        part = _selected(clause, listing)
        whole.members.update(part.members)
        whole.open.update(part.open)
    for clause in compose.get("exclude", ()):
        part = _selected(clause, listing._replace(pins={}))
        doubtful = {member for member in whole.members if part.may_hold(member[0])}
        whole.members.difference_update(part.members, doubtful)
        whole.open.update(system for system, _ in doubtful)
    if compose.get("inactive") is False:
        inactive = [m for m in whole.members if _is_inactive(m, listing)]
        whole.members.difference_update(inactive)
    return whole


def _selected(clause: Resource, listing: _Listing) -> _Part:
    if listing.only and clause.get("system", listing.only) != listing.only:
        return _Part(set(), set())
    parts = [_members(listing.find("ValueSet", url), listing) for url in clause.get("valueSet", ())]
    if system := clause.get("system"):
        try:
            parts.append(_Part(_system_members(clause, listing), set()))
        except _NotEnumerable:
            parts.append(_Part(set(), {system}))
    return reduce(_common, parts) if parts else _Part(set(), set())


def _common(a: _Part, b: _Part) -> _Part:
    """What is in both. A system stays open if one leaves it open and the other has codes of it."""
    open_systems = {
        system
        for one, other in ((a, b), (b, a))
        for system in other.open | {system for system, _ in other.members}
        if one.may_hold(system)
    }
    return _Part(a.members & b.members, open_systems)


def _system_members(clause: Resource, listing: _Listing) -> set[tuple[str, str]]:
    system, wanted = clause["system"], clause.get("version", "")
    versions = [wanted]
    if wanted == "*":  # R4: the codes of all versions.
        versions = listing.definitions.versions("CodeSystem", system) or [""]
    members: set[tuple[str, str]] = set()
    for version in versions:
        found = {(system, code) for code in _system_codes(clause, version, listing.definitions)}
        members |= found
        if version:
            listing.pins.update(dict.fromkeys(found, version))
    return members


def _code_system(system: str, version: str, definitions: DefinitionSource) -> Resource | None:
    return definitions.resource("CodeSystem", f"{system}|{version}" if version else system)


def _system_codes(clause: Resource, version: str, definitions: DefinitionSource) -> set[str]:
    if "concept" in clause:
        return {concept["code"] for concept in clause["concept"]}
    code_system = _code_system(clause["system"], version, definitions)
    if code_system is None or code_system.get("content") != "complete":
        raise _NotEnumerable
    concepts = definitions.concepts(code_system)
    codes = set(concepts.by_code)
    for rule in clause.get("filter", ()):
        if (selected := concepts.filtered(rule)) is None:
            raise _NotEnumerable
        codes &= selected
    return codes


def _is_inactive(member: tuple[str, str], listing: _Listing) -> bool:
    held = _code_system(member[0], listing.pins.get(member, ""), listing.definitions)
    return held is not None and listing.definitions.concepts(held).is_inactive(member[1])
