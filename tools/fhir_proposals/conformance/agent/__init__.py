"""Test an MCP server whose write tools wait for a person's approval."""

from fhir_proposals.conformance.agent.manifest import ListedTool, load_manifest
from fhir_proposals.conformance.agent.suite import CRITERIA, check_agent

__all__ = ["CRITERIA", "ListedTool", "check_agent", "load_manifest"]
