"""Tell whether prose still states a value that a change has replaced."""

import html
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import text
from fhir_proposals.proposal.changes import Change

_MARKUP = re.compile(r"<[^<>]*>")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_INSTANT = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d).*")


def narrative_text(resource: Resource) -> str:
    """The words of a resource's narrative."""
    return html.unescape(_MARKUP.sub(" ", text(resource, "text", "div")))


def is_generated(resource: Resource | None) -> bool:
    """Whether a resource's narrative says only what its data does."""
    return text(resource, "text", "status") in ("generated", "extensions")


def false_statement(changes: Sequence[Change], result: Resource) -> str:
    """A value that is gone, which a generated narrative that is left as it was still states.

    A narrative that a person added to says more than the data does, and is theirs to correct.
    """
    if not is_generated(result) or any(c.names[:2] == ("text", "div") for c in changes):
        return ""
    prose = narrative_text(result)
    gone = (
        old
        for change in changes
        if change.names[0] not in ("meta", "text")
        for old in sorted(set(_mentions(change.before)) - set(_mentions(change.after)))
    )
    return next((found[0] for old in gone if (found := find_mention(prose, old))), "")


def find_mention(prose: str, mention: str) -> re.Match[str] | None:
    """Where prose states a value, as a word or a number of its own."""
    if not mention or mention.lower() not in prose.lower():
        return None
    if _NUMBER.fullmatch(mention):
        zeros = "0*" if "." in mention else r"(\.0+)?"
        # Not as part of a longer number, a date or a time.
        return re.search(rf"(?<![\d.])(?<!\d[,:-]){re.escape(mention)}{zeros}(?![.,:-]?\d)", prose)
    return re.search(rf"(?<!\w){re.escape(mention)}(?!\w)", prose, re.IGNORECASE)


def _mentions(value: Any) -> Iterator[str]:
    """The ways in which prose could state a value or its parts."""
    if isinstance(value, dict):
        yield from (mention for item in value.values() for mention in _mentions(item))
    elif isinstance(value, bool):
        yield str(value)
    elif isinstance(value, int | Decimal):
        yield f"{Decimal(value).normalize():f}"
    elif isinstance(value, str):
        instant = _INSTANT.fullmatch(value)
        yield from (value, *instant.groups()) if instant else (value, value.replace("-", " "))
