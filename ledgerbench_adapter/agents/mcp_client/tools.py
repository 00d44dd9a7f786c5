"""Which tool to call, with what, and where its reply is."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ledgerbench_adapter.agents.request_map import map_request
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.wire import Request
from ledgerbench_adapter.settings import Settings

if TYPE_CHECKING:
    from mcp.types import CallToolResult, Tool

_ASKING_NAME = re.compile(r"(?<![A-Za-z])(?i:ask|answer)(?![a-z])")


def choose_tool(tools: Sequence["Tool"], wanted: str | None) -> "Tool":
    names = [tool.name for tool in tools]
    if not names:
        raise InputError("--agent mcp: the server has no tools. Give it one that takes a question.")
    if wanted in names:
        return tools[names.index(wanted)]
    signs: list[Callable[[Tool], object]] = [
        lambda tool: True,
        lambda tool: _ASKING_NAME.search(tool.name),
        lambda tool: "question" in _properties(tool),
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


def arguments_for(tool: "Tool", request: Request, options: Settings) -> dict[str, Any]:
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


def reply_text(result: "CallToolResult", response_map: Mapping[str, Any]) -> str:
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


def _fit(tool: "Tool", fields: dict[str, Any], fixed: Mapping[str, Any]) -> dict[str, Any]:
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


def _properties(tool: "Tool") -> dict[str, Any]:
    return tool.input_schema.get("properties") or {}


def _required(tool: "Tool") -> list[str]:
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
