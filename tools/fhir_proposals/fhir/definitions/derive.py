"""Derive `r4.index` from HL7's packages, which are in the public domain (CC0).

    npm pack hl7.fhir.r4.examples@4.0.1 hl7.terminology.r4@7.0.1 \\
        hl7.fhir.uv.extensions.r4@5.3.0-ballot-tc1 hl7.fhir.xver-extensions@0.1.0
    python -m fhir_proposals.fhir.definitions.derive .

R4's own definitions come from the first. HL7 has since moved its code systems and extensions to
the next two, which its validator loads beside R4. What they add is added here, and what they drop
is kept, so data written for either is accepted.
"""

import json
import sys
import tarfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.definitions.concepts import flatten
from fhir_proposals.fhir.definitions.index import CORE_INDEX, write_index
from fhir_proposals.fhir.definitions.types import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource

_R4 = "hl7.fhir.r4.examples-4.0.1.tgz"
_LATER = ("hl7.terminology.r4-7.0.1.tgz", "hl7.fhir.uv.extensions.r4-5.3.0-ballot-tc1.tgz")
_CROSS_VERSION = "hl7.fhir.xver-extensions-0.1.0.tgz"

_CONFORMANCE = (
    "StructureDefinition", "ValueSet", "CodeSystem", "SearchParameter", "ConceptMap",
    "OperationDefinition", "CapabilityStatement", "CompartmentDefinition", "NamingSystem",
)  # fmt: skip
_IDENTITY = ("resourceType", "url", "version", "name", "status")
_STRUCTURE = ("id", "kind", "abstract", "context", "contextInvariant", "type", "baseDefinition")
_PROSE = ("short", "definition")
_UNUSED = {"comment", "requirements", "alias", "mapping", "example", "extension", *_PROSE}
_HIERARCHY = ("child", "parent", "subsumedBy")

# R4 itself uses these extensions outside the contexts that it gives them.
_MORE_CONTEXTS = {
    "structuredefinition-fhir-type": "ElementDefinition.type",
    "regex": "ElementDefinition.type",
    "structuredefinition-normative-version": "Element",
    "capabilitystatement-expectation": "Element",
    "capabilitystatement-prohibited": "Element",
}

Sections = dict[str, dict[str, Any]]


def derive(packages: Path) -> None:
    """Write the index from the packages in a folder."""
    sections: Sections = defaultdict(dict)
    sections["about"]["kinds"] = {}
    for resource in _read(packages / _R4, _CONFORMANCE).values():
        _add(sections, resource)
        _add_what_only_r4_has(sections, resource)
    for name in _LATER:
        for resource in _read(packages / name, _CONFORMANCE[:3]).values():
            _add(sections, resource)
    for name, path in _MORE_CONTEXTS.items():
        context = {"type": "element", "expression": path}
        _widen_extension(sections["StructureDefinition"][CORE_BASE + name], {"context": [context]})
    for name, paths in _read(packages / _CROSS_VERSION, ("other/xver-paths",)).items():
        version = Path(name).stem.rpartition("-")[2]
        if version[0].isdigit():
            sections["versions"][version] = {
                path: _in_version(about) for path, about in paths.items() if isinstance(about, dict)
            }
    write_index(CORE_INDEX, sections)


def _in_version(about: Resource) -> Resource:
    kept = _pick(about, ("elements", "modifier"))
    if "types" in about:
        kept["types"] = [each.lstrip("!").partition("(")[0] for each in about["types"]]
    return kept


def _read(package: Path, kinds: tuple[str, ...]) -> dict[str, Resource]:
    prefixes = tuple(f"package/{kind}-" for kind in kinds)
    with tarfile.open(package) as archive:
        found = {
            member.name: json.load(content)
            for member in archive
            if member.name.startswith(prefixes) and (content := archive.extractfile(member))
        }
    return dict(sorted(found.items()))


def _add(sections: Sections, resource: Resource) -> None:
    kind, url = resource["resourceType"], resource.get("url")
    if kind == "NamingSystem":
        for name in resource["uniqueId"]:
            sections["other"].setdefault(name["value"], {"resourceType": kind})
    elif kind not in _COMPACT:
        sections["other"][str(url)] = _pick(resource, ("resourceType", "type", "base"))
    elif url:
        compact = _COMPACT[kind](resource)
        earlier = sections[kind].setdefault(url, compact)
        if earlier is not compact and kind == "CodeSystem":
            _widen_code_system(earlier, compact)
        elif earlier is not compact and resource.get("type") == "Extension":
            _widen_extension(earlier, compact)


def _add_what_only_r4_has(sections: Sections, resource: Resource) -> None:
    kind = resource["resourceType"]
    if kind == "CodeSystem":
        for oid in (each.get("value", "") for each in resource.get("identifier", ())):
            if oid.startswith("urn:oid:") and oid != resource["url"]:
                sections["other"][oid] = {"resourceType": "NamingSystem", "names": resource["url"]}
    elif kind == "StructureDefinition":
        elements = resource.get("snapshot", {}).get("element", ())
        if resource["kind"] != "logical":
            # A profile that uses an extension repeats only what its root says.
            is_extension = resource["type"] == "Extension" and "context" in resource
            described = elements[:1] if is_extension else elements
            sections["prose"][resource["url"]] = {e["id"]: _pick(e, _PROSE) for e in described}
        if resource.get("derivation") != "constraint" and _defines_type(resource):
            kinds = sections["about"]["kinds"]
            kinds[resource["type"]] = "abstract" if resource["abstract"] else resource["kind"]
    elif kind == "SearchParameter" and "expression" in resource:
        for base in () if resource["id"].startswith("example") else resource.get("base", ()):
            sections["search"].setdefault(base, {})[resource["code"]] = _search(resource, base)


def _widen_code_system(earlier: Resource, later: Resource) -> None:
    """Add a later version's codes and displays, and its number under a key of our own."""
    known = {concept["code"]: concept for concept in flatten(earlier["concept"], "concept")}
    for concept in flatten(later["concept"], "concept"):
        old = known.get(concept["code"])
        if old is None:
            earlier["concept"].append({k: v for k, v in concept.items() if k != "concept"})
            continue
        names = dict.fromkeys((*_displays(old), *_displays(concept)))
        if others := [{"value": name} for name in names if name != old.get("display")]:
            old["designation"] = others
    earlier["laterVersion"] = later.get("version", "")
    if later.get("content") != "complete":
        earlier["content"] = later.get("content")


def _displays(concept: Resource) -> list[str]:
    others = (designation["value"] for designation in concept.get("designation", ()))
    return list(filter(None, (concept.get("display"), *others)))


def _widen_extension(earlier: Resource, later: Resource) -> None:
    """Add a later version's contexts, and its types of value."""
    earlier["context"] += [c for c in later.get("context", ()) if c not in earlier["context"]]
    old, new = (_value_element(structure) for structure in (earlier, later))
    if old and new and "0" not in (old["max"], new["max"]):
        codes = {declared["code"] for declared in old["type"]}
        old["type"] += [declared for declared in new["type"] if declared["code"] not in codes]


def _value_element(extension: Resource) -> Resource | None:
    elements = extension.get("snapshot", {}).get("element", ())
    return next((e for e in elements if e["id"] == "Extension.value[x]"), None)


def _pick(source: Resource, keys: Iterable[str]) -> Resource:
    return {key: source[key] for key in keys if key in source}


def _defines_type(structure: Resource) -> bool:
    return bool(
        structure["kind"] != "logical" and structure["url"].endswith("/" + structure["type"])
    )


def _structure(structure: Resource) -> Resource:
    view = "snapshot" if "snapshot" in structure else "differential"
    kept = _pick(structure, (*_IDENTITY, *_STRUCTURE, "derivation"))
    if "context" in kept:
        kept["context"] = [_pick(context, ("type", "expression")) for context in kept["context"]]
    return {
        **kept,
        view: {"element": [_element(element) for element in structure[view]["element"]]},
    }


def _element(element: Resource) -> Resource:
    kept = {key: value for key, value in element.items() if key not in _UNUSED}
    if "constraint" in kept:
        kept["constraint"] = [_constraint(constraint) for constraint in kept["constraint"]]
    if "binding" in kept:
        kept["binding"] = _keep_extension(kept["binding"], "elementdefinition-maxValueSet")
    return kept


def _constraint(constraint: Resource) -> Resource:
    kept = _keep_extension(constraint, "elementdefinition-bestpractice")
    return {key: value for key, value in kept.items() if key != "xpath"}


def _keep_extension(element: Resource, name: str) -> Resource:
    kept = {key: value for key, value in element.items() if key != "extension"}
    extensions = [x for x in element.get("extension", ()) if x["url"] == CORE_BASE + name]
    return {"extension": extensions, **kept} if extensions else kept


def _code_system(code_system: Resource) -> Resource:
    kept = _pick(code_system, (*_IDENTITY, "content", "caseSensitive", "supplements", "valueSet"))
    return {**kept, "concept": [_concept(c) for c in code_system.get("concept", ())]}


def _concept(concept: Resource) -> Resource:
    kept = _pick(concept, ("code", "display"))
    if links := [link for link in concept.get("property", ()) if link["code"] in _HIERARCHY]:
        kept["property"] = links
    if others := [
        name for name in dict.fromkeys(_displays(concept)) if name != kept.get("display")
    ]:
        kept["designation"] = [{"value": name} for name in others]
    if "concept" in concept:
        kept["concept"] = [_concept(child) for child in concept["concept"]]
    return kept


def _value_set(value_set: Resource) -> Resource:
    compose = {
        side: [_clause(clause) for clause in clauses]
        for side, clauses in _pick(value_set.get("compose", {}), ("include", "exclude")).items()
    }
    return {**_pick(value_set, _IDENTITY), "compose": compose}


def _clause(clause: Resource) -> Resource:
    kept = _pick(clause, ("system", "filter", "valueSet"))
    if "concept" in clause:
        kept["concept"] = [{"code": concept["code"]} for concept in clause["concept"]]
    return kept


def _search(parameter: Resource, base: str) -> Resource:
    """A parameter that many types share is a union: keep this type's part of it."""
    parts = parameter["expression"].split(" | ")
    if len(parameter["base"]) > 1:
        parts = [part for part in parts if part.lstrip("(").startswith(base + ".")]
    return {**_pick(parameter, ("url", "code", "type", "target")), "expression": " | ".join(parts)}


_COMPACT = {"StructureDefinition": _structure, "CodeSystem": _code_system, "ValueSet": _value_set}

if __name__ == "__main__":
    derive(Path(sys.argv[1]))
