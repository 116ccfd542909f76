"""The guide as one small generated file, so that a process can validate without reading `ig/`."""

import json
import re
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.guarded import Guarded, Vouching
from fhir_proposals.guide.lifecycle import Lifecycle, State, Transition
from fhir_proposals.guide.model import (
    Actor,
    ConformanceLevel,
    Example,
    Guide,
    HostOperation,
    Page,
    RefusalKind,
    Requirement,
    Rule,
    Story,
)

COMPACT_FILE = Path(__file__).with_name("compact.json")

_FOR_VALIDATING = ("StructureDefinition", "CodeSystem", "ValueSet")
_FOR_READERS = frozenset(
    {"short", "definition", "comment", "requirements", "alias", "mapping", "example", "xpath"}
    | {"differential", "description", "purpose", "isModifierReason", "meaningWhenMissing"}
)
_ROW_START = r'(?<=,)(?=\{"(?:id|key)":|"[\w-]+":\["[\w-]+",|\["[\w./-]+",)'
_KEYED = {
    "rules": Rule,
    "requirements": Requirement,
    "actors": Actor,
    "stories": Story,
    "levels": ConformanceLevel,
    "operations": HostOperation,
    "refusals": RefusalKind,
}
_LISTED = {"pages": Page, "examples": Example}


@cache
def bundled() -> Guide:
    """This project's guide, read in a few milliseconds.

    Its resources are those that validation needs, without their prose. `load` gives them whole.
    """
    parts = json.loads(COMPACT_FILE.read_bytes())
    for name, kind in _KEYED.items():
        parts[name] = {key: _restore(kind, row) for key, row in parts[name].items()}
    for name, listed in _LISTED.items():
        parts[name] = [_restore(listed, row) for row in parts[name]]
    constraints = parts.pop("constraints")
    for element in _constrained(parts["resources"]):
        element["constraint"] = [constraints[at] for at in element["constraint"]]
    system, implied, states, transitions = parts["lifecycle"]
    parts["lifecycle"] = Lifecycle(
        system,
        implied,
        {code: State(*row) for code, row in states.items()},
        tuple(_restore(Transition, row) for row in transitions),
    )
    guarded = _restore(Guarded, parts["guarded"])
    parts["guarded"] = guarded._replace(
        by_type={name: tuple(row) for name, row in guarded.by_type.items()},
        vouching=tuple(_restore(Vouching, row) for row in guarded.vouching),
    )
    return Guide(**{name: _frozen(part) for name, part in parts.items()}, base=core())


def compact_text(guide: Guide) -> str:
    """What `COMPACT_FILE` must hold for this guide."""
    parts = {
        field.name: getattr(guide, field.name) for field in fields(guide) if field.name != "base"
    }
    parts["resources"] = [
        _without_prose(resource)
        for resource in guide.resources
        if resource["resourceType"] in _FOR_VALIDATING
    ]
    # Every element repeats R4's few invariants, which would double the time to read the file.
    positions: dict[str, int] = {}
    for element in _constrained(parts["resources"]):
        texts = map(json.dumps, element["constraint"])
        element["constraint"] = [positions.setdefault(text, len(positions)) for text in texts]
    parts["constraints"] = list(map(json.loads, positions))
    text = json.dumps(parts, separators=(",", ":"))
    # A line for each element and each row keeps the file's history readable.
    return re.sub(_ROW_START, "\n", text) + "\n"


def _constrained(resources: list[Resource]) -> list[Resource]:
    snapshots = (resource["snapshot"] for resource in resources if "snapshot" in resource)
    return [e for snapshot in snapshots for e in snapshot["element"] if "constraint" in e]


def _restore(kind: Any, row: list[Any]) -> Any:
    return kind._make(map(_frozen, row))


def _frozen(value: Any) -> Any:
    return tuple(value) if type(value) is list else value


def _without_prose(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_prose(item) for key, item in value.items() if key not in _FOR_READERS}
    return [_without_prose(item) for item in value] if isinstance(value, list) else value
