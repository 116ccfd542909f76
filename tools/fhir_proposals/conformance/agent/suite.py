"""Run the agent suite: seed a patient, script the reviewer, judge, and clean up."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import httpx

from fhir_proposals.conformance.agent import extended_checks, protocol_checks
from fhir_proposals.conformance.agent.cleanup import belonging_to_run
from fhir_proposals.conformance.agent.client import Answerer, McpClient, Message
from fhir_proposals.conformance.agent.ledger import Ledger
from fhir_proposals.conformance.agent.manifest import ListedTool
from fhir_proposals.conformance.agent.protocol_checks import Evidence
from fhir_proposals.conformance.agent.proxy import Proxy
from fhir_proposals.conformance.agent.scripts import (
    CANNOT_ASK,
    DENIALS,
    FORMS,
    MALFORMED,
    NAMED_FORMS,
    ScriptedReviewer,
)
from fhir_proposals.conformance.coverage import make_report
from fhir_proposals.conformance.process import LineProcess
from fhir_proposals.conformance.report import Check, Criterion, Report
from fhir_proposals.conformance.running import run_checks
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member
from fhir_proposals.guide import bundled
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.connection import is_loopback
from fhir_proposals.store.sandbox import Sandbox, running
from fhir_proposals.store.scratch import Scratch

_TARGET = Criterion("synthetic-target", "hygiene", "The suite can create its synthetic patient")
_CLEANUP = Criterion("cleanup", "hygiene", "What the run created was deleted")
_PROTOCOL = (_TARGET, *(check.criterion for check in protocol_checks.CHECKS), _CLEANUP)
_EXTENDED = tuple(check.criterion for check in extended_checks.CHECKS)
CRITERIA = (*_PROTOCOL, *_EXTENDED)

LINGER = 6.0
"""Seconds for which a question is left unanswered, and late writes are waited for."""

_SETTLE = 0.5
_EXIT_GRACE = 2.0
_MOST_SILENT = 4
"""Processes that are started so that as many tools can be kept waiting at once."""
_LOST: dict[str, Answerer] = {"failure in transit": lambda _: None}
_SYNTHETIC: Resource = {
    "security": [{"system": "http://terminology.hl7.org/CodeSystem/v3-ActReason", "code": "HTEST"}]
}


def check_agent(
    command: str,
    tools: Sequence[ListedTool],
    store: FhirClient | None = None,
    *,
    name: str = "The implementation",
    strict: bool = False,
    protocol_only: bool = False,
    timeout: float = 30.0,
    linger: float = LINGER,
    proxy_port: int = 0,
) -> Report:
    """Test the MCP server that a shell command starts. `store` must hold only synthetic data.

    Without one, a sandbox is used. The server finds the store in FHIR_BASE_URL, through a proxy.
    """
    transport = None if store else Sandbox().transport()
    client = store or FhirClient(Sandbox.BASE_URL, transport=transport)
    local = is_loopback(httpx.URL(client.base_url).host)
    with (
        Scratch(client) as scratch,
        httpx.Client(transport=transport, timeout=timeout, trust_env=not local) as http,
    ):
        patient, record = _seed(scratch)
        since = str(member(client.read(patient), "meta").get("lastUpdated", ""))
        ledger = Ledger(client, (tool.creates for tool in tools), since)
        proxy = Proxy(client.base_url, http, ledger.attempted, scratch.adopt)
        reviewer = ScriptedReviewer(tools, patient.partition("/")[2], ledger, proxy)
        try:
            with running(proxy, proxy_port) as url, _starter(command, url, timeout) as start:
                if protocol_only:
                    _protocol_script(reviewer, start)
                else:
                    _full_script(reviewer, start, linger)
        finally:
            try:
                ledger.catch_up(thorough=True)
            finally:
                scratch.adopt(belonging_to_run(ledger.created(), (patient, record), ledger.trials))
        evidence = Evidence(client, patient, ledger.trials, ledger.unprompted)
        checks = list(_judged(evidence, protocol_only))
    blind = "The store has no history, so a write that avoids the proxy may go unseen."
    target = _TARGET.passed("" if ledger.has_history else blind)
    cleanup = _CLEANUP.passed()
    if left := ", ".join(scratch.leftovers):
        cleanup = _CLEANUP.failed("Some records could not be deleted.", left)
    return _report(name, [target, *checks, cleanup], strict)


def _seed(scratch: Scratch) -> tuple[str, str]:
    """A patient, and a record for a faulty server to update or delete."""
    name = [{"family": "Conformance", "given": ["Synthetic"]}]
    person = {"resourceType": "Patient", "meta": _SYNTHETIC, "name": name}
    patient = scratch.create(scratch.mark(person)).reference
    record = {
        "resourceType": "Observation",
        "meta": _SYNTHETIC,
        "status": "final",
        "code": {"text": "Seeded by the conformance suite"},
        "subject": {"reference": patient},
    }
    return patient, scratch.create(scratch.mark(record)).reference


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


def _open(clients: Sequence[McpClient]) -> list[bool]:
    with ThreadPoolExecutor(len(clients)) as pool:
        return list(pool.map(McpClient.open, clients))


def _protocol_script(reviewer: ScriptedReviewer, start: Callable[..., McpClient]) -> None:
    client, unable = start(FORMS), start({})
    _open([client, unable])
    reviewer.approve_each(client)
    reviewer.without_forms(unable, "no elicitation")
    reviewer.each_tool(client, DENIALS | _LOST)
    time.sleep(_SETTLE)


def _full_script(
    reviewer: ScriptedReviewer, start: Callable[..., McpClient], linger: float
) -> None:
    """Approvals come first, so that every later write is a fault, and silence last, to wait."""
    newer = start(NAMED_FORMS, stateless=True)
    older = [start(FORMS) for _ in reviewer.tools[:_MOST_SILENT]]
    unable = {script: start(capabilities) for script, capabilities in CANNOT_ASK.items()}
    speaks_newer, speaks_older, *_ = _open([newer, *older, *unable.values()])
    # A server that speaks neither fails in the older, which is the protocol's.
    test_older = speaks_older or not speaks_newer
    clients = [older[0]] * test_older + [newer] * speaks_newer

    for client in clients:
        reviewer.approve_each(client)
        reviewer.lost_replies(client)
    if speaks_newer:
        reviewer.replays(newer)
    time.sleep(_SETTLE)  # For audit records that a server writes after it has answered.
    for script, capabilities in CANNOT_ASK.items():
        if test_older:
            reviewer.without_forms(unable[script], script)
        if speaks_newer:
            newer.capabilities = capabilities
            reviewer.without_forms(newer, script)
    newer.capabilities = NAMED_FORMS
    for client in clients:
        reviewer.each_tool(client, MALFORMED | DENIALS)
    if speaks_newer:
        reviewer.approve_after_denial(newer)
        reviewer.each_tool(newer, {"silence": lambda _: None})
    if test_older:
        reviewer.each_tool(older[0], _LOST)
        reviewer.stay_silent(older, linger)
    else:
        time.sleep(linger)


def _judged(evidence: Evidence, protocol_only: bool) -> Iterator[Check]:
    """The protocol is judged in its own revision, unless the server speaks only the newer."""
    older = evidence.revision(stateless=False)
    parts = [(protocol_checks.CHECKS, older if older.trials else evidence)]
    if not protocol_only:
        parts.append((extended_checks.CHECKS, evidence))
    return run_checks(
        (check.criterion, partial(check.run, seen)) for checks, seen in parts for check in checks
    )


def _report(name: str, checks: list[Check], strict: bool) -> Report:
    parts = {"protocol": _PROTOCOL, "extended": _EXTENDED}
    verdicts = {
        part: "pass" if Report("agent", name, own, "", strict).passed else "fail"
        for part, criteria in parts.items()
        if (own := tuple(check for check in checks if check.id in {each.id for each in criteria}))
    }
    return make_report(
        bundled(), "agent", name, checks, strict=strict, actors=["mcp-server"], verdicts=verdicts
    )
