"""Anthropic's Messages API."""

import os
from collections.abc import Sequence
from typing import Any

from ledgerbench_adapter.agents.chat.base import ChatModel, Message, Reply, Tool, ToolCall
from ledgerbench_adapter.agents.extras import import_extra
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Usage

_DEFAULT_MAX_TOKENS = 4096


class AnthropicModel(ChatModel):
    def __init__(self, name: str, base_url: str | None, parameters: dict[str, Any]) -> None:
        if not (os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")):
            raise InputError(f"anthropic:{name} needs ANTHROPIC_API_KEY. Set it and try again.")
        sdk = import_extra("anthropic", "anthropic")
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
        message = self._client.messages.create(
            model=self.name,
            max_tokens=_DEFAULT_MAX_TOKENS,
            system=system,
            messages=messages,
            timeout=timeout,
            extra_body=self.parameters,
            **({"tools": [_describe(tool) for tool in tools]} if tools else {}),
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


def _describe(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
