"""Any resource as an FSH Instance."""

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.publish.fsh.syntax import item
from fhir_proposals.publish.fsh.values import Assigner


def instance_fsh(resource: Resource, definitions: Definitions) -> str:
    """The Instance, followed by an inline one for each resource nested in it."""
    name = "-".join(filter(None, (resource["resourceType"], resource.get("id"))))
    usage = "#definition" if "url" in resource and "title" in resource else "#example"
    return _instance(resource, definitions, name, usage)


def _instance(resource: Resource, definitions: Definitions, name: str, usage: str) -> str:
    # Of the base type: as an instance of a profile it would gain the profile's required slices,
    # ahead of the list items that it has itself.
    type_name = resource["resourceType"]
    assigner = Assigner(definitions, name)
    rules = list(assigner.children(resource, type_name))
    items = [item({"Instance": name, "InstanceOf": type_name, "Usage": usage}, rules)]
    items += [
        _instance(inner, definitions, inner_name, "#inline")
        for inner_name, inner in assigner.inline.items()
    ]
    return "\n".join(items)
