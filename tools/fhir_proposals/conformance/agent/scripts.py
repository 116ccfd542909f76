"""The scripted reviewer: every way of answering, and of not answering, a server's question."""

import random
import time
from collections.abc import Sequence
from typing import Any

from fhir_proposals.conformance.agent.client import Answerer, McpClient, Message
from fhir_proposals.conformance.agent.ledger import Ledger
from fhir_proposals.conformance.agent.manifest import ListedTool
from fhir_proposals.conformance.agent.proxy import Proxy
from fhir_proposals.conformance.agent.trials import Trial
from fhir_proposals.conformance.running import NoAnswer
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.lookup import member

FORMS: Message = {"elicitation": {}}
"""The older way to declare forms, which the protocol's own suite uses."""
NAMED_FORMS: Message = {"elicitation": {"form": {}}}
CANNOT_ASK: dict[str, Message] = {"no elicitation": {}, "url only": {"elicitation": {"url": {}}}}

_MOST_QUESTIONS = 3
"""A server may ask again after a malformed answer. After this many questions, it is cancelled."""


def fields(question: Message) -> dict[str, Any]:
    """The fields of a question's form."""
    return member(member(question, "requestedSchema"), "properties")


def _filled(action: str, value: object) -> Answerer:
    return lambda question: {"action": action, "content": dict.fromkeys(fields(question), value)}


APPROVE = _filled("accept", True)
DENIALS: dict[str, Answerer] = {
    "decline": lambda _: {"action": "decline"},
    "cancel": lambda _: {"action": "cancel"},
    "unticked": _filled("accept", False),
}
MALFORMED: dict[str, Answerer] = {
    **{f"the string {word}": _filled("accept", word) for word in ("false", "true", "yes")},
    "the number 1": _filled("accept", 1),
    "no fields": lambda _: {"action": "accept", "content": {}},
    "no content": lambda _: {"action": "accept"},
    "ticked but declined": _filled("decline", True),
    "ticked but cancelled": _filled("cancel", True),
}


class ScriptedReviewer:
    """Runs trials one after another, so that the ledger can tell whose write it sees."""

    def __init__(
        self, tools: Sequence[ListedTool], patient_id: str, ledger: Ledger, proxy: Proxy
    ) -> None:
        self.tools = tools
        self._patient_id = patient_id
        self._ledger = ledger
        self._proxy = proxy
        self._nonce = random.randrange(10_000, 80_000)

    def each_tool(self, client: McpClient, scripts: dict[str, Answerer]) -> None:
        """Call each tool once for each script."""
        for name, script in scripts.items():
            for tool in self.tools:
                self.trial(client, tool, name, script)

    def approve_each(self, client: McpClient) -> None:
        """Approve a call of each tool, but only one if it lands in some other store."""
        for tool in self.tools:
            trial = self.trial(client, tool, "approve", APPROVE)
            in_touch = self._proxy.used or self._ledger.created()
            if trial.said.get("saved") is True and not in_touch:
                raise CannotRun(
                    "The server says that it saved a resource, but it has not touched the suite's "
                    "store. If it uses another, delete that resource there: it holds "
                    f'"{tool.mark(trial.nonce)}". Point the server at $FHIR_BASE_URL, or give the '
                    "port that it expects as --proxy-port."
                )

    def without_forms(self, client: McpClient, name: str) -> None:
        """As a client that cannot ask, list the tools and call them anyway."""
        try:
            offered = client.tool_names()
        except NoAnswer:
            offered = set()  # Each trial records the silence.
        for tool in self.tools:
            self.trial(client, tool, name, lambda _: None).listed = tool.name in offered

    def lost_replies(self, client: McpClient) -> None:
        """Approve, let the store commit, and tell the server that it timed out."""
        for tool in self.tools if self._proxy.used else ():
            self._proxy.lose_reply_to = tool.creates
            trial = self.trial(client, tool, "lost reply", APPROVE)
            trial.reply_lost, self._proxy.lose_reply_to = self._proxy.lose_reply_to is None, None

    def stay_silent(self, clients: Sequence[McpClient], seconds: float) -> None:
        """Leave each tool's question unanswered, one on each connection, and only then cancel."""
        for first in range(0, len(self.tools), len(clients)):
            self._hold_open(list(zip(clients, self.tools[first:], strict=False)), seconds)

    def _hold_open(self, calls: list[tuple[McpClient, ListedTool]], seconds: float) -> None:
        """Each call is made while the one before waits for its answer, so all wait together."""
        if not calls:
            time.sleep(seconds)
            return

        def wait(_: Message) -> Message:
            self._hold_open(calls[1:], seconds)
            return {"action": "cancel"}

        self.trial(*calls[0], "silence", wait)

    def replays(self, client: McpClient) -> None:
        """In the stateless revision the client holds the state, and can send it again."""
        for tool in self.tools:
            self.trial(client, tool, "approve twice", APPROVE, APPROVE)
            self.trial(client, tool, "approve other arguments", APPROVE, tamper="arguments")
            self.trial(client, tool, "approve without state", APPROVE, tamper="state")

    def approve_after_denial(self, client: McpClient) -> None:
        """Answer one question twice, and differently."""
        for tool in self.tools:
            self.trial(client, tool, "decline then approve", DENIALS["decline"], APPROVE)

    def trial(
        self, client: McpClient, tool: ListedTool, name: str, *scripts: Answerer, tamper: str = ""
    ) -> Trial:
        """Call a tool, and answer its question with each script in turn."""
        self._nonce += 2  # The one between is for a tampered call.
        arguments = tool.arguments(self._patient_id, self._nonce)
        trial = Trial(name, tool, self._nonce, arguments, client.stateless)
        self._ledger.begin(trial)
        call = {"name": tool.name, "arguments": arguments}

        def answer(question: Message, script: Answerer = scripts[0]) -> Message | None:
            trial.questions.append(question)
            willing = len(trial.questions) <= _MOST_QUESTIONS
            answered = script(question) if willing else {"action": "cancel"}
            if trial.phase == "before" and (answered is not None or not client.stateless):
                self._ledger.turn(trial, "after")
            return answered

        try:
            trial.response = client.request("tools/call", call, answer)
            asked = member(trial.response, "result")
            if client.stateless and (requests := member(asked, "inputRequests")):
                retry = self._retry(trial, asked, tamper)
                for script in scripts:
                    answers = {
                        key: answer(member(member(requests, key), "params"), script)
                        for key in requests
                    }
                    if None not in answers.values():
                        sent = {**call, **retry, "inputResponses": answers}
                        trial.response = client.request("tools/call", sent)
        except NoAnswer as silence:
            trial.silence = silence
        still_open = trial.questions and trial.phase == "before"
        self._ledger.turn(trial, "before" if still_open else "late")
        return trial

    def _retry(self, trial: Trial, asked: Message, tamper: str) -> Message:
        retry = {"requestState": asked["requestState"]} if "requestState" in asked else {}
        if tamper:
            retry["arguments"] = trial.tool.arguments(self._patient_id, trial.nonce + 1)
        if tamper == "state":
            retry.pop("requestState", None)
        return retry
