"""Find out what a server can be trusted with, by trying it on scratch records.

A verdict rests on reading the records back. A refusal of access or a passing fault is no verdict,
and is raised.
"""

import uuid
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.jsonio import Number, Resource
from fhir_proposals.fhir.lookup import at, member
from fhir_proposals.fhir.references import reference_to, versioned
from fhir_proposals.store.errors import Conflict, Gone, NotFound, PartlyApplied, Rejected
from fhir_proposals.store.replies import written
from fhir_proposals.store.scratch import (
    Scratch,
    edited,
    fresh_text,
    has_exact_decimal,
    required_version,
    text_of,
)
from fhir_proposals.store.transactions import entry, transaction_of

REFUSALS = (Conflict, Rejected, NotFound, Gone, PartlyApplied)
"""The errors that are a server's considered answer."""


def set_text(text: str) -> list[Resource]:
    """The JSON Patch that sets a record's text."""
    return [{"op": "replace", "path": "/code/text", "value": text}]


def stores_inertly(scratch: Scratch) -> bool:
    """Whether the server stores a transaction without running it, tried on a harmless one."""
    record = scratch.record("stored")
    bundle = transaction_of(entry("PUT", reference_to(record), edited(record)))
    stored = accepts(lambda: scratch.create(scratch.mark(bundle)))
    return stored and text_of(scratch.reread("stored")) == text_of(record)


def is_atomic(scratch: Scratch) -> bool:
    """Whether a transaction that fails at its last entry leaves the others undone."""
    aged = scratch.aged("pinned")
    stale_put = entry("PUT", aged.reference, edited(scratch.record("pinned")), aged.stale)
    # For a server that ignores pins, another way to fail late.
    no_such_element = [{"op": "remove", "path": "/author/display"}]
    for failing in (stale_put, entry("PATCH", aged.reference, no_such_element)):
        witness, name = scratch.record("witness"), uuid.uuid4().hex
        accepted = transact(
            scratch,
            entry("POST", "Basic", scratch.draft(name)),
            entry("PUT", f"Basic/{witness['id']}", edited(witness), required_version(witness)),
            failing,
        )
        untouched = text_of(scratch.reread("witness")) == text_of(witness)
        if not accepted:
            return untouched and not scratch.find("Basic", name)
        scratch.reread("pinned")
    return False


def honours_pin(
    scratch: Scratch,
    method: str,
    *,
    in_transaction: bool = True,
    patch: Callable[[str], Any] = set_text,
) -> bool:
    """Whether a PUT, PATCH or DELETE fails on a stale pin, and works on the right one.

    `patch` writes the patch that sets a record's text.
    """
    role = "deleted" if method == "DELETE" else "pinned"
    aged = scratch.aged(role)
    before = scratch.record(role)
    after = None if method == "DELETE" else edited(before)

    def send(version: str) -> bool:
        body = patch(str(text_of(after))) if method == "PATCH" else after
        if in_transaction:
            return transact(scratch, entry(method, aged.reference, body, version))
        return accepts(lambda: _send_alone(scratch, method, aged.reference, body, version))

    accepted = send(aged.stale)
    after_stale = scratch.reread(role)
    if accepted or after_stale is None or text_of(after_stale) != text_of(before):
        return False
    accepted = send(required_version(before))
    return text_of(scratch.reread(role)) == text_of(after) and accepted


def applies_json_patch(scratch: Scratch) -> bool:
    """Whether a JSON Patch works in a transaction."""
    return _patched(scratch, "pinned") is not None


def json_patch_keeps_decimals(scratch: Scratch) -> bool:
    """Whether a JSON Patch leaves a `1.50` that it does not touch as `1.50`."""
    return has_exact_decimal(_patched(scratch, "decimal"))


def keeps_decimals(scratch: Scratch) -> bool:
    """Whether a `1.50` that is created and then updated is read back as `1.50`."""
    scratch.aged("witness")
    return has_exact_decimal(scratch.reread("witness"))


def keeps_exponents(scratch: Scratch) -> bool:
    """Whether `1.2e6` keeps its two digits of precision, or is read back as `1200000`."""
    draft, sent = scratch.draft(), Number("1.2e6")
    (coding,) = draft["code"]["coding"]
    coding["extension"] = [{**coding["extension"][0], "valueDecimal": sent}]
    stored = scratch.client.read(scratch.create(draft).reference)
    kept = at(stored, "code", "coding", 0, "extension", 0, "valueDecimal")
    return isinstance(kept, Decimal) and kept.as_tuple() == sent.as_tuple()


def keeps_versioned_references(scratch: Scratch) -> bool:
    """Whether a reference to `Type/id/_history/version` is read back with its version."""
    target = scratch.record("witness")
    subject = {"reference": versioned(reference_to(target), required_version(target))}
    try:
        made = scratch.create({**scratch.draft(), "subject": subject})
    except REFUSALS:
        return False
    kept = str(at(scratch.client.read(made.reference), "subject", "reference"))
    return scratch.client.relative(kept) == subject["reference"]


def rewrites_uuid_in_json_patch(scratch: Scratch) -> bool:
    """Whether a `urn:uuid` in a JSON Patch becomes a reference to what the transaction created."""
    return rewrites_uuid(
        scratch, "PATCH", lambda _, link: [{"op": "add", "path": "/subject", "value": link}]
    )


def rewrites_uuid(scratch: Scratch, method: str, body: Callable[[Resource, Resource], Any]) -> bool:
    """Whether a write that sets a record's `subject` to a `urn:uuid` has it rewritten.

    `body` takes the record and that Reference, and gives the PUT's resource or the patch.
    """
    name = uuid.uuid4().hex
    record, create = scratch.record(name), entry("POST", "Basic", scratch.draft(name))
    write = entry(method, f"Basic/{record['id']}", body(record, {"reference": create["fullUrl"]}))
    transact(scratch, create, write)
    reference = member(scratch.reread(name), "subject").get("reference")
    return is_link_to(scratch, reference, create)


def links_in_a_circle(scratch: Scratch) -> bool:
    """Whether two records that one transaction creates can each refer to the other."""
    scratch.record("witness")  # A server that takes no Basic record at all gives no verdict.
    first, second = (entry("POST", "Basic", scratch.draft()) for _ in range(2))
    first["resource"]["subject"] = {"reference": second["fullUrl"]}
    second["resource"]["subject"] = {"reference": first["fullUrl"]}
    try:
        response = scratch.client.transaction(transaction_of(first, second))
    except REFUSALS:
        return False
    made = [written(answer).reference for answer in response["entry"]]
    scratch.adopt(made)
    record = scratch.client.read(made[0])
    # A server that checks references would let neither be deleted.
    scratch.client.update({key: item for key, item in record.items() if key != "subject"})
    return scratch.client.relative(str(at(record, "subject", "reference"))) == made[1]


def is_link_to(scratch: Scratch, reference: object, create: Resource) -> bool:
    """Whether a reference is to what an entry created. It is read, since a search may lag."""
    local = scratch.client.relative(str(reference)) or ""
    found = scratch.client.read_many([local])[local]
    scratch.adopt([local] if (ours := text_of(found) == text_of(create["resource"])) else [])
    return ours


def transact(scratch: Scratch, *entries: Resource) -> bool:
    """Send a transaction, and say whether the server claims to have carried it out."""
    return accepts(lambda: scratch.client.transaction(transaction_of(*entries)))


def accepts(call: Callable[[], object]) -> bool:
    """Whether the server accepts a call."""
    try:
        call()
    except REFUSALS:
        return False
    return True


def _send_alone(scratch: Scratch, method: str, reference: str, body: Any, version: str) -> None:
    if method == "PUT":
        scratch.client.update(body, version=version)
    elif method == "PATCH":
        scratch.client.patch(reference, body, version=version)
    else:
        scratch.client.delete(reference, version=version)


def _patched(scratch: Scratch, role: str) -> Resource | None:
    """A record after a JSON Patch of its text, or None if the patch had no effect."""
    text = fresh_text()
    transact(scratch, entry("PATCH", f"Basic/{scratch.record(role)['id']}", set_text(text)))
    after = scratch.reread(role)
    return after if text_of(after) == text else None
