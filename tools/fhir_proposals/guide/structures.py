"""`extensions.yaml` and `profiles/`: the StructureDefinitions."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fhir_proposals.fhir.definitions import CORE_BASE, Child, Definitions
from fhir_proposals.fhir.definitions.snapshots import SnapshotError, laid_over_base
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import elements
from fhir_proposals.guide.elements import Names
from fhir_proposals.guide.rules import Owner, ReadRule, constraint, read_rules
from fhir_proposals.guide.source import Source

_PROFILE_KEYS = "base title description purpose elements"
_VALUE_KEYS = "type targets binding strength"
_AS_IN_R4 = "Extensions are always sliced by (at least) url"


class Structure(NamedTuple):
    """A StructureDefinition that has no snapshot yet, with its rules."""

    resource: Resource
    rules: list[ReadRule]
    source: Source
    places: dict[str, Source]
    """Where each element that the source lists was written."""


def profile_types(sources: Mapping[str, Source], base: Definitions) -> dict[str, str]:
    """The resource type that each profile constrains. One may derive from an earlier one."""
    types: dict[str, str] = {}
    for name, source in sources.items():
        parent = source.fields(_PROFILE_KEYS, "rules")["base"]
        types[name] = types.get(parent.text()) or parent.choice(base.resource_types, "resource")
    return types


def read_profile(profile_id: str, source: Source, names: Names) -> Structure:
    """One file of `profiles/`."""
    fields = source.fields(_PROFILE_KEYS, "rules")
    root, parent = names.profiles[profile_id], fields["base"].text()
    differential = {root: {"id": root, "path": root, "short": fields["title"].text()}}
    contexts = {root: (root, root)}
    places = {}
    for key, value in fields["elements"].pairs():
        base = elements.base_child(key, root, names.base)
        element = elements.read_element(key.text(), value.fields("", elements.KEYS), base, names)
        if "sliceName" in element and parent != root:
            element.pop("max", None)  # A derived profile can only require a slice of its parent's.
        elif "sliceName" in element:
            _count_slice(key, element, base, differential)
        elif ":" in key.text():
            owner, _, rest = key.text().rpartition(":")
            slices = [name for name, listed in differential.items() if "sliceName" in listed]
            key.known(f"{owner}:{rest.partition('.')[0]}", slices, "slice")
        else:
            contexts[key.text()] = (base.types[0], key.text())
        differential[key.text()] = element
        places[key.text()] = key
    rules = read_rules(fields.get("rules"), Owner(profile_id, contexts, root, profile_id))
    resource = _structure(profile_id, fields, names, {"kind": "resource", "abstract": False}, root)
    if parent != root:
        resource["baseDefinition"] = names.about.url("StructureDefinition", parent)
    return Structure(_with_rules(resource, differential, rules), rules, source, places)


def read_extension(key: Source, source: Source, names: Names) -> Structure:
    """One member of `extensions.yaml`."""
    fields = source.fields("title description purpose context card", "value parts rules shown-on")
    if ("value" in fields) == ("parts" in fields):
        source.fail("An extension has either a 'value' or 'parts'.")
    url = names.about.url("StructureDefinition", key.id())
    _, high = elements.cardinality(fields["card"])
    root = {
        "id": "Extension",
        "path": "Extension",
        "short": fields["title"].text(),
        "definition": fields["description"].text(),
        **({} if high == "*" else {"max": high}),
    }
    body = _parts(fields["parts"], url, names) if "parts" in fields else None
    listed = body or _simple("Extension", url, fields["value"].fields("", _VALUE_KEYS), names)
    differential = {element["id"]: element for element in (root, *listed)}
    rules = _extension_rules(key, fields, url, names)
    contexts = [
        {"type": "element", "expression": _context(c, names.base)}
        for c in fields["context"].items()
    ]
    nature = {"kind": "complex-type", "abstract": False, "context": contexts}
    resource = _structure(key.id(), fields, names, nature, "Extension")
    return Structure(_with_rules(resource, differential, rules), rules, key, {})


def finish(structure: Structure, definitions: Definitions) -> Resource:
    """Add the snapshot, and make sure that the differential is in the order that FHIR demands."""
    try:
        resource = laid_over_base(structure.resource, definitions)
    except SnapshotError as error:
        structure.places.get(error.element, structure.source).fail(str(error))
    order = {element["id"]: at for at, element in enumerate(resource["snapshot"]["element"])}
    previous = ""
    for element_id, place in structure.places.items():
        if previous and order[element_id] < order[previous]:
            place.fail(f"List elements in R4's order: {element_id} comes before {previous}.")
        previous = element_id
    return resource


def _structure(
    structure_id: str, fields: dict[str, Source], names: Names, nature: Resource, type_name: str
) -> Resource:
    title, description = fields["title"].text(), fields["description"].text()
    return {
        **names.about.header("StructureDefinition", structure_id, title, description),
        "purpose": fields["purpose"].text(),
        "fhirVersion": names.about.fhir_version,
        **nature,
        "type": type_name,
        "baseDefinition": CORE_BASE + type_name,
        "derivation": "constraint",
    }


def _with_rules(
    resource: Resource, differential: dict[str, Resource], rules: list[ReadRule]
) -> Resource:
    for rule, _, _ in rules:
        if rule.expression:
            invariants = differential[rule.context].setdefault("constraint", [])
            invariants.append(constraint(rule, resource["url"]))
    return {**resource, "differential": {"element": list(differential.values())}}


def _count_slice(
    key: Source, element: Resource, base: Child, differential: dict[str, Resource]
) -> None:
    """See that the sliced element is declared, and that its minimum covers its slices."""
    sliced_id = element["id"].rpartition(":")[0]
    if base.name == "extension" and sliced_id not in differential:
        slicing = {**elements.slicing("url"), "description": _AS_IN_R4}
        differential[sliced_id] = {"id": sliced_id, "path": element["path"], "slicing": slicing}
    if "slicing" not in differential.get(sliced_id, {}):
        key.fail(f"List {sliced_id} with 'slice-by' before its slices.")
    if "min" not in element:
        key.fail("A slice needs a 'card'.")
    siblings = (e for e in differential.values() if e["id"].rpartition(":")[0] == sliced_id)
    needed = element["min"] + sum(e["min"] for e in siblings if "sliceName" in e)
    if needed > differential[sliced_id].get("min", base.element["min"]):
        differential[sliced_id]["min"] = needed


def _simple(prefix: str, url: str, fields: dict[str, Source], names: Names) -> list[Resource]:
    """The elements of an extension, or of a part of one, that has a value."""
    base = names.base.known_type("Extension").children["value"]
    value = elements.read_element(f"{prefix}.value[x]", fields, base, names)
    return [
        _element(f"{prefix}.extension", max="0"),
        _element(f"{prefix}.url", fixedUri=url),
        {**value, "min": 1},
    ]


def _parts(source: Source, url: str, names: Names) -> list[Resource]:
    """The elements of an extension that is made of others."""

    def part(name: Source, value: Source) -> Iterator[Resource]:
        fields = value.fields("card short definition type")
        low, high = elements.cardinality(fields["card"])
        prose = {key: fields[key].text() for key in ("short", "definition")}
        prefix = f"Extension.extension:{name.id()}"
        yield _element(prefix, sliceName=name.id(), **prose, min=low, max=high)
        yield from _simple(prefix, name.id(), {"type": fields["type"]}, names)

    parts = [element for name, value in source.pairs() for element in part(name, value)]
    needed = sum(element["min"] for element in parts if "sliceName" in element)
    return [
        *([_element("Extension.extension", min=needed)] if needed else ()),
        *parts,
        _element("Extension.url", fixedUri=url),
        _element("Extension.value[x]", max="0"),
    ]


def _element(element_id: str, **members: object) -> Resource:
    return {"id": element_id, "path": elements.path_of(element_id), **members}


def _context(source: Source, base: Definitions) -> str:
    root, dot, _ = source.text().partition(".")
    source.known(root, base.resource_types, "resource")
    if dot:
        elements.base_child(source, root, base)
    return source.text()


def _extension_rules(
    key: Source, fields: dict[str, Source], url: str, names: Names
) -> list[ReadRule]:
    if "rules" not in fields:
        return []
    if "shown-on" not in fields:
        key.fail("An extension with rules needs 'shown-on': the profile of its failing examples.")
    profile = fields["shown-on"].choice(names.profiles, "profile")
    carriers = " | ".join(context.text() for context in fields["context"].items())
    contexts = {"Extension": ("Extension", f"({carriers}).extension.where(url = '{url}')")}
    return read_rules(fields["rules"], Owner(key.id(), contexts, names.profiles[profile], profile))
