"""Are the server's transactions safe to execute a proposal with?"""

import uuid
from concurrent.futures import ThreadPoolExecutor

from fhir_proposals.conformance.running import require
from fhir_proposals.fhir.lookup import member
from fhir_proposals.store import probe
from fhir_proposals.store.errors import UnknownOutcome
from fhir_proposals.store.scratch import Scratch, edited, required_version

_RACERS = 4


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
        update = probe.entry(
            "PUT", f"Basic/{record['id']}", edited(record), required_version(record)
        )
        try:
            return probe.transact(scratch, update)
        except UnknownOutcome as error:
            if error.unanswered:
                raise
            return False  # A database's own conflict often comes out as a 500.

    with ThreadPoolExecutor(_RACERS) as pool:
        winners = sum(pool.map(commit, range(_RACERS)))
    require(winners <= 1, "It accepted several updates of one version.")


def rewriting(scratch: Scratch) -> None:
    """A PUT and a POST may each refer to a POST, even to one that comes later."""
    in_put = probe.rewrites_uuid(scratch, "PUT", lambda record, link: {**record, "subject": link})
    require(in_put, "It does not rewrite a urn:uuid in a PUT.")
    source, target = uuid.uuid4().hex, uuid.uuid4().hex
    later = probe.entry("POST", "Basic", scratch.draft(target))
    referring = {**scratch.draft(source), "subject": {"reference": later["fullUrl"]}}
    probe.transact(scratch, probe.entry("POST", "Basic", referring), later)
    stored = [scratch.client.read(reference) for reference in scratch.find("Basic", source)]
    links = [scratch.client.relative(str(member(r, "subject").get("reference"))) for r in stored]
    detail = "It does not rewrite a urn:uuid in a POST."
    require(links and links == scratch.find("Basic", target), detail)


def conditional(scratch: Scratch) -> None:
    """The same conditional create, sent twice, makes one record."""
    name = uuid.uuid4().hex
    create = probe.entry("POST", "Basic", scratch.draft(name))
    create["request"]["ifNoneExist"] = scratch.query(name)
    accepted = [probe.transact(scratch, create) for _ in range(2)]
    require(all(accepted), "It refuses a conditional create, or its replay.")
    require(
        len(scratch.find("Basic", name)) == 1, "A create and its replay did not make one record."
    )
