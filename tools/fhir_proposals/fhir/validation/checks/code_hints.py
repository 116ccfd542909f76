"""Hints for a wrong code. One that merely looks similar may mean the opposite, and is not given."""

import re
from collections.abc import Collection

from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.validation.wording import listed, quoted

_SHORTEST_WORD = 5


def same_code(wrong: str, codes: Collection[str]) -> str:
    """`Did you mean "x"?`, if one code is the same word: in another case, or with one slip."""
    word = re.sub("[ _]", "-", wrong.lower())
    found = [code for code in codes if code.lower() == word]
    if not found and len(word) >= _SHORTEST_WORD and re.fullmatch("[a-z-]{1,64}", word):
        found = [code for code in codes if code.islower() and _is_slip(word, code)]
    return f"Did you mean {quoted(found[0])}?" if len(found) == 1 else ""


def _is_slip(word: str, code: str) -> bool:
    """One letter is left out, added or swapped with the next, or a silent e is spelt otherwise.

    Another first letter (atypical), another letter inside (ilium) or another numeral (stage-ii)
    makes another word.
    """
    if word[0] != code[0] or abs(len(word) - len(code)) > 1 or not code[-1].isalpha():
        return False
    if word.rstrip("ivx-") == code.rstrip("ivx-") or not code.replace("-", "").isalpha():
        return False
    short, long = sorted((word, code), key=len)
    if len(short) < len(long):
        return any(long[:n] + long[n + 1 :] == short for n in range(len(long)))
    swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1))
    return code in swaps or code == re.sub("(?<=[aeo])[ia]([^aeiou])$", r"\1e", word)


def unit_among(wrong: str, codes: Collection[str]) -> str:
    """What to do with a UCUM unit that is not one of some others."""
    from fhir_proposals.fhir.ucum.units import in_common_unit

    one = {"value": 1, "system": UCUM}
    alike = [c for c in codes if in_common_unit({**one, "code": wrong}, {**one, "code": c})]
    if alike:
        return f"Convert the value to {listed(map(quoted, sorted(alike)))}."
    return "None of its units measures the same thing, so check what was measured."
