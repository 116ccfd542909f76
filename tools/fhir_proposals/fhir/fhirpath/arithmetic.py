"""The arithmetic operators. Division by zero and overflow give empty."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.fhirpath.errors import FhirPathError
from fhir_proposals.fhir.fhirpath.moments import Moment, add_duration
from fhir_proposals.fhir.fhirpath.quantities import DECIMALS, Quantity, convert, product_unit
from fhir_proposals.fhir.fhirpath.values import integer_or_empty, is_number, kind_of

_OPERATIONS: dict[str, Callable[[Any, Any], Decimal]] = {
    "+": DECIMALS.add,
    "-": DECIMALS.subtract,
    "*": DECIMALS.multiply,
    "/": DECIMALS.divide,
    "div": DECIMALS.divide_int,
    "mod": DECIMALS.remainder,
}
_LONGEST_UNIT = 200


def calculate(operator: str, a: Any, b: Any) -> Any:
    """Apply an operator to two values that are not empty."""
    try:
        if is_number(a) and is_number(b):
            result = _OPERATIONS[operator](a, b)
            whole = operator == "div" or (operator != "/" and type(a) is int and type(b) is int)
            return integer_or_empty(result) if whole else result
        if isinstance(a, Moment) and isinstance(b, Quantity) and operator in ("+", "-"):
            return add_duration(a, b if operator == "+" else negate(b))
        left, right = (Quantity(Decimal(x), "1") if is_number(x) else x for x in (a, b))
        if isinstance(left, Quantity) and isinstance(right, Quantity) and operator in "+-*/":
            return _quantities(operator, left, right)
    except ArithmeticError:
        return None
    raise FhirPathError(f"`{operator}` does not apply to {kind_of(a)} and {kind_of(b)}.")


def _quantities(operator: str, a: Quantity, b: Quantity) -> Quantity | None:
    foreign = a.foreign or b.foreign
    if operator in "*/":
        unit = product_unit(a.unit, "." if operator == "*" else "/", b.unit)
        value = _OPERATIONS[operator](a.value, b.value)
        return Quantity(value, unit, foreign and unit != "1") if len(unit) < _LONGEST_UNIT else None
    # A sum of temperatures on two scales has no single meaning.
    if a.unit != b.unit and (foreign or {a.unit, b.unit} & {"Cel", "[degF]"}):
        return None
    one = convert(Quantity(Decimal(1), a.unit), b.unit)
    finer = b.unit if one and one.value > 1 else a.unit
    left, right = convert(a, finer), convert(b, finer)
    if left is None or right is None:
        return None
    return Quantity(_OPERATIONS[operator](left.value, right.value), finer, foreign)


def negate(value: Any) -> Any:
    """The operator `-` before a number or a quantity."""
    if isinstance(value, Quantity):
        return Quantity(negate(value.value), value.unit, value.foreign)
    if isinstance(value, Decimal):
        return value.copy_negate() if value else value.copy_abs()
    return integer_or_empty(-value)
