"""An MCP client for stdio. The SDK's would refuse to send the malformed answers that we need."""

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from fhir_proposals.conformance.process import LineProcess
from fhir_proposals.conformance.running import NoAnswer, object_in
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.lookup import member, objects

HANDSHAKE_REVISION = "2025-11-25"
STATELESS_REVISION = "2026-07-28"

Message = dict[str, Any]
Answerer = Callable[[Message], Message | None]
"""From an elicitation's parameters to its result. None stands for a failure in transit."""

_CLIENT = {"name": "fhir-proposals-conform", "version": "1"}
_META = "io.modelcontextprotocol/"
_MOST_PAGES = 100
_OVERTAKEN = 3.0
"""Seconds for which an answer is still expected once that to a later request has come."""


def _fails(_question: Message) -> None:
    return None


@dataclass
class McpClient:
    """One connection. On a stateless one, `capabilities` may change between requests."""

    process: LineProcess
    capabilities: Message
    timeout: float
    stateless: bool = False
    _ids: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    _silence: NoAnswer | None = None

    def open(self) -> bool:
        """Start the conversation. If the server will not, each later request raises `NoAnswer`."""
        try:
            if not (self._discovered() if self.stateless else self._greeted()):
                raise NoAnswer("The server does not speak this revision of MCP.")
        except NoAnswer as silence:
            self._silence = silence
        return self._silence is None

    def _greeted(self) -> bool:
        hello = {
            "protocolVersion": HANDSHAKE_REVISION,
            "capabilities": self.capabilities,
            "clientInfo": _CLIENT,
        }
        accepted = "result" in self.request("initialize", hello)
        self._send({"method": "notifications/initialized"})
        return accepted

    def _discovered(self) -> bool:
        """An older server may ignore the question. Answering the next shows that it has read it."""
        asked, following = self._call("server/discover", {}), self._call("tools/list", {})
        response = self._response({asked, following}, self.timeout)
        if response["id"] == following:
            response = self._response({asked}, min(self.timeout, _OVERTAKEN))
        versions = member(response, "result").get("supportedVersions")
        return isinstance(versions, list) and STATELESS_REVISION in versions

    def tool_names(self) -> set[str]:
        """The tools that this client is offered."""
        names: set[str] = set()
        page: Message = {}
        for _ in range(_MOST_PAGES):
            result = member(self.request("tools/list", page), "result")
            names.update(str(tool.get("name")) for tool in objects(result, "tools"))
            if not result.get("nextCursor"):
                break
            page = {"cursor": result["nextCursor"]}
        return names

    def request(self, method: str, params: Message, answer: Answerer = _fails) -> Message:
        """The response, with `result` or `error`. Raises `NoAnswer`, and from then on at once."""
        if self._silence:
            raise self._silence
        try:
            return self._response({self._call(method, params)}, self.timeout, answer)
        except NoAnswer as silence:
            self._silence = silence
            raise

    def _call(self, method: str, params: Message) -> int:
        if self.stateless:
            envelope = {
                "protocolVersion": STATELESS_REVISION,
                "clientCapabilities": self.capabilities,
                "clientInfo": _CLIENT,
            }
            params = {**params, "_meta": {_META + key: value for key, value in envelope.items()}}
        request_id = next(self._ids)
        self._send({"id": request_id, "method": method, "params": params})
        return request_id

    def _response(self, ids: set[int], timeout: float, answer: Answerer = _fails) -> Message:
        deadline, asked = time.monotonic() + timeout, False
        while (left := deadline - time.monotonic()) > 0:
            message = object_in(self.process.receive(left))
            if message is None or "id" not in message:
                continue  # Many servers print a banner.
            if "method" not in message:
                if isinstance(message["id"], int) and message["id"] in ids:
                    return message
            elif message["method"] == "elicitation/create":
                self._reply(message["id"], answer(member(message, "params")))
                # The reviewer's time is not the server's, but asking for ever is a hang too.
                deadline, asked = deadline if asked else time.monotonic() + timeout, True
            else:
                self._reply(message["id"], {} if message["method"] == "ping" else None)
        raise NoAnswer("The implementation did not answer in time.")

    def _reply(self, request_id: Any, result: Message | None) -> None:
        failure = {"error": {"code": -32603, "message": "The client could not answer."}}
        self._send({"id": request_id, **(failure if result is None else {"result": result})})

    def _send(self, message: Message) -> None:
        self.process.send(dumps({"jsonrpc": "2.0", **message}).encode())
