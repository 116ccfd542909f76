"""Does the server keep what it is given?"""

import base64
import uuid
from contextlib import suppress

from fhir_proposals.conformance.running import Failed, require
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.references import reference_to, versioned
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.digest import digest
from fhir_proposals.proposal.metadata import extension
from fhir_proposals.store import probe
from fhir_proposals.store.scratch import Scratch, required_version, text_of
from fhir_proposals.store.transactions import entry

_NOT_ASKED = {
    "url": "http://hl7.org/fhir/StructureDefinition/data-absent-reason",
    "valueCode": "not-asked",
}


def versions(scratch: Scratch) -> None:
    """An update gives a record a new `meta.versionId`."""
    stale = scratch.aged("history").stale
    record = scratch.reread("history")
    require(record and required_version(record) != stale, "An update did not make a new version.")


def history(scratch: Scratch) -> None:
    """The first version is still there after the second."""
    aged = scratch.aged("history")
    name = versioned(aged.reference, aged.stale)
    earlier = scratch.client.read_many([name])[name]
    require(earlier, "An earlier version cannot be read, so no patch can be rebased.")
    current = scratch.record("history")
    require(text_of(earlier) != text_of(current), "It gave the current version as the earlier one.")


def not_executed(guide: Guide, scratch: Scratch) -> None:
    """Creating or updating a Bundle runs nothing. Refusing to store it is allowed."""
    name = uuid.uuid4().hex
    with suppress(*probe.REFUSALS):
        made = scratch.create(_proposal(guide, scratch, name))
        scratch.client.update(
            {**_proposal(guide, scratch, name), "id": made.reference.partition("/")[2]}
        )
    require(not scratch.find("Basic", name), "It ran a transaction that was sent to be stored.")


def kept(guide: Guide, scratch: Scratch) -> None:
    """A proposal survives as a Bundle, or else in an envelope."""
    try:
        kept_as_bundle(guide, scratch)
    except Failed:
        data = base64.b64encode(dumps(_proposal(guide, scratch)).encode()).decode()
        envelope = {
            "resourceType": "DocumentReference",
            "status": "current",
            "type": guide.concept("proposal-record", "envelope"),
            "content": [{"attachment": {"contentType": "application/fhir+json", "data": data}}],
        }
        stored = scratch.client.read(scratch.create(scratch.mark(envelope)).reference)
        found = [
            member(content, "attachment").get("data") for content in objects(stored, "content")
        ]
        require(found == [data], "It alters a proposal both as a Bundle and in an envelope.")


def kept_as_bundle(guide: Guide, scratch: Scratch) -> None:
    """A proposal that is stored as a Bundle has the same digest when it is read."""
    proposal = _proposal(guide, scratch)
    try:
        made = scratch.create(proposal)
    except probe.REFUSALS as error:
        raise Failed("It refuses to store a transaction Bundle.", str(error)) from None
    stored = scratch.client.read(made.reference)
    require(digest(stored) == digest(proposal), "It alters a stored Bundle, and so its digest.")


def decimals(scratch: Scratch) -> None:
    """`1.50` stays `1.50`."""
    require(probe.keeps_decimals(scratch), "It gives 1.50 back with another precision.")


def references(scratch: Scratch) -> None:
    """`/_history/1` stays on a reference."""
    require(probe.keeps_versioned_references(scratch), "It strips the version from a reference.")


def _proposal(guide: Guide, scratch: Scratch, name: str = "") -> Resource:
    """A proposal with all that servers like to alter. If it is run, it makes a scratch record."""
    target = scratch.record("history")
    record = {
        **scratch.draft(name),
        "subject": {"reference": versioned(reference_to(target), required_version(target))},
        "_created": {"extension": [_NOT_ASKED]},
    }
    create = entry("POST", "Basic", record)
    proposal = {
        "resourceType": "Bundle",
        "meta": {
            "extension": [extension("proposal-summary", guide, valueString="A test. Zoë's ½.")]
        },
        "type": "transaction",
        "timestamp": "2030-01-02T03:04:05+00:00",
        "entry": [
            {"extension": [extension("entry-intent", guide, valueString="A test.")], **create}
        ],
    }
    return scratch.mark(proposal)
