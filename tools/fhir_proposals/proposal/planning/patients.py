"""Find whose record a resource is part of.

A resource that names a patient as its subject is that patient's. Any other belongs to every
patient whom it refers to, which covers R4's Patient compartment, and to the patient of each record
that it refers to or attaches, such as its encounter.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.references import (
    parse_relative,
    reference_to,
    references_in,
    unversioned,
)
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.subjects import may_have_subject, participants, subjects

SETTING = ("encounter", "context", "focus", "appointment")
"""Followed even from a resource with a subject, to notice that it is tied to someone else."""
_ATTACHMENT_KEYS = frozenset(
    (
        "id",
        "extension",
        "contentType",
        "language",
        "data",
        "url",
        "size",
        "hash",
        "title",
        "creation",
    )
)


class Patients:
    """Finds patients in what a plan has already read. `links` says what to read beforehand."""

    def __init__(self, entries: Sequence[EntryPlan], reading: Reading) -> None:
        self._reading = reading
        # By `id`. Each holds on to its resource, so that no other can be given that id.
        self._named: dict[int, tuple[Resource, list[str]]] = {}
        self.created = {entry.full_url: entry for entry in entries if entry.method == "POST"}

    def of(self, resource: Resource, entry: EntryPlan | None = None) -> list[str]:
        """Whom a resource is about. Its subject is among them even if that is no patient."""
        named = self._subjects(resource, entry)
        return named if any(map(self.is_patient, named)) else named + self.tied_to(resource)

    def of_entries(self, entries: Sequence[EntryPlan]) -> list[str]:
        """Every patient whose record the entries are part of."""
        named = (
            subject
            for entry in entries
            if (resource := entry.basis or entry.proposed) is not None
            for subject in self.of(resource, entry)
        )
        return list(filter(self.is_patient, dict.fromkeys(named)))

    def first_of(self, cited: Sequence[str]) -> list[str]:
        """The first patient, if any, whom these records are about."""
        records = filter(None, map(self._reading.records.get, cited))
        return [s for record in records for s in self.of(record) if self.is_patient(s)][:1]

    def belongs_elsewhere(self, record: Resource, patient: str | None) -> bool:
        """Whether a stored record is about patients, and `patient` is not among them."""
        named = list(filter(self.is_patient, self.of(record)))
        return bool(named) and patient not in named

    def tied_to(self, resource: Resource) -> list[str]:
        """The patients whom a resource refers to, itself or through one of its `links`."""
        found = self._mentioned(resource)
        for link in self.links([resource]):
            entry = self.created.get(link)
            if record := entry.proposed if entry else self._reading.records.get(link):
                named = list(filter(self.is_patient, self._subjects(record, entry)))
                found += named or self._mentioned(record)
        return list(dict.fromkeys(found))

    def links(self, resources: Iterable[Resource | None]) -> Iterator[str]:
        """The references through which these resources could lead to a patient."""
        for resource in filter(None, resources):
            if any(map(self.is_patient, self._subjects(resource))):
                followed = references_in([resource.get(name) for name in SETTING])
            else:
                followed = [*references_in(resource), *attachment_urls(resource)]
            for link in followed:
                parsed = parse_relative(self.plain(link))
                if link in self.created or (
                    parsed and may_have_subject(parsed.type, self._reading.definitions)
                ):
                    yield link

    def is_patient(self, reference: str) -> bool:
        """Whether a plain reference is to a Patient, in this chart or created by the proposal."""
        if reference in self.created:
            return self.created[reference].type == "Patient"
        return reference.startswith("Patient/") and parse_relative(reference) is not None

    def plain(self, reference: str) -> str:
        """A reference without the chart's base URL, and without a version."""
        return unversioned(self._reading.localised(reference))

    def _mentioned(self, resource: Resource) -> list[str]:
        return list(filter(self.is_patient, map(self.plain, references_in(resource))))

    def _subjects(self, resource: Resource, entry: EntryPlan | None = None) -> list[str]:
        if resource.get("resourceType") == "Patient":
            return [(entry.target or entry.full_url) if entry else reference_to(resource)]
        if id(resource) not in self._named:
            self._named[id(resource)] = resource, self._read_subjects(resource)
        return list(self._named[id(resource)][1])

    def _read_subjects(self, resource: Resource) -> list[str]:
        named = subjects(resource, self._reading.definitions)
        actors = references_in(participants(resource))
        for inner in objects(resource, "contained"):
            if inner.get("resourceType") == "Patient" and f"#{inner.get('id')}" in actors:
                named.append(f"#{inner.get('id')}")
            named += [s for s in subjects(inner, self._reading.definitions) if s != "#"]
        # An Appointment can name a Patient that the proposal creates, by its urn.
        named += [actor for actor in actors if actor in self.created and self.is_patient(actor)]
        return [self.plain(subject) for subject in named]


def attachment_urls(value: Any) -> list[str]:
    """The distinct `url` of each Attachment in a JSON value."""
    found = []
    containers = [value] if isinstance(value, dict | list) else []
    for container in containers:
        items: Iterable[Any] = container
        if isinstance(container, dict):
            if isinstance(container.get("url"), str) and _is_attachment(container):
                found.append(container["url"])
            items = container.values()
            if "extension" in container or "modifierExtension" in container:
                # An extension has a `url` too, and may have nothing else but extensions.
                items = [
                    [{**each, "url": None} for each in objects(container, key)]
                    if key in ("extension", "modifierExtension")
                    else item
                    for key, item in container.items()
                ]
        containers += [item for item in items if isinstance(item, (dict, list))]
    return list(dict.fromkeys(found))


def _is_attachment(value: Resource) -> bool:
    return all(key.removeprefix("_") in _ATTACHMENT_KEYS for key in value)
