"""Load the packages and profiles that a user names."""

from collections.abc import Sequence
from os import PathLike

from fhir_proposals.fhir import documents
from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.documents import Source
from fhir_proposals.fhir.errors import CannotRun, Refused
from fhir_proposals.fhir.lookup import text
from fhir_proposals.guide.context import open_context
from fhir_proposals.proposal.validation.recognise import CORE, canonical_of, profile_url


def load_profiles(
    profiles: Sequence[str], igs: Source | Sequence[Source]
) -> tuple[Definitions, list[str]]:
    """Load `igs`, and those profiles that are files. Gives each profile's canonical, or `core`.

    Raises `CannotRun` for a profile that is unknown or cannot be used.
    """
    names = [str(name) for name in ([profiles] if isinstance(profiles, str) else profiles)]
    files = {name: _profile_in(name) for name in names if _names_a_file(name)}
    packages = [igs] if isinstance(igs, str | PathLike) else igs
    definitions = open_context(None, [*packages, *files]).definitions
    canonicals = {name: canonical_of(*profile, definitions) for name, profile in files.items()}
    urls = [n if n == CORE else profile_url(canonicals.get(n, n), definitions) for n in names]
    for url in urls:
        definitions.structure(url)
    return definitions, urls


def _names_a_file(profile: str) -> bool:
    return profile.lower().endswith((".json", ".xml")) and "://" not in profile


def _profile_in(file: str) -> tuple[str, str]:
    """The URL and the version of the profile in a file."""
    try:
        profile = documents.read_resource(file)
    except Refused as error:
        raise CannotRun(str(error)) from None
    if profile["resourceType"] != "StructureDefinition" or not text(profile, "url"):
        raise CannotRun(f"{file} is not a profile, which is a StructureDefinition with a URL.")
    return text(profile, "url"), text(profile, "version")
