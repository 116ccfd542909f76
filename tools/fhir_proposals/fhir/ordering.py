"""Put JSON keys in the order in which R4 lists the elements."""

from functools import cache
from typing import Any

from fhir_proposals.fhir.definitions import core


def in_order(value: Any, type_name: str = "") -> Any:
    """A copy of a resource, or of a value of the named type. Unknown keys go last."""
    if isinstance(value, list):
        return [in_order(item, type_name) for item in value]
    if not isinstance(value, dict):
        return value
    known = core().type(str(value.get("resourceType", type_name)))
    if known is None:
        return value
    ranks = _ranks(known.name)
    return {
        key: in_order(value[key], known.keys[key][1] if key in known.keys else "Element")
        for key in sorted(value, key=lambda key: ranks.get(key, len(ranks)))
    }


@cache
def _ranks(type_name: str) -> dict[str, int]:
    known = core().type(type_name)
    assert known is not None
    keys = ["resourceType", *(spelling for key in known.keys for spelling in (key, "_" + key))]
    return {key: rank for rank, key in enumerate(keys)}
