"""R4's types as navigation needs them: what children each has, and under which JSON keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from fhir_proposals.fhir.jsonio import Resource

CORE_BASE = "http://hl7.org/fhir/StructureDefinition/"

Kind = Literal["primitive", "complex", "backbone", "resource"]

_KINDS: dict[str, Kind] = {
    "primitive-type": "primitive",
    "complex-type": "complex",
    "resource": "resource",
}
_FHIR_TYPE = CORE_BASE + "structuredefinition-fhir-type"


class Child(NamedTuple):
    """An element of a type."""

    name: str
    """As FHIRPath spells it: `value`, for `value[x]`."""
    types: tuple[str, ...]
    """Names for `Definitions.type`. A backbone element's type is named by its path."""
    keys: tuple[str, ...]
    """The JSON key for each of `types`."""
    choice: bool
    repeats: bool
    required: bool
    modifier: bool
    element: Mapping[str, Any]
    """The ElementDefinition."""


@dataclass(frozen=True, eq=False)
class Type:
    """A data type, a resource, or a backbone element such as `Patient.contact`."""

    name: str
    kind: Kind
    abstract: bool
    lineage: tuple[str, ...]
    """This type and those it derives from: `("code", "string", "Element")`."""
    children: Mapping[str, Child]
    """By name, in R4's order. A primitive has `id` and `extension`; its value is no child."""
    keys: Mapping[str, tuple[Child, str]]
    """By JSON key: the child, and the type that the key selects."""

    @cached_property
    def ranks(self) -> Mapping[str, int]:
        """The place of each JSON key in R4's order."""
        keys = (spelling for key in self.keys for spelling in (key, "_" + key))
        return {key: rank for rank, key in enumerate(("resourceType", *keys))}


def type_name(element: Mapping[str, Any], declared: Mapping[str, Any]) -> str:
    """The FHIR type that one entry of an ElementDefinition's `type` names."""
    code: str = declared.get("code", "")
    if not code.startswith("http://hl7.org/fhirpath/"):
        return code
    # R4's snapshots call a resource's id a string, though its pages and every validator say id.
    if element.get("base", {}).get("path") == "Resource.id":
        return "id"
    named = (x.get("valueUrl") for x in declared.get("extension", ()) if x["url"] == _FHIR_TYPE)
    return next(named, None) or "string"


def types_of(structure: Resource, ancestors: tuple[str, ...]) -> dict[str, Type]:
    """The type that a base StructureDefinition defines, and its backbone elements."""
    root, kind = structure["type"], _KINDS[structure["kind"]]
    elements = structure["snapshot"]["element"][1:]
    parents = {element["path"].rpartition(".")[0] for element in elements}
    members: dict[str, list[Child]] = {root: []}
    lineages = {root: (root, *ancestors)}
    for element in elements:
        path = element["path"]
        parent, _, name = path.rpartition(".")
        if kind == "primitive" and name == "value":
            continue
        if path in parents:
            members[path] = []
            lineages[path] = tuple(dict.fromkeys((path, element["type"][0]["code"], "Element")))
        members[parent].append(_child(name, element, path in parents))
    return {
        name: Type(
            name,
            kind if name == root else "backbone",
            name == root and structure["abstract"],
            lineages[name],
            {child.name: child for child in children},
            {k: (c, t) for c in children for k, t in zip(c.keys, c.types, strict=True)},
        )
        for name, children in members.items()
    }


def _child(name: str, element: Mapping[str, Any], backbone: bool) -> Child:
    types: tuple[str, ...]
    if backbone:
        types = (element["path"],)
    elif "contentReference" in element:
        types = (element["contentReference"].partition("#")[2],)
    else:
        types = tuple(dict.fromkeys(type_name(element, declared) for declared in element["type"]))
    choice = name.endswith("[x]")
    name = name.removesuffix("[x]")
    keys = tuple(name + t[0].upper() + t[1:] for t in types) if choice else (name,)
    repeats = element["max"] not in ("0", "1")
    modifier = element.get("isModifier", False)
    return Child(name, types, keys, choice, repeats, element["min"] > 0, modifier, element)
