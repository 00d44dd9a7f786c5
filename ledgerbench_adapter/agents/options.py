"""What the agents that run elsewhere can be told."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from ledgerbench_adapter.agents.environment import INHERITED, Environment

_FLAGS = {
    "base_url": "--base-url",
    "parameters": "--parameter",
    "headers": "--header",
    "request_map": "--request-map",
    "response_map": "--response-map",
    "mcp_tool": "--mcp-tool",
}


@dataclass(frozen=True)
class AgentOptions:
    base_url: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    """Sent with each request to a model or an MCP tool, such as `temperature`."""
    headers: dict[str, str] = field(default_factory=dict)
    """A value may name environment variables, as in "Bearer ${TOKEN}"."""
    request_map: dict[str, Any] = field(default_factory=dict)
    response_map: dict[str, Any] = field(default_factory=dict)
    mcp_tool: str | None = None
    environment: Environment = INHERITED

    def flags_beyond(self, used: Collection[str]) -> list[str]:
        """The flag of each option that is set, and is not among those."""
        return [flag for name, flag in _FLAGS.items() if name not in used and getattr(self, name)]
