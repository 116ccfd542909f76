"""A comparison as text and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from fhir_proposals.fhir.text import visible
from fhir_proposals.publish.compare.model import Difference


def tally(changes: Sequence[Difference]) -> str:
    """`3 changes, 1 breaking`."""
    if not changes:
        return "no changes"
    breaking = sum(change.breaking for change in changes) or "none"
    return f"{len(changes)} change{'s' * (len(changes) > 1)}, {breaking} breaking"


def as_text(old: str, new: str, changes: Sequence[Difference]) -> str:
    """The changes under their artifacts, and a last line that counts them."""
    return "\n".join(map(visible, [*_lines(changes), f"{old} → {new}: {tally(changes)}"]))


def _lines(changes: Sequence[Difference]) -> Iterator[str]:
    for artifact, group in groupby(changes, lambda change: change.artifact):
        yield artifact
        for change in group:
            mark = "BREAKING" if change.breaking else ""
            what = "  ".join(filter(None, (change.subject, change.aspect)))
            yield f"  {mark:8}  {what}"
            for sign, value in (("-", change.before), ("+", change.after)):
                if value:
                    yield f"  {'':8}    {sign} {' '.join(value.splitlines())}"
        yield ""


def as_json(old: str, new: str, changes: Sequence[Difference]) -> dict[str, Any]:
    """The same, for a program."""
    return {
        "old": old,
        "new": new,
        "breaking": any(change.breaking for change in changes),
        "changes": [{"artifact": change.artifact, **change._asdict()} for change in changes],
    }
