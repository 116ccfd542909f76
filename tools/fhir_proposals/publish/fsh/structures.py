"""Profiles and extensions as FSH, rule by rule from their differentials."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE, Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.publish.fsh.syntax import IN_KEYWORDS, FshRule, code, identity, item, string
from fhir_proposals.publish.fsh.values import Assigner, literal

Element = dict[str, Any]

_FROM_THE_PARENT = ("fhirVersion", "kind", "abstract", "type", "baseDefinition", "derivation")
_IN_RULES = ("context", "snapshot", "differential")


def structure_fsh(structure: Resource, definitions: Definitions) -> str:
    """A Profile or an Extension item, followed by an Invariant item for each constraint."""
    assigner = Assigner(definitions, structure["name"])
    elements = structure["differential"]["element"]
    without = (*IN_KEYWORDS, *_FROM_THE_PARENT, *_IN_RULES)
    rules = list(assigner.carets(structure, "StructureDefinition", without))
    for element in _in_rule_order(elements):
        rules += _element_rules(dict(element), assigner)
    keywords = {
        "Extension" if structure["type"] == "Extension" else "Profile": structure["name"],
        "Parent": _short(structure["baseDefinition"]),
        **identity(structure),
        "Context": ", ".join(context["expression"] for context in structure.get("context", ())),
    }
    constraints = (found for element in elements for found in element.get("constraint", ()))
    return "\n".join([item(keywords, rules), *(_invariant(c, assigner) for c in constraints)])


def _in_rule_order(elements: list[Element]) -> list[Element]:
    """The order in which SUSHI arrives at the same differential.

    It starts a slice as a copy of the sliced element's children. It then repeats their own slices
    in the differential, and leaves out what the slice restates. So the rules for those come last.
    """
    in_slices = (re.fullmatch(r"([^:]+):[^.]+(\..+)", element["id"]) for element in elements)
    restated = {(found[1], found[2]) for found in in_slices if found}

    def comes_last(element: Element) -> bool:
        sliced = "slicing" in element or ":" in element["id"]
        return any(
            element["id"] == parent + child or (sliced and element["id"].startswith(parent + "."))
            for parent, child in restated
        )

    return sorted(elements, key=comes_last)


def _element_rules(element: Element, assigner: Assigner) -> Iterator[FshRule]:
    """Each step takes the fields that it can say out of `element`; carets say the rest."""
    element_id = element.pop("id")
    path = _path(element_id)
    del element["path"]
    if element_id.startswith("Extension") and path.rpartition(".")[2] == "url":
        element.pop("fixedUri", None)  # SUSHI fixes the URL of an extension, and of each part.
    if "sliceName" in element and "max" in element:
        yield _contains(path, element)
    element.pop("sliceName", None)  # Without a maximum it is inherited, and is only narrowed.
    tails = [
        _bounds(element),
        _only(element),
        _binding(element),
        _required_value(element, assigner.definitions),
        _obeys(element),
    ]
    yield from (FshRule(path, tail) for tail in tails if tail)
    yield from assigner.carets(element, "ElementDefinition", (), on=path)


def _path(element_id: str) -> str:
    """`Bundle.entry:patch.request` is `entry[patch].request`, and the root is `.`."""
    return re.sub(r":([^.]+)", r"[\1]", element_id.partition(".")[2]) or "."


def _short(url: str) -> str:
    """An R4 type goes by its name."""
    return url.removeprefix(CORE_BASE)


def _contains(path: str, element: Element) -> FshRule:
    name = element.pop("sliceName")
    sliced = path.removesuffix(f"[{name}]")
    match element.get("type"):
        case [{"code": "Extension", "profile": [url]}]:
            del element["type"]
            name = f"{url} named {name}"
    return FshRule(sliced, f"contains {name} {_bounds(element)}")


def _bounds(element: Element) -> str:
    cardinality = f"{element.pop('min', '')}..{element.pop('max', '')}"
    words = [] if cardinality == ".." else [cardinality]
    if element.get("mustSupport"):
        del element["mustSupport"]
        words.append("MS")
    return " ".join(words)


def _only(element: Element) -> str:
    def names(declared: Mapping[str, Any]) -> str:
        if targets := declared.get("targetProfile"):
            return f"{declared['code'].title()}({' or '.join(map(_short, targets))})"
        return " or ".join(map(_short, declared.get("profile", [declared["code"]])))

    types = element.pop("type", ())
    return f"only {' or '.join(map(names, types))}" if types else ""


def _binding(element: Element) -> str:
    binding = dict(element.pop("binding", {}))
    if not binding:
        return ""
    tail = f"from {binding.pop('valueSet')} ({binding.pop('strength')})"
    if binding:
        element["binding"] = binding
    return tail


def _required_value(element: Element, definitions: Definitions) -> str:
    fields = definitions.known_type("ElementDefinition")
    for key in element:
        child, type_name = fields.keys[key]
        if child.name in ("pattern", "fixed") and (written := literal(element[key], type_name)):
            del element[key]
            return f"= {written}" + (" (exactly)" if child.name == "fixed" else "")
    return ""


def _obeys(element: Element) -> str:
    keys = [constraint["key"] for constraint in element.pop("constraint", ())]
    return f"obeys {' and '.join(keys)}" if keys else ""


def _invariant(constraint: Mapping[str, Any], assigner: Assigner) -> str:
    keywords = {
        "Invariant": constraint["key"],
        "Description": string(constraint["human"]),
        "Severity": code(constraint["severity"]),
    }
    # SUSHI sets the source to the profile that obeys the invariant.
    without = ("key", "human", "severity", "source")
    return item(keywords, assigner.children(constraint, "ElementDefinition.constraint", without))
