"""Chat Completions, which OpenAI, Ollama, vLLM and llama.cpp all serve."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from ledgerbench_adapter.agents.chat.base import NO_KEY, ChatModel, Message, Reply, Tool, ToolCall
from ledgerbench_adapter.agents.extras import import_extra
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Usage


class OpenAIModel(ChatModel):
    def __init__(self, name: str, base_url: str | None, parameters: dict[str, Any]) -> None:
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not base_url:
            raise InputError(
                f"openai:{name} needs OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
            )
        sdk = import_extra("openai", "openai")
        new_client = partial(sdk.OpenAI, api_key=key or NO_KEY)
        super().__init__(sdk, new_client, name, base_url, parameters)

    def tool_results(self, results: Sequence[tuple[ToolCall, str]]) -> list[Message]:
        return [
            {"role": "tool", "tool_call_id": call.id, "content": text} for call, text in results
        ]

    def _send(
        self, system: str, messages: list[Message], tools: Sequence[Tool], timeout: Any
    ) -> Reply:
        completion = self._client.chat.completions.create(
            model=self.name,
            messages=[{"role": "system", "content": system}, *messages],
            timeout=timeout,
            extra_body=self.parameters,
            **({"tools": [_describe(tool) for tool in tools]} if tools else {}),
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


def _describe(tool: Tool) -> dict[str, Any]:
    return {"type": "function", "function": asdict(tool)}


def _arguments(text: Any) -> Any:
    try:
        return json.loads(text, strict=False)
    except (TypeError, ValueError, RecursionError):
        return text
