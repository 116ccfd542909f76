"""Parse, write and find literal references, such as `Patient/1/_history/2`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from fhir_proposals.fhir.jsonio import Resource, clone

ID = r"[A-Za-z0-9.-]{1,64}"
"""The pattern of a resource's id, and of a version's."""

_HISTORY = "/_history/"
_TAIL = re.compile(rf"(?:^|/)([A-Z][A-Za-z]+)/({ID})(?:{_HISTORY}({ID}))?\Z")


class Reference(NamedTuple):
    """A reference to one resource, or to one version of it. `str` writes it again."""

    type: str
    id: str
    version: str = ""
    base: str = ""
    """What stands before the type, with its last slash. Empty in a relative reference."""

    @property
    def name(self) -> str:
        """`Type/id`."""
        return f"{self.type}/{self.id}"

    def __str__(self) -> str:
        return versioned(self.base + self.name, self.version)


def parse_reference(text: str) -> Reference | None:
    """The parts of a relative or absolute reference. None for a `urn:`, a `#id` or a search."""
    found = None if "?" in text else _TAIL.search(text)
    return found and Reference(found[1], found[2], found[3] or "", text[: found.start(1)])


def parse_relative(text: str) -> Reference | None:
    """The parts of `Type/id[/_history/version]`, if that is safe to put in a URL's path."""
    parsed = parse_reference(text)
    # `..` is a legal id, and would climb out of its path.
    if parsed is None or parsed.base or {parsed.id, parsed.version} & {".", ".."}:
        return None
    return parsed


def name_in(reference: str) -> str:
    """`Type/id` from a reference however it is written. Any other text is given back."""
    parsed = parse_reference(reference)
    return parsed.name if parsed else reference


def split_version(reference: str) -> tuple[str, str]:
    """A reference without its version, and that version or ""."""
    url, _, version = reference.partition(_HISTORY)
    return url, version


def unversioned(reference: str) -> str:
    """A reference without its version."""
    return reference.partition(_HISTORY)[0]


def versioned(reference: str, version: str | None) -> str:
    """A reference to one version, or the reference as it is if there is no version."""
    return f"{reference}{_HISTORY}{version}" if version else reference


def reference_to(resource: Resource) -> str:
    """`Type/id` of a stored resource."""
    return f"{resource.get('resourceType')}/{resource.get('id')}"


def reference_elements(value: Any) -> Iterator[Resource]:
    """Each Reference with a literal `reference` in a JSON value, outermost first.

    R4 has three elements named `reference` that hold a plain URL, and these are passed over: that
    of a DetectedIssue, of an Expression (which has a `language`), and of `Immunization.education`.
    """
    containers: list[Any] = [value] if isinstance(value, dict | list) else []
    for container in containers:
        items = container
        if isinstance(container, dict):
            items = container.values()
            if "education" in container:
                items = [item for key, item in container.items() if key != "education"]
            if isinstance(container.get("reference"), str) and not (
                "resourceType" in container or "language" in container
            ):
                yield container
        containers += [item for item in items if isinstance(item, (dict, list))]


def references_in(value: Any) -> list[str]:
    """The distinct literal references in a JSON value, outermost first."""
    return list(dict.fromkeys(element["reference"] for element in reference_elements(value)))


def repointed(value: Any, targets: Mapping[str, str]) -> Any:
    """A copy of a JSON value in which the references in `targets` point elsewhere."""
    copy = clone(value)
    for element in reference_elements(copy):
        element["reference"] = targets.get(element["reference"], element["reference"])
    return copy
