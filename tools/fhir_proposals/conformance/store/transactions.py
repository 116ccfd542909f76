"""Are the server's transactions safe to execute a proposal with?"""

import uuid
from concurrent.futures import ThreadPoolExecutor

from fhir_proposals.conformance.running import Skipped, require
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.store import probe
from fhir_proposals.store.errors import UnknownOutcome
from fhir_proposals.store.scratch import Scratch, edited, required_version
from fhir_proposals.store.transactions import entry

_RACERS = 4
_LARGE = 200


def commits(scratch: Scratch, entry: Resource) -> bool:
    """Whether a transaction is accepted. Any error that the server answers with is a refusal."""
    try:
        return probe.transact(scratch, entry)
    except UnknownOutcome as error:
        if error.unanswered:
            raise
        return False  # A database's own conflict often comes out as a 500.


def atomic(scratch: Scratch) -> None:
    """A transaction that fails at its end leaves nothing behind."""
    require(probe.is_atomic(scratch), "It keeps part of a transaction that failed.")


def pinned_put(scratch: Scratch) -> None:
    """A commit marker is updated in a transaction, and a revision outside one."""
    require(probe.honours_pin(scratch, "PUT"), "It does not honour the pin in a transaction.")
    alone = probe.honours_pin(scratch, "PUT", in_transaction=False)
    require(alone, "It does not honour If-Match outside a transaction.")


def pinned_delete(scratch: Scratch) -> None:
    """A stale DELETE fails."""
    detail = "It does not honour the pin, so a proposal with a DELETE cannot be run safely."
    require(probe.honours_pin(scratch, "DELETE"), detail)


def race(scratch: Scratch) -> None:
    """Racing executors each update the commit marker from the same version."""
    record = scratch.record("race")

    def commit(_: int) -> bool:
        update = entry("PUT", f"Basic/{record['id']}", edited(record), required_version(record))
        return commits(scratch, update)

    with ThreadPoolExecutor(_RACERS) as pool:
        winners = sum(pool.map(commit, range(_RACERS)))
    require(winners <= 1, "It accepted several updates of one version.")


def rewriting(scratch: Scratch) -> None:
    """A PUT and a POST may each refer to an earlier POST."""
    in_put = probe.rewrites_uuid(scratch, "PUT", lambda record, link: {**record, "subject": link})
    require(in_put, "It does not rewrite a urn:uuid in a PUT.")
    require(_links_creates(scratch, forwards=False), "It does not rewrite a urn:uuid in a POST.")


def forward_references(scratch: Scratch) -> None:
    """A POST may refer to one that comes later."""
    require(
        _links_creates(scratch, forwards=True), "It does not take a reference to a later entry."
    )


def _links_creates(scratch: Scratch, *, forwards: bool) -> bool:
    name, target = uuid.uuid4().hex, entry("POST", "Basic", scratch.draft())
    referring = {**scratch.draft(name), "subject": {"reference": target["fullUrl"]}}
    source = entry("POST", "Basic", referring)
    probe.transact(scratch, *((source, target) if forwards else (target, source)))
    stored = map(scratch.client.read, scratch.find("Basic", name))
    return any(probe.is_link_to(scratch, at(r, "subject", "reference"), target) for r in stored)


def large(scratch: Scratch) -> None:
    """A transaction may be as long as a long proposal. This one only reads."""
    read = {"request": {"method": "GET", "url": reference_to(scratch.record("witness"))}}
    if not probe.transact(scratch, read, read):
        raise Skipped("It does not read in a transaction, so its limit cannot be found harmlessly.")
    require(probe.transact(scratch, *[read] * _LARGE), f"It refuses {_LARGE} entries at once.")


def conditional(scratch: Scratch) -> None:
    """The same conditional create, sent twice, makes one record."""
    name = uuid.uuid4().hex
    create = entry("POST", "Basic", scratch.draft(name))
    create["request"]["ifNoneExist"] = scratch.query(name)
    first = probe.transact(scratch, create)
    scratch.catch_up()
    require(
        first and probe.transact(scratch, create), "It refuses a conditional create, or its replay."
    )
    require(
        len(scratch.find("Basic", name)) == 1, "A create and its replay did not make one record."
    )
