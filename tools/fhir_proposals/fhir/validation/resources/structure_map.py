"""The rules of a StructureMap's groups and variables. Transforms are not run or typed."""

from fhir_proposals.fhir.lookup import objects, text, texts
from fhir_proposals.fhir.validation.nodes import Node, at, each
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import quoted

Variables = dict[tuple[str, str], str]
"""The R4 type of each variable, or an empty name, by its side and its name."""


def check(run: Run, mapping: Node) -> None:
    """Check a StructureMap's groups and their rules."""
    groups: dict[str, Node] = {}
    for group in each(mapping, "group"):
        if groups.setdefault(text(group.value, "name"), group) is not group:
            run.report("definition", group, "Another group has the same name.")
    if groups:
        message = "The types that the transforms give were not checked."
        run.report("unchecked", mapping, message, "Run the map to check them.", "information")
    aliases = {
        text(structure, "alias"): run.catalog.type_of_profile(text(structure, "url")) or ""
        for structure in objects(mapping.value, "structure")
        if "alias" in structure
    }
    for group in each(mapping, "group"):
        variables: Variables = {}
        for given in objects(group.value, "input"):
            kind = text(given, "type")
            variables[text(given, "mode"), text(given, "name")] = aliases.get(kind, kind)
        for rule in each(group, "rule"):
            # A group of an imported map is not at hand, so then a call cannot be checked.
            _check_rule(run, rule, dict(variables), {} if "import" in mapping.value else groups)


def _check_rule(run: Run, rule: Node, variables: Variables, groups: dict[str, Node]) -> None:
    for side in ("source", "target"):
        for node in each(rule, side):
            variables[side, text(node.value, "variable")] = _type_selected(
                run, node, side, variables
            )
    for call in each(rule, "dependent") if groups else ():
        name = text(call.value, "name")
        if name not in groups:
            run.report(
                "definition", call, f"No group is named {quoted(name)}.", run.suggest(name, groups)
            )
        elif len(texts(call.value, "variable")) != len(objects(groups[name].value, "input")):
            run.report("definition", call, "This does not give the group one variable per input.")
    for inner in each(rule, "rule"):
        _check_rule(run, inner, dict(variables), groups)


def _type_selected(run: Run, node: Node, side: str, variables: Variables) -> str:
    context, element = text(node.value, "context"), text(node.value, "element")
    if context and (side, context) not in variables:
        message = f"No {side} variable {quoted(context)} is defined here."
        run.report("definition", at(node, "context"), message)
    kind = run.definitions.type(variables.get((side, context), "")) if context else None
    if kind is None or kind.abstract or kind.kind == "primitive" or not element:
        return ""
    if element not in kind.children:
        message = f"{kind.name} has no element {quoted(element)}."
        run.report(
            "definition", at(node, "element"), message, run.suggest(element, kind.children, 0.6)
        )
        return ""
    types = kind.children[element].types
    return types[0] if len(types) == 1 else ""
