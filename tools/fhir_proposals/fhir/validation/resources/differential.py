"""The rules between the elements of a differential: their order, slices and invariants."""

from fhir_proposals.fhir.definitions.snapshots import laid_over_base
from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.validation.nodes import Faults, Node, at, each
from fhir_proposals.fhir.validation.resources.element_definition import inherited_element, r4_child
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.elements import Element, Profile
from fhir_proposals.fhir.validation.wording import quoted

_STRICTNESS = {"open": 0, "openAtEnd": 1, "closed": 2}


def differential_faults(run: Run, structure: Node, base: Profile) -> Faults:
    """What keeps a well-formed differential from being laid over its base."""
    differential = {key: value for key, value in structure.value.items() if key != "snapshot"}
    try:
        snapshot = laid_over_base(differential, run.definitions, strict=False)["snapshot"][
            "element"
        ]
    except Error as error:
        yield at(structure, "differential"), str(error)
        return
    nodes = each(structure, "differential", "element")
    yield from _order(nodes, snapshot, base)
    yield from _invariants(nodes, text(structure.value, "url"), base)
    sliced = {e["path"] for e in base.structure["snapshot"]["element"] if "slicing" in e}
    yield from _restated_slicing(nodes)
    for node in nodes:
        value, inherited = node.value, inherited_element(run, base, node.value)
        path = text(value, "path")
        if "slicing" in value:
            sliced.add(path)
        if path.endswith("[x]"):
            yield from _type_slicing(node, nodes)
        elif inherited and "slicing" in inherited.definition:
            yield from _inherited_slicing(node, inherited)
        child = r4_child(run, path)
        needs_slicing = child and child.repeats and child.types != ("Extension",)
        if "sliceName" in value and needs_slicing and path not in sliced:
            yield node, f"This is a slice, but no element before it says how {path} is sliced."


def _order(nodes: list[Node], snapshot: list[Resource], base: Profile) -> Faults:
    places = {element.get("id"): place for place, element in enumerate(snapshot)}
    latest: dict[str, tuple[str, str]] = {}
    previous = ""
    for node in nodes:
        identity, path = text(node.value, "id"), text(node.value, "path")
        parent, name = identity.rpartition(".")[0], path.rpartition(".")[2]
        before, other = latest.get(parent, (name, identity))
        # New slices may come in any order, but those of the base keep theirs.
        is_ordered = before != name or (identity in base.by_id and other in base.by_id)
        if is_ordered and identity in places and places[identity] < places.get(other, 0):
            yield node, f"Elements come in the order of the base, where this is before {other}."
        elif identity and previous.startswith(identity + "."):
            yield node, "An element comes before its children."
        elif other != identity and before == name and "sliceName" not in node.value:
            yield node, "This has the path of the element before it, but no sliceName."
        latest[parent], previous = (name, identity), identity


def _invariants(nodes: list[Node], url: str, base: Profile) -> Faults:
    inherited = (c for e in base.by_id.values() for c in objects(e.definition, "constraint"))
    expressions = {text(c, "key"): text(c, "expression") for c in inherited}
    for constraint in (constraint for node in nodes for constraint in each(node, "constraint")):
        key, expression = text(constraint.value, "key"), text(constraint.value, "expression")
        if not expression:
            continue
        if expressions.setdefault(key, expression) != expression:
            yield constraint, f"Another invariant, here or in the base, has the key {quoted(key)}."
        if text(constraint.value, "source").partition("|")[0] not in ("", url):
            yield constraint, "An invariant in a differential has no source but its own profile."


def _discriminators(slicing: Resource) -> list[tuple[str, str]]:
    return [(text(d, "type"), text(d, "path")) for d in objects(slicing, "discriminator")]


def _restated_slicing(nodes: list[Node]) -> Faults:
    stated: dict[str, Resource] = {}
    for node in nodes:
        if slicing := node.value.get("slicing"):
            identity, name = text(node.value, "id"), text(node.value, "sliceName")
            first = stated.setdefault(identity.removesuffix(f":{name}"), slicing)
            # A slice may be sliced again, and then it says how.
            is_resliced = any(text(n.value, "id").startswith(f"{identity}/") for n in nodes)
            if identity and not is_resliced and _discriminators(first) != _discriminators(slicing):
                yield at(node, "slicing"), "A slice cannot change how its element is sliced."


def _inherited_slicing(node: Node, inherited: Element) -> Faults:
    before, after = inherited.definition["slicing"], node.value.get("slicing")
    name = text(node.value, "sliceName")
    if name != inherited.name:
        if before.get("rules") == "closed" and name and "/" not in name:
            yield node, "The base has closed this slicing, so no slice can be added."
    elif after:
        where, kept = at(node, "slicing"), _discriminators(before)
        if "discriminator" in after and _discriminators(after)[: len(kept)] != kept:
            yield where, "A profile keeps its base's discriminators, and can only add to them."
        if _STRICTNESS[after["rules"]] < _STRICTNESS.get(before.get("rules"), 0):
            yield where, f"A profile cannot loosen slicing that is {before['rules']}."
        if before.get("ordered") and after.get("ordered") is False:
            yield where, "A profile cannot take back the order of its base's slices."


def _type_slicing(node: Node, nodes: list[Node]) -> Faults:
    stem, _, _ = text(node.value, "id").rpartition("[x]")
    slices = [n for n in nodes if text(n.value, "id") == f"{stem}[x]:{text(n.value, 'sliceName')}"]
    slicing = node.value.get("slicing")
    if not slicing or not slices:
        return
    if _discriminators(slicing) not in ([], [("type", "$this")]) or slicing.get("ordered"):
        yield at(node, "slicing"), "A choice is sliced by the type of $this alone, in no order."
    for each_slice in slices:
        codes = [text(declared, "code") for declared in objects(each_slice.value, "type")]
        key = stem.rpartition(".")[2] + "".join(code[:1].upper() + code[1:] for code in codes)
        if len(codes) == 1 and each_slice.value["sliceName"] != key:
            yield at(each_slice, "sliceName"), f"The slice for this type is named {key}."
        if each_slice.value.get("min") and each_slice is not slices[-1]:
            yield (
                each_slice,
                "A choice holds one value, so a required slice leaves no room for more.",
            )
