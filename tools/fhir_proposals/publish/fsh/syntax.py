"""The spelling of FHIR Shorthand: strings, codes, rules and the items that hold them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

IN_KEYWORDS = ("id", "name", "title", "description")
"""The fields of a definition that its item's keywords hold."""

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})
# FSH reads typographic quotation marks as a mistake, wherever they stand.
_ESCAPES |= {ord(mark): f"\\u{ord(mark):04x}" for mark in "\u201c\u201d"}


@dataclass(frozen=True)
class FshRule:
    """One `* path tail` line, and the rules indented under it."""

    path: str
    tail: str = ""
    children: tuple["FshRule", ...] = ()


def string(text: str) -> str:
    """A string literal."""
    return f'"{text.translate(_ESCAPES)}"'


def code(text: str) -> str:
    """A code literal, quoted if it has to be."""
    return "#" + (text if re.fullmatch(r'[^\s"#]+', text) else string(text))


def nested(path: str, rules: Iterable[FshRule]) -> FshRule:
    """Rules about the children of `path`. A lone child continues the path on the same line."""
    children = tuple(rules)
    if len(children) == 1:
        return replace(children[0], path=f"{path}.{children[0].path}")
    return FshRule(path, children=children)


def flattened(rules: Iterable[FshRule], prefix: str) -> Iterator[FshRule]:
    """The same rules with whole paths, for caret rules, which cannot be indented."""
    for rule in rules:
        if rule.tail:
            yield FshRule(prefix + rule.path, rule.tail)
        yield from flattened(rule.children, f"{prefix}{rule.path}.")


def identity(definition: Mapping[str, Any]) -> dict[str, str]:
    """The Id, Title and Description keywords of a definition."""
    texts = (key for key in ("title", "description") if key in definition)
    return {"Id": definition["id"]} | {key.title(): string(definition[key]) for key in texts}


def item(keywords: Mapping[str, str | None], rules: Iterable[FshRule] = ()) -> str:
    """A Profile, Instance or other item. Keywords without a value are left out."""
    head = [f"{keyword}: {value}" for keyword, value in keywords.items() if value]
    return "\n".join([*head, *_lines(rules, "")]) + "\n"


def _lines(rules: Iterable[FshRule], margin: str) -> Iterator[str]:
    for rule in rules:
        yield margin + " ".join(filter(None, ("*", rule.path, rule.tail)))
        yield from _lines(rule.children, margin + "  ")
