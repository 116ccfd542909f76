"""Can a queue, a decision and the result of a write be found again?"""

from fhir_proposals.conformance.running import require
from fhir_proposals.store import probe
from fhir_proposals.store.scratch import PROBE_SYSTEM, PROBE_TAG, Scratch


def required(scratch: Scratch) -> None:
    """Each search that the Store's CapabilityStatement demands finds a record, and can miss it."""
    focus, other = (f"Basic/{scratch.record(role)['id']}" for role in ("focus", "history"))
    patient, stranger = (
        scratch.create(scratch.mark({"resourceType": "Patient", "active": False})).reference
        for _ in range(2)
    )
    task = {
        "resourceType": "Task",
        # Neither its status nor its code puts it in anyone's queue.
        "status": "cancelled",
        "intent": "proposal",
        "code": {"coding": [PROBE_TAG]},
        "focus": {"reference": focus},
        "for": {"reference": patient},
    }
    provenance = {
        "resourceType": "Provenance",
        "target": [{"reference": focus}],
        "recorded": "2030-01-02T03:04:05Z",
        "agent": [{"who": {"display": "A test of this server"}}],
    }
    made = {
        r["resourceType"]: scratch.create(scratch.mark(r)).reference for r in (task, provenance)
    }
    ours, absent = f"{PROBE_SYSTEM}|{scratch.identifier()['value']}", f"{PROBE_SYSTEM}|absent"
    searches = (
        ("Task", "identifier", ours, absent),
        ("Task", "code", f"{PROBE_SYSTEM}|{PROBE_TAG['code']}", absent),
        ("Task", "status", "cancelled", "requested"),
        ("Task", "focus", focus, other),
        ("Task", "patient", patient, stranger),
        ("Provenance", "target", focus, other),
        ("Provenance", "_tag", ours, absent),
    )
    scratch.catch_up()
    wrong = [
        f"{kind}?{name}"
        for kind, name, hit, miss in searches
        if not _tells_apart(scratch, made[kind], f"{name}={hit}", f"{name}={miss}")
    ]
    require(not wrong, f"These searches fail, miss a match or match too much: {', '.join(wrong)}.")


def _tells_apart(scratch: Scratch, reference: str, hit: str, miss: str) -> bool:
    resource_type, _, resource_id = reference.partition("/")

    def finds(condition: str) -> bool:
        # The id keeps other people's records out of the answer.
        found = scratch.client.iter_search(f"{resource_type}?_id={resource_id}&{condition}")
        return any(resource.get("id") == resource_id for resource in found)

    try:
        return finds(hit) and not finds(miss)
    except probe.REFUSALS:
        return False


def catches_up(scratch: Scratch) -> None:
    """A search that is repeated after a write comes to see it. Later checks wait as long."""
    waited = scratch.seconds_until_found()
    scratch.lags = bool(waited)
    detail = "A search with Cache-Control: no-cache still missed a write after a minute."
    require(waited is not None, detail)


def fresh(scratch: Scratch) -> None:
    """It does so at once."""
    require(scratch.seconds_until_found() == 0, "A search missed what had just been written.")
