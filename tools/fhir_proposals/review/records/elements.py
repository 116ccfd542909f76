"""Small readers and writers for the parts that all review records share."""

import re
from calendar import monthrange
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import choice, extension_values, text
from fhir_proposals.fhir.references import (
    parse_relative,
    references_in,
    repointed,
)
from fhir_proposals.fhir.versions import security_labels
from fhir_proposals.guide import Guide
from fhir_proposals.guide.labels import AI_ASSERTED

PAGE = 500
"""Records asked for, or read, in one request."""

EARLIEST, LATEST = datetime(1, 1, 3, tzinfo=UTC), datetime(9999, 12, 29, tzinfo=UTC)
"""Other software writes year 1 for "unset" and 9999 for "never". These fit in any time zone."""

HOLDERS = ("Bundle", "DocumentReference")
"""The types in which a proposal is stored: as itself, or in an envelope."""

RECORD_TYPES = (*HOLDERS, "Task", "Provenance")
"""The types of the records of review that others refer to."""


def with_chart_base(record: Resource, base: str) -> Resource:
    """A record of review whose relative references, other than to such records, are absolute."""
    parsed = {name: parse_relative(name) for name in references_in(record)}
    in_chart = (name for name, parts in parsed.items() if parts and parts.type not in RECORD_TYPES)
    absolute: Resource = repointed(record, {name: f"{base}/{name}" for name in in_chart})
    return absolute


def pointed_at(holder: Resource, key: str) -> str:
    """The literal reference in `holder[key]`, or nothing."""
    return text(holder, key, "reference")


def party_in(reference: object) -> str:
    """Whom a Reference names: literally or, failing that, by its display. Nothing if neither."""
    named = reference if isinstance(reference, dict) else {}
    return str(named.get("reference") or named.get("display") or "")


def code_in(codings: list[Resource], system: str) -> str:
    """The code from `system` among some codings, or nothing."""
    return next((c.get("code", "") for c in codings if c.get("system") == system), "")


def value_in(holder: Resource) -> Any:
    """The `value[x]` of an extension, input or output."""
    return choice(holder, "value")[1]


def extension_value(holder: Resource, url: str) -> Any:
    """The value of the first extension with this URL, or None."""
    return next(iter(extension_values(holder, url)), None)


def compact(members: Resource) -> Resource:
    """Leave out what is empty, as FHIR JSON requires."""
    return {key: item for key, item in members.items() if item not in (None, "", [], {})}


def link(reference: str | None) -> Resource | None:
    """A Reference, if there is anything to refer to."""
    return {"reference": reference} if reference else None


def by_identifier(name: str) -> Resource:
    """A Reference that no server resolves, strips of its version, or lets block a delete."""
    return {"type": name.partition("/")[0], "identifier": {"value": name}}


def without_version(resource: Resource) -> Resource:
    """A resource without the parts of `meta` that a server sets."""
    kept = {
        key: item
        for key, item in resource.get("meta", {}).items()
        if key not in ("versionId", "lastUpdated")
    }
    return compact({**resource, "meta": kept})


def is_by_ai(resource: Resource) -> bool:
    """Whether a resource is labelled as asserted by AI."""
    return len(inherited_labels(resource)) < len(security_labels(resource))


def inherited_labels(resource: Resource) -> list[Resource]:
    """The security labels that a record about `resource` carries. AI asserted no such record."""
    return [
        label for label in security_labels(resource) if not AI_ASSERTED.items() <= label.items()
    ]


def search_token(system: str, code: str) -> str:
    """A token search value, in which the characters that search treats specially stay text."""
    escape = str.maketrans({character: "\\" + character for character in "\\,|$"})
    return f"{system.translate(escape)}|{code.translate(escape)}"


def identifier_token(identifier: Resource) -> str:
    """The token that finds an identifier."""
    return search_token(text(identifier, "system"), text(identifier, "value"))


def record_token(guide: Guide, kind: str) -> str:
    """The token that finds one kind of review record."""
    return search_token(guide.system("proposal-record"), kind)


def search_url(resource_type: str, **parameters: str | int | None) -> str:
    """A search URL. Parameters with no value are left out."""
    return f"{resource_type}?{urlencode(compact(dict(parameters)))}"


def instant(moment: datetime) -> str:
    """Write an aware time as a FHIR instant."""
    if moment.tzinfo is None:
        raise CannotRun(f"The time {moment.isoformat()} needs a time zone.")
    utc = _in_range(moment).astimezone(UTC)
    return utc.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def read_instant(written: object) -> datetime | None:
    """Read a FHIR instant or dateTime. None if it is absent or has no time of day."""
    try:
        # FHIR allows a leap second, and Python does not.
        parsed = datetime.fromisoformat(re.sub(r"(T\d\d:\d\d):60", r"\1:59", str(written)))
    except ValueError:
        return None
    return _in_range(parsed) if parsed.tzinfo else None


def time_span(written: str) -> tuple[datetime, datetime] | None:
    """When a FHIR dateTime begins and ends. A date, month or year is all of it, in UTC."""
    if exact := read_instant(written):
        return exact, exact
    try:
        year, month, day = (*map(int, written.split("-")), 0, 0)[:3]
        first = datetime(year, month or 1, day or 1, tzinfo=UTC)
        last = first.replace(month=month or 12, day=day or monthrange(year, month or 12)[1])
    except (ValueError, OverflowError):
        return None
    return first, min(last, LATEST) + timedelta(days=1)


def is_within(period: Resource, now: datetime) -> bool:
    """Whether a Period has begun and not ended. One that cannot be read has not."""
    start = time_span(text(period, "start") or "0001")
    end = time_span(text(period, "end") or "9999")
    return start is not None and end is not None and start[0] <= now < end[1]


def _in_range(moment: datetime) -> datetime:
    return min(max(moment, EARLIEST), LATEST)


def qualification_name(coding: Resource, guide: Guide) -> str:
    """A qualification as a policy names it: `system|code`, or a bare local name."""
    system, code = text(coding, "system"), text(coding, "code")
    return code if system in ("", guide.identifier_system("qualification")) else f"{system}|{code}"


def is_older(resource: Resource, age: timedelta, now: datetime) -> bool:
    """Whether a stored resource has gone unchanged for this long."""
    updated = read_instant(text(resource, "meta", "lastUpdated"))
    return not age or updated is None or now - updated >= age


def labels_of(resource: Resource) -> set[tuple[str, str]]:
    """The system and code of each of a resource's security labels."""
    return {(text(label, "system"), text(label, "code")) for label in security_labels(resource)}
