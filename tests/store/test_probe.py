from functools import partial

import httpx
import pytest

from fhir_proposals.store import probe
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Forbidden, ServerError
from fhir_proposals.store.sandbox import Identity, Sandbox
from fhir_proposals.store.scratch import Scratch
from tests.fhir.memory.samples import ids, resource, store_of
from tests.store.faulty import FaultyServer

PROBES = {
    "atomic": probe.is_atomic,
    "put": partial(probe.honours_pin, method="PUT"),
    "patch": partial(probe.honours_pin, method="PATCH"),
    "delete": partial(probe.honours_pin, method="DELETE"),
    "lone-delete": partial(probe.honours_pin, method="DELETE", in_transaction=False),
    "json-patch": probe.applies_json_patch,
    "json-patch-decimals": probe.json_patch_keeps_decimals,
    "json-patch-uuid": probe.rewrites_uuid_in_json_patch,
    "decimals": probe.keeps_decimals,
    "versions": probe.keeps_versioned_references,
}


@pytest.mark.parametrize(
    ("fault", "failing"),
    [
        (None, ""),
        ("ignores_search_parameters", ""),
        ("is_not_atomic", "atomic"),
        ("ignores_put_pins", "put"),
        ("ignores_patch_pins", "patch"),
        ("ignores_delete_pins", "delete lone-delete"),
        ("rounds_decimals", "json-patch-decimals decimals"),
        ("strips_versions", "versions"),
        ("lacks_json_patch", "patch json-patch json-patch-decimals json-patch-uuid"),
        ("leaves_placeholders_in_patches", "json-patch-uuid"),
    ],
)
def test_each_fault_fails_its_own_probes_and_only_the_scratch_is_deleted(fault, failing):
    server = FaultyServer(fault, Sandbox(store_of(resource("Basic/theirs"))))
    with Scratch(server.client()) as scratch:
        failed = [name for name, holds in PROBES.items() if not holds(scratch)]
    assert failed == failing.split()
    assert (ids(server.sandbox.store.resources()), scratch.leftovers) == (["theirs"], [])


@pytest.mark.parametrize("interruption", [httpx.ReadError("cut"), KeyboardInterrupt()])
@pytest.mark.parametrize("at", range(1, 5))
def test_a_write_whose_answer_is_lost_gives_no_verdict_and_is_cleaned_up(at, interruption):
    sandbox, writes = Sandbox(), []

    def respond(request):
        response = sandbox.respond(request)
        if request.method != "GET":
            writes.append(request)
            if len(writes) == at:
                raise interruption
        return response

    client = FhirClient(sandbox.BASE_URL, transport=httpx.MockTransport(respond))
    with pytest.raises((ServerError, KeyboardInterrupt)), Scratch(client) as scratch:
        probe.is_atomic(scratch)
    assert sandbox.store.resources() == []


def test_a_refusal_of_access_is_no_verdict_and_what_cannot_be_deleted_is_listed():
    sandbox = Sandbox(tokens={"t": Identity("Practitioner/a", ("user/*.crus",))})
    with pytest.raises(Forbidden), Scratch(sandbox.client("t")) as scratch:
        probe.honours_pin(scratch, "DELETE")
    assert scratch.leftovers == [f"Basic/{each}" for each in ids(sandbox.store.resources())]
