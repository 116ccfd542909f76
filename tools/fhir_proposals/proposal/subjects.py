"""Find whom a resource says that it is about."""

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, one_or_more, text

_SUBJECT_ELEMENTS = ("patient", "beneficiary", "subject", "for", "individual")
_PARTICIPATION = ("Appointment", "AppointmentResponse", "Schedule")


def subject_element(resource_type: str, definitions: Definitions) -> str | None:
    """The element that says whom resources of this type are about, if there is just one."""
    definition = definitions.type(resource_type)
    children = definition.children if definition else {}
    for name in _SUBJECT_ELEMENTS:
        if name in children and children[name].types == ("Reference",):
            return name
    return None


def subjects(resource: Resource, definitions: Definitions) -> list[str]:
    """References to whom a resource is about. "" stands for one without a literal reference.

    Appointments list everybody who takes part, so for them only those that may be a patient count.
    """
    resource_type = str(resource.get("resourceType"))
    if resource_type in _PARTICIPATION:
        return [text(a, "reference") for a in participants(resource) if _may_be_patient(a)]
    element = subject_element(resource_type, definitions)
    return (
        [text(item, "reference") for item in one_or_more(resource.get(element))] if element else []
    )


def participants(resource: Resource) -> list[Resource]:
    """The Reference to each actor of an appointment, of a response to one, or of a schedule."""
    if resource.get("resourceType") not in _PARTICIPATION:
        return []
    holders = [resource, *objects(resource, "participant")]
    return [actor for holder in holders for actor in one_or_more(holder.get("actor"))]


def may_have_subject(resource_type: str, definitions: Definitions) -> bool:
    """Whether records of this type can be about a patient, as a Practitioner cannot."""
    return resource_type in (*_PARTICIPATION, "Binary", "Provenance") or bool(
        subject_element(resource_type, definitions)
    )


def _may_be_patient(actor: Resource) -> bool:
    return actor.get("type") == "Patient" or "Patient" in text(actor, "reference").split("/")
