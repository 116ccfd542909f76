"""Ways to get between a host and its Store at one step of an execution."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import httpx

from fhir_proposals.conformance.host.calls import FHIR_JSON, Call
from fhir_proposals.conformance.host.scene import Scene
from fhir_proposals.conformance.host.store import Exchange
from fhir_proposals.conformance.running import Failed, require
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import Request, Response, StoreError
from fhir_proposals.store.sandbox.media import reply

CarryOut = Callable[[Exchange], httpx.Response]
Commit = Callable[[Resource], list[Response]]
Answering = Callable[[Exchange, CarryOut], httpx.Response]

_HOLD = 3.0
"""Seconds for which a request is held for another call, which the host may be keeping waiting."""


def failure(status: int, **headers: str) -> httpx.Response:
    """An error, as a Store or a gateway gives it."""
    outcome = StoreError(status, "The conformance suite made this request fail.").outcome()
    return reply(status, outcome, headers={k.replace("_", "-"): v for k, v in headers.items()})


def cut_short() -> httpx.Response:
    """An answer that promises a body, so that the connection is closed for want of it."""
    return httpx.Response(200, headers={"Content-Type": FHIR_JSON, "Content-Length": "1000"})


def losing_the_answer(lost: httpx.Response) -> Answering:
    """Carry a request out, and give `lost` in place of its answer."""

    def answer(exchange: Exchange, carry_out: CarryOut) -> httpx.Response:
        carry_out(exchange)
        return lost

    return answer


def instead_of(
    scene: Scene, when: Callable[[Exchange], object], answer: Answering, *, always: bool = False
) -> None:
    """Have `answer` deal with the first request that fits, or with each."""
    earlier, unused = scene.interference.exchange, threading.Lock()

    def interfere(exchange: Exchange, carry_out: CarryOut) -> httpx.Response:
        if when(exchange) and (always or unused.acquire(blocking=False)):
            return answer(exchange, carry_out)
        return earlier(exchange, carry_out)

    scene.interference.exchange = interfere


def instead_of_commit(scene: Scene, answer: Answering, *, always: bool = False) -> None:
    """The same, for the request that would change the chart."""
    instead_of(scene, lambda exchange: exchange.aims_at_chart, answer, always=always)


def before(scene: Scene, when: Callable[[Exchange], object], action: Callable[[], object]) -> None:
    """Do something while the first request that fits is on its way."""

    def answer(exchange: Exchange, carry_out: CarryOut) -> httpx.Response:
        action()
        return carry_out(exchange)

    instead_of(scene, when, answer)


def before_commit(scene: Scene, action: Callable[[], object]) -> None:
    """Do something after the host's last look, and before its transaction arrives."""
    before(scene, lambda exchange: exchange.aims_at_chart, action)


def after_claim(scene: Scene, task: str, action: Callable[[], object]) -> None:
    """Do something once the Task is executing, and before the host hears that it is."""
    unused = threading.Lock()

    def answer(exchange: Exchange, carry_out: CarryOut) -> httpx.Response:
        response = carry_out(exchange)
        if scene.state(task) == "executing" and unused.acquire(blocking=False):
            action()
        return response

    instead_of(scene, lambda exchange: updates(exchange, task), answer, always=True)


def updates(exchange: Exchange, task: str) -> bool:
    """Whether a request writes a Task, and is not the commit."""
    writes = (each.url for each in exchange.sent if not each.reads)
    return not exchange.aims_at_chart and task in writes


def claims(exchange: Exchange, task: str) -> bool:
    """Whether a request moves a Task on from waiting. A probe sends it back as it is."""
    statuses = (each.resource.get("status") for each in exchange.sent if each.url == task)
    return updates(exchange, task) and "requested" not in statuses


class Overtaking:
    """A second call, which is made while a request of the first is held."""

    def __init__(self, make_call: Callable[[], Call]) -> None:
        self._make_call = make_call
        self._result: Future[Call] = Future()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def _run(self) -> None:
        try:
            self._result.set_result(self._make_call())
        except Failed as error:
            self._result.set_exception(error)

    def start(self) -> None:
        """Make the call, and give it time to finish."""
        self._thread.start()
        self._thread.join(_HOLD)

    def result(self, first: Call) -> Call:
        """The call, once it has ended."""
        require(self._thread.ident, "The approval never reached the Store.", str(first))
        return self._result.result()


def show_reads(scene: Scene, shown: Callable[[Request, Resource], Any]) -> None:
    """Let `shown` alter the answer to each read and search, in place, or raise `StoreError`."""

    def interfere(request: Request, proceed: Callable[[Request], Response]) -> Response:
        response = proceed(request)
        if request.method == "GET" and response.resource:
            shown(request, response.resource)
        return response

    scene.interference.interaction = interfere
