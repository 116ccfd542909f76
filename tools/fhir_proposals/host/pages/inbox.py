"""The inbox: the queue, a page at a time."""

import re
from itertools import islice
from urllib.parse import urlencode

from starlette.responses import Response

from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.host.pages.rendering import names_of
from fhir_proposals.host.pages.visit import Visit
from fhir_proposals.review import Host, ProposalState, QueuePage, queue_page
from fhir_proposals.review.records.states import OPEN

PAGE_SIZE = 50

_NAMESAKES = 10
_STATES = {
    "open": ("Waiting", OPEN),
    "revised": ("Revised", (ProposalState.CONTENT_REVISED,)),
    "applied": ("Applied", (ProposalState.APPLIED, ProposalState.PARTIALLY_APPLIED)),
    "rejected": ("Rejected", (ProposalState.REJECTED,)),
    "expired": ("Expired", (ProposalState.EXPIRED,)),
    "withdrawn": ("Withdrawn or replaced", (ProposalState.WITHDRAWN, ProposalState.SUPERSEDED)),
}


def show(visit: Visit) -> Response:
    """The reviews that match the filters. After an EHR's launch, those of its patient."""
    host, query, launched_with = visit.host, visit.request.query_params, visit.session.patient
    filters = {
        "patient": query.get("patient", launched_with and f"Patient/{launched_with}").strip(),
        "owner": query.get("owner", ""),
        "state": query["state"] if query.get("state") in _STATES else "open",
    }
    typed = query.get("page", "")
    number = max(1, int(typed)) if typed.isdecimal() and len(typed) < 9 else 1
    patients = _patients(host, filters["patient"])
    found = QueuePage([], 0)
    if len(patients) == 1 or not filters["patient"]:
        found = queue_page(
            host,
            patient=next(iter(patients), None),
            owner=filters["owner"] or None,
            states=_STATES[filters["state"]][1],
            offset=(number - 1) * PAGE_SIZE,
            limit=PAGE_SIZE,
        )
    people = {name for i in found.items for name in (i.author, i.owner, *i.approvals)}
    names = names_of(host, {*people, filters["owner"], *patients} - {""})
    owners = {"": "Anyone", visit.user: "Me"}
    for owner in filter(None, (filters["owner"], *(item.owner for item in found.items))):
        owners.setdefault(owner, names[owner])
    return visit.page(
        "inbox",
        found=found,
        first=(number - 1) * PAGE_SIZE + 1,
        number=number,
        pages=max(1, -(-found.total // PAGE_SIZE)),
        filters=filters,
        patients=patients,
        owners=owners,
        states={code: label for code, (label, _) in _STATES.items()},
        names=names,
        link=lambda **changed: f"{visit.root}/?{urlencode(filters | changed)}",
    )


def _patients(host: Host, typed: str) -> dict[str, str]:
    """The patients that a reference or a name may mean, with what tells namesakes apart."""
    if reference := host.local(typed):
        return {reference: ""}
    words = re.findall(r"[^\s,$|\\]+", typed)[:5]
    if not words:
        return {}
    search = urlencode([*(("name", word) for word in words), ("_count", _NAMESAKES)])
    return {
        reference_to(patient): text(patient, "birthDate")
        for patient in islice(host.chart.iter_search(f"Patient?{search}"), _NAMESAKES)
    }
