"""The tools that read the chart. The server marks what they return as untrusted."""

import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from email.message import Message
from typing import Annotated, Any, Literal, get_args
from urllib.parse import quote

from pydantic import Field

from fhir_proposals.agent.arguments import Day, Id, Line, Reference
from fhir_proposals.agent.desk import Desk
from fhir_proposals.agent.drafts import CannotDraft
from fhir_proposals.agent.listing import (
    Listing,
    date_of,
    found_by,
    is_current,
    line_of,
    most_relevant_first,
    page_of,
)
from fhir_proposals.agent.masking import masked
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.proposal.validation.recognise import fitting_profile
from fhir_proposals.review import Host
from fhir_proposals.store.client import CONCURRENT_READS
from fhir_proposals.store.errors import Forbidden, NotFound, Rejected

PAGE = 50
"""Records in one page of a list."""

MOST_CURRENT, MOST_PAST = 200, 10
"""What `read_chart` shows of each section."""

MOST_FETCHED = 5000
DOCUMENT_PAGE = 20_000

PatientType = Literal[
    "AllergyIntolerance", "Appointment", "CarePlan", "CareTeam", "Communication", "Condition",
    "Coverage", "Device", "DiagnosticReport", "DocumentReference", "Encounter",
    "FamilyMemberHistory", "Flag", "Goal", "Immunization", "MedicationAdministration",
    "MedicationDispense", "MedicationRequest", "MedicationStatement", "Observation", "Procedure",
    "Provenance", "QuestionnaireResponse", "RelatedPerson", "ServiceRequest", "Specimen", "Task",
]  # fmt: skip
Offset = Annotated[int, Field(ge=0, description="The nextOffset of the page before.")]

# A token may also reach Subscriptions, consents and other people's reviews. An agent needs none.
_READABLE = {
    *get_args(PatientType),
    *("Location", "Medication", "Organization", "Patient", "Practitioner", "PractitionerRole"),
    *("Questionnaire", "Schedule", "Slot"),
}
_SECTIONS = {
    "allergies": "AllergyIntolerance",
    "conditions": "Condition",
    "flags": "Flag",
    "medicationOrders": "MedicationRequest",
    "medicationStatements": "MedicationStatement",
    "testOrders": "ServiceRequest",
    "appointments": "Appointment",
    "tasks": "Task",
    "immunizations": "Immunization",
    "observations": "Observation",
    "procedures": "Procedure",
    "encounters": "Encounter",
    "documents": "DocumentReference",
    "notes": "Communication",
}
# Of these a chart can hold more than is fetched, and then the latest must be among them.
_NEWEST_FIRST = {"Communication": "sent"} | dict.fromkeys(
    ("DiagnosticReport", "DocumentReference", "Encounter", "Observation", "Procedure"), "date"
)
_MOST_IN_OVERVIEW = 1000


def find_patients(desk: Desk, name: Line, offset: Offset = 0) -> Any:
    """Find patients by a full name, or by the start of a given or family name."""
    # A server matches the start of one part of a name, which may itself have several words.
    words = name.replace(", ", " ").split()
    found, whole = found_by(desk.host, _by_names([name]), offset + PAGE + 1)
    if not found and len(words) > 1:
        found, whole = found_by(desk.host, _by_names(words), offset + PAGE + 1)
    return page_of(found, offset, PAGE, whole=whole)


def _by_names(names: list[str]) -> str:
    return "Patient?" + "&".join(f"name={_literal(name)}" for name in names)


def _literal(value: str) -> str:
    """These characters would make one search of several."""
    return quote(re.sub(r"[\\,$|]", r"\\\g<0>", value), safe="")


def read_chart(desk: Desk, patient_id: Id) -> Any:
    """Summarise a chart: what is current in each section, then the latest of the rest.

    Where cut is true, the section holds more than is shown: call list_records with its type.
    """
    patient = _stored(desk.host, f"Patient/{patient_id}")

    def section(resource_type: str) -> Listing:
        most = _MOST_IN_OVERVIEW if resource_type in _NEWEST_FIRST else MOST_FETCHED
        try:
            records, whole = _of_patient(desk.host, resource_type, patient_id, most)
        except (Forbidden, NotFound, Rejected):
            return {"type": resource_type, "unknown": "The server would not list these."}
        current = sum(map(is_current, records))
        page = page_of(records, 0, min(current + MOST_PAST, MOST_CURRENT), whole=whole)
        return {"type": resource_type, "current": current, **page}

    with ThreadPoolExecutor(CONCURRENT_READS) as pool:
        sections = dict(zip(_SECTIONS, pool.map(section, _SECTIONS.values()), strict=True))
    others = [name for name in get_args(PatientType) if name not in _SECTIONS.values()]
    return {"patient": line_of(patient), **sections, "typesNotListed": others}


def list_records(
    desk: Desk,
    patient_id: Id,
    type: PatientType,
    current: Annotated[bool | None, Field(description="Only active or open ones, or none.")] = None,
    words: Annotated[Line | None, Field(description="Only those with this text or code.")] = None,
    since: Day | None = None,
    until: Day | None = None,
    offset: Offset = 0,
) -> Any:
    """List a patient's records of one type, current ones first and then the latest."""
    _stored(desk.host, f"Patient/{patient_id}")
    records, whole = _of_patient(desk.host, type, patient_id, MOST_FETCHED)

    def wanted(record: Resource) -> bool:
        day = date_of(record)[:10]
        # A record with no date, or with only a year, may lie in the range.
        return (
            current in (None, is_current(record))
            and (since is None or day >= since.isoformat()[: len(day)])
            and (until is None or day <= until.isoformat())
            and (words is None or words.casefold() in dumps(masked(record)).casefold())
        )

    page = page_of(list(filter(wanted, records)), offset, PAGE, whole=whole)
    if current and records and not any(map(is_current, records)):
        page["note"] = "What is completed or final is not current. Leave current out to list it."
    return {"beforeFilters": len(records), **page}


def _of_patient(host: Host, type: str, patient_id: str, most: int) -> tuple[list[Resource], bool]:
    order = f"&_sort=-{_NEWEST_FIRST[type]}" if type in _NEWEST_FIRST else ""
    found, whole = found_by(host, f"{type}?patient=Patient/{patient_id}{order}", most)
    return most_relevant_first(found), whole


def find_slots(desk: Desk, since: Day, until: Day, offset: Offset = 0) -> Any:
    """List the free slots between two days, for booking or moving an appointment."""
    query = f"Slot?status=free&start=ge{since}&start=le{until}&_sort=start"
    found, whole = found_by(desk.host, query, offset + PAGE + 1)
    return page_of(found, offset, PAGE, whole=whole)


def read_record(desk: Desk, reference: Reference) -> Any:
    """Read one record whole, as FHIR JSON. For the text of a document, use read_document."""
    return masked(_stored(desk.host, reference))


def _stored(host: Host, reference: str) -> Resource:
    if reference.partition("/")[0] not in _READABLE:
        raise CannotDraft(f"The types that can be read are {', '.join(sorted(_READABLE))}.")
    record = host.chart.read_many([reference])[reference]
    if record is None or fitting_profile(record, host.guide):
        raise CannotDraft(f"The chart has no {reference}.")
    return record


def read_document(desk: Desk, reference: Reference, offset: Offset = 0) -> Any:
    """Read the text of a DocumentReference or a DiagnosticReport."""
    record = _stored(desk.host, reference)
    attachments = [member(content, "attachment") for content in objects(record, "content")]
    attachments += objects(record, "presentedForm")
    if not attachments:
        raise CannotDraft(f"{reference} holds no document. Use read_record.")
    whole = "\n\n".join(_text_of(desk.host, attachment) for attachment in attachments)
    end = offset + DOCUMENT_PAGE
    more = {"nextOffset": end} if end < len(whole) else {}
    cut = bool(offset or more)
    return {**line_of(record), "length": len(whole), "cut": cut, **more, "text": whole[offset:end]}


def _text_of(host: Host, attachment: Resource) -> str:
    if "data" not in attachment:
        local = host.local(text(attachment, "url")) or ""
        binary = host.chart.read_many([local])[local] if local.startswith("Binary/") else None
        if binary is None:
            return "(A file that is not on this server, and was not read.)"
        attachment = binary
    media = Message()
    media["Content-Type"] = text(attachment, "contentType")
    kind = media.get_content_type()
    if not (kind.startswith("text/") or kind.endswith(("xml", "json"))):
        return f"(A file of type {kind}, which cannot be read as text.)"
    try:
        return b64decode(text(attachment, "data")).decode(media.get_content_charset("utf-8"))
    except (LookupError, ValueError):
        return "(A file that is not in the encoding that it names, and was not read.)"
