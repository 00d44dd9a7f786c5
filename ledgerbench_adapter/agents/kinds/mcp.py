"""`mcp:COMMAND_OR_URL`: one tool of an MCP server, over stdio or streamable HTTP.

Each question in flight has a connection of its own, so a command is started up to `concurrency`
times and each copy serves many questions.
"""

import json
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mcp.types import CallToolResult, Tool

from ledgerbench_adapter.agents.base import Agent, Setup, Turn, with_retries
from ledgerbench_adapter.agents.failures import AgentFault, Cancelled, status_fault, unless_outage
from ledgerbench_adapter.agents.mcp_connection import Connection, HttpLink, Link, ProcessLink
from ledgerbench_adapter.agents.processes import Command
from ledgerbench_adapter.agents.replies import check_response_map, read_reply
from ledgerbench_adapter.agents.request_map import check_request_map, map_request
from ledgerbench_adapter.agents.web import (
    check_certificate_file,
    expand_headers,
    is_web_address,
    split_secrets,
)
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.wire import Request, Response
from ledgerbench_adapter.settings import Settings

_ERROR_SHOWN = 300

_ASKING_NAME = re.compile(r"(?<![A-Za-z])(?i:ask|answer)(?![a-z])")

_DBT_TOOL = "text_to_sql"
_FAILURE = re.compile(r"\s*(?:an? )?(?:\w+ ?)?(?:error|exception|failed)\b", re.IGNORECASE)
_OUTAGE_STATUS = re.compile(r"\b(?:error|http|status|code)\W+(40[1238]|429|5\d\d)\b", re.I)


class McpAgent(Agent):
    options_used: tuple[str, ...] = ("parameters", "request_map", "response_map", "mcp_tool")

    def __init__(self, setup: Setup) -> None:
        self._options = options = setup.settings
        check_request_map(options.request_map)
        check_response_map(options.response_map)
        self._target = setup.argument
        self._command: Command | None = None
        if self._target.lower().startswith(("http://", "https://")):
            if not is_web_address(self._target):
                raise InputError("--agent mcp: the address is not valid. Check its host and port.")
            check_certificate_file()
            self._headers, in_headers = expand_headers(options.headers)
            self.endpoint, in_address = split_secrets(self._target)
            self.secrets = (*in_headers, *in_address)
            self.options_used += ("headers",)
        else:
            self._command = Command(setup.spec, setup.environment)
        self.name = f"mcp:{self.endpoint or self._target}"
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
            hint = self._command.environment.hint(text) if self._command else ""
            raise AgentFault(f"the tool failed: {text[:_ERROR_SHOWN]}{hint}", text[:10_000])
        return read_reply(text, self._options.response_map)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            idle, busy = self._idle, list(self._busy)
            self._idle = []
        for connection in idle:
            connection.link.hang_up()
        for connection in (*busy, *idle):
            connection.close()

    def _call(self, request: Request, turn: Turn) -> CallToolResult:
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
        text = unless_outage(reply_text(result, {}))
        # dbt's tool reports a failure as ordinary text, which must not be read as a refusal.
        if tool.name == _DBT_TOOL and (result.is_error or _FAILURE.match(text)):
            if status := _OUTAGE_STATUS.search(text):
                raise status_fault(int(status[1]), {}, text)
            return result.model_copy(update={"is_error": True})
        return result

    def _take(self) -> Connection:
        with self._lock:
            if self._is_closed:
                raise Cancelled
            while self._idle and not self._idle[-1].is_open():
                self._idle.pop().close()
            connection = self._idle.pop() if self._idle else Connection(self._new_link())
            self._busy.add(connection)
            return connection

    def _release(self, connection: Connection, *, reuse: bool) -> None:
        with self._lock:
            self._busy.discard(connection)
            if reuse:
                self._idle.append(connection)

    def _new_link(self) -> Link:
        if self._command:
            return ProcessLink(self._command, lambda: self._has_connected)
        return HttpLink(self._target, self._headers)


def _profile(options: Settings) -> dict[str, str]:
    choices: dict[str, Any] = {
        "mcp_tool": options.mcp_tool,
        "request_map": options.request_map,
        "response_map": options.response_map,
    }
    settings = options.parameters | {name: value for name, value in choices.items() if value}
    return {name: json.dumps(value, default=str) for name, value in settings.items()}


def choose_tool(tools: Sequence[Tool], wanted: str | None) -> Tool:
    names = [tool.name for tool in tools]
    if not names:
        raise InputError("--agent mcp: the server has no tools. Give it one that takes a question.")
    if wanted in names:
        return tools[names.index(wanted)]
    signs: list[Callable[[Tool], object]] = [
        lambda tool: True,
        lambda tool: _ASKING_NAME.search(tool.name),
        lambda tool: "question" in _properties(tool),
        lambda tool: tool.name == _DBT_TOOL,
    ]
    for sign in () if wanted else signs:
        if len(found := list(filter(sign, tools))) == 1:
            return found[0]
    problem = (
        f"the server has no tool '{wanted}'.{did_you_mean(wanted, names)}"
        if wanted
        else "it is not clear which tool takes the questions."
    )
    raise InputError(f"--agent mcp: {problem} Set --mcp-tool to one of: {', '.join(names)}.")


def arguments_for(tool: Tool, request: Request, options: Settings) -> dict[str, Any]:
    if not options.request_map and "history" not in _properties(tool):
        request = request.retold()
    fields = map_request(request, options.request_map)
    if not options.request_map:
        fields = _fit(tool, fields, options.parameters)
    arguments = options.parameters | fields
    if missing := [name for name in _required(tool) if name not in arguments]:
        raise InputError(
            f"--agent mcp: the tool '{tool.name}' also needs {', '.join(missing)}. "
            "Give fixed values in `parameters`, or all its arguments in --request-map."
        )
    return arguments


def reply_text(result: CallToolResult, response_map: Mapping[str, Any]) -> str:
    text = "\n".join(block.text for block in result.content if block.type == "text")
    structured = result.structured_content
    if not structured or (result.is_error and text):
        return text
    # The SDKs wrap what is not an object as {"result": ...}, which a map may or may not expect.
    paths = [path for path in response_map.values() if isinstance(path, str)]
    is_wrapped = isinstance(structured, dict) and list(structured) == ["result"]
    if is_wrapped and not any(re.match(r"\$?\.?result\b", path) for path in paths):
        structured = structured["result"]
    if isinstance(structured, str):
        return structured
    # Structured numbers have been through floats. The text keeps the digits as they were stated.
    return text if _parsed(text) == structured else json.dumps(structured)


def _fit(tool: Tool, fields: dict[str, Any], fixed: Mapping[str, Any]) -> dict[str, Any]:
    properties = _properties(tool)
    if not properties and tool.input_schema.get("additionalProperties") is not False:
        return fields
    required = _required(tool)
    taken = {name: value for name, value in fields.items() if name in properties}
    if taken.get("context_pack", "") is None:
        if "context_pack" not in required:
            del taken["context_pack"]
        elif "null" not in _types(properties["context_pack"]):
            taken["context_pack"] = ""
    if "question" in taken:
        return taken
    others = [name for name in properties if name not in fields and name not in fixed]
    holders = {"string": fields["question"], "object": fields}
    candidates = [
        {name: holders[kind]}
        for name in [name for name in others if name in required] or others
        for kind in _types(properties[name]) & holders.keys()
    ]
    if len(candidates) != 1:
        raise InputError(
            f"--agent mcp: it is not clear where the tool '{tool.name}' takes the question. Its "
            f"arguments are: {', '.join(properties) or 'none'}. Set --request-map, "
            'as in {prompt: "{question}"}.'
        )
    return taken | candidates[0]


def _properties(tool: Tool) -> dict[str, Any]:
    return tool.input_schema.get("properties") or {}


def _required(tool: Tool) -> list[str]:
    return tool.input_schema.get("required") or []


def _types(schema: Any) -> set[str]:
    if not isinstance(schema, dict):
        return {"string"}
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return {kind for choice in choices for kind in _types(choice)}
    kinds = schema.get("type", "object" if "$ref" in schema else "string")
    return {kinds} if isinstance(kinds, str) else set(kinds)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
