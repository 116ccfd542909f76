"""Quantities: a decimal with a UCUM unit or a calendar duration."""

from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any

DECIMALS = Context(prec=34, Emax=2000, Emin=-2000)
"""All arithmetic uses this context, so that the caller's own settings change no result."""

_CALENDAR = {
    "year": "a", "month": "mo", "week": "wk", "day": "d", "hour": "h", "minute": "min",
    "second": "s", "millisecond": "ms",
}  # fmt: skip
_MONTHS = {"year": 12, "month": 1}


@dataclass(frozen=True, slots=True)
class Quantity:
    """A value with its unit."""

    value: Decimal
    unit: str
    foreign: bool = False
    """The unit is a code of some other system, so it compares only with itself."""

    def __str__(self) -> str:
        unit = self.unit if calendar_unit(self.unit) else f"'{self.unit}'"
        return f"{self.value:f} {unit}"


def calendar_unit(word: str) -> str | None:
    """The singular of a calendar duration such as `days`; None for any other word."""
    singular = word.removesuffix("s")
    return singular if singular in _CALENDAR else None


def ucum_code(unit: str) -> str:
    """The UCUM code nearest to a unit, which may be a calendar duration."""
    return _CALENDAR.get(unit.removesuffix("s"), unit)


def canonical(quantity: Quantity, *, loose: bool = False) -> tuple[Any, Any]:
    """The exact value in base units, and those units. Quantities compare when the latter match.

    Calendar years and months have no fixed length. Only `loose` takes them for UCUM's means.
    """
    from fhir_proposals.fhir.ucum.units import read_unit

    months = _MONTHS.get(quantity.unit.removesuffix("s"))
    if months and not loose:
        return DECIMALS.multiply(quantity.value, months), "calendar months"
    unit = None if quantity.foreign else read_unit(ucum_code(quantity.unit))
    if unit is None:
        return quantity.value, ("unknown", quantity.unit)
    return unit.to_base(quantity.value), unit.dimensions


def compare_quantities(a: Quantity, b: Quantity) -> int | None:
    """-1, 0 or 1; None when the units do not measure the same thing."""
    left, right = a.value, b.value
    if a.unit != b.unit:
        (left, left_units), (right, right_units) = canonical(a), canonical(b)
        if left_units != right_units:
            return None
    return (left > right) - (left < right)


def convert(quantity: Quantity, unit: str, *, loose: bool = False) -> Quantity | None:
    """The same amount in another unit; None when there is no conversion."""
    if quantity.unit == unit:
        return quantity
    from fractions import Fraction

    amount, units = canonical(quantity, loose=loose)
    zero, target_units = canonical(Quantity(Decimal(0), unit), loose=loose)
    if units != target_units:
        return None
    one, _ = canonical(Quantity(Decimal(1), unit), loose=loose)
    exact = (Fraction(amount) - Fraction(zero)) / (Fraction(one) - Fraction(zero))
    return Quantity(DECIMALS.divide(exact.numerator, exact.denominator), unit)


def product_unit(left: str, operator: str, right: str) -> str:
    """The unit of a product (`.`) or a quotient (`/`)."""
    if right == "1":
        return left
    if left == "1" and operator == ".":
        return right
    left, right = ucum_code(left), ucum_code(right)
    if operator == "/" and left == right:
        return "1"
    if "." in right or "/" in right:
        right = f"({'1' if right.startswith('/') else ''}{right})"
    return f"{left}{operator}{right}"
