"""The person behind a token, with the qualifications that the Store gives them."""

import math
import re
from collections.abc import Iterator
from datetime import datetime

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.host.authorization import Caller
from fhir_proposals.host.refusals import Refusal
from fhir_proposals.review import Host, Reviewer
from fhir_proposals.review.decision.authority import REVIEWER_TYPES
from fhir_proposals.review.records.elements import qualification_name, read_instant
from fhir_proposals.store.errors import Forbidden


def is_person(reference: str | None) -> bool:
    """Whether a local reference is to someone who can decide."""
    return (reference or "").partition("/")[0] in REVIEWER_TYPES


def person_of(host: Host, caller: Caller) -> str:
    """The caller as `Type/id`. Refuses one who is not a person on the Store."""
    reference = host.local(caller.user)
    if reference is None or not is_person(reference):
        stranger = f"{caller.user}, who is no person on {host.client.base_url}"
        named = stranger if caller.user else "no fhirUser"
        raise Refusal("not-a-person", f"Only a person decides, and this token names {named}.")
    return reference


def reviewer_of(host: Host, caller: Caller) -> Reviewer:
    """The caller, with the qualifications that they hold now."""
    reference = person_of(host, caller)
    codings = (c for held in _held(host, reference) for c in objects(held, "coding"))
    names = (qualification_name(c, host.guide) for c in codings if c.get("system") and "code" in c)
    return Reviewer(reference, tuple(dict.fromkeys(names)))


def _held(host: Host, reference: str) -> Iterator[Resource]:
    now = host.clock()
    if reference.startswith("PractitionerRole/"):
        role = _readable(host, reference)
        if role.get("active") is not False and _is_current(role, now):
            yield from objects(role, "code")
        reference = host.local(text(role, "practitioner", "reference")) or ""
    if reference.startswith("Practitioner/"):
        for qualification in objects(_readable(host, reference), "qualification"):
            if _is_current(qualification, now):
                yield member(qualification, "code")


def _readable(host: Host, reference: str) -> Resource:
    """A person whose record this token may not read holds no qualification."""
    try:
        return host.client.read_many([reference])[reference] or {}
    except Forbidden:
        return {}


def _is_current(holder: Resource, now: datetime) -> bool:
    start, end = (text(holder, "period", side) for side in ("start", "end"))
    return (not start or _compared(now, start) >= 0) and (not end or _compared(now, end) <= 0)


def _compared(now: datetime, bound: str) -> float:
    """Positive after a dateTime and 0 within it, as all of a day is. NaN if it is no dateTime."""
    if instant := read_instant(bound):
        return (now - instant).total_seconds()
    if not re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", bound):
        return math.nan
    today = now.date().isoformat()[: len(bound)]
    return (today > bound) - (today < bound)
