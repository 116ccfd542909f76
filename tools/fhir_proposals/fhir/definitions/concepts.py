"""The concepts of one code system, and the filters by which a value set picks among them."""

from collections.abc import Callable, Iterable
from functools import cached_property

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.patterns import PatternError, compile_pattern

_ITSELF = ("concept", "code")
_STANDARD = "http://hl7.org/fhir/concept-properties#"
_SYNONYMS = {"subsumedBy": "parent"}


def flatten(items: Iterable[Resource], key: str) -> list[Resource]:
    """A tree of concepts (`concept`) or of an expansion's entries (`contains`), parents first."""
    found = []
    for item in items:
        found.append(item)
        if key in item:
            found += flatten(item[key], key)
    return found


class Concepts:
    """A CodeSystem, indexed once for all the filters that draw on it."""

    def __init__(self, code_system: Resource) -> None:
        self.by_code = {c["code"]: c for c in flatten(code_system.get("concept", ()), "concept")}
        # A system may give one of R4's standard properties a code of its own.
        self._meanings = {"parent": "parent", "child": "child"} | {
            each["code"]: uri.removeprefix(_STANDARD)
            if (uri := each.get("uri", "")).startswith(_STANDARD)
            else each["code"]
            for each in code_system.get("property", ())
        }

    def filtered(self, rule: Resource) -> set[str] | None:
        """The codes that a filter selects, or None if only a terminology server can tell."""
        name, operator, value = (rule.get(key) for key in ("property", "op", "value"))
        if not isinstance(value, str) or not (name in _ITSELF or name in self._meanings):
            return None
        if name in _ITSELF and operator in ("is-a", "descendent-of", "is-not-a"):
            below = _reached(self._children, value)
            if operator != "descendent-of":
                below.add(value)
            return self.by_code.keys() - below if operator == "is-not-a" else below
        if name in _ITSELF and operator == "generalizes":
            return {value} | _reached(self._parents, value)
        if operator == "regex":
            return self._matching(str(name), value)
        listed = {each.strip() for each in value.split(",")}
        tests: dict[object, Callable[[list[str]], bool]] = {
            "=": lambda held: value in held,
            "in": lambda held: not listed.isdisjoint(held),
            "not-in": listed.isdisjoint,
            "exists": lambda held: bool(held) == (value == "true"),
        }
        if operator not in tests:
            return None
        return {code for code in self.by_code if tests[operator](self._values(code, str(name)))}

    def is_inactive(self, code: str) -> bool:
        """Whether a concept is marked as no longer in use."""
        return code in self.by_code and (
            "true" in self._values(code, "inactive")
            or not {"retired", "inactive"}.isdisjoint(self._values(code, "status"))
        )

    def _values(self, code: str, name: str) -> list[str]:
        """A concept's values of one property, as a filter writes them."""
        if name in _ITSELF:
            return [code]
        meaning = self._meaning(name)
        if meaning in ("parent", "child"):
            return (self._parents if meaning == "parent" else self._children).get(code, [])
        properties = self.by_code[code].get("property", ())
        stated = (each for each in properties if self._meaning(each["code"]) == meaning)
        return list(map(_value_of, stated))

    def _meaning(self, name: str) -> str:
        meaning: str = self._meanings.get(name, name)
        return _SYNONYMS.get(meaning, meaning)

    def _matching(self, name: str, pattern: str) -> set[str] | None:
        try:
            compiled = compile_pattern(pattern)
            return {
                code
                for code in self.by_code
                if any(compiled.matches(held, whole=True) for held in self._values(code, name))
            }
        except PatternError:
            return None

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        """A hierarchy is given by nesting, or by properties where a concept has several parents."""
        children: dict[str, list[str]] = {}
        for name, concept in self.by_code.items():
            if "concept" in concept:
                children.setdefault(name, []).extend(c["code"] for c in concept["concept"])
            for link in concept.get("property", ()):
                meaning = self._meaning(link["code"])
                if meaning == "child":
                    children.setdefault(name, []).append(_value_of(link))
                elif meaning == "parent":
                    children.setdefault(_value_of(link), []).append(name)
        return children

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        parents: dict[str, list[str]] = {}
        for parent, children in self._children.items():
            for child in children:
                parents.setdefault(child, []).append(parent)
        return parents


def _value_of(stated: Resource) -> str:
    value = next((value for key, value in stated.items() if key[:5] == "value"), "")
    if isinstance(value, dict):
        return str(value.get("code"))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _reached(links: dict[str, list[str]], start: str) -> set[str]:
    found: set[str] = set()
    waiting = [start]
    while waiting:
        new = set(links.get(waiting.pop(), ())) - found
        found |= new
        waiting.extend(new)
    return found
