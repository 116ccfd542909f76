"""The store and the sandbox: growth with size, `$validate` over HTTP, and many clients at once."""

import asyncio
import itertools
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import aiohttp

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox
from tests.benchmarks.measure import COMMAND, Row, median_seconds
from tests.benchmarks.proposals import varied_proposal
from tests.conftest import EXAMPLES

CLIENTS = 32
SECONDS = 60
ALLOWED_GROWTH = 1.05


def run() -> Iterator[Row]:
    yield from _growth()
    with _serving() as (base, _), FhirClient(base) as client:
        for entries, count in ((4, 200), (500, 7), (5000, 3)):
            proposals = [varied_proposal(entries, seed) for seed in range(count)]
            seconds = median_seconds(client.validate, proposals)
            yield Row(f"$validate over HTTP, {entries:,} entries", seconds)
    with _serving() as (base, pid):
        yield asyncio.run(_under_load(base, pid))


def _conditional_creates(count: int) -> dict:
    def entry(number: int) -> dict:
        task = {
            "resourceType": "Task",
            "identifier": [{"system": "urn:bench", "value": str(number)}],
            "status": "requested",
            "for": {"reference": f"Patient/{number % 97}"},
        }
        condition = f"identifier=urn:bench|{number}"
        return {
            "resource": task,
            "request": {"method": "POST", "url": "Task", "ifNoneExist": condition},
        }

    return {"resourceType": "Bundle", "type": "transaction", "entry": [*map(entry, range(count))]}


def _growth() -> Iterator[Row]:
    for count in (1_000, 10_000):
        stores, bundle = [MemoryStore() for _ in range(3)], _conditional_creates(count)
        seconds = median_seconds(lambda store, bundle=bundle: store.transaction(bundle), stores)
        yield Row(f"A transaction of {count:,} conditional creates, in memory", seconds)
        clients = [Sandbox(store).client() for store in stores]
        seconds = median_seconds(lambda client: client.search("Task?status=requested"), clients)
        yield Row(f"Page through {count:,} Tasks, client and sandbox in process", seconds)


@contextmanager
def _serving() -> Iterator[tuple[str, int]]:
    command = [COMMAND, "serve", "--port", "0", "--chart", EXAMPLES / "chart"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip(), server.pid
        finally:
            server.terminate()


def _megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


async def _under_load(base: str, pid: int) -> Row:
    """What is stored stays in memory, so the writes here are ones that make no version."""
    numbers, latencies = itertools.count(), []
    replay = dumps(_conditional_creates(4))

    def calls(number: int) -> list[tuple[str, str, str | None]]:
        return [
            ("POST", "Bundle/$validate", dumps(varied_proposal(4, number))),
            ("GET", "MedicationRequest/lisinopril?_format=xml", None),
            ("GET", f"Observation?patient=amara&date=lt{2030 + number % 5000}&_count=1", None),
            ("POST", "", replay),
        ]

    async def client(session: aiohttp.ClientSession, until: float) -> None:
        while time.monotonic() < until:
            for method, path, body in calls(next(numbers)):
                start = time.perf_counter()
                async with session.request(method, f"{base}/{path}", data=body) as response:
                    await response.read()
                latencies.append(time.perf_counter() - start)

    async def load(seconds: float) -> float:
        headers = {"Content-Type": "application/fhir+json"}
        async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as session:
            until = time.monotonic() + seconds
            await asyncio.gather(*(client(session, until) for _ in range(CLIENTS)))
        return _megabytes(pid)

    warm = await load(10)
    latencies.clear()
    after = await load(SECONDS)
    if after > warm * ALLOWED_GROWTH:
        raise RuntimeError(f"Memory grew from {warm:.1f} to {after:.1f} MB.")
    note = f"{len(latencies):,} requests, no error; {warm:.1f} MB before, {after:.1f} MB after"
    return Row(
        f"One request, among {CLIENTS} clients for {SECONDS} s", median(latencies), note=note
    )
