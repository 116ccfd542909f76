"""The MCP server through which an agent reads a chart and proposes changes. It cannot approve."""
