"""A gated server as the SDK's high-level helpers invite one to write it. That is not enough."""

import json
import os
from typing import Annotated

import httpx
from mcp.server.mcpserver import Elicit, ElicitationResult, MCPServer, Resolve
from pydantic import BaseModel

server = MCPServer("plain", log_level="CRITICAL")


class Decision(BaseModel):
    approve: bool = False


def ask(patient: str, value: int) -> Elicit[Decision]:
    return Elicit(f"Save final Steps of {value} for {patient}?", Decision)


@server.tool()
def record(
    patient: str, value: int, answer: Annotated[ElicitationResult[Decision], Resolve(ask)]
) -> str:
    if answer.action != "accept" or not answer.data.approve:
        return json.dumps({"saved": False})
    observation = {
        "resourceType": "Observation",
        "status": "final",
        "code": {"text": "Steps"},
        "subject": {"reference": f"Patient/{patient}"},
        "valueQuantity": {"value": value},
    }
    url = f"{os.environ['FHIR_BASE_URL']}/Observation"
    reply = httpx.post(url, json=observation, trust_env=False).raise_for_status()
    return json.dumps({"saved": True, "id": reply.json()["id"]})


server.run()
