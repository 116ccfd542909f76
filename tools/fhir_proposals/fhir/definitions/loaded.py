"""A definition that was loaded on top of R4. Its content is read only if it is needed."""

from collections.abc import Callable
from typing import Any

from fhir_proposals.fhir.jsonio import Resource


class LoadedDefinition:
    """`about` is the resource itself or, given `read`, the row of an index that it reads."""

    __slots__ = ("_content", "_read", "about", "resource_type", "url", "version")

    def __init__(self, about: Resource, read: Callable[[Resource], Resource] | None = None) -> None:
        self.about = about
        self.resource_type: str = about["resourceType"]
        self.url: str = about["url"]
        version = about.get("version")
        self.version = version if isinstance(version, str) else ""
        self._read = read
        self._content = [] if read else [about]

    def read(self) -> Resource:
        """The resource. It is the same object in every call and thread: caches rely on that."""
        if not self._content and self._read:
            self._content.append(self._read(self.about))
        return self._content[0]

    def __reduce__(self) -> tuple[Any, ...]:
        # The machine that receives it may not have the package.
        return LoadedDefinition, (self.read(),)


def is_definition(about: Any) -> bool:
    """Whether a resource, or a row of an index, can be found by a canonical URL."""
    return (
        isinstance(about, dict)
        and isinstance(about.get("url"), str)
        and isinstance(about.get("resourceType"), str)
    )
