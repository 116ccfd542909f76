"""The elements that give a patch its meaning, so that a change to one forbids a rebase."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fhir_proposals.fhir.jsonio import Resource


class Vouching(NamedTuple):
    """A change by which a patch answers for its whole target, such as making an order active."""

    element: str
    type: str
    """The one resource type of which this holds, or "" for every type."""
    values: Sequence[str]
    """The new values that count. Empty if any change does."""


class Guarded(NamedTuple):
    """What `guarded.yaml` says. Each name is a top-level element, without its `[x]`."""

    every_type: Sequence[str]
    by_type: Mapping[str, Sequence[str]]
    self_qualifying: Sequence[str]
    """The data types whose modifiers qualify only themselves, and are not guarded."""
    vouching: Sequence[Vouching]
    commentary: Sequence[str]
    """What may still change under a patch that vouches for the whole record."""

    def names(self, resource_type: str) -> frozenset[str]:
        """The elements that are guarded whatever a patch does, apart from modifiers."""
        return frozenset((*self.every_type, *self.by_type.get(resource_type, ())))

    def vouches(self, before: Resource, after: Resource) -> bool:
        """Whether a patch with this effect answers for the whole record."""
        return any(
            resource_type in ("", before["resourceType"])
            and after.get(element) != before.get(element)
            and (not values or after.get(element) in values)
            for element, resource_type, values in self.vouching
        )
