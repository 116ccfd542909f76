"""The templates of site/templates, and the few functions that they call."""

import re
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from fhir_proposals.fhir.definitions import type_name
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.limits import MAX_BYTES
from fhir_proposals.guide.model import CORE_LEVEL
from fhir_proposals.proposal.validation.text import format_issue
from fhir_proposals.publish import elements
from fhir_proposals.publish.compare.duties import expectation
from fhir_proposals.publish.compare.report import tally
from fhir_proposals.publish.includes import Include, example_stem, stem
from fhir_proposals.publish.site.content import R4, SiteContent
from fhir_proposals.publish.site.listings import code, excerpts, listing

_INLINE = re.compile(
    r"`(?P<code>[^`]+)`|\[\[(?P<name>[^\]]+)\]\]|\[(?P<text>[^\[\]]+)\]\((?P<href>[^)\s]+)\)"
    r"|\b(?P<verb>SHALL NOT|SHOULD NOT|SHALL|SHOULD|MAY)\b"
)


def templates(content: SiteContent) -> Environment:
    """The site's templates. All text is escaped: they write HTML blocks inside Markdown."""
    environment = Environment(
        loader=FileSystemLoader(content.source / "site/templates", encoding="utf-8-sig"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "site": content,
        "guide": content.guide,
        "R4": R4,
        "CORE_LEVEL": CORE_LEVEL,
        "MAX_BYTES": MAX_BYTES,
        "zip": zip,
        "type_name": type_name,
    }
    environment.filters |= {
        "against": against,
        "cardinality": elements.cardinality,
        "code": code,
        "discriminators": elements.discriminators,
        "example_stem": example_stem,
        "excerpts": partial(excerpts, content.guide),
        "expectation": expectation,
        "json": dumps,
        "listing": listing,
        "message": format_issue,
        "prose": partial(prose, content),
        "required_value": elements.required_value,
        "stem": stem,
        "tally": tally,
    }
    return environment


def expand(file: Path, content: SiteContent, templates: Environment, up: str = "") -> str:
    """A written page, with each marker replaced by the macro of its kind in includes.html."""
    macros = templates.get_template("includes.html").module

    def write(include: Include) -> str:
        kind, *named = include
        html = getattr(macros, kind.replace("-", "_"))(*named).strip()
        return re.sub(r'(href|src)="(?!https?:|#)', rf'\1="{up}', f"\n{html}\n")

    return content.pages.expand(file, write, up)


def prose(content: SiteContent, text: str) -> Markup:
    """A sentence of a definition as HTML, with its code, links and conformance verbs."""

    def marked(found: re.Match[str]) -> Markup:
        link = Markup('<a href="{1}">{0}</a>').format
        if found["code"]:
            return Markup("<code>{}</code>").format(found["code"])
        if found["verb"]:
            return Markup("<strong>{}</strong>").format(found["verb"])
        if found["name"]:
            known = content.names.get(found["name"])
            return link(*known) if known else escape(found["name"])
        href = found["href"]
        if href.startswith(home := content.guide.canonical + "/"):
            href = href.removeprefix(home)  # This site, wherever it is being read.
        elif not href.startswith(("http://", "https://")):
            # Our own text links to Markdown pages, and R4's to the pages beside it.
            href = href.replace(".md", ".html") if ".md" in href else R4 + href
        return link(found["text"], href)

    parts: list[str] = []
    end = 0
    for found in _INLINE.finditer(text):
        parts += text[end : found.start()], marked(found)
        end = found.end()
    return Markup("").join([*parts, text[end:]])


def against(text: str, other: str) -> Markup:
    """One side of a change, with the words marked that the other side lacks."""
    if not (text and other):
        return escape(text or "—")
    words, others = (re.split(r"(\W)", side) for side in (text, other))
    marked = Markup()
    for kind, start, end, _, _ in SequenceMatcher(None, words, others, False).get_opcodes():
        part = "".join(words[start:end])
        marked += part if kind == "equal" or not part else Markup("<mark>{}</mark>").format(part)
    return marked
