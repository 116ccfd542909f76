"""Store a proposal without executing it: as a Bundle, or in an envelope where that fails."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from fhir_proposals.fhir.errors import CannotRun, ParseError
from fhir_proposals.fhir.jsonio import Resource, dumps, loads
from fhir_proposals.fhir.lookup import member, text
from fhir_proposals.fhir.references import reference_to, versioned
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.digest import derived_identifier, digest
from fhir_proposals.proposal.metadata import read_metadata
from fhir_proposals.review.errors import (
    TOO_LARGE,
    NoSuchReview,
    UnsafeServer,
    WrongState,
    unsafe_server,
)
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import (
    HOLDERS,
    by_identifier,
    compact,
    inherited_labels,
    labels_of,
    link,
    without_version,
)
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.errors import (
    Conflict,
    Forbidden,
    NotFound,
    Rejected,
    ServerError,
    TooLarge,
)
from fhir_proposals.store.replies import Written


@dataclass(frozen=True)
class StoredProposal:
    """One version of a proposal, as the server gave it back."""

    reference: str
    version: str
    bundle: Resource
    digest: str

    @property
    def enveloped(self) -> bool:
        """Whether it is held in a DocumentReference."""
        return self.reference.startswith("DocumentReference/")

    def is_copy_of(self, bundle: Resource) -> bool:
        """Whether it has this content, and each of its labels, which the digest leaves out."""
        return self.digest == digest(bundle) and labels_of(bundle) <= labels_of(self.bundle)


def identifier_of(bundle: Resource, guide: Guide) -> Resource:
    """What a proposal is known by: its own identifier, or else one derived from its content."""
    if text(bundle, "identifier", "system") and text(bundle, "identifier", "value"):
        return member(bundle, "identifier")
    return {"system": guide.identifier_system("proposal"), "value": derived_identifier(bundle)}


def unpack_proposal(resource: Resource) -> StoredProposal:
    """The proposal in a stored Bundle or envelope."""
    reference = reference_to(resource)
    bundle = resource
    if resource["resourceType"] != "Bundle":
        try:
            (content,) = resource["content"]
            bundle = loads(b64decode(content["attachment"]["data"]))
        except (KeyError, TypeError, ValueError, ParseError):
            raise CannotRun(f"{reference} does not hold one attachment with JSON data.") from None
    if not isinstance(bundle, dict) or bundle.get("type") != "transaction":
        raise CannotRun(f"{reference} does not hold a proposal: that is a transaction Bundle.")
    return StoredProposal(reference, version_of(resource), bundle, digest(bundle))


def load_proposal(
    host: Host, focus: str, version: str | None = None, chart: Chart | None = None
) -> StoredProposal:
    """Read a stored proposal: the current version, unless one is named."""
    reference = host.named(focus, "a stored proposal", HOLDERS)
    if version is not None:
        reference = versioned(reference, version)
        if host.local(reference) is None:
            raise CannotRun(f'"{version}" is not a version.')
    resource = (chart or host.client).read_many([reference])[reference]
    if resource is None:
        raise NoSuchReview(f"The stored proposal {reference} is not on the server.")
    return unpack_proposal(resource)


def store_proposal(host: Host, bundle: Resource, patient: str | None) -> StoredProposal:
    """Store a new proposal, and read it back to see that the server kept it exactly."""
    with suppress(Rejected, Forbidden, NotFound):
        host.try_on_scratch([Ability.INERT_STORAGE])
        if host.probed.get(Ability.INERT_STORAGE):
            stored = _create(host, bundle)
            if stored.is_copy_of(bundle):
                return stored
            discard_proposal(host, stored)
    return _store_in_envelope(host, bundle, patient)


def replace_proposal(
    host: Host, old: StoredProposal, bundle: Resource, patient: str | None
) -> StoredProposal:
    """Store a new version in place. It moves to an envelope if the server would alter it."""
    if old.enveloped:
        return _checked(_update(host, old, _envelope(host, bundle, patient), bundle), bundle)
    with suppress(Rejected):
        stored = _update(host, old, bundle, bundle)
        if stored.is_copy_of(bundle):
            return stored
        # Nobody should be asked to approve what the server made of it.
        _update(host, stored, without_version(old.bundle), old.bundle)
    return _store_in_envelope(host, bundle, patient)


def discard_proposal(host: Host, stored: StoredProposal) -> None:
    """Delete a copy that nothing refers to. It is inert, so failing to is no fault."""
    with suppress(ServerError):
        host.client.delete(stored.reference)


def _write(host: Host, send: Callable[[], Written]) -> Written:
    try:
        return host.with_retries(send)
    except TooLarge as error:
        raise unsafe_server(f"{TOO_LARGE} {error}") from None


def _create(host: Host, resource: Resource) -> StoredProposal:
    # A repeat after a lost reply leaves a copy that no Task or decision names. It never runs.
    return load_proposal(host, _write(host, lambda: host.client.create(resource)).reference)


def _update(
    host: Host, old: StoredProposal, resource: Resource, bundle: Resource
) -> StoredProposal:
    body = {**resource, "id": old.reference.partition("/")[2]}
    try:
        written = _write(host, lambda: host.client.update(body, version=old.version))
    except Conflict:
        current = load_proposal(host, old.reference)
        if current.is_copy_of(bundle):  # Our own write, whose reply was lost.
            return current
        raise WrongState(
            f"Someone else revised {old.reference} meanwhile. Look at their version first."
        ) from None
    return load_proposal(host, old.reference, written.version)


def _store_in_envelope(host: Host, bundle: Resource, patient: str | None) -> StoredProposal:
    return _checked(_create(host, _envelope(host, bundle, patient)), bundle)


def _checked(stored: StoredProposal, bundle: Resource) -> StoredProposal:
    if not stored.is_copy_of(bundle):
        raise UnsafeServer(
            f"This server altered the proposal even inside an envelope ({stored.reference}), so "
            "a reviewer would not see what was proposed."
        )
    return stored


def _envelope(host: Host, bundle: Resource, patient: str | None) -> Resource:
    data = b64encode(dumps(bundle).encode()).decode()
    return compact(
        {
            "resourceType": "DocumentReference",
            "meta": compact({"security": inherited_labels(bundle)}),
            "identifier": [bundle["identifier"]] if "identifier" in bundle else None,
            "status": "current",
            "type": host.guide.concept("proposal-record", "envelope"),
            "subject": patient
            and (link(host.in_chart(patient)) if host.link_envelopes else by_identifier(patient)),
            "date": host.now(),
            "description": read_metadata(bundle, host.guide).summary,
            "content": [{"attachment": {"contentType": "application/fhir+json", "data": data}}],
        }
    )
