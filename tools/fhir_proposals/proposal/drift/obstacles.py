"""Which of other people's edits forbid a rebase. The guide lists the guarded elements."""

from collections.abc import Sequence
from itertools import pairwise

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.patch import Resolution
from fhir_proposals.fhir.versions import is_partial
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.changes import Change
from fhir_proposals.proposal.subjects import subjects
from fhir_proposals.proposal.words import element_words, listing


def obstacle_to(
    thing: str,
    intended: Resolution,
    pinned: Resource,
    current: Resource,
    moved: Sequence[Change],
    context: Context,
) -> tuple[str, str] | None:
    """The first reason, gravest first, why other people's edits forbid a rebase."""
    since = "changed after this was drafted"
    guarded = context.guide.guarded
    about = guarded.names(pinned["resourceType"]) - {"status"}
    touched = {operation.touches for operation in intended.changes}
    read = {name for operation in intended.changes for name in operation.reads}
    if guarded.vouches(pinned, intended.resource):
        read |= {change.steps[0].name for change in moved} - set(guarded.commentary)

    def among(names: frozenset[str] | set[str] | set[str | None]) -> str:
        return listing(edited_fields([change for change in moved if change.steps[0].name in names]))

    if is_partial(pinned) or is_partial(current):
        return "partial", f"This {thing} {since}, and part of it is hidden from this view."
    if subjects(pinned, context.definitions) != subjects(current, context.definitions):
        return "subject", f"Whom this {thing} is about {since}."
    if what := among(about):
        return "subject", f"What this {thing} is about {since}: its {what}."
    if any(change.names[:2] == ("meta", "security") for change in moved):
        return "security", f"This {thing}'s security labels {since}."
    if what := listing(n for change in moved for n in _modifiers(change, guarded.self_qualifying)):
        return "modifier", f"This {thing}'s {what} {since}, which can alter what it means."
    if what := among(touched):
        return "touched", f"This {thing}'s {what} {since}, and this would change it too."
    if what := among(read):
        return "read", f"This {thing}'s {what} {since}, and this change relies on it."
    return None


def edited_fields(changes: Sequence[Change]) -> list[str]:
    """The top-level elements that some changes are in, in words."""
    steps = (change.steps[0] for change in changes)
    return ["narrative" if step.type == "Narrative" else element_words(step.name) for step in steps]


def _modifiers(change: Change, self_qualifying: Sequence[str]) -> list[str]:
    first = change.steps[0]
    names = [first.name] if first.modifier or first.name == "status" else []
    names += [
        step.name
        for parent, step in pairwise(change.steps)
        if step.modifier and parent.type not in self_qualifying
    ]
    # Modifiers that no step names: inside a value read as one, or inside an item that moved.
    for leaf in change.leaves():
        names += [name for name in leaf if name in ("comparator", "modifierExtension")]
    return [element_words(name) for name in names]
