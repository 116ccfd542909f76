"""Decide which profiles apply to a resource."""

from collections.abc import Iterable

from fhir_proposals.fhir.definitions import CORE_BASE, Definitions
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at, extensions, indexed, text
from fhir_proposals.fhir.references import parse_reference
from fhir_proposals.fhir.spelling import did_you_mean
from fhir_proposals.guide import Guide

BUNDLE = "ChangeProposalBundle"
PATCH = "ChangeProposalPatch"
TASK = "ChangeProposalReviewTask"
ENVELOPE = "ChangeProposalEnvelope"
DECISION = "ChangeProposalDecision"
PROVENANCE = "ChangeProposalProvenance"
AUDIT_EVENT = "ChangeProposalAuditEvent"


def fitting_profile(resource: Resource, guide: Guide) -> str | None:
    """The id of the guide's profile that a resource is evidently meant to follow."""

    def codes(system: str, *pointer: str) -> set[str]:
        codings = indexed(resource, *pointer)
        return {text(c, "code") for _, c in codings if c.get("system") == guide.system(system)}

    match resource.get("resourceType"):
        case "Bundle" if resource.get("type") == "transaction":
            return BUNDLE
        case "Bundle" if _describes_a_proposal(resource, guide):
            return BUNDLE
        case "Parameters":
            parts = (
                part for _, p in indexed(resource, "parameter") for _, part in indexed(p, "part")
            )
            operations = {"type", "path"} <= {text(part, "name") for part in parts}
            names = {text(parameter, "name") for _, parameter in indexed(resource, "parameter")}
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
    claimed = at(resource, "meta", "profile")
    return [
        url
        for url in (claimed if isinstance(claimed, list) else ())
        if isinstance(url, str) and definitions.resource("StructureDefinition", url)
    ]


def ancestry(urls: Iterable[str], definitions: Definitions) -> set[str]:
    """The profiles, and all that they derive from."""
    found: set[str] = set()
    for url in urls:
        while (profile := definitions.resource("StructureDefinition", url)) and (
            profile["url"] not in found
        ):
            found.add(profile["url"])
            url = text(profile, "baseDefinition")
    return found


def profile_url(name: str, definitions: Definitions) -> str:
    """The URL of a profile that is given by URL, id or name. Raises `CannotRun`."""
    if definitions.resource("StructureDefinition", name):
        return name
    loaded = list(definitions.loaded("StructureDefinition"))
    urls = {p["url"] for p in loaded if name in (p.get("id"), p.get("name"))}
    if len(urls) > 1:
        raise CannotRun(f"Several profiles are called '{name}': {', '.join(sorted(urls))}.")
    if urls:
        return str(urls.pop())
    if definitions.resource("StructureDefinition", CORE_BASE + name):
        return CORE_BASE + name
    known = [text(p, "id") for p in loaded if p.get("kind") == "resource"]
    advice = (
        did_you_mean(name.rpartition("/")[2], known, str) or "Load your own profiles with --ig."
    )
    raise CannotRun(f"There is no profile '{name}'. {advice}")
