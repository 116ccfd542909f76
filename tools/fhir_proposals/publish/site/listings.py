"""JSON as the site shows it: compact, and for a failing example with the fault marked."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer, Resource, dumps
from fhir_proposals.fhir.lookup import at
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.validation import Checker

_LINE_LENGTH = 80
# JSON escapes control characters, so these cannot be part of a listing.
_MARK, _END_MARK = "\x02", "\x03"


def code(text: str) -> Markup:
    """Text for a `<pre>`. Escaping no more than is needed saves the renderer a parse of each."""
    escaped = text.rstrip("\n").replace("&", "&amp;").replace("<", "&lt;")
    return Markup(escaped.replace(_MARK, "<mark>").replace(_END_MARK, "</mark>"))


def listing(value: Any, marked: Pointer = (), margin: str = "", used: int = 0) -> str:
    """JSON for a reader: what fits on the line stays on it. `used` is how much of it is taken.

    `code` highlights the member at `marked`.
    """
    if not isinstance(value, dict | list):
        return dumps(value)
    inner = margin + "  "
    parts = []
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        name = f"{dumps(key)}: " if isinstance(value, dict) else ""
        below = marked[1:] if marked[:1] == (key,) else ()
        part = name + listing(item, below, inner, len(inner + name))
        parts.append(_MARK + part + _END_MARK if marked == (key,) else part)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    line = opening + ", ".join(parts) + closing
    if "\n" not in line and used + len(line) <= _LINE_LENGTH:
        return line
    return f"{opening}\n{inner}" + f",\n{inner}".join(parts) + f"\n{margin}{closing}"


def excerpts(guide: Guide, resource: Resource, issue: Issue) -> Iterator[str]:
    """What shows an issue: the resource, and then any resource that is encoded at its place.

    A fault may lie between two places, so only the top-level elements that the rule's expression
    cannot read are left out.
    """
    shown = resource
    if (rule := guide.rules.get(issue.rule)) and rule.expression:
        names = re.findall(r"\w+", re.sub("'[^']*'", "", rule.expression))
        read = re.compile(rf"_?(?:resourceType|{'|'.join(names)})(?:[A-Z]\w*)?").fullmatch
        shown = {k: v for k, v in resource.items() if read(k) or (k,) == issue.pointer[:1]}
    if issue.pointer[-2:] != ("attachment", "data"):
        yield listing(shown, issue.pointer)
        return
    encoded = at(resource, *issue.pointer)
    yield listing(shown, issue.pointer).replace(encoded, f"{encoded[:24]}…")
    enclosed = parse(b64decode(encoded)).whole()
    if errors := [found for found in Checker(guide).check(enclosed).issues if found.is_error]:
        yield from excerpts(guide, enclosed, errors[0])
