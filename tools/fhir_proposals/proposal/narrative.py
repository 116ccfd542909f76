"""Tell whether prose still states a value that a change has replaced."""

import html
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import text
from fhir_proposals.proposal.changes import Change

_MARKUP = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"[^\W\d_]{3,}")
_NAMING = ("text", "display", "family", "title", "name", "description")
_QUOTED = ("string", "markdown")
"""Types whose values a narrative gives as they are."""
_MOST_WORDS = 200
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
    prose = _standing_narrative(changes, result)
    gone = (
        old
        for change in changes
        if change.names[0] not in ("meta", "text")
        for old in sorted(set(_mentions(change.before)) - set(_mentions(change.after)))
    )
    return prose and next((found[0] for old in gone if (found := find_mention(prose, old))), "")


def may_be_outdated(changes: Sequence[Change], result: Resource) -> bool:
    """Whether a generated narrative tells of its record, and may say what changes in other words.

    Nothing finds "once daily" from a frequency of 1, or "allergic to" from a status.
    """
    prose = _standing_narrative(changes, result)
    if not prose or not any(map(_is_put_in_words, changes)):
        return False
    about = {key: value for key, value in result.items() if key not in ("meta", "text")}
    return any(find_mention(prose, word) for word in islice(_naming_words(about), _MOST_WORDS))


def _standing_narrative(changes: Sequence[Change], result: Resource) -> str:
    is_left = is_generated(result) and not any(c.names[:2] == ("text", "div") for c in changes)
    return narrative_text(result) if is_left else ""


def _is_put_in_words(change: Change) -> bool:
    if change.names[0] in ("meta", "text") or change.kind == "move":
        return False
    if any(step.modifier or step.type == "Dosage" for step in change.steps):
        return True
    return change.kind != "add" and change.steps[-1].type not in _QUOTED


def _naming_words(value: Any, key: str = "") -> Iterator[str]:
    """The first word of each name and label in a value."""
    if isinstance(value, dict):
        yield from (word for name, item in value.items() for word in _naming_words(item, name))
    elif isinstance(value, list):
        yield from (word for item in value for word in _naming_words(item, key))
    elif key in _NAMING and isinstance(value, str):
        yield from _WORD.findall(value)[:1]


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
        yield from (f"{Decimal(value).normalize():{form}}" for form in ("f", ",f"))
    elif isinstance(value, str):
        instant = _INSTANT.fullmatch(value)
        yield from (value, *instant.groups()) if instant else (value, value.replace("-", " "))
