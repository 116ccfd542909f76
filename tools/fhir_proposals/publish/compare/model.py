"""A change between two versions, and the common ways to find one."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from fhir_proposals.fhir.jsonio import dumps

WORDING = "wording"


class Difference(NamedTuple):
    """One difference. `before` is empty for an addition, and `after` for a removal."""

    subject: str
    """An element's id, a code or a requirement's id; empty for the artifact as a whole."""
    aspect: str
    before: str
    after: str
    breaking: bool
    """Whether an instance or a system that conformed before may no longer conform."""
    artifact: str = ""
    """`StructureDefinition/x`, `Requirements`, `Rules`, `Lifecycle`, `Specification`, `Package`."""


def shown(value: Any) -> str:
    """A JSON value as a cell of the comparison."""
    if value is None:
        return ""
    return value if isinstance(value, str) else dumps(value, sort_keys=True)


def value_change(
    subject: str, aspect: str, before: Any, after: Any, breaking: bool
) -> Iterator[Difference]:
    """The change, if the values differ."""
    if shown(before) != shown(after):
        yield Difference(subject, aspect, shown(before), shown(after), breaking)


def member_changes(
    subject: str, aspect: str, before: Iterable[str], after: Iterable[str], *, adding_breaks: bool
) -> Iterator[Difference]:
    """What left a set and what joined it.

    A set of permissions breaks by losing a member, and a set of duties by gaining one.
    """
    old, new = set(before), set(after)
    yield from (
        Difference(subject, aspect, item, "", not adding_breaks) for item in sorted(old - new)
    )
    yield from (Difference(subject, aspect, "", item, adding_breaks) for item in sorted(new - old))


def rewordings(
    subject: str, before: Mapping[str, Any], after: Mapping[str, Any], keys: Iterable[str]
) -> Iterator[Difference]:
    """Changes to text that constrains nothing."""
    for key in keys:
        yield from value_change(
            subject, f"{WORDING} ({key})", before.get(key), after.get(key), False
        )
