"""Tell whether a patch's path keeps to the subset of FHIRPath that every host evaluates."""

from decimal import Decimal
from functools import lru_cache
from itertools import count

from fhir_proposals.fhir.fhirpath import FhirPathError
from fhir_proposals.fhir.fhirpath.syntax import Expr, parse
from fhir_proposals.fhir.patch.targets import PLAIN_STRING, outline_of


def beyond_core(path: str) -> str:
    """The first part of a path that is outside the Core subset, or "".

    A path that cannot be parsed gives "" too, since another rule reports that.
    """
    # A large proposal's paths differ mostly in their strings, and each outline is parsed once.
    if (outline := outline_of(path)) == path:
        return _first_fault(path)
    if not (fault := _outline_fault(outline)):
        return ""
    strings = PLAIN_STRING.findall(path)
    return PLAIN_STRING.sub(lambda number: strings[int(number[0][1:-1])], fault)


@lru_cache(maxsize=1024)
def _outline_fault(outline: str) -> str:
    """The first fault, in which each string is its own number among the path's strings."""
    numbers = count()
    return _first_fault(PLAIN_STRING.sub(lambda _: f"'{next(numbers)}'", outline))


@lru_cache(maxsize=1024)
def _first_fault(path: str) -> str:
    try:
        step = parse(path)
    except FhirPathError:
        return ""
    faults = []
    while step.source:
        faults.append(_step_fault(step))
        step = step.source
    if step.kind != "member" or not step.name[:1].isupper():
        return step.text
    return next(filter(None, reversed(faults)), "")


def _step_fault(step: Expr) -> str:
    match step.kind, step.name, step.operands:
        case "call", "where", [conditions]:
            joined = conditions.kind == "operator" and conditions.name == "and"
            each = conditions.operands if joined else (conditions,)
            return next((one.text for one in each if not _is_condition(one)), "")
        case "call", "[]", [index] if type(index.value) is int:
            return ""
    assert step.source is not None
    return "" if _only_selects(step) else step.text.removeprefix(step.source.text).lstrip(" .")


def _is_condition(test: Expr) -> bool:
    match test.kind, test.name, test.operands:
        case "operator", "=", [operand, literal]:
            return _is_operand(operand) and _is_literal(literal)
        case "call", "exists" | "empty", []:
            return test.source is not None and _is_operand(test.source)
    return False


def _is_operand(step: Expr) -> bool:
    while step.source:
        if not _only_selects(step):
            return False
        step = step.source
    return step.kind == "member" or step.text == "$this"


def _only_selects(step: Expr) -> bool:
    return step.kind == "member" or (step.kind == "call" and step.name == "ofType")


def _is_literal(value: Expr) -> bool:
    return value.kind == "literal" and isinstance(value.value, str | int | Decimal)
