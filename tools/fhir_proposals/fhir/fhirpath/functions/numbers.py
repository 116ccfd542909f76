"""Mathematical functions. A result that is no finite real number is empty."""

from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Any

from fhir_proposals.fhir.fhirpath.arithmetic import negate
from fhir_proposals.fhir.fhirpath.compiler import Builder, of_values
from fhir_proposals.fhir.fhirpath.errors import FhirPathError
from fhir_proposals.fhir.fhirpath.quantities import DECIMALS, Quantity, compare_quantities
from fhir_proposals.fhir.fhirpath.values import integer_or_empty


def _finite(function: Callable[..., Decimal], *numbers: int | Decimal) -> Decimal | None:
    try:
        result = function(*map(DECIMALS.create_decimal, numbers))
    except ArithmeticError:
        return None
    return result if result.is_finite() else None


def _real(function: Callable[..., Decimal]) -> Builder:
    return of_values(lambda *numbers: _finite(function, *numbers))


def _whole(rounding: str) -> Builder:
    return of_values(lambda number: integer_or_empty(Decimal(number).to_integral_value(rounding)))


def _abs(value: Any) -> Any:
    return negate(value) if (value.value if isinstance(value, Quantity) else value) < 0 else value


def _log(number: Decimal, base: Decimal) -> Decimal:
    if not base:
        raise ArithmeticError
    # The last digits of a quotient of logarithms are noise, and would make log(16, 2) miss 4.
    return Decimal(f"{DECIMALS.divide(DECIMALS.ln(number), DECIMALS.ln(base)):.28g}")


def _power(base: int | Decimal, exponent: int | Decimal) -> int | Decimal | None:
    result = _finite(DECIMALS.power, base, exponent) if exponent else Decimal(1)
    if result is not None and type(base) is int and type(exponent) is int and exponent >= 0:
        return integer_or_empty(result)
    return result


def _round(number: int | Decimal, places: int | None = None) -> Decimal | None:
    if places is not None and places < 0:
        raise FhirPathError("`round` needs a precision of 0 or more.")
    digit = Decimal((0, (1,), -(places or 0)))
    return _finite(lambda value: value.quantize(digit, ROUND_HALF_UP, DECIMALS), number)


BUILDERS: dict[str, Builder] = {
    "abs": of_values(_abs),
    "ceiling": _whole(ROUND_CEILING),
    "floor": _whole(ROUND_FLOOR),
    "truncate": _whole(ROUND_DOWN),
    "exp": _real(DECIMALS.exp),
    "ln": _real(DECIMALS.ln),
    "sqrt": _real(DECIMALS.sqrt),
    "log": _real(_log),
    "power": of_values(_power),
    "round": of_values(_round),
    "comparable": of_values(lambda a, b: compare_quantities(a, b) is not None),
}
