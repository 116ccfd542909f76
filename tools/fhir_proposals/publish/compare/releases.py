"""Compare two releases, artifact by artifact."""

from collections.abc import Iterable, Iterator

from fhir_proposals.fhir.definitions import Definitions, core
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource, dumps, loads
from fhir_proposals.fhir.packages import Package
from fhir_proposals.publish.compare import duties
from fhir_proposals.publish.compare.model import Difference, rewordings, value_change
from fhir_proposals.publish.compare.profiles import compare_profiles
from fhir_proposals.publish.compare.vocabulary import compare_code_systems, compare_value_sets

# What says nothing of an artifact's meaning, or changes with every release.
_BOOKKEEPING = {"id", "meta", "text", "version", "date", "contact", "publisher", "copyright"}
_DESCRIPTIVE = ("name", "title", "description", "purpose")


def compare(old: Package, new: Package) -> list[Difference]:
    """What changed from `old` to `new`, grouped by artifact."""
    try:
        return list(_changes(old, new, core()))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise CannotRun(
            f"{label(old)} and {label(new)} cannot be compared: one holds a malformed definition "
            f"({type(error).__name__}: {error}). Run `fhir-proposals validate` on its resources."
        ) from error


def label(package: Package) -> str:
    """`name#version`."""
    return f"{package.manifest.get('name', 'unnamed')}#{package.manifest.get('version', '')}"


def _changes(old: Package, new: Package, r4: Definitions) -> Iterator[Difference]:
    for key in ("name", "canonical", "fhirVersions", "dependencies"):
        was, now = old.manifest.get(key), new.manifest.get(key)
        yield from _within("Package", value_change("", key, was, now, key != "dependencies"))
    old = _as_if_published_like(old, new)
    before, after = _artifacts(old), _artifacts(new)
    definitions = r4.extended(old.resources), r4.extended(new.resources)
    for name in sorted(before | after):
        if name not in after:
            yield Difference("", "artifact", before[name]["url"], "", True, name)
        elif name not in before:
            yield Difference("", "artifact", "", after[name]["url"], False, name)
        else:
            yield from _within(name, _artifact_changes(before[name], after[name], *definitions))
    # Other guides' packages have no such file.
    catalogues = [package.other.get("requirements.json", {}) for package in (old, new)]
    yield from _within("Requirements", duties.compare_requirements(*catalogues))
    yield from _within("Rules", duties.compare_rules(*catalogues))
    yield from _within("Lifecycle", duties.compare_transitions(*catalogues))
    yield from _within("Specification", duties.compare_pages(*catalogues))


def _within(artifact: str, changes: Iterable[Difference]) -> Iterator[Difference]:
    return (change._replace(artifact=artifact) for change in changes)


def _as_if_published_like(old: Package, new: Package) -> Package:
    """A new canonical or version shows in every link. It is one change, not hundreds."""
    was, now = old.manifest, new.manifest
    text = dumps([old.resources, old.other])
    if was.get("canonical") and now.get("canonical"):
        text = text.replace(was["canonical"] + "/", now["canonical"] + "/")
    for resource in old.resources:
        if "url" in resource and was.get("version") != now.get("version"):
            tail = resource["url"].rpartition("/")[2]
            text = text.replace(f'/{tail}|{was.get("version")}"', f'/{tail}|{now.get("version")}"')
    return Package(was, *loads(text))


def _artifacts(package: Package) -> dict[str, Resource]:
    return {
        f"{r['resourceType']}/{r.get('id') or r['url']}": r
        for r in package.resources
        if "url" in r and r["resourceType"] != "ImplementationGuide"
    }


def _artifact_changes(
    old: Resource, new: Resource, old_definitions: Definitions, new_definitions: Definitions
) -> Iterator[Difference]:
    yield from value_change("", "url", old["url"], new["url"], True)
    status = new.get("status")
    yield from value_change("", "status", old.get("status"), status, status == "retired")
    yield from rewordings("", old, new, _DESCRIPTIVE)
    match new["resourceType"]:
        case "StructureDefinition":
            before = old_definitions.structure(old["url"]) or old
            yield from compare_profiles(
                before, new_definitions.structure(new["url"]) or new, new_definitions
            )
        case "CodeSystem":
            yield from compare_code_systems(old, new)
        case "ValueSet":
            yield from compare_value_sets(old, new, old_definitions, new_definitions)
        case "CapabilityStatement":
            yield from duties.compare_capabilities(old, new)
        case _:
            # Nothing is known of this kind of artifact, so any other change may break.
            for key in sorted({*old, *new} - {*_BOOKKEEPING, *_DESCRIPTIVE, "url", "status"}):
                yield from value_change("", key, old.get(key), new.get(key), True)
