"""Equality, equivalence and order of values, and the keys that make sets of items."""

from collections.abc import Hashable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError
from fhir_proposals.fhir.fhirpath.items import Item
from fhir_proposals.fhir.fhirpath.moments import Moment, compare_moments, in_utc, read_moment
from fhir_proposals.fhir.fhirpath.quantities import (
    DECIMALS,
    Quantity,
    canonical,
    compare_quantities,
    convert,
)
from fhir_proposals.fhir.fhirpath.values import READY, is_number, kind_of, value_of


def equal(a: Any, b: Any) -> bool | None:
    """The operator `=`."""
    if a is None or b is None:
        return None
    if isinstance(a, list) or isinstance(b, list):
        if type(a) is not type(b) or len(a) != len(b):
            return False
        pairs = {equal(value_of(x), value_of(y)) for x, y in zip(a, b, strict=True)}
        return False if False in pairs else (None if None in pairs else True)
    if isinstance(a, Moment | Quantity) or isinstance(b, Moment | Quantity):
        a, b = _alike(a, b)
        if not _have_order(a, b):
            return False
        order = compare(a, b)
        return None if order is None else order == 0
    return a is b or (isinstance(a, bool) == isinstance(b, bool) and bool(a == b))


def compare(a: Any, b: Any) -> int | None:
    """-1, 0 or 1; None when the order is open. Values that have no order are an error."""
    if (type(a) is str and type(b) is str) or (is_number(a) and is_number(b)):
        return int((a > b) - (a < b))
    if type(a) is not type(b):
        a, b = _alike(a, b)
    if not _have_order(a, b):
        raise FhirPathError(f"Cannot compare {kind_of(a)} with {kind_of(b)}.")
    return compare_moments(a, b) if isinstance(a, Moment) else compare_quantities(a, b)


def _alike(a: Any, b: Any) -> tuple[Any, Any]:
    return _converted(a, b), _converted(b, a)


def _converted(value: Any, like: Any) -> Any:
    if isinstance(like, Quantity) and is_number(value):
        return Quantity(Decimal(value), "1")
    if isinstance(like, Moment) and isinstance(value, str):
        # People write `start = '2030-01-31'`, and HL7's engines match it.
        return read_moment("Time" if like.kind == "Time" else "DateTime", value) or value
    return value


def _have_order(a: Any, b: Any) -> bool:
    if isinstance(a, Moment) and isinstance(b, Moment):
        return (a.kind == "Time") == (b.kind == "Time")
    return isinstance(a, Quantity) and isinstance(b, Quantity)


def equivalent(a: Any, b: Any, env: Environment) -> bool:
    """The operator `~`."""
    if isinstance(a, list) and isinstance(b, list):
        return _pair_off([value_of(x) for x in a], [value_of(y) for y in b], env)
    return not isinstance(a, list) and not isinstance(b, list) and _similar(a, b, env)


def _pair_off(left: list[Any], right: list[Any], env: Environment) -> bool:
    if len(left) != len(right):
        return False
    unused = right[::-1]
    for value in left:
        for index in reversed(range(len(unused))):
            if _similar(value, unused[index], env):
                del unused[index]
                break
        else:
            return False
    return True


def _similar(a: Any, b: Any, env: Environment) -> bool:
    """Equivalence of two values, or of two pieces of JSON inside complex elements."""
    env.spend(4)
    if isinstance(a, dict) and isinstance(b, dict):
        keys = (a.keys() | b.keys()) - {"id"}
        return all(_similar(a.get(key), b.get(key), env) for key in keys)
    if isinstance(a, list) or isinstance(b, list):
        return isinstance(a, list) and isinstance(b, list) and _pair_off(a, b, env)
    if isinstance(a, str) and isinstance(b, str):
        env.spend_text(len(a) + len(b))
        return a.casefold().split() == b.casefold().split()
    if is_number(a) and is_number(b):
        return _similar_numbers(Decimal(a), Decimal(b))
    a, b = _alike(a, b)
    if isinstance(a, Quantity) and isinstance(b, Quantity):
        return _similar_quantities(a, b)
    return a is b or equal(a, b) is True


def _last_digit(number: Decimal) -> Decimal:
    """The size of the last digit that counts. Trailing zeros after the point do not."""
    return Decimal((0, (1,), min(0, int(number.normalize(DECIMALS).as_tuple().exponent))))


def _similar_numbers(a: Decimal, b: Decimal) -> bool:
    digit = max(_last_digit(a), _last_digit(b))
    return _rounded(a, digit) == _rounded(b, digit)


def _rounded(number: Decimal, digit: Decimal) -> Decimal:
    return DECIMALS.divide(number, digit).to_integral_value(ROUND_HALF_UP)


def _similar_quantities(a: Quantity, b: Quantity) -> bool:
    """Compare at the precision of the less precise, in its unit."""
    if a.unit != b.unit and (a.foreign or b.foreign):
        return False
    a_digit, b_digit = (Quantity(_last_digit(each.value), each.unit) for each in (a, b))
    if canonical(a_digit, loose=True)[0] < canonical(b_digit, loose=True)[0]:
        a, b, a_digit = b, a, b_digit
    other = convert(b, a.unit, loose=True)
    digit = a_digit.value
    return other is not None and _rounded(a.value, digit) == _rounded(other.value, digit)


def key_of(item: Item, env: Environment) -> Hashable:
    """A key that equal items share, so that `in`, `distinct` and `|` take linear time."""
    raw = item[0]
    if type(raw) is str and READY.get(item[1]) is str:
        return raw
    value = value_of(item)
    if value is None or (isinstance(raw, dict) and "comparator" in raw):
        return _frozen(raw or item[2], env)
    if isinstance(value, bool):
        return ("Boolean", value)
    if isinstance(value, Moment):
        if value.kind != "Time" and len(value.parts) <= 3:
            return str(value)
        return (value.kind, bool(value.zone), in_utc(value))
    if isinstance(value, Quantity):
        env.spend(10)
        amount, units = canonical(value)
        return (amount, units) if units else amount
    return _frozen(value, env)


def _frozen(value: Any, env: Environment) -> Hashable:
    if isinstance(value, list):
        return tuple(_frozen(each, env) for each in value)
    if not isinstance(value, dict):
        return value  # type: ignore[no-any-return]
    # The cache holds the dict as well, so that its id is not given to another.
    if id(value) not in env.cache:
        members = frozenset((key, _frozen(each, env)) for key, each in value.items())
        env.cache[id(value)] = (members, value)
    return env.cache[id(value)][0]  # type: ignore[no-any-return]


def keys_of(items: list[Item], env: Environment) -> set[Hashable]:
    """The keys of a collection."""
    env.spend(len(items))
    return {key_of(item, env) for item in items}


def distinct(items: list[Item], env: Environment) -> list[Item]:
    """The first of each set of equal items, in order."""
    if len(items) < 2:
        return items
    env.spend(len(items))
    return list(unseen(items, set(), env))


def unseen(items: Iterable[Item], seen: set[Hashable], env: Environment) -> Iterable[Item]:
    """The items whose keys are new, which are added to `seen`."""
    for item in items:
        key = key_of(item, env)
        if key not in seen:
            seen.add(key)
            yield item
