"""Our MCP server on a chart, called through the SDK's own client."""

import json

import anyio
import mcp_types as types
from mcp import Client

from fhir_proposals.agent.opening import open_desk
from fhir_proposals.agent.server import make_server
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.review import Host
from fhir_proposals.store.sandbox import Sandbox
from tests.conftest import EXAMPLES

YES = types.ElicitResult(action="accept", content={"approve": True})
LATER = types.ElicitResult(action="accept", content={"approve": False, "defer": True})
NO = types.ElicitResult(action="decline")


class Room:
    """A chart, a server on it, and a person who gives one answer."""

    def __init__(self, chart=EXAMPLES / "chart", **rules):
        self.sandbox = Sandbox(
            chart if isinstance(chart, MemoryStore) else MemoryStore.from_folder(chart)
        )
        self.store = self.sandbox.store
        self.before = self.store.resources()
        self.host = Host(self.sandbox.client(), sleep=lambda _: None, **rules)
        self.shown = []

    def call(
        self,
        tool,
        arguments,
        answer=YES,
        *,
        mode="gated",
        revision="legacy",
        meanwhile=None,
        **people,
    ):
        async def ask(_, params):
            self.shown.append(params.message)
            if meanwhile:
                meanwhile()
            return answer

        async def talk():
            server = make_server(open_desk(self.host, mode, **people))
            async with Client(server, mode=revision, elicitation_callback=answer and ask) as client:
                self.tools = {t.name: t.input_schema for t in (await client.list_tools()).tools}
                return (await client.call_tool(tool, arguments)).content[0].text

        text = anyio.run(talk)
        return json.loads(text) if text.startswith("{") else text

    def read(self, tool, mode="gated", **arguments):
        return json.loads(self.call(tool, arguments, mode=mode).split("\n")[1])

    @property
    def untouched(self):
        return self.store.resources() == self.before

    def dose(self):
        return self.store.read("MedicationRequest/lisinopril")["dosageInstruction"][0][
            "doseAndRate"
        ][0]["doseQuantity"]["value"]
