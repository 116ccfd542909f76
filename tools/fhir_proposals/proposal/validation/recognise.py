"""Decide which profiles apply to a resource."""

from collections.abc import Iterable

from fhir_proposals.fhir.definitions import CORE_BASE, Definitions
from fhir_proposals.fhir.definitions.numbering import version_order
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extensions, indexed, objects, text, texts
from fhir_proposals.fhir.references import parse_reference
from fhir_proposals.fhir.spelling import did_you_mean
from fhir_proposals.guide import Guide

CORE = "core"
"""In a list of profiles: do not guess which of the guide's profiles fits."""

BUNDLE = "ChangeProposalBundle"
PATCH = "ChangeProposalPatch"
TASK = "ChangeProposalReviewTask"
PLAN = "ChangeProposalPlan"
ENVELOPE = "ChangeProposalEnvelope"
DECISION = "ChangeProposalDecision"
PROVENANCE = "ChangeProposalProvenance"
AUDIT_EVENT = "ChangeProposalAuditEvent"


def fitting_profile(resource: Resource, guide: Guide) -> str | None:
    """The id of the guide's profile that a resource is evidently meant to follow."""

    def codes(system: str, *pointer: str) -> set[str]:
        codings, url = indexed(resource, *pointer), guide.system(system)
        return {text(c, "code") for _, c in codings if c.get("system") == url}

    match resource.get("resourceType"):
        case "Bundle" if resource.get("type") == "transaction":
            return BUNDLE
        case "Bundle" if _describes_a_proposal(resource, guide):
            return BUNDLE
        case "Parameters":
            parameters = objects(resource, "parameter")
            parts = (part for parameter in parameters for part in objects(parameter, "part"))
            operations = {"type", "path"} <= {text(part, "name") for part in parts}
            names = {text(parameter, "name") for parameter in parameters}
            if names & {"plan-digest", "approvable"}:
                return PLAN
            return PATCH if names == {"operation"} or operations else None
        case "Task":
            focus = parse_reference(text(resource, "focus", "reference"))
            ours = codes("proposal-record", "code", "coding") or codes(
                "proposal-state", "businessStatus", "coding"
            )
            return TASK if ours or (focus and focus.type == "Bundle") else None
        case "DocumentReference" if "envelope" in codes("proposal-record", "type", "coding"):
            return ENVELOPE
        case "Provenance":
            marks = codes("proposal-activity", "activity", "coding")
            marks = marks or codes("proposal-record", "meta", "tag")
            if marks:
                return PROVENANCE if marks & {"apply", "execution"} else DECISION
        case "AuditEvent" if codes("proposal-event", "subtype"):
            return AUDIT_EVENT
    return None


def _describes_a_proposal(bundle: Resource, guide: Guide) -> bool:
    """A proposal whose type says `batch` is still a proposal, and a faulty one."""
    return bool(extensions(bundle.get("meta"), guide.url("proposal-summary")))


def claimed_profiles(resource: Resource, definitions: Definitions) -> list[str]:
    """The profiles in `meta.profile` that are loaded."""
    claimed = texts(resource.get("meta"), "profile")
    return [url for url in claimed if definitions.resource("StructureDefinition", url)]


def ancestry(urls: Iterable[str], definitions: Definitions) -> set[str]:
    """The profiles, and all that they derive from."""
    # Two versions of one profile may have different bases.
    found: dict[int, str] = {}
    for url in urls:
        while (profile := definitions.resource("StructureDefinition", url)) and (
            id(profile) not in found
        ):
            found[id(profile)] = profile["url"]
            url = text(profile, "baseDefinition")
    return set(found.values())


def profile_url(name: str, definitions: Definitions) -> str:
    """The canonical of a profile that is given by URL, id or name, with or without `|version`.

    Raises `CannotRun`.
    """
    if definitions.resource("StructureDefinition", name):
        return name
    bare, bar, version = name.partition("|")
    url = bare if definitions.resource("StructureDefinition", bare) else _named(bare, definitions)
    if not bar:
        return url
    url = url.partition("|")[0]
    if definitions.resource("StructureDefinition", f"{url}|{version}"):
        return f"{url}|{version}"
    held = definitions.versions("StructureDefinition", url) or ["4.0.1"]
    at_hand = ", ".join(each or "one with no version" for each in held)
    raise CannotRun(f"Version {version} of the profile {url} is not loaded. At hand: {at_hand}.")


def canonical_of(url: str, version: str, definitions: Definitions) -> str:
    """What names one version of a loaded profile: its URL alone, if that is the latest."""
    is_latest = definitions.versions("StructureDefinition", url)[-1:] == [version]
    return url if is_latest else f"{url}|{version}"


def _named(name: str, definitions: Definitions) -> str:
    listed = list(definitions.listed("StructureDefinition"))
    # A package's index has the ids, but a name is only in the profile itself.
    found = [each for each in listed if each.about.get("id") == name]
    found = found or [each for each in listed if each.read().get("name") == name]
    urls = sorted({each.url for each in found})
    if len(urls) > 1:
        raise CannotRun(f"Several profiles are called '{name}': {', '.join(urls)}.")
    if urls:
        version = max((each.version for each in found), key=version_order)
        return canonical_of(urls[0], version, definitions)
    if definitions.resource("StructureDefinition", CORE_BASE + name):
        return CORE_BASE + name
    known = [text(each.about, "id") for each in listed if each.about.get("kind") == "resource"]
    advice = did_you_mean(name.rpartition("/")[2], known, str)
    if definitions.missing:
        advice = f"{advice} {definitions.where_to_get()}".lstrip()
    raise CannotRun(
        f"There is no profile '{name}'. {advice or 'Load your own profiles with --ig.'}"
    )
