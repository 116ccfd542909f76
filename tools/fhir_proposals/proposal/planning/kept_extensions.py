"""Warn of extensions that a patch leaves on a primitive whose value it changes.

Only a person can tell whether a time of birth or a translation still holds for the new value.
"""

from collections.abc import Iterator, Sequence

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.lookup import at, objects, text
from fhir_proposals.proposal.changes import Change
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.words import listing


def with_kept_extensions(entries: Sequence[EntryPlan]) -> list[EntryPlan]:
    """The entries, each with a warning for every such value."""
    return [e.noting(_warnings(e)) if e.method == "PATCH" else e for e in entries]


def _warnings(entry: EntryPlan) -> Iterator[Issue]:
    for change in entry.changes:
        if change.kind in ("add", "change") and (names := _kept(change)):
            message = (
                "This value changes, but keeps what was recorded with the old one, "
                f"which may no longer be true: {listing(names)}."
            )
            hint = "Delete or replace each extension that does not hold for the new value."
            yield entry.issue("kept-extension", message, "warning", hint)._replace(path=change.path)


def _kept(change: Change) -> list[str]:
    """The names of the extensions that are on a changed value both before and after."""
    (before, after), step = change.holders[-1], change.steps[-1]
    place = () if step.position is None else (step.position,)
    extensions = objects(at(after, f"_{step.key}", *place), "extension")
    # The item may have moved in its list, and a choice may have changed its key.
    siblings = [held for key, held in before.items() if key.startswith(f"_{step.name}")]
    extras = [each for held in siblings for each in (held if isinstance(held, list) else [held])]
    earlier = [extension for extra in extras for extension in objects(extra, "extension")]
    return [text(each, "url").rpartition("/")[2] for each in extensions if each in earlier]
