"""The rules of obligation profiles, which add duties to their base and change no data."""

from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import choice, extension_values, objects, text
from fhir_proposals.fhir.validation.nodes import Faults, Node, at, each
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.elements import Profile
from fhir_proposals.fhir.validation.wording import quoted

# These extensions moved from HL7's tools to its core, and both URLs are in use.
_BASES = (CORE_BASE, "http://hl7.org/fhir/tools/StructureDefinition/")
_STATED = ("id", "path", "min", "max", "mustSupport", "binding", "extension")


def _is(extension: Any, name: str) -> bool:
    return text(extension, "url") in (base + name for base in _BASES)


def _is_obligation_profile(structure: Resource) -> bool:
    return any(True in extension_values(structure, b + "obligation-profile") for b in _BASES)


def obligation_faults(run: Run, structure: Node, base: Profile | None) -> Faults:
    """What is wrong with a profile that is an obligation profile, or inherits from some."""
    for extension in each(structure, "extension"):
        if _is(extension.value, "inherit-obligations"):
            yield from _inherited(run, extension, text(structure.value, "baseDefinition"))
    if not _is_obligation_profile(structure.value):
        return
    if structure.value.get("derivation") != "constraint":
        yield structure, 'An obligation profile has the derivation "constraint".'
    elif base:
        for element in each(structure, "differential", "element"):
            yield from _element(element, base)


def _inherited(run: Run, extension: Node, base_url: str) -> Faults:
    url = str(choice(extension.value, "value")[1])
    other = run.definitions.resource("StructureDefinition", url)
    if other is None:
        run.report("unchecked", extension, f"{quoted(url)} is not loaded to inherit from.")
    elif not _is_obligation_profile(other):
        yield extension, f"{quoted(url)} is not an obligation profile."
    elif other.get("baseDefinition") != base_url:
        yield extension, f"{quoted(url)} has another base than this profile."


def _element(node: Node, base: Profile) -> Faults:
    inherited = base.by_id.get(text(node.value, "id"))
    if inherited is None or inherited.definition["path"] != node.value.get("path"):
        yield node, "An obligation profile has only elements of its base, by id and path."
        return
    for key in node.value:
        if key.removeprefix("_") not in _STATED:
            yield at(node, key), f"An obligation profile cannot state {quoted(key)}."
    for extension in each(node, "extension"):
        if not _is(extension.value, "obligation"):
            yield extension, "In an obligation profile, every extension is an obligation."
    for binding in each(node, "binding"):
        extras = objects(binding.value, "extension")
        purposes = {str(purpose) for e in extras for purpose in extension_values(e, "purpose")}
        if (
            binding.value.keys() - {"strength", "extension"}
            or text(binding.value, "strength") != text(inherited.definition, "binding", "strength")
            or not all(_is(extra, "additional-binding") for extra in extras)
            or purposes & {"maximum", "required", "extensible"}
        ):
            yield binding, "An obligation profile can only add bindings that forbid no code."
