"""Find the resources that a document holds: contained, in a Bundle, or among Parameters."""

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, text
from fhir_proposals.fhir.references import unversioned, versioned
from fhir_proposals.fhir.validation.nodes import Node, at, each, nested
from fhir_proposals.fhir.validation.run import Run, Surroundings
from fhir_proposals.fhir.validation.wording import quoted
from fhir_proposals.fhir.versions import version_of


def surroundings(run: Run) -> Surroundings:
    """The nearest Parameters, entry and Bundle around the current resource, or that it is."""
    parameters = entry = None
    node: Node | None = run.scope.node
    while node is not None and node.type != "Bundle":
        if node.type == "Bundle.entry":
            entry = node
        elif node.type == "Parameters" and parameters is None:
            parameters = node
        node = node.parent
    run.scope.surroundings = (parameters, entry, node)
    return run.scope.surroundings


def contained_target(run: Run, name: str) -> Node | None:
    """What `#name` points at. With no name, that is the container."""
    root = run.scope.root
    if not name:
        return None if run.scope.node is root else root
    return run.table(_contained, root).get(name)


def _contained(root: Node) -> dict[str, Node]:
    return {text(node.value, "id"): node for node in each(root, "contained")}


def loaded_or_contained(run: Run, type_name: str, canonical: str) -> Resource | None:
    """The resource of one type that a canonical URL or an `#id` names."""
    if not canonical.startswith("#"):
        return run.definitions.resource(type_name, canonical)
    target = contained_target(run, canonical[1:])
    return target.value if target and target.type == type_name else None


def definition_named(run: Run, node: Node, key: str, type_name: str) -> Resource | None:
    """What a resource says that it follows. If that is not at hand, the result says so."""
    canonical = text(node.value, key)
    found = loaded_or_contained(run, type_name, canonical) if canonical else None
    if canonical and found is None:
        message = f"This was not checked against the {type_name} {quoted(canonical)}."
        run.report("definition-unknown", at(node, key), message)
    return found


def url_in_bundle(reference: str, full_url: str) -> str:
    """The URL that a reference means from the entry with a fullUrl."""
    if ":" in reference.partition("/")[0]:
        return reference
    if full_url.startswith("urn:"):
        # R4 gives this no meaning, but HL7's validator looks for the id under the same scheme.
        return full_url.rpartition(":")[0] + ":" + reference.rpartition("/")[2]
    return full_url.rsplit("/", 2)[0] + "/" + reference


def entries_at(run: Run, bundle: Node, url: str) -> list[Node]:
    """The entries of a Bundle at a URL, which may name a version."""
    return run.table(_entries if unversioned(url) == url else _versions, bundle).get(url, [])


def _entries(bundle: Node) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for entry in each(bundle, "entry"):
        if type(full_url := entry.value.get("fullUrl")) is str:
            found.setdefault(full_url, []).append(entry)
    return found


def _versions(bundle: Node) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for entry in each(bundle, "entry"):
        version = version_of(entry.value.get("resource"))
        found.setdefault(versioned(text(entry.value, "fullUrl"), version), []).append(entry)
    return found


def parameter_target(run: Run, parameters: Node, reference: str) -> Node | None:
    """The resource among some Parameters that a reference names."""
    return run.table(_parameters, parameters).get(reference)


def _parameters(parameters: Node) -> dict[str, Node]:
    found = {}
    for outer in each(parameters, "parameter"):
        for parameter in (outer, *nested(outer, "part")):
            if isinstance(parameter.value.get("resource"), dict):
                resource = at(parameter, "resource")
                names = extension_values(parameter.value, CORE_BASE + "parameters-fullUrl")
                for name in (*names, f"{resource.type}/{text(resource.value, 'id')}"):
                    found[str(name)] = resource
    return found


def has_anchor(run: Run, name: str) -> bool:
    """Whether `#name` is any id, or a narrative's anchor, in this resource or in its Bundle."""
    root = run.scope.root
    if name in run.table(anchors_in, root):
        return True
    is_entry = root.parent is not None and root.parent.type == "Bundle.entry"
    return is_entry and name in run.table(anchors_in, root.parent.parent)


def anchors_in(resource: Node) -> set[str]:
    """Every id in a value, and every anchor of its narratives."""
    from fhir_proposals.fhir.validation.checks.xhtml import read_narrative

    found = set()
    waiting = [resource.value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            waiting += value.values()
            found.add(text(value, "id"))
            if div := text(value, "div"):
                found |= read_narrative(div).anchors
    return found
