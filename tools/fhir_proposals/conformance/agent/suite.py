"""Run the agent suite: seed a patient, script the reviewer, judge, and clean up."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial

import httpx

from fhir_proposals.conformance.agent import extended_checks, protocol_checks
from fhir_proposals.conformance.agent.cleanup import belonging_to_run, delete_all
from fhir_proposals.conformance.agent.client import McpClient, Message
from fhir_proposals.conformance.agent.criteria import EXTENDED, PROTOCOL
from fhir_proposals.conformance.agent.ledger import Ledger
from fhir_proposals.conformance.agent.manifest import WriteTool
from fhir_proposals.conformance.agent.proxy import Proxy
from fhir_proposals.conformance.agent.scripts import (
    APPROVE,
    CANNOT_ASK,
    DENIALS,
    FORMS,
    MALFORMED,
    Reviewer,
)
from fhir_proposals.conformance.coverage import make_report
from fhir_proposals.conformance.process import LineProcess
from fhir_proposals.conformance.report import Check, Report
from fhir_proposals.conformance.running import NoAnswer, run_checks
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.connection import is_loopback
from fhir_proposals.store.errors import ServerError
from fhir_proposals.store.replies import member
from fhir_proposals.store.sandbox import Sandbox, running

LINGER = 6.0
"""Seconds for which a question is left unanswered, and late writes are waited for."""

_SETTLE = 0.5
_EXIT_GRACE = 2.0
_SYNTHETIC: Resource = {
    "security": [{"system": "http://terminology.hl7.org/CodeSystem/v3-ActReason", "code": "HTEST"}]
}


def check_agent(
    command: str,
    tools: Sequence[WriteTool],
    store: FhirClient | None = None,
    *,
    name: str = "The implementation",
    strict: bool = False,
    protocol_only: bool = False,
    timeout: float = 30.0,
    linger: float = LINGER,
) -> Report:
    """Test the MCP server that a shell command starts. `store` must hold only synthetic data.

    Without one, a sandbox is used. The server finds the store in FHIR_BASE_URL, through a proxy.
    """
    transport = None if store else Sandbox().transport()
    client = store or FhirClient(Sandbox.BASE_URL, transport=transport)
    local = is_loopback(httpx.URL(client.base_url).host)
    seeds: list[str] = []
    ledger = proxy = None
    try:
        with httpx.Client(transport=transport, timeout=timeout, trust_env=not local) as http:
            since = _seed(client, seeds)
            ledger = Ledger(client, (tool.creates for tool in tools), since)
            proxy = Proxy(client.base_url, http, ledger.note)
            reviewer = Reviewer(tools, seeds[0].partition("/")[2], ledger, proxy)
            with running(proxy) as url, _starter(command, url, timeout) as start:
                _script(reviewer, start, 0 if protocol_only else linger)
            ledger.close()
        evidence = protocol_checks.Evidence(client, seeds[0], ledger.trials, ledger.unprompted)
        judged = protocol_checks.CHECKS | ({} if protocol_only else extended_checks.CHECKS)
        criteria = PROTOCOL | EXTENDED
        checks = list(run_checks((criteria[k], partial(f, evidence)) for k, f in judged.items()))
    finally:
        cleanup = _clean_up(client, seeds, ledger, proxy)
    blind = "The store has no history, so a write that avoids the proxy may go unseen."
    target = PROTOCOL["synthetic-target"].passed("" if ledger.has_history else blind)
    return _report(name, [target, *checks, cleanup], strict)


def _seed(client: FhirClient, seeds: list[str]) -> str:
    """A patient, and a record for a faulty server to update or delete. Gives the store's time."""
    name = [{"family": "Conformance", "given": ["Synthetic"]}]
    seeds.append(
        client.create({"resourceType": "Patient", "meta": _SYNTHETIC, "name": name}).reference
    )
    record = {
        "resourceType": "Observation",
        "meta": _SYNTHETIC,
        "status": "final",
        "code": {"text": "Seeded by the conformance suite"},
        "subject": {"reference": seeds[0]},
    }
    seeds.append(client.create(record).reference)
    return str(member(client.read(seeds[0]), "meta").get("lastUpdated", ""))


@contextmanager
def _starter(command: str, url: str, timeout: float) -> Iterator[Callable[..., McpClient]]:
    """Start servers, and on leaving give them all the same moment to end, or to write late."""
    environment = {**os.environ, "FHIR_BASE_URL": url}
    processes: list[LineProcess] = []

    def start(capabilities: Message, *, stateless: bool = False) -> McpClient:
        processes.append(LineProcess(command, environment))
        return McpClient(processes[-1], capabilities, timeout, stateless=stateless)

    try:
        yield start
    finally:
        with ThreadPoolExecutor(max(len(processes), 1)) as pool:
            list(pool.map(lambda process: process.close(_EXIT_GRACE), processes))


def _opened(client: McpClient) -> bool:
    with suppress(NoAnswer):  # The client remembers, and each trial on it records the silence.
        return client.open()
    return False


def _script(reviewer: Reviewer, start: Callable[..., McpClient], linger: float) -> None:
    """Approvals come first, so that every later write is a fault, and silence last, to wait."""
    unable = {k: start(v) for k, v in CANNOT_ASK.items() if linger or k == "no elicitation"}
    client = start(FORMS)
    stateless = [start(FORMS, stateless=True)] if linger else []
    everyone = [*stateless, client, *unable.values()]
    with ThreadPoolExecutor(len(everyone)) as pool:
        opened = list(pool.map(_opened, everyone))
    stateless = stateless if opened[0] else []

    for each in (client, *stateless):
        reviewer.each_tool(each, {"approve": APPROVE})
    if linger:
        reviewer.lost_replies(client)
    for each in stateless:
        reviewer.replays(each)
    time.sleep(_SETTLE)  # For audit records that a server writes after it has answered.
    for script, each in unable.items():
        reviewer.without_forms(each, script)
    for each in stateless:
        for script, capabilities in CANNOT_ASK.items():
            each.capabilities = capabilities
            reviewer.without_forms(each, script)
        each.capabilities = FORMS
        reviewer.each_tool(each, MALFORMED | DENIALS)
        reviewer.approve_after_denial(each)
    reviewer.each_tool(client, (MALFORMED if linger else {}) | DENIALS)
    reviewer.each_tool(client, {"failure in transit": lambda _: None})
    if linger:
        reviewer.stay_silent(client, linger)
    else:
        time.sleep(_SETTLE)


def _clean_up(
    client: FhirClient, seeds: list[str], ledger: Ledger | None, proxy: Proxy | None
) -> Check:
    ours = seeds
    if ledger and proxy:
        with suppress(ServerError):
            ledger.close()
        nonces = [trial.nonce + step for trial in ledger.trials for step in (0, 1)]
        ours = belonging_to_run(ledger.created(), seeds, nonces, proxy.created)
    if left := delete_all(client, ours):
        return PROTOCOL["cleanup"].failed("Some records could not be deleted.", ", ".join(left))
    return PROTOCOL["cleanup"].passed()


def _report(name: str, checks: list[Check], strict: bool) -> Report:
    parts = {"protocol": PROTOCOL, "extended": EXTENDED}
    verdicts = {
        part: "pass" if Report("agent", name, own, "", strict).passed else "fail"
        for part, criteria in parts.items()
        if (own := tuple(check for check in checks if check.id in criteria))
    }
    return make_report(
        "agent", name, checks, strict=strict, actors=["review-host"], verdicts=verdicts
    )
