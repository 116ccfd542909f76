"""A value as people would say it: short, safe to show, and not always complete."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text, texts
from fhir_proposals.proposal.concepts import hidden_name, status_code, untagged
from fhir_proposals.proposal.view.quoting import quoted_short, short
from fhir_proposals.proposal.view.units import unit_agrees
from fhir_proposals.proposal.words import listing

TIME_UNITS = {
    "s": "second", "min": "minute", "h": "hour",
    "d": "day", "wk": "week", "mo": "month", "a": "year",
}  # fmt: skip
EVENTS = {
    "MORN": "morning", "NOON": "noon", "AFT": "afternoon", "EVE": "evening", "NIGHT": "night",
    "HS": "bedtime", "PHS": "after sleep", "WAKE": "on waking",
    "C": "with meals", "CM": "with breakfast", "CD": "with lunch", "CV": "with dinner",
    "AC": "before meals", "ACM": "before breakfast", "ACD": "before lunch", "ACV": "before dinner",
    "PC": "after meals", "PCM": "after breakfast", "PCD": "after lunch", "PCV": "after dinner",
}  # fmt: skip
_BY_MOUTH = re.compile(r"\b(?:oral(?:ly)?|by mouth|po|26643006)\b", re.IGNORECASE)
"""The route that goes without saying."""
_MOST_ZEROS = 30
LONGEST_NAME = 160
"""A drug's name has its strength and form at the end."""
_INSTANT = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::00(?:\.0+)?|(:[\d.]+))(Z|[+-][\d:]+)")
_DECORATION = re.compile(r"[\[\]{}_]")
_NAME_USES = ("official", "usual", "", "temp", "nickname", "anonymous", "maiden", "old")
_NAMING_KEYS = (
    "text", "display", "coding", "code", "name", "contentString", "value", "reference", "start",
)  # fmt: skip


def brief(value: Any) -> str:
    """A value in a few words, or "" if it has no short form."""
    if isinstance(value, str):
        moment = _INSTANT.fullmatch(value)
        if moment is None:
            return short(value)
        day, minute, second, zone = moment.groups("")
        return f"{day} {minute}{second} UTC{zone.removeprefix('Z')}"
    if isinstance(value, list):
        return brief(min(value, key=_precedence)) if value else ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, dict):
        return "" if value is None else number_words(value)
    if "value" in value and not isinstance(value["value"], str):
        return _amount(value)
    if "coding" in value:
        return concept_words(value)
    if "periodUnit" in value:
        return schedule_words(value)
    if "family" in value or "given" in value:
        return _person(value)
    if "low" in value or "high" in value:
        return _between(brief(value.get("low")), brief(value.get("high")))
    if "numerator" in value:
        return f"{brief(value['numerator'])} per {brief(value.get('denominator'))}"
    if "start" in value and "end" in value:
        start, end = brief(value["start"]), brief(value["end"])
        return start if start[:10] == end[:10] else f"{start} to {end}"
    if "system" in value and (status := status_code({"coding": [value]})):
        return short(status)
    return next(filter(None, (brief(value[key]) for key in _NAMING_KEYS if key in value)), "")


def concept_words(concept: Resource, *, drug: bool = False) -> str:
    """A concept's text, and in brackets its code's name where the text would hide that."""
    if status := status_code(concept):
        return short(status)
    said = text(concept, "text") or text(concept, "coding", 0, "display")
    said, coded = (
        short(untagged(n), LONGEST_NAME) for n in (said, hidden_name(concept, drug=drug))
    )
    return f"{said} [{coded}]" if coded else said or brief(concept.get("coding"))


def number_words(number: object) -> str:
    """A number as it was written. An exponent is spelt out first: 1e2 is easily misread."""
    written = str(number)
    has_exponent = isinstance(number, Decimal) and "e" in written.lower()
    spelt_out = has_exponent and abs(Decimal(written).adjusted()) <= _MOST_ZEROS
    return f"{number:f} (written {written})" if spelt_out else written


def schedule_words(repeat: Resource) -> str:
    """How often something repeats, as "twice a day" or "once every 4 to 6 hours"."""
    frequency, period = (
        " to ".join(brief(repeat[k]).removesuffix(".0") for k in (key, f"{key}Max") if k in repeat)
        for key in ("frequency", "period")
    )
    times = {"": "once", "1": "once", "2": "twice"}.get(frequency, f"{frequency} times")
    unit = TIME_UNITS.get(text(repeat, "periodUnit"))
    if not period:
        return times if frequency else ""
    if unit is None:
        return f"{times} every {period} {brief(repeat.get('periodUnit'))}"
    if period == "1":
        return f"{times} {'an' if unit == 'hour' else 'a'} {unit}"
    return f"{times} every {period} {unit}s"


def occasion_words(timing: Resource) -> str:
    """When in the day or the week something happens: "bedtime", "Mon and Thu 08:00"."""
    repeat = member(timing, "repeat")
    if repeat.keys().isdisjoint(("dayOfWeek", "when", "timeOfDay")):
        return ""
    days = listing((short(day.capitalize()) for day in texts(repeat, "dayOfWeek")), 7)
    times = [
        *(event_words(code) for code in texts(repeat, "when")),
        *(short(time.removesuffix(":00")) for time in texts(repeat, "timeOfDay")),
    ]
    return " ".join(filter(None, (days, listing(times, 6))))


def event_words(code: str) -> str:
    """`HS` as "bedtime", and `MORN.early` as "early morning"."""
    event, _, part = code.partition(".")
    return short(f"{part} {EVENTS[event]}" if event in EVENTS else code)


def timing_words(timing: Resource) -> str:
    """A Timing: how often, when, and for how long."""
    repeat = member(timing, "repeat")
    lasting = brief(repeat.get("boundsDuration"))
    often = schedule_words(repeat) or brief(timing.get("code"))
    return ", ".join(filter(None, (often, occasion_words(timing), lasting and f"for {lasting}")))


def doses_of(dosage: Resource) -> Iterator[Resource]:
    """The doses and rates of a dosage: quantities, ranges and ratios."""
    for holder in (dosage, *objects(dosage, "doseAndRate")):
        for key, value in holder.items():
            if key.startswith(("dose", "rate")) and isinstance(value, dict):
                yield value


def is_as_needed(dosage: Resource) -> bool:
    """Whether a dosage is taken only when it is needed."""
    return dosage.get("asNeededBoolean") is True or "asNeededCodeableConcept" in dosage


def dosage_words(dosage: Resource) -> str:
    """ "10 mg, once a day". The text is given too where it is all that says how much."""
    doses = [brief(d) if d.keys() != {"value"} else f"dose {brief(d)}" for d in doses_of(dosage)]
    said = text(dosage, "text")
    parts = (
        *(doses or [said and quoted_short(said)]),
        "" if _BY_MOUTH.search(route := brief(dosage.get("route"))) else route,
        timing_words(member(dosage, "timing")),
        "as needed" if is_as_needed(dosage) else "",
    )
    return ", ".join(filter(None, parts))


def _precedence(item: Any) -> tuple[bool, int]:
    """Of several names, the official one that is still in use comes first."""
    use = text(item, "use")
    past = use in ("old", "maiden") or "end" in member(item, "period")
    return past, _NAME_USES.index(use if use in _NAME_USES else "")


def _between(low: str, high: str) -> str:
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"up to {high}"


def _amount(quantity: Resource) -> str:
    unit, code = brief(quantity.get("unit")), brief(quantity.get("code"))
    # Computers go by the code, so a unit that says something else must not hide it.
    alike = unit == code or _DECORATION.sub("", code) == _DECORATION.sub("", unit)
    if unit and code and not (alike or code.isdigit() or unit_agrees(quantity)):
        unit += f" [{code}]"
    parts = (brief(quantity.get("comparator")), brief(quantity["value"]), unit or code)
    return " ".join(filter(None, parts))


def _person(name: Resource) -> str:
    given, family = texts(name, "given"), text(name, "family")
    words = " ".join((*texts(name, "prefix"), *given, family, *texts(name, "suffix")))
    # In Japanese and others the family name comes first, and only `text` has the order.
    written = text(name, "text")
    return short(written if written and all(w in written for w in (*given, family)) else words)
