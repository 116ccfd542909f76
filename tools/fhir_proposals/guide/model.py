"""What the guide holds, and the names of the things in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.guarded import Guarded
from fhir_proposals.guide.lifecycle import Lifecycle

CORE_LEVEL = "core"


class SourceError(Refused):
    """A mistake in the guide's source. The message starts with its file and line."""


class Rule(NamedTuple):
    """Something that an instance must, or should, satisfy."""

    id: str
    severity: Literal["error", "warning"]
    sentence: str
    reason: str
    hint: str
    profile: str
    """The id of the profile or extension that the rule belongs to."""
    context: str
    """The element that it is about."""
    subjects: str
    """FHIRPath that selects, from a resource of the profile, each `context` element."""
    expression: str = ""
    """The invariant. Empty where FHIRPath cannot state the rule, and code checks it."""
    locate: str = ""
    """FHIRPath that selects the culprits, for a rule that looks at many elements at once."""
    repeats: bool = False
    """Whether a located node is a culprit only if an earlier one had its value."""


class Requirement(NamedTuple):
    """Something that software must, or should, do."""

    id: str
    verb: str
    actors: tuple[str, ...]
    topic: str
    title: str
    sentence: str
    reason: str
    level: str = CORE_LEVEL
    """The id of Core, or of the option that it belongs to."""

    @property
    def levels(self) -> list[str]:
        """Which of SHALL, SHOULD and MAY the sentence uses. `verb` is only the strongest."""
        return [level for level in ("SHALL", "SHOULD", "MAY") if level in self.sentence]


class ConformanceLevel(NamedTuple):
    """Core, or an option that a Review host may add."""

    id: str
    title: str
    description: str


class HostOperation(NamedTuple):
    """An operation of a Review host. Its id is also its OperationDefinition's."""

    id: str
    code: str
    """Its name in a URL, without the `$`."""
    resource_type: str
    on_instance: bool
    writes: bool
    level: str


class RefusalKind(NamedTuple):
    """One reason for which an operation is refused."""

    code: str
    status: int
    """The HTTP status."""
    issue_type: str
    """The `issue.code` of the OperationOutcome."""
    definition: str


class Actor(NamedTuple):
    """A role that software can conform to. Its id is also its CapabilityStatement's."""

    id: str
    title: str
    description: str
    must_support: str
    """What Must Support means for this actor."""


class Page(NamedTuple):
    """A page of prose, `ig/pages/<name>.md`. Pages of the section `spec` are normative."""

    name: str
    title: str
    section: str


class Story(NamedTuple):
    """A clinical situation that several examples share."""

    id: str
    title: str
    description: str


class Example(NamedTuple):
    """A file of `examples/`."""

    path: str
    reference: str
    """`Type/id` of the resource in the file."""
    title: str
    description: str
    profile: str = ""
    story: str = ""
    breaks: str = ""
    """The id of the rule that it was written to break."""
    given: str = ""
    """The path of the example beside which it breaks that rule, if it cannot do so alone."""


@dataclass(frozen=True, eq=False, repr=False)
class GuideIdentity:
    """What `guide.yaml` says about the guide as a whole."""

    canonical: str
    package_id: str
    name: str
    title: str
    version: str
    status: str
    date: str
    publisher: str
    description: str
    license: str
    fhir_version: str
    feedback: str
    """Where readers can send comments. Empty if the publisher has given no address."""
    release_note: str
    conformance: str
    """The conformance clause."""


@dataclass(frozen=True, eq=False, repr=False)
class Guide(GuideIdentity):
    """The Implementation Guide. What it returns is shared, unless a method says it is fresh."""

    written_canonical: str
    """The canonical that the example files and pages use, whatever `canonical` is."""
    profiles: tuple[str, ...]
    extensions: tuple[str, ...]
    retired_extensions: tuple[str, ...]
    """Those that only an earlier version defined, and that stored records may still carry."""
    rules: Mapping[str, Rule]
    requirements: Mapping[str, Requirement]
    actors: Mapping[str, Actor]
    levels: Mapping[str, ConformanceLevel]
    operations: Mapping[str, HostOperation]
    refusals: Mapping[str, RefusalKind]
    lifecycle: Lifecycle
    guarded: Guarded
    pages: tuple[Page, ...]
    stories: Mapping[str, Story]
    examples: tuple[Example, ...]
    resources: tuple[Resource, ...]
    base: Definitions
    """The release of FHIR that it constrains."""

    @cached_property
    def definitions(self) -> Definitions:
        """R4 together with this guide."""
        return self.added_to(self.base)

    def added_to(self, definitions: Definitions) -> Definitions:
        """Other definitions together with this guide."""
        retired = (f"{self.canonical}/StructureDefinition/{n}" for n in self.retired_extensions)
        return definitions.extended(self.resources, allowed_extensions=retired)

    @cached_property
    def _displays(self) -> dict[str, dict[str, str]]:
        return {
            resource["id"]: {c["code"]: c["display"] for c in resource["concept"]}
            for resource in self.resources
            if resource["resourceType"] == "CodeSystem"
        }

    def url(self, structure_id: str) -> str:
        """The canonical URL of a profile or extension."""
        if structure_id not in self.extensions and structure_id not in self.profiles:
            raise KeyError(structure_id)
        return f"{self.canonical}/StructureDefinition/{structure_id}"

    def codes(self, system_id: str) -> Mapping[str, str]:
        """The displays of a code system, by code."""
        return self._displays[system_id]

    def system(self, system_id: str) -> str:
        """The canonical URL of a code system."""
        if system_id not in self._displays:
            raise KeyError(system_id)
        return f"{self.canonical}/CodeSystem/{system_id}"

    def coding(self, system_id: str, code: str) -> dict[str, Any]:
        """A fresh Coding of one of the guide's codes."""
        display = self.codes(system_id)[code]
        return {"system": self.system(system_id), "code": code, "display": display}

    def concept(self, system_id: str, code: str) -> dict[str, Any]:
        """A fresh CodeableConcept of one of the guide's codes."""
        return {"coding": [self.coding(system_id, code)]}

    def identifier_system(
        self, name: Literal["proposal", "proposal-entry", "qualification"]
    ) -> str:
        """The system of proposals' identifiers, of their creates', or of local qualifications."""
        return f"{self.canonical}/sid/{name}"

    def qualification(self, name: str) -> dict[str, str]:
        """A fresh Coding of a qualification, given as `system|code`, or as a local name."""
        system, _, code = name.rpartition("|")
        return {"system": system or self.identifier_system("qualification"), "code": code}

    def link(self, rule_id: str) -> str:
        """Where the site explains a rule or a requirement."""
        return f"{self.canonical}/conformance.html#{rule_id}"
