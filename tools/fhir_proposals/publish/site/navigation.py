"""The site's tabs and side bars."""

import re
from collections.abc import Mapping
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
    """In the order in which the manual's index links to them, and then the rest."""
    linked = re.findall(r"\]\(([\w-]+\.md)", pages.get("manual/index.md", ""))
    ordered = dict.fromkeys([*(f"manual/{name}" for name in ("index.md", *linked)), *pages])
    return [name for name in ordered if name in pages and name.startswith("manual/")]
