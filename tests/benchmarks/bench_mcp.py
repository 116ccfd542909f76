"""The MCP server's start, and each kind of tool through the SDK's client, in CPU time.

The store is a sandbox in the same process, so its share is counted too. No peer has these tools.
"""

import json
import random
import time
from collections.abc import Iterable
from statistics import median

import anyio
import mcp_types as types
from mcp import Client

from fhir_proposals.agent.opening import open_desk
from fhir_proposals.agent.server import make_server
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.review import Host
from fhir_proposals.store.sandbox import Sandbox
from tests.benchmarks.measure import COMMAND, Row, median_process
from tests.proposal.clinic import dosage, drug, order, patient

RUNS = 9
MOST_TESTS = 19


def chart(records: int) -> MemoryStore:
    """One patient's orders and results, and as many other patients."""
    pick, person = random.Random(records), patient()
    subject = {"reference": f"Patient/{person['id']}"}
    resources = [person]
    for n in range(records // 2):
        lines = [{"text": "As before", **dosage(pick.randint(1, 500), pick.randint(1, 4))}]
        named = drug(str(n), f"Drug {n}")
        result = {
            "resourceType": "Observation",
            "id": f"r{n}",
            "status": "final",
            "code": {"text": f"Result {n % 40}"},
            "subject": subject,
            "effectiveDateTime": f"{pick.randint(1990, 2025)}-03-01T09:{n % 60:02}:00Z",
            "valueQuantity": {"value": pick.randint(1, 900), "unit": "mg/dL"},
        }
        other = {"resourceType": "Patient", "id": f"x{n}", "name": [{"family": f"Synthetic{n}"}]}
        taken = order(1, f"o{n}", medicationCodeableConcept=named, dosageInstruction=lines)
        resources += [taken, result, other]
    store = MemoryStore()
    store.load(resources)
    return store


def calls(n: int) -> dict[str, tuple[str, dict]]:
    """The calls of the nth run, by what the table calls them."""
    who = {"patientId": patient()["id"]}
    why = {**who, "reason": f"Reason {n}", "evidence": [f"Observation/r{n}"]}
    dose = {"orderId": f"o{n}", "version": "1", "dose": "0.5", "unit": "mg", "instruction": "Half"}
    tests = [
        {"change": "order_test", "label": f"Test {k}", "loinc": f"{1000 + 100 * n + k}-0"}
        for k in range(MOST_TESTS)
    ]
    weight = {"label": "Weight", "value": 60 + n, "unit": "kg", "loinc": "29463-7"}
    changes = [{"change": "change_dose", **dose}, *tests]
    return {
        "find_patients": ("find_patients", {"name": "Synthetic"}),
        "read_chart": ("read_chart", who),
        "read_record": ("read_record", {"reference": f"MedicationRequest/o{n}"}),
        "record_observation, approved": ("record_observation", why | weight),
        "add_note, deferred": ("add_note", why | {"text": f"Note {n}", "defer": True}),
        "propose_changes of 20, approved": ("propose_changes", why | {"changes": changes}),
    }


async def timed(store: MemoryStore) -> dict[str, list[float]]:
    async def approve(*_):
        return types.ElicitResult(action="accept", content={"approve": True})

    server = make_server(open_desk(Host(Sandbox(store).client()), "proposals"))
    times: dict[str, list[float]] = {}
    async with Client(server, elicitation_callback=approve) as client:
        for n in range(RUNS):
            for work, call in calls(n).items():
                start = time.process_time()
                result = await client.call_tool(*call)
                times.setdefault(work, []).append(time.process_time() - start)
                text = result.content[0].text
                assert not result.is_error, text
                assert "approved" not in work or json.loads(text)["saved"], text
    return times


def run() -> Iterable[Row]:
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    hello["clientInfo"] = {"name": "benchmark", "version": "1"}
    line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}) + "\n"
    usage = median_process([COMMAND, "mcp"], runs=5, stdin=line.encode())
    yield Row("`mcp` process, start to end", usage.seconds, note=f"{usage.megabytes:.0f} MB")
    for records in (20, 500, 5000):
        for work, times in anyio.run(timed, chart(records)).items():
            first = f"the first call takes {times[0] * 1000:.0f} ms"
            yield Row(f"{work}, chart of {records}", median(times), note=first)
