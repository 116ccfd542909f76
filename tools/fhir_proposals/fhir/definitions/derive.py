"""Derive `r4.index` from HL7's package, which is in the public domain (CC0).

npm pack hl7.fhir.r4.examples@4.0.1
python -m fhir_proposals.fhir.definitions.derive hl7.fhir.r4.examples-4.0.1.tgz
"""

import json
import re
import sys
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.definitions.index import CORE_INDEX, write_index
from fhir_proposals.fhir.definitions.registry import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource

_WANTED = re.compile(r"package/(StructureDefinition|ValueSet|CodeSystem|SearchParameter)-")
_IDENTITY = ("resourceType", "url", "version", "name", "status")
_STRUCTURE = ("id", "kind", "abstract", "context", "contextInvariant", "type", "baseDefinition")
_PROSE = ("short", "definition")
_UNUSED = {"comment", "requirements", "alias", "mapping", "example", "extension", *_PROSE}


def derive(examples: Path, target: Path = CORE_INDEX) -> None:
    """Write the index."""
    sections: dict[str, dict[str, Any]] = defaultdict(dict)
    kinds = {}
    for resource in _resources(examples):
        kind, url = resource["resourceType"], resource.get("url", "")
        if kind == "StructureDefinition":
            sections[kind][url] = _structure(resource)
            elements = resource.get("snapshot", {}).get("element", ())
            sections["prose"][url] = {e["id"]: _pick(e, _PROSE) for e in elements}
            if resource.get("derivation") != "constraint" and _defines_type(resource):
                kinds[resource["type"]] = "abstract" if resource["abstract"] else resource["kind"]
        elif kind == "CodeSystem":
            sections[kind][url] = _code_system(resource)
        elif kind == "ValueSet":
            sections[kind][url] = _value_set(resource)
        elif "expression" in resource and not resource["id"].startswith("example"):
            for base in resource.get("base", ()):
                sections["search"].setdefault(base, {})[resource["code"]] = _search(resource, base)
    sections["about"]["kinds"] = dict(sorted(kinds.items()))
    samples = [
        sections["prose"][CORE_BASE + "Basic"],
        sections["ValueSet"]["http://hl7.org/fhir/ValueSet/task-intent"],
        sections["CodeSystem"]["http://terminology.hl7.org/CodeSystem/v2-0001"],
        sections["StructureDefinition"][CORE_BASE + "patient-nationality"],
        sections["StructureDefinition"][CORE_BASE + "Flag"],
    ]
    write_index(target, dict(sorted(sections.items())), samples)


def _resources(package: Path) -> Iterator[Resource]:
    with tarfile.open(package) as archive:
        found = {
            member.name: json.load(content)
            for member in archive
            if _WANTED.match(member.name) and (content := archive.extractfile(member))
        }
    return (found[name] for name in sorted(found))


def _pick(source: Resource, keys: Iterable[str]) -> Resource:
    return {key: source[key] for key in keys if key in source}


def _defines_type(structure: Resource) -> bool:
    return bool(
        structure["kind"] != "logical" and structure["url"].endswith("/" + structure["type"])
    )


def _structure(structure: Resource) -> Resource:
    view = "snapshot" if "snapshot" in structure else "differential"
    return {
        **_pick(structure, (*_IDENTITY, *_STRUCTURE, "derivation")),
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
    kept = _pick(concept, ("code", "display", "property"))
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


if __name__ == "__main__":
    derive(Path(sys.argv[1]))
