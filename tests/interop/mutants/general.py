"""Changes that could be made to any FHIR resource."""

from functools import cache

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import clone
from tests.interop.mutants import samples
from tests.interop.mutants.operators import Operators

GENERAL = Operators()


def owned(site):
    return site.owner is not None


def composite(site):
    return not site.primitive


def textual(site):
    return isinstance(site.value, str)


def listed(site):
    return site.index is not None


def of_type(*names):
    return lambda site: site.type.name in names


@cache
def _members(value_set):
    codes = core().codes(value_set) or {}
    return sorted((system, code) for system in codes for code in codes[system])


def _bound_codes(child):
    """The system and code of each member of an element's value set, where they can be listed."""
    value_set = child.element.get("binding", {}).get("valueSet")
    return _members(value_set) if value_set else []


def sample(type_name, child, dice):
    """Some value for an element: a plain sound one half the time."""
    if (codes := _bound_codes(child)) and dice.random() < 0.7:
        system, code = dice.choice(codes)
        coding = {"system": system, "code": code}
        coded = {"code": code, "Coding": coding, "CodeableConcept": {"coding": [coding]}}
        if type_name in coded:
            return coded[type_name]
    choices = samples.PRIMITIVES.get(type_name) or samples.COMPLEX.get(type_name)
    if choices:
        return clone(choices[0] if dice.random() < 0.5 else dice.choice(choices))
    known = core().type(type_name)
    members = [c for c in known.children.values() if c.required] or [
        dice.choice([c for c in known.children.values() if _addable(c)])
    ]
    return {c.keys[0]: _shaped(c, sample(c.types[0], c, dice)) for c in members}


def _shaped(child, value):
    return [value] if child.repeats else value


def _addable(child):
    return not {"Resource", "Extension"} & set(child.types)


def _append(owner, key, value):
    owner.setdefault(key, []).append(clone(value))


@GENERAL.add(owned, weight=10)
def remove(site, dice):
    site.remove()


@GENERAL.add(composite, weight=12)
def add_element(site, dice):
    child = dice.choice([c for c in site.type.children.values() if _addable(c)])
    key, type_name = dice.choice(list(zip(child.keys, child.types, strict=True)))
    site.value[key] = _shaped(child, sample(type_name, child, dice))


@GENERAL.add(lambda site: site.primitive, weight=10)
def other_primitive(site, dice):
    site.put(dice.choice(samples.PRIMITIVES[site.type.name]))


@GENERAL.add(lambda site: site.type.name in samples.COMPLEX, weight=3)
def other_complex_value(site, dice):
    site.put(clone(dice.choice(samples.COMPLEX[site.type.name])))


@GENERAL.add(lambda site: owned(site) and _bound_codes(site.child), weight=5)
def other_bound_code(site, dice):
    site.put(sample(site.type.name, site.child, dice))


@GENERAL.add(owned, weight=8)
def value_from_another_example(site, dice):
    site.put(clone(dice.choice(dice.seen[site.element])))


@GENERAL.add(lambda site: owned(site) and site.child.choice, weight=4)
def other_choice_type(site, dice):
    key, type_name = dice.choice(list(zip(site.child.keys, site.child.types, strict=True)))
    site.remove()
    site.owner[key] = sample(type_name, site.child, dice)


@GENERAL.add(lambda site: owned(site) and site.child.choice)
def choice_type_not_offered(site, dice):
    suffix = dice.choice(["", "Money", "Boolean", "Text", "string"])
    site.owner[site.child.name + suffix] = site.owner.pop(site.key)


@GENERAL.add(textual, weight=4)
def white_space(site, dice):
    site.put(dice.choice([" {}", "{} ", "{}\n", "\t{}", "{}\u00a0"]).format(site.value))


@GENERAL.add(textual, weight=5)
def typo_in_text(site, dice):
    site.put(dice.typo(site.value))


@GENERAL.add(owned, weight=2)
def typo_in_key(site, dice):
    site.owner[dice.typo(site.key)] = site.owner.pop(site.key)


@GENERAL.add(owned, weight=2)
def emptied(site, dice):
    site.put(dice.choice([None, "" if site.primitive else {}, [], {"id": "only"}]))


@GENERAL.add(owned, weight=2)
def other_json_type(site, dice):
    site.put(dice.choice([7, True, "text", {"value": site.value}]))


@GENERAL.add(owned, weight=2)
def list_for_value_or_value_for_list(site, dice):
    site.owner[site.key] = site.value if listed(site) else [site.value]


@GENERAL.add(listed, weight=4)
def repeat_item(site, dice):
    _append(site.owner, site.key, site.value)


@GENERAL.add(lambda site: listed(site) and len(site.owner[site.key]) > 1, weight=2)
def shuffle_items(site, dice):
    dice.shuffle(site.owner[site.key])


@GENERAL.add(composite, weight=2)
def shuffle_keys(site, dice):
    for key in dice.sample(list(site.value), len(site.value)):
        site.value[key] = site.value.pop(key)


@GENERAL.add(composite)
def unknown_element(site, dice):
    site.value[dice.choice(["colour", "_colour", "fhir_comments", "resourceType"])] = "blue"


@GENERAL.add(composite, weight=3)
def add_extension(site, dice):
    key = dice.choice(["extension"] * 4 + ["modifierExtension"])
    _append(site.value, key, dice.choice(samples.EXTENSIONS))


@GENERAL.add(lambda site: site.type.name == "Meta" or site.type.kind in ("resource", "backbone"), 2)
def add_extension_from_another_place(site, dice):
    place = dice.choice(sorted(element for element in dice.seen if element.endswith(".extension")))
    _append(site.value, "extension", dice.choice(dice.seen[place]))


@GENERAL.add(lambda site: site.primitive and not listed(site), weight=2)
def extend_primitive(site, dice):
    extras = [{"id": "p1"}, {"extension": [clone(dice.choice(samples.EXTENSIONS))]}]
    site.owner["_" + site.key] = dice.choice(extras)


@GENERAL.add(lambda site: owned(site) and not listed(site), weight=4)
def absent_with_reason(site, dice):
    site.remove()
    site.owner["_" * site.primitive + site.key] = {"extension": [clone(samples.ABSENT)]}


@GENERAL.add(lambda site: site.type.name == "Reference", weight=6)
def retarget_reference(site, dice):
    site.value["reference"] = dice.choice(samples.REFERENCES)


@GENERAL.add(of_type("Coding"), weight=3)
def alter_coding(site, dice):
    changes = [
        {"display": "Something else"},
        {"code": "no-such-code"},
        {"system": "https://clinic.test/codes"},
        {"system": "http://hl7.org/fhir/ValueSet/task-status"},
        {"system": "http://hl7.org/fhir/task-status"},
        {"userSelected": True},
    ]
    site.value.update(dice.choice(changes))


@GENERAL.add(lambda site: site.type.kind == "resource")
def other_resource_type(site, dice):
    site.value["resourceType"] = dice.choice(["Basic", "Task", "Parameters", "Resource", "Tusk"])


@GENERAL.add(lambda site: "text" in site.type.keys and site.type.kind == "resource", weight=2)
def add_narrative(site, dice):
    site.value["text"] = clone(dice.choice(samples.COMPLEX["Narrative"]))


@GENERAL.add(of_type("Reference"), weight=2)
def point_at_contained(site, dice):
    """The resource goes beside the reference's own, which is right only for a top-level element."""
    target = dice.choice(["Patient", "Practitioner", "Device", "Organization"])
    extra = dice.choice([{}, {}, {"meta": {"versionId": "1"}}, {"id": "unnamed"}])
    _append(site.owner, "contained", {"resourceType": target, "id": "inner", **extra})
    site.put({"reference": "#inner"})
