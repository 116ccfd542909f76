"""The REST client on servers that we did not write."""

import httpx
import pytest

from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import BadResponse, Conflict, Gone, NotFound
from fhir_proposals.store.scratch import Scratch, edited


class Counting(httpx.HTTPTransport):
    requests = 0

    def handle_request(self, request):
        self.requests += 1
        return super().handle_request(request)


@pytest.mark.parametrize("server", ["hapi", "medplum"])
def test_paging_batches_history_and_errors_work_as_on_the_sandbox(server, request):
    wire = Counting()
    client = FhirClient(request.getfixturevalue(server), transport=wire, timeout=120)
    with client, Scratch(client) as scratch:
        made = [scratch.create(scratch.draft(str(number))) for number in range(5)]
        paged = f"Basic?{scratch.query()}&_count=2"
        if server == "hapi":
            assert len(client.search(paged)) == 5
        else:
            # Medplum's router writes no paging links.
            with pytest.raises(BadResponse, match="2 of 5"):
                client.search(paged)

        first = made[0]
        client.update(edited(first.resource), version=first.version)
        with pytest.raises(Conflict):
            client.update(edited(first.resource), version=first.version)
        assert len(client.history(first.reference)) == 2
        client.delete(made[1].reference)
        with pytest.raises(Gone if server == "hapi" else NotFound):
            client.read(made[1].reference)

        client.capabilities()
        wire.requests = 0
        earlier = f"{first.reference}/_history/{first.version}"
        read = client.read_many([earlier, *(each.reference for each in made)])
        found = client.search_many([f"Basic?{scratch.query(str(n))}" for n in range(5)])
        assert read[earlier]["code"]["text"] == first.resource["code"]["text"]
        assert [ref for ref, resource in read.items() if resource is None] == [made[1].reference]
        assert [len(matches) for matches in found.values()] == [1, 0, 1, 1, 1]
        assert wire.requests == 2
