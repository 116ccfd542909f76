"""The tools that read. What they return is chart text, which the server marks as untrusted."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any
from urllib.parse import quote

from fhir_proposals.agent.arguments import Id, Line, Reference
from fhir_proposals.agent.drafts import CannotDraft
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.view.titles import described
from fhir_proposals.store.client import FhirClient

MOST = 50
"""Records in one list. A longer one says that it was cut."""

_LONGEST_FILE = 4000
_SECTIONS = {
    "allergies": "AllergyIntolerance?patient={}",
    "conditions": "Condition?subject={}",
    "medicationOrders": "MedicationRequest?subject={}&status=active,on-hold",
    "testOrders": "ServiceRequest?subject={}&status=active,on-hold",
    "appointments": "Appointment?patient={}&status=proposed,pending,booked",
    "observations": "Observation?subject={}&_sort=-date",
    "encounters": "Encounter?subject={}&_sort=-date",
    "notes": "Communication?subject={}&_sort=-sent",
}
# A token may also reach Subscriptions, consents and other people's reviews. An agent needs none.
_READABLE = {query.partition("?")[0] for query in _SECTIONS.values()} | {
    *("Patient", "Practitioner", "Medication", "DiagnosticReport", "Goal", "CarePlan", "Flag")
}


def _listed(client: FhirClient, query: str) -> dict[str, Any]:
    found = list(islice(client.iter_search(f"{query}&_count={MOST + 1}"), MOST + 1))
    return {"records": [_line(record) for record in found[:MOST]], "cut": len(found) > MOST}


def _line(record: Resource) -> dict[str, Any]:
    """A title alone would present a refuted allergy or a voided result as a fact."""
    qualifying = ("status", "clinicalStatus", "verificationStatus", "doNotPerform", "active")
    return {
        "reference": reference_to(record),
        "version": version_of(record) or None,
        "title": described(record, {}),
        **{key: record[key] for key in (*qualifying, "birthDate") if key in record},
    }


def find_patients(client: FhirClient, name: Line) -> Any:
    """Find patients by a full name, or by the start of a given or family name."""
    # A server matches the start of one part of a name, which may itself have several words.
    whole, words = _listed(client, _by_names([name])), name.replace(", ", " ").split()
    return whole if whole["records"] or len(words) < 2 else _listed(client, _by_names(words))


def _by_names(names: list[str]) -> str:
    # These would make one search of several.
    literals = (re.sub(r"[\\,$|]", r"\\\g<0>", name) for name in names)
    return "Patient?" + "&".join(f"name={quote(literal, safe='')}" for literal in literals)


def read_chart(client: FhirClient, patient_id: Id) -> Any:
    """List a patient's allergies, conditions, open orders and latest results, with versions."""
    patient = read_record(client, f"Patient/{patient_id}")
    queries = [query.format(reference_to(patient)) for query in _SECTIONS.values()]
    with ThreadPoolExecutor(len(queries)) as pool:
        lists = pool.map(lambda query: _listed(client, query), queries)
    return {"patient": _line(patient), **dict(zip(_SECTIONS, lists, strict=True))}


def read_record(client: FhirClient, reference: Reference) -> Any:
    """Read one record whole, as FHIR JSON."""
    if reference.partition("/")[0] not in _READABLE:
        raise CannotDraft(f"The types that can be read are {', '.join(sorted(_READABLE))}.")
    record = client.read_many([reference])[reference]
    if record is None:
        raise CannotDraft(f"There is no {reference}.")
    return _without_files(record)


def _without_files(value: Any) -> Any:
    """A photograph or a PDF in base64 would fill the model's context, and tell it nothing."""
    if isinstance(value, list):
        return [_without_files(item) for item in value]
    if not isinstance(value, dict):
        return value
    large = isinstance(value.get("data"), str) and len(value["data"]) > _LONGEST_FILE
    kept = {**value, "data": "(too long to show)"} if large else value
    return {key: _without_files(member) for key, member in kept.items()}


READS: dict[str, Callable[..., Any]] = {
    function.__name__: function for function in (find_patients, read_chart, read_record)
}
