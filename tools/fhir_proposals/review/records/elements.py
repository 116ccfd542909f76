"""Small readers and writers for the parts that all review records share."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, text
from fhir_proposals.guide import Guide
from fhir_proposals.guide.labels import AI_ASSERTED

PAGE = 500
"""Records asked for, or read, in one request."""

HOLDERS = ("Bundle", "DocumentReference")
"""The types in which a proposal is stored: as itself, or in an envelope."""


def version_of(resource: Resource) -> str:
    """`meta.versionId`, or nothing on a server that keeps no versions."""
    return text(resource, "meta", "versionId")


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
    return next((item for key, item in holder.items() if key.startswith("value")), None)


def extension_value(holder: Resource, url: str) -> Any:
    """The value of the first extension with this URL, or None."""
    return next(iter(extension_values(holder, url)), None)


def compact(members: Resource) -> Resource:
    """Leave out what is empty, as FHIR JSON requires."""
    return {key: item for key, item in members.items() if item not in (None, "", [], {})}


def link(reference: str | None) -> Resource | None:
    """A Reference, if there is anything to refer to."""
    return {"reference": reference} if reference else None


def naming(name: str) -> Resource:
    """A Reference that no server resolves, strips of its version, or lets block a delete."""
    return {"type": name.partition("/")[0], "identifier": {"value": name}}


def unversioned(resource: Resource) -> Resource:
    """A resource without the parts of `meta` that a server sets."""
    kept = {
        key: item
        for key, item in resource.get("meta", {}).items()
        if key not in ("versionId", "lastUpdated")
    }
    return compact({**resource, "meta": kept})


def is_by_ai(resource: Resource) -> bool:
    """Whether a resource is labelled as asserted by AI."""
    return len(inherited_labels(resource)) < len(resource.get("meta", {}).get("security", []))


def inherited_labels(resource: Resource) -> list[Resource]:
    """The security labels that a record about `resource` carries. AI asserted no such record."""
    labels = resource.get("meta", {}).get("security", [])
    return [label for label in labels if not AI_ASSERTED.items() <= label.items()]


def references_in(value: Any) -> Iterator[str]:
    """Every literal reference inside a JSON value."""
    if isinstance(value, dict):
        for key, item in value.items():
            if key == "reference" and isinstance(item, str):
                yield item
            else:
                yield from references_in(item)
    elif isinstance(value, list):
        for item in value:
            yield from references_in(item)


def token(system: str, code: str) -> str:
    """A token search value, in which the characters that search treats specially stay text."""
    escape = str.maketrans({character: "\\" + character for character in "\\,|$"})
    return f"{system.translate(escape)}|{code.translate(escape)}"


def record_token(guide: Guide, kind: str) -> str:
    """The token that finds one kind of review record."""
    return token(guide.system("proposal-record"), kind)


def query(resource_type: str, **parameters: str | int | None) -> str:
    """A search URL. Parameters with no value are left out."""
    return f"{resource_type}?{urlencode(compact(dict(parameters)))}"
