"""Chat models behind the vendors' SDKs, in one shape, for agents and for the judge."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl

from ledgerbench_adapter.agents.base import (
    CONNECT_SECONDS,
    Turn,
    finish_in_time,
    missing_extra,
    with_retries,
)
from ledgerbench_adapter.agents.failures import (
    STOPPED,
    AgentFault,
    TransportFault,
    connection_fault,
    status_fault,
    unless_outage,
)
from ledgerbench_adapter.agents.web import check_certificate_file, is_web_address, split_secrets
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Usage

# In the vendor's own format.
Message = dict[str, Any]
# The SDKs insist on a key, which local servers ignore.
NO_KEY = "unused"

# Thinking counts towards it.
_DEFAULT_MAX_TOKENS = 16_000
# What Anthropic charges for a cached token, as a multiple of the price of input.
_CACHE_WRITE_PRICE = 1.25
_CACHE_READ_PRICE = 0.1

_OWN_FIELDS = ("model", "messages", "system", "input", "instructions", "tools", "stream")
# The Responses API has none of these, and a server may ignore them in silence.
_CHAT_ONLY = {"seed", "stop", "response_format", "frequency_penalty", "presence_penalty"}
_NOT_SERVED = (404, 405, 501)
_REJECTED = (400, 415, 422)

_AT_THE_LIMIT = "at its limit of tokens, which --parameter max_tokens=N raises"
_STOPS = {
    "length": _AT_THE_LIMIT,
    "max_tokens": _AT_THE_LIMIT,
    "max_output_tokens": _AT_THE_LIMIT,
    "model_context_window_exceeded": "by a full context window",
    "content_filter": "by the vendor's content filter",
    "refusal": "by the vendor's safety rules",
}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Any


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[ToolCall, ...]
    usage: Usage
    message: Message
    """To append to the conversation."""
    stop: str | None = None
    """Why the model did not finish, if it did not."""
    cache_surcharge: float = 0
    """As in `Turn`."""


class ChatModel(ABC):
    def __init__(
        self,
        sdk: ModuleType,
        new_client: Callable[..., Any],
        name: str,
        base_url: str | None,
        parameters: dict[str, Any],
    ) -> None:
        check_certificate_file()
        # The SDKs would add their paths after the query, so it is given apart.
        address, _, query = (base_url or "").partition("?")
        self._sdk = sdk
        self._client = new_client(
            base_url=address or None, default_query=dict(parse_qsl(query)), max_retries=0
        )
        self.name = name
        self.parameters = parameters
        self.endpoint, in_address = split_secrets(f"{self._client.base_url}?{query}")
        keys = (self._client.api_key, getattr(self._client, "auth_token", None), *in_address)
        self.secrets = tuple(key for key in keys if key and key != NO_KEY)

    def reply(
        self, system: str, messages: list[Message], tools: Sequence[Tool], turn: Turn
    ) -> Reply:
        def send() -> Reply:
            timeout = self._sdk.Timeout(turn.seconds_left(), connect=CONNECT_SECONDS)
            reply = self._send(system, messages, tools, timeout)
            # A gateway may put its notice in the model's mouth.
            if not reply.calls:
                unless_outage(reply.text)
            return reply

        is_opening = _is_opening(messages)
        return with_retries(lambda: self._translated(send, turn, is_opening), turn)

    @abstractmethod
    def tool_results(self, results: Sequence[tuple[ToolCall, str]]) -> list[Message]: ...

    def close(self) -> None:
        self._client.close()

    @abstractmethod
    def _send(
        self, system: str, messages: list[Message], tools: Sequence[Tool], timeout: Any
    ) -> Reply: ...

    def _translated(self, send: Callable[[], Reply], turn: Turn, is_opening: bool) -> Reply:
        """Both SDKs name their errors alike."""
        try:
            return finish_in_time(send, turn)
        except self._sdk.APIStatusError as error:
            fault = status_fault(error.status_code, error.response.headers, error.response.text)
            # Before the model has said anything, a rejection is about the set-up.
            if is_opening and isinstance(fault, AgentFault):
                fault = TransportFault(str(fault), retry=False)
            raise fault from error
        except self._sdk.APIConnectionError as error:
            if type(error.__cause__).__name__ == "ReadTimeout":
                raise turn.timed_out() from error
            raise connection_fault(error.__cause__ or error, "no connection") from None
        except (self._sdk.APIError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise TransportFault(f"the server's reply is not a chat reply: {error}") from error


def _is_opening(messages: list[Message]) -> bool:
    """Every round but the first ends in a tool's result, and not in the user's own words."""
    return messages[-1].get("role") == "user" and isinstance(messages[-1]["content"], str)


def _served(raw: Any) -> Any:
    """The SDKs take any body of an HTTP 200 for a reply, even an error."""
    reply = raw.parse()
    if isinstance(reply, str) or getattr(reply, "error", None):
        unless_outage(raw.http_response.text, raw.headers)
    return reply


def _stop(reason: str | None) -> str | None:
    return f"{STOPPED} {_STOPS[reason]} ({reason})" if reason in _STOPS else None


class OpenAIModel(ChatModel):
    """The Responses API where the server has it, and otherwise Chat Completions."""

    def __init__(self, name: str, base_url: str | None, parameters: dict[str, Any]) -> None:
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not base_url:
            raise InputError(
                f"openai:{name} needs OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
            )
        sdk = _sdk("openai")
        new_client = partial(sdk.OpenAI, api_key=key or NO_KEY)
        super().__init__(sdk, new_client, name, base_url, parameters)
        self._has_responses = False if _CHAT_ONLY & parameters.keys() else None
        """None until a reply has shown it."""

    def tool_results(self, results: Sequence[tuple[ToolCall, str]]) -> list[Message]:
        return [
            {"role": "tool", "tool_call_id": call.id, "content": text} for call, text in results
        ]

    def _send(
        self, system: str, messages: list[Message], tools: Sequence[Tool], timeout: Any
    ) -> Reply:
        # A conversation stays with the API that it began on.
        has_responses = (
            self._has_responses
            if _is_opening(messages)
            else any("output" in each for each in messages)
        )
        if has_responses is not None:
            send = self._respond if has_responses else self._complete
            return send(system, messages, tools, timeout)
        rejection = None
        try:
            reply = self._respond(system, messages, tools, timeout)
            self._has_responses = True
            return reply
        except self._sdk.APIStatusError as error:
            if error.status_code not in (*_NOT_SERVED, *_REJECTED):
                raise
            # Local servers may have only a part of the Responses API.
            rejection = error if error.status_code in _REJECTED else None
        except (AttributeError, TypeError):
            pass  # The server answers every path, but not with a response.
        try:
            reply = self._complete(system, messages, tools, timeout)
        except self._sdk.APIStatusError as error:
            if rejection and error.status_code in (*_NOT_SERVED, *_REJECTED):
                raise rejection from error
            raise
        self._has_responses = False
        return reply

    def _respond(
        self, system: str, messages: list[Message], tools: Sequence[Tool], timeout: Any
    ) -> Reply:
        offered = [{"type": "function", "strict": False, **asdict(tool)} for tool in tools]
        raw = self._client.responses.with_raw_response.create(
            model=self.name,
            instructions=system,
            input=[item for message in messages for item in _input_items(message)],
            # The vendor keeps no rows of the warehouse, so the model's thoughts travel with us.
            store=False,
            include=["reasoning.encrypted_content"],
            timeout=timeout,
            extra_body=_for_responses(self.parameters),
            **({"tools": offered} if tools else {}),
        )
        response = _served(raw)
        parts = [
            part
            for item in response.output
            if item.type == "message" and getattr(item, "phase", None) != "commentary"
            for part in item.content
        ]
        reason = getattr(response.incomplete_details, "reason", None)
        if any(part.type == "refusal" for part in parts):
            reason = "refusal"
        stop = _stop(reason)
        if not stop and response.status not in (None, "completed"):
            stop = f"{STOPPED} ({reason or getattr(response.error, 'code', response.status)})"
        dump = {"exclude_none": True, "by_alias": True, "warnings": False}
        return Reply(
            text="".join(part.refusal if part.type == "refusal" else part.text for part in parts),
            calls=tuple(
                ToolCall(item.call_id, item.name, _arguments(item.arguments))
                for item in response.output
                if item.type == "function_call"
            ),
            usage=_usage(response.usage, "input_tokens", "output_tokens"),
            message={"output": [item.model_dump(**dump) for item in response.output]},
            stop=stop,
        )

    def _complete(
        self, system: str, messages: list[Message], tools: Sequence[Tool], timeout: Any
    ) -> Reply:
        offered = [{"type": "function", "function": asdict(tool)} for tool in tools]
        raw = self._client.chat.completions.with_raw_response.create(
            model=self.name,
            messages=[{"role": "system", "content": system}, *messages],
            timeout=timeout,
            extra_body=self.parameters,
            **({"tools": offered} if tools else {}),
        )
        completion = _served(raw)
        message = completion.choices[0].message
        refusal = getattr(message, "refusal", None)
        calls = tuple(
            ToolCall(call.id, call.function.name, _arguments(call.function.arguments))
            for call in message.tool_calls or ()
        )
        return Reply(
            text=_text(message.content or refusal or ""),
            calls=calls,
            usage=_usage(completion.usage, "prompt_tokens", "completion_tokens"),
            message=message.model_dump(exclude_none=True, warnings=False),
            stop=_stop("refusal" if refusal else completion.choices[0].finish_reason),
        )


def _input_items(message: Message) -> list[Message]:
    if message.get("role") == "tool":
        result = {"call_id": message["tool_call_id"], "output": message["content"]}
        return [{"type": "function_call_output", **result}]
    return list(message.get("output", [message]))


def _for_responses(parameters: dict[str, Any]) -> dict[str, Any]:
    """So that one settings file serves both APIs."""
    body = dict(parameters)
    for name in ("max_tokens", "max_completion_tokens"):
        if name in body:
            body["max_output_tokens"] = body.pop(name)
    for name, group, key in (
        ("reasoning_effort", "reasoning", "effort"),
        ("verbosity", "text", "verbosity"),
    ):
        if name in body:
            body[group] = {**body.get(group, {}), key: body.pop(name)}
    return body


def _usage(usage: Any, tokens_in: str, tokens_out: str) -> Usage:
    """OpenAI's count of input includes the cached tokens."""
    return Usage(
        input_tokens=getattr(usage, tokens_in, None),
        output_tokens=getattr(usage, tokens_out, None),
        # Some gateways add the price of the call.
        cost_usd=getattr(usage, "cost", None),
    )


def _text(content: Any) -> str:
    """Some compatible servers send a list of parts."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")


def _arguments(text: Any) -> Any:
    try:
        return json.loads(text, strict=False)
    except (TypeError, ValueError, RecursionError):
        return text


class AnthropicModel(ChatModel):
    def __init__(self, name: str, base_url: str | None, parameters: dict[str, Any]) -> None:
        if not (os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")):
            raise InputError(f"anthropic:{name} needs ANTHROPIC_API_KEY. Set it and try again.")
        sdk = _sdk("anthropic")
        super().__init__(sdk, sdk.Anthropic, name, base_url, parameters)

    def tool_results(self, results: Sequence[tuple[ToolCall, str]]) -> list[Message]:
        blocks = [
            {"type": "tool_result", "tool_use_id": call.id, "content": text}
            for call, text in results
        ]
        return [{"role": "user", "content": blocks}]

    def _send(
        self, system: str, messages: list[Message], tools: Sequence[Tool], timeout: Any
    ) -> Reply:
        offered = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in tools
        ]
        raw = self._client.messages.with_raw_response.create(
            model=self.name,
            max_tokens=_DEFAULT_MAX_TOKENS + self._thinking_budget(),
            system=[{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            messages=messages,
            timeout=timeout,
            extra_body=self.parameters,
            **({"tools": offered} if tools else {}),
        )
        message = _served(raw)
        fresh = getattr(message.usage, "input_tokens", None)
        written = getattr(message.usage, "cache_creation_input_tokens", None) or 0
        read = getattr(message.usage, "cache_read_input_tokens", None) or 0
        # The API may send an empty text block, but does not take one back.
        blocks = [block for block in message.content if block.type != "text" or block.text.strip()]
        return Reply(
            text="".join(block.text for block in blocks if block.type == "text"),
            calls=tuple(ToolCall(b.id, b.name, b.input) for b in blocks if b.type == "tool_use"),
            usage=Usage(
                input_tokens=None if fresh is None else fresh + written + read,
                output_tokens=getattr(message.usage, "output_tokens", None),
            ),
            message={
                "role": "assistant",
                "content": [block.model_dump(exclude_none=True) for block in blocks],
            },
            stop=_stop(message.stop_reason),
            cache_surcharge=written * (_CACHE_WRITE_PRICE - 1) + read * (_CACHE_READ_PRICE - 1),
        )

    def _thinking_budget(self) -> int:
        """The API refuses a limit that is below it."""
        thinking = self.parameters.get("thinking")
        return int(thinking.get("budget_tokens", 0)) if isinstance(thinking, dict) else 0


VENDORS: dict[str, Callable[[str, str | None, dict[str, Any]], ChatModel]] = {
    "openai": OpenAIModel,
    "anthropic": AnthropicModel,
}


def open_model(
    spec: str, base_url: str | None = None, parameters: dict[str, Any] | None = None
) -> ChatModel:
    vendor, _, name = spec.partition(":")
    if vendor not in VENDORS or not name:
        raise InputError(f"'{spec}' is not a model. Write openai:MODEL or anthropic:MODEL.")
    if taken := [field for field in _OWN_FIELDS if field in (parameters or {})]:
        raise InputError(f"parameters: `{taken[0]}` cannot be set for {spec}. Remove it.")
    # YAML reads 2024-01-01 as a date, which JSON lacks.
    plain = json.loads(json.dumps(parameters or {}, default=str))
    return VENDORS[vendor](name, _server(vendor, base_url), plain)


def _server(vendor: str, base_url: str | None) -> str | None:
    """None stands for the vendor's own."""
    source = "base_url"
    if base_url is None:
        source = f"{vendor.upper()}_BASE_URL"
        base_url = os.environ.get(source)
    if base_url is not None and not is_web_address(base_url):
        raise InputError(
            f"{source} is not an http(s) address. Write it as in http://localhost:11434/v1, "
            "or unset it."
        )
    return base_url


def _sdk(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        raise missing_extra(name) from error
