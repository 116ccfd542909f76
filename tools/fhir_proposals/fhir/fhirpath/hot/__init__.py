"""Translate conditions that run often into one Python function, for one type of focus.

Closures cost a call for each step. Here the types are known, so a path becomes plain loops and
look-ups. The closures still define the meaning: what is not translated calls them, and on
anything unusual (a primitive with extensions, JSON of the wrong shape, several items where one
is expected) the function raises `Unusual` and the caller evaluates with them instead.

No text of the expression reaches the source. It holds only R4's own JSON keys and generated
names; literals are passed as constants.
"""

from collections.abc import Sequence

from fhir_proposals.fhir.fhirpath.compiler import Closure, Compiler
from fhir_proposals.fhir.fhirpath.errors import FAILURES, FhirPathError, Unusual
from fhir_proposals.fhir.fhirpath.hot.conditions import Conditions
from fhir_proposals.fhir.fhirpath.model import Model
from fhir_proposals.fhir.fhirpath.syntax import INDEX, TOTAL, Expr

# These need an item's ancestors, which translated code does not keep.
_UNTRANSLATABLE = frozenset({"resolve", "memberOf", "conformsTo", "trace"})
_LARGEST = 300
_DEEPEST = 30


def translate(tree: Expr, model: Model, type_name: str) -> Closure[bool | None] | None:
    """The function that gives a condition's truth; None if there can be none."""
    if not _is_translatable(tree, model, type_name):
        return None
    writer = Conditions(model, type_name, tree.size)
    writer.line(f"return {writer.truth(tree, writer.focus)}")
    return writer.function()


def translate_all(trees: Sequence[Expr], model: Model, type_name: str) -> Closure[list[int]] | None:
    """The function that gives the indexes of the conditions that it did not find true.

    It is only for a focus whose JSON has the right form all the way down, and does not test that.
    """
    possible = [_is_translatable(tree, model, type_name) for tree in trees]
    if not any(possible):
        return None
    writer = Conditions(model, type_name, 1, is_sound=True)
    doubtful, failures = writer.let("[]"), writer.constant((Unusual, *FAILURES))
    for index, tree in enumerate(trees):
        doubt = f"{doubtful}.append({index})"
        if not possible[index]:
            writer.line(doubt)
            continue
        writer.weight = tree.size
        with writer.block("try"):
            writer.line("env.spent = 0")
            writer.line(f"if not {writer.truth(tree, writer.focus)}: {doubt}")
        writer.line(f"except {failures}: {doubt}")
    writer.line(f"return {doubtful}")
    return writer.function()


def _is_translatable(tree: Expr, model: Model, type_name: str) -> bool:
    owner = model.definitions.type(type_name)
    if owner is None or owner.kind == "primitive" or _needs_places(tree):
        return False
    if tree.size > _LARGEST or tree.depth > _DEEPEST:
        return False
    try:
        # What the closures refuse must stay refused, even in a branch that is never taken.
        Compiler(model).truth(tree)
    except FhirPathError:
        return False
    return True


def _needs_places(expr: Expr) -> bool:
    if expr.uses & (INDEX | TOTAL) or (expr.kind == "call" and expr.name in _UNTRANSLATABLE):
        return True
    return any(_needs_places(inner) for inner in (expr.source, *expr.operands) if inner)
