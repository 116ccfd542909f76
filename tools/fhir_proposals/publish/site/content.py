"""Everything that the site shows, and where on the site each thing is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import Example, Guide
from fhir_proposals.guide.model import Story
from fhir_proposals.proposal.chart import memory_chart
from fhir_proposals.proposal.validation import Checker, Verdict
from fhir_proposals.publish.checks import Checked
from fhir_proposals.publish.compare import Difference
from fhir_proposals.publish.includes import SiteLink, WrittenPages, stem
from fhir_proposals.publish.site.workbench import Workbench

R4 = "https://hl7.org/fhir/R4/"

# R4 describes most datatypes on one page, and these elsewhere.
_TYPE_PAGES = {
    "BackboneElement": "backboneelement.html",
    "Dosage": "dosage.html",
    "Element": "element.html",
    "Extension": "extensibility.html#Extension",
    "Meta": "resource.html#Meta",
    "Narrative": "narrative.html#Narrative",
    "Reference": "references.html#Reference",
    "Resource": "resource.html",
    "canonical": "references.html#canonical",
    "xhtml": "narrative.html#xhtml",
} | {
    name: f"metadatatypes.html#{name}"
    for name in (
        *("ContactDetail", "Contributor", "DataRequirement", "Expression"),
        *("ParameterDefinition", "RelatedArtifact", "TriggerDefinition", "UsageContext"),
    )
}


class Comparison(NamedTuple):
    """What changed since an earlier package."""

    since: str
    changes: Sequence[Difference]


@dataclass(frozen=True, eq=False)
class SiteContent:
    """What a build has generated and checked."""

    guide: Guide
    source: Path
    examples: Mapping[str, Checked]
    artifact_verdicts: Sequence[Verdict]
    comparison: Comparison | None
    pyodide: Path | None

    @cached_property
    def valid_examples(self) -> list[Checked]:
        """The examples that have a page. The others are shown with the rule that they break."""
        return [checked for checked in self.examples.values() if not checked.example.breaks]

    @cached_property
    def example_files(self) -> dict[str, bytes]:
        """Every file of `examples/` by path, under the canonical that is being published."""
        listed = {path: checked.text.encode() for path, checked in self.examples.items()}
        return self.pages.example_files | listed

    @cached_property
    def chart_files(self) -> dict[str, bytes]:
        """The example chart, with the earlier versions, which are not examples of their own."""
        files = self.example_files.items()
        return {p: data for p, data in files if p.startswith("chart/") and p.endswith(".json")}

    @cached_property
    def proposals(self) -> list[Checked]:
        """The valid examples that can be planned."""
        return [c for c in self.valid_examples if c.resource.get("type") == "transaction"]

    @cached_property
    def workbench(self) -> Workbench:
        """Validates proposals, and plans them against the example chart."""
        chart = memory_chart(parse(data).whole() for data in self.chart_files.values())
        return Workbench(Checker(self.guide), chart)

    @cached_property
    def plans(self) -> dict[Example, str]:
        """The reviewer's page for each example proposal."""
        return {c.example: self.workbench.review_page(c.resource)[0] for c in self.proposals}

    @cached_property
    def failing(self) -> dict[str, Checked]:
        """Each rule's failing example."""
        return {c.example.breaks: c for c in self.examples.values() if c.example.breaks}

    @cached_property
    def stories(self) -> dict[Story, list[Example]]:
        """The valid examples by story, with a last group for those that belong to none."""
        stories = {**self.guide.stories, "": Story("other", "Other examples", "")}
        valid = [checked.example for checked in self.valid_examples]
        groups = {story: [e for e in valid if e.story == key] for key, story in stories.items()}
        return {story: examples for story, examples in groups.items() if examples}

    @cached_property
    def artifacts(self) -> dict[str, list[Resource]]:
        """The conformance resources under their headings."""
        headings = {
            "CodeSystem": "Code systems",
            "ValueSet": "Value sets",
            "OperationDefinition": "Operations",
            "CapabilityStatement": "Actors",
            "ImplementationGuide": "The guide",
        }
        groups: dict[str, list[Resource]] = {}
        for resource in self.guide.resources:
            structures = "Extensions" if resource.get("type") == "Extension" else "Profiles"
            heading = headings.get(resource["resourceType"], structures)
            groups.setdefault(heading, []).append(resource)
        return groups

    @cached_property
    def pages(self) -> WrittenPages:
        """Expands the markers and names in the written pages."""
        return WrittenPages(
            self.guide, self.source, {p: c.resource for p, c in self.examples.items()}
        )

    @property
    def names(self) -> dict[str, SiteLink]:
        """Where each artifact, rule, requirement and example is."""
        return self.pages.names

    @cached_property
    def warnings(self) -> dict[str, list[SiteLink]]:
        """Each warning's message, with the artifacts and valid examples that raise it."""
        artifacts = (self.canonical_link(resource["url"]) for resource in self.guide.resources)
        verdicts = [
            *zip(artifacts, self.artifact_verdicts, strict=True),
            *((self.names[c.example.path], c.verdict) for c in self.valid_examples),
        ]
        raised: dict[str, list[SiteLink]] = {}
        for link, verdict in verdicts:
            for message in sorted({i.message for i in verdict.issues if i.severity == "warning"}):
                raised.setdefault(message, []).append(link)
        return raised

    @cached_property
    def _by_url(self) -> dict[str, Resource]:
        return {resource["url"]: resource for resource in self.guide.resources}

    def canonical_link(self, canonical: str) -> SiteLink:
        """The page of a profile, value set or code system: ours, R4's, or none."""
        url = canonical.partition("|")[0]
        name = url.rpartition("/")[2]
        if ours := self._by_url.get(url):
            return SiteLink(name, f"{stem(ours)}.html")
        if url.startswith(CORE_BASE) and self.guide.definitions.type(name):
            return self.type_link(name)
        if url.startswith("http://hl7.org/fhir/ValueSet/"):
            return SiteLink(name, f"{R4}valueset-{name}.html")
        if url.startswith("http://hl7.org/fhir/CodeSystem/"):
            return SiteLink(name, f"{R4}codesystem-{name}.html")
        if url.startswith("http://terminology.hl7.org/ValueSet/v3-"):
            return SiteLink(name, f"{R4}v3/{name.removeprefix('v3-')}/vs.html")
        return SiteLink(url, "")

    def type_link(self, name: str) -> SiteLink:
        """R4's page for a type."""
        if name in self.guide.definitions.resource_types:
            return SiteLink(name, f"{R4}{name.lower()}.html")
        return SiteLink(name, R4 + _TYPE_PAGES.get(name, f"datatypes.html#{name}"))

    def examples_of(self, artifact: Resource) -> list[Example]:
        """The valid examples of a profile, or those that use an extension or a code system."""
        used = f'"{artifact["url"]}"'
        return [
            checked.example
            for checked in self.valid_examples
            if checked.example.profile == artifact["id"] or used in checked.text
        ]

    def users_of(self, artifact: Resource) -> list[SiteLink]:
        """The elements of the guide's structures that are typed by or bound to an artifact."""
        return [
            SiteLink(
                f"{structure['id']}: {element['id']}", f"{stem(structure)}.html#{element['id']}"
            )
            for structure in self.guide.resources
            for element in structure.get("differential", {}).get("element", ())
            if element.get("binding", {}).get("valueSet", "").partition("|")[0] == artifact["url"]
            or any(
                artifact["url"] in (*kind.get("profile", ()), *kind.get("targetProfile", ()))
                for kind in element.get("type", ())
            )
        ]
