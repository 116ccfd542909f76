"""Load the packages and profiles that a user names."""

from collections.abc import Sequence
from functools import lru_cache

from fhir_proposals.fhir import documents
from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.documents import Source
from fhir_proposals.fhir.errors import CannotRun, Refused
from fhir_proposals.fhir.lookup import text
from fhir_proposals.guide import Guide, bundled
from fhir_proposals.guide import load as load_guide
from fhir_proposals.proposal.validation.checker import CORE
from fhir_proposals.proposal.validation.recognise import profile_url


def load_profiles(profiles: Sequence[str], igs: Sequence[Source]) -> tuple[Definitions, list[str]]:
    """Load `igs`, and those profiles that are files. Gives each profile's URL, or `core`.

    Raises `CannotRun` for a profile that is unknown or cannot be used.
    """
    files = {name: _profile_in(name) for name in profiles if _names_a_file(name)}
    definitions = bundled().definitions
    if igs or files:
        from fhir_proposals.fhir.packages import load

        definitions = load([*igs, *files], definitions)
        if (guide := guide_in(definitions)) is not bundled():
            definitions = load([*igs, *files], guide.definitions)
    urls = [n if n == CORE else profile_url(files.get(n, n), definitions) for n in profiles]
    for url in urls:
        definitions.structure(url)
    return definitions, urls


def guide_in(definitions: Definitions) -> Guide:
    """This guide, under the canonical of its own package if `build --canonical` made that."""
    ours = bundled()
    for loaded in definitions.loaded("ImplementationGuide"):
        canonical = text(loaded, "url").partition("/ImplementationGuide/")[0]
        if loaded.get("packageId") == ours.package_id and canonical != ours.canonical:
            return _republished(canonical)
    return ours


@lru_cache(maxsize=4)
def _republished(canonical: str) -> Guide:
    return load_guide(canonical=canonical)


def _names_a_file(profile: str) -> bool:
    return profile.lower().endswith((".json", ".xml")) and "://" not in profile


def _profile_in(file: str) -> str:
    try:
        profile = documents.read_resource(file)
    except Refused as error:
        raise CannotRun(str(error)) from None
    if profile["resourceType"] != "StructureDefinition" or not isinstance(profile.get("url"), str):
        raise CannotRun(f"{file} is not a profile, which is a StructureDefinition with a URL.")
    return str(profile["url"])
