"""Lists of a patient's records for an agent: what is current first, and never cut in silence."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.memory.spans import span_of
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.validation.recognise import fitting_profile
from fhir_proposals.proposal.view.quoting import without_isolates
from fhir_proposals.proposal.view.titles import described
from fhir_proposals.review import Host

Listing = dict[str, Any]

_CURRENT = {
    *("active", "recurrence", "relapse", "on-hold", "intended", "planned", "proposed", "pending"),
    *("booked", "arrived", "requested", "received", "accepted", "ready", "in-progress", "draft"),
    "current",
}
_UNTRUE = {"refuted", "entered-in-error"}
_DATED_BY = (
    *("effectiveDateTime", "effectivePeriod", "effectiveInstant", "occurrenceDateTime", "start"),
    *("performedDateTime", "performedPeriod", "onsetDateTime", "period", "date", "authoredOn"),
    *("authored", "sent", "recordedDate", "whenHandedOver", "startDate", "issued", "created"),
)
# A title alone would present a refuted allergy, a voided result or a dead patient as a fact.
_QUALIFYING = (
    *("status", "clinicalStatus", "verificationStatus", "lifecycleStatus", "doNotPerform"),
    *("active", "criticality", "gender", "birthDate", "deceasedBoolean", "deceasedDateTime"),
    *("abatementDateTime", "schedule"),
)


def found_by(host: Host, query: str, most: int) -> tuple[list[Resource], bool]:
    """Up to `most` of the chart's records that a search finds, and whether that is all."""
    found = list(islice(host.chart.iter_search(query), most + 1))
    clinical = [record for record in found[:most] if not fitting_profile(record, host.guide)]
    return clinical, len(found) <= most


def is_current(record: Resource) -> bool:
    """Whether a record still stands or is still to happen, as an active problem or open order."""
    if record["resourceType"] in ("AllergyIntolerance", "Condition"):
        stated = _codes(record, "clinicalStatus")
        untrue = _codes(record, "verificationStatus") & _UNTRUE
        return not untrue and (not stated or bool(stated & _CURRENT))
    return text(record, "status") in _CURRENT or text(record, "lifecycleStatus") in _CURRENT


def date_of(record: Resource) -> str:
    """When what a record tells of began or happened, or "" if it does not say."""
    dates = (text(record, key) or text(record, key, "start") for key in _DATED_BY)
    return next(filter(None, dates), "")


def most_relevant_first(records: Iterable[Resource]) -> list[Resource]:
    """Current records, and then the others. In each part the latest is first."""

    def relevance(record: Resource) -> tuple[bool, float]:
        span = span_of(date_of(record))
        return is_current(record), span.start if span else 0

    return sorted(records, key=relevance, reverse=True)


def page_of(records: list[Resource], offset: int, size: int, *, whole: bool) -> Listing:
    """Some of the records, with their total. `whole` is whether the search was read to its end."""
    shown = records[offset : offset + size]
    end = offset + len(shown)
    return {
        "total": len(records) if whole else f"more than {len(records)}",
        "shown": len(shown),
        "cut": not whole or len(shown) < len(records),
        **({"nextOffset": end} if end < len(records) else {}),
        "records": list(map(line_of, shown)),
    }


def line_of(record: Resource) -> dict[str, Any]:
    """A record in brief, with the version that an edit of it must name."""
    line = {
        "reference": reference_to(record),
        "version": version_of(record) or None,
        "title": without_isolates(described(record, {})),
        **({"date": date} if (date := date_of(record)) else {}),
    }
    for key in filter(record.__contains__, _QUALIFYING):
        line[key] = ", ".join(sorted(_codes(record, key))) or record[key]
    return line


def _codes(record: Resource, key: str) -> set[str]:
    return {text(coding, "code") for coding in objects(record.get(key), "coding")}
