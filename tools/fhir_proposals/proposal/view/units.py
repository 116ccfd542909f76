"""How people spell the units of a dose. What the units are worth is UCUM's business."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.ucum.units import in_common_unit

COUNT = "1"
"""The code for tablets, puffs and whatever else is counted."""

SPELLINGS = {
    "ug": r"mcgs?|[µμu]g|micro-? ?gram(?:me)?s?|мкг|מק[\"״]ג",
    "mg": r"mgs?|milli-? ?gram(?:me)?s?|мг|מ[\"״]ג|ملغم?|مجم",
    "ng": r"ng|nanogram(?:me)?s?",
    "g": r"gm?s?|gram(?:me)?s?",
    "kg": r"kg|kilo(?:gram(?:me)?)?s?",
    "mL": r"mls?|cc|millilit(?:er|re)s?|мл|מ[\"״]ל",
    "L": r"l|lit(?:er|re)s?",
    "[tsp_m]": r"tsp|teaspoon(?:ful)?s?",
    "[tbs_m]": r"tbsp|tablespoon(?:ful)?s?",
    "mmol": r"mmol|millimoles?",
    "meq": r"meq|milliequivalents?",
    # Prescribers write all of these for insulin, though UCUM's U is a unit of enzymes.
    "[iU]": r"(?:international )?units?|i\.?u|u|単位",
    COUNT: r"tab(?:let)?s?|tbl|cap(?:sule|let)?s?|pills?|puffs?|drops?|drp|patch(?:es)?|sprays?"
    r"|sachets?|lozenges?|suppositor(?:y|ies)|inhalations?|actuations?|錠",
}
_DIVISORS = {
    "m2": r"m\^?2",
    "h": r"h|hrs?|hour",
    "min": r"min|minute",
    "d": r"d|day|24 ?h(?:ours)?",
}
_PATTERNS = {code: re.compile(pattern) for code, pattern in (SPELLINGS | _DIVISORS).items()}
_PER = re.compile(r" ?/ ?| per ")


@lru_cache(maxsize=256)
def spelt_unit(words: str) -> str | None:
    """The UCUM code for "mcg" or "mg per kg", or None if some of it is not known."""
    codes = [
        next((code for code, pattern in _PATTERNS.items() if pattern.fullmatch(part)), "")
        for part in (each.strip("[]{}() ") for each in _PER.split(words.lower()))
    ]
    return "/".join(codes) if all(codes) else None


def quantity(value: Any, code: str) -> Resource:
    """A Quantity in a UCUM unit."""
    return {"value": value, "system": UCUM, "code": code}


def as_dose(given: Resource) -> Resource:
    """A Quantity with its unit as a UCUM code. A dose with no unit is a count."""
    code, unit = text(given, "code"), text(given, "unit")
    if given.get("system") != UCUM or code.startswith("{"):
        code = spelt_unit(code) or spelt_unit(unit) or (COUNT if code[:1] == "{" else code or unit)
    elif code.partition("/")[0] in ("U", "[IU]", "[drp]"):
        code = spelt_unit(code) or code
    return quantity(given.get("value"), code or COUNT)


def ratio(first: Resource, second: Resource) -> Fraction | None:
    """How many times the first of two quantities is the second, if they can be compared."""
    values = in_common_unit(first, second)
    return values[0] / values[1] if values and values[1] else None


def unit_agrees(given: Resource) -> bool | None:
    """Whether a Quantity's printed unit means its code. None if that cannot be told."""
    unit, code = text(given, "unit"), text(given, "code")
    if unit == code:
        return True
    spelt = spelt_unit(unit) if given.get("system") == UCUM and code not in ("", COUNT) else None
    if spelt is None:
        return None
    times = ratio(quantity(1, spelt), as_dose({**given, "value": 1}))
    # The metric spoons are a little larger than the American ones.
    return times is not None and abs(times - 1) < Fraction(1, 50)
