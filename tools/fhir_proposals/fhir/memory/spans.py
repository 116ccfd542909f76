"""Dates as search sees them: each is a span of time, as wide as its precision."""

import calendar
import math
import re
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

_MOMENT = re.compile(
    r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d|60)(?:\.(\d+))?)?"
    r"(?:Z|([+-])(\d\d):(\d\d))?)?)?)?",
    re.ASCII,
)
_SECOND = 1_000_000
_DAY = 86_400 * _SECOND


class TimeSpan(NamedTuple):
    """From `start` up to but not including `end`, in microseconds."""

    start: float
    end: float


def span_of(text: Any) -> TimeSpan | None:
    """The span of a date, dateTime or instant, in UTC if it has no zone. None if it is not one."""
    found = _MOMENT.fullmatch(text) if isinstance(text, str) else None
    if not found:
        return None
    year, month, day, hour, minute, second, fraction, sign, zone_hour, zone_minute = found.groups()
    try:
        first_day = date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        return None
    start = first_day.toordinal() * _DAY
    if not month:
        return TimeSpan(start, start + (365 + calendar.isleap(first_day.year)) * _DAY)
    if not day:
        return TimeSpan(
            start, start + calendar.monthrange(first_day.year, first_day.month)[1] * _DAY
        )
    if not hour:
        return TimeSpan(start, start + _DAY)
    zone = int(f"{sign}1") * (int(zone_hour) * 60 + int(zone_minute)) if sign else 0
    digits = (fraction or "")[:6]
    start += ((int(hour) * 60 + int(minute) - zone) * 60 + int(second or 0)) * _SECOND
    start += int(digits.ljust(6, "0"))
    return TimeSpan(start, start + (10 ** (6 - len(digits)) if second else 60 * _SECOND))


def period_span(period: Any) -> TimeSpan | None:
    """The span of a Period. An end that is missing is open."""
    if not isinstance(period, dict):
        return None
    start, end = span_of(period.get("start")), span_of(period.get("end"))
    if not start and not end:
        return None
    return TimeSpan(start.start if start else -math.inf, end.end if end else math.inf)


def _within(value: TimeSpan, asked: TimeSpan) -> bool:
    return asked.start <= value.start and value.end <= asked.end


PREFIXES: dict[str, Callable[[TimeSpan, TimeSpan], bool]] = {
    "eq": _within,
    "ne": lambda value, asked: not _within(value, asked),
    "gt": lambda value, asked: value.end > asked.end,
    "lt": lambda value, asked: value.start < asked.start,
    "ge": lambda value, asked: value.end > asked.end or _within(value, asked),
    "le": lambda value, asked: value.start < asked.start or _within(value, asked),
    "sa": lambda value, asked: value.start >= asked.end,
    "eb": lambda value, asked: value.end <= asked.start,
}
"""What each prefix of a date search asks of a resource's value."""
