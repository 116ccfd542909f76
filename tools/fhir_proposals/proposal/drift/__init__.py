"""The drift classifier: does an entry still mean what it meant when it was drafted?

It is a pure function of an entry and what the chart holds, and it rebases narrowly. That a patch
still finds one element with its old value is not enough: 10 → 20 would then survive a change of
unit from mg to mcg, or the order being stopped.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.fhirpath import compile_path
from fhir_proposals.fhir.jsonio import Resource, dumps, loads, same
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.patch import Resolution, resolve_patch
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import is_partial, pinned_version, version_of
from fhir_proposals.proposal.changes import Change, compare, content
from fhir_proposals.proposal.metadata import extensions
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.proposal.references import subjects
from fhir_proposals.proposal.words import element_words, listing, noun

_WHO_OR_WHAT = frozenset({
    "subject", "patient", "beneficiary", "for", "individual", "focus",
    "code", "medication", "vaccineCode", "substance", "device", "product", "item", "type",
    "serviceType", "questionnaire", "bodySite", "specimen", "value", "component",
    # A contained resource can be the drug or the subject itself.
    "contained",
})  # fmt: skip
_WHO_OR_WHAT_BY_TYPE = {
    "Appointment": ("start", "end", "slot"),
    "Observation": ("effective",),
    "Patient": ("identifier", "name", "birthDate", "gender"),
    "RelatedPerson": ("identifier", "name", "birthDate"),
    "Goal": ("description",),
    "Task": ("description",),
    "DocumentReference": ("content",),
    "Communication": ("payload",),
    "CommunicationRequest": ("payload",),
    "FamilyMemberHistory": ("relationship",),
    "Coverage": ("payor", "subscriber"),
}
_SELF_QUALIFYING = ("Address", "ContactPoint", "HumanName", "Identifier")
"""R4 marks their `use` as a modifier, but it modifies only that one address or name."""
_IN_FORCE = {"status": ("active", "final"), "docStatus": ("final",), "intent": ("order",)}
"""A patch that sets one of these vouches for the whole record, whatever its paths read."""
_ALLERGY_STATUSES = ("clinicalStatus", "verificationStatus")
"""Changing one can switch an alert off, which a reaction recorded since would forbid."""
_COMMENTARY = frozenset({"meta", "text", "note"})

Strictness = bool | Callable[[Resource, Resource], bool]
"""Pin and fail rather than rebase: always, never, or judged on a patch's before and after."""


@dataclass(frozen=True)
class Drift:
    """The classifier's verdict on one entry."""

    outcome: Outcome
    reason: str = ""
    """A code for why the outcome is not plainly `create`, `update` or `delete`."""
    message: str = ""
    """The same, for a clinician."""
    proposed: Resource | None = None
    """The patch applied to the pinned version."""
    after: Resource | None = None
    """The patch applied to the current version, unless they conflict."""
    moved: tuple[Change, ...] = ()
    """What others changed since the pinned version."""


def classify(
    entry: Resource,
    *,
    pinned: Resource | None = None,
    current: Resource | None = None,
    matches: Sequence[Resource] = (),
    duplicates: Sequence[Resource] = (),
    strict: Strictness = False,
) -> Drift:
    """Classify a valid `Bundle.entry` against the chart.

    For a PATCH or DELETE, `current` is the target now and `pinned` the version that `ifMatch`
    names; None means that it cannot be read. For a POST, `matches` are the results of its
    `ifNoneExist`, and `duplicates` those of the policy's duplicate search.
    """
    request = entry["request"]
    thing = noun(request["url"].partition("/")[0])
    if request["method"] == "POST":
        return _classify_create(thing, matches, duplicates)
    if current is not None and version_of(current) == pinned_version(entry):
        pinned = current
    if request["method"] == "DELETE":
        return _classify_delete(thing, pinned, current)
    return _classify_patch(thing, entry, pinned, current, strict)


def _classify_create(
    thing: str, matches: Sequence[Resource], duplicates: Sequence[Resource]
) -> Drift:
    found = listing(map(reference_to, matches or duplicates))
    if len(matches) > 1:
        message = f"Several records already carry this {thing}'s identifier: {found}."
        return Drift(Outcome.CONFLICT, "ambiguous", message)
    if matches:
        message = f"A record with this identifier already exists ({found}). Nothing will be added."
        return Drift(Outcome.EXISTS, "replay", message)
    if duplicates:
        message = f"The chart already has this {thing} ({found}). A second will not be added."
        return Drift(Outcome.EXISTS, "duplicate", message)
    return Drift(Outcome.CREATE)


def _classify_delete(thing: str, pinned: Resource | None, current: Resource | None) -> Drift:
    if current is None:
        message = f"This {thing} is not in the chart any more, so there is nothing to delete."
        return Drift(Outcome.ABSENT, "target-gone", message)
    if pinned is current:
        return Drift(Outcome.DELETE)
    moved = compare(content(pinned), content(current), core()) if pinned else ()
    message = f"This {thing} was edited after it was chosen for deletion. Check that it should go."
    return Drift(Outcome.CONFLICT, "delete-drifted", message, moved=moved)


def _classify_patch(
    thing: str,
    entry: Resource,
    pinned: Resource | None,
    current: Resource | None,
    strict: Strictness,
) -> Drift:
    try:
        intended = resolve_patch(pinned, entry["resource"]) if pinned else None
    except Error as error:
        message = f"This change does not fit the version that its author read. {error}"
        return Drift(Outcome.INVALID, "patch-fails", message)
    proposed = intended.resource if intended else None
    if current is None:
        message = f"This {thing} is not in the chart. It may have been deleted."
        return Drift(Outcome.CONFLICT, "target-gone", message, proposed)
    if pinned is None or intended is None:
        return Drift(Outcome.CONFLICT, "no-history", _without_history(thing, entry, current))

    moved = () if pinned is current else compare(content(pinned), content(current), core())
    if pinned is not current and (obstacle := _obstacle(thing, intended, pinned, current, moved)):
        return Drift(Outcome.CONFLICT, *obstacle, proposed, moved=moved)
    if same(pinned, proposed):
        message = f"This would leave the {thing} exactly as it is."
        return Drift(Outcome.UNCHANGED, "no-effect", message, proposed, current, moved)
    if pinned is current:
        return Drift(Outcome.UPDATE, proposed=proposed, after=proposed)
    if strict(pinned, intended.resource) if callable(strict) else strict:
        message = f"This {thing} was edited after the draft. Policy wants such a change redrafted."
        return Drift(Outcome.CONFLICT, "pinned", message, proposed, moved=moved)

    after = _same_change_on(current, entry["resource"], compare(pinned, proposed, core()))
    if after is None:
        message = f"This {thing} was edited after the draft, and the change would now differ."
        return Drift(Outcome.CONFLICT, "read", message, proposed, moved=moved)
    edited = listing(_top_level(moved)) or "no field changed"
    message = f"This {thing} was edited after the draft ({edited}). That edit is kept."
    return Drift(Outcome.REBASE, "unrelated", message, proposed, after, moved)


def _obstacle(
    thing: str, intended: Resolution, pinned: Resource, current: Resource, moved: Sequence[Change]
) -> tuple[str, str] | None:
    """The first reason, gravest first, why other people's edits forbid a rebase."""
    since = "changed after this was drafted"
    about = _WHO_OR_WHAT.union(_WHO_OR_WHAT_BY_TYPE.get(pinned["resourceType"], ()))
    touched = {operation.touches for operation in intended.changes}
    read = {name for operation in intended.changes for name in operation.reads}
    if _judges_the_whole(pinned, intended.resource):
        read |= {change.steps[0].name for change in moved} - _COMMENTARY

    def among(names: frozenset[str] | set[str] | set[str | None]) -> str:
        return listing(_top_level([change for change in moved if change.steps[0].name in names]))

    if is_partial(pinned) or is_partial(current):
        return "partial", f"This {thing} {since}, and part of it is hidden from this view."
    if subjects(pinned) != subjects(current):
        return "subject", f"Whom this {thing} is about {since}."
    if what := among(about):
        return "subject", f"What this {thing} is about {since}: its {what}."
    if any(change.names[:2] == ("meta", "security") for change in moved):
        return "security", f"This {thing}'s security labels {since}."
    if what := listing(name for change in moved for name in _modifiers(change)):
        return "modifier", f"This {thing}'s {what} {since}, which can alter what it means."
    if what := among(touched):
        return "touched", f"This {thing}'s {what} {since}, and this would change it too."
    if what := among(read):
        return "read", f"This {thing}'s {what} {since}, and this change relies on it."
    return None


def _judges_the_whole(before: Resource, after: Resource) -> bool:
    if before["resourceType"] == "AllergyIntolerance":
        return any(before.get(name) != after.get(name) for name in _ALLERGY_STATUSES)
    return any(
        after.get(name) in values and after.get(name) != before.get(name)
        for name, values in _IN_FORCE.items()
    )


def _top_level(changes: Sequence[Change]) -> list[str]:
    steps = (change.steps[0] for change in changes)
    return ["narrative" if step.type == "Narrative" else element_words(step.name) for step in steps]


def _modifiers(change: Change) -> list[str]:
    first = change.steps[0]
    names = [first.name] if first.modifier or first.name == "status" else []
    names += [
        step.name
        for parent, step in pairwise(change.steps)
        if step.modifier and parent.type not in _SELF_QUALIFYING
    ]
    # Modifiers that no step names: inside a value read as one, or inside an item that moved.
    for leaf in change.leaves():
        names += [name for name in leaf if name in ("comparator", "modifierExtension")]
    return [element_words(name) for name in names]


def _same_change_on(
    current: Resource, patch: Resource, expected: Sequence[Change]
) -> Resource | None:
    """The patched current version, provided that it differs by exactly what was expected."""
    try:
        after = resolve_patch(current, patch).resource
    except Error:
        return None
    return after if same_changes(compare(current, after, core()), expected) else None


def same_changes(ours: Sequence[Change], theirs: Sequence[Change]) -> bool:
    """Whether two lists of changes do the same to the same fields, decimals as written."""
    return len(ours) == len(theirs) and all(
        (a.kind, a.steps, a.moved_from) == (b.kind, b.steps, b.moved_from)
        and same(a.before, b.before)
        and same(a.after, b.after)
        for a, b in zip(ours, theirs, strict=True)
    )


def _without_history(thing: str, entry: Resource, current: Resource) -> str:
    """Expected values come from the author, so they explain a conflict and never lift it."""
    message = (
        f"This was drafted against version {pinned_version(entry)} of the {thing}, which the chart"
        f" cannot supply. It is now at version {version_of(current) or 'unknown'}."
    )
    for expected in extensions(entry, "entry-expected-value"):
        parts = {str(p.get("url")): p.get("valueString") for p in objects(expected, "extension")}
        try:
            found = compile_path(str(parts.get("path"))).values(current)
            was = loads(str(parts.get("value")))
            now = found if isinstance(was, list) or len(found) > 1 else next(iter(found), None)
            if not same(was, now):
                message += f" The author saw {dumps(was)} where it now has {dumps(now)}."
        except Error:
            continue
    return message
