"""Expand the pages that people write: include markers, `[[names]]` and links to examples."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Environment
from markupsafe import Markup

from fhir_proposals.guide import Guide, Requirement, SourceError
from fhir_proposals.guide.source import read_source
from fhir_proposals.publish.site.content import Content
from fhir_proposals.publish.site.diagrams import lifecycle_diagram, sequence_diagram
from fhir_proposals.publish.site.markup import listing

_T = TypeVar("_T")

# Code comes first, so that a page can show the other forms without their taking effect.
FORMS = re.compile(
    r"^[ ]*(?P<fence>`{3,}).*\n(?s:.*?)^[ ]*(?P=fence)[ ]*$|`[^`\n]+`"
    r"|<!-- *include:(?P<marker>.*?)-->"
    r"|(?P<misspelt><!--\s*(?i:include)\b)"
    r"|\[\[(?P<name>[\w./-]+)\]\]"
    r"|(?<=\]\()(?:\.\./)?(?P<example>example-[\w.-]+)\.md",
    re.MULTILINE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


class _Mistake(SourceError):
    """A fault in a marker. The caller knows its file and line."""


def read_page(file: Path) -> str:
    """A page's text, with plain line ends."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise SourceError(f"{file}:1: Save this page as UTF-8 text.") from None
    if found := _CONTROL.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise SourceError(f"{file}:{line}: Remove the control character U+{ord(found[0]):04X}.")
    return text


def expand(file: Path, content: Content, templates: Environment, up: str = "") -> str:
    """The page as plain Markdown. `up` leads from its folder to the root of the site."""
    guide = content.guide
    text = read_page(file).replace(guide.written_canonical, guide.canonical)
    examples = {"example-" + p.removesuffix(".json").replace("/", "-"): p for p in content.examples}

    def page_of(name: str) -> str:
        return up + _one_of(content.names, name, "name").href.replace(".html", ".md")

    def replacement(found: re.Match[str]) -> str:
        try:
            if found["marker"] is not None:
                if found.start() and text[found.start() - 1] != "\n":
                    raise _Mistake("An include marker stands alone at the start of its line.")
                html = _include(found["marker"].split(), content, templates).strip()
                return re.sub(r'(href|src)="(?!https?:|#)', rf'\1="{up}', f"\n{html}\n")
            if found["misspelt"]:  # As a comment, it would drop its content without a trace.
                raise _Mistake("Write '<!-- include: KIND -->' on one line, with plain spaces.")
            if name := found["name"]:
                target = page_of(name)
                return f"[{content.names[name].text}]({target})"
            if name := found["example"]:
                return page_of(_one_of(examples, name, "example"))
        except _Mistake as mistake:
            line = text.count("\n", 0, found.start()) + 1
            raise SourceError(f"{file}:{line}: {mistake}") from None
        return found[0]

    return FORMS.sub(replacement, text)


def _one_of(known: Mapping[str, _T], name: str, what: str) -> _T:
    if name not in known:
        close = get_close_matches(name, list(known), n=1)
        raise _Mistake(
            f"Unknown {what} '{name}'." + "".join(f" Did you mean '{c}'?" for c in close)
        )
    return known[name]


def _include(words: list[str], content: Content, templates: Environment) -> str:
    guide = content.guide
    parts: Any = templates.get_template("includes.html").module
    kinds: dict[str, Callable[..., str]] = {
        "requirements": lambda one, *more: parts.requirements(
            requirements_named(guide, (one, *more))
        ),
        "rules": lambda one, *more: parts.rules(
            [_one_of(guide.rules, name, "rule") for name in (one, *more)]
        ),
        "checklist": lambda name: parts.checklist(_one_of(guide.actors, name, "actor")),
        "diagram": lambda name: parts.diagram(name, Markup(_diagram(content, name))),
        "lifecycle-table": lambda: parts.lifecycle_table(),
        "codes": lambda name: parts.codes(
            _one_of({r["id"]: r for r in content.artifacts["Code systems"]}, name, "code system")
        ),
        "example": lambda path, pointer="": _example(content, parts, path, pointer),
        "plan": lambda path: parts.plan(
            _one_of({c.example.path: c.example for c in content.proposals}, path, "proposal")
        ),
    }
    kind, *arguments = words or [""]
    include = _one_of(kinds, kind, "include")
    try:
        signature(include).bind(*arguments)
    except TypeError:
        raise _Mistake(f"'{kind}' is followed by too many words, or too few.") from None
    return str(include(*arguments))


def requirements_named(guide: Guide, names: Iterable[str]) -> list[Requirement]:
    """The requirements that a marker lists, by id or as `topic=name`."""
    requirements = guide.requirements
    choices = {name: [requirement] for name, requirement in requirements.items()}
    for requirement in requirements.values():
        choices.setdefault(f"topic={requirement.topic}", []).append(requirement)
    return [found for name in names for found in _one_of(choices, name, "requirement")]


def _diagram(content: Content, name: str) -> str:
    if name == "lifecycle":
        return lifecycle_diagram(content.guide.lifecycle)
    source = read_source(content.source / "site/sequences.yaml", {})
    sequences = {key.text(): sequence for key, sequence in source.pairs()}
    return sequence_diagram(_one_of(sequences, name, "diagram"))


def _example(content: Content, parts: Any, path: str, pointer: str) -> str:
    if path not in content.examples:
        file = _one_of(content.example_files, path, "example")
        return str(parts.example(file.decode(), Path(path).suffix[1:], path, None))
    part = listing(part_at(content.examples[path].resource, pointer))
    return str(parts.example(part, "json", path, content.names[path], pointer))


def part_at(value: Any, pointer: str) -> Any:
    """The part of an example at a pointer such as `/entry/0`."""
    try:
        for step in filter(None, pointer.split("/")):
            value = value[int(step)] if isinstance(value, list) else value[step]
    except (KeyError, IndexError, TypeError, ValueError):
        raise _Mistake(f"The example has nothing at {pointer}.") from None
    return value
