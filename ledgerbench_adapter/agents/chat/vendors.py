"""Open the model that `VENDOR:MODEL` names."""

from collections.abc import Callable
from typing import Any

from ledgerbench_adapter.agents.addresses import is_web_address
from ledgerbench_adapter.agents.chat.anthropic_model import AnthropicModel
from ledgerbench_adapter.agents.chat.base import ChatModel
from ledgerbench_adapter.agents.chat.openai_model import OpenAIModel
from ledgerbench_adapter.errors import InputError

VENDORS: dict[str, Callable[[str, str | None, dict[str, Any]], ChatModel]] = {
    "openai": OpenAIModel,
    "anthropic": AnthropicModel,
}
_OWN_FIELDS = ("model", "messages", "system", "tools", "stream")


def open_model(
    spec: str, base_url: str | None = None, parameters: dict[str, Any] | None = None
) -> ChatModel:
    vendor, _, name = spec.partition(":")
    if vendor not in VENDORS or not name:
        raise InputError(f"'{spec}' is not a model. Write openai:MODEL or anthropic:MODEL.")
    if base_url is not None and not is_web_address(base_url):
        raise InputError(
            "base_url is not an http(s) address. Write it as in http://localhost:11434/v1."
        )
    if taken := [field for field in _OWN_FIELDS if field in (parameters or {})]:
        raise InputError(f"parameters: `{taken[0]}` cannot be set for {spec}. Remove it.")
    return VENDORS[vendor](name, base_url, parameters or {})
