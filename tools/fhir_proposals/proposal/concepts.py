"""Whether a concept's text says what its codes say. People read one, and computers the other."""

import re
from functools import lru_cache

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text

_STATUS_SYSTEM = re.compile(
    r"http://terminology\.hl7\.org/CodeSystem/"
    r"(condition-(clinical|ver-status)|allergyintolerance-(clinical|verification))"
)
_DRUG_SYSTEM = re.compile(r"rxnorm|/ndc|/cvx|whocc\.no/atc|dmd\.nhs\.uk")
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_SEMANTIC_TAG = re.compile(
    r" \((disorder|finding|procedure|product|substance|situation|organism|physical object"
    r"|qualifier value|regime/therapy)\)$"
)
_FORM = frozenset({
    "oral", "tablet", "tablets", "capsule", "capsules",
    "solution", "suspension", "injection", "injectable", "product", "containing", "of", "in", "and",
    "hydrochloride", "hcl",
})  # fmt: skip
_SALTS = frozenset({"sodium", "calcium", "sulfate"})
_REVERSING = frozenset({
    "no", "not", "non", "without", "absent", "negative", "history", "family", "suspected", "risk",
    "declined", "refused", "allergy", "left", "right", "bilateral", "malignant", "acute",
})  # fmt: skip
"""A text that leaves one of these out of its code's name does more than shorten it."""


def status_code(concept: Resource) -> str:
    """The code of a clinical or verification status, which is a plain word. Else ""."""
    codings = objects(concept, "coding")
    return next(
        (text(c, "code") for c in codings if _STATUS_SYSTEM.fullmatch(text(c, "system"))), ""
    )


def is_drug(concept: Resource) -> bool:
    """Whether a concept is coded in a system of drugs or vaccines."""
    return any(_DRUG_SYSTEM.search(text(c, "system")) for c in objects(concept, "coding"))


def hidden_name(concept: Resource, *, drug: bool = False) -> str:
    """The name of a concept's code, if its text would hide something that matters in it."""
    names = [name for coding in objects(concept, "coding") if (name := text(coding, "display"))]
    if "text" not in concept or all(name == concept["text"] for name in names):
        return ""
    said, drug = _words(text(concept, "text")), drug or is_drug(concept)
    hidden = [name for name in names if _hides(said, _words(name), drug)]
    # Other things often have several codes, with names that differ and mean the same.
    return hidden[0] if said and hidden and (drug or len(hidden) == len(names)) else ""


def names_another(concept: Resource) -> str:
    """The name of a drug's code, if that and its text each have a word or strength of their own."""
    said = _words(text(concept, "text")) - _FORM
    for coding in objects(concept, "coding"):
        if coding.get("display") == concept.get("text"):
            continue
        coded = _words(text(coding, "display")) - _FORM
        for kind in (str.isalpha, lambda word: not word.isalpha()):
            if any(map(kind, said - coded)) and any(map(kind, coded - said)):
                return text(coding, "display")
    return ""


def renamed_from(concept: Resource, earlier: Resource) -> str:
    """The name of a code that an edit keeps, if the new text has no word in common with it."""
    codings = objects(concept, "coding")
    names = [name for coding in codings if (name := text(coding, "display"))]
    if not names or codings != earlier.get("coding"):
        return ""
    return names[0] if _words(text(concept, "text")).isdisjoint(_words(" ".join(names))) else ""


def untagged(name: str) -> str:
    """A name without SNOMED CT's ending, such as "(disorder)"."""
    return _SEMANTIC_TAG.sub("", name) if name.endswith(")") else name


def _hides(said: frozenset[str], coded: frozenset[str], drug: bool) -> bool:
    left_out = coded - said
    if left_out and not said <= coded:
        return True
    if drug:
        return bool(left_out - _FORM - _SALTS)
    return not left_out.isdisjoint(_REVERSING)


@lru_cache(maxsize=256)
def _words(name: str) -> frozenset[str]:
    return frozenset(_WORD.findall(untagged(name).casefold()))
