"""What a reviewer waits for when each request to the server takes 100 ms."""

import json
import subprocess
import time
from collections.abc import Iterable

import httpx

from fhir_proposals import FhirClient, dumps, read_resource
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.review import Host, Reviewer, approve, open_review, submit, sweep
from fhir_proposals.store.sandbox import Identity, Sandbox, running
from tests.benchmarks.measure import COMMAND, Row
from tests.conftest import EXAMPLES
from tests.review.ward import Ward

DELAY = 0.1
DOCTOR = "Practitioner/dr-lindqvist"
TITRATION = read_resource(EXAMPLES / "proposals/dose-titration.json")


class DistantServer:
    """Starts again from the example chart for each run, at one address."""

    def __init__(self, tokens=None):
        self.tokens, self.delay, self.requests = tokens, 0, 0
        self.reset()

    def reset(self):
        self.sandbox = Sandbox(MemoryStore.from_folder(EXAMPLES / "chart"), tokens=self.tokens)

    def respond(self, request):
        self.requests += 1
        time.sleep(self.delay)
        return self.sandbox.respond(request)

    def timed(self, name, work):
        self.delay, self.requests, start = DELAY, 0, time.perf_counter()
        work()
        seconds, self.delay = time.perf_counter() - start, 0
        return Row(name, seconds, note=f"{self.requests} requests")


def in_python():
    with running(server := DistantServer()) as url, FhirClient(url) as client:
        host = Host(client)
        for _ in range(2):
            server.reset()
            task = submit(host, TITRATION).task
            view = open_review(host, task).view

            def decide(task=task, view=view):
                assert approve(host, open_review(host, task), Reviewer(DOCTOR), view=view).applied

            row = server.timed("a decision on a warm Host", decide)
        return row


def through_the_operations():
    server = DistantServer({"doctor": Identity(DOCTOR), "agent": Identity("Device/visit-agent")})
    with running(server) as url:
        words = [COMMAND, "host", "--server", url, "--port", "0"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as host:
            try:
                base = host.stdout.readline().decode().strip()
                return [_decision_at(base, server) for _ in range(2)][1]
            finally:
                host.terminate()


def _decision_at(base, server):
    def call(path, token, body=None):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/fhir+json"}
        method, content = ("POST", dumps(body)) if body else ("GET", None)
        answer = httpx.request(method, f"{base}/{path}", headers=headers, content=content)
        return {each["name"]: each for each in answer.raise_for_status().json()["parameter"]}

    server.reset()
    task = call("Bundle/$submit", "agent", TITRATION)["task"]["valueReference"]["reference"]
    view = call(f"{task}/$plan", "doctor")["view"]
    verdict = {"name": "verdict", "valueCode": "approve"}
    body = {"resourceType": "Parameters", "parameter": [verdict, view]}
    return server.timed("$decide on a warm host", lambda: call(f"{task}/$decide", "doctor", body))


def from_the_command_line():
    with running(server := DistantServer()) as url:

        def run(*words):
            given = [COMMAND, *words, "--server", url, "--format", "json"]
            return json.loads(subprocess.run(given, capture_output=True, check=True).stdout)

        task = run("submit", EXAMPLES / "proposals/dose-titration.json")["task"]
        view = run("show", task)["view"]
        yield server.timed("show, from the command line", lambda: run("show", task))
        words = ("approve", task, "--reviewer", DOCTOR, "--view", view)
        yield server.timed("approve, from the command line", lambda: run(*words))


def sweeping(patients=100):
    server = DistantServer()
    for _ in range(patients):
        Ward(server.sandbox.client()).submit()
    with running(server) as url, FhirClient(url) as client:
        return server.timed(f"sweep, {patients} patients' reviews", lambda: sweep(Host(client)))


def run() -> Iterable[Row]:
    yield in_python()
    yield through_the_operations()
    yield from from_the_command_line()
    yield sweeping()
