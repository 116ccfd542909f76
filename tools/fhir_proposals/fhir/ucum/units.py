"""Read UCUM's unit codes, and convert between them exactly."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.ucum.essence import essence

# A scale whose zero is not absolute: the size of its degree, and its zero in those degrees.
_TEMPERATURES = {"Cel": ("1", "273.15"), "[degF]": ("5/9", "459.67"), "[degRe]": ("5/4", "218.52")}
# UCUM makes all three the same number, but how many of one make another depends on the substance.
_AMOUNTS = ("mol", "eq", "osm")
# Everyday spellings that are no code of UCUM, and that can mean only one.
_SPELLINGS = {
    "mcg": "ug", "\N{MICRO SIGN}g": "ug", "\N{GREEK SMALL LETTER MU}g": "ug", "gm": "g", "Kg": "kg",
    "KG": "kg", "lb": "[lb_av]", "lbs": "[lb_av]", "in": "[in_i]", "cc": "mL", "mcL": "uL",
    "mmHg": "mm[Hg]", "cmH2O": "cm[H2O]", "IU": "[IU]", "mIU": "m[IU]", "mEq": "meq",
    "mOsm": "mosm", "sec": "s", "hr": "h", "hour": "h", "hours": "h", "day": "d", "days": "d",
    "week": "wk", "weeks": "wk", "month": "mo", "months": "mo", "year": "a", "years": "a",
    "\N{DEGREE SIGN}C": "Cel", "\N{DEGREE SIGN}F": "[degF]", "degC": "Cel", "degF": "[degF]",
}  # fmt: skip

_LONGEST = 200
_LARGEST_EXPONENT = 1000
_TOKEN = r"[./()]|\{[^{}]*\}|(?:\[[^\[\]]*\]|[^./(){}\[\]])+"


class Unit(NamedTuple):
    """A unit as a multiple of base units. An arbitrary unit such as [IU] is a base of its own."""

    factor: Fraction
    dimensions: frozenset[tuple[str, int]] = frozenset()
    offset: Fraction = Fraction(0)
    counted: frozenset[str] = frozenset()
    """What it counts, though UCUM takes that for a bare number: `{tablet}`, or `mol`."""

    def to_base(self, value: Decimal) -> Fraction:
        """A value of this unit, in base units."""
        return (Fraction(value) + self.offset) * self.factor

    def times(self, other: "Unit", power: int = 1) -> "Unit":
        """This unit multiplied by a power of another."""
        powers = dict(self.dimensions)
        for base, exponent in other.dimensions:
            powers[base] = powers.get(base, 0) + exponent * power
        dimensions = frozenset(item for item in powers.items() if item[1])
        factor = self.factor * other.factor**power
        return Unit(factor, dimensions, counted=self.counted | other.counted)


_ONE = Unit(Fraction(1))


def read_unit(code: str) -> Unit | None:
    """What a code means, or None if it is not one of UCUM."""
    return _read(code) if len(code) <= _LONGEST else None


def respelt(code: str) -> str:
    """The code for an everyday spelling such as `mcg/hr`, or "" if that is not certain."""
    parts = re.findall(_TOKEN, code[: _LONGEST + 1])
    spelt = "".join(_SPELLINGS.get(part, part) for part in parts)
    return spelt if "".join(parts) == code != spelt and read_unit(spelt) else ""


def in_common_unit(first: Any, second: Any) -> tuple[Fraction, Fraction] | None:
    """The values of two FHIR Quantities in one unit, or None if they measure different things.

    Only UCUM's codes are converted, and never one counted thing into another: tablets into puffs,
    or equivalents into moles. Other units must be the same. A `comparator` is not looked at.
    """
    values = [each.get("value") if isinstance(each, dict) else None for each in (first, second)]
    numbers = [Decimal(str(v)) for v in values if type(v) is int or isinstance(v, Decimal | float)]
    if len(numbers) < 2 or not all(map(_is_workable, numbers)):
        return None
    (system, code), (other_system, other_code) = _unit_of(first), _unit_of(second)
    if (system, code) == (other_system, other_code):
        return Fraction(numbers[0]), Fraction(numbers[1])
    if not (system == other_system == UCUM and type(code) is type(other_code) is str):
        return None
    one, other = read_unit(code), read_unit(other_code)
    if not one or not other or (one.dimensions, one.counted) != (other.dimensions, other.counted):
        return None
    return one.to_base(numbers[0]), other.to_base(numbers[1])


def _is_workable(number: Decimal) -> bool:
    """Exact arithmetic on 1e999999999 would never end."""
    return number.is_finite() and abs(number.adjusted()) <= _LARGEST_EXPONENT


def _unit_of(quantity: dict[str, Any]) -> tuple[Any, Any]:
    if "code" in quantity:
        return quantity.get("system"), quantity["code"]
    return "", quantity.get("unit")


@lru_cache(maxsize=1024)
def _read(code: str) -> Unit | None:
    try:
        unit = _expression(code)
    except (LookupError, ValueError):
        return None
    if scale := _TEMPERATURES.get(re.sub(r"\{.*?\}", "", code)):
        return Unit(Fraction(scale[0]), frozenset({("K", 1)}), Fraction(scale[1]), unit.counted)
    return unit


def _expression(code: str) -> Unit:
    tokens = re.findall(_TOKEN, code)
    if "".join(tokens) != code or not re.fullmatch("[ -~]+", code):
        raise ValueError(code)
    pending = [")", *reversed(tokens)]
    unit = _term(pending)
    if pending:
        raise ValueError(code)
    return unit


def _term(pending: list[str]) -> Unit:
    """Take components from the end of the list, up to and including a closing bracket."""
    unit, operator = _ONE, pending.pop() if pending[-1] == "/" else "."
    while operator != ")":
        component = _ONE
        if not pending[-1].startswith("{"):
            token = pending.pop()
            component = _term(pending) if token == "(" else _component(token)
        if pending[-1].startswith("{"):
            component = component._replace(counted=component.counted | {pending.pop()})
        unit = unit.times(component, {".": 1, "/": -1}[operator])
        operator = pending.pop()
    return unit


def _component(text: str) -> Unit:
    if re.fullmatch("0*[1-9][0-9]*", text):
        return Unit(Fraction(text))
    match = re.fullmatch("(.+?)([+-]?[0-9]{1,2})?", text)
    if match is None:
        raise ValueError(text)
    return _ONE.times(_symbol(match[1]), int(match[2] or 1))


def _symbol(symbol: str) -> Unit:
    prefixes, atoms = essence()
    if symbol in atoms:
        return _atom(symbol)
    for prefix, rest in ((symbol[:1], symbol[1:]), (symbol[:2], symbol[2:])):
        if prefix in prefixes and rest in atoms and atoms[rest].is_metric:
            return Unit(Fraction(prefixes[prefix])).times(_atom(rest))
    raise KeyError(symbol)


@cache
def _atom(code: str) -> Unit:
    atom = essence().atoms[code]
    if not atom.unit:
        return Unit(Fraction(1), frozenset({(code, 1)}))
    unit = Unit(Fraction(atom.amount)).times(_expression(atom.unit))
    return unit._replace(counted=frozenset({code})) if code in _AMOUNTS else unit
