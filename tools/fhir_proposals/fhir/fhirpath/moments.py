"""Dates and times that may be partial: reading, comparing, and adding a duration."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import Any

from fhir_proposals.fhir.fhirpath.errors import FhirPathError
from fhir_proposals.fhir.fhirpath.quantities import DECIMALS, Quantity, calendar_unit

_TIME = r"(\d\d)(?::(\d\d)(?::(\d\d(?:\.\d+)?))?)?"
_PATTERNS = {
    "Date": r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?()",
    "DateTime": rf"(\d{{4}})(?:-(\d\d)(?:-(\d\d)(?:T{_TIME}(Z|[+-]\d\d:[0-5]\d)?)?)?)?",
    "Time": rf"{_TIME}()",
}
# What nearly every system writes, which Python reads far more quickly than we do.
_USUAL = re.compile(
    r"(?a)\d{4}-\d\d-\d\dT(?!24)\d\d:\d\d:(\d\d(?:\.\d+)?)(Z|[+-](?:0\d|1[0-3]):[0-5]\d)"
).fullmatch
_LONGEST = 100
_WIDEST_OFFSET = 14 * 60
_DEFINITE = {
    "wk": "week", "d": "day", "h": "hour", "min": "minute", "s": "second", "ms": "millisecond",
}  # fmt: skip
_MILLISECONDS = {
    "week": 604_800_000, "day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1000,
    "millisecond": 1,
}  # fmt: skip
# The unit of each part. FHIRPath counts 365 days to a year and 30 to a month when it must.
_PART_MILLISECONDS = (365 * 86_400_000, 30 * 86_400_000, 86_400_000, 3_600_000, 60_000, 1000)
_ANY_DAY = (2000, 1, 1)


# Not frozen, though nothing changes one: a frozen class is several times slower to make.
@dataclass(slots=True, unsafe_hash=True)
class Moment:
    """A Date, DateTime or Time, to the precision at which it was written."""

    kind: str
    parts: tuple[Any, ...]
    """From the year, or from a Time's hour. Seconds are a Decimal, with their fraction."""
    zone: str = ""

    def __str__(self) -> str:
        day, time = ((), self.parts) if self.kind == "Time" else (self.parts[:3], self.parts[3:])
        day_text = "-".join(f"{part:0{2 if index else 4}}" for index, part in enumerate(day))
        time_text = ":".join(f"{'0' if part < 10 else ''}{Decimal(part):f}" for part in time)
        return f"{day_text}{'T' if day and time else ''}{time_text}{self.zone}"


def read_moment(kind: str, text: str) -> Moment | None:
    """Read a `Date`, `DateTime` or `Time`; None when the text is not one."""
    return _read(kind, text) if len(text) <= _LONGEST else None


@lru_cache(maxsize=4096)
def _read(kind: str, text: str) -> Moment | None:
    if kind == "DateTime" and (usual := _USUAL(text)):
        with suppress(ValueError):
            at = datetime.fromisoformat(text)
            whole = (at.year, at.month, at.day, at.hour, at.minute, Decimal(usual[1]))
            return Moment(kind, whole, usual[2])
    match = re.fullmatch(_PATTERNS[kind], text, re.ASCII)
    if match is None:
        return None
    *groups, zone = match.groups()
    parts: list[Any] = [int(group.partition(".")[0]) for group in groups if group]
    if kind != "Date" and groups[-1]:
        parts[-1] = Decimal(groups[-1])
    full = (*_ANY_DAY, *parts) if kind == "Time" else tuple(parts)
    try:
        _start(full)
    except ValueError:
        return None
    if (len(full) == 6 and full[5] >= 61) or abs(_offset(zone or "")) > _WIDEST_OFFSET:
        return None
    return Moment(kind, tuple(parts), zone or "")


def _start(parts: tuple[Any, ...]) -> datetime:
    """The first minute that the parts cover."""
    year, month, day, hour, minute = (*parts, *(1, 1, 1, 0, 0)[len(parts) :])[:5]
    return datetime(year, month, day, hour, minute)  # noqa: DTZ001 - the zone is kept apart


def _offset(zone: str) -> int:
    minutes = int(zone[1:3]) * 60 + int(zone[4:]) if len(zone) > 1 else 0
    return -minutes if zone.startswith("-") else minutes


def _shifted(parts: tuple[Any, ...], minutes: int) -> tuple[Any, ...]:
    if not minutes:
        return parts
    try:
        moved = _start(parts) + timedelta(minutes=minutes)
    except OverflowError:  # The first and last day of the calendar have nowhere to go.
        return parts
    return (*moved.timetuple()[:5], *parts[5:])[: len(parts)]


def in_utc(moment: Moment) -> tuple[Any, ...]:
    """The parts, moved to UTC when there is a zone."""
    return _shifted(moment.parts, -_offset(moment.zone))


def compare_moments(a: Moment, b: Moment) -> int | None:
    """-1, 0 or 1; None when a difference in precision or a missing zone leaves it open."""
    if a.zone == b.zone:
        return _compare_parts(a.parts, b.parts)
    left, right = in_utc(a), in_utc(b)
    if bool(a.zone) == bool(b.zone) or min(len(left), len(right)) <= 3:
        return _compare_parts(left, right)
    earliest, latest = (
        _compare_parts(_shifted(left, minutes), right)
        for minutes in (-_WIDEST_OFFSET, _WIDEST_OFFSET)
    )
    return earliest if earliest == latest else None


def _compare_parts(left: tuple[Any, ...], right: tuple[Any, ...]) -> int | None:
    shared = min(len(left), len(right))
    if left[:shared] == right[:shared]:
        return 0 if len(left) == len(right) else None
    return -1 if left[:shared] < right[:shared] else 1


def last_day(year: int, month: int) -> int:
    """The number of days in a month."""
    return 31 if month == 12 else (date(year, month + 1, 1) - timedelta(days=1)).day


def add_duration(moment: Moment, duration: Quantity) -> Moment:
    """Calendar arithmetic: a duration's fraction is dropped, and the precision stays."""
    unit = calendar_unit(duration.unit) or _DEFINITE.get(duration.unit)
    is_time = moment.kind == "Time"
    if unit is None or (is_time and unit in ("year", "month", "week", "day")):
        hint = "Use a calendar duration, as in `1 month`." if duration.unit in ("a", "mo") else ""
        raise FhirPathError(f"This unit cannot be added to a {moment.kind}.", hint=hint)
    parts = (*_ANY_DAY, *moment.parts) if is_time else moment.parts
    try:
        if duration.value.adjusted() > 18:
            raise OverflowError
        with localcontext(DECIMALS):
            parts = _add(parts, int(duration.value), unit)
    except (OverflowError, ValueError):
        raise FhirPathError("The date would be outside the years 1 to 9999.") from None
    return Moment(moment.kind, parts[3:] if is_time else parts, moment.zone)


def _add(parts: tuple[Any, ...], amount: int, unit: str) -> tuple[Any, ...]:
    precision = len(parts)
    if unit in ("year", "month"):
        months = amount * 12 if unit == "year" else amount
        return _add_months(parts, int(months / 12) * 12 if precision == 1 else months)
    milliseconds = Decimal(amount * _MILLISECONDS[unit])
    if precision < 6 or parts[5].as_tuple().exponent == 0:
        step = _PART_MILLISECONDS[precision - 1]
        steps = int(milliseconds // step)
        if precision < 3:
            return _add_months(parts, steps * 12 if precision == 1 else steps)
        milliseconds = Decimal(steps * step)
    seconds = milliseconds / 1000 + (parts[5] if precision == 6 else 0)
    minutes = int((seconds / 60).to_integral_value("ROUND_FLOOR"))
    moved = _start(parts) + timedelta(minutes=minutes)
    return (*moved.timetuple()[:5], seconds - 60 * minutes)[:precision]


def _add_months(parts: tuple[Any, ...], months: int) -> tuple[Any, ...]:
    start = _start(parts)
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    moved = date(year, month + 1, min(start.day, last_day(year, month + 1)))
    return (moved.year, moved.month, moved.day, *parts[3:])[: len(parts)]
