"""Take from a resource the values that a policy searches and matches by."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.fhirpath import Environment, Hooks, Path, PathNode
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.references import parse_relative, unversioned
from fhir_proposals.proposal.policy.model import ResolvedWrite, RuleFailed, SearchRule

_SPECIAL = re.compile(r"[\\,|$]")


class Marks(NamedTuple):
    """What a rule's `match` finds in a resource."""

    codes: frozenset[str]
    """Codes, identifiers and references, in search syntax."""
    names: frozenset[str] = frozenset()
    """Texts and displays. Two things of one name may be the same, but only a code says so."""
    is_complete: bool = True
    """Whether every reference that it follows could be read."""

    def contradicts(self, other: "Marks") -> bool:
        """Whether some system codes both, and differently: one ingredient in two strengths."""
        shared = _systems(self.codes & other.codes)
        return bool(_systems(self.codes) & _systems(other.codes) - shared)


_FOUND_IS_ENOUGH = Marks(frozenset({"found"}))


def marks_of(
    rule: SearchRule, resource: Resource, resolve: Callable[[str], Resource | None]
) -> Marks:
    """Evaluate a rule's `match`. Without one, all that its search finds match one another."""
    if rule.match is None:
        return _FOUND_IS_ENOUGH
    unread = []

    def follow(reference: str, _: PathNode) -> Resource | None:
        if (target := resolve(reference)) is None:
            unread.append(reference)
        return target

    values = _values(rule, rule.match, resource, Environment(resource, hooks=Hooks(follow)))
    return marks_in(values)._replace(is_complete=not unread)


def marks_in(values: list[Any]) -> Marks:
    """The codes and the names in some elements."""
    return Marks(
        frozenset(term for value in values for term in _terms(value)),
        frozenset(name for value in values for name in _names(value)),
    )


def references_followed(rule: SearchRule, resource: Resource) -> list[str]:
    """What `marks_of` would resolve, so that it can all be read in one step beforehand."""
    followed: list[str] = []
    with suppress(RuleFailed):  # It fails again when it counts, and denies the entry then.
        marks_of(rule, resource, followed.append)
    return followed


def search_for(rule: SearchRule, write: ResolvedWrite, patient: str | None = None) -> str | None:
    """The URL-encoded search, or None if the entry lacks a value that it needs.

    Whatever the entry says stays one search value.
    """
    # A patient whom the proposal creates has no records to find.
    patient = patient if patient and parse_relative(patient) else None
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


def _found(
    rule: SearchRule, expression: Path, write: ResolvedWrite, patient: str | None
) -> list[str]:
    environment = Environment(variables={**write.variables(), "patient": patient})
    values = _values(rule, expression, write.after or write.before, environment)
    return list(dict.fromkeys(term for value in values for term in _terms(value)))


def _values(
    rule: SearchRule, expression: Path, focus: Resource | None, environment: Environment
) -> list[Any]:
    try:
        return expression.values(focus, environment)
    except Error as error:
        raise rule.scope.failure(str(error)) from None


def _names(value: Any) -> Iterator[str]:
    for holder in (value, *objects(value, "coding")) if isinstance(value, dict) else ():
        texts = (holder.get("text"), holder.get("display"))
        yield from (" ".join(text.casefold().split()) for text in texts if isinstance(text, str))


def _systems(codes: frozenset[str]) -> set[str]:
    """References, which have no system, count as one."""
    return {code.rpartition("|")[0] if "|" in code else "references" for code in codes}


def _terms(value: Any) -> Iterator[str]:
    """A primitive, Reference, CodeableConcept, Coding or Identifier in search syntax."""
    if not isinstance(value, dict):
        yield str(value).lower() if isinstance(value, bool) else _escaped(value)
    elif isinstance(reference := value.get("reference"), str):
        if parse_relative(reference):
            yield unversioned(reference)
    elif "coding" in value:
        yield from (term for coding in objects(value, "coding") for term in _terms(coding))
    elif code := value.get("code") or value.get("value"):
        yield f"{_escaped(value.get('system', ''))}|{_escaped(code)}"


def _escaped(value: Any) -> str:
    return _SPECIAL.sub(r"\\\g<0>", str(value))
