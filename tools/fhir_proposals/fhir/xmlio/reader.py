"""Turn FHIR XML into the dicts of FHIR JSON, reporting the faults that only XML can have."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from fhir_proposals.fhir.definitions import Child, Definitions, Type, core
from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer, Resource, decode, read_integer, read_number
from fhir_proposals.fhir.spelling import did_you_mean
from fhir_proposals.fhir.xmlio.parser import FHIR, XHTML, XmlElement, parse_tree

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")
NUMERIC_TYPES = ("integer", "positiveInt", "unsignedInt", "decimal")


class XmlResource(NamedTuple):
    """What was read. The resource lacks what `issues` name, unless they are `LOSSLESS`."""

    resource: Resource
    issues: list[Issue]
    positions: dict[Pointer, tuple[int, int]]


def read_xml(data: bytes | str, definitions: Definitions | None = None) -> XmlResource:
    """Read as much as can be read. Raises `ParseError` if the XML is not well-formed."""
    root = parse_tree(decode(data))
    if root.namespace != FHIR:
        message = f"<{root.name}> is not in FHIR's namespace."
        raise ParseError("xml-namespace", message, *root.position, hint=f'Add xmlns="{FHIR}".')
    reader = _ResourceReader(definitions or core())
    if not root.children and not root.attributes and not root.has_text:
        root.extras.append(("In XML, even a resource must have some content.", root.position))
    for message, position in root.extras:
        place = replace(root, position=position)
        reader.report("xml-form", place, root.name, message, "Correct or remove it.")
    return XmlResource(reader.resource(root, root.name, ()), reader.issues, reader.positions)


def is_attribute(child: Child) -> bool:
    """Whether XML writes this element as an attribute, as it does an extension's `url`."""
    return "xmlAttr" in child.element.get("representation", ())


class _ResourceReader:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.issues: list[Issue] = []
        self.positions: dict[Pointer, tuple[int, int]] = {}

    def report(self, rule: str, at: XmlElement, path: str, message: str, hint: str = "") -> None:
        issue = Issue("error", rule, message, path, (), hint, "structure")
        self.issues.append(issue.at_line(*at.position))

    def resource(self, element: XmlElement, path: str, pointer: Pointer) -> Resource:
        self.positions[pointer] = element.position
        known = self.definitions.type(element.name)
        if known is None or known.kind != "resource":
            return {"resourceType": element.name}
        return {"resourceType": element.name, **self.members(element, known, path, pointer)}

    def members(self, element: XmlElement, known: Type, path: str, pointer: Pointer) -> Resource:
        found = self.attributes(element, known, path)
        children = self.sorted_children(element, known, path)
        for key, group in groupby(children, lambda child: child.name):
            child, type_name = known.keys[key]
            items = list(group)
            if len(items) > 1 and not child.repeats:
                message = f"<{key}> appears {len(items)} times, and may appear only once."
                self.report("xml-repeat", items[1], f"{path}.{child.name}", message, "Keep one.")
                del items[1:]
            values, extras = [], []
            for index, item in enumerate(items):
                step, tail = (f"[{index}]", (index,)) if child.repeats else ("", ())
                place = f"{path}.{child.name}{step}"
                value, extra = self.value(item, type_name, place, pointer, (key, *tail))
                values.append(value)
                extras.append(extra)
            for spelling, column in ((key, values), ("_" + key, extras)):
                if any(value is not None for value in column):
                    found[spelling] = column if child.repeats else column[0]
                    self.positions[*pointer, spelling] = items[0].position
        return found

    def attributes(self, element: XmlElement, known: Type, path: str) -> Resource:
        if element.has_text:
            hint = f'Write <{element.name} value="..."/>.' if known.kind == "primitive" else ""
            self.report("xml-text", element, path, f"<{element.name}> may not hold text.", hint)
        found = {}
        for name, text in element.attributes.items():
            if name in known.keys and is_attribute(known.keys[name][0]):
                found[name] = text
            elif (name, known.kind) != ("value", "primitive"):
                message = f"<{element.name}> has no attribute '{name.rpartition(' ')[2]}'."
                hint = f'Write <{name} value="..."/> inside it.' if name in known.keys else ""
                self.report("xml-attribute", element, path, message, hint)
        return found

    def sorted_children(self, element: XmlElement, known: Type, path: str) -> list[XmlElement]:
        ranks = known.ranks
        kept: list[XmlElement] = []
        for item in element.children:
            child, type_name = known.keys.get(item.name, (None, ""))
            namespace = XHTML if type_name == "xhtml" else FHIR
            if child is None or is_attribute(child):
                message = f"{known.name} has no element <{item.name}>."
                self.report("xml-element", item, path, message, _suggest(item.name, known))
            elif item.namespace != namespace:
                message = f"<{item.name}> is in the wrong namespace."
                self.report("xml-namespace", item, path, message, f'Use xmlns="{namespace}".')
            else:
                if kept and ranks[item.name] < ranks[kept[-1].name]:
                    message = f"<{item.name}> is out of order."
                    hint = f"It comes before <{kept[-1].name}>."
                    self.report("xml-order", item, f"{path}.{child.name}", message, hint)
                kept.append(item)
        return sorted(kept, key=lambda item: ranks[item.name])

    def value(
        self, element: XmlElement, type_name: str, path: str, parent: Pointer, steps: Pointer
    ) -> tuple[Any, Resource | None]:
        """An element's JSON value, and for a primitive what goes under its `_` key."""
        pointer = (*parent, *steps)
        self.positions[pointer] = element.position
        known = self.definitions.known_type(type_name)
        if type_name == "xhtml":
            return element.markup, None
        if known.kind == "resource":
            return self.nested_resource(element, path, pointer), None
        if known.kind != "primitive":
            return self.members(element, known, path, pointer), None
        extra_pointer = (*parent, f"_{steps[0]}", *steps[1:])
        self.positions[extra_pointer] = element.position
        extra = self.members(element, known, path, extra_pointer)
        if "value" not in element.attributes:
            return None, extra
        return self.primitive(element, type_name, path, pointer), extra or None

    def nested_resource(self, element: XmlElement, path: str, pointer: Pointer) -> Resource:
        inside = [child for child in element.children if child.namespace == FHIR]
        if len(inside) != 1 or len(element.children) != 1 or element.attributes or element.has_text:
            message = f"<{element.name}> must hold one FHIR resource and nothing else."
            self.report("xml-element", element, path, message)
        return self.resource(inside[0], path, pointer) if inside else {}

    def primitive(self, element: XmlElement, type_name: str, path: str, pointer: Pointer) -> Any:
        text = element.attributes["value"]
        if type_name == "boolean":
            if text in ("true", "false"):
                return text == "true"
        elif type_name not in NUMERIC_TYPES:
            return text
        elif number := _NUMBER.fullmatch(text):
            try:
                return read_number(text) if number[1] or number[2] else read_integer(text)
            except ValueError as error:
                raise ParseError("too-large", f"Too large: {error}.", *element.position) from None
        hint = "Write true or false." if type_name == "boolean" else "Write it as in 12 or -0.5."
        self.report("xml-value", element, path, f"This is not a valid {type_name}.", hint)
        # With its pointer, the issue stands in for what the validator would say about the text.
        self.issues[-1] = self.issues[-1]._replace(pointer=pointer)
        return text


def _suggest(name: str, known: Type) -> str:
    if name in known.keys:
        return f'Write it as the attribute {name}="...".'
    return did_you_mean(name, known.keys, "<{}>".format)
