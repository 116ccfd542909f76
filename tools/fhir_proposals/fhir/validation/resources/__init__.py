"""The rules of whole resources, which R4 states in prose rather than as invariants."""

from functools import cache
from importlib import import_module

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.lookup import extension_values, text
from fhir_proposals.fhir.validation.nodes import Node, at, each
from fhir_proposals.fhir.validation.resources.vital_signs import vital_sign_profiles
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.wording import quoted

# Few runs meet these types, so each one's module is imported when one does.
_CHECKS = {
    "Bundle": "bundle.check",
    "CapabilityStatement": "capabilities.check_statement",
    "CodeSystem": "code_system.check",
    "ConceptMap": "concept_map.check",
    "ImplementationGuide": "capabilities.check_guide",
    "Measure": "measure.check",
    "MeasureReport": "measure_report.check",
    "OperationDefinition": "capabilities.check_operation",
    "Questionnaire": "questionnaire.check",
    "QuestionnaireResponse": "answers.check",
    "SearchParameter": "capabilities.check_search",
    "StructureDefinition": "structure_definition.check",
    "StructureMap": "structure_map.check",
    "ValueSet": "value_set.check",
}
_HL7_PUBLISHER = "HL7 International / "


def profiles_of(run: Run, node: Node) -> tuple[Element, ...]:
    """The profiles that a resource claims, or that R4 or a loaded guide holds it to."""
    implied = run.catalog.global_profiles.get(node.type, [])
    if node.type == "Observation":
        implied = [*implied, *vital_sign_profiles(node.value)]
    if run.first_entry is node.value:
        implied = [*implied, *run.first_entry_profiles]
    meta = node.value.get("meta")
    if not implied and not (isinstance(meta, dict) and "profile" in meta):
        return ()
    roots = [_claimed(run, node, node, url) for url in implied]
    if isinstance(meta, dict) and isinstance(urls := meta.get("profile"), list):
        holder = node.child(meta, "Meta", "meta")
        for index, url in enumerate(urls):
            if isinstance(url, str) and url:
                where = holder.child(url, "canonical", "profile", index)
                roots.append(_claimed(run, node, where, url))
    return tuple(dict.fromkeys(filter(None, roots)))


def _claimed(run: Run, node: Node, where: Node, url: str) -> Element | None:
    profile = run.catalog.profile(url)
    if profile is None:
        name, is_pinned, _ = url.partition("|")
        held = run.definitions.versions("StructureDefinition", name) if is_pinned else []
        hint = f"Load that version. At hand: {', '.join(held)}." if any(held) else ""
        run.report("profile-unknown", where, f"The profile {quoted(url)} was not checked.", hint)
    elif profile.type not in run.definitions.known_type(node.type).lineage:
        message = f"{profile.url} is a profile of {profile.type}, but this is a {node.type}."
        run.report("profile-type", where, message)
    else:
        return profile.root
    return None


def check(run: Run, node: Node) -> None:
    """Check a resource that has been walked, and whose scope is the current one."""
    value, name = node.value, node.type
    if node.key == "contained":
        run.contained_references[id(value)] = run.scope.local_references
        if "id" not in value:
            run.report("contained-id", node, "A contained resource must have an id.")
    elif "contained" in value:
        _check_contained(run, node)
    if isinstance(meta := value.get("meta"), dict) and "security" in meta:
        _check_labels(run, node)
    if "publisher" in value:
        _check_publisher(run, node)
    if name in _CHECKS:
        _check_of(name)(run, node)


@cache
def _check_of(name: str) -> Check:
    module, function = _CHECKS[name].split(".")
    found: Check = getattr(import_module(f"{__name__}.{module}"), function)
    return found


def _check_contained(run: Run, node: Node) -> None:
    by_id: dict[str, Node] = {}
    for inner in each(node, "contained"):
        name = text(inner.value, "id")
        if name and by_id.setdefault(name, inner) is not inner:
            message = f"Another contained resource also has the id {quoted(name)}."
            run.report("contained-id", at(inner, "id"), message)
    links = {name: run.contained_references.get(id(n.value), {""}) for name, n in by_id.items()}
    # One that points back at its container is as much a part of it as one that is pointed at.
    waiting = [*run.scope.local_references, *(name for name in links if "" in links[name])]
    while waiting:
        waiting += links.pop(waiting.pop(), ())
    # The expression of dom-3 is content with a reference from another that is itself unused.
    mentioned = {target for name, targets in links.items() for target in targets - {name}}
    for name in links:
        message = f"Nothing in the container refers to {quoted('#' + name)}."
        run.report("dom-3", by_id[name], message, severity="warning" if name in mentioned else None)


def _check_labels(run: Run, node: Node) -> None:
    seen = set()
    for label in each(node, "meta", "security"):
        key = (text(label.value, "system"), text(label.value, "code"))
        if key in seen:
            run.report("duplicate-label", label, "This security label is here twice.")
        seen.add(key)


def _check_publisher(run: Run, node: Node) -> None:
    publisher = text(node.value, "publisher")
    is_hl7s = text(node.value, "url").startswith("http://hl7.org/fhir/")
    names_group = extension_values(node.value, CORE_BASE + "structuredefinition-wg")
    if is_hl7s and names_group and "/" in publisher and not publisher.startswith(_HL7_PUBLISHER):
        message = f'What an HL7 work group owns has the publisher "{_HL7_PUBLISHER}" and its name.'
        run.report("definition", at(node, "publisher"), message)
