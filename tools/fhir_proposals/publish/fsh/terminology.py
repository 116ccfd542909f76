"""CodeSystems and ValueSets as FSH."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.publish.fsh.syntax import IN_KEYWORDS, FshRule, code, identity, item, string
from fhir_proposals.publish.fsh.values import Assigner


def code_system_fsh(system: Resource, definitions: Definitions) -> str:
    """A CodeSystem item, with a rule for each concept."""
    assigner = Assigner(definitions, system["name"])
    rules = [
        *assigner.carets(system, "CodeSystem", (*IN_KEYWORDS, "concept")),
        *_concepts(system.get("concept", ()), assigner),
    ]
    return item({"CodeSystem": system["name"], **identity(system)}, rules)


def _concepts(concepts: Iterable[Mapping[str, Any]], assigner: Assigner) -> Iterator[FshRule]:
    for concept in concepts:
        # The definition is known by its place after the display.
        texts = [
            key for key in ("display", "definition") if key in concept and "display" in concept
        ]
        children = (
            *assigner.carets(concept, "CodeSystem.concept", ("code", "concept", *texts)),
            *_concepts(concept.get("concept", ()), assigner),
        )
        yield FshRule(
            code(concept["code"]), " ".join(string(concept[key]) for key in texts), children
        )


def value_set_fsh(value_set: Resource, definitions: Definitions) -> str:
    """A ValueSet item. Anything but a list of whole code systems is spelt out in caret rules."""
    compose = value_set.get("compose", {})
    includes = compose.get("include", ())
    plain = compose.keys() == {"include"} and all(part.keys() == {"system"} for part in includes)
    without = (*IN_KEYWORDS, "compose") if plain else IN_KEYWORDS
    rules = list(Assigner(definitions, value_set["name"]).carets(value_set, "ValueSet", without))
    if plain:
        rules += [FshRule("include", f"codes from system {part['system']}") for part in includes]
    return item({"ValueSet": value_set["name"], **identity(value_set)}, rules)
