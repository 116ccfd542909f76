"""Rewrite the links inside a resource, as a transaction does once it has assigned ids."""

import re
from collections.abc import Callable
from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource

Rewriter = Callable[[str, bool], str]
"""Takes a link and whether it is a `Reference.reference`, and gives the link to store."""

_NARRATIVE_LINK = re.compile(r"""(\b(?:href|src)=(["']))([^"']*)(?=\2)""")


def rewrite_links(resource: Resource, rewrite: Rewriter, definitions: Definitions) -> Resource:
    """A copy with each reference, `uri`, `url` and narrative link passed through `rewrite`.

    R4 leaves strings and canonicals alone. So is a Bundle, whose links are to its own entries.
    """

    def visit(value: Any, type_name: str) -> Any:
        if isinstance(value, list):
            return [visit(item, type_name) for item in value]
        if isinstance(value, dict):
            return visit_object(value, type_name)
        if isinstance(value, str) and type_name in ("uri", "url", "Reference.reference"):
            return rewrite(value, type_name == "Reference.reference")
        if isinstance(value, str) and type_name == "xhtml":
            return _NARRATIVE_LINK.sub(lambda link: link[1] + rewrite(link[3], False), value)
        return value

    def visit_object(value: dict[str, Any], type_name: str) -> dict[str, Any]:
        name = str(value.get("resourceType")) if type_name == "Resource" else type_name
        known = definitions.type(name)
        if known is None or name == "Bundle":
            return value
        copy = {}
        for key, item in value.items():
            if name == "Reference" and key == "reference":
                copy[key] = visit(item, "Reference.reference")
            elif key in known.keys:
                copy[key] = visit(item, known.keys[key][1])
            else:
                copy[key] = visit(item, "Element") if key.startswith("_") else item
        return copy

    return visit_object(resource, "Resource")
