"""Choose the kind of FSH item for a resource."""

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.publish.fsh.instances import instance_fsh
from fhir_proposals.publish.fsh.structures import structure_fsh
from fhir_proposals.publish.fsh.terminology import code_system_fsh, value_set_fsh

_WRITERS = {
    "StructureDefinition": structure_fsh,
    "CodeSystem": code_system_fsh,
    "ValueSet": value_set_fsh,
}


def to_fsh(resource: Resource, definitions: Definitions) -> str:
    """An artifact or an example as FSH that needs no alias.

    Raises `Refused` for a resource that has elements which R4 lacks.
    """
    return _WRITERS.get(resource["resourceType"], instance_fsh)(resource, definitions)
