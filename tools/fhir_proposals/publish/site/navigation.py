"""The site's tabs and side bars."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from fhir_proposals.publish.includes import example_stem, stem
from fhir_proposals.publish.site.content import SiteContent

Entries = list[Any]


def navigation(content: SiteContent, pages: Mapping[str, str]) -> Entries:
    """mkdocs' `nav`. A page that is listed bare takes its own title."""

    def section(name: str) -> Entries:
        return [f"{page.name}.md" for page in content.guide.pages if page.section == name]

    artifacts = [
        {heading: [{r["title"]: f"{stem(r)}.md"} for r in resources]}
        for heading, resources in content.artifacts.items()
    ]
    examples = [
        {story.title: [{example.title: f"{example_stem(example)}.md"} for example in members]}
        for story, members in content.stories.items()
    ]
    tabs = {
        "Home": section("home"),
        "Specification": [*section("spec"), "conformance.md"],
        "Guidance": section("guidance"),
        "Artifacts": ["artifacts.md", *artifacts],
        "Examples": [{"All examples": "examples.md"}, *examples],
        "Try it": ["try-it.md"],
        "Testing": ["suite.md", "implementations.md"],
        "Tooling": _manual(pages),
        "Release": ["downloads.md", "changes.md", "qa.md"],
    }
    return [{title: entries} for title, entries in tabs.items() if entries]


def _manual(pages: Mapping[str, str]) -> Entries:
    """A section for each heading of the manual's index that lists pages, and then the rest."""
    rest = dict.fromkeys(name for name in pages if name.startswith("manual/"))

    def take(names: Iterable[str]) -> Entries:
        taken = [name for name in dict.fromkeys(names) if name in rest]
        for name in taken:
            del rest[name]
        return taken

    entries = take(["manual/index.md"])
    for section in pages.get("manual/index.md", "").split("\n## ")[1:]:
        heading, _, text = section.partition("\n")
        if listed := take(f"manual/{name}" for name in re.findall(r"\]\(([\w-]+\.md)", text)):
            entries.append({heading: listed})
    return [*entries, *rest]
