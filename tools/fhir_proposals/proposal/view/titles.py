"""Short, inexact words for a record or a value, for the lines that label a diff."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.proposal.view.values import number_words, schedule_words
from fhir_proposals.proposal.words import noun

Records = Mapping[str, Resource | None]

LONGEST = 70
_TITLES = (
    "medicationCodeableConcept", "medicationReference", "vaccineCode", "name", "deviceName",
    "title", "code", "codeCodeableConcept", "description", "type", "serviceType", "appointmentType",
    "relationship", "topic", "category", "payload", "payor", "practitioner",
)  # fmt: skip
_DATES = (
    "start", "occurrenceDateTime", "occurrencePeriod", "effectiveDateTime", "effectivePeriod",
    "performedDateTime", "onsetDateTime", "period", "date",
)  # fmt: skip
_ORDINARY_STATUSES = ("active", "final", "current", "completed", "finished", "requested")
_INSTANT = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::00(?:\.0+)?|(:[\d.]+))(Z|[+-][\d:]+)")
_WORD = re.compile(r"\w{4,}")
_DECORATION = re.compile(r"[\[\]{}_]")


def title_key(resource: Resource) -> str | None:
    """The element that names a record."""
    return next((key for key in _TITLES if brief(resource.get(key))), None)


def title(resource: Resource, records: Records) -> str:
    """What a record is called: "Lisinopril". It is "" for one that has no name."""
    key = title_key(resource)
    if key == "medicationReference" and (drug := _drug(resource, records)):
        return title(drug, {}) or brief(resource[key])
    return shortened(brief(resource[key])) if key else ""


def described(resource: Resource, records: Records) -> str:
    """A record's title and main details: "Lisinopril, 10 mg, once a day"."""
    return ", ".join(filter(None, (title(resource, records).rstrip("."), *_details(resource))))


def patient_name(patient: Resource) -> str:
    """A person's name, safe to show."""
    return title(patient, {})


def name_of(resource: Resource, records: Records) -> str:
    """A record's title, or failing that its kind."""
    return title(resource, records) or noun(str(resource.get("resourceType")))


def shortened(text: str) -> str:
    """Text on one short line."""
    text = " ".join(text[: 4 * LONGEST].split())
    return text if len(text) <= LONGEST else f"{text[: LONGEST - 1].rstrip()}…"


def brief(value: Any) -> str:
    """A value as people would say it, or "" if it has no short form."""
    if isinstance(value, list):
        current = [i for i in value if not (isinstance(i, dict) and i.get("use") == "old")]
        return brief((current or value)[0]) if value else ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        moment = _INSTANT.fullmatch(value)
        if moment is None:
            return value
        day, minute, second, zone = moment.groups("")
        return f"{day} {minute}{second} UTC{zone.removeprefix('Z')}"
    if not isinstance(value, dict):
        return "" if value is None else number_words(value)
    if "value" in value and not isinstance(value["value"], str):
        return _amount(value)
    if {"frequency", "period", "periodUnit"} <= value.keys():
        return schedule_words(value)
    if "family" in value or "given" in value:
        return _person(value)
    if "start" in value and "end" in value:
        start, end = brief(value["start"]), brief(value["end"])
        return start if start[:10] == end[:10] else f"{start} to {end}"
    if "text" in value and "coding" in value:
        return _concept(brief(value["text"]), objects(value, "coding"))
    keys = ("text", "display", "coding", "code", "name", "contentString", "value", "reference")
    return next(filter(None, (brief(value.get(key)) for key in (*keys, "start"))), "")


def _concept(text: str, codings: list[Resource]) -> str:
    """Computers go by the coding, so a text that has no word in common with it must not hide it."""
    displays = [brief(coding["display"]) for coding in codings if "display" in coding]
    coded = " ".join(displays).lower()
    if (
        not displays
        or text.lower() in coded
        or any(w in coded for w in _WORD.findall(text.lower()))
    ):
        return text
    return f"{text} [{displays[0]}]"


def _amount(quantity: Resource) -> str:
    unit, code = brief(quantity.get("unit")), brief(quantity.get("code"))
    # Computers go by the code, so a unit that says something else must not hide it.
    alike = _DECORATION.sub("", code) == _DECORATION.sub("", unit)
    if unit and code and not alike and not code.isdigit():
        unit += f" [{code}]"
    parts = (brief(quantity.get("comparator")), brief(quantity["value"]), unit or code)
    return " ".join(filter(None, parts))


def _person(name: Resource) -> str:
    parts = (name.get(key) for key in ("prefix", "given", "family", "suffix"))
    words = (word for part in parts for word in (part if isinstance(part, list) else [part]))
    return " ".join(word for word in words if isinstance(word, str))


def _drug(resource: Resource, records: Records) -> Resource | None:
    pointer = resource["medicationReference"]
    reference = str(pointer.get("reference")) if isinstance(pointer, dict) else ""
    contained = {f"#{inner.get('id')}": inner for inner in objects(resource, "contained")}
    return contained.get(reference) or records.get(reference)


def _details(resource: Resource) -> Iterator[str]:
    for holder in (resource, *objects(resource, "component")[:4]):
        yield from (shortened(brief(v)) for key, v in holder.items() if key.startswith("value"))
    dosages = objects(resource, "dosageInstruction") or objects(resource, "dosage")
    for dosage in dosages[:1]:
        yield from (brief(each.get("doseQuantity")) for each in objects(dosage, "doseAndRate"))
        timing = dosage.get("timing")
        yield brief(timing.get("repeat")) if isinstance(timing, dict) else ""
        yield (
            "as needed"
            if dosage.get("asNeededBoolean") or "asNeededCodeableConcept" in dosage
            else ""
        )
    if len(dosages) > 1:
        yield f"one of {len(dosages)} dosages"
    yield next(filter(None, (brief(resource.get(key)) for key in _DATES)), "")
    for key in ("status", "clinicalStatus", "verificationStatus"):
        if (status := brief(resource.get(key))).lower() not in (*_ORDINARY_STATUSES, "confirmed"):
            yield shortened(status)
    if resource.get("intent", "order") != "order":
        yield f"intent {shortened(brief(resource['intent']))}"
    if resource.get("priority") in ("urgent", "asap", "stat"):
        yield resource["priority"]
