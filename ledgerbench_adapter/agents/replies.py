"""Find the response in what an agent sent back."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.base import AgentFault
from ledgerbench_adapter.formats.base import describe_invalid
from ledgerbench_adapter.formats.wire import Response

# strict=False lets a string hold the raw line breaks that models leave in SQL.
_DECODER = json.JSONDecoder(parse_float=Decimal, strict=False)
_OBJECT_START = re.compile(r'\{\s*"')
# Each may cost a pass over the whole text.
_MAX_FALSE_STARTS = 200
_KEPT_OF_AN_OVERSIZED_REPLY = 2_000


def read_reply(text: str) -> Response:
    """Take the JSON object that has an `action`, whatever prose or code fence is around it.

    Of several, the last counts: models draft before they conclude, and programs log first.
    """
    if len(text) > limits.MAX_REPLY_BYTES:
        raise oversized(text)
    found = [each for each in _objects(_without_thoughts(text)) if "action" in each]
    if not found:
        problem = "holds no valid JSON object with an `action`" if text.strip() else "is empty"
        raise AgentFault(f"malformed reply: it {problem}", text)
    try:
        return Response.model_validate(found[-1])
    except ValidationError as error:
        raise AgentFault(f"malformed reply: {describe_invalid(Response, error)}", text) from error


def oversized(beginning: str) -> AgentFault:
    message = f"the reply is over the limit of {limits.MAX_REPLY_BYTES:,} bytes"
    return AgentFault(message, beginning[:_KEPT_OF_AN_OVERSIZED_REPLY])


def _without_thoughts(text: str) -> str:
    """A draft among a model's thoughts is not its reply, even if no other follows."""
    return text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text


def _objects(text: str) -> Iterator[dict[str, Any]]:
    position = false_starts = 0
    while false_starts < _MAX_FALSE_STARTS and (found := _OBJECT_START.search(text, position)):
        try:
            content, position = _DECODER.raw_decode(text, found.start())
        except (ValueError, RecursionError, ArithmeticError):
            position, false_starts = found.end(), false_starts + 1
        else:
            yield content
