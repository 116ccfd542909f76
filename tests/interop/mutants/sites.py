"""The places in a resource where a change can be made."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fhir_proposals.fhir.definitions import Child, Type, core


@dataclass(frozen=True)
class Site:
    """One value: `owner[key]`, or an item of it. The resource itself has no owner."""

    value: Any
    type: Type
    path: str
    element: str
    """The path from the nearest resource, without indexes: `Bundle.entry.request.url`."""
    owner: dict[str, Any] | None = None
    key: str = ""
    index: int | None = None
    child: Child | None = None

    @property
    def primitive(self) -> bool:
        return self.type.kind == "primitive"

    def put(self, value: Any) -> None:
        """Replace the value."""
        if self.index is None:
            self.owner[self.key] = value
        else:
            self.owner[self.key][self.index] = value

    def remove(self) -> None:
        """Remove the value, and its list if it was the last item."""
        if self.index is not None:
            del self.owner[self.key][self.index]
        if self.index is None or not self.owner[self.key]:
            del self.owner[self.key]


def sites_of(resource: dict[str, Any]) -> Iterator[Site]:
    """The resource and every value in it."""
    name = resource["resourceType"]
    return _walk(Site(resource, core().type(name), name, name))


def _walk(site: Site) -> Iterator[Site]:
    yield site
    if site.primitive:
        return
    prefix = site.type.name if site.type.kind == "resource" else site.element
    for key, held in site.value.items():
        if key not in site.type.keys:
            continue
        child, type_name = site.type.keys[key]
        for index, value in enumerate(held) if child.repeats else [(None, held)]:
            known = core().type(value["resourceType"] if type_name == "Resource" else type_name)
            path = f"{site.path}.{key}" + ("" if index is None else f"[{index}]")
            yield from _walk(
                Site(value, known, path, f"{prefix}.{key}", site.value, key, index, child)
            )
