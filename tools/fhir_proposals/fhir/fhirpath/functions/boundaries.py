"""The precision of a value, and the least and greatest values that it may stand for.

These came after R4, but profiles of R4 use them to compare dates of different precision.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal, localcontext
from functools import partial
from typing import Any

from fhir_proposals.fhir.fhirpath.compiler import Builder, of_values
from fhir_proposals.fhir.fhirpath.moments import Moment, last_day
from fhir_proposals.fhir.fhirpath.quantities import DECIMALS, Quantity

_MOST_PLACES = 28
# The digits in a value that ends with each part. The last counts milliseconds.
_DIGITS = {"Date": (4, 6, 8), "DateTime": (4, 6, 8, 10, 12, 14, 17), "Time": (2, 4, 6, 9)}


def _places(number: int | Decimal) -> int:
    return -int(Decimal(number).as_tuple().exponent)


def _precision(value: Any) -> int:
    if not isinstance(value, Moment):
        return max(0, _places(value.value if isinstance(value, Quantity) else value))
    return _DIGITS[value.kind][len(value.parts) - 1] + _places(value.parts[-1])


def _boundary(high: bool, value: Any, precision: int | None = None) -> Any:
    if isinstance(value, Moment):
        with localcontext(DECIMALS):
            return _moment(high, value, precision)
    if isinstance(value, Quantity):
        number = _boundary(high, value.value, precision)
        return None if number is None else Quantity(number, value.unit, value.foreign)
    places = 8 if precision is None else precision
    if not 0 <= places <= _MOST_PLACES:
        return None
    half = Decimal((0 if high else 1, (5,), -_places(value) - 1))
    rounding = ROUND_CEILING if high else ROUND_FLOOR
    try:
        return DECIMALS.add(value, half).quantize(Decimal((0, (1,), -places)), rounding, DECIMALS)
    except ArithmeticError:
        return None


def _moment(high: bool, moment: Moment, precision: int | None) -> Moment | None:
    digits = _DIGITS[moment.kind]
    precision = digits[-1] if precision is None else precision
    if precision not in digits:
        return None
    is_time = moment.kind == "Time"
    parts: list[Any] = [2000, 1, 1, *moment.parts] if is_time else list(moment.parts)
    parts += ((0, 12, 0, 23, 59, Decimal(59)) if high else (0, 1, 1, 0, 0, Decimal(0)))[
        len(parts) :
    ]
    parts[2] = parts[2] or last_day(parts[0], parts[1])
    if high and _places(parts[5]) < 3:
        parts[5] += Decimal((0, (1,), -_places(parts[5]))) - Decimal("0.001")
    parts[5] = parts[5].quantize(Decimal("0.001" if precision in (9, 17) else 1), ROUND_FLOOR)
    kept = tuple((parts[3:] if is_time else parts)[: digits.index(precision) + 1])
    # Without a zone, the bounds are those of the earliest and latest zones on Earth.
    zone = moment.zone or ("-12:00" if high else "+14:00")
    return Moment(moment.kind, kept, zone if len(kept) > 3 else "")


BUILDERS: dict[str, Builder] = {
    "lowBoundary": of_values(partial(_boundary, False)),
    "highBoundary": of_values(partial(_boundary, True)),
    "precision": of_values(_precision),
}
