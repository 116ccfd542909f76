"""JSON values as FSH assignment rules."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.publish.fsh.syntax import FshRule, code, flattened, nested, string


@dataclass(frozen=True)
class Assigner:
    """Writes the rules of one item, and collects the resources nested in it."""

    definitions: Definitions
    name: str
    """The item's name, from which those of its inline instances are made."""
    inline: dict[str, Resource] = field(default_factory=dict)

    def children(
        self, value: Mapping[str, Any], type_name: str, without: Collection[str] = ()
    ) -> Iterator[FshRule]:
        """A rule for each child of a complex value, but for the keys in `without`."""
        known = self.definitions.type(type_name)
        if known is None or not isinstance(value, Mapping):
            raise Refused(f"FSH cannot express this value of type {type_name}.")
        for key in dict.fromkeys(key.removeprefix("_") for key in value):
            if key in without or key == "resourceType":
                continue
            if key not in known.keys:
                raise Refused(f"FSH cannot express {type_name}.{key}, which R4 lacks.")
            child, child_type = known.keys[key]
            if not child.repeats:
                yield from self.assign(key, value.get(key), child_type, value.get("_" + key))
                continue
            items = zip_longest(value.get(key, ()), value.get("_" + key, ()))
            for index, (member, extra) in enumerate(items):
                yield from self.assign(f"{key}[{index}]", member, child_type, extra)

    def assign(self, path: str, value: Any, type_name: str, extra: Any = None) -> Iterator[FshRule]:
        """The rules that put a value at `path`. `extra` is a primitive's `_` sibling."""
        if isinstance(value, dict) and "resourceType" in value:
            name = f"{self.name}-{len(self.inline) + 1}"
            self.inline[name] = value
            yield FshRule(path, f"= {name}")
        elif written := literal(value, type_name):
            yield FshRule(path, f"= {written}")
        elif value is not None:
            yield nested(path, self.children(value, type_name))
        if extra:
            yield nested(path, self.children(extra, "Element"))

    def carets(
        self, value: Mapping[str, Any], type_name: str, without: Collection[str], on: str = ""
    ) -> Iterator[FshRule]:
        """Caret rules for the fields of a definition that FSH has no other syntax for."""
        return flattened(self.children(value, type_name, without), f"{on} ^".lstrip())


def literal(value: Any, type_name: str) -> str | None:
    """The value in one expression, if FSH has one for it."""
    if value is None:
        return None
    if isinstance(value, str):
        return code(value) if type_name == "code" else string(value)
    if not isinstance(value, dict):
        return dumps(value)
    if type_name == "CodeableConcept" and value.keys() == {"coding"} and len(value["coding"]) == 1:
        return literal(value["coding"][0], "Coding")
    if type_name == "Coding":
        return _coding(value)
    if type_name == "Quantity":
        return _quantity(value)
    return None


def _coding(coding: Mapping[str, Any]) -> str | None:
    if coding.keys() - {"display"} != {"system", "code"} or re.search(r"[\s#|]", coding["system"]):
        return None
    display = f" {string(coding['display'])}" if "display" in coding else ""
    return f"{coding['system']}{code(coding['code'])}{display}"


def _quantity(quantity: Mapping[str, Any]) -> str | None:
    if quantity.keys() - {"unit"} != {"value", "system", "code"} or quantity["system"] != UCUM:
        return None
    if re.search(r"['\\\s]", quantity["code"]):
        return None
    unit = f" {string(quantity['unit'])}" if "unit" in quantity else ""
    return f"{dumps(quantity['value'])} '{quantity['code']}'{unit}"
