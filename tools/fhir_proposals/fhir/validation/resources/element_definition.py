"""The rules of one element of a StructureDefinition."""

from fhir_proposals.fhir.definitions import CORE_BASE, Child
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import choice, extension_values, objects, text, texts
from fhir_proposals.fhir.validation.checks.values import expected_value, fits
from fhir_proposals.fhir.validation.nodes import Faults, Node, at, each
from fhir_proposals.fhir.validation.resources.static import expression_fault
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.elements import Element, Profile
from fhir_proposals.fhir.validation.wording import listed, quoted

_IMPOSED = CORE_BASE + "structuredefinition-imposeProfile"
_ORDERED = ("integer", "decimal", "date", "dateTime", "instant", "time", "Quantity", "Money")
_TEXTUAL = ("string", "uri", "integer", "decimal", "date", "dateTime", "instant", "time")
_NEEDS = {
    "binding": ("string", "uri", "Coding", "CodeableConcept", "Quantity", "Range"),
    "maxLength": _TEXTUAL,
    "minLength": _TEXTUAL,
    "maxDecimalPlaces": ("decimal", "dateTime", "instant", "time", "Quantity", "Money"),
    "maxSize": ("base64Binary", "Attachment"),
    "minValue": _ORDERED,
    "maxValue": _ORDERED,
}


def r4_child(run: Run, path: str) -> Child | None:
    """The element of R4 that a path names, through data types too."""
    root, *steps = path.split(".")
    types, child = [root], None
    for step in steps:
        name = step.partition(":")[0].removesuffix("[x]")
        for kind in filter(None, map(run.definitions.type, types)):
            if name in kind.children:
                child = kind.children[name]
                types = list(child.types)
                break
            if name in kind.keys:
                child, chosen = kind.keys[name]
                types = [chosen]
                break
        else:
            return None
    return child


def check_element(run: Run, node: Node, structure: Resource, base: Profile | None) -> None:
    """Check an element. `base` is given for one that narrows it: in a profile's differential."""
    path = text(node.value, "path")
    if not path:
        return
    child = r4_child(run, path) if structure.get("kind") != "logical" else None
    stated = [_type_name(declared) for declared in objects(node.value, "type")]
    inherited = inherited_element(run, base, node.value) if base else None
    faults = [
        *_suits_types(run, node, stated or list(child.types if child else ())),
        *_profiles(run, node),
    ]
    if base:
        faults += _only_constrains(node, child)
    if inherited:
        faults += _narrows(run, node, inherited, stated)
    for where, message in faults:
        run.report("definition", where, message)
    if node.parent.key == "differential":
        focus = _focus(path, child, stated) if structure.get("kind") != "logical" else []
        _check_expressions(run, node, focus, "snapshot" in structure)


def _type_name(declared: Resource) -> str:
    code = text(declared, "code")
    return "string" if code.startswith("http://hl7.org/fhirpath/") else code


def inherited_element(run: Run, base: Profile, element: Resource) -> Element | None:
    """What the base, or a data type in it, says of an element.

    A new slice starts from the element that it slices.
    """
    path, identity = text(element, "path"), text(element, "id")
    steps = [step.partition(":") for step in identity.split(".")]
    if ".".join(name for name, _, _ in steps) != path:
        steps = [(name, "", "") for name in path.split(".")]
    found, types = base.root, [base.type]
    for name, _, slice_name in steps[1:]:
        holder: Element | None = found
        if not found.children:
            holder = _root_of_type(run, found, types[0]) if len(types) == 1 else None
        kind = run.definitions.type(types[0]) if types else None
        child, chosen = kind.keys.get(name, (None, "")) if kind else (None, "")
        children = holder.children if holder else {}
        inner = children.get(name.removesuffix("[x]")) or (child and children.get(child.name))
        if not inner:
            return None
        found = next((each for each in inner.slices if each.name == (slice_name or name)), inner)
        types = [chosen] if chosen and chosen != "Resource" else [t for t, _ in found.types()]
    return found


def _root_of_type(run: Run, element: Element, type_name: str) -> Element | None:
    urls = element.declared((type_name,), "profile")
    profile = run.catalog.profile(urls[0] if len(urls) == 1 else CORE_BASE + type_name)
    return profile.root if profile and profile.type == type_name else None


def _lineages(run: Run, types: list[str]) -> set[str] | None:
    kinds = [run.definitions.type(name) for name in types]
    return (
        {name for kind in kinds if kind for name in kind.lineage} if kinds and all(kinds) else None
    )


def _suits_types(run: Run, node: Node, types: list[str]) -> Faults:
    types = ["uri"] if text(node.value, "path").endswith("xtension.url") else types
    lineages = _lineages(run, types)
    if lineages is None or text(node.value, "path").endswith((".value", ".id")):
        return
    for name, needed in _NEEDS.items():
        is_stated = name in node.value or choice(node.value, name)[0]
        is_extended = extension_values(node.value, CORE_BASE + name)
        if (is_stated or is_extended) and lineages.isdisjoint(needed):
            message = f"An element of type {listed(types)} cannot have a {name}."
            # HL7's validator sees this only where the element itself lists its types.
            run.report("definition", node, message, "", None if "type" in node.value else "warning")
    for name in ("fixed", "pattern", "defaultValue"):
        suffix = choice(node.value, name)[0]
        if suffix and suffix.lower() not in map(str.lower, types):
            yield at(node, name + suffix), f"This element is of type {listed(types)}, not {suffix}."
    bound = run.definitions.defined_at(text(node.value, "binding", "valueSet"))
    if bound and not run.definitions.resource("ValueSet", node.value["binding"]["valueSet"]):
        yield at(node, "binding"), f"A binding names a ValueSet, not a {bound['resourceType']}."


def _profiles(run: Run, node: Node) -> Faults:
    is_slot = text(node.value, "path").endswith((".extension", ".modifierExtension"))
    is_modifier_slot = text(node.value, "path").endswith(".modifierExtension")
    states_max = "max" in node.value and node.parent.key == "differential"
    for declared in each(node, "type"):
        code = text(declared.value, "code")
        for profile in filter(None, map(run.catalog.profile, texts(declared.value, "profile"))):
            lineage = _lineages(run, [profile.type])
            if lineage and code not in lineage and "_profile" not in declared.value:
                yield (
                    declared,
                    f"{profile.url} is a profile of {profile.type}, not of {quoted(code)}.",
                )
            elif is_slot and states_max and Element(node.value, profile).max > profile.root.max:
                yield at(node, "max"), f"{profile.label} occurs at most {profile.root.max} times."
            elif is_slot and not profile.is_base and profile.is_modifier != is_modifier_slot:
                yield declared, f"{profile.label} is {'not ' * is_modifier_slot}a modifier."
        for url in texts(declared.value, "targetProfile"):
            kind = run.definitions.type(run.catalog.type_of_profile(url) or "")
            if kind and kind.kind != "resource":
                yield declared, f"A target is a resource, but {url} is of the type {kind.name}."
            elif kind and code == "canonical" and not (kind.abstract or "url" in kind.children):
                yield declared, f"A {kind.name} has no canonical URL to be named by."


def _only_constrains(node: Node, child: Child | None) -> Faults:
    value = node.value
    if "slicing" in value and child and not (child.repeats or child.choice):
        yield at(node, "slicing"), "Only an element that repeats, or a choice, can be sliced."
    if child and child.choice and value["path"].endswith("." + child.name):
        yield at(node, "path"), f"The path of a choice ends with {child.name}[x]."
    if "meaningWhenMissing" in value and not value["path"].lower().endswith("extension"):
        yield at(node, "meaningWhenMissing"), "A profile cannot say what absence means."


def _narrows(run: Run, node: Node, inherited: Element, stated: list[str]) -> Faults:
    value = node.value
    own = Element(value, inherited.profile)
    is_new_slice = bool(own.name) and own.name != inherited.name
    if type(value.get("min")) is int and own.min < inherited.min and not is_new_slice:
        yield at(node, "min"), f"A profile cannot lower min from {inherited.min}."
    if "max" in value and own.max > inherited.max:
        yield at(node, "max"), f"A profile cannot raise max from {inherited.max}."
    yield from _narrows_types(run, node, inherited, stated)
    yield from _narrows_targets(run, node, inherited)
    yield from _narrows_binding(run, node, inherited)
    if value.get("mustSupport") is False and inherited.definition.get("mustSupport"):
        yield at(node, "mustSupport"), "A profile cannot take back its base's mustSupport."
    summary = inherited.definition.get("isSummary")
    if summary is not None and value.get("isSummary", summary) != summary:
        yield at(node, "isSummary"), "A profile cannot change what is in the summary."
    fixed, narrower = expected_value(inherited)[0], expected_value(own)[0]
    if fixed is not None and narrower is not None and not fits(narrower, fixed):
        yield node, f"The base already requires {quoted(fixed)}."


def _narrows_types(run: Run, node: Node, inherited: Element, stated: list[str]) -> Faults:
    allowed = {name for name, _ in inherited.types()}
    # Releases disagree on whether these are string, id, uri or one of FHIRPath's own types.
    if not allowed or node.value["path"].endswith((".id", "xtension.url", ".value")):
        return
    abstract = {name for name in allowed if (kind := run.definitions.type(name)) and kind.abstract}
    for name in stated:
        if name not in allowed and abstract.isdisjoint(_lineages(run, [name]) or ()):
            message = f"The base allows {listed(sorted(allowed))}, not {quoted(name)}."
            yield at(node, "type"), message


def _narrows_binding(run: Run, node: Node, inherited: Element) -> Faults:
    before, after = inherited.definition.get("binding", {}), node.value.get("binding")
    if before.get("strength") != "required" or not text(after, "strength"):
        return
    if after["strength"] != "required":
        yield at(node, "binding"), "A profile cannot loosen a required binding."
    wide, narrow = (run.definitions.codes(text(each, "valueSet")) for each in (before, after))
    if wide and narrow and any(codes - wide.get(system, set()) for system, codes in narrow.items()):
        yield at(node, "binding"), f"This has codes that {before['valueSet']} has not."


def _narrows_targets(run: Run, node: Node, inherited: Element) -> Faults:
    for declared in each(node, "type"):
        urls = inherited.declared((text(declared.value, "code"),), "targetProfile")
        allowed = {url.partition("|")[0] for url in urls}
        for url in texts(declared.value, "targetProfile") if allowed else ():
            if _derives(run, url, allowed) is False:
                yield declared, f"The base does not allow a reference to {url}."


def _derives(run: Run, url: str, bases: set[str]) -> bool | None:
    """Whether a profile is, derives from or imposes one of some others. None if that is unknown."""
    lineage = [url.partition("|")[0]]
    for ancestor in lineage:  # The list grows as it is read.
        if ancestor in bases:
            return True
        structure = run.definitions.resource("StructureDefinition", ancestor)
        if structure is None:
            return None
        parents = [text(structure, "baseDefinition"), *extension_values(structure, _IMPOSED)]
        lineage += {str(parent).partition("|")[0] for parent in parents} - {"", *lineage}
    return False


def _focus(path: str, child: Child | None, stated: list[str]) -> list[str]:
    """The types that an expression on an element may be run on. None are known if this is empty."""
    if "." not in path:
        return [path]
    if child is None:
        return []
    return (
        stated if stated and (child.choice or child.types == ("Resource",)) else list(child.types)
    )


def _check_expressions(run: Run, node: Node, focus: list[str], is_finished: bool) -> None:
    """Like HL7's validator, this refuses an expression only where the element's types are given."""
    holders = [(holder, "expression") for holder in each(node, "constraint")]
    holders += [(holder, "path") for holder in each(node, "slicing", "discriminator")]
    for holder, key in holders:
        expression = text(holder.value, key)
        if expression and (fault := expression_fault(run, expression, focus)):
            is_certain = is_finished or (key == "path" and "type" in node.value)
            run.report("expression", at(holder, key), *fault, None if is_certain else "warning")
