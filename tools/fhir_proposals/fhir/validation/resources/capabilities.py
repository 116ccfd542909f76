"""The rules of the resources that describe an API: statements, searches, operations and guides."""

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.lookup import extension_values, objects, text, texts
from fhir_proposals.fhir.validation.checks.values import expected_value
from fhir_proposals.fhir.validation.nodes import Node, at, each
from fhir_proposals.fhir.validation.resources.static import expression_fault
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.wording import listed, quoted


def _search_parameter(run: Run, url: str) -> dict[str, object] | None:
    found = run.definitions.defined_at(url)
    return found if text(found, "resourceType") == "SearchParameter" else None


def check_statement(run: Run, statement: Node) -> None:
    """Check the types of a CapabilityStatement's search parameters."""
    for node in each(statement, "rest", "resource", "searchParam"):
        defined = text(_search_parameter(run, text(node.value, "definition")), "type")
        if defined and text(node.value, "type") not in ("", defined):
            message = f"The definition of this search parameter gives it the type {defined}."
            run.report("definition", at(node, "type"), message)


def check_search(run: Run, node: Node) -> None:
    """Check a SearchParameter's expression, and what it derives from."""
    value = node.value
    bases = [name for name in texts(value, "base") if run.definitions.type(name)]
    if bases and (expression := text(value, "expression")):
        # An expression for several types is a union, with a part that begins with each.
        focus = bases[0] if len(bases) == 1 else "Resource"
        if fault := expression_fault(run, expression, [focus], lenient=False):
            run.report("expression", at(node, "expression"), *fault)
    if original := _search_parameter(run, text(value, "derivedFrom")):
        inherited = texts(original, "base")
        if "Resource" not in inherited and (added := [b for b in bases if b not in inherited]):
            message = f"What this derives from does not search {listed(added)}."
            run.report("definition", at(node, "base"), message)
        if text(value, "type") not in ("", original.get("type")):
            message = f"What this derives from has the type {original.get('type')}."
            run.report("definition", at(node, "type"), message)
    if value.get("type") == "composite" and len(objects(value, "component")) < 2:
        run.report("definition", node, "A composite search parameter has two components or more.")


def check_operation(run: Run, node: Node) -> None:
    """Check an OperationDefinition against the profiles of its parameters."""
    if "base" in node.value and node.value["base"] == node.value.get("url"):
        run.report("definition", at(node, "base"), "An operation cannot derive from itself.")
    for key, use in (("inputProfile", "in"), ("outputProfile", "out")):
        url = text(node.value, key)
        profile = run.catalog.profile(url)
        if url and (profile is None or profile.type != "Parameters"):
            run.report(
                "definition", at(node, key), f"{quoted(url)} is no loaded profile of Parameters."
            )
        elif profile:
            declared = {
                text(p.value, "name"): p
                for p in each(node, "parameter")
                if p.value.get("use") == use
            }
            for part in profile.root.children["parameter"].slices:
                name = expected_value(part.children["name"])[0] if "name" in part.children else None
                if name in declared:
                    _compare_parameter(run, declared[name], part)


def _compare_parameter(run: Run, parameter: Node, part: Element) -> None:
    label = part.profile.label
    for key in ("min", "max"):
        if parameter.value.get(key, part.definition.get(key)) != part.definition.get(key):
            message = f"{label} gives this parameter a {key} of {part.definition.get(key)}."
            run.report("definition", at(parameter, key), message)
    holders = [part.children[key] for key in ("value", "resource") if key in part.children]
    types = [name for holder in holders if holder.max for name, _ in holder.types()]
    stated = text(parameter.value, "type")
    if stated not in ("", "Element", "Any", "Type", *types) and "Resource" not in types:
        message = f"{label} does not let this parameter be of type {quoted(stated)}."
        run.report("definition", at(parameter, "type"), message)


def check_guide(run: Run, guide: Node) -> None:
    """Check an ImplementationGuide's dependencies, and what HL7 asks of its own."""
    for dependency in each(guide, "dependsOn"):
        uri, package = text(dependency.value, "uri"), text(dependency.value, "packageId")
        if uri and "/ImplementationGuide/" not in uri:
            message = "A dependency is named by the URL of its ImplementationGuide resource."
            run.report("definition", at(dependency, "uri"), message)
        _, bar, version = uri.partition("|")
        if bar and (not version or version != dependency.value.get("version")):
            message = "The version of a dependency goes in its element version."
            run.report("definition", at(dependency, "uri"), message)
        if package and "." not in package.strip("."):
            message = "A package's id has two or more parts, joined by full stops."
            run.report("definition", at(dependency, "packageId"), message)
    if text(guide.value, "url").startswith("http://hl7.org/fhir/"):
        for name in ("structuredefinition-standards-status", "structuredefinition-wg"):
            if not extension_values(guide.value, CORE_BASE + name):
                message = f"A guide at an HL7 URL must have the extension {CORE_BASE}{name}."
                run.report("definition", guide, message)
