"""Find what a resource points at, and whom it is about."""

import re
from collections.abc import Iterator
from typing import Any

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.references import parse_relative

_URN = re.compile(r"urn:uuid:[0-9a-fA-F-]{36}")
_SUBJECT_ELEMENTS = ("patient", "beneficiary", "subject", "for", "individual")
_PARTICIPATION = ("Appointment", "AppointmentResponse", "Schedule")


def is_local(reference: str) -> bool:
    """Whether a reference is `Type/id`, with or without a version. Nothing else is ever read."""
    parsed = parse_relative(reference)
    return parsed is not None and parsed.type in core().resource_types


def urns(value: Any) -> Iterator[str]:
    """Every `urn:uuid` in any string of a JSON value."""
    if isinstance(value, str):
        yield from _URN.findall(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            if not isinstance(item, str) or "urn:uuid:" in item:
                yield from urns(item)


def subject_element(resource_type: str) -> str | None:
    """The element that says whom resources of this type are about, if there is just one."""
    definition = core().type(resource_type)
    children = definition.children if definition else {}
    for name in _SUBJECT_ELEMENTS:
        if name in children and children[name].types == ("Reference",):
            return name
    return None


def subjects(resource: Resource) -> list[str]:
    """References to whom a resource is about. "" stands for one without a literal reference.

    Appointments list everybody who takes part, so for them only those that may be a patient count.
    """
    resource_type = str(resource.get("resourceType"))
    if resource_type in _PARTICIPATION:
        holders = [resource, *objects(resource, "participant")]
        actors = [actor for holder in holders for actor in _listed(holder.get("actor"))]
        return [text(actor, "reference") for actor in actors if _may_be_patient(actor)]
    element = subject_element(resource_type)
    return [text(item, "reference") for item in _listed(resource.get(element))] if element else []


def _listed(value: Any) -> list[Resource]:
    return [i for i in (value if isinstance(value, list) else [value]) if isinstance(i, dict)]


def _may_be_patient(actor: Resource) -> bool:
    return actor.get("type") == "Patient" or "Patient" in text(actor, "reference").split("/")
