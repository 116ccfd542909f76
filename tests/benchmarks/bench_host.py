"""The Review host over loopback: what HTTP adds to a plan, a long inbox, and a minute under load.

The Store is the sandbox, in a process of its own. The load run raises on a duplicate or an error.
"""

import re
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import httpx

from fhir_proposals import Builder, FhirClient
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.review import Host, plan_parameters, prepare, submit
from fhir_proposals.store import Identity, Sandbox, running
from tests.benchmarks.bench_review import backlog
from tests.benchmarks.measure import Row, median_seconds
from tests.conftest import EXAMPLES
from tests.host.browsing import visit
from tests.host.clinic import example
from tests.host.processes import serving

REVIEWERS, SECONDS, PLANS, QUEUE = 32, 60, 200, 10_000
UNLIMITED = ("--rate", 10**6)


@contextmanager
def store():
    people = {f"reviewer-{n}": f"Practitioner/reviewer-{n}" for n in range(REVIEWERS)}
    people["agent"] = "Device/visit-agent"
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as tokens:
        for token, identity in people.items():
            print(
                f"{token}: {{identity: {identity}, scopes: user/*.cruds}}", file=tokens, flush=True
            )
        with (
            serving("serve", "--chart", EXAMPLES / "chart", "--tokens", tokens.name) as served,
            FhirClient(served.base, "agent") as client,
        ):
            for n in range(REVIEWERS):
                client.update({"resourceType": "Practitioner", "id": f"reviewer-{n}"})
            yield client


def caller(base, token):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/fhir+json"}
    return httpx.Client(base_url=base, headers=headers, timeout=120)


def signed_in(host, token):
    browser = httpx.Client(base_url=host.pages, follow_redirects=True, timeout=120)
    browser.post("/sign-in", data={"token": token}, follow_redirects=False)
    return closing(browser)


def plan_overhead(client):
    proposal, local = example("dose-titration"), Host(client)
    with (
        serving("host", "--server", client.base_url, *UNLIMITED) as host,
        caller(host.base, "agent") as http,
    ):

        def over_http(_):
            http.post("Bundle/$plan", content=dumps(proposal)).raise_for_status().json()

        def in_python(_):
            plan_parameters(local, prepare(local, proposal, author="Device/visit-agent"))

        # In turns, so that both meet the same machine.
        turns = [[median_seconds(w, [0]) for w in (over_http, in_python)] for _ in range(PLANS)]
    ours, python = map(median, zip(*turns, strict=True))
    return Row("`$plan` of 4 entries over HTTP", ours, "The same in Python", python, 0.5)


def long_inbox():
    _, tap = backlog(QUEUE)
    sandbox = Sandbox(tap.sandbox.store, tokens={"doctor": Identity("Practitioner/doctor")})
    with (
        running(sandbox) as url,
        serving("host", "--server", url) as host,
        signed_in(host, "doctor") as browser,
    ):

        def show(number):
            assert f"Page {number} of {QUEUE // 50}" in browser.get(f"/?page={number}").text

        seconds = median_seconds(show, [1, 2, QUEUE // 50])
        return Row(f"A page of an inbox of {QUEUE:,}", seconds, note=f"{megabytes(host)} MB")


def megabytes(host):
    return (
        int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{host.pid}/status").read_text())[1]) // 1024
    )


class Work:
    """Hands out Tasks: of each four turns, three are on one Task, and one is alone."""

    def __init__(self, client):
        self.host, self.turns, self.tasks = Host(client), count(), {}
        self.lock = threading.Lock()

    def next(self):
        with self.lock:
            turn = next(self.turns)
            number = 2 * (turn // 4) + (turn % 4 == 3)
            if number not in self.tasks:
                self.tasks[number] = self.submit(number)
            return self.tasks[number]

    def submit(self, number):
        patient = self.host.client.create({"resourceType": "Patient"}).reference
        builder = Builder(author="Device/visit-agent")
        reading = {"resourceType": "Observation", "status": "final", "code": {"text": f"#{number}"}}
        builder.create({**reading, "subject": {"reference": patient}})
        proposal = builder.build()
        del proposal["entry"][0]["request"]["ifNoneExist"]  # Only the Task can stop a second run.
        return submit(self.host, proposal).task


def by_operation(http, task):
    plan = http.get(f"{task}/$plan").raise_for_status().json()["parameter"]
    sent = [{"name": "verdict", "valueCode": "approve"}, *(p for p in plan if p["name"] == "view")]
    body = dumps({"resourceType": "Parameters", "parameter": sent})
    answer = http.post(f"{task}/$decide", content=body)
    assert answer.status_code in (200, 409), answer.text


def by_page(browser, task):
    page = visit(browser, task.replace("Task/", "/reviews/"))
    assert page.response.status_code == 200, page.text
    if page.form("approve"):  # Otherwise another reviewer has been quicker.
        said = page.send("approve").text
        assert re.search("saved to the chart|sent to the chart", said.split("changes for")[0]), said


def load(client):
    work, command = Work(client), partial(serving, "host", "--server", client.base_url)
    with command() as first, command() as second, ThreadPoolExecutor(REVIEWERS) as pool:
        hosts, end = (first, second), time.monotonic() + SECONDS

        def review(n):
            host, token, times = hosts[n % 2], f"reviewer-{n}", []
            decide = by_page if n % 4 < 2 else by_operation
            with signed_in(host, token) if decide is by_page else caller(host.base, token) as http:
                while time.monotonic() < end:
                    times.append(median_seconds(partial(decide, http), [work.next()]))
            return times

        reviewers, memory = pool.map(review, range(REVIEWERS)), []
        for _ in range(3):
            time.sleep(SECONDS / 3)
            memory.append(max(map(megabytes, hosts)))
        times = [seconds for each in reviewers for seconds in each]
    written = Counter(each["code"].get("text") for each in client.search("Observation"))
    assert {written[f"#{number}"] for number in work.tasks} == {1}, written.most_common(3)
    note = (
        f"{len(times):,} decisions on {len(work.tasks):,} Tasks, each applied once. No error. "
        f"{', '.join(map(str, memory))} MB after each third"
    )
    return Row(f"Look and approve: {REVIEWERS} reviewers, 2 hosts", median(times), note=note)


def run():
    with store() as client:
        yield plan_overhead(client)
        yield load(client)
    yield long_inbox()
