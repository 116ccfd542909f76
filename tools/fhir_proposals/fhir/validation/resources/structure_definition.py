"""The rules of a StructureDefinition as a whole, and of how it narrows its base."""

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.lookup import choice, extension_values, objects, text, texts
from fhir_proposals.fhir.validation.checks.urls import is_absolute
from fhir_proposals.fhir.validation.nodes import Faults, Node, at, each
from fhir_proposals.fhir.validation.resources.differential import differential_faults
from fhir_proposals.fhir.validation.resources.element_definition import check_element, r4_child
from fhir_proposals.fhir.validation.resources.obligations import obligation_faults
from fhir_proposals.fhir.validation.resources.static import expression_fault
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.elements import Profile
from fhir_proposals.fhir.validation.wording import quoted


def check(run: Run, structure: Node) -> None:
    """Check a StructureDefinition and each of its elements."""
    value = structure.value
    base_url = text(value, "baseDefinition")
    base = run.catalog.profile(base_url)
    if base_url and base is None:
        run.report("unchecked", at(structure, "baseDefinition"), "The base is not loaded.")
    for node, message in (
        *_identity(run, structure, base),
        *_contexts(run, structure),
        *obligation_faults(run, structure, base),
    ):
        run.report("definition", node, message)
    constrained = base if value.get("derivation") == "constraint" else None
    for view in ("differential", "snapshot"):
        for element in each(structure, view, "element"):
            check_element(run, element, value, constrained if view == "differential" else None)
    if extension_values(value, CORE_BASE + "structuredefinition-compliesWithProfile"):
        run.report("unchecked", structure, "The claim to comply with a profile was not checked.")
    # A snapshot can be made only of what is well formed, and would fail for what was reported.
    if constrained and "differential" in value and not run.errors:
        for node, message in differential_faults(run, structure, constrained):
            run.report("definition", node, message)


def _identity(run: Run, structure: Node, base: Profile | None) -> Faults:
    value = structure.value
    url, name, kind, derivation = (text(value, k) for k in ("url", "type", "kind", "derivation"))
    if name and kind != "logical":
        if is_absolute(name) or run.definitions.type(name) is None:
            yield (
                at(structure, "type"),
                f"R4 has no type {quoted(name)}, and only a logical model adds one.",
            )
        elif derivation != "constraint" and url != CORE_BASE + name:
            yield structure, f'A profile of {name} must have the derivation "constraint".'
    if base is None:
        return
    if url in _ancestors(run, base.url):
        yield at(structure, "baseDefinition"), "A definition cannot derive from itself."
    elif not derivation:
        yield structure, "A definition that has a base must give its derivation."
    elif derivation == "constraint" and name != base.type:
        yield at(structure, "type"), f"A profile has the type of its base, {base.type}."
    elif kind != base.structure.get("kind") and (
        derivation == "constraint" or not base.structure.get("abstract")
    ):
        yield (
            at(structure, "kind"),
            f"This must have its base's kind, {base.structure.get('kind')}.",
        )
    elif base.url == CORE_BASE + "Extension":
        elements = [
            e for view in ("differential", "snapshot") for e in objects(value.get(view), "element")
        ]
        fixed = [choice(e, "fixed")[1] for e in elements if e.get("path") == "Extension.url"]
        if next(filter(None, fixed), None) != url:
            yield structure, "An extension must fix Extension.url to its own URL."


def _ancestors(run: Run, url: str) -> list[str]:
    """A definition's URL, its base's, and so on."""
    found: list[str] = []
    while url and url not in found:
        found.append(url)
        parent = text(run.definitions.resource("StructureDefinition", url), "baseDefinition")
        url = parent.partition("|")[0]
    return found


def _contexts(run: Run, structure: Node) -> Faults:
    value = structure.value
    if value.get("type") != "Extension" and value.get("kind") != "logical":
        for key in ("context", "contextInvariant"):
            if key in value:
                yield at(structure, key), f"Only an extension has a {key}."
    hosts: list[str] = []
    for context in each(structure, "context"):
        path = text(context.value, "expression")
        if context.value.get("type") == "element" and path and not _is_element(run, path):
            yield context, f"R4 has no element {quoted(path)}."
        child = r4_child(run, path)
        hosts += child.types if child else [path]
    for expression in texts(value, "contextInvariant"):
        if fault := expression_fault(run, expression, hosts):
            yield at(structure, "contextInvariant"), fault[0]


def _is_element(run: Run, path: str) -> bool:
    root, _, rest = path.partition(".")
    if "#" in path or root in ("CanonicalResource", "MetadataResource"):
        return True
    return bool(r4_child(run, path) if rest else run.definitions.type(root))
