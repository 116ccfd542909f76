"""Put JSON keys in the order in which R4 lists the elements."""

from typing import Any

from fhir_proposals.fhir.definitions.protocol import DefinitionSource


def in_order(value: Any, definitions: DefinitionSource, type_name: str = "") -> Any:
    """A copy of a resource, or of a value of the named type. Unknown keys go last."""
    if isinstance(value, list):
        return [in_order(item, definitions, type_name) for item in value]
    if not isinstance(value, dict):
        return value
    known = definitions.type(str(value.get("resourceType", type_name)))
    if known is None:
        return value
    ranks, keys = known.ranks, known.keys
    return {
        key: in_order(value[key], definitions, keys[key][1] if key in keys else "Element")
        for key in sorted(value, key=lambda key: ranks.get(key, len(ranks)))
    }
