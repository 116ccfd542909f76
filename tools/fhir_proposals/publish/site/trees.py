"""The three element trees of a profile: key elements, differential and snapshot."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.publish.elements import Element, parent_id

_GROUPS = ("BackboneElement", "Element")


@dataclass(frozen=True)
class TreeRow:
    """One element in a tree."""

    element: Element
    stated: Element
    """What the differential says of it; empty if the profile inherits it unchanged."""
    shown: Element
    """Where its flags and constraints are read: `stated` in the differential, else `element`."""
    depth: int
    rails: tuple[int, ...]
    """The depths whose branch runs on past this row."""

    @property
    def name(self) -> str:
        """`entry`, or `entry:patch` for a slice."""
        return str(self.element["id"].rpartition(".")[2])

    @property
    def kind(self) -> str:
        """What sort of element this is, which picks its mark."""
        codes = [kind["code"] for kind in self.element.get("type", ())]
        if codes == ["Extension"]:
            return "extension"
        if "sliceName" in self.element or "slicing" in self.element:
            return "slice"
        if len(codes) > 1:
            return "choice"
        if not codes or codes[0] in _GROUPS:
            return "group"
        if codes[0] in ("Reference", "canonical"):
            return "reference"
        return "datatype" if codes[0][0].isupper() else "primitive"


def trees(structure: Resource) -> dict[str, list[TreeRow]]:
    """The rows of each tree, by its title."""
    elements = {element["id"]: element for element in structure["snapshot"]["element"]}
    stated = {element["id"]: element for element in structure["differential"]["element"]}
    changed = set()  # With their ancestors.
    for name in stated:
        while name:
            changed.add(name)
            name = parent_id(name)
    # As in HL7's Publisher: what the profile states, and below that what no reader may ignore.
    key = set(changed)
    for name, element in elements.items():
        demanded = element.get("min") or element.get("mustSupport") or element.get("isModifier")
        if demanded and parent_id(name) in key and elements[parent_id(name)].get("max") != "0":
            key.add(name)

    def rows(listed: Collection[str], facts: Mapping[str, Element]) -> list[TreeRow]:
        children: dict[str, list[str]] = {}
        for name in elements:
            if name in listed:
                children.setdefault(parent_id(name), []).append(name)

        def walk(parent: str, depth: int, rails: tuple[int, ...]) -> Iterator[TreeRow]:
            names = children.get(parent, [])
            for name in names:
                running = rails if name == names[-1] else (*rails, depth)
                yield TreeRow(
                    elements[name], stated.get(name, {}), facts.get(name, {}), depth, running
                )
                yield from walk(name, depth + 1, running)

        return list(walk("", 0, ()))

    return {
        "Key elements": rows(key, elements),
        "Differential": rows(changed, stated),
        "Snapshot": rows(elements, elements),
    }
