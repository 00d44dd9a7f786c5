"""Open the model that `VENDOR:MODEL` names."""

import json
import os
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
