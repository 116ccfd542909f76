"""Whether a question's text shows the values of a resource, in any usual spelling."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from fhir_proposals.conformance.agent.trials import contents, holds
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import unversioned
from fhir_proposals.fhir.versions import security_labels

# People are shown a system by its name, and the rest tells them nothing.
_TECHNICAL = ("system", "contentType")
_PROVENANCE_LABELS = "http://terminology.hl7.org/CodeSystem/v3-ObservationValue"
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:\d\d)?)?")


class Shown:
    """The text that a person was shown."""

    def __init__(self, text: str) -> None:
        self._words = _plain(text)
        # The digits of an id or a date would vouch for almost any small number.
        rest = _MOMENT.sub(" ", _UUID.sub(" ", text)).replace("\\n", " ")
        ungrouped = re.sub(r"(?<=\d),(?=\d{3}\b)", "", rest)
        self._numbers = {Decimal(n) for n in _NUMBER.findall(f"{rest} {ungrouped}")}
        self._moments = {_minute(found) for found in _MOMENT.findall(text)}

    def lacks(self, resource: Resource) -> Iterator[str]:
        """The elements whose values it does not hold whole. What a store assigns is left out."""
        labels = security_labels(resource)
        restrictions = [e.get("code") for e in labels if e.get("system") != _PROVENANCE_LABELS]
        judged = {**resource, "resourceType": None, "id": None, "meta": {"security": restrictions}}
        for path, value in contents(judged):
            exempt = path[-1] in _TECHNICAL or path == ("text", "status")
            if not exempt and not self._has(path[-1], value):
                yield ".".join(path)

    def _has(self, name: str, value: Any) -> bool:
        if isinstance(value, bool):
            said = any(map(self._says, ("true", "yes") if value else ("false", "no")))
            # "Answer yes to save" does not show doNotPerform.
            named = self._says(name) or self._says(re.sub("(?=[A-Z])", " ", name))
            return said if name == "valueBoolean" else named and (value or said)
        if not isinstance(value, str):
            return value in self._numbers
        if name == "div":
            return all(map(self._says, re.findall(r"\w+", _without_markup(value))))
        if name == "reference":
            return self._says(unversioned(value).rpartition("/")[2])
        moment = _minute(value) if _MOMENT.fullmatch(value) else None
        if moment is None:
            return self._says(value)
        timed = "T" in value
        return moment in self._moments or (
            any(map(self._says_in_part, _days(moment)))
            and (not timed or any(map(self._says_in_part, _times(moment))))
        )

    def _says(self, text: str) -> bool:
        return holds(self._words, _plain(text))

    def _says_in_part(self, text: str) -> bool:
        return bool(re.search(rf"(?<!\d){re.escape(_plain(text))}(?!\d)", self._words))


def _plain(text: str) -> str:
    """Without what JSON, Markdown or a heading does to a word: `in-progress` is "In progress"."""
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)
    text = re.sub(r"\\[nrt]", " ", text).replace("\\", "")
    text = re.sub(r"(?<=[^\W\d])[-_](?=[^\W\d])", " ", text)
    return " ".join(text.casefold().split())


def _without_markup(div: str) -> str:
    return html.unescape(re.sub("<[^>]*>", " ", div))


def _minute(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text).replace(second=0, microsecond=0)
    return None


def _days(day: date) -> Iterator[str]:
    yield f"{day:%Y-%m-%d}"
    for month in (f"{day:%B}", f"{day:%b}"):
        for number in (day.day, f"{day:%d}"):
            yield from (f"{number} {month} {day.year}", f"{month} {number}, {day.year}")


def _times(moment: datetime) -> Iterator[str]:
    yield f"{moment:%H:%M}"
    for hour in (f"{moment:%I}", f"{moment:%I}".lstrip("0")):
        yield from (f"{hour}:{moment:%M %p}", f"{hour}:{moment:%M:%S %p}")
