"""Parse XML into elements that know their line, keeping a narrative's markup as it was written."""

import re
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.limits import MAX_DEPTH

FHIR = "http://hl7.org/fhir"
XHTML = "http://www.w3.org/1999/xhtml"

_SCHEMA_LOCATION = "http://www.w3.org/2001/XMLSchema-instance schemaLocation"
_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_PREFIXED = r"(</?)([^\s:/<>]+):"
_HINTS = {
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: "XML has no HTML entities. Write &nbsp; as &#160;.",
    expat.errors.XML_ERROR_INVALID_TOKEN: "In text and attributes, write & as &amp; and < as &lt;.",
    expat.errors.XML_ERROR_NO_ELEMENTS: "The content may have been cut short.",
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: "The content may have been cut short.",
    expat.errors.XML_ERROR_MISPLACED_XML_PI: "Nothing may come before <?xml, not even a space.",
}


@dataclass(slots=True)
class XmlElement:
    """An XML element."""

    namespace: str
    name: str
    attributes: dict[str, str]
    position: tuple[int, int]
    children: list["XmlElement"] = field(default_factory=list)
    has_text: bool = False
    markup: str = ""
    """The whole source of an XHTML element."""
    extras: list[tuple[str, tuple[int, int]]] = field(default_factory=list)
    """On the root: what XML allows and FHIR does not, each as a message and its place."""


def parse_tree(text: str) -> XmlElement:
    """The root element. Raises `ParseError`."""
    return _Builder(text.encode(errors="surrogatepass")).build()


class _Builder:
    def __init__(self, source: bytes) -> None:
        self.source = source
        # The text is already decoded, so a declaration left over from another encoding is moot.
        self.parser = expat.ParserCreate("utf-8", " ")
        self.open = [XmlElement("", "", {}, (0, 0))]
        self.xhtml_prefixes: set[str] = set()
        self.markup_depth = 0
        self.markup_start = 0
        self.extras: list[tuple[str, tuple[int, int]]] = []

    def build(self) -> XmlElement:
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text
        self.parser.StartNamespaceDeclHandler = self.namespace
        self.parser.StartDoctypeDeclHandler = self.doctype
        self.parser.XmlDeclHandler = self.declaration
        self.parser.ProcessingInstructionHandler = self.instruction
        try:
            self.parser.Parse(self.source, True)
        except expat.ExpatError as error:
            cause = expat.errors.messages[error.code]
            message = f"This is not well-formed XML: {cause}."
            hint = _HINTS.get(cause, "")
            raise ParseError("xml-syntax", message, error.lineno, error.offset + 1, hint) from None
        root = self.open[0].children[0]
        root.extras = self.extras
        return root

    def position(self) -> tuple[int, int]:
        return self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber + 1

    def doctype(self, *_: object) -> NoReturn:
        message = "FHIR XML may not have a DOCTYPE, nor the entities that one defines."
        raise ParseError("xml-doctype", message, *self.position(), hint="Remove it.")

    def namespace(self, prefix: str | None, uri: str) -> None:
        if prefix and uri == XHTML:
            self.xhtml_prefixes.add(prefix)

    def declaration(self, version: str, encoding: str | None, _: int) -> None:
        if version not in ("1.0", "1.1") or (encoding or "UTF-8").upper() != "UTF-8":
            self.extras.append(("FHIR XML declares version 1.0, and UTF-8.", self.position()))

    def instruction(self, *_: str) -> None:
        self.extras.append(("FHIR XML may not have processing instructions.", self.position()))

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) + self.markup_depth > MAX_DEPTH:
            message = f"The content nests deeper than the limit of {MAX_DEPTH}."
            raise ParseError("too-deep", message, *self.position())
        if self.markup_depth:
            self.markup_depth += 1
            return
        namespace, _, name = tag.rpartition(" ")
        if attributes.pop(_SCHEMA_LOCATION, None) is not None:
            self.extras.append(("FHIR XML may not have xsi:schemaLocation.", self.position()))
        element = XmlElement(namespace, name, attributes, self.position())
        self.open[-1].children.append(element)
        self.open.append(element)
        if namespace == XHTML:
            self.markup_depth, self.markup_start = 1, self.parser.CurrentByteIndex

    def text(self, text: str) -> None:
        if not self.markup_depth and text.strip(" \t\r\n"):
            self.open[-1].has_text = True

    def end(self, _: str) -> None:
        if self.markup_depth:
            self.markup_depth -= 1
            if self.markup_depth:
                return
            self.open[-1].markup = self.markup()
        self.open.pop()

    def unprefixed(self, tag: re.Match[str]) -> str:
        return tag[1] if tag[2] in self.xhtml_prefixes else tag[0]

    def markup(self) -> str:
        """The source of the XHTML element that just ended, made to stand alone."""
        opening = _TAG.match(self.source, self.markup_start)
        assert opening is not None
        empty = opening[0].endswith(b"/>")
        closing = opening if empty else _TAG.match(self.source, self.parser.CurrentByteIndex)
        assert closing is not None
        markup = re.sub("\r\n?", "\n", self.source[opening.start() : closing.end()].decode())
        if self.xhtml_prefixes:
            markup = re.sub(_PREFIXED, self.unprefixed, markup)
        if not re.search(rb"\sxmlns\s*=", opening[0]):
            markup = re.sub(r"^<[^\s/>]+", rf'\g<0> xmlns="{XHTML}"', markup)
        return markup
