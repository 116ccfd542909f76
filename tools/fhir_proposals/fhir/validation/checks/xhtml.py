"""The XHTML that a narrative may hold: basic formatting, and nothing that runs or submits."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from xml.parsers import expat

from fhir_proposals.fhir.validation.primitives import matcher, primitive_fault
from fhir_proposals.fhir.validation.wording import quoted

_XHTML = "http://www.w3.org/1999/xhtml"
_XML = "http://www.w3.org/XML/1998/namespace"


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_UNNESTABLE = _names(
    "a abbr acronym b bdo big cite code dfn em i kbd q samp small strong sub sup tt var"
)
_TEXT_ONLY = _UNNESTABLE | _names("p h1 h2 h3 h4 h5 h6 pre address span caption dd dt")
_BLOCKS = _names("div pre table ul ol")
_VOID = _names("br img hr area")
_ONLY_CHILDREN = {
    "table": _names("caption col colgroup thead tbody tfoot tr"),
    "tr": _names("td th"),
    "dl": _names("dt dd"),
    "map": _names("area"),
    **dict.fromkeys(("thead", "tbody", "tfoot"), _names("tr")),
    **dict.fromkeys(("ul", "ol"), _names("li")),
    **dict.fromkeys(_VOID, _names("")),
}
_ONLY_PARENTS = {
    "tr": _names("table thead tbody tfoot"),
    "col": _names("table colgroup"),
    "li": _names("ul ol"),
    **dict.fromkeys(("thead", "tbody", "tfoot", "caption", "colgroup"), _names("table")),
    **dict.fromkeys(("td", "th"), _names("tr")),
    **dict.fromkeys(("dt", "dd"), _names("dl")),
}
_ELEMENTS = _TEXT_ONLY | _BLOCKS | {"blockquote", *_ONLY_CHILDREN, *_ONLY_PARENTS}
_ATTRIBUTES = _names(
    "id class style title lang xml:lang xml:space dir accesskey tabindex span width align valign "
    "char charoff abbr axis headers scope rowspan colspan"
)
_OWN_ATTRIBUTES = {
    "a": _names("href name charset type hreflang rel rev subject coords"),
    "area": _names("subject coords href nohref alt"),
    "blockquote": _names("cite"),
    "img": _names("src alt border longdesc height usemap ismap"),
    "map": _names("name"),
    "pre": _names("space"),
    "q": _names("cite"),
    "table": _names("summary border frame rules cellspacing cellpadding"),
    "td": _names("nowrap"),
}
_MAX_FAULTS = 20


class Narrative(NamedTuple):
    """What reading a narrative found."""

    faults: list[tuple[str, str]]
    """Each as a rule and a message."""
    anchors: set[str]
    links: list[str]
    """The ids that it points at with `#id`."""


class _Refused(Exception):
    """Reading cannot safely go on."""


def read_narrative(xhtml: str) -> Narrative:
    """Check a `div`, and list its anchors and its links within the resource."""
    reader = _NarrativeReader()
    parser = expat.ParserCreate("utf-8", " ", intern=None)
    parser.buffer_text = True
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.text
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        parser.Parse(xhtml.encode(errors="surrogatepass"), True)
    except _Refused as refusal:
        reader.fault("xhtml", str(refusal))
    except expat.ExpatError as error:
        reader.fault("xhtml", _syntax_message(error))
    else:
        if not reader.has_content:
            reader.fault("txt-2", "The narrative has no text and no image.")
    if reader.faults:
        # Input chooses the names of unknown elements, so they must not stay in memory.
        _enter.cache_clear()
        _nesting.cache_clear()
    return Narrative(list(reader.faults), reader.anchors, list(reader.links))


def _refuse_doctype(*_: object) -> None:
    raise _Refused("A narrative cannot have a DOCTYPE.")


def _syntax_message(error: expat.ExpatError) -> str:
    cause = expat.ErrorString(error.code)
    if cause == expat.errors.XML_ERROR_UNDEFINED_ENTITY:
        cause = "XML has no entities such as &nbsp;, so write the character or &#160;"
    place = f"line {error.lineno}, column {error.offset + 1}"
    return f"The narrative is not well-formed at its {place}: {cause}."


@dataclass(eq=False, slots=True)
class _Nesting:
    """What the open elements mean for whatever comes next."""

    name: str
    """The innermost."""
    text_only: str
    """The innermost that can hold no block."""
    unnestable: frozenset[str]
    takes_text: bool


_nesting = lru_cache(maxsize=4096)(_Nesting)
_TOP = _nesting("", "", frozenset(), True)


@lru_cache(maxsize=4096)
def _enter(outer: _Nesting, qualified: str) -> tuple[_Nesting, tuple[str, str] | None, bool]:
    """The nesting inside an element, any fault in its being there, and whether it is known."""
    namespace, _, name = qualified.rpartition(" ")
    if outer is _TOP and (namespace, name) != (_XHTML, "div"):
        raise _Refused(f'A narrative must begin with <div xmlns="{_XHTML}">.')
    inner = _nesting(
        name,
        name if name in _TEXT_ONLY else outer.text_only,
        outer.unnestable | {name} if name in _UNNESTABLE or name == "p" else outer.unnestable,
        name not in _ONLY_CHILDREN,
    )
    if namespace != _XHTML:
        return inner, ("xhtml", f"The element {quoted(name)} is not in XHTML's namespace."), False
    if name not in _ELEMENTS:
        return inner, ("txt-1", f"A narrative cannot hold the element {quoted(name)}."), False
    if (holder := _forbidding(outer, name)) is None:
        return inner, None, True
    return inner, ("xhtml", f"<{name}> cannot be inside {quoted(holder)}."), True


def _forbidding(outer: _Nesting, name: str) -> str | None:
    """The open element that cannot hold this one, if there is one."""
    if name not in _ONLY_CHILDREN.get(outer.name, _ELEMENTS) or (
        name in _ONLY_PARENTS and outer.name not in _ONLY_PARENTS[name]
    ):
        return outer.name
    if name in _BLOCKS and outer.text_only:
        return outer.text_only
    if name in ("p", "blockquote"):
        return "p" if "p" in outer.unnestable else None
    return name if name in outer.unnestable else None


class _NarrativeReader:
    def __init__(self) -> None:
        self.faults: dict[tuple[str, str], None] = {}
        self.anchors: set[str] = set()
        self.links: dict[str, None] = {}
        self.has_content = False
        self._open = [_TOP]

    def fault(self, rule: str, message: str) -> None:
        if len(self.faults) < _MAX_FAULTS:
            self.faults[rule, message] = None

    def start(self, qualified: str, attributes: dict[str, str]) -> None:
        inner, fault, is_known = _enter(self._open[-1], qualified)
        self._open.append(inner)
        if fault:
            self.fault(*fault)
        if attributes and is_known:
            for attribute, value in attributes.items():
                self._check_attribute(inner.name, attribute.replace(_XML + " ", "xml:"), value)
        if inner.name == "img":
            self.has_content = True

    def end(self, _: str) -> None:
        self._open.pop()

    def text(self, content: str) -> None:
        if not self.has_content and content.strip(" \t\r\n"):
            self.has_content = True
        if not self._open[-1].takes_text and content.strip():
            self.fault("xhtml", f"<{self._open[-1].name}> cannot hold text directly.")

    def _check_attribute(self, element: str, name: str, value: str) -> None:
        if name not in _ATTRIBUTES and name not in _OWN_ATTRIBUTES.get(element, ()):
            self.fault("txt-1", f"In a narrative, <{element}> cannot have {quoted(name)}.")
        elif name in ("id", "name"):
            self.anchors.add(value)
        elif name in ("href", "src"):
            if fault := _link_fault(name, value):
                self.fault("xhtml-link", f"The {name} of an <{element}> {fault}.")
            elif value.startswith("#") and value != "#":
                self.links[value[1:]] = None


def _link_fault(attribute: str, url: str) -> str:
    scheme = url.partition(":")[0].lower() if ":" in url else ""
    if not url:
        return "is empty"
    if scheme in ("javascript", "vbscript"):
        return "is a script"
    if scheme in ("urn", "cid") and attribute == "href":
        return f"is a {scheme}:, which no browser can follow"
    if scheme == "data":
        return _data_fault(url.removeprefix("data:"))
    if stray := re.search(r"[^\w;?:@&=+$.,/%~#\[\]!'()*|-]", url):
        return f"holds {quoted(stray[0])}, which a URL must escape"
    return ""


def _data_fault(rest: str) -> str:
    header, _, data = rest.partition(",")
    if not data or "," in data:
        return "is a data: URL without exactly one comma before its data"
    if header.endswith(";base64") and primitive_fault("base64Binary", data):
        return "is a data: URL whose base64 is not valid"
    media_type = header.removesuffix(";base64").strip()
    if media_type and not matcher(r"(?:\w+|\*)/(?:[\w.+-]+|\*)(?:;\s*\w+=\s*\S+)?")(media_type):
        return "is a data: URL whose media type is not valid"
    return ""
