"""The parts of the `mcp:` agent. All but `tools` import the MCP SDK."""
