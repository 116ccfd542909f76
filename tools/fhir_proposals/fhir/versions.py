"""Read a stored resource's `meta`: its version, the pin that names it, and its labels."""

import re

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects, text

_PIN = re.compile(r'(?:W/)?"([^"]+)"')
_PARTIAL = frozenset(
    ("SUBSETTED", "REDACTED", "MASKED", "ABSTRED", "AGGRED", "ANONYED", "PSEUDED", "MAPPED")
)


def version_of(resource: Resource | None) -> str:
    """`meta.versionId`, or "" from a server that keeps no versions."""
    return text(resource, "meta", "versionId")


def etag(version: str) -> str:
    """A version as a pin: how `ifMatch`, `If-Match` and `ETag` write it."""
    return f'W/"{version}"'


def version_in(tag: str) -> str:
    """The version that a pin or an ETag names, or "" if it is neither."""
    found = _PIN.fullmatch(tag)
    return found[1] if found else ""


def pinned_version(entry: Resource) -> str:
    """The version that a Bundle's entry pins, or ""."""
    return version_in(text(entry, "request", "ifMatch"))


def security_labels(resource: Resource | None) -> list[Resource]:
    """The Codings of `meta.security`."""
    return objects(member(resource, "meta"), "security")


def is_partial(resource: Resource | None) -> bool:
    """Whether one of HL7's labels says that this is not the whole of what the server holds."""
    marks = [*objects(member(resource, "meta"), "tag"), *security_labels(resource)]
    return any(text(mark, "code") in _PARTIAL for mark in marks)
