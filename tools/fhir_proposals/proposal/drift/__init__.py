"""The drift classifier: does an entry still mean what it meant when it was drafted?

It is a pure function of an entry and what the chart holds, and it rebases narrowly. That a patch
still finds one element with its old value is not enough: 10 → 20 would then survive a change of
unit from mg to mcg, or the order being stopped.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.fhirpath import compile_path
from fhir_proposals.fhir.issues import Severity
from fhir_proposals.fhir.jsonio import Resource, dumps, loads, same
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.patch import resolve_patch
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import pinned_version, version_of
from fhir_proposals.guide.context import Context, open_context
from fhir_proposals.proposal.changes import Change, compare, content
from fhir_proposals.proposal.drift.obstacles import edited_fields, obstacle_to
from fhir_proposals.proposal.metadata import extensions
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.proposal.words import listing, noun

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

    @property
    def severity(self) -> Severity:
        """That of the issue which reports `reason`."""
        if self.outcome is Outcome.REBASE:
            return "information"
        return "error" if self.outcome.blocks else "warning"


def classify(
    entry: Resource,
    *,
    pinned: Resource | None = None,
    current: Resource | None = None,
    matches: Sequence[Resource] = (),
    duplicates: Sequence[Resource] = (),
    strict: Strictness = False,
    context: Context | None = None,
) -> Drift:
    """Classify a valid `Bundle.entry` against the chart.

    For a PATCH or DELETE, `current` is the target now and `pinned` the version that `ifMatch`
    names; None means that it cannot be read. For a POST, `matches` are the results of its
    `ifNoneExist`, and `duplicates` those of the policy's duplicate search.
    """
    context = context or open_context()
    request = entry["request"]
    thing = noun(request["url"].partition("/")[0])
    if request["method"] == "POST":
        return classify_create(thing, matches, duplicates)
    if current is not None and version_of(current) == pinned_version(entry):
        pinned = current
    if request["method"] == "DELETE":
        return _classify_delete(thing, pinned, current, context.definitions)
    return _classify_patch(thing, entry, pinned, current, strict, context)


def classify_create(
    thing: str, matches: Sequence[Resource], duplicates: Sequence[Resource]
) -> Drift:
    """Classify the create of a `thing`, by what its searches found."""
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


def _classify_delete(
    thing: str, pinned: Resource | None, current: Resource | None, known: Definitions
) -> Drift:
    if current is None:
        message = f"{_not_there(thing, pinned)} Nothing will be deleted."
        return Drift(Outcome.ABSENT, "target-gone", message)
    if pinned is current:
        return Drift(Outcome.DELETE)
    moved = compare(content(pinned), content(current), known) if pinned else ()
    message = f"This {thing} was edited after it was chosen for deletion. Check that it should go."
    return Drift(Outcome.CONFLICT, "delete-drifted", message, moved=moved)


def _not_there(thing: str, pinned: Resource | None) -> str:
    if pinned is not None:
        return f"This {thing} has been deleted since the draft."
    return (
        f"The chart has no such {thing}, and shows no sign that it ever had. The author may have"
        " meant another record."
    )


def _classify_patch(
    thing: str,
    entry: Resource,
    pinned: Resource | None,
    current: Resource | None,
    strict: Strictness,
    context: Context,
) -> Drift:
    known = context.definitions
    try:
        intended = resolve_patch(pinned, entry["resource"], known) if pinned else None
    except Error as error:
        message = f"This change does not fit the version that its author read. {error}"
        return Drift(Outcome.INVALID, "patch-fails", message)
    proposed = intended.resource if intended else None
    if current is None:
        return Drift(Outcome.CONFLICT, "target-gone", _not_there(thing, pinned), proposed)
    if pinned is None or intended is None:
        return Drift(
            Outcome.CONFLICT, "no-history", _without_history(thing, entry, current, context)
        )

    moved = () if pinned is current else compare(content(pinned), content(current), known)
    if pinned is not current and (
        obstacle := obstacle_to(thing, intended, pinned, current, moved, context)
    ):
        return Drift(Outcome.CONFLICT, *obstacle, proposed, moved=moved)
    if same(pinned, proposed):
        message = f"This would leave the {thing} exactly as it is."
        return Drift(Outcome.UNCHANGED, "no-effect", message, proposed, current, moved)
    if pinned is current:
        return Drift(Outcome.UPDATE, proposed=proposed, after=proposed)
    if strict(pinned, intended.resource) if callable(strict) else strict:
        message = f"This {thing} was edited after the draft. Policy wants such a change redrafted."
        return Drift(Outcome.CONFLICT, "pinned", message, proposed, moved=moved)

    after = _same_change_on(current, entry["resource"], compare(pinned, proposed, known), known)
    if after is None:
        message = f"This {thing} was edited after the draft, and the change would now differ."
        return Drift(Outcome.CONFLICT, "read", message, proposed, moved=moved)
    edited = listing(edited_fields(moved)) or "no field changed"
    message = f"This {thing} was edited after the draft ({edited}). That edit is kept."
    return Drift(Outcome.REBASE, "unrelated", message, proposed, after, moved)


def _same_change_on(
    current: Resource, patch: Resource, expected: Sequence[Change], known: Definitions
) -> Resource | None:
    """The patched current version, provided that it differs by exactly what was expected."""
    try:
        after = resolve_patch(current, patch, known).resource
    except Error:
        return None
    return after if same_changes(compare(current, after, known), expected) else None


def same_changes(ours: Sequence[Change], theirs: Sequence[Change]) -> bool:
    """Whether two lists of changes do the same to the same fields, decimals as written."""
    return len(ours) == len(theirs) and all(
        (a.kind, a.steps, a.moved_from) == (b.kind, b.steps, b.moved_from)
        and same(a.before, b.before)
        and same(a.after, b.after)
        for a, b in zip(ours, theirs, strict=True)
    )


def _without_history(thing: str, entry: Resource, current: Resource, context: Context) -> str:
    """Expected values come from the author, so they explain a conflict and never lift it."""
    message = (
        f"This was drafted against version {pinned_version(entry)} of the {thing}, which the chart"
        f" cannot supply. It is now at version {version_of(current) or 'unknown'}."
    )
    for expected in extensions(entry, "entry-expected-value", context.guide):
        parts = {str(p.get("url")): p.get("valueString") for p in objects(expected, "extension")}
        try:
            found = compile_path(str(parts.get("path")), context.definitions).values(current)
            was = loads(str(parts.get("value")))
            now = found if isinstance(was, list) or len(found) > 1 else next(iter(found), None)
            if not same(was, now):
                message += f" The author saw {dumps(was)} where it now has {dumps(now)}."
        except Error:
            continue
    return message
