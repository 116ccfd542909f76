"""The drug, vaccine or allergen that a record is about, as far as its codes and names tell."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import product, starmap

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at, member, objects, text
from fhir_proposals.fhir.references import references_in

Records = Mapping[str, Resource | None]
Substance = frozenset[str]
"""One code, or the words of one ingredient's name."""

_ORDER_KEYS = {
    "MedicationDispense": "authorizingPrescription",
    "MedicationAdministration": "request",
}
_NO_INGREDIENT = re.compile(r"[™℠]|\b\w+-free\b", re.IGNORECASE)
_PARTS = re.compile(r" / |[\[+]")
_BEFORE_STRENGTH = re.compile(r"\b[^\W\d_]{3,}\b.*?(?= [\d.]|$)")
_WORD = re.compile(r"[^\W\d_]{3,}\d*")
# Japanese, Chinese and Korean join a drug's name to its form, and to the word for an allergy.
_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+"
_UNSPACED_FILLER = "アレルギー|過敏症?|过敏|알레르기"
_FILLER = frozenset({
    "and", "allergy", "allergic", "intolerance", "containing", "product", "medicinal", "substance",
    "organism", "oral", "tablet", "tablets", "capsule", "capsules", "solution", "suspension",
    "injection", "extended", "release",
})  # fmt: skip
_SALTS = frozenset({
    "sodium", "potassium", "calcium", "magnesium", "hydrochloride", "hcl", "sulfate", "succinate",
    "tartrate", "maleate", "besylate", "acetate", "phosphate", "citrate",
})  # fmt: skip


def medication_of(resource: Resource, records: Records) -> Resource | None:
    """The Medication that a record refers to, contained or among `records`."""
    reference = text(resource, "medicationReference", "reference")
    contained = {f"#{inner.get('id')}": inner for inner in objects(resource, "contained")}
    return contained.get(reference) or records.get(reference)


def orders_behind(resource: Resource | None) -> list[str]:
    """The medication orders that a dispense or an administration carries out."""
    key = _ORDER_KEYS.get(text(resource, "resourceType"), "")
    return list(references_in(at(resource, key)))


def defining_references(resource: Resource | None) -> list[str]:
    """The records that say what a record is of: its Medication, and the orders behind it."""
    return [*references_in(at(resource, "medicationReference")), *orders_behind(resource)]


def concepts_of(resource: Resource, records: Records) -> list[Resource]:
    """The concepts that say which substances a record is about, the main one first."""
    holder = medication_of(resource, records) or resource
    found = [
        *(member(holder, key) for key in ("medicationCodeableConcept", "vaccineCode", "code")),
        *(member(each, "itemCodeableConcept") for each in objects(holder, "ingredient")),
        *(member(each, "substance") for each in objects(holder, "reaction")),
        *(member(each, "type") for each in objects(holder, "supplement")),
        *(member(member(holder, "enteralFormula"), k) for k in ("baseFormulaType", "additiveType")),
    ]
    return list(filter(None, found))


def names_of(concept: Resource) -> list[str]:
    """A concept's text and displays."""
    displays = (text(coding, "display") for coding in objects(concept, "coding"))
    return list(filter(None, (text(concept, "text"), *displays)))


def substances_of(resource: Resource, records: Records) -> set[Substance]:
    """Each code of a record's substance, and each ingredient in its names."""
    found: set[Substance] = set()
    for concept in concepts_of(resource, records):
        coded = (coding for coding in objects(concept, "coding") if "code" in coding)
        found.update(frozenset({f"{text(c, 'system')}|{text(c, 'code')}"}) for c in coded)
        found.update(each for name in names_of(concept) for each in ingredients_in(name))
    return found


def is_same(one: Substance, other: Substance) -> bool:
    """Insulin is the same as insulin lispro, which is not the same as insulin glargine."""
    return one <= other or other <= one


def any_same(some: Iterable[Substance], others: Iterable[Substance]) -> bool:
    """Whether two records, or two names, have a substance in common."""
    return any(starmap(is_same, product(some, others)))


@lru_cache(maxsize=1024)
def ingredients_in(name: str) -> tuple[Substance, ...]:
    """The ingredients and the brand in "amlodipine 5 MG / valsartan 80 MG Tablet [Exforge]"."""
    name = unicodedata.normalize("NFKC", _NO_INGREDIENT.sub(" ", name[:500]))
    name = name.casefold().replace("vitamin ", "vitamin")
    if not name.isascii():
        name = re.sub(_UNSPACED, _as_words, re.sub(_UNSPACED_FILLER, "", name))
    return tuple(frozenset(word.removesuffix("s") for word in each) for each in _ingredients(name))


def _as_words(run: re.Match[str]) -> str:
    """Each two characters in a row, padded to a word. A name's are among those of a longer one."""
    pairs = (run[0][start : start + 2] for start in range(max(len(run[0]) - 1, 1)))
    return f" {' '.join(pair.ljust(3, 'x') for pair in pairs)} "


def _ingredients(name: str) -> Iterator[Substance]:
    for part in _PARTS.split(name):
        named = _BEFORE_STRENGTH.search(part)
        if words := frozenset(_WORD.findall(named[0] if named else "")) - _FILLER:
            # In "potassium chloride" the salt is the drug, and not the form that it comes in.
            yield words if _WORD.findall(part)[0] in _SALTS else words - _SALTS or words
