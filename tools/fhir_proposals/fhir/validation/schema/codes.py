"""What is known of codes: from the definitions at hand, and failing that from a server."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, Protocol

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.definitions.concepts import flatten
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.validation.primitives import matcher
from fhir_proposals.fhir.validation.wording import quoted

_WELL_KNOWN = (
    "http://snomed.info/sct",
    "http://loinc.org",
    "http://unitsofmeasure.org",
    "http://www.nlm.nih.gov/research/umls/rxnorm",
)
_IDENTIFIER_TYPES = "http://terminology.hl7.org/CodeSystem/v2-0203"
_HL7_PAGE = r"https?://(?:build\.fhir\.org.*|(?:www\.)?hl7\.org/fhir.*\.html)"


class Coding(NamedTuple):
    """A code to ask about. The system of a bare `code` is empty."""

    system: str
    code: str
    version: str = ""
    display: str = ""


class CodeVerdict(NamedTuple):
    """A terminology server's answer."""

    valid: bool | None
    """None when the server does not know the code system or the value set."""
    message: str = ""
    display: str = ""
    """The display that the server prefers."""
    display_ok: bool = True
    """False when the code is right and the display that came with it is not."""


class TerminologyServer(Protocol):
    """Answers `$validate-code`. Raises `CannotRun` if it cannot be reached."""

    def validate_code(self, coding: Coding, value_set: str | None) -> CodeVerdict:
        """Whether a code is in a value set or, given None, in its own code system."""
        ...


class System(NamedTuple):
    """What the definitions say of one `system`."""

    displays: Mapping[str, tuple[str, ...]]
    """The names of each code that is held, the preferred one first."""
    complete: bool = False
    folded: Mapping[str, str] = {}
    """For a system that does not say that case matters, each code by its lower case."""
    versions: tuple[str, ...] = ()
    fault: str = ""
    """Why this cannot be the `system` of any code."""
    meant: str = ""
    """The well-known system of which this is a near miss."""
    is_loaded: bool = False
    """Whether it comes from a guide, and not from R4 or HL7 Terminology."""

    def is_version(self, version: str) -> bool:
        """Whether a version, if one is named, is held. Patch numbers are not compared."""
        return not version or version.split(".")[:2] in [v.split(".")[:2] for v in self.versions]

    def spelling(self, code: str) -> str | None:
        """A code as the system spells it, or None if it is not held."""
        return code if code in self.displays else self.folded.get(code.lower())


class Terminology:
    """Looks codes up, and remembers a bounded number of answers."""

    def __init__(self, definitions: Definitions, server: TerminologyServer | None) -> None:
        self._definitions = definitions
        self.server = server
        self.system = lru_cache(maxsize=2048)(self._system)
        self.ask = lru_cache(maxsize=20_000)(self._ask)

    def in_version(self, url: str, version: str) -> System | None:
        """A system in one version. None if it is held, but only in others."""
        if not version or not self.system(url).displays:
            return self.system(url)
        if self._definitions.code_system(f"{url}|{version}") is None:
            return self.system(url) if self.system(url).is_version(version) else None
        # A system that names no version of its own cannot be said to be another one.
        found = self.system(f"{url}|{version}")
        if found.is_loaded:
            return found
        return found if found.is_version(version) or not any(found.versions) else None

    def lacks(self, coding: Coding) -> bool:
        """Whether a code is certainly not one of its system's."""
        url, code, version, _ = coding
        system = self.in_version(url, version)
        if not system or not system.complete or system.spelling(code):
            return False
        if url == _IDENTIFIER_TYPES and matcher("NN[A-Z]{3}")(code):
            return False  # The list has NNxxx, which stands for a national number of any country.
        # A code that names no version may come from a value set that takes an earlier one.
        earlier = () if version else self._definitions.pinned_versions(url)
        return not any(self.system(f"{url}|{each}").spelling(code) for each in earlier)

    def displays_in(self, coding: Coding, language: str) -> list[str]:
        """A code's displays in one language, or failing those its usual one.

        Empty where that cannot be told: the index of R4's own systems does not keep languages.
        """
        held = self._definitions.code_system(f"{coding.system}|{coding.version}".rstrip("|"))
        concept = held and self._definitions.concepts(held).by_code.get(coding.code)
        if not held or not concept or not (own := text(held, "language")):
            return []
        names = [(own, text(concept, "display"))]
        names += (
            (text(d, "language") or own, text(d, "value")) for d in objects(concept, "designation")
        )
        wanted = language.partition("-")[0]
        fitting = [name for tag, name in names if name and tag.partition("-")[0] == wanted]
        return fitting or [name for tag, name in names if name and tag == own]

    def _ask(self, coding: Coding, value_set: str | None) -> CodeVerdict:
        return self.server.validate_code(coding, value_set) if self.server else CodeVerdict(None)

    def _system(self, canonical: str) -> System:
        held = self._definitions.code_system(canonical)
        if held is None:
            return System({}, fault=self._fault(canonical), meant=self._meant(canonical))
        if held.get("content") == "supplement" or "supplements" in held:
            fault = f"{quoted(canonical)} is a supplement, which defines no codes."
            return System({}, fault=fault)
        displays = {
            text(concept, "code"): _names(concept)
            for concept in flatten(objects(held, "concept"), "concept")
        }
        for supplement in self._definitions.supplements(held["url"]):
            for concept in flatten(objects(supplement, "concept"), "concept"):
                if (code := text(concept, "code")) in displays:
                    displays[code] += _names(concept)
        folded = {c.lower(): c for c in displays} if held.get("caseSensitive") is not True else {}
        complete = held.get("content") == "complete"
        versions = (text(held, "version"), text(held, "laterVersion"))
        is_loaded = versions[0] in self._definitions.versions("CodeSystem", held["url"])
        return System(displays, complete, folded, versions, is_loaded=is_loaded)

    def _fault(self, url: str) -> str:
        if not url.startswith(("http:", "https:", "urn:")):
            return f"A system is an absolute http, https or urn URI, which {quoted(url)} is not."
        if url.startswith(_WELL_KNOWN):
            return ""
        if self._definitions.resource("ValueSet", url) is None:
            is_page = matcher(_HL7_PAGE)(url)
            return f"{quoted(url)} is a web page, and not a code system's URI." if is_page else ""
        return f"{quoted(url)} is a value set. A system names the code system that has the code."

    def _meant(self, url: str) -> str:
        plain = url.replace("https:", "http:", 1)
        meant = next((known for known in _WELL_KNOWN if plain.startswith(known)), "")
        if not meant and plain != url and self._definitions.code_system(plain):
            meant = plain
        return "" if meant == url else meant


def _names(concept: Mapping[str, object]) -> tuple[str, ...]:
    others = (text(designation, "value") for designation in objects(concept, "designation"))
    return tuple(filter(None, (text(concept, "display"), *others)))
