"""The guide's table of contents: its pages, its examples, and the ImplementationGuide resource."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.about import About
from fhir_proposals.guide.model import Example, Page, SourceError, Story
from fhir_proposals.guide.source import Source


def read_pages(source: Source, folder: Path) -> Iterator[Page]:
    """The pages in reading order. A page's title is its first line."""
    for section, names in source.fields("home", "spec guidance").items():
        for name in names.items():
            file = folder / f"{name.id()}.md"
            try:
                heading = file.read_text(encoding="utf-8-sig").partition("\n")[0]
            except (OSError, UnicodeError):
                name.fail(f"The page {file} is missing, or is not UTF-8 text.")
            if not heading.startswith("# "):
                raise SourceError(f"{file}:1: The first line must be the title: '# Title'.")
            yield Page(name.id(), heading[2:].strip(), section)


def read_examples(
    source: Source, profiles: Mapping[str, str], base: Definitions
) -> tuple[dict[str, Story], list[Example]]:
    """`examples.yaml`: the stories, and the files that tell each."""
    stories = {}
    examples: list[Example] = []
    for key, value in source.pairs():
        fields = value.fields("title description files")
        stories[key.id()] = Story(key.id(), fields["title"].text(), fields["description"].text())
        examples += _files(fields["files"], key.id(), profiles, base)
    return stories, examples


def _files(
    source: Source, story: str, profiles: Mapping[str, str], base: Definitions
) -> Iterator[Example]:
    """A file is named after its id, and after its type too if it has no profile."""
    for key, value in source.pairs():
        fields = value.fields("title description", "profile")
        name = key.text().rpartition("/")[2].removesuffix(".json")
        profile = fields["profile"].choice(profiles, "profile") if "profile" in fields else ""
        if profile:
            reference = f"{profiles[profile]}/{name}"
        else:
            type_name, _, resource_id = name.partition("-")
            reference = f"{key.known(type_name, base.resource_types, 'resource')}/{resource_id}"
        title, description = fields["title"].text(), fields["description"].text()
        yield Example(key.text(), reference, title, description, profile, story)


def implementation_guide(
    about: About, artifacts: Iterable[Resource], examples: Iterable[Example], pages: Sequence[Page]
) -> Resource:
    """The resource that lists everything else. Examples that break a rule are left out."""
    listed = [
        _listing(f"{r['resourceType']}/{r['id']}", r["title"], r["description"])
        | {"exampleBoolean": False}
        for r in artifacts
    ]
    for example in examples:
        if not example.breaks:
            kind: Resource = {"exampleBoolean": True}
            if example.profile:
                kind = {"exampleCanonical": about.url("StructureDefinition", example.profile)}
            listed.append(_listing(example.reference, example.title, example.description) | kind)
    contents = [
        {"nameUrl": f"{page.name}.html", "title": page.title, "generation": "markdown"}
        for page in pages
    ]
    return {
        **about.header("ImplementationGuide", about.package_id, about.title, about.description),
        "name": about.name,
        "packageId": about.package_id,
        "license": about.license,
        "fhirVersion": [about.fhir_version],
        "definition": {
            "resource": listed,
            "page": contents[0] | ({"page": contents[1:]} if contents[1:] else {}),
        },
    }


def _listing(reference: str, name: str, description: str) -> Resource:
    return {"reference": {"reference": reference}, "name": name, "description": description}
