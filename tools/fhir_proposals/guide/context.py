"""The one value that says which guide and which definitions a piece of work is under."""

from functools import lru_cache
from typing import NamedTuple

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.guide import load as load_guide
from fhir_proposals.guide.compact import bundled
from fhir_proposals.guide.model import Guide


class Context(NamedTuple):
    """A guide, and definitions that hold R4, that guide and whatever else was loaded."""

    guide: Guide
    definitions: Definitions


def open_context(guide: Guide | None = None, definitions: Packages = None) -> Context:
    """The context for a public function's arguments. Code beneath one is passed the result.

    The guide is by default this project's, under the canonical of its own package if
    `definitions` holds one that `build --canonical` made.
    """
    if not isinstance(guide, Guide | None):
        raise TypeError(f"`guide` is what `guide.load` gives, not a {type(guide).__name__}.")
    if definitions is None:
        guide = guide or bundled()
        return Context(guide, guide.definitions)
    if isinstance(definitions, Definitions):
        return _with_guide(guide or _guide_in(definitions), definitions)
    expected = guide or bundled()
    loaded = open_definitions(definitions, expected.definitions)
    found = guide or _guide_in(loaded)
    if found is not expected:
        loaded = open_definitions(definitions, found.definitions)
    return Context(found, loaded)


@lru_cache(maxsize=8)
def _with_guide(guide: Guide, definitions: Definitions) -> Context:
    """Cached, because validators and compiled paths are kept for each `Definitions`."""
    if not definitions.resource("StructureDefinition", guide.url(guide.profiles[0])):
        definitions = guide.added_to(definitions)
    return Context(guide, definitions)


def _guide_in(definitions: Definitions) -> Guide:
    ours = bundled()
    for listed in definitions.listed("ImplementationGuide"):
        canonical, _, package_id = listed.url.partition("/ImplementationGuide/")
        if package_id == ours.package_id and canonical != ours.canonical:
            return _republished(canonical)
    return ours


@lru_cache(maxsize=4)
def _republished(canonical: str) -> Guide:
    return load_guide(canonical=canonical)
