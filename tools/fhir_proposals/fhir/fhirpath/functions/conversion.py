"""`toX` and `convertsToX`. Each conversion gives None for a value that it cannot convert."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

from fhir_proposals.fhir.fhirpath.compiler import Builder, of_values
from fhir_proposals.fhir.fhirpath.moments import Moment, read_moment
from fhir_proposals.fhir.fhirpath.quantities import Quantity, calendar_unit, convert
from fhir_proposals.fhir.fhirpath.values import integer_or_empty, is_number
from fhir_proposals.fhir.limits import MAX_NUMBER

_BOOLEANS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
}
_DIGITS = f"[0-9]{{1,{MAX_NUMBER}}}"
_DECIMAL = rf"[+-]?{_DIGITS}(?:\.{_DIGITS})?"


def _to_boolean(value: Any) -> bool | None:
    if isinstance(value, str):
        return _BOOLEANS.get(value.lower())
    return value == 1 if isinstance(value, int | Decimal) and value in (0, 1) else None


def _to_integer(value: Any) -> int | None:
    if isinstance(value, str) and re.fullmatch(f"[+-]?{_DIGITS}", value):
        return integer_or_empty(Decimal(value))
    return int(value) if isinstance(value, int) else None


def _to_decimal(value: Any) -> Decimal | None:
    if isinstance(value, bool):
        return Decimal("1.0" if value else "0.0")
    if is_number(value) or (isinstance(value, str) and re.fullmatch(_DECIMAL, value)):
        return Decimal(value)
    return None


def to_string(value: Any) -> str | None:
    """A value as text; None for a complex element."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Decimal):
        return f"{value:f}"
    return None if isinstance(value, dict) else str(value)


def _to_moment(kind: str, value: Any) -> Moment | None:
    if isinstance(value, str):
        value = read_moment("Time" if kind == "Time" else "DateTime", value)
    if not isinstance(value, Moment) or (kind == "Time") != (value.kind == "Time"):
        return None
    return (
        Moment(kind, value.parts[:3]) if kind == "Date" else Moment(kind, value.parts, value.zone)
    )


def _to_quantity(value: Any, unit: str | None = None) -> Quantity | None:
    if isinstance(value, str):
        match = re.fullmatch(rf"({_DECIMAL})\s*+(?:'([^']++)'|([a-zA-Z]++))?", value)
        if match is None or (match[3] and not calendar_unit(match[3])):
            return None
        value = Quantity(Decimal(match[1]), match[2] or match[3] or "1")
    elif (number := _to_decimal(value)) is not None:
        value = Quantity(number, "1")
    if not isinstance(value, Quantity):
        return None
    return value if unit is None else convert(value, unit) or convert(value, unit, loose=True)


def _converts(conversion: Callable[..., Any], *values: Any) -> bool:
    return conversion(*values) is not None


_CONVERSIONS: dict[str, Callable[..., Any]] = {
    "Boolean": _to_boolean,
    "Integer": _to_integer,
    "Decimal": _to_decimal,
    "String": to_string,
    "Quantity": _to_quantity,
    **{kind: partial(_to_moment, kind) for kind in ("Date", "DateTime", "Time")},
}

BUILDERS: dict[str, Builder] = {
    **{f"to{kind}": of_values(to) for kind, to in _CONVERSIONS.items()},
    **{f"convertsTo{kind}": of_values(partial(_converts, to)) for kind, to in _CONVERSIONS.items()},
}
