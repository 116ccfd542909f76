"""Read the pages that people write, and resolve their include markers and `[[names]]`.

The site and the SUSHI project share this. Each only says how to write what a marker names.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.spelling import did_you_mean
from fhir_proposals.guide import Example, Guide, Requirement, SourceError
from fhir_proposals.guide.source import read_source
from fhir_proposals.guide.tables import tables
from fhir_proposals.publish.archives import files_under
from fhir_proposals.publish.diagrams import lifecycle_diagram, sequence_diagram

_T = TypeVar("_T")

Include = tuple[Any, ...]
"""A marker's kind, followed by what its words name. `WrittenPages._resolve` lists them."""

# Code comes first, so that a page can show the other forms without their taking effect.
_FORMS = re.compile(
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


class SiteLink(NamedTuple):
    """A name, and its address from the root of the site. The address may be empty."""

    text: str
    href: str


def stem(resource: Resource) -> str:
    """`StructureDefinition-x`: the name of an artifact's page and files."""
    return f"{resource['resourceType']}-{resource['id']}"


def example_stem(example: Example) -> str:
    """The name of an example's page and files."""
    return example.reference.replace("/", "-")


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


@dataclass(frozen=True, eq=False)
class WrittenPages:
    """What a guide's pages may name. `source` holds `ig/`, `site/` and `examples/`."""

    guide: Guide
    source: Path
    examples: Mapping[str, Resource]

    @cached_property
    def names(self) -> dict[str, SiteLink]:
        """What `[[name]]` may name. Of artifacts that share an id, the first in the guide."""
        guide = self.guide
        names = {r["id"]: SiteLink(r["id"], f"{stem(r)}.html") for r in reversed(guide.resources)}
        for name in (*guide.rules, *guide.requirements):
            names[name] = SiteLink(name, f"conformance.html#{name}")
        for example in guide.examples:
            page = f"{example_stem(example)}.html"
            where = f"conformance.html#{example.breaks}" if example.breaks else page
            names[example.path] = SiteLink(example.title, where)
        return names

    @cached_property
    def example_files(self) -> dict[str, bytes]:
        """Every file of `examples/` by path, under the canonical that is being published."""
        written, published = self.guide.written_canonical.encode(), self.guide.canonical.encode()
        files = files_under(self.source / "examples")
        return {path: data.replace(written, published) for path, data in files.items()}

    def expand(self, file: Path, write: Callable[[Include], str], up: str = "") -> str:
        """The page as plain Markdown. `up` leads from its folder to the root of the site."""
        text = read_page(file).replace(self.guide.written_canonical, self.guide.canonical)
        aliases = {"example-" + p.removesuffix(".json").replace("/", "-"): p for p in self.examples}

        def page_of(name: str) -> str:
            return up + _one_of(self.names, name, "name").href.replace(".html", ".md")

        def replacement(found: re.Match[str]) -> str:
            try:
                if found["marker"] is not None:
                    if found.start() and text[found.start() - 1] != "\n":
                        raise _Mistake("An include marker stands alone at the start of its line.")
                    return write(self._resolve(*found["marker"].split()))
                if found["misspelt"]:  # As a comment, it would drop its content without a trace.
                    raise _Mistake("Write '<!-- include: KIND -->' on one line, with plain spaces.")
                if name := found["name"]:
                    target = page_of(name)
                    return f"[{self.names[name].text}]({target})"
                if name := found["example"]:
                    return page_of(_one_of(aliases, name, "example"))
            except _Mistake as mistake:
                line = text.count("\n", 0, found.start()) + 1
                raise SourceError(f"{file}:{line}: {mistake}") from None
            return found[0]

        return _FORMS.sub(replacement, text)

    def _resolve(self, kind: str = "", *words: str) -> Include:
        guide = self.guide
        systems = {r["id"]: r for r in guide.resources if r["resourceType"] == "CodeSystem"}
        proposals = {
            example.path: example
            for example in guide.examples
            if not example.breaks and self.examples[example.path].get("type") == "transaction"
        }
        kinds: dict[str, Callable[..., Include]] = {
            "requirements": lambda one, *more: (kind, self._requirements(one, *more)),
            "rules": lambda one, *more: (kind, [_one_of(guide.rules, n, "rule") for n in words]),
            "checklist": lambda name: (kind, _one_of(guide.actors, name, "actor")),
            "diagram": lambda name: (kind, name, self._diagram(name)),
            "lifecycle-table": lambda: (kind,),
            "table": lambda name: (kind, _one_of(tables(guide), name, "table")),
            "codes": lambda name: (kind, _one_of(systems, name, "code system")),
            "example": self._example,
            "plan": lambda path: (kind, _one_of(proposals, path, "proposal")),
        }
        resolve = _one_of(kinds, kind, "include")
        try:
            signature(resolve).bind(*words)
        except TypeError:
            raise _Mistake(f"'{kind}' is followed by too many words, or too few.") from None
        return resolve(*words)

    def _requirements(self, *names: str) -> list[Requirement]:
        choices = {name: [requirement] for name, requirement in self.guide.requirements.items()}
        for requirement in self.guide.requirements.values():
            choices.setdefault(f"topic={requirement.topic}", []).append(requirement)
            choices.setdefault(f"level={requirement.level}", []).append(requirement)
        return [found for name in names for found in _one_of(choices, name, "requirement")]

    def _diagram(self, name: str) -> str:
        """As SVG."""
        if name == "lifecycle":
            return lifecycle_diagram(self.guide.lifecycle)
        source = read_source(self.source / "site/sequences.yaml", {})
        sequences = {key.text(): sequence for key, sequence in source.pairs()}
        return sequence_diagram(_one_of(sequences, name, "diagram"))

    def _example(self, path: str, pointer: str = "") -> Include:
        """The part of a resource at a pointer such as `/entry/0`, or the text of another file."""
        if path not in self.examples:
            return "file", path, _one_of(self.example_files, path, "example").decode("utf-8-sig")
        part: Any = self.examples[path]
        try:
            for step in filter(None, pointer.split("/")):
                part = part[int(step)] if isinstance(part, list) else part[step]
        except (KeyError, IndexError, TypeError, ValueError):
            raise _Mistake(f"The example has nothing at {pointer}.") from None
        return "example", path, part, pointer


def _one_of(known: Mapping[str, _T], name: str, what: str) -> _T:
    if name not in known:
        raise _Mistake(f"Unknown {what} `{name}`. {did_you_mean(name, known)}".rstrip())
    return known[name]
