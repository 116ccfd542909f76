"""One element of a differential, from the few words that the guide's source says about it."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import CORE_BASE, Child, Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.about import About
from fhir_proposals.guide.source import Source

KEYS = (
    "short definition card type extension profile targets pattern binding strength slice-by support"
)

_CARDINALITY = re.compile(r"(\d{1,4})\.\.(\d{1,4}|\*)")
_STRENGTHS = ("required", "extensible", "preferred")


class Names(NamedTuple):
    """What an element may refer to."""

    about: About
    base: Definitions
    profiles: Mapping[str, str]
    """The resource type of each of the guide's profiles."""
    extensions: Collection[str]
    terminology: Mapping[tuple[str, str], Resource]
    """Code systems and value sets, by type and id."""


def path_of(element_id: str) -> str:
    """An element's id without its slice names."""
    return re.sub(r":[^.]*", "", element_id)


def base_child(key: Source, root: str, definitions: Definitions) -> Child:
    """What R4 says about the element with this id."""
    first, *names = path_of(key.text()).split(".")
    if first != root or not names:
        key.fail(f"'{key.text()}' is not an element of {root}.")
    type_name = root
    for name in names:
        parent = definitions.type(type_name)
        children = (
            {c.name + "[x]" * c.choice: c for c in parent.children.values()} if parent else {}
        )
        child = children[key.known(name, children, f"element of {type_name}:")]
        type_name = child.types[0]
    return child


def cardinality(source: Source) -> tuple[int, str]:
    """Read `1..*`."""
    found = _CARDINALITY.fullmatch(source.text())
    if not found or (found[2] != "*" and int(found[1]) > int(found[2])):
        source.fail(f"'{source.text()}' is not a cardinality such as 0..1 or 1..*.")
    return int(found[1]), found[2]


def read_element(element_id: str, fields: dict[str, Source], base: Child, names: Names) -> Resource:
    """An ElementDefinition."""
    element: Resource = {"id": element_id, "path": path_of(element_id)}
    slice_name = element_id.rpartition(".")[2].partition(":")[2]
    if slice_name:
        element["sliceName"] = slice_name
    if "slice-by" in fields:
        element["slicing"] = slicing(fields["slice-by"].text())
    element |= {key: fields[key].text() for key in ("short", "definition") if key in fields}
    if "card" in fields:
        element |= _bounds(fields["card"], base, bool(slice_name))
    if types := _types(fields, base, names):
        element["type"] = types
    if "pattern" in fields:
        element |= _pattern(fields["pattern"], base.types[0], names)
    if "support" in fields and fields["support"].boolean():
        element["mustSupport"] = True
    if "binding" in fields:
        element["binding"] = binding(fields, names)
    return element


def slicing(discriminator: str) -> Resource:
    """Open slicing by value, the only kind for which validators explain a failure well."""
    by_value = {"type": "value", "path": discriminator}
    return {"discriminator": [by_value], "ordered": False, "rules": "open"}


def _bounds(source: Source, base: Child, is_slice: bool) -> Resource:
    low, high = cardinality(source)
    base_low, base_high = base.element["min"], base.element["max"]
    too_many = base_high != "*" and (high == "*" or int(high) > int(base_high))
    if too_many or (low < base_low and not is_slice):
        source.fail(f"A profile can only narrow R4's cardinality, {base_low}..{base_high}.")
    bounds = {"min": low, "max": high}
    return {key: bound for key, bound in bounds.items() if is_slice or bound != base.element[key]}


def _types(fields: dict[str, Source], base: Child, names: Names) -> list[Resource]:
    def structure(name: str) -> str:
        own = name in names.profiles or name in names.extensions
        return names.about.url("StructureDefinition", name) if own else CORE_BASE + name

    def narrowed(source: Source, type_name: str, what: str) -> str:
        if type_name not in base.types:
            source.fail(f"Only an element of type {type_name} can have {what}.")
        return type_name

    if source := fields.get("extension"):
        code = narrowed(source, "Extension", "an extension")
        return [
            {"code": code, "profile": [structure(source.choice(names.extensions, "extension"))]}
        ]
    if source := fields.get("profile"):
        narrowed(source, "Resource", "a profile")
        profile = source.choice(names.profiles, "profile")
        return [{"code": names.profiles[profile], "profile": [structure(profile)]}]
    if source := fields.get("targets"):
        allowed = [*names.profiles, *names.base.resource_types]
        targets = [structure(target.choice(allowed, "target")) for target in source.items()]
        return [{"code": narrowed(source, "Reference", "targets"), "targetProfile": targets}]
    if source := fields.get("type"):
        return [{"code": source.choice(base.types, "type")}]
    return []


def _pattern(source: Source, type_name: str, names: Names) -> dict[str, Any]:
    key = f"pattern{type_name[0].upper()}{type_name[1:]}"
    if type_name in ("code", "uri", "string"):
        return {key: source.text()}
    system, _, code = source.text().rpartition("#")
    if type_name not in ("Coding", "CodeableConcept") or not system:
        source.fail(
            "A pattern is a text on a code, uri or string, or system#code on a coded value."
        )
    if ":" not in system:
        own = _terminology(source, "CodeSystem", system, names)
        source.known(code, [concept["code"] for concept in own["concept"]], "code")
        system = own["url"]
    coding = {"system": system, "code": code}
    return {key: coding if type_name == "Coding" else {"coding": [coding]}}


def binding(fields: dict[str, Source], names: Names) -> Resource:
    """A binding to one of the guide's value sets, which is required unless it says otherwise."""
    strength = fields["strength"].choice(_STRENGTHS, "strength") if "strength" in fields else None
    value_set = _terminology(fields["binding"], "ValueSet", fields["binding"].text(), names)
    return {"strength": strength or "required", "valueSet": value_set["url"]}


def _terminology(source: Source, resource_type: str, name: str, names: Names) -> Resource:
    ids = [known for kind, known in names.terminology if kind == resource_type]
    return names.terminology[resource_type, source.known(name, ids, resource_type)]
