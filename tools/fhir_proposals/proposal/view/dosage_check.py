"""Compare what a dosage says in words with its dose and timing.

A label is printed from the one, and a pump or an alert goes by the other.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.fhirpath.values import is_number
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text, texts
from fhir_proposals.fhir.ucum.units import in_common_unit
from fhir_proposals.proposal.view.brief import (
    brief,
    doses_of,
    is_as_needed,
    occasion_words,
    timing_words,
)
from fhir_proposals.proposal.view.dosage_text import (
    LONGEST_READ,
    Amount,
    Frequency,
    allows_more,
    amounts_in,
    courses_in,
    days_in,
    doses_a_day,
    forbids,
    frequencies_in,
    routes_in,
    says_as_needed,
    times_of_day,
)
from fhir_proposals.proposal.view.model import Flag, warning
from fhir_proposals.proposal.view.quoting import quoted_short, short
from fhir_proposals.proposal.view.units import COUNT, as_dose, quantity

_PROSE = {"text": "dosage text", "patientInstruction": "patient instruction"}
_SLACK = Decimal("1.1")
"""Every 4 weeks is monthly."""
_MOST_SIBLINGS = 12


def dosage_flags(
    dosage: Resource, siblings: Sequence[Resource], strength: Resource | None
) -> Iterator[Flag]:
    """Where a dosage's words and data disagree, and what of them could not be compared.

    `siblings` are all of the record's dosages, since each often carries the text of them all.
    """
    siblings = siblings[:_MOST_SIBLINGS]
    which = occasion_words(member(dosage, "timing")) if len(siblings) > 1 else ""
    for key, name in _PROSE.items():
        if not (said := text(dosage, key)):
            continue
        name = f"{which} {name}".strip()
        sharing = [other for other in siblings if other.get(key) == said]
        findings = {
            "dose": _amount_fault(said, dosage, sharing, strength),
            "timing": _timing_fault(said, dosage, sharing),
        }
        faults = (*findings.values(), *(_other_faults(said, dosage) if len(sharing) < 2 else ()))
        yield from (warning("dose-text", f"The {name} {fault}.") for fault in faults if fault)
        unknown = " or the ".join(
            part
            for part, fault in findings.items()
            if fault is None or (not fault and len(said) > LONGEST_READ)
        )
        if unknown and key == "text":
            words = f"The {name} could not be compared with the {unknown}, so check it yourself."
            yield Flag("information", "dose-text-unchecked", words)


def _other_faults(said: str, dosage: Resource) -> Iterator[str]:
    """Where a text forbids the dose, gives another route or course, or alone says "as needed"."""
    if forbids(said):
        yield f"forbids the dose: {quoted_short(said)}"
    route = brief(dosage.get("route"))
    if (coded := routes_in(route)) and (stated := routes_in(said)) and coded.isdisjoint(stated):
        yield f"says {min(stated)}, but the route is {route}"
    timing = member(dosage, "timing")
    if says_as_needed(said) and timing and not is_as_needed(dosage):
        yield "says as needed, but the dosage is regular"
    course = member(member(timing, "repeat"), "boundsDuration")
    length = _positive(course.get("value"))
    days = days_in(length, text(course, "code")) if length else None
    courses = courses_in(said) if days else {}
    if days and courses and not any(1 / _SLACK <= each / days <= _SLACK for each in courses):
        yield f"says {short(next(iter(courses.values())))}, but the course is {brief(course)}"


def _amount_fault(
    said: str, dosage: Resource, sharing: Sequence[Resource], strength: Resource | None
) -> str | None:
    """What is wrong, "" if nothing is, and None if that cannot be told."""
    doses = doses_in(dosage)
    amounts = list(_single_doses(said, dosage, doses))
    verdicts = [(amount, _agrees(amount, doses, strength)) for amount in amounts]
    wrong = [amount for amount, agrees in verdicts if agrees is False]
    if any(agrees for _, agrees in verdicts):
        others = [dose for other in sharing if wrong for dose in doses_in(other)]
        wrong = [amount for amount in wrong if not _agrees(amount, others, strength)]
        if not wrong:
            return ""
    # 5 mL for 5 mg cannot be converted, but is more likely a slip than a coincidence.
    numbers = [dose.low["value"] for dose in doses if dose.low["code"] != COUNT]
    wrong += [a for a in amounts if a.low["code"] != COUNT and a.low["value"] in numbers]
    if wrong:
        is_bare = doses[0].low["code"] == COUNT and doses[0].words[-1:].isdigit()
        counts = " with no unit, so a count" if is_bare else ""
        return f"says {short(wrong[0].words)}, but the dose is {doses[0].words}{counts}"
    return None if doses or amounts else ""


def doses_in(dosage: Resource) -> list[Amount]:
    """The doses and rates of a dosage that have a number."""
    found = []
    for dose in doses_of(dosage):
        low = as_dose(
            member(dose, "low") or member(dose, "numerator") or member(dose, "high") or dose
        )
        high = as_dose(member(dose, "high")) if "high" in dose else low
        if in_common_unit(low, high):
            found.append(Amount(brief(dose), low, high))
    return found


def _single_doses(said: str, dosage: Resource, doses: Sequence[Amount]) -> Iterator[Amount]:
    """The amounts in a text, with a day's total divided into its doses."""
    often, divided = frequency_of(member(dosage, "timing")), doses_a_day(said)
    rates = [dose.low["code"] for dose in doses]
    for amount in amounts_in(said):
        code = amount.low["code"]
        is_total = code.endswith("/d") and not any(rate.endswith("/d") for rate in rates)
        parts = divided or (often.high if is_total and often else None)
        if parts:
            low, high = (
                quantity(e["value"] / parts, code.removesuffix("/d"))
                for e in (amount.low, amount.high)
            )
            amount = Amount(amount.words + (f" in {divided} doses" if divided else ""), low, high)
        yield amount


def _agrees(amount: Amount, doses: Sequence[Amount], strength: Resource | None) -> bool | None:
    """Whether an amount is one of the doses. None if it can be compared with none."""
    readings = [amount, amount.times(*amount.pieces)] if amount.pieces else [amount]
    verdicts = [_same(reading, dose) for reading in readings for dose in doses]
    if strength and all(verdict is None for verdict in verdicts):
        verdicts = [
            _same(_as_mass(reading, strength), _as_mass(dose, strength))
            for reading in readings
            for dose in doses
        ]
    return any(verdicts) or (False if False in verdicts else None)


def _as_mass(amount: Amount, strength: Resource) -> Amount:
    """A number of tablets as an amount of their drug."""
    if amount.low["code"] != COUNT:
        return amount
    ends = (Decimal(str(end["value"])) for end in (amount.low, amount.high))
    return Amount(amount.words, strength, strength).times(*ends)


def _same(one: Amount, other: Amount) -> bool | None:
    if one.low == other.low and one.high == other.high:
        return True
    lows, highs = in_common_unit(one.low, other.low), in_common_unit(one.high, other.high)
    if lows is None or highs is None:
        return None
    # A third of a day's total has no exact decimal.
    return all(abs(a - b) * 1000 <= abs(b) for a, b in (lows, highs))


def _timing_fault(said: str, dosage: Resource, sharing: Sequence[Resource]) -> str | None:
    timing = member(dosage, "timing")
    often, stated = frequency_of(timing), frequencies_in(said)
    coded = _parts_of_day(occasion_words(timing))
    at_another_time = coded and (times := _parts_of_day(said)) and times.isdisjoint(coded)
    if at_another_time or (often and stated and not _same_rate(said, stated, often, sharing)):
        return f"says {quoted_short(said)}, but the timing is {timing_words(timing)}"
    return "" if bool(often) == bool(stated) else None


def _parts_of_day(words: str) -> set[str]:
    """Times of day, with evening and night as one: people use either word for a late dose."""
    return {time.replace("night", "evening") for time in times_of_day(words)} if words else set()


def _same_rate(
    said: str, stated: Sequence[Frequency], often: Frequency, sharing: Sequence[Resource]
) -> bool:
    """Whether a text gives this dosage's frequency, and none that no dosage has."""
    if all(_overlap(each, often) for each in stated):
        # "Once daily" lies within one to four times a day, and yet does not allow as much.
        return allows_more(said) or max(each.high for each in stated) * _SLACK >= often.high
    shared = [each for other in sharing if (each := frequency_of(member(other, "timing")))] or [
        often
    ]
    total = Frequency("", Decimal(sum(f.low for f in shared)), Decimal(sum(f.high for f in shared)))
    ours = any(_overlap(each, often) or _overlap(each, total) for each in stated)
    theirs = all(any(_overlap(each, other) for other in (*shared, total)) for each in stated)
    return ours and theirs


def _overlap(one: Frequency, other: Frequency) -> bool:
    return one.low <= other.high * _SLACK and other.low <= one.high * _SLACK


def frequency_of(timing: Resource) -> Frequency | None:
    """How many times a day a Timing comes round."""
    repeat = member(timing, "repeat")
    events = texts(repeat, "when")
    # "With meals" does not say how many.
    occasions = 0 if {"C", "AC", "PC"} & {*events} else len(events + texts(repeat, "timeOfDay"))
    weekdays, unit = len(texts(repeat, "dayOfWeek")), text(repeat, "periodUnit")
    period = _positive(repeat.get("period"))
    shortest = days_in(period, unit) if period else None
    if shortest is None:
        if period or not (occasions or weekdays):
            codes = (text(coding, "code") for coding in objects(timing.get("code"), "coding"))
            return next((each for code in codes for each in frequencies_in(code)), None)
        shortest = Decimal(1)
    longest = days_in(_positive(repeat.get("periodMax")) or Decimal(0), unit) or shortest
    least = _positive(repeat.get("frequency")) or Decimal(1)
    least = max(least, Decimal(occasions if shortest == 1 else weekdays if shortest == 7 else 0))
    most = max(least, _positive(repeat.get("frequencyMax")) or least)
    share = Decimal(weekdays) / 7 if weekdays and shortest <= 1 else 1
    return Frequency("", least / longest * share, most / shortest * share)


def _positive(number: Any) -> Decimal | None:
    return Decimal(number) if is_number(number) and Decimal("1e-9") < number < 10**9 else None
