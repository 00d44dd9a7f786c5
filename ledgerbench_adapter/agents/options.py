"""What the agents that run elsewhere can be told."""

from dataclasses import dataclass, field
from typing import Any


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
