"""UCUM's grammar, over the units that clinical data uses. Conversion is exact.

A unit that is not listed here compares only with itself. It is never guessed.
"""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

_PREFIXES = {
    "Y": 24, "Z": 21, "E": 18, "P": 15, "T": 12, "G": 9, "M": 6, "k": 3, "h": 2, "da": 1, "d": -1,
    "c": -2, "m": -3, "u": -6, "n": -9, "p": -12, "f": -15, "a": -18, "z": -21, "y": -24,
}  # fmt: skip

# An arbitrary unit such as [iU] is a dimension of its own.
_BASE = frozenset({"m", "s", "g", "rad", "K", "C", "cd", "[iU]"})
_METRIC = {
    "mol": "6.0221367 10*23", "eq": "1 mol", "osm": "1 mol", "kat": "1 mol/s", "U": "1 umol/min",
    "[IU]": "1 [iU]", "l": "1 dm3", "L": "1 l", "t": "1000 kg", "ar": "100 m2", "sr": "1 rad2",
    "Hz": "1 /s", "N": "1 kg.m/s2", "Pa": "1 N/m2", "J": "1 N.m", "W": "1 J/s", "A": "1 C/s",
    "V": "1 J/C", "F": "1 C/V", "Ohm": "1 V/A", "S": "1 /Ohm", "Wb": "1 V.s", "T": "1 Wb/m2",
    "H": "1 Wb/A", "lm": "1 cd.sr", "lx": "1 lm/m2", "Bq": "1 /s", "Ci": "37e9 Bq", "Gy": "1 J/kg",
    "Sv": "1 J/kg", "RAD": "0.01 Gy", "REM": "1 RAD", "bar": "1e5 Pa", "m[Hg]": "133.322 kPa",
    "m[H2O]": "9.80665 kPa", "cal": "4.184 J", "dyn": "1 g.cm/s2", "erg": "1 dyn.cm",
    "g%": "1 g/dl",
}  # fmt: skip
_UNPREFIXED = {
    "10*": "10 1", "10^": "10 1", "%": "0.01 1", "[ppth]": "1e-3 1", "[ppm]": "1e-6 1",
    "[ppb]": "1e-9 1", "min": "60 s", "h": "60 min", "d": "24 h", "wk": "7 d", "a": "365.25 d",
    "a_j": "1 a", "mo": "1 a/12", "mo_j": "1 mo", "[in_i]": "2.54 cm", "[ft_i]": "12 [in_i]",
    "[yd_i]": "3 [ft_i]", "[mi_i]": "5280 [ft_i]", "[gr]": "64.79891 mg", "[lb_av]": "7000 [gr]",
    "[oz_av]": "1 [lb_av]/16", "[dr_av]": "1 [oz_av]/16", "[stone_av]": "14 [lb_av]",
    "[gal_us]": "231 [in_i]3", "[qt_us]": "1 [gal_us]/4", "[pt_us]": "1 [qt_us]/2",
    "[foz_us]": "1 [pt_us]/16", "[cup_us]": "8 [foz_us]", "[tbs_us]": "1 [foz_us]/2",
    "[tsp_us]": "1 [tbs_us]/3", "[foz_m]": "30 mL", "[cup_m]": "240 mL", "[tbs_m]": "15 mL",
    "[tsp_m]": "5 mL", "[drp]": "1 ml/20", "[Cal]": "1 kcal", "atm": "101325 Pa",
    "[in_i'Hg]": "1 m[Hg].[in_i]/m", "[psi]": "9.80665 [lb_av].m/s2/[in_i]2", "[diop]": "1 /m",
    "[degR]": "5 K/9",
}  # fmt: skip
# A scale whose zero is not absolute: the size of its degree, and its zero in those degrees.
_TEMPERATURES = {"Cel": ("1", "273.15"), "[degF]": ("5/9", "459.67")}

_LONGEST = 100
_TOKEN = r"[./()]|\{[^{}]*\}|(?:\[[^\[\]]*\]|[^./(){}\[\]])+(?:\{[^{}]*\})?"


class Unit(NamedTuple):
    """A unit as a multiple of base units."""

    factor: Fraction
    dimensions: frozenset[tuple[str, int]] = frozenset()
    offset: Fraction = Fraction(0)

    def to_base(self, value: Decimal) -> Fraction:
        """A value of this unit, in base units."""
        return (Fraction(value) + self.offset) * self.factor

    def times(self, other: "Unit", power: int) -> "Unit":
        """This unit multiplied by a power of another."""
        powers = dict(self.dimensions)
        for base, exponent in other.dimensions:
            powers[base] = powers.get(base, 0) + exponent * power
        dimensions = frozenset(item for item in powers.items() if item[1])
        return Unit(self.factor * other.factor**power, dimensions)


_ONE = Unit(Fraction(1))


def read_unit(code: str) -> Unit | None:
    """What a UCUM code means; None when it is malformed or not known here."""
    return _read(code) if len(code) <= _LONGEST else None


@lru_cache(maxsize=1024)
def _read(code: str) -> Unit | None:
    if code in _TEMPERATURES:
        degree, zero = _TEMPERATURES[code]
        return Unit(Fraction(degree), frozenset({("K", 1)}), Fraction(zero))
    try:
        return _expression(code)
    except (LookupError, ValueError):
        return None


def _expression(code: str) -> Unit:
    tokens = re.findall(_TOKEN, code)
    if "".join(tokens) != code:
        raise ValueError(code)
    pending = [")", *reversed(tokens), *(["1"] if code.startswith("/") else [])]
    unit = _term(pending)
    if pending:
        raise ValueError(code)
    return unit


def _term(pending: list[str]) -> Unit:
    """Take components from the end of the list, up to and including a closing bracket."""
    unit, operator = _ONE, "."
    while operator != ")":
        token = pending.pop()
        component = _term(pending) if token == "(" else _component(token.partition("{")[0] or "1")
        unit = unit.times(component, {".": 1, "/": -1}[operator])
        operator = pending.pop()
    return unit


def _component(text: str) -> Unit:
    if re.fullmatch("[1-9][0-9]*", text):
        return Unit(Fraction(text))
    match = re.fullmatch("(.+?)([+-]?[0-9]{1,2})?", text)
    if match is None:
        raise ValueError(text)
    return _ONE.times(_symbol(match[1]), int(match[2] or 1))


def _symbol(symbol: str) -> Unit:
    if symbol in _BASE:
        return Unit(Fraction(1), frozenset({(symbol, 1)}))
    if definition := _METRIC.get(symbol) or _UNPREFIXED.get(symbol):
        amount, code = definition.split()
        return Unit(Fraction(amount)).times(_expression(code), 1)
    for prefix, exponent in _PREFIXES.items():
        atom = symbol.removeprefix(prefix)
        if atom in _BASE or atom in _METRIC:
            return Unit(Fraction(10) ** exponent).times(_symbol(atom), 1)
    raise KeyError(symbol)
