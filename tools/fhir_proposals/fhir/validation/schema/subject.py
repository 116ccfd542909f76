"""What a check is told about the values that it will be given."""

from functools import cached_property

from fhir_proposals.fhir.definitions import Type
from fhir_proposals.fhir.validation.schema.catalog import Catalog
from fhir_proposals.fhir.validation.schema.elements import Element


class Subject:
    """A type, with all the definitions that apply to one value of it."""

    def __init__(self, catalog: Catalog, kind: Type, elements: tuple[Element, ...]) -> None:
        self.catalog = catalog
        self.type = kind
        self.elements = elements
        self.is_primitive = kind.kind == "primitive"
        self.contexts: set[str] = set()
        """The URLs of extensions that were found to be allowed on any such value."""

    @cached_property
    def base_path(self) -> str:
        """The element of R4 that this is, such as `Coding.system`."""
        placed = (e.definition for e in self.elements if e.profile.is_base and not e.is_root)
        return next((str(d.get("base", d)["path"]) for d in placed), self.type.name)
