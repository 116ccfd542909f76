"""Write a resource as FHIR XML, or refuse: nothing is ever left out."""

import re
from itertools import zip_longest
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import Definitions, Type
from fhir_proposals.fhir.errors import ParseError, Refused
from fhir_proposals.fhir.jsonio import Resource, as_resource, dumps
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.fhir.xmlio.parser import FHIR, parse_tree
from fhir_proposals.fhir.xmlio.reader import NUMERIC_TYPES, is_attribute

# A parser turns a literal tab or line break in an attribute into a space.
_ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        '"': "&quot;",
        "\t": "&#9;",
        "\n": "&#10;",
        "\r": "&#13;",
    }
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class NotRepresentable(Refused):
    """The resource holds something that FHIR XML cannot."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path} cannot be written as FHIR XML: {reason}.")


def to_xml(resource: Resource, definitions: Packages = None) -> str:
    """An indented XML document. Raises `NotRepresentable` for what is not FHIR's shape."""
    writer = _Writer(open_definitions(definitions))
    resource = as_resource(resource)
    lines = writer.resource(resource, str(resource.get("resourceType")), "", f' xmlns="{FHIR}"')
    return "\n".join(('<?xml version="1.0" encoding="UTF-8"?>', *lines, ""))


class _Writer(NamedTuple):
    """Each method gives the lines of one element, indented by `margin`."""

    definitions: Definitions

    def resource(self, resource: Any, path: str, margin: str, attributes: str = "") -> list[str]:
        name = str(resource.get("resourceType")) if isinstance(resource, dict) else ""
        if name not in self.definitions.resource_types:
            raise NotRepresentable(path, "it is not an R4 resource")
        members = {key: value for key, value in resource.items() if key != "resourceType"}
        known = self.definitions.known_type(name)
        return self.element(name, members, known, path, margin, attributes)

    def element(
        self, tag: str, members: Any, known: Type, path: str, margin: str, attributes: str = ""
    ) -> list[str]:
        if not isinstance(members, dict):
            raise NotRepresentable(path, "it is not an object")
        unwritten = set(members)
        body: list[str] = []
        for key, (child, type_name) in known.keys.items():
            if key not in members and "_" + key not in members:
                continue
            place = f"{path}.{key}"
            if is_attribute(child):
                attributes += f' {key}="{_text(members.get(key), "string", place)}"'
                unwritten.remove(key)
                continue
            both = values, extras = members.get(key), members.get("_" + key)
            if any(v is not None and isinstance(v, list) != child.repeats for v in both):
                must = "must" if child.repeats else "must not"
                raise NotRepresentable(place, f"it {must} be an array")
            pairs = zip_longest(values or (), extras or ()) if child.repeats else [both]
            for value, extra in pairs:
                body += self.value(key, value, extra, type_name, place, margin + "  ")
            unwritten -= {key, "_" + key}
        if unwritten:
            raise NotRepresentable(f"{path}.{min(unwritten)}", f"{known.name} has no such element")
        start = f"{margin}<{tag}{attributes}"
        return [f"{start}>", *body, f"{margin}</{tag}>"] if body else [f"{start}/>"]

    def value(
        self, tag: str, value: Any, extra: Any, type_name: str, path: str, margin: str
    ) -> list[str]:
        known = self.definitions.known_type(type_name)
        if known.kind == "primitive" and type_name != "xhtml":
            attribute = "" if value is None else f' value="{_text(value, type_name, path)}"'
            return self.element(tag, {} if extra is None else extra, known, path, margin, attribute)
        if extra is not None:
            raise NotRepresentable(path, f"it cannot have _{tag}")
        if type_name == "xhtml":
            return [margin + _markup(value, path)]
        if known.kind == "resource":
            inner = self.resource(value, path, margin + "  ")
            return [f"{margin}<{tag}>", *inner, f"{margin}</{tag}>"]
        return self.element(tag, value, known, path, margin)


def _text(value: Any, type_name: str, path: str) -> str:
    if (
        value is None
        or isinstance(value, dict | list)
        or isinstance(value, bool) != (type_name == "boolean")
        or isinstance(value, str) == (type_name in ("boolean", *NUMERIC_TYPES))
    ):
        raise NotRepresentable(path, f"it is not a {type_name}")
    if not isinstance(value, str):
        return dumps(value)
    if _NOT_XML.search(value):
        raise NotRepresentable(path, "it holds a control character")
    return value.translate(_ESCAPES)


def _markup(div: Any, path: str) -> str:
    """A narrative's markup. It must be one XHTML element, so that it adds no FHIR elements."""
    try:
        root = parse_tree(str(div))
    except ParseError as error:
        raise NotRepresentable(path, error.message.rstrip(".")) from None
    if root.name != "div" or not root.markup:
        raise NotRepresentable(path, "it is not an XHTML div")
    return root.markup
