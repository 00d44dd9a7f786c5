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
    AgentFault,
    TransportFault,
    connection_fault,
    status_fault,
)
from ledgerbench_adapter.agents.web import check_certificate_file, is_web_address, split_secrets
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Usage

# In the vendor's own format.
Message = dict[str, Any]
# The SDKs insist on a key, which local servers ignore.
NO_KEY = "unused"

_DEFAULT_MAX_TOKENS = 4096

_OWN_FIELDS = ("model", "messages", "system", "tools", "stream")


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
    is_cut_short: bool = False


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
            return self._send(system, messages, tools, timeout)

        is_opening = len(messages) == 1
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


class OpenAIModel(ChatModel):
    """Chat Completions, which OpenAI, Ollama, vLLM and llama.cpp all serve."""

    def __init__(self, name: str, base_url: str | None, parameters: dict[str, Any]) -> None:
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not base_url:
            raise InputError(
                f"openai:{name} needs OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
            )
        sdk = _sdk("openai")
        new_client = partial(sdk.OpenAI, api_key=key or NO_KEY)
        super().__init__(sdk, new_client, name, base_url, parameters)

    def tool_results(self, results: Sequence[tuple[ToolCall, str]]) -> list[Message]:
        return [
            {"role": "tool", "tool_call_id": call.id, "content": text} for call, text in results
        ]

    def _send(
        self, system: str, messages: list[Message], tools: Sequence[Tool], timeout: Any
    ) -> Reply:
        offered = [{"type": "function", "function": asdict(tool)} for tool in tools]
        completion = self._client.chat.completions.create(
            model=self.name,
            messages=[{"role": "system", "content": system}, *messages],
            timeout=timeout,
            extra_body=self.parameters,
            **({"tools": offered} if tools else {}),
        )
        message = completion.choices[0].message
        calls = tuple(
            ToolCall(call.id, call.function.name, _arguments(call.function.arguments))
            for call in message.tool_calls or ()
        )
        usage = Usage(
            input_tokens=getattr(completion.usage, "prompt_tokens", None),
            output_tokens=getattr(completion.usage, "completion_tokens", None),
            # Some gateways add the price of the call.
            cost_usd=getattr(completion.usage, "cost", None),
        )
        return Reply(
            text=_text(message.content or getattr(message, "refusal", None) or ""),
            calls=calls,
            usage=usage,
            message=message.model_dump(exclude_none=True, warnings=False),
            is_cut_short=completion.choices[0].finish_reason == "length",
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
        message = self._client.messages.create(
            model=self.name,
            max_tokens=_DEFAULT_MAX_TOKENS,
            system=system,
            messages=messages,
            timeout=timeout,
            extra_body=self.parameters,
            **({"tools": offered} if tools else {}),
        )
        # The API may send an empty text block, but does not take one back.
        blocks = [block for block in message.content if block.type != "text" or block.text.strip()]
        return Reply(
            text="".join(block.text for block in blocks if block.type == "text"),
            calls=tuple(ToolCall(b.id, b.name, b.input) for b in blocks if b.type == "tool_use"),
            usage=Usage(
                input_tokens=getattr(message.usage, "input_tokens", None),
                output_tokens=getattr(message.usage, "output_tokens", None),
            ),
            message={
                "role": "assistant",
                "content": [block.model_dump(exclude_none=True) for block in blocks],
            },
            is_cut_short=message.stop_reason == "max_tokens",
        )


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
