"""Find what a resource points at, and whom it is about."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text

_URN = re.compile(r"urn:uuid:[0-9a-fA-F-]{36}")
_ID = r"(?!\.\.?(?:/|\Z))[A-Za-z0-9.-]{1,64}"
_LOCAL = re.compile(rf"([A-Z][A-Za-z]+)/{_ID}(/_history/{_ID})?")
_SUBJECT_ELEMENTS = ("patient", "beneficiary", "subject", "for", "individual")
_PARTICIPATION = ("Appointment", "AppointmentResponse", "Schedule")


def is_local(reference: str) -> bool:
    """Whether a reference is `Type/id`, with or without a version. Nothing else is ever read."""
    match = _LOCAL.fullmatch(reference)
    return match is not None and match[1] in core().resource_types


def unversioned(reference: str) -> str:
    """A reference without its `/_history/n`."""
    return reference.partition("/_history/")[0]


def reference_to(resource: Resource) -> str:
    """`Type/id` of a stored resource."""
    return f"{resource.get('resourceType')}/{resource.get('id')}"


def version_of(resource: Resource | None) -> str | None:
    """A stored resource's `meta.versionId`."""
    return text(resource, "meta", "versionId") or None


def security_labels(resource: Resource | None) -> list[Resource]:
    """The Codings of `meta.security`."""
    return objects(member(resource, "meta"), "security")


def references(value: Any) -> list[str]:
    """The distinct literal references in a JSON value, outermost first.

    R4 has three elements named `reference` that hold a plain URL, and these are passed over: that
    of a DetectedIssue, of an Expression (which has a `language`), and of `Immunization.education`.
    """
    found = []
    containers: list[Any] = [value] if isinstance(value, dict | list) else []
    for container in containers:
        is_object = isinstance(container, dict)
        items = container.values() if is_object else container
        if is_object and "education" in container:
            items = [item for key, item in container.items() if key != "education"]
        literal = container.get("reference") if is_object else None
        if isinstance(literal, str) and not (
            "resourceType" in container or "language" in container
        ):
            found.append(literal)
        containers += [item for item in items if isinstance(item, (dict, list))]
    return list(dict.fromkeys(found))


def urns(value: Any) -> Iterator[str]:
    """Every `urn:uuid` in any string of a JSON value."""
    if isinstance(value, str):
        yield from _URN.findall(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            if not isinstance(item, str) or "urn:uuid:" in item:
                yield from urns(item)


def repointed(value: Any, targets: Mapping[str, str]) -> Any:
    """A copy of a JSON value in which the references in `targets` point elsewhere."""
    if isinstance(value, list):
        return [repointed(item, targets) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: targets.get(item, item)
        if key == "reference" and isinstance(item, str)
        else repointed(item, targets)
        for key, item in value.items()
    }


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
