"""The guide's rules that compare a review record with its proposal.

Each side is reduced to a few hashes, so that a stream of any size can be compared.
"""

from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer, Resource
from fhir_proposals.fhir.lookup import at, indexed, indexed_extensions, text
from fhir_proposals.fhir.references import name_in, split_version
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.digest import FIRST_PREFIX, PREFIX, digest
from fhir_proposals.proposal.validation import recognise
from fhir_proposals.proposal.validation.coded_rules import broken, enveloped_bytes
from fhir_proposals.proposal.validation.explain import linked


class Facts(NamedTuple):
    """What a proposal says of itself."""

    reference: str
    """`Bundle/id` or `DocumentReference/id`; empty for a proposal that has not been stored."""
    version: str
    hashes: dict[str, bytes]
    """By the id of the rule that compares it, or a digest by its prefix. Some are absent."""


class Claim(NamedTuple):
    """What a record says of a proposal, and the issue if that is wrong."""

    reference: str
    version: str
    fact: str
    """Its key in `Facts.hashes`."""
    hash: bytes
    issue: Issue


def _hash(value: str) -> bytes:
    return blake2b(value.encode(), digest_size=16).digest()


def facts_of(resource: Resource, kinds: set[str], guide: Guide) -> Facts | None:
    """The facts of a proposal or an envelope."""
    bundle: Resource | None = resource
    if recognise.ENVELOPE in kinds:
        bundle = parse(enveloped_bytes(resource) or b"").resource
    elif recognise.BUNDLE not in kinds:
        return None
    if bundle is None or bundle["resourceType"] != "Bundle":
        return None

    def described(name: str) -> str:
        found = indexed_extensions(bundle.get("meta"), guide.url(name))
        return next((text(extension, "valueString") for _, extension in found), "")

    values = {
        "cpt-description": described("proposal-summary"),
        "cpt-reason": described("proposal-reason"),
    }
    if patients := _patients(bundle):
        values["cpt-patient"] = " ".join(sorted(patients))
    stored_id = text(resource, "id")
    if stored_id:
        values |= {prefix: digest(bundle, prefix) for prefix in (PREFIX, FIRST_PREFIX)}
    reference = f"{resource['resourceType']}/{stored_id}" if stored_id else ""
    hashes = {rule: _hash(value) for rule, value in values.items()}
    return Facts(reference, text(resource, "meta", "versionId"), hashes)


def _patients(bundle: Resource) -> set[str]:
    named = set()
    for _, entry in indexed(bundle, "entry"):
        named.add(text(entry, "request", "url"))
        for key in ("subject", "patient", "beneficiary", "for"):
            named.add(name_in(text(entry, "resource", key, "reference")))
    return {reference for reference in named if reference.startswith("Patient/")}


def claims_of(resource: Resource, kinds: set[str], guide: Guide) -> Iterator[Claim]:
    """The claims of a Task, a decision, a Provenance or an AuditEvent."""

    def claim(about: str, version: str, rule: str, value: str, pointer: Pointer) -> Claim:
        issue = linked(broken(guide, rule, resource["resourceType"], pointer), guide)
        fact = value[: value.find(":") + 1] if rule == "cpd-digest" else rule
        return Claim(name_in(about), version, fact, _hash(value), issue)

    if recognise.TASK in kinds and (focus := text(resource, "focus", "reference")):
        inputs = {
            text(given, "type", "coding", 0, "code"): given
            for _, given in indexed(resource, "input")
        }
        version = text(inputs, "proposal-version", "valueId") or split_version(focus)[1]
        if description := text(resource, "description"):
            yield claim(focus, version, "cpt-description", description, ("description",))
        yield claim(
            focus, version, "cpt-reason", text(resource, "reasonCode", "text"), ("reasonCode",)
        )
        if patient := text(resource, "for", "reference"):
            yield claim(focus, version, "cpt-patient", name_in(patient), ("for",))
    elif kinds & {recognise.DECISION, recognise.PROVENANCE, recognise.AUDIT_EVENT}:
        for index, snapshot in indexed_extensions(resource, guide.url("proposal-snapshot")):
            parts = {text(part, "url"): part for _, part in indexed(snapshot, "extension")}
            about, version = text(parts, "proposal", "valueUri"), text(parts, "version", "valueId")
            if about and at(parts, "digest"):
                stated = text(parts, "digest", "valueString")
                yield claim(about, version, "cpd-digest", stated, ("extension", index))


def judge(claims: list[Claim], proposals: list[Facts], guide: Guide) -> list[Issue]:
    """Hold one record's claims against the given versions of its proposal."""
    version = claims[0].version
    candidates = [p for p in proposals if p.version == version] or [
        p for p in proposals if not (version and p.version)
    ]
    if not candidates:
        which = f"version {version} of " if version else ""
        message = (
            f"This was not compared with its proposal: {which}{claims[0].reference} was not given."
        )
        path = claims[0].issue.path.partition(".")[0]
        hint = "Validate the two together."
        issue = Issue("information", "unchecked", message, path, (), hint, "incomplete", "", 1, 1)
        return [linked(issue, guide)]
    wrong = (
        [c.issue for c in claims if proposal.hashes.get(c.fact, c.hash) != c.hash]
        for proposal in candidates
    )
    return min(wrong, key=len)
