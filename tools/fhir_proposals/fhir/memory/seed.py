"""Fill a store with resources exactly as they are given, history included."""

from collections import defaultdict
from collections.abc import Iterable

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.memory.messages import StoreError
from fhir_proposals.fhir.memory.spans import span_of
from fhir_proposals.fhir.memory.table import Table, Version
from fhir_proposals.fhir.references import parse_relative


def as_version(resource: Resource, definitions: Definitions) -> Version:
    """A resource, which the version shares, as the one that it names or else as version 1."""
    resource_type, resource_id = resource.get("resourceType"), resource.get("id")
    if not isinstance(resource_type, str) or resource_type not in definitions.resource_types:
        raise StoreError(400, f"{resource_type!r} is not an R4 resource type.")
    if not isinstance(resource_id, str):
        raise StoreError(400, f"A {resource_type} has no id, so nothing could refer to it.")
    meta = resource.get("meta", {})
    number = meta.get("versionId", "1") if isinstance(meta, dict) else None
    if not isinstance(number, str):
        raise StoreError(400, f"The meta.versionId of {resource_type}/{resource_id} is not text.")
    stored = {**resource, "meta": {"versionId": number, **meta}}
    updated = str(meta.get("lastUpdated", ""))
    version = Version(resource_type, resource_id, number, stored, "PUT", updated)
    if not parse_relative(version.location):
        raise StoreError(400, f"The id or the version in {version.location!r} is not a FHIR id.")
    return version


def seed(table: Table, versions: Iterable[Version]) -> None:
    """Add versions, in any order, after those that the table has of each resource."""
    histories: dict[str, dict[str, Version]] = defaultdict(dict)
    for version in versions:
        history = histories[version.reference]
        known = history.get(version.version) or table.find(*version[:3])
        if known is None:
            history[version.version] = version
        elif not same(known.resource, version.resource):
            raise StoreError(
                409,
                f"Version {version.version} of {version.reference} is given twice, with different "
                "content. Give each version its own meta.versionId.",
            )
    for history in filter(None, histories.values()):
        added = list(history.values())
        earlier = table.versions(added[0].type, added[0].id)
        ordered = _oldest_first([*earlier, *added])
        if ordered[: len(earlier)] != earlier:
            raise StoreError(409, f"The store has a newer version of {added[0].reference} already.")
        for version in ordered[len(earlier) :]:
            table.append(version)


def _oldest_first(versions: list[Version]) -> list[Version]:
    if len(versions) == 1:
        return versions
    if all(version.version.isdecimal() for version in versions):
        return sorted(versions, key=lambda version: int(version.version))
    by_time = {span.start: v for v in versions if (span := span_of(v.updated))}
    if len(by_time) < len(versions):
        raise StoreError(
            400,
            f"The versions of {versions[0].reference} cannot be put in order. Number them, or "
            "give each a different meta.lastUpdated.",
        )
    return [by_time[start] for start in sorted(by_time)]
