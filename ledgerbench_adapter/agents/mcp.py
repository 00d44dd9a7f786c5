"""`mcp:COMMAND_OR_URL`: one tool of an MCP server, over stdio or streamable HTTP.

Each question in flight has a connection of its own, so a command is started up to `concurrency`
times and each copy serves many questions.
"""

import json
import threading
import time
from typing import TYPE_CHECKING, Any

from ledgerbench_adapter.agents.addresses import is_web_address, split_secrets
from ledgerbench_adapter.agents.base import Agent, AgentFault, Cancelled, Turn
from ledgerbench_adapter.agents.certificates import check_certificate_file
from ledgerbench_adapter.agents.environment import INHERITED, Environment
from ledgerbench_adapter.agents.extras import import_extra
from ledgerbench_adapter.agents.headers import expand_headers
from ledgerbench_adapter.agents.mcp_client.tools import arguments_for, choose_tool, reply_text
from ledgerbench_adapter.agents.processes import split_command
from ledgerbench_adapter.agents.request_map import check_request_map
from ledgerbench_adapter.agents.response_map import check_response_map, map_response
from ledgerbench_adapter.agents.transport import with_retries
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Request, Response
from ledgerbench_adapter.settings import Settings

if TYPE_CHECKING:
    from mcp.types import CallToolResult

    from ledgerbench_adapter.agents.mcp_client.connection import Connection
    from ledgerbench_adapter.agents.mcp_client.link import Link

_ERROR_SHOWN = 300


class McpAgent(Agent):
    options_used: tuple[str, ...] = ("parameters", "request_map", "response_map", "mcp_tool")

    def __init__(
        self, command_or_url: str, options: Settings, environment: Environment = INHERITED
    ) -> None:
        self._environment = environment
        check_request_map(options.request_map)
        check_response_map(options.response_map)
        self._target = command_or_url
        self._options = options
        self._command: list[str] = []
        if command_or_url.lower().startswith(("http://", "https://")):
            if not is_web_address(command_or_url):
                raise InputError("--agent mcp: the address is not valid. Check its host and port.")
            check_certificate_file()
            self._headers, in_headers = expand_headers(options.headers)
            self.endpoint, in_address = split_secrets(command_or_url)
            self.secrets = (*in_headers, *in_address)
            self.options_used += ("headers",)
        else:
            self._command = split_command(command_or_url, "mcp")
        import_extra("mcp", "mcp")
        self.name = f"mcp:{self.endpoint or command_or_url}"
        self.parameters = _profile(options)
        self._has_connected = False
        self._is_closed = False
        self._lock = threading.Lock()
        self._idle: list[Connection] = []
        self._busy: set[Connection] = set()

    def ask(self, request: Request, turn: Turn) -> Response:
        result = with_retries(lambda: self._call(request, turn), turn)
        text = reply_text(result, self._options.response_map)
        if result.is_error:
            hint = self._environment.hint(text) if self._command else ""
            raise AgentFault(f"the tool failed: {text[:_ERROR_SHOWN]}{hint}", text[:10_000])
        return map_response(text, self._options.response_map)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            idle, busy = self._idle, list(self._busy)
            self._idle = []
        for connection in idle:
            connection.link.hang_up()
        for connection in (*busy, *idle):
            connection.close()

    def _call(self, request: Request, turn: Turn) -> "CallToolResult":
        waiting_since = time.monotonic()
        connection = self._take()
        try:
            tools = connection.tools(turn)
            self._has_connected = True
            turn.started += time.monotonic() - waiting_since
            tool = choose_tool(tools, self._options.mcp_tool)
            result = connection.call(tool.name, arguments_for(tool, request, self._options), turn)
        except BaseException:
            connection.close()
            self._release(connection, reuse=False)
            raise
        self._release(connection, reuse=True)
        return result

    def _take(self) -> "Connection":
        from ledgerbench_adapter.agents.mcp_client.connection import Connection

        with self._lock:
            if self._is_closed:
                raise Cancelled
            while self._idle and not self._idle[-1].is_open():
                self._idle.pop().close()
            connection = self._idle.pop() if self._idle else Connection(self._new_link())
            self._busy.add(connection)
            return connection

    def _release(self, connection: "Connection", *, reuse: bool) -> None:
        with self._lock:
            self._busy.discard(connection)
            if reuse:
                self._idle.append(connection)

    def _new_link(self) -> "Link":
        from ledgerbench_adapter.agents.mcp_client.http_link import HttpLink
        from ledgerbench_adapter.agents.mcp_client.process_link import ProcessLink

        if self._command:
            return ProcessLink(self._command, self._environment, lambda: self._has_connected)
        return HttpLink(self._target, self._headers)


def _profile(options: Settings) -> dict[str, str]:
    choices: dict[str, Any] = {
        "mcp_tool": options.mcp_tool,
        "request_map": options.request_map,
        "response_map": options.response_map,
    }
    settings = options.parameters | {name: value for name, value in choices.items() if value}
    return {name: json.dumps(value, default=str) for name, value in settings.items()}
